"""Giving orders, with their odds, up to whole games. No click gives an order that was not meant."""

import os
import re
import tkinter as tk
from random import Random
from tkinter import font, ttk
from urllib.parse import parse_qs, urlsplit

import pytest

from citadel_pbem import bots, verify
from citadel_pbem.rules.units import Hero
from tests.helpers.defective_files import FIND_GREAT, HOME, IN, ONE_WAY, TAKE, WAIT
from tests.helpers.doors import change_settings, chat_of
from tests.helpers.game_table import seat_profile
from tests.helpers.plain_citadel import orders, played
from tests.helpers.window_driver import newest_saved

PARTY = (Hero(40, "Maud"), Hero(40, "Osric"), Hero(25, "Percy"), Hero(50, "Brunhilde"))
RUN_AWAY = orders(H1="1D2 1C2 1B2 1A2")


def take_turn(player, rng):
    """Whatever is due, with the strong player's ideas entered by hand."""
    if player.find(ttk.Button, "Take this party"):
        player.click("Take this party")
    if not player.screen.orders:
        return player.click("Sign")
    idea = bots.suggest(player.screen.orders.draft.plan, player.stored.view.cards, rng)
    player.give(idea.orders, idea.woken)
    if player.find(ttk.Button, "Pass"):
        player.click("Pass")
    elif player.find(ttk.Button, "Review"):
        player.click("Review and sign", "Sign")
    else:
        player.menu("Sign…")  # Its button waits for an order.


def test_a_whole_hunt_between_two_windows_by_links_and_pasting_and_a_rematch(seeded, windows, choose_file, monkeypatch):
    links = []
    monkeypatch.setattr("citadel_pbem.desktop.open_link", lambda link: links.append(link) or True)
    monkeypatch.setattr("citadel_pbem.desktop.show_file", lambda _: True)
    evil, good, rng = windows("evil", "The Warlock"), windows("good", "Dawn Company"), Random(0)
    evil.click("New game", "Hunt", "Play Evil", "Fill in the rest", "Review and sign", "Sign")
    evil.send("Gmail")
    evil.sees("Attach citadel-")
    choose_file(newest_saved())
    good.click("Open turn")
    good.sees("“The Warlock”", "Hunt: about", "variant of waking")
    assert not [it for it in good.find(ttk.Label) if str(it.cget("style")) in ("warn.TLabel", "bad.TLabel")]
    good.click("Accept")
    take_turn(good, rng)
    good.send("Outlook.com")
    sender, reader = good, evil
    while True:
        report = verify(newest_saved().read_bytes())  # The whole file is saved all the same.
        assert len(links) == report["turns"] and len(links[-1]) <= 1900 and "Just press Send" in sender.text()
        (body,) = parse_qs(urlsplit(links[-1]).query)["body"]
        reader.paste(body)
        reader.sees(f"Turn {report['turns']} is genuine and legal.")
        if report["audited"]:
            break
        take_turn(reader, rng)
        sender, reader = reader, sender
    assert any(signed.turn.wake for signed in good.stored.game.turns) and "was hidden at" in body
    winner, loser = (good, evil) if report["winner"] == "good" else (evil, good)
    winner.sees("You win", "1 win, 0 losses")
    loser.sees("You lose", "0 wins, 1 loss")
    (hidden_at,) = [at for at, card in good.stored.view.cards.items() if card.kind == "talisman"]
    good.sees(f"hidden at {hidden_at[0]}·{hidden_at[1:]}")
    assert good.board.scene.faces == evil.board.scene.faces
    assert all(face.kind != "face-down" for face in good.board.scene.faces.values())
    evil.click("Rematch, as Good")
    assert "invites “Dawn Company”" in evil.text() and len(evil.app.profile.game_ids()) == 1
    evil.click("Sign and email the invitation", "Send")  # It asks for the address, which neither has given.
    (rematch,) = parse_qs(urlsplit(links[-1]).query)["body"]
    assert rematch.startswith("I challenge you to a rematch") and verify(rematch.encode())["turns"] == 1
    assert len(os.listdir("documents/Citadel")) == 3  # Both players have this folder.
    assert evil.stored.side == "good" and evil.stored.game.terms == good.stored.game.terms


@pytest.mark.parametrize("side", ["Good", "Evil"])
def test_a_whole_practice_game(seeded, kim, side):
    kim.click("Practice", "Strong", "Change the terms")
    kim.type("3", field=8)
    kim.click("Done", f"Play {side}")
    if side == "Evil":
        kim.click("Fill in the rest", "Review and sign", "Sign and play")
    rng = Random(0)
    while not kim.stored.game.audit:
        take_turn(kim, rng)
    kim.sees("The Talisman was hidden at")
    kim.click("Rematch", "‹ Home")
    assert "Practice: You" in kim.text() and len(kim.rows()) == 2


def test_five_heroes_get_five_targets_and_the_turn_is_signed_in_seven_clicks(seated):
    player = seated(played(IN, None), "good")
    player.click_square("1C1", "1E1", "1G1", "1C3", "1E3")
    player.click("Review and sign", "Sign")
    assert player.clicks == 7 and len(player.newest_turn.orders.actions) == 5


