"""What each player sees of a game, and what is due from them."""

import time
from datetime import datetime

import pytest

from citadel_pbem.chain.seat import Decision
from citadel_pbem.chain.turns import now
from citadel_pbem.errors import Refusal
from citadel_pbem.rules.units import Hero, Unit
from tests.helpers.defective_files import FIND_GREAT, HOME, IN, TAKE, WAIT
from tests.helpers.game_table import NAMES, TIME, Table
from tests.helpers.other_terms import terms_with
from tests.helpers.plain_citadel import CARDS, PARTY, SETUP, orders, played, ready


def test_what_is_due_from_the_invitation_to_the_audit():
    table, dues = Table(first="good").play(), []
    turns = [{"setup": SETUP}, {"heroes": PARTY, "orders": TAKE}, {}, {"orders": HOME}, {}]
    for decision in turns:
        dues.append((table.seat("good").due(), table.seat("evil").due()))
        table.play(**decision)
    assert dues == [(None, "setup"), ("roster", None), (None, "reply"), ("orders", None), (None, "closing")]
    assert table.seat("good").due() is table.seat("evil").due() is None
    assert played(FIND_GREAT).seat().due() == "orders"
    assert played(TAKE, WAIT, HOME, wakes=1).seat().due() == "closing"
    assert (table.seat("good").view().cards, table.seat("good").view().audited) == (CARDS, True)


def test_only_the_player_to_move_sees_what_came_of_the_last_actions():
    table = played(IN, None, orders(act={"1C1": "H1"}, H1="1B1"))
    good, evil, public = table.seat("good").view(), table.seat("evil").view(), table.game.public_view()
    assert good == public and (public.terms, public.names) == (terms_with(fight_rounds=1), NAMES)
    assert (public.cards, public.audited, public.chapters[-1].outcome) == ({}, False, ())
    assert (evil.cards, evil.chapters[:-1]) == (CARDS, public.chapters[:-1])
    assert evil.chapters[-1].outcome == table.play(orders=WAIT).game.chapters[-2].outcome != ()


def test_a_turn_carries_the_players_words():
    game = Table().play(setup=SETUP, comment="Dare you?", email="evil@example.org").game
    assert (game.players["evil"].email, game.chapters[0].comment) == ("evil@example.org", "Dare you?")
    assert ready().game.chapters[0].comment == ""
    assert [game.side_of(key) for key in (game.players["evil"].key, "00" * 32)] == ["evil", None]


@pytest.mark.parametrize(
    ("table", "decision", "code", "words"),
    [
        (lambda: Table(first="good"), {"setup": SETUP}, "unexpected-citadel", "Evil's first turn"),
        (lambda: played(IN), {"setup": SETUP}, "unexpected-citadel", "Evil's first turn"),
        (lambda: Table(0, terms_with(evil_points=89)), {"setup": SETUP}, "over-budget", "limit is 89"),
        (lambda: Table(0, terms_with(evil_points=89), "good").play(), {"setup": SETUP}, "over-budget", "limit is 89"),
        (lambda: Table(), {"setup": SETUP._replace(main_entrance=None)}, "no-main-entrance", "no Main Entrance"),
        (lambda: played(IN), {"wake": ["1C1"]}, "unexpected-wake", "terms do not let Evil wake"),
        (lambda: played(IN), {"comment": "\x07"}, "wrong-form", "characters that do not belong there, at comment"),
    ],
)
def test_what_is_refused_before_it_is_signed(table, decision, code, words):
    with pytest.raises(Refusal, match=words) as refused:
        table().signed(**decision)
    assert refused.value.code == code


def test_the_roster_stands_as_given():
    heroes = played(orders("H1"), heroes=[Hero(50, "Kim"), Hero(25)]).game.position.heroes
    assert list(heroes.values()) == [Unit("H1", 50, 8, "1A1", "Kim"), Unit("H2", 25, 6)]


def test_after_its_first_turn_a_side_keeps_its_salt():
    table = played(IN)
    assert table.seat().next_turn(Decision(), TIME, b"\1" * 32) == table.signed()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's time zone")
def test_a_turns_time_is_in_utc_wherever_the_player_is(monkeypatch):
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("TZ", "XYZ-9")
        time.tzset()
        stamp = now()
    time.tzset()
    assert abs(datetime.fromisoformat(stamp).timestamp() - time.time()) < 600
