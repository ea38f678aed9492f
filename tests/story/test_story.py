"""The game in words: names, the order of the telling, headlines, the scoreboard and the recap."""

import re
from itertools import cycle

import pytest

from citadel_pbem.maps import standard_maps
from citadel_pbem.rules import cards
from citadel_pbem.rules.events import Blow, Hurt, Searched
from citadel_pbem.rules.turn import give_orders
from citadel_pbem.rules.units import Hero
from citadel_pbem.rules.words import comment_lines, counted, listed, plain, quoted, spelled
from citadel_pbem.story.deeds import Moment
from citadel_pbem.story.ending import recap, talisman_hiding_place
from citadel_pbem.story.headline import headline
from citadel_pbem.story.names import level_name, square_name, unit_name
from citadel_pbem.story.narration import as_text, tell, tell_news, tell_orders
from citadel_pbem.story.scoreboard import scoreboard
from tests.helpers.defective_files import FIND_GREAT, FIND_HUMAN, FIND_SINKHOLE, HOME, IN, ONE_WAY, TAKE, WAIT
from tests.helpers.game_table import Table
from tests.helpers.named_games import LEVELS, named_game
from tests.helpers.other_terms import terms_with
from tests.helpers.plain_citadel import orders, played, setup_with

FIND_BOTH = orders("H1 H2", {"1C1": "H2", "1C3": "H1"}, H1="1B1 1B2 1C2", H2="1B1")
WEAK = (Hero(25, "Ulf"), Hero(40, "Kay"))


def news(table, rolls=False):
    view = table.game.public_view()
    return [line.text for line in tell(view, len(view.chapters) - 1, rolls)]


def top(table):
    return headline(table.game.public_view(), len(table.game.turns) - 1)


def named(*names):
    position = named_game(orders("H1"), heroes=[Hero(25, name) for name in names]).game.position
    return [unit_name(position, id) for id in position.heroes]


@pytest.mark.parametrize("name", ["Brunhilde", "Sir Kay", "Olaf the Red", "Éowyn", "Bjørn", "O’Brien", "Anne-Marie"])
def test_a_plain_name_reads_bare(name):
    assert named(name) == [name]


@pytest.mark.parametrize(
    "name",
    ["Evil resigns. Good", "Evil Resigns", "Nobody", "The Monster", "H2", "Evíl", "Еvil", "EviI", "Al and Jo", "Kay."],
)
def test_any_other_name_is_quoted_and_has_its_id(name):
    assert named(name) == [f"“{name}” (H1)"]


def test_an_id_is_added_where_a_name_is_shared():
    assert named("Kay", "Kay", "Ulf") == ["Kay (H1)", "Kay (H2)", "Ulf"]
    two_humans = orders("H1 H2", {"1C1": "H1", "1A3": "H2"}, H1="1B1", H2="1A2")
    position = named_game(two_humans, WAIT, setup=setup_with({"1A3": cards.HUMAN})).game.position
    assert unit_name(position, "M2") == "the human (M2)"
    assert unit_name(named_game(FIND_HUMAN, WAIT).game.position, "M1") == "the human"


def test_levels_go_by_their_names():
    assert [level_name(LEVELS, number) for number in (1, 3, 4, 6)] == [
        "the Crypt",
        "Moria",
        "Attic (level 4)",
        "“Good wins.” (level 6)",
    ]
    assert all(level_name([level], 1) == f"the {level.name}" for level in standard_maps())


def test_the_columns_that_look_like_digits_are_written_small():
    assert [square_name(square) for square in ("6O6", "1I11", "2L1")] == ["6·o6", "1·i11", "2·L1"]


def test_numbers_and_lists_in_words():
    assert [spelled(number) for number in (0, 1, 20, 21)] == ["0", "one", "twenty", "21"]
    assert [counted(number, "hero", "heroes") for number in range(3)] == ["0 heroes", "1 hero", "2 heroes"]
    assert [listed("abcd"[:count], 3) for count in range(5)] == ["", "a", "a and b", "a, b and c", "a, b and 2 more"]
    assert listed("abcdefghi") == "a, b, c, d, e, f, g and 2 more"


def test_text_from_the_opponent_cannot_hide_or_reorder_anything():
    assert plain(" a\u202e\x07b \u200b c\u3164d\n") == "ab c d"
    assert plain("a\u200cb") == "a\u200cb"
    assert plain("שלום") == "\u200eשלום\u200e"
    assert quoted('Kim” wins "now"') == "“Kim' wins 'now'”"
    assert comment_lines("\n" + "x" * 71 + "\n\nend\n") == ["| " + "x" * 70, "| x", "| ", "| end"]


