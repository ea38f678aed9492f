"""What version 1 stored must open in every later release. Never make these fixtures again."""

import json
import shutil
from pathlib import Path

import pytest

import citadel_pbem
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.profile.drafts import DraftFile
from citadel_pbem.typed import read_setup, setup_from
from tests.helpers.defective_files import FIND_HUMAN
from tests.helpers.doors import account_of, draft_of, listed, practise_on, snapshot
from tests.helpers.mail_games import kinds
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
    shutil.copytree(FIXTURES / "profile", "profile")
    game, setup = EXPECTED["verify"]["game"], read_setup((FIXTURES / "setup.json").read_bytes())
    row = listed(cli, "profile")
    assert (row.game, row.side, row.opponent, row.to_move) == (game, "evil", "Dawn Company", "evil")
    kept, stored = cli("profile", "game"), snapshot("profile")
    assert stored.view.cards == setup.cards
    assert (kept.address, kept.auto_reply, stored.folder.notes()) == ("good@example.org", True, "Guard the east")
    draft = draft_of("profile").draft
    assert draft.comment == "Not yet signed" and draft.orders.actions
    assert setup_from(DraftFile(stored.profile).draft.setup) == setup
    assert (stored.profile.settings().name, account_of("profile").imap.port) == ("The Warlock", 993)
    assert cli("profile", "play", "--auto", "--newest", "--out", "next.json").turns == row.turns + 1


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
        ("unsent", "unsent", 0, "", False, "not-your-turn"),
        ("handed-over", "handed-over", 1, "", False, "not-your-turn"),
        ("sent", "sent", 3, "", False, "not-your-turn"),
        ("failed", "failed", 0, "", False, "not-your-turn"),
        ("bounced", "bounced", 1, "", False, "not-your-turn"),
        ("forfeited", "sent", 1, "stands", False, "forfeited"),
        ("played-on", "sent", 0, "waived", False, ""),
        ("forfeit-lifted", "sent", 1, "", False, ""),
        ("forked", "sent", 1, "", True, ""),
        ("restored", "sent", 0, "", False, "confirm-newest"),
        ("invited", "sent", 0, "", False, ""),
    ],
)
def test_each_frozen_profile_means_what_it_meant(cli, frozen_profile, name, delivery, emails, forfeit, fork, refusal):
    home, expected = frozen_profile(name).home, json.loads(frozen(1)["profiles/expected.json"])[name]
    for _ in range(2):  # and again once this build has written its state
        stored, result = snapshot(home), cli(home, "games")
        assert result.games == expected and "set-aside" not in kinds(result)
        assert (stored.delivery, stored.outgoing.emails) == (delivery, emails)
        assert (forfeit_of(stored), bool(forked_turns(stored))) == (forfeit, fork)
        assert bool(stored.outgoing.reason) == (name in ("failed", "bounced"))
        cli(home, "game", "--auto-reply", "on")
    status = {"": 0, "confirm-newest": 2}.get(refusal, 1)
    assert getattr(cli(home, "play", "--auto", "--out", "t.json", status=status), "code", "") == refusal


def test_a_frozen_draft_and_practice_game_go_on(frozen_profile):
    decision = OrdersDraft(snapshot(frozen_profile("invited").home)).decision()
    assert (decision.heroes, decision.orders, decision.comment) == (PARTY, FIND_HUMAN, "Here we come")
    assert len(practise_on(frozen_profile("practice").home).turns) == 5
