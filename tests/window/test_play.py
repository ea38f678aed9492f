"""Playing in real windows, with mouse and key events. An exception in any callback fails the test."""

import json
import os
import tkinter as tk
from pathlib import Path
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest

from citadel_pbem import bots, verify
from citadel_pbem.story.names import square_name
from tests.helpers.defective_files import FIND_GREAT, HOME, IN, ONE_WAY, TAKE, WAIT
from tests.helpers.game_table import Table
from tests.helpers.plain_citadel import orders, played
from tests.helpers.window_driver import newest_saved, widgets_in


def take_turn(player, rng):
    """Whatever is due, with the strong player's ideas entered by hand."""
    if player.find(tk.ttk.Button, "Take this party"):
        player.click("Take this party")
    if not player.screen.orders:
        return player.click("Sign")
    draft = player.screen.orders.draft
    idea = bots.suggest(draft.plan, draft.stored.view.cards, rng)
    player.give(idea.orders, idea.woken)
    if player.find(tk.ttk.Button, "Pass"):
        player.click("Pass")
    elif not player.find(tk.ttk.Button, "Review"):
        player.menu("Sign…")  # Its button waits for an order.
    else:
        player.click("Review and sign", "Sign")


@pytest.mark.usefixtures("seeded")
def test_a_whole_hunt_between_two_windows_by_links_and_pasting_and_a_rematch(windows, choose_file, monkeypatch):
    links = []
    monkeypatch.setattr("citadel_pbem.desktop.open_link", lambda link: links.append(link) or True)
    monkeypatch.setattr("citadel_pbem.desktop.show_file", lambda _: True)
    evil, good, rng = windows("evil", "The Warlock"), windows("good", "Dawn Company"), Random(0)
    evil.click("New game", "Hunt", "Play Evil", "Fill in the rest", "Review and sign", "Sign")
    evil.send("Gmail")
    assert "Attach citadel-" in evil.text()
    choose_file(newest_saved())
    good.click("Open turn")
    assert "“The Warlock”" in good.text() and "Hunt: about" in good.text() and "variant of waking" in good.text()
    assert not [it for it in good.find(tk.ttk.Label) if str(it.cget("style")) in ("warn.TLabel", "bad.TLabel")]
    good.click("Accept")
    take_turn(good, rng)
    good.send("Outlook.com")
    sender, reader = good, evil
    while True:
        report = verify(newest_saved().read_bytes())  # The whole file is saved all the same.
        assert len(links) == report["turns"] and len(links[-1]) <= 1900 and "Just press Send" in sender.text()
        reader.root.clipboard_clear()
        reader.root.clipboard_append(parse_qs(urlsplit(links[-1]).query)["body"][0])
        reader.press("Control-v")
        assert f"Turn {report['turns']} is genuine and legal." in reader.text()
        if report["audited"]:
            break
        take_turn(reader, rng)
        sender, reader = reader, sender
    assert any(signed.turn.wake for signed in good.screen.stored.game.turns)
    for player, side in ((good, "good"), (evil, "evil")):
        won = report["winner"] == side
        assert ("You win" if won else "You lose") in player.text()
        assert ("1 win, 0 losses" if won else "0 wins, 1 loss") in player.text()
    hidden_at = next(at for at, card in good.screen.view.cards.items() if card.kind == "talisman")
    assert f"hidden at {square_name(hidden_at)}" in good.text()
    assert "was hidden at" in parse_qs(urlsplit(links[-1]).query)["body"][0]
    assert good.screen.board.scene.faces == evil.screen.board.scene.faces
    assert all(face.kind != "face-down" for face in good.screen.board.scene.faces.values())
    evil.click("Rematch, as Good")
    assert "invites “Dawn Company”" in evil.text() and len(evil.app.profile.game_ids()) == 1
    evil.click("Sign and email the invitation")
    evil.click("Send")  # It asks for the address, which neither has given.
    rematch = parse_qs(urlsplit(links[-1]).query)["body"][0]
    assert rematch.startswith("I challenge you to a rematch") and verify(rematch.encode())["turns"] == 1
    assert len(os.listdir("documents/Citadel")) == 3  # Both players have this folder.
    assert evil.screen.stored.side == "good" and evil.screen.stored.game.terms == good.screen.stored.game.terms


