"""The fixture that every test of the window gets."""

import pytest

from tests.helpers.manual_clock import ManualClock


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Playback stays at its first frame, and the guard that skips it stays on, until the test advances this clock."""
    manual = ManualClock()
    for name in ("seconds", "after", "cancel"):
        monkeypatch.setattr(f"citadel_pbem.window.widgets.clock.{name}", getattr(manual, name))
    return manual
