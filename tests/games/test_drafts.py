"""Playing with no window: the drafts of orders, of the party and of the set-up, and the history."""

import errno
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.editors.roster import RosterDraft
from citadel_pbem.editors.setup import TOOLS, SetupDraft, Tool
from citadel_pbem.editors.timeline import Timeline
from citadel_pbem.errors import Illegal
from citadel_pbem.games import signing
from citadel_pbem.games.practice import practice_games
from citadel_pbem.games.receiving import take_in
from citadel_pbem.games.signing import invite
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules import cards
from citadel_pbem.rules.levels import floor_of_all
from citadel_pbem.rules.plan import Plan
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.story import hints
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import FIND_GREAT, IN, ONE_WAY, WAIT
from tests.helpers.doors import refusal_of
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.other_terms import terms_with
from tests.helpers.paths import ROOT
from tests.helpers.plain_citadel import PARTY, SETUP, orders, played, ready

FIVE_INSIDE = [IN, None, orders("H4 H5"), None]


def stored_for(side, table):
    return take_in(seat_profile(side, table, side), table.file())[0].stored


@pytest.mark.slow
def test_a_whole_game_with_no_tk():
    start = "import sys; sys.modules['tkinter'] = None; from tests.helpers.headless_game import play; print(play())"
    run = subprocess.run([sys.executable, "-c", start], env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True)
    assert run.stdout.split() == b"INVITED MOVE SEND audited".split(), run.stderr


def test_after_an_order_the_next_idle_unit_is_selected_and_the_odds_stay():
    draft = OrdersDraft(stored_for("good", played(IN, None)))
    assert draft.plan.orders.enter == ("H4", "H5")
    for id, square in zip(("H1", "H2", "H3", "H4", "H5"), ("1C1", "1E1", "1G1", "1C3", "1E3"), strict=True):
        assert draft.group == [id] and draft.click(square) == "" and draft.action.search == square
    draft.undo()
    assert OrdersDraft(draft.stored).plan.orders == draft.plan.orders and len(draft.plan.orders.actions) == 4


def test_a_group_goes_together_and_the_strongest_get_the_places():
    draft = OrdersDraft(stored_for("good", played(*FIVE_INSIDE)))
    draft.select_idle()
    draft.click("1C1")
    assert draft.plan.orders.actions[0].by == ("H4", "H1", "H2") and draft.group == ["H3"]


def test_a_far_target_is_walked_towards_with_the_reason_and_orders_nothing_next_turn():
    table = played(*FIVE_INSIDE, hero_move=4)
    draft = OrdersDraft(stored_for("good", table))
    draft.click("1G6")
    assert len(draft.plan.move_of("H1").path) == 4 and not draft.plan.orders.actions
    assert draft.remark.endswith("steps away, and the limit is 4. So H1 only walks towards it.")
    table.game = signing.sign(draft.stored, draft.decision()).game
    draft = OrdersDraft(stored_for("good", table.play(orders=WAIT)))
    assert draft.is_pass
    with pytest.raises(Illegal, match="No known way"):
        draft.click("4A1")


def test_a_second_hero_who_has_no_room_at_a_marker_is_told_so_and_given_no_order():
    draft = OrdersDraft(stored_for("good", played(IN, None, hero_move=1)))
    draft.click("1C1")
    with pytest.raises(Illegal, match="H2 has no room beside it"):
        draft.click("1C1")
    assert draft.group == ["H2"] and not draft.plan.has_orders("H2")


@pytest.mark.parametrize("woken", [["1C1"], ["1C1", "1E3"]])
def test_suggest_leaves_evils_own_waking_and_attack_and_adds_another_if_one_is_left(woken):
    draft = OrdersDraft(stored_for("evil", played(orders("H1 H2", H1="1B1", H2="1A2"), wakes=len(woken))))
    for square in ("1C1", "1B1"):
        draft.click(square)
    draft.set_break_off(2)
    (own,) = draft.plan.orders.actions
    draft.suggest()
    assert draft.decision().wake == woken and draft.plan.orders.actions[0] == own
    assert ("M2" in draft.group) == (len(woken) == 2)


def test_suggest_fills_in_only_what_is_empty():
    filled_in = 0
    for seed in range(6):
        table = Table(seed, PRESETS["Hunt"].terms, good="strong", evil="strong").auto(13)
        draft = OrdersDraft(take_in(seat_profile(f"seat {seed}", table, "good"), table.file())[0].stored)
        draft.suggest()
        for unit in draft.plan.after.on_board("good")[1::2]:
            draft.select(unit.id)
            with suppress(Illegal):
                draft.take_back()
        for action in draft.plan.orders.actions:
            draft.select(action.by[0])
            draft.set_break_off(2)
        own = draft.plan
        draft.suggest()
        now = draft.plan
        assert now.orders.enter == own.orders.enter
        assert now.orders.moves[: len(own.orders.moves)] == own.orders.moves
        assert now.orders.actions[: len(own.orders.actions)] == own.orders.actions
        filled_in += now.orders != own.orders != orders(" ".join(own.orders.enter))
    assert filled_in >= 2