@pytest.mark.parametrize("turns", [[IN, None, WAIT], [FIND_GREAT, WAIT, RUN_AWAY]], ids=["asleep", "out of reach"])
def test_an_empty_reply_takes_one_paste_and_one_click(windows, turns):
    table = played(*turns, minion_move=1)
    seat_profile("evil", table, "evil").change_settings(send_by="text")
    player = windows("evil")
    player.paste(chat_of(table.game))
    player.click(*player.main_buttons())
    assert player.clicks == 1 and "BEGIN CITADEL TURN 5" in player.copied()


def test_clicks_explain_a_refusal_join_an_attack_and_are_undone(seated):
    player = seated(played(FIND_GREAT, WAIT, orders("H3", H1="1D2 1C2 1B2"), WAIT, hero_move=7), "good")
    for square, why in (("1H3", "is a wall"), ("2A1", "No known way")):
        player.click_square(square)
        player.sees(why)
    player.click_square("1E3")
    player.sees("H1 dies: 0%", "It dies: 0%", but_not=["sum"])
    player.click_row("H3")
    player.click_square("1E3")
    player.sees("H3 cannot wound the great monster")
    player.click("Rolls")
    player.sees("H3 at the great monster: sum 85, cannot wound", "to wound (roll", "at most 1 round")
    assert player.orders.actions[0].by == ("H1", "H3") and len(player.board.scene.trails) == 2
    player.click_row("H3")
    player.click("Take back", "Undo", "Undo", "Undo")
    assert player.orders == orders("H4 H5")


def test_a_hero_beside_an_enemy_comes_first_and_the_odds_do_not_move_the_list(seated):
    player = seated(played(orders("H1 H2", {"1C1": "H2"}, H2="1B1"), WAIT, fight_rounds=1), "good")
    assert player.selected == "H2"
    top = player.units.winfo_rooty()
    player.click_square("1C1")
    assert "H2 attacks the human" in player.text() and player.units.winfo_rooty() == top


def test_the_board_follows_through_a_doorway_only_once_the_order_has_been_seen(seated, clock):
    player = seated(played(ONE_WAY, None, orders("H2"), None, hero_move=12), "good")
    player.click_row("H2")
    player.click_square("1E6", "1B2")  # The player goes on before it follows.
    clock.advance(5000)
    assert player.board.level == 1
    player.click("Undo")
    player.click_row("H2")
    player.click("Take back")
    player.click_square("1E6")
    through = player.orders
    assert player.board.level == 1 and through.moves[0].path[-1] == "2G6"
    clock.advance_until(lambda: player.board.level == 2)
    player.click_at(player.board, *player.board.centre_of("1G5"))  # It was aimed at level 1.
    assert player.orders == through
    clock.advance(500)
    player.click_square("2G5")
    assert player.orders.moves[0].path[-3:] == ("1E6", "2G6", "2G5")


def test_the_carriers_way_home_is_shown(seated):
    player = seated(played(TAKE, None), "good")
    assert player.board.marks.way_home[-1] == "1A1"
    player.click_square("1A1")  # H2 stands there.
    player.click("Review and sign", "Sign", "Not now")
    player.sees("You win")


def test_one_click_changes_the_leader_and_the_break_off_is_chosen_in_words(seated):
    player = seated(played(IN, None, heroes=PARTY, pitfall_wounds=3, fight_rounds=20), "good")
    player.click("All together")
    player.click_square("1C3")
    player.sees("Brunhilde leads the search of 1·C3", but_not=["great monster,"])
    player.click("More", "Percy")
    player.sees("Percy leads the search", "Percy has 3 left, halved")
    player.press("l")
    player.sees("Brunhilde leads the search")

    (box,) = player.find(ttk.Combobox)
    before = re.search("If a monster, a hero dies: .*", player.text())[0]
    box.event_generate("<Button-5>")
    box.event_generate("<MouseWheel>", delta=-120)
    if tk.TkVersion >= 9:
        box.event_generate("<TouchpadScroll>", delta=-30 & 0xFFFF)
    assert box.get() == "at 3 wound points (advised)"
    box.set("never")
    box.event_generate("<<ComboboxSelected>>")
    player.settle()
    assert before not in player.text() and box.get() == "never (remembered)"
    player.click("‹")
    player.sees(but_not=["leads the search"])
    player.click("›|", "Review and sign")
    player.sees("Brunhilde leads. Break off: never.")


@pytest.mark.parametrize(
    ("side", "turns", "enemy", "words"),
    [
        ("good", [WAIT], "1E3", ["Maud alone against the great monster: kills 0%, dies 0%.", "Osric cannot get there"]),
        ("evil", [WAIT, WAIT], "1E2", ["The great monster alone against Maud", "attacks Maud"]),
    ],
)
def test_a_hero_has_one_name_in_the_news_the_odds_the_lists_and_refusals(seated, side, turns, enemy, words):
    player = seated(played(FIND_GREAT, *turns, heroes=PARTY), side)
    player.point_at(enemy)
    player.sees(words[0])
    player.click_square(enemy)
    player.click("Rolls")
    player.click_square("2A1")
    player.sees(words[1], "Maud at the great monster: sum")
    assert not re.search(r"\bH\d", player.text())