def test_walking_is_one_line_and_the_wait_for_the_outcome_is_told_once():
    table = named_game(
        IN, None, orders("H4", {"1C1": "H1", "1C3": "H4"}, H1="1B1", H2="1A2", H3="1A2 1A3", H4="1B1 1B2 1C2")
    )
    assert news(table) == [
        "Turn 4: Good",
        "H4 enters the citadel.",
        "Brunhilde searches 1·C1 in the Crypt.",
        "H4 searches 1·C3.",
        "Kay and Ulf cross the Crypt.",
        "The next turn shows what comes of it.",
    ]
    assert top(table) == "H4 enters the citadel"


def test_the_talisman_leads_although_it_was_found_last():
    table = named_game(FIND_BOTH, WAIT)
    assert news(table)[1] == "Brunhilde finds the Talisman at 1·C3 in the Crypt, and takes it."
    assert top(table) == "Brunhilde has found the Talisman"
    assert tell(table.game.public_view(), 2)[1].moment.square == "1C3"


def test_a_one_way_doorway_is_called_so_each_time_it_is_used():
    table = named_game(ONE_WAY, None)
    assert "Brunhilde finds a one-way doorway at 1·E6 in the Crypt, and goes through to the Forge." in news(table)
    assert top(table) == "Brunhilde has found a way into the Forge"
    follow = orders("H2", H2="1A2 1A3 1A4 1A5 1B5 1C5 1D5 1E5 1E6 2G6")
    position, events = give_orders(table.game.position, "good", follow)
    assert tell_orders(events, (), position) == [
        ("event", "Kay enters the citadel."),
        ("event", "Kay goes to 2·G6 in the Forge, through a one-way doorway."),
    ]
    assert "Kay takes a one-way doorway, and reaches the Forge." in news(table.play(orders=follow))
    two_way = named_game(orders("H1", {"1A6": "H1"}, H1="1A2 1A3 1A4 1A5"), None)
    assert "one-way" not in " ".join(news(two_way))


def test_wounds_are_told_before_the_retreat_that_they_cause():
    wary = orders("H1 H2", {"1E3": "H1"}, break_off=5, H1="1B1 1B2 1C2 1D2 1E2")
    told = news(named_game(wary, WAIT, fight_rounds=20), rolls=True)
    (retreat,) = [index for index, text in enumerate(told) if "breaks off" in text]
    assert re.fullmatch(r"Brunhilde takes \d wounds? and has \d left, and breaks off\.", told[retreat])
    assert re.fullmatch(r"The great monster strikes Brunhilde: .* wounds?\.", told[retreat - 1])


def test_a_death_names_the_killer():
    table = named_game(FIND_GREAT, WAIT, heroes=WEAK, fight_rounds=20)
    assert "The great monster kills Ulf." in news(table) and top(table) == "The great monster has killed Ulf"
    table = named_game(FIND_SINKHOLE, None, sinkhole_wounds=8)
    assert news(table)[1:3] == ["Brunhilde falls into a sinkhole at 1·G1 in the Crypt.", "The fall kills Brunhilde."]
    assert top(table) == "A trap has killed Brunhilde"


def test_an_unlikely_kill_gets_a_remark_and_a_likely_one_none(monkeypatch):
    monkeypatch.setattr("citadel_pbem.chain.game.dice_for", lambda *_: cycle([100, 1]).__next__)
    lucky = played(FIND_GREAT, WAIT, fight_rounds=20)
    assert top(lucky) == "H1 has killed the great monster, against the odds (1%)"
    assert "H1 kills the great monster, against the odds (1%)." in news(lucky)
    assert top(played(FIND_HUMAN, WAIT, fight_rounds=20)) == "H1 has killed a human"
    assert dict(scoreboard(lucky.game.position))["Great monster"] == "Dead"


def test_a_waking_is_big_news():
    table = named_game(IN, wakes=2).play(wake=["1C1"])
    line = tell(table.game.public_view(), 2)[1]
    assert line == ("big", "Evil wakes a human (M1) at 1·C1 in the Crypt.", "evil", Moment(3, 0, "1C1"))
    assert top(table) == "A human has woken in the Crypt"