def test_a_suggestion_takes_the_break_off_that_the_player_chose():
    draft = OrdersDraft(stored_for("good", played(*FIVE_INSIDE)))
    draft.click("1C1")
    draft.set_break_off(2)
    draft.suggest()
    assert len(draft.plan.orders.actions) > 1 and {action.break_off for action in draft.plan.orders.actions} == {2}


def test_an_order_never_selects_a_hero_who_is_out_of_view():
    draft = OrdersDraft(stored_for("good", played(ONE_WAY, None, heroes=PARTY[:2])))
    draft.select("H2")
    assert draft.click("1C1") == "" and draft.group == [] and draft.odds().order == "H2 searches 1·C1."
    with pytest.raises(Illegal, match="First click one of your heroes"):
        draft.click("1C3")


def test_a_halved_hero_is_said_to_keep_the_reserve_out():
    trap = orders("H4 H5", {"1E1": "H1"}, H1="1A2 1B2 1C2 1D2 1E2")
    draft = OrdersDraft(stored_for("good", played(IN, None, trap, None, pitfall_wounds=3)))
    assert draft.selected == "H1" and "keeps your reserve out" in draft.odds().note
    draft.select("H2")
    assert draft.odds().note == ""


@pytest.mark.parametrize(
    ("hero", "steps", "words"), [("H1", 10, "gang up"), ("H1", 2, "No other hero can join in"), ("H3", 10, "too weak")]
)
def test_the_hint_says_gang_up_only_where_that_can_be_done(hero, steps, words):
    position = played(FIND_GREAT, WAIT, orders("H3"), WAIT).game.position.copy()
    position.terms = terms_with(hero_move=steps)
    assert words in hints.hint(Plan(position, "good"), hero)


def test_a_click_on_a_known_doorway_goes_through_and_shift_stops_on_it():
    draft = OrdersDraft(stored_for("good", played(ONE_WAY, None, orders("H2"), None, hero_move=12)))
    draft.select("H2")
    assert draft.click("1E6") == "2G6" and draft.plan.after.unit("H2").square == "2G6" and draft.group == ["H2"]
    draft.click("1E6", shift=True)
    assert draft.plan.after.unit("H2").square == "1E6"


def test_looking_at_a_sleeper_orders_nothing_and_an_order_wakes_it():
    draft = OrdersDraft(stored_for("evil", played(orders("H1", H1="1B1 1B2"), wakes=1, minion_move=2)))
    assert draft.is_pass and draft.marks().wakeable == ["1C1", "1E3"] and list(draft.ambushers()) == ["1C1"]
    draft.click("1E3")
    assert draft.marks().reach and draft.odds().note == "No hero is in its reach this turn."
    draft.click("1C1")
    assert "Against H1: kills" in draft.odds().note and not draft.past
    assert draft.is_pass and draft.decision().wake == [] and OrdersDraft(draft.stored).plan.woken == {}
    draft.click("1B2")
    with pytest.raises(Illegal, match="may wake 1"):
        draft.click("1E3")
    decision = OrdersDraft(draft.stored).decision()
    assert (decision.wake, decision.orders.actions[0].attack) == (["1C1"], "H1")
    draft.take_back()
    assert draft.is_pass and draft.group == [] and "You pass up an attack" in draft.warnings(cards_shown=True)[0]
    assert draft.warnings(cards_shown=False) == []
    draft.undo()
    assert signing.sign(draft.stored, draft.decision()).game.turns[-1].turn.wake[0].square == "1C1"


def test_a_sleeper_that_was_looked_at_is_not_woken_by_another_minions_order():
    draft = OrdersDraft(stored_for("evil", played(FIND_GREAT, wakes=1)))
    for square in ("1C1", "1E3", "1E2"):
        draft.click(square)
    assert draft.decision().wake == [] and draft.plan.action_of("M1")
    draft.click("1C1")
    draft.wake()
    assert draft.decision().wake == ["1C1"] and "with no attack" in " ".join(draft.warnings(cards_shown=True))


def test_without_waking_a_face_down_minion_cannot_be_clicked_awake():
    draft = OrdersDraft(stored_for("evil", played(FIND_GREAT)))
    with pytest.raises(Illegal, match="face-down marker"):
        draft.click("1C1")