def test_controls_that_cannot_apply_are_not_shown(seated):
    def buttons(player):
        return {it.cget("text") for it in player.find((ttk.Button, ttk.Menubutton))}

    sometimes = {"Wake it", "All together", "Take back", "Undo", "Suggest"}
    evil = seated(played(orders("H1", H1="1A2 1A3 1A4 1A5"), wakes=1, minion_move=1), "evil")
    assert not buttons(evil) & sometimes and not evil.find(ttk.Treeview)
    good = seated(played(IN, None, hero_move=2), "good")
    assert buttons(good) & sometimes == {"All together", "Suggest"}
    good.click_square("1G1")
    good.click_row("H4")
    good.click("Take back")
    assert {"Undo", "Send in (2)"} <= buttons(good)


def test_in_a_stack_evil_is_shown_the_hero_that_it_would_attack(seated):
    player = seated(played(orders("H1 H4"), heroes=PARTY, wakes=1), "evil")
    player.click_square("1C1")
    player.point_at("1A1")
    player.sees("The human alone against Maud")
    player.click_square("1A1")
    assert "The human attacks Maud" in player.text() and "H1" in player.board.scene.on_top
    player.click("Attack another hero")
    assert "The human attacks Brunhilde" in player.text() and "H4" in player.board.scene.on_top


def test_evil_sees_the_heroes_strength_and_wounds_even_with_nothing_to_decide(seated):
    pitfall = orders("H1 H4", {"1E1": "H1"}, H1="1A2 1B2 1C2 1D2 1E2")
    player = seated(played(pitfall, heroes=PARTY, pitfall_wounds=3), "evil")
    assert re.search(r"Maud\nStr\S+ 20, 3( of |/)6\nBrunhilde\nStr\S+ 50, 8( of |/)8", player.text())
    player.sees("none can reach a hero")
    player.look_at("4A1")
    player.click_at(player.screen.heroes, 20, 10)
    assert (player.board.level, player.board.cursor) == (1, "1E2")


def test_evil_has_one_signing_button_which_passes_only_while_nothing_can_reach_a_hero(seated):
    player = seated(played(FIND_GREAT, WAIT, RUN_AWAY, minion_move=1), "evil")
    assert "No minion can reach a hero this turn." in player.text() and player.main_buttons() == ["Pass and sign"]
    place = player.button("Pass").winfo_geometry()
    player.click_square("1E3", "1E4")
    assert player.main_buttons() == ["Review and sign…"] and player.button("Review").winfo_geometry() == place


def test_evil_wakes_from_the_list_sees_the_odds_undoes_and_passes_after_a_review(seated):
    player = seated(played(orders("H1", H1="1B1"), wakes=1), "evil")
    player.click_row("1C1")
    assert "Against H1: kills" in player.text() and player.board.marks.reach
    player.click_square("1B1")
    player.sees("H1 dies", but_not=["Pass and sign"])
    player.click("Undo", "Review and sign")
    player.sees("You pass up an attack: a minion could wake at 1·C1")
    player.click("Sign")
    assert (player.newest_turn.number, player.newest_turn.orders, bool(player.newest_turn.wake)) == (3, WAIT, False)


def test_what_good_sees_hides_the_list_of_sleepers_and_one_that_was_being_looked_at(seated):
    player = seated(played(IN, wakes=1), "evil")
    measure = font.nametofont("TkDefaultFont", player.root).measure
    for column, words in enumerate(player.units.item("1E3", "values")):
        assert measure(words) + 8 <= player.units.column(column, "width"), words
    player.click_square("1C1")
    player.sees("still asleep")
    player.click("What Good sees")
    player.sees(but_not=["Human", "asleep"])
    assert player.board.scene.faces["1C1"].kind == "face-down" and not player.board.marks.wakeable


@pytest.mark.parametrize("keys", [[], ["comma"]], ids=["at the orders", "stepped back"])
def test_what_good_sees_does_not_tell_whether_a_sleeper_is_near(seated, keys):
    player = seated(played(ONE_WAY, wakes=1), "evil")
    assert player.main_buttons() == ["Pass and sign"]
    player.press(*keys)
    player.click("What Good sees")
    assert "No minion can reach" not in player.text() and player.main_buttons() == ["Review and sign…"]


def test_resigning_asks_first_and_the_closing_turn_is_one_click(seated):
    player = seated(played(IN, None), "good")
    player.menu("Resign…")
    player.press("Return")
    player.click("Cancel")
    assert player.stored.turns == 3
    player.menu("Resign…")
    player.click("Resign", "Not now")
    player.sees("You lose", "unconfirmed")
    evil = seated(played(TAKE, None, HOME), "evil")
    change_settings("evil", send_by="text")
    evil.click("Sign the closing turn")
    assert evil.clicks == 1 and verify(newest_saved().read_bytes())["audited"]