@pytest.mark.parametrize(
    ("turn", "sleeper", "expected"),
    [
        (ONE_WAY, "4C3", "H1 has found a way into"),
        (orders("H1", {"1E1": "H1"}, H1="1A2 1B2 1C2 1D2 1E2"), "4C3", "H1 has fallen into a pitfall"),
        (ONE_WAY, "2C3", "A human has woken"),
        (IN, "4C3", "A human has woken"),
    ],
)
def test_a_waking_far_from_the_heroes_comes_after_what_they_have_found(turn, sleeper, expected):
    table = played(turn, setup=setup_with({sleeper: cards.HUMAN}), wakes=1).play(wake=[sleeper])
    assert top(table).startswith(expected)


@pytest.mark.parametrize("steps", [10, 3])
def test_it_is_never_quiet_while_a_hero_has_the_talisman(steps):
    table = played(TAKE, None, orders(H1="1D2"), None, hero_move=steps)
    assert top(table) == "H1 is 4 steps from the Main Entrance with the Talisman"


def test_the_scoreboard_is_the_same_for_both_players():
    assert scoreboard(Table(first="good").play().game.public_view()) == []
    table = named_game(FIND_BOTH, WAIT, turn_limit=12)
    assert scoreboard(table.seat("good").view()) == scoreboard(table.seat("evil").view())
    assert dict(scoreboard(table.game.position)) == {
        "Heroes": "2 inside, 2 in reserve",
        "Evil's points found": "25 of 400",
        "Traps found": "0 of at most 5",
        "Great monster": "Not seen",
        "Turns left": "11",
        "Talisman": "With Brunhilde in the Crypt",
    }
    facts = dict(scoreboard(named_game(IN).seat("evil").view()))
    assert facts["Talisman"] == "Not found" and "Turns left" not in facts
    assert dict(scoreboard(played(FIND_SINKHOLE, None).game.position))["Traps found"] == "1 of at most 5"
    assert dict(scoreboard(played(FIND_GREAT, WAIT).game.position))["Great monster"] == "On level 1"


def test_the_recap_of_a_win_for_good():
    table = named_game(TAKE, None)
    assert recap(table.game.public_view()) == []
    table.play(orders=HOME).play()
    assert top(table) == "Brunhilde has carried the Talisman out: Good wins"
    assert dict(scoreboard(table.game.position))["Talisman"] == "Carried out by Brunhilde"
    assert recap(table.game.public_view()) == [
        "The Talisman was hidden at 1·C3 in the Crypt.",
        "Brunhilde found it on turn 2, and carried it out.",
        "Good lost no hero, and Evil lost no minion.",
    ]
    assert as_text(tell_news(table.game.public_view(), 4)).count("The Talisman was hidden") == 1


def test_good_learns_the_hiding_place_only_from_the_audit():
    table = named_game(FIND_GREAT, WAIT, heroes=WEAK, fight_rounds=20).play(resign=True)
    view = table.seat("good").view()
    assert talisman_hiding_place(view) == "" and "C3" not in " ".join(recap(view)) + str(scoreboard(view))
    assert talisman_hiding_place(table.seat("evil").view()) == "1C3"
    view = table.play().seat("good").view()
    assert talisman_hiding_place(view) == "1C3" and dict(scoreboard(view))["Talisman"] == "Lay at 1·C3 in the Crypt"
    assert recap(view)[1:] == [
        "Ulf was right beside it on turn 2.",
        "Good lost 1 of 2 heroes, and Evil lost no minion.",
        "The great monster had the most kills: 1.",
    ]


def test_the_recap_says_how_near_good_came():
    lost = named_game(TAKE, None, WAIT, None, turn_limit=2).game.public_view()
    assert recap(lost)[1] == "Brunhilde found it on turn 2, and it came within 3 steps of the Main Entrance."
    far = named_game(IN, None, setup=setup_with({"1C3": None, "2C3": cards.TALISMAN}), turn_limit=1).game.public_view()
    assert recap(far)[1] == "No hero ever set foot in the Forge."


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_whole_games_are_told_in_full(seed):
    table = Table(seed, terms_with(hero_move=30, turn_limit=20, wakes=seed % 3), good="strong", evil="strong")
    while not table.game.audit:
        assert re.fullmatch(r"[A-Z][^.]{10,90}", top(table.auto(1)))
    view = table.game.public_view()
    lines = tell(view, rolls=True)
    told = {line.moment[:2] for line in lines if line.moment}
    assert {line.moment.square for line in lines if line.moment} <= set(view.position.layout.floor)
    for chapter in view.chapters:
        for index, event in enumerate([*chapter.events, *chapter.outcome]):
            if isinstance(event, Blow | Hurt) or (isinstance(event, Searched) and event.card != cards.TALISMAN):
                assert (chapter.number, index) in told
    assert len(recap(view)) >= 3
