"""The fixtures that any test may ask for."""

import gc
import json
import os
import sys
from contextlib import ExitStack
from random import Random
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from hypothesis import HealthCheck, settings

from citadel_pbem.cli import main
from tests.helpers.game_table import TIME, seat_profile

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# No test may touch the real key store.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"

USED_SINCE_COLLECTING = set()


def pytest_collection_modifyitems(items):
    """The quick run leaves out whatever needs a window or a mail server."""
    for item in items:
        if {"screen", "post_office"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def no_dead_windows(request):
    """A server's thread could hang if it were the one to free a closed window's images."""
    if "post" in request.fixturenames and "screen" in USED_SINCE_COLLECTING:
        gc.collect()
        USED_SINCE_COLLECTING.clear()
    USED_SINCE_COLLECTING.update(request.fixturenames)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test may touch the real profile, Documents or Downloads."""
    monkeypatch.setenv("CITADEL_PBEM_HOME", str(tmp_path / "default profile"))
    for folder in ("documents", "downloads"):
        monkeypatch.setattr(f"platformdirs.user_{folder}_path", lambda folder=folder: tmp_path / folder)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Runs a command with --json. `who` names a profile folder."""

    def run(who, *words, status=0):
        code = main([*map(str, words), "--json", *(["--home", str(who)] if who else [])])
        printed = capsys.readouterr().out
        assert code == status, printed
        return SimpleNamespace(**json.loads(printed))

    return run


@pytest.fixture
def passphrase(monkeypatch):
    """Gives `backup` and `restore` a passphrase, and makes its key cheap to derive."""
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "three plain words")
    monkeypatch.setattr("citadel_pbem.profile.backup.Scrypt", lambda salt, **cost: Scrypt(salt, **cost | {"n": 2}))


@pytest.fixture
def seeded(monkeypatch):
    """For a whole game through the product: the same secrets, citadel and clock, and so the same dice, every time."""
    rng, urandom = Random(0), os.urandom
    monkeypatch.setattr(os, "urandom", lambda size: rng.randbytes(size) if size == 32 else urandom(size))
    monkeypatch.setattr("citadel_pbem.games.signing.now", lambda: TIME)
    for module in ("editors.setup", "editors.orders", "games.practice", "cli.commands"):
        monkeypatch.setattr(f"citadel_pbem.{module}.SystemRandom", lambda: rng)


@pytest.fixture(scope="session")
def screen():
    from tests.helpers.window_driver import virtual_screen

    with virtual_screen():
        yield


@pytest.fixture(scope="session")
def screens_until_the_end(screen):
    """Tk keeps its connection to a screen for good, and would end the process if that screen went."""
    with ExitStack() as screens:
        yield screens


@pytest.fixture
def other_screen(screens_until_the_end):
    """Opens the next windows on a new screen, of a chosen size."""
    from tests.helpers.window_driver import virtual_screen

    if sys.platform != "linux":
        pytest.skip("needs a screen of its own")
    usual = os.environ["DISPLAY"]
    yield lambda *size_and_density: screens_until_the_end.enter_context(virtual_screen(*size_and_density))
    os.environ["DISPLAY"] = usual


@pytest.fixture
def windows(screen):
    from tests.helpers.window_driver import Player

    opened = []

    def start(home, name="", arrived=None):
        opened.append(Player(home, arrived))
        if name:
            opened[-1].type(name)
            opened[-1].click("Continue")
        return opened[-1]

    yield start
    for player in opened:
        player.close()


@pytest.fixture
def choose_file(monkeypatch):
    """Answers the system's file dialogs, which are not ours to drive. An empty name cancels."""

    def answer(name):
        for dialog in ("askopenfilename", "asksaveasfilename", "askdirectory"):
            monkeypatch.setattr(f"tkinter.filedialog.{dialog}", lambda **_: str(name))

    return answer


@pytest.fixture(scope="session")
def post_office(tmp_path_factory):
    from tests.helpers.mail_servers import PostOffice

    gc.collect()  # This fixture starts before `no_dead_windows`, and for the same reason.
    office = PostOffice(tmp_path_factory.mktemp("post"))
    yield office
    office.stop()


@pytest.fixture
def post(post_office, monkeypatch):
    from tests.helpers.mail_servers import PASSWORD

    monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", PASSWORD)
    post_office.reset()
    post_office.empty()
    return post_office


@pytest.fixture
def seated(windows):
    """The window of one side, with the table's newest turn just opened."""

    def sit(table, side):
        seat_profile(side, table, side)
        return windows(side, arrived=table.file())

    return sit
