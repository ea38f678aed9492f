"""What a game's screen shows: the board, the story, history and playback."""

import json
import re
import tkinter as tk
from pathlib import Path
from tkinter import ttk

import pytest

from citadel_pbem.picture.level import cell_to_fit, draw_level
from citadel_pbem.picture.playback import PER_SECOND, frames
from citadel_pbem.rules.levels import Level
from citadel_pbem.rules.units import Hero
from citadel_pbem.window.widgets import photo
from tests.helpers.defective_files import FIND_GREAT, HOME, IN, ONE_WAY, TAKE, WAIT
from tests.helpers.doors import kept_game, paste_of
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.named_games import named_game
from tests.helpers.plain_citadel import ROOM, SETUP, orders, played
from tests.helpers.window_driver import newest_saved


@pytest.fixture
def watch(windows):
    def paste(table, side, playback=True):
        seat_profile(side, table, side).change_settings(playback=playback)
        player = windows(side)
        player.watching = True
        player.paste(paste_of(table.game))
        return player

    return paste


@pytest.fixture
def evil(watch):
    """Evil watches a turn after which the main button signs at once."""
    player = watch(played(FIND_GREAT, WAIT, orders(H1="1D2 1C2 1B2 1A2"), minion_move=1), "evil")
    assert player.is_playing_back and player.main_buttons() == ["Pass and sign"]
    return player


def has_signed():
    return len(kept_game("evil").turns) == 5


def large_picture(board):
    """Its place, and what Tk really holds of it."""
    images = [item for item in board.find_all() if board.type(item) == "image" and board.bbox(item)]
    largest = max(images, key=lambda item: board.bbox(item)[2] - board.bbox(item)[0])
    return board.bbox(largest), hash(board.tk.eval(f"{board.itemcget(largest, 'image')} data"))


def click_words(player, words):
    x, y, *_ = player.story.bbox(player.story.search(words, "1.0"))
    player.click_at(player.story, x + 2, y + 2)


def test_after_any_changes_the_board_shows_what_a_fresh_picture_would(watch, clock):
    player = watch(played(ONE_WAY, None, orders("H2"), None, hero_move=12), "good")
    clock.advance(5000)
    for square in ("2F5", "1B2", "2H6", "1A3"):
        player.click_square(square)
        board = player.board
        (left, top, right, bottom), shown = large_picture(board)
        fresh = photo(
            board, draw_level(board.scene, board.level, cell_to_fit(ROOM, right - left, bottom - top), board.marks)
        )
        assert shown == hash(board.tk.eval(f"{fresh} data"))


def test_long_words_are_cut_and_the_board_keeps_its_place(seated):
    table = Table().play(setup=SETUP._replace(levels=(Level("W" * 40, ROOM.rows),) * 6), name="W" * 60)
    player = seated(played(TAKE, None, table=table, heroes=[Hero(40, "W" * 40)] * 3), "good")
    board, scoreboard = player.board, player.screen.scoreboard
    wide = large_picture(board)[0]
    player.resize()
    place = large_picture(board)[0]
    assert place != wide and board.itemcget("title", "text").endswith("W…")
    assert re.search("Classic with “W{,30}…", player.text()) and re.search("Talisman\nWith “?W*…", player.text())
    assert scoreboard.bbox("all")[2] <= scoreboard.winfo_width()
    board.complain("Far too many words. " * 40)
    assert re.search(r"words\.[\w ]*…", player.text())
    assert board.bbox("detail")[1] >= place[3] and board.bbox("detail")[2] <= board.winfo_width()
    player.click("Review and sign", "Sign", "Not now")
    assert "genuine" not in player.text() and large_picture(player.board)[0] == place