@pytest.mark.parametrize("side", ["Good", "Evil"])
def test_a_whole_practice_game(windows, seeded, side):
    player, rng = windows("me", "Kim"), Random(0)
    player.click("Practice", "Strong", "Change the terms")
    player.type("3", field=8)
    player.click("Done", f"Play {side}")
    if side == "Evil":
        player.click("Fill in the rest", "Review and sign", "Sign and play")
    while not player.screen.stored.game.audit:
        take_turn(player, rng)
    assert "The Talisman was hidden at" in player.text()
    player.click("‹ Home")
    assert "Practice: You" in player.text()


def test_a_turn_by_keyboard_alone(seated):
    player = seated(played(IN, None), "good")
    player.press("Down", "Down", "Return", "t", "Return", "b", "b", "n", "n", "Delete", "Delete", "e")
    player.press("Control-z", "Control-z", "Control-Y")
    player.press("Control-Return")
    assert "H3 and H4 have no orders" in player.text()
    player.press("h", "Return", "i")
    assert player.app.dialogs
    player.press("Control-Return")
    assert player.clicks == 0 and player.screen.stored.game.turns[-1].turn.comment == "h\ni"
    assert player.screen.stored.game.turns[-1].turn.orders == orders("H4", {"1C1": "H2"}, 1, H1="1A2 1A3", H2="1B1")


def test_tab_stays_inside_a_dialog(seated):
    player = seated(played(IN, None), "good")
    player.click("Review and sign")
    for _ in range(7):
        player.press("Tab")
        assert str(player.root.focus_lastfor()).startswith(str(player.front))


def test_a_hero_beside_an_enemy_comes_first_and_the_odds_do_not_move_the_list(seated):
    player = seated(played(orders("H1 H2", {"1C1": "H2"}, H2="1B1"), WAIT, fight_rounds=1), "good")
    panel = player.screen.orders
    assert panel.draft.selected == "H2"
    top = panel.tree.winfo_rooty()
    player.click_square("1C1")
    assert "H2 attacks the human" in player.text() and panel.tree.winfo_rooty() == top


def test_clicks_explain_a_refusal_join_an_attack_and_are_undone(seated):
    player = seated(played(FIND_GREAT, WAIT, orders("H3", H1="1D2 1C2 1B2"), WAIT, hero_move=7), "good")
    panel = player.screen.orders
    for square, why in (("1H3", "is a wall"), ("2A1", "No known way")):
        player.click_square(square)
        assert why in player.text()
    player.click_square("1E3")
    assert "H1 dies: 0%" in player.text() and "It dies: 0%" in player.text() and "sum" not in player.text()
    player.click_row(panel.tree, "H3")
    player.click_square("1E3")
    assert "H3 cannot wound the great monster" in player.text()
    player.click("Rolls")
    assert "H3 at the great monster: sum 85, cannot wound" in player.text()
    assert "to wound (roll" in player.text() and "at most 1 round" in player.text()
    assert panel.draft.plan.orders.actions[0].by == ("H1", "H3") and len(player.screen.board.scene.trails) == 2
    player.click_row(panel.tree, "H3")
    player.click("Take back", "Undo", "Undo", "Undo")
    assert panel.draft.plan.orders == orders("H4 H5")


def test_a_click_finds_the_way_through_a_doorway_and_the_carriers_way_home_is_shown(seated):
    player = seated(played(ONE_WAY, None, orders("H2"), None, hero_move=12), "good")
    player.click_row(player.screen.orders.tree, "H2")
    player.click_square("2G5")
    assert player.screen.orders.draft.plan.orders.moves[0].path[-3:] == ("1E6", "2G6", "2G5")
    player.close()
    os.rename("good", "other")
    player = seated(played(TAKE, None), "good")
    assert player.screen.board.marks.way_home[-1] == "1A1"
    player.click_square("1A1")  # H2 stands there
    assert player.screen.orders.draft.plan.after.ending


