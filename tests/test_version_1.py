"""What version 1 stored must open in every later release. Never make these fixtures again."""

import json
import shutil
from pathlib import Path

import pytest

import citadel_pbem
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.games import signing
from citadel_pbem.games.game import load, set_auto_reply
from citadel_pbem.games.listing import summary_of
from citadel_pbem.games.practice import Practice, chosen_by, practice_games
from citadel_pbem.mail.account import stored_account
from citadel_pbem.profile.drafts import DraftFile
from citadel_pbem.profile.profile import Profile
from citadel_pbem.profile.state import Delivery
from citadel_pbem.typed import read_setup, setup_from
from tests.helpers.defective_files import FIND_HUMAN
from tests.helpers.plain_citadel import PARTY
from tests.helpers.released_files import assert_replays_unchanged, forfeit_of, forked_turns, frozen, unpack_profile

FIXTURES = Path(__file__).parent / "fixtures" / "version-1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize("number", range(1, 41))
def test_each_frozen_game_has_the_same_events_positions_and_rolls(cli, number):
    assert_replays_unchanged(1, number, cli)


def test_each_frozen_conformance_file_has_the_same_verdict():
    expected = json.loads(frozen(1)["conformance/expected.json"])
    assert len(expected) == 41
    expected["newer.json"] = {"verdict": "damaged"}  # It claims version 2, which is no longer a newer one.
    for name, verdict in expected.items():
        assert citadel_pbem.verify(frozen(1)[f"conformance/{name}"]).items() >= verdict.items(), name


@pytest.mark.parametrize("name", ["game.json", "game.txt", "game.eml"])
def test_the_game_replays_to_the_same_end(cli, name):
    assert citadel_pbem.verify((FIXTURES / name).read_bytes()).items() >= EXPECTED["verify"].items()
    assert vars(cli(None, "show", FIXTURES / name)).items() >= EXPECTED["show"].items()


def test_the_profile_opens_whole_and_plays_on(cli):
    profile, game = Profile.open(shutil.copytree(FIXTURES / "profile", "profile")), EXPECTED["verify"]["game"]
    (listed,) = cli("profile", "games").games
    assert listed.items() >= {"game": game, "side": "evil", "opponent": "Dawn Company", "to_move": "evil"}.items()
    stored, setup = load(profile, game), read_setup((FIXTURES / "setup.json").read_bytes())
    assert stored.view.cards == setup.cards
    assert (stored.address, stored.state.auto_reply, stored.folder.notes()) == (
        "good@example.org",
        True,
        "Guard the east",
    )
    draft = DraftFile(profile, game, stored.game.hashes[-1]).draft
    assert draft.comment == "Not yet signed" and draft.orders.actions
    assert setup_from(DraftFile(profile).draft.setup) == setup
    assert (profile.settings().name, stored_account(profile).imap.port) == ("The Warlock", 993)
    assert cli("profile", "play", "--auto", "--newest", "--out", "next.json").turns == listed["turns"] + 1


@pytest.mark.slow
def test_the_backup_restores(cli, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "version one")
    cli("new", "restore", FIXTURES / "backup.json")
    cli("new", "open", FIXTURES / "game.eml")
    assert cli("new", "games").games[0]["side"] == "evil"


def test_the_public_api():
    assert {"__version__", "verify"} <= set(citadel_pbem.__all__)
    assert citadel_pbem.verify(data=b"").keys() >= {"verdict", "message", "code"}


@pytest.fixture
def frozen_profile(monkeypatch):
    return lambda name: unpack_profile(1, name, monkeypatch)


@pytest.mark.parametrize(
    ("name", "delivery", "emails", "forfeit", "fork", "refusal"),
    [
        ("unsent", Delivery.UNSENT, 0, "", False, "not-your-turn"),
        ("handed-over", Delivery.HANDED_OVER, 1, "", False, "not-your-turn"),
        ("sent", Delivery.SENT, 3, "", False, "not-your-turn"),
        ("failed", Delivery.FAILED, 0, "", False, "not-your-turn"),
        ("bounced", Delivery.BOUNCED, 1, "", False, "not-your-turn"),
        ("forfeited", Delivery.SENT, 1, "stands", False, "forfeited"),
        ("played-on", Delivery.SENT, 0, "waived", False, ""),
        ("forfeit-lifted", Delivery.SENT, 1, "", False, ""),
        ("forked", Delivery.SENT, 1, "", True, ""),
        ("restored", Delivery.SENT, 0, "", False, "confirm-newest"),
        ("invited", Delivery.SENT, 0, "", False, ""),
    ],
)
def test_each_frozen_profile_means_what_it_meant(cli, frozen_profile, name, delivery, emails, forfeit, fork, refusal):
    profile, expected = frozen_profile(name), json.loads(frozen(1)["profiles/expected.json"])[name]
    stored = load(profile, expected[0]["game"])
    for _ in range(2):  # and again once this build has written its state
        assert cli(profile.home, "games").games == expected
        assert (stored.delivery, stored.outgoing.emails, forfeit_of(stored), bool(forked_turns(stored))) == (
            delivery,
            emails,
            forfeit,
            fork,
        )
        assert bool(stored.outgoing.reason) == (name in ("failed", "bounced"))
        assert summary_of(stored).set_aside == []
        stored = set_auto_reply(stored, True)
    status = {"": 0, "confirm-newest": 2}.get(refusal, 1)
    assert getattr(cli(profile.home, "play", "--auto", "--out", "t.json", status=status), "code", "") == refusal


def test_a_frozen_draft_and_practice_game_go_on(frozen_profile):
    invited = frozen_profile("invited")
    decision = OrdersDraft(load(invited, invited.game_ids()[0])).decision()
    assert (decision.heroes, decision.orders, decision.comment) == (PARTY, FIND_HUMAN, "Here we come")
    (game,) = practice_games(frozen_profile("practice"))
    practice = Practice(Profile.open("profiles/practice"))
    stored = load(practice.player, game.game)
    assert practice.answer(signing.sign(stored, chosen_by("easy", stored))).turns == 5
