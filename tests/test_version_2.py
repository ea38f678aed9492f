"""What version 2 stored must open in every later release. Never make these fixtures again."""

import json
from pathlib import Path

import msgspec
import pytest

import citadel_pbem
from citadel_pbem.chain.verdict import check
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.editors.setup import SetupDraft
from tests.helpers.doors import kept_game, opened, practise_on, sign_as_seen, snapshot
from tests.helpers.other_terms import AMBUSH_TERMS
from tests.helpers.plain_citadel import orders
from tests.helpers.released_files import assert_replays_unchanged, forfeit_of, forked_turns, frozen, unpack_profile

GAMES = range(1, 9)
PROFILES = json.loads(frozen(2)["profiles/expected.json"])


@pytest.fixture
def frozen_profile(monkeypatch):
    return lambda name: unpack_profile(2, name, monkeypatch)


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
def test_its_short_turns_as_files_and_chat_messages_add_up_to_the_same_game(cli, number):
    for name in sorted(name for name in frozen(2) if name.startswith(f"short-turns/{number:02}/")):
        assert opened(cli, "watcher", frozen(2)[name]).relation == "new", name
    assert kept_game("watcher").turns == check(frozen(2)[f"games/{number:02}.json"]).game.turns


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
def test_each_frozen_short_turn_has_the_same_verdict(cli, name, expected):
    opened(cli, "me", frozen(2)[f"short-conformance/{expected['copy']}"])
    Path(name).write_bytes(frozen(2)[f"short-conformance/{name}"])
    report = cli("me", "verify", name, status={"valid": 0, "illegal": 1, "damaged": 3}[expected["verdict"]])
    assert (vars(report) | {"copy": expected["copy"]}).items() >= expected.items()


@pytest.mark.parametrize("name", PROFILES)
def test_each_frozen_profile_opens_whole(cli, frozen_profile, name):
    profile, expected = frozen_profile(name), PROFILES[name]
    for listed, game in zip(cli(profile.home, "games").games, expected["games"], strict=True):
        assert listed.items() >= game.items()
    assert_holds(as_json(profile.settings()), expected["settings"])
    for game_id, state in expected["states"].items():
        stored = snapshot(profile.home, game_id)
        unsent = {"outgoing": as_json(stored.outgoing)} if state["outgoing"] and not stored.state.outgoing else {}
        assert_holds(as_json(stored.state) | unsent, state)


@pytest.mark.parametrize(
    ("name", "delivery", "forfeit", "fork", "refusal"),
    [
        ("unsent", "unsent", "", False, "not-your-turn"),
        ("handed-over", "handed-over", "", False, "not-your-turn"),
        ("sent", "sent", "", False, "not-your-turn"),
        ("failed", "failed", "", False, "not-your-turn"),
        ("bounced", "bounced", "", False, "not-your-turn"),
        ("answered", "sent", "", False, "not-your-turn"),
        ("offered", "sent", "offered", False, "forfeited"),
        ("forked", "sent", "", True, ""),
        ("watching", "sent", "", False, ""),
        ("invited", "sent", "", False, ""),
        ("invited-to-other-terms", "sent", "", False, ""),
    ],
)
def test_each_frozen_profile_means_what_it_meant(cli, frozen_profile, name, delivery, forfeit, fork, refusal):
    stored = snapshot(frozen_profile(name).home)
    assert (stored.delivery, forfeit_of(stored), bool(forked_turns(stored))) == (delivery, forfeit, fork)
    played = cli(stored.profile.home, "play", "--auto", "--out", "t.json", status=1 if refusal else 0)
    assert getattr(played, "code", "") == refusal


def test_what_came_unattended_is_still_told(cli, frozen_profile):
    (notice,) = cli(frozen_profile("forked").home, "board").notices
    assert notice["kind"] == "fork" and "You may switch to the other version." in notice["message"]
    assert "Turn 4: Good" in cli(frozen_profile("answered").home, "board").briefing


def test_frozen_drafts_go_on(frozen_profile):
    waking = OrdersDraft(snapshot(frozen_profile("waking").home))
    turn = sign_as_seen(waking.stored, **waking.decision()._asdict()).game.turns[-1].turn
    assert (turn.wake[0].square, turn.comment) == ("1C1", "Surprise")
    assert turn.orders.actions == orders(act={"H1": "M1"}, break_off=2).actions

    walking = OrdersDraft(snapshot(frozen_profile("walking").home))
    assert walking.plan.move_of("H1") and walking.plan.orders.actions == orders(act={"1C1": "H2"}).actions

    invitation = SetupDraft.open(frozen_profile("unsigned")).sign()
    assert (invitation.game.terms, invitation.address) == (AMBUSH_TERMS, "good@example.org")


def test_a_frozen_practice_game_goes_on(frozen_profile):
    assert len(practise_on(frozen_profile("practice").home).turns) == 5