def test_news_rolls_replay_notes_and_exports(seated, choose_file, windows):
    table = played(FIND_GREAT, orders(act={"H1": "M1"}))
    player = seated(table, "good")
    assert "Turn 3 is genuine and legal. Your move." in player.text()
    assert "finds a great monster" in player.text() and "monster attacks H1" in player.text()
    assert "roll" not in player.text()
    player.click("Rolls")
    assert player.text().count(": roll ") == 4
    player.click_square("1D1")
    draft = player.screen.orders.draft.plan.orders
    player.click("|‹")
    assert "Turn 1 of 3" in player.text() and not player.screen.board.scene.units
    assert not player.screen.orders.tree.get_children()
    player.click_square("1B1")
    assert "earlier moment" in player.text()
    player.click("Notes")
    player.type("The alcove is a trick")
    choose_file("story.txt")
    player.menu("Export story as text…")
    assert Path("story.txt").read_text(encoding="utf-8").count(": roll ") == 2  # only what the file proves
    choose_file("board.png")
    player.menu("Export board as picture…")
    assert Path("board.png").read_bytes().startswith(b"\x89PNG")

    # A second copy of the program, with the first one never closed, is as good as a crash.
    again = windows("good")
    again.click("Open game", "Notes")
    assert again.screen.orders.draft.plan.orders == draft != WAIT and "The alcove is a trick" in again.text()
    again.click("Review and sign", "Sign")
    again.send("Yahoo")
    assert b"alcove" not in newest_saved().read_bytes()
    player.click("Review and sign", "Sign")
    assert "It is not your move" in player.text()


def test_evils_cards_are_marked_can_be_hidden_and_do_not_outlive_the_screen(seated):
    player = seated(played(IN), "evil")
    board = player.screen.board
    player.mouse(board, "<Motion>", *board.centre_of("1C3"))
    assert "The Talisman (face-down)" in player.text() and "Hidden from Good" in player.text()
    player.click("What Good sees")
    player.screen.refresh()
    assert {face.kind for face in player.screen.board.scene.faces.values()} == {"main", "face-down"}
    assert "The Talisman (" not in player.text()
    player.click("What Good sees")
    old = list(widgets_in(player.screen))
    Path("other.json").write_bytes(Table(7).auto(4).file())
    player.open("other.json")
    assert "Watching" in player.text() and not any(widget.winfo_exists() for widget in old)
    assert not any(face.hidden for face in player.screen.board.scene.faces.values())


def test_resigning_asks_first_and_the_closing_turn_is_one_click(seated):
    player = seated(played(IN, None), "good")
    player.menu("Resign…")
    player.press("Return")
    player.click("Cancel")
    assert len(player.screen.stored.game.turns) == 3
    player.menu("Resign…")
    player.click("Resign", "Not now")
    assert "You lose" in player.text() and "unconfirmed" in player.text()
    evil = seated(played(TAKE, None, HOME), "evil")
    evil.app.profile.change_settings(send_by="text")
    evil.click("Sign the closing turn")
    assert evil.clicks == 1 and verify(newest_saved().read_bytes())["audited"]


def test_our_own_bug_gets_a_dialog_and_a_log(seated, monkeypatch):
    player = seated(played(IN), "evil")
    monkeypatch.setattr("citadel_pbem.editors.timeline.scene_at", lambda view, *_: {}[json.dumps(view.cards)])
    with pytest.raises(KeyError):
        player.click("‹")
    assert "our fault" in player.text()
    log = Path("evil/problems.log").read_text()
    assert "KeyError" in log and "talisman" not in log


def test_help_holds_the_rules_and_the_window_resizes(seated):
    player = seated(played(IN, None), "good")
    for entry, page, words in (("Rules", "rules", "House rulings"), ("Player's guide", "guide", "Keyboard")):
        player.menu(entry)
        (text,) = [it for it in widgets_in(player.root.children[page]) if isinstance(it, tk.Text)]
        assert words in text.get("1.0", "end") and "|" not in text.get("1.0", "end")
        player.root.children[page].destroy()
    assert player.root.winfo_rooty() + player.root.winfo_height() <= player.root.winfo_screenheight()
    before = player.screen.board.centre_of("1H6")
    player.root.geometry("980x600")
    player.settle()
    assert player.screen.board.centre_of("1H6") != before
    player.click_square("1C1")
    player.click("Review and sign", "Sign", "Yahoo", "Copy it")


def test_the_board_keeps_the_keys_after_a_click_or_a_dialog(seated):
    player = seated(played(IN, None), "good")
    player.click("Review and sign")
    player.press("Escape", "t", "Return")
    player.click_row(player.screen.orders.tree, "H3")
    player.press("t", "t", "Return", "Control-Return", "Control-Return")
    assert [action.search for action in player.screen.stored.game.turns[3].turn.orders.actions] == ["1C1", "1C3"]
    player.type("old@example.org")
    player.press("Control-a", "x")
    assert player.root.focus_lastfor().get() == "x"