def test_each_level_has_its_clue_and_its_doorways_and_history_has_its_own(seated):
    player = seated(played(ONE_WAY, None), "good")
    player.look_at("1A1")
    player.point_at("1E6")
    player.sees("8 face-down, and at least 3 must be doorways", "1·E6\nA one-way doorway to 2·G6 in Room (level 2).")
    player.click("Doorways")
    (diagram,) = [it for it in player.find(tk.Canvas) if it.cget("cursor") == "hand2"]
    assert diagram.bbox("all") == (0, 0, diagram.winfo_width(), diagram.winfo_height())
    player.click_at(diagram, 30, diagram.winfo_height() * 5 // 12)
    player.sees("Level 3", "4 face-down, and 4 must be doorways", but_not=["8 face-down"])
    player.click("|‹")
    player.sees("9 face-down, and at least 4 must be doorways")


def test_evils_cards_are_marked_can_be_hidden_and_do_not_outlive_the_screen(seated):
    player = seated(played(IN), "evil")
    player.point_at("1C3")
    player.sees("The Talisman (face-down)", "Hidden from Good")
    player.click("What Good sees")
    player.app.refresh()
    assert {face.kind for face in player.board.scene.faces.values()} == {"main", "face-down"}
    player.sees(but_not=["The Talisman (", "Hidden from Good"])
    player.click("What Good sees")
    old_board = player.board
    player.open(Table(7).auto(4).file())
    assert "Watching" in player.text() and not old_board.winfo_exists()
    assert not any(face.hidden for face in player.board.scene.faces.values())


def test_a_talisman_that_was_never_found_is_shown_where_it_lay(seated):
    board = seated(played(IN).play(resign=True), "good").board
    assert board.cursor == board.scene.hiding_place == "1C3"


def test_a_comment_comes_first_and_stands_apart_and_a_line_of_the_story_shows_its_moment(seated):
    table = named_game(FIND_GREAT).play(orders=orders(M1="1E4 1E5"), comment="Good wins.\nTurn 9: Evil")
    player = seated(table, "good")
    story = player.story
    assert story.get(*story.tag_ranges("evil comment")) == "Good wins.\nTurn 9: Evil\n"
    assert story.get(*story.tag_ranges("square")[:2]) == "1·E3"
    assert story.compare(story.tag_ranges("headline")[0], "<", story.tag_ranges("evil comment")[0])
    click_words(player, "Good wins.")
    player.sees("Your orders")
    click_words(player, "finds a great monster")
    assert player.board.cursor == "1E3" and player.rows() == ["H1", "H2"]
    assert [unit.square for unit in player.board.scene.units if unit.id == "M1"] == ["1E3"]


def test_news_rolls_replay_notes_and_exports(seated, choose_file, windows):
    player = seated(played(FIND_GREAT, orders(act={"H1": "M1"})), "good")
    player.sees("Turn 3 is genuine and legal. Your move.", "finds a great monster", "attacks H1", but_not=["roll"])
    player.click("Rolls")
    assert player.text().count(": roll ") == 4
    player.click_square("1D1")
    draft = player.orders
    player.click("|‹")
    assert "Turn 1 of 3" in player.text() and not player.board.scene.units and not player.rows()
    player.click_square("1B1")
    player.sees("earlier moment")
    player.click("Notes")
    player.type("The alcove is a trick")
    choose_file("story.txt")
    player.menu("Export story as text…")
    assert Path("story.txt").read_text(encoding="utf-8").count(": roll ") == 2  # only what the file proves

    again = windows("good")  # With the first one never closed, this is as good as a crash.
    again.click("Open game", "Notes")
    assert again.orders == draft != WAIT and "The alcove is a trick" in again.text()
    again.click("Review and sign", "Sign")
    again.send("Yahoo")
    assert b"alcove" not in newest_saved().read_bytes()
    player.click("Review and sign", "Sign")
    player.sees("It is not your move")


def test_our_own_bug_gets_a_dialog_and_a_log(seated, monkeypatch):
    player = seated(played(IN), "evil")
    monkeypatch.setattr("citadel_pbem.editors.timeline.scene_at", lambda view, *_: {}[json.dumps(view.cards)])
    with pytest.raises(KeyError):
        player.click("‹")
    log = Path("evil/problems.log").read_text()
    assert "our fault" in player.text() and "KeyError" in log and "talisman" not in log


def test_a_turn_plays_to_its_end_and_only_once(watch, clock):
    player = watch(played(FIND_GREAT, wakes=1), "evil")
    pictures, found = set(), set()
    while player.is_playing_back:
        pictures.add(large_picture(player.board))
        found.add(re.search(r"points found\n(\d+)", player.text())[1])
        assert "1C1" in player.rows()  # A sleeper that can strike stays listed.
        clock.advance(200)
        player.settle()
    assert len(pictures) > 3 and found == {"0", "50"}
    assert "Your orders" in player.text() and player.rows() == ["1C1", "M1"]
    clock.advance(500)
    player.click("‹ Home")
    x, y, *_ = player.screen.tree.bbox(player.rows()[0])
    for sequence in ("<Button-1>", "<ButtonRelease-1>", "<Button-1>"):
        player.screen.tree.event_generate(sequence, x=x + 5, y=y + 5, time=10**7)
    player.settle()
    assert not player.is_playing_back


def test_a_setting_turns_playback_off(watch):
    assert not watch(played(FIND_GREAT, WAIT), "good", playback=False).is_playing_back


def test_playback_keeps_time_drops_at_most_three_frames_and_ends_with_its_screen(watch, clock, monkeypatch):
    table = played(ONE_WAY)
    player, shown = watch(table, "evil"), []
    expected = list(frames(player.stored.view, 1))
    monkeypatch.setattr(player.board, "play", shown.append)
    clock.advance(1000 * 10 // PER_SECOND)
    assert shown == expected[1:11]
    clock.milliseconds += 2000  # as on a busy computer
    clock.run_next_timer()
    player.menu("Home")
    clock.advance(5000)
    assert shown[10:] == [expected[14]]


def test_a_bug_in_one_frame_does_not_hold_up_the_game(evil, clock, monkeypatch):
    monkeypatch.setattr(evil.board, "play", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        clock.advance(100)
    evil.press("space")
    evil.sees("Your orders", but_not=["The turn is playing"])


def test_a_win_is_told_after_its_playback_in_large_type_at_the_main_entrance(watch, clock):
    player = watch(played(TAKE, None, HOME), "evil")
    player.sees(but_not=["You lose", "wins", "closing turn", "Looking back"])
    clock.advance_until(lambda: not player.is_playing_back)
    clock.advance(1000)
    player.settle()
    (result,) = player.find(ttk.Label, "You lose")
    assert result.winfo_height() > player.button("Details").winfo_height() and "Looking back" in player.text()
    player.click("Sign the closing turn", "Not now")
    board = player.board
    assert (board.cursor, board.scene.carried_out_at, board.scene.hiding_place) == ("1A1", "1A1", "")


@pytest.mark.parametrize("aimed_at", ["Pass and sign", "Suggest", "‹ Home", "Story", "‹", "the board"])
def test_a_click_that_skips_does_nothing_else_and_the_next_one_works(evil, aimed_at):
    if aimed_at == "the board":
        evil.click_square("1E3")
    else:
        evil.click(aimed_at)
    assert not evil.is_playing_back and not has_signed() and not evil.selected and not evil.board.marks.shifts
    assert "Your orders" in evil.text() and evil.button("News").instate(["selected"]) and evil.orders == WAIT
    evil.click("Pass and sign")
    assert has_signed()


def test_both_halves_of_a_double_click_only_skip(evil):
    evil.double_click("Pass and sign")
    assert not evil.is_playing_back and not has_signed()


def test_neither_the_wheel_nor_a_key_lets_a_quick_click_through_and_tapping_a_key_soon_works(evil):
    evil.mouse(evil.story, "<Button-5>" if tk.TkVersion < 9 else "<MouseWheel>", 5, 5)
    assert evil.is_playing_back
    evil.pace = 40  # A click is four events, so these come about six to the second.
    evil.press("space")
    evil.click(*["Pass and sign"] * 8)
    assert not evil.is_playing_back and not has_signed()
    evil.pace = 200
    evil.press(*["comma"] * 4)
    evil.sees(but_not=["Your orders"])


@pytest.mark.parametrize(("milliseconds_later", "signs"), [(499, False), (500, True)])
def test_a_click_signs_nothing_until_half_a_second_after_the_end(evil, clock, milliseconds_later, signs):
    clock.advance_until(lambda: not evil.is_playing_back)
    clock.advance(milliseconds_later)
    evil.settle()
    evil.click("Pass and sign")
    assert has_signed() == signs


def test_a_key_that_skips_does_nothing_else_even_if_it_is_held_down(evil):
    evil.press("Control_L")
    assert evil.is_playing_back
    evil.pace = 25
    evil.press(*["Control-Return"] * 40)
    assert not evil.is_playing_back and not evil.app.dialogs
    evil.pace = 1000
    evil.press("Control-Return")
    evil.sees("A signed turn is final")
