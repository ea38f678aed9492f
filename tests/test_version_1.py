"""What version 1 stored must open in every later release. Never make these fixtures again."""

import json
import shutil
from pathlib import Path

import pytest

import citadel_pbem
from citadel_pbem.mail.account import stored_account
from citadel_pbem.play import desk
from citadel_pbem.profile.drafts import DraftFile
from citadel_pbem.profile.home import Profile
from citadel_pbem.typed.files import read_setup, setup_from

FIXTURES = Path(__file__).parent / "fixtures" / "version-1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())


@pytest.mark.parametrize("name", ["game.json", "game.txt", "game.eml"])
def test_the_game_replays_to_the_same_end(cli, name):
    assert citadel_pbem.verify((FIXTURES / name).read_bytes()).items() >= EXPECTED["verify"].items()
    assert vars(cli(None, "show", FIXTURES / name)).items() >= EXPECTED["show"].items()


def test_the_profile_opens_whole_and_plays_on(cli):
    profile, game = Profile(shutil.copytree(FIXTURES / "profile", "profile")), EXPECTED["verify"]["game"]
    (listed,) = cli("profile", "games").games
    assert listed.items() >= {"game": game, "side": "evil", "opponent": "Dawn Company", "to_move": "evil"}.items()
    kept, setup = desk.load(profile, game), read_setup((FIXTURES / "setup.json").read_bytes())
    assert kept.view.cards == setup.cards
    assert (kept.address, kept.state.auto_reply, kept.folder.notes()) == ("good@example.org", True, "Guard the east")
    draft = DraftFile(profile, game, kept.game.hashes[-1]).draft
    assert draft.comment == "Not yet signed" and draft.orders.actions
    assert setup_from(DraftFile(profile).draft.setup) == setup
    assert (profile.settings().name, stored_account(profile).imap.port) == ("The Warlock", 993)
    assert cli("profile", "play", "--auto", "--newest", "--out", "next.json").turns == listed["turns"] + 1


def test_the_backup_restores(cli, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "version one")
    cli("new", "restore", FIXTURES / "backup.json")
    cli("new", "open", FIXTURES / "game.eml")
    assert cli("new", "games").games[0]["side"] == "evil"


def test_the_public_api():
    assert {"__version__", "verify"} <= set(citadel_pbem.__all__)
    assert citadel_pbem.verify(data=b"").keys() >= {"verdict", "message", "code"}
