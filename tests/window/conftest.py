"""The fixtures that the tests of the window share."""

import pytest

from tests.helpers.manual_clock import ManualClock


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Playback stays at its first frame, and the guard that skips it stays on, until the test advances this clock."""
    manual = ManualClock()
    for name in ("seconds", "after", "cancel"):
        monkeypatch.setattr(f"citadel_pbem.window.widgets.clock.{name}", getattr(manual, name))
    return manual


@pytest.fixture
def before_a_tall_form(windows):
    """A player whose window is too low for the form that it shows."""
    player = windows("me", "Kim")
    player.root.minsize(1, 1)
    player.root.geometry("980x300")
    player.click("Practice")
    return player
