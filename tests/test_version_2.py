"""What version 2 stored must open in every later release. Never make these fixtures again."""

import json

import msgspec
import pytest

import citadel_pbem
from citadel_pbem.arrival.judge import judge
from citadel_pbem.chain.verdict import check
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.editors.setup import SetupDraft
from citadel_pbem.games import signing
from citadel_pbem.games.briefing import briefing
from citadel_pbem.games.game import load
from citadel_pbem.games.practice import Practice, chosen_by, practice_games
from citadel_pbem.games.receiving import take_in
from citadel_pbem.profile.profile import Profile
from citadel_pbem.profile.state import Delivery
from tests.helpers.other_terms import AMBUSH_TERMS
from tests.helpers.plain_citadel import orders
from tests.helpers.released_files import assert_replays_unchanged, forfeit_of, forked_turns, frozen, unpack_profile

GAMES = range(1, 9)
PROFILES = json.loads(frozen(2)["profiles/expected.json"])


@pytest.fixture
def frozen_profile(monkeypatch):
    return lambda name: unpack_profile(2, name, monkeypatch)


def only_game(profile):
    (game_id,) = profile.game_ids()
    return load(profile, game_id)


def assert_holds(now, stored):
    """Fields may have been added since, and those of features that have gone are dropped. `untold` became notices."""
    for key in stored.keys() - {"save_folder", "short_turns", "send_whole", "goals", "watch_downloads", "untold"}:
        if key == "outgoing" and stored[key]:
            assert_holds(now[key], stored[key])
        else:
            assert now[key] == stored[key], key


def as_json(value):
    return json.loads(msgspec.json.encode(value))


@pytest.mark.slow
@pytest.mark.parametrize("number", GAMES)
def test_each_frozen_game_has_the_same_events_positions_and_rolls(cli, number):
    assert_replays_unchanged(2, number, cli)


@pytest.mark.slow
@pytest.mark.parametrize("number", GAMES)
def test_its_short_turns_as_files_and_chat_messages_add_up_to_the_same_game(number):
    names = sorted(name for name in frozen(2) if name.startswith(f"short-turns/{number:02}/"))
    for name in names:
        (receipt,) = take_in(Profile.open("watcher"), frozen(2)[name])
        assert receipt.relation == "new", name
    assert receipt.stored.game.turns == check(frozen(2)[f"games/{number:02}.json"]).game.turns


def test_the_email_opens():
    expected = json.loads(frozen(2)["games/01.expected"])["verify"]
    assert citadel_pbem.verify(frozen(2)["game.eml"]).items() >= expected.items()


def test_each_frozen_conformance_file_has_the_same_verdict():
    expected = json.loads(frozen(2)["conformance/expected.json"])
    assert len(expected) == 66
    expected["newer-version-3.json"] = {"verdict": "damaged"}  # Version 3 is no longer a newer one.
    for name, verdict in expected.items():
        assert citadel_pbem.verify(frozen(2)[f"conformance/{name}"]).items() >= verdict.items(), name


@pytest.mark.parametrize(("name", "expected"), json.loads(frozen(2)["short-conformance/expected.json"]).items())
def test_each_frozen_short_turn_has_the_same_verdict(name, expected):
    copy = check(frozen(2)[f"short-conformance/{expected['copy']}"]).game
    verdict = judge(frozen(2)[f"short-conformance/{name}"], lambda game: copy.turns if game == copy.id else ())
    assert (verdict.report() | {"copy": expected["copy"]}).items() >= expected.items()


@pytest.mark.parametrize("name", PROFILES)
def test_each_frozen_profile_opens_whole(cli, frozen_profile, name):
    profile, expected = frozen_profile(name), PROFILES[name]
    for listed, game in zip(cli(profile.home, "games").games, expected["games"], strict=True):
        assert listed.items() >= game.items()
    assert_holds(as_json(profile.settings()), expected["settings"])
    for game_id, state in expected["states"].items():
        stored = load(profile, game_id)
        unsent = {"outgoing": as_json(stored.outgoing)} if state["outgoing"] and not stored.state.outgoing else {}
        assert_holds(as_json(stored.state) | unsent, state)


@pytest.mark.parametrize(
    ("name", "delivery", "forfeit", "fork", "refusal"),
    [
        ("unsent", Delivery.UNSENT, "", False, "not-your-turn"),
        ("handed-over", Delivery.HANDED_OVER, "", False, "not-your-turn"),
        ("sent", Delivery.SENT, "", False, "not-your-turn"),
        ("failed", Delivery.FAILED, "", False, "not-your-turn"),
        ("bounced", Delivery.BOUNCED, "", False, "not-your-turn"),
        ("answered", Delivery.SENT, "", False, "not-your-turn"),
        ("offered", Delivery.SENT, "offered", False, "forfeited"),
        ("forked", Delivery.SENT, "", True, ""),
        ("watching", Delivery.SENT, "", False, ""),
        ("invited", Delivery.SENT, "", False, ""),
        ("invited-to-other-terms", Delivery.SENT, "", False, ""),
    ],
)
def test_each_frozen_profile_means_what_it_meant(cli, frozen_profile, name, delivery, forfeit, fork, refusal):
    stored = only_game(frozen_profile(name))
    assert (stored.delivery, forfeit_of(stored), bool(forked_turns(stored))) == (delivery, forfeit, fork)
    played = cli(stored.profile.home, "play", "--auto", "--out", "t.json", status=1 if refusal else 0)
    assert getattr(played, "code", "") == refusal


def test_what_came_unattended_is_still_told(cli, frozen_profile):
    (notice,) = cli(frozen_profile("forked").home, "board").notices
    assert notice["kind"] == "fork" and "You may switch to the other version." in notice["message"]
    assert "Turn 4: Good" in briefing(only_game(frozen_profile("answered"))).text()


def test_frozen_drafts_go_on(frozen_profile):
    waking = OrdersDraft(only_game(frozen_profile("waking")))
    turn = signing.sign(waking.stored, waking.decision()).game.turns[-1].turn
    assert (turn.wake[0].square, turn.comment) == ("1C1", "Surprise")
    assert turn.orders.actions == orders(act={"H1": "M1"}, break_off=2).actions

    walking = OrdersDraft(only_game(frozen_profile("walking")))
    assert walking.plan.move_of("H1") and walking.plan.orders.actions == orders(act={"1C1": "H2"}).actions

    invitation = SetupDraft.open(frozen_profile("unsigned")).sign()
    assert (invitation.game.terms, invitation.address) == (AMBUSH_TERMS, "good@example.org")


def test_a_frozen_practice_game_goes_on(frozen_profile):
    profile = frozen_profile("practice")
    (game,) = practice_games(profile)
    stored = load(Practice(profile).player, game.game)
    assert Practice(profile).answer(signing.sign(stored, chosen_by("easy", stored))).turns == 5
