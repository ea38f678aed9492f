import pytest

from tests.helpers.manual_clock import ManualClock


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Playback stays at its first frame, and the mail is not watched, until the test advances this clock."""
    return ManualClock(monkeypatch)


@pytest.fixture
def kim(windows):
    """A new player, on Home."""
    return windows("me", "Kim")