def test_a_change_that_cannot_be_saved_is_not_made():
    draft = OrdersDraft(stored_for("evil", played(IN, wakes=1)))
    with unwritable("draft.json", errno.ENOSPC):
        draft.click("1C1")
        assert refusal_of(draft.click, "1A1").code == "cannot-write"
    assert draft.is_pass and draft.decision().wake == [] and draft.past == []


def test_history_gives_the_units_as_they_were():
    stored = stored_for("good", played(orders("H1", H1="1A2"), None, orders(H1="1A3"), None))
    timeline = Timeline(stored.view, OrdersDraft(stored))
    squares = []
    for _ in range(4):
        squares.append((timeline.label(), timeline.position.unit("H1").square))
        timeline.step(-1)
    assert squares == [("Your orders", "1A3"), ("Turn 5 of 5", "1A3"), ("Turn 4 of 5", "1A3"), ("Turn 3 of 5", "1A2")]
    timeline.go_to(2, 0)
    assert timeline.position.unit("H1").square == "1A1"


def test_the_roster_has_undo_and_says_what_is_wrong():
    draft = RosterDraft.open(stored_for("good", ready(good_points=90)))
    assert [hero.points for hero in draft.heroes] == [50, 40] and draft.heroes[0].name
    draft.strengthen(1, 1)
    assert draft.points_left == -10 and "Only one hero" in draft.fault()
    with pytest.raises(Illegal):
        draft.finish()
    draft.undo()
    assert draft.fault() == ""


def editor(setup):
    invite(Profile.open("evil"), "evil", terms_with(max_doorways=12), "", "")
    draft = SetupDraft.open(Profile.open("evil"))
    draft.replace(setup)
    return draft


def test_each_tool_has_a_marker_and_its_label_gives_the_cards_name_and_cost():
    assert list(TOOLS) == list(Tool)
    priced = {tool: card for tool, (_, card) in TOOLS.items() if card and card.cost}
    assert set(priced.values()) == set(cards.DANGERS)
    assert list(priced) == [f"{card.name.capitalize()} {card.cost}" for card in priced.values()]


def test_no_constructor_writes_to_the_disk():
    invited = stored_for("good", ready())
    to_move = stored_for("evil", played(IN, wakes=1))

    def on_disk():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    before = on_disk()
    Profile("nobody")
    practice_games(invited.profile)
    RosterDraft(invited)
    SetupDraft(to_move.profile)
    Timeline(to_move.view, OrdersDraft(to_move))
    assert on_disk() == before


def test_the_editor_chooses_which_end_of_a_two_way_doorway_is_the_exit():
    draft = editor(SETUP._replace(cards={"6D3": cards.TALISMAN}))
    assert draft.lacks()[6] == "lacks 2 out, 2 in" and "No way to the Talisman yet" in draft.routes()
    draft.tool = Tool.TWO_WAY_DOORWAY
    for upper, lower in [(1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (1, 6)]:  # always from the upper level
        for row in (1, 2):
            draft.click(f"{upper}{'H' if lower == upper + 1 else 'G'}{row + 3}")
            draft.click(f"{lower}{'B' if lower == upper + 1 else 'C'}{row + 3}")
    assert draft.faults == [] and draft.lacks() == {}
    assert draft.routes() == "Doorways: 12 of 12. To the Talisman and back: 24 steps, or 3 turns of walking."


def test_a_doorway_whose_second_end_could_not_be_saved_can_still_be_finished():
    draft = editor(SETUP._replace(cards={}))
    draft.tool = Tool.ONE_WAY_DOORWAY
    draft.click("1B2")
    with unwritable("new-game.json", errno.ENOSPC):
        assert refusal_of(draft.click, "2B2").code == "cannot-write"
    draft.click("2B2")
    assert draft.setup.cards == cards.doorway("1B2", "2B2", two_way=False)


def test_the_editor_warns_when_the_talisman_stands_out():
    draft = editor(SETUP._replace(cards={"2H1": cards.TALISMAN, "2G1": cards.MONSTER, "2H2": cards.HUMAN}))
    assert draft.report()[-1][0] == "caution"


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["One-way doorway", "Two-way doorway"])
def test_a_half_placed_doorway_is_filled_in_as_it_was_begun(seeded, tool):
    for _ in range(5):
        draft = SetupDraft.open(Profile.open("me"))
        draft.clear()
        draft.tool = tool
        square = next(iter(floor_of_all(draft.setup.levels)))
        draft.click(square)
        draft.fill_in()
        assert not draft.faults and draft.scene().faces[square].kind == tool.lower().split()[0]
