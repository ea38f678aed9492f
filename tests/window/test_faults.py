"""Illegal and damaged turns, in real windows."""

import tkinter as tk
from pathlib import Path
from tkinter import ttk

import pytest

from citadel_pbem.chain.verdict import check
from citadel_pbem.mail.letter import Letter
from citadel_pbem.picture.poster import poster_png
from tests.helpers.defective_files import CHEATS, FIND_GREAT, IN, WAIT
from tests.helpers.plain_citadel import orders, played
from tests.helpers.window_driver import widgets_in


def opened(player, data):
    Path("t.json").write_bytes(data)
    player.open("t.json")
    return player


def marked_in_help(player):
    (text,) = [it for it in widgets_in(player.root.children["rules"]) if isinstance(it, tk.Text)]
    assert text.bbox(text.tag_ranges("found")[0])
    return text.get(*text.tag_ranges("found"))


def test_an_illegal_move_is_drawn_named_linked_exported_and_there_again_next_time(seated, choose_file):
    table = played(FIND_GREAT, WAIT)
    data = table.forged(orders=orders(H1="1D2 1D3 1D4"))
    player = opened(seated(table, "evil"), data)
    for _ in range(2):
        marks = player.screen.board.marks
        assert (marks.route, marks.bad_step, marks.ringed) == (["1E2", "1D2", "1D3", "1D4"], 3, ["1D4"])
        assert all(words in player.text() for words in ("You play Evil", "Turn 4: illegal", "at step 3", "You win"))
        player.click("‹ Home", "Open game")
    player.click("‹")
    assert "Turn 3 of 3" in player.text() and not player.screen.board.marks.route
    player.click("›")
    assert player.screen.board.marks.route

    choose_file("cheat.png")
    player.click("Save a picture")
    assert Path("cheat.png").read_bytes() == poster_png(table.game.public_view(), check(data))  # None of Evil's cards.
    player.click_at(player.find(ttk.Label, "The rule: A step beside an enemy")[0], 5, 5)
    assert "A step that ends adjacent to an enemy ends the move" in marked_in_help(player)
    player.menu("Smaller text")
    assert "A step that ends adjacent" in marked_in_help(player)
    player.click("Details")
    assert "evidence" in player.text()


def test_a_cheat_in_someone_elses_game_is_drawn_too(windows):
    player = windows("me", "Kim", CHEATS["wake-talisman"][3]())
    assert "A refused turn" in player.text() and "You have no copy of this game" in player.text()
    assert player.screen.board.scene.faces["1C3"].kind == "talisman" and player.screen.board.marks.ringed == ["1C3"]


def test_an_illegal_invitation_has_no_board_but_names_its_rule(windows):
    player = windows("me", "Kim", CHEATS["square-shared"][3]())
    player.click("Read the rule")
    assert "one to a square" in marked_in_help(player)


@pytest.mark.parametrize("how", ["cut off", "changed", "too early", "unreadable"])
def test_a_damaged_file_leaves_the_player_in_their_seat_with_their_orders(seated, how):
    player = seated(played(IN, None), "good")
    player.click_square("1C1")
    later = played(IN, None, WAIT, None)
    damaged = {
        "cut off": later.file()[:-200],
        "changed": later.file().replace(b'"number": 5', b'"number": 6'),
        "too early": Letter(later.game).turn_file(short=True),
        "unreadable": later.file()[:200],
    }
    opened(player, damaged[how])
    assert "Ask for" in player.text() or "ask for" in player.text()
    if player.app.dialogs:
        player.click("OK")
    assert "You play Good" in player.text() and player.screen.orders.draft.plan.has_orders("H1")
