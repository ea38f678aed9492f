"""The odds, the clues and Evil's view of the heroes, in real windows."""

import re
import tkinter as tk
from tkinter import ttk

import pytest

from citadel_pbem.mail.letter import Letter
from citadel_pbem.rules.units import Hero
from tests.helpers.defective_files import FIND_GREAT, IN, ONE_WAY, WAIT
from tests.helpers.game_table import seat_profile
from tests.helpers.plain_citadel import orders, played

PARTY = (Hero(40, "Maud"), Hero(40, "Osric"), Hero(25, "Percy"), Hero(50, "Brunhilde"))
RUN_AWAY = orders(H1="1D2 1C2 1B2 1A2")


def main_buttons(player):
    return [it.cget("text") for it in player.find(ttk.Button) if it.cget("style") == "Main.TButton"]


def test_one_click_changes_the_leader_and_the_break_off_is_chosen_in_words(seated):
    player = seated(played(IN, None, heroes=PARTY, pitfall_wounds=3, fight_rounds=20), "good")
    player.click("All together")
    player.click_square("1C3")
    assert "Brunhilde leads the search of 1·C3" in player.text() and "great monster," not in player.text()
    player.click("More", "Percy")
    assert "Percy leads the search" in player.text() and "Percy has 3 left, halved" in player.text()
    player.press("l")
    assert "Brunhilde leads the search" in player.text()

    box = player.screen.orders.odds.break_off
    assert box.get() == "at 3 wound points (advised)"
    before = re.search("If a monster, a hero dies: .*", player.text())[0]
    box.event_generate("<Button-5>")
    box.event_generate("<MouseWheel>", delta=-120)
    if tk.TkVersion >= 9:
        box.event_generate("<TouchpadScroll>", delta=-30 & 0xFFFF)
    assert player.screen.orders.draft.own_break_off is None
    box.set("never")
    box.event_generate("<<ComboboxSelected>>")
    player.settle()
    assert before not in player.text() and box.get() == "never (remembered)"
    player.click("‹")
    assert "leads the search" not in player.text()
    player.click("›|")
    player.click("Review and sign")
    assert "Brunhilde leads. Break off: never." in player.text()


def test_the_level_in_view_has_its_clue_and_history_has_its_own(seated):
    player = seated(played(ONE_WAY, None), "good")
    player.look_at("1A1")
    assert "8 face-down, and at least 3 must be doorways" in player.text()
    player.look_at("3A1")
    assert "4 face-down, and 4 must be doorways" in player.text() and "8 face-down" not in player.text()
    player.click("|‹")
    assert "9 face-down, and at least 4 must be doorways" in player.text()


@pytest.mark.parametrize("side", ["good", "evil"])
def test_a_hero_has_one_name_in_the_news_the_odds_the_lists_and_refusals(seated, side):
    turns = [FIND_GREAT, WAIT, WAIT] if side == "evil" else [FIND_GREAT, WAIT]
    player = seated(played(*turns, heroes=PARTY), side)
    player.click_square("1E2" if side == "evil" else "1E3")
    player.click("Rolls")
    player.click_square("2A1")
    assert "Maud at the great monster: sum" in player.text() and not re.search(r"\bH\d", player.text())


def test_pointing_at_an_enemy_gives_the_selected_units_odds(seated):
    player = seated(played(FIND_GREAT, WAIT, heroes=PARTY), "good")
    board = player.screen.board
    player.mouse(board, "<Motion>", *board.centre_of("1E3"))
    assert "Maud alone against the great monster: kills 0%, dies 0%." in player.text()


def test_in_a_stack_evil_is_shown_the_hero_that_it_would_attack(seated):
    player = seated(played(orders("H1 H4"), heroes=PARTY, wakes=1), "evil")
    board = player.screen.board
    player.click_square("1C1")
    player.mouse(board, "<Motion>", *board.centre_of("1A1"))
    assert "The human alone against Maud" in player.text()
    player.click_square("1A1")
    assert "The human attacks Maud" in player.text() and "H1" in board.scene.on_top
    player.click("Attack another hero")
    assert "The human attacks Brunhilde" in player.text() and "H4" in board.scene.on_top


def test_a_refusal_names_the_hero(seated):
    player = seated(played(IN, None, heroes=PARTY), "good")
    player.click_square("2A1")
    assert "Maud cannot get there" in player.text()


def test_evil_sees_the_heroes_strength_and_wounds_even_with_nothing_to_decide(seated):
    pitfall = orders("H1 H4", {"1E1": "H1"}, H1="1A2 1B2 1C2 1D2 1E2")
    player = seated(played(pitfall, heroes=PARTY, pitfall_wounds=3), "evil")
    assert re.search(r"Maud\nStr\S+ 20, 3( of |/)6\nBrunhilde\nStr\S+ 50, 8( of |/)8", player.text())
    assert "none can reach a hero" in player.text()
    player.look_at("4A1")
    player.click_at(player.screen.heroes, 20, 10)
    assert (player.screen.board.level, player.screen.board.cursor) == (1, "1E2")


def test_passing_is_the_main_button_only_while_nothing_can_reach_a_hero(seated):
    player = seated(played(FIND_GREAT, WAIT, RUN_AWAY, minion_move=1), "evil")
    assert "No minion can reach a hero this turn." in player.text() and main_buttons(player) == ["Pass and sign"]
    player.click_square("1E3")
    player.click_square("1E4")
    assert main_buttons(player) == ["Review and sign…"]


def test_a_sleeper_that_can_strike_heads_evils_list(seated):
    player = seated(played(FIND_GREAT, wakes=1), "evil")
    assert player.screen.orders.tree.get_children() == ("1C1", "M1")


@pytest.mark.parametrize("keys", [[], ["comma"]], ids=["at the orders", "stepped back"])
def test_what_good_sees_does_not_tell_whether_a_sleeper_is_near(seated, keys):
    player = seated(played(ONE_WAY, wakes=1), "evil")
    assert main_buttons(player) == ["Pass and sign"]
    player.press(*keys)
    player.click("What Good sees")
    assert "No minion can reach" not in player.text() and main_buttons(player) == ["Review and sign…"]


@pytest.mark.parametrize("turns", [[IN, None, WAIT], [FIND_GREAT, WAIT, RUN_AWAY]], ids=["asleep", "out of reach"])
def test_an_empty_reply_takes_one_paste_and_one_click(windows, turns):
    table = played(*turns, minion_move=1)
    seat_profile("evil", table, "evil").change_settings(send_by="text")
    player = windows("evil")
    player.root.clipboard_clear()
    player.root.clipboard_append(Letter(table.game).chat_text().text)
    player.press("Control-v")
    player.click(*main_buttons(player))
    assert player.clicks == 1 and "BEGIN CITADEL TURN 5" in player.root.clipboard_get()


def test_in_the_smallest_window_the_odds_never_push_out_the_buttons(seated):
    player = seated(played(IN, None, heroes=PARTY), "good")
    player.root.geometry("{}x{}".format(*player.root.minsize()))
    player.click("All together", "Rolls")
    player.click_square("1C3")
    player.click("Rolls", "Percy", "Review and sign")
    assert "Percy leads." in player.text()
