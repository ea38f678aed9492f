"""The board, the diagram and playback as widgets, with no screen around them."""

import tkinter as tk

import pytest

from citadel_pbem.picture.level import Marks, cell_to_fit, draw_level
from citadel_pbem.picture.playback import PER_SECOND, frames
from citadel_pbem.picture.scene import scene_of_view
from citadel_pbem.rules.levels import Level
from citadel_pbem.window.panels.board import Board
from citadel_pbem.window.panels.diagram import Diagram
from citadel_pbem.window.panels.playback import Playback
from citadel_pbem.window.widgets.clock import after, cancel, seconds  # the real ones, whatever stands in for them later
from citadel_pbem.window.widgets.theme import Theme
from tests.helpers.defective_files import ONE_WAY
from tests.helpers.plain_citadel import ROOM, played


@pytest.fixture(scope="module")
def view():
    return played(ONE_WAY, None).game.public_view()


@pytest.fixture
def theme(screen):
    root, bugs = tk.Tk(), []
    root.report_callback_exception = lambda _, error, trace: bugs.append(error)
    root.tk.createcommand("bgerror", bugs.append)
    root.geometry("800x560+0+0")
    yield Theme(root)
    root.destroy()
    assert not bugs


def board_on(theme, view):
    board = Board(theme.root, theme)
    board.pack(fill="both", expand=True)
    board.show(scene_of_view(view), look_at="1B2")
    board.focus_force()
    board.update()
    return board


def texts(board):
    return [board.itemcget(item, "text") for item in board.find_all() if board.type(item) == "text"]


def large_picture(board):
    """What Tk really holds, as rows of colours."""
    images = [item for item in board.find_all() if board.type(item) == "image"]
    largest = max(images, key=lambda item: board.bbox(item)[2] - board.bbox(item)[0])
    return board.bbox(largest), board.tk.eval(f"{board.itemcget(largest, 'image')} data")


def test_after_any_changes_the_board_shows_what_a_fresh_picture_would(theme, view):
    board, marks = board_on(theme, view), Marks(reach=["2B2", "2H6"], selected="2G6")
    for frame in list(frames(view, 1))[::3]:
        board.play(frame)
    board.show(scene_of_view(view), marks, look_at="2G6")
    (left, top, right, bottom), shown = large_picture(board)
    fresh = theme.photo(draw_level(board.scene, 2, cell_to_fit(ROOM, right - left, bottom - top), marks))
    same = shown == board.tk.eval(f"{fresh} data")
    assert same


def test_long_words_get_an_ellipsis_and_never_move_the_board(theme, view):
    board = board_on(theme, view)
    place = large_picture(board)[0]
    board.complain("Far too many words. " * 40)
    board.update()
    assert large_picture(board)[0] == place and texts(board)[-1].endswith("…")
    assert board.bbox("detail")[1] >= place[3] and board.bbox("detail")[2] <= board.winfo_width()
    board.hidden_name = "Hidden from Good"
    board.show(board.scene._replace(levels=[Level("W" * 40, ROOM.rows)] * 6))
    assert board.itemcget("title", "text").endswith("W…") and board.bbox("title")[2] <= board.bbox("hidden")[0]


def test_the_line_under_the_board_names_the_square_and_where_a_doorway_leads(theme, view):
    board = board_on(theme, view)
    x, y = board.centre_of("1E6")
    board.event_generate("<Motion>", x=x, y=y)
    assert texts(board)[-2:] == ["1·E6", "A one-way doorway to 2·G6 in Room (level 2)."]


@pytest.mark.parametrize("mac", [False, True])
def test_a_key_with_a_modifier_is_left_to_the_menus(theme, view, mac):
    if theme.mac != mac and theme.root.tk.call("tk", "windowingsystem") != "x11":
        pytest.skip("Only X11 can stand in for another system's modifiers.")
    if mac:
        theme.system = "aqua"
    board, own, passed_on = board_on(theme, view), [], []
    board.on_click = own.append
    theme.root.bind("<Key>", lambda event: passed_on.append(event.keysym))
    for modifier in ("Control", "Command" if mac else "Alt"):
        for key in ("Down", "Return"):
            board.event_generate(f"<{modifier}-Key-{key}>")
    assert (own, passed_on) == ([], ["Down", "Return"] * 2)
    for sequence in ("<Key-Down>", "<Lock-Key-Down>", "<Key-Return>"):
        board.event_generate(sequence)
    assert own == ["1B4"] and len(passed_on) == 4


def test_a_click_on_the_diagram_turns_the_board_to_that_level(theme, view):
    diagram = Diagram(theme.root, theme, lambda number: board.show_level(number))
    diagram.pack(side="bottom")
    board, levels = board_on(theme, view), []
    board.on_level = levels.append
    diagram.show(board.scene, 1)
    diagram.update()
    assert diagram.bbox("all") == (0, 0, diagram.winfo_width(), diagram.winfo_height())
    for y in (diagram.winfo_height() - 1, diagram.winfo_height() * 5 // 12, 0):
        diagram.event_generate("<Button-1>", x=30, y=y)
    assert levels == [6, 3, 1]


def test_playback_runs_to_its_end_and_follows_the_events(theme, view, clock):
    board, done, moments = board_on(theme, view), [], []
    playback = Playback(board, view, 1, lambda: done.append(board.level), lambda *moment: moments.append(moment))
    board.update()
    clock.advance_until(lambda: not playback.running)
    playback.stop()
    assert done == [2] and moments == [(2, 0), (2, 1), (2, 2)]
    assert not theme.root.tk.call("after", "info") and not clock.timers


def test_playback_keeps_time_and_drops_at_most_three_frames_when_it_is_late(theme, view, clock, monkeypatch):
    board, shown, expected = board_on(theme, view), [], list(frames(view, 1))
    monkeypatch.setattr(board, "play", shown.append)
    Playback(board, view, 1, lambda: None)
    board.update()
    clock.advance(1000 * 10 // PER_SECOND)
    assert shown == expected[:11]
    clock.stall(2000)
    clock.run_next_timer()
    assert shown[11:] == [expected[14]]


@pytest.mark.parametrize("how", ["a skip", "the board goes"])
def test_playback_that_is_cut_short_leaves_no_timer(theme, view, clock, how):
    board, done = board_on(theme, view), []
    playback = Playback(board, view, 1, lambda: done.append(board.marks))
    board.update()
    clock.advance_until(lambda: board.marks.shifts)
    if how == "a skip":
        playback.stop()
    else:
        board.destroy()
    assert not playback.running and not theme.root.tk.call("after", "info") and not clock.timers
    assert done == ([Marks()] if how == "a skip" else [])


def test_the_real_clock_runs_a_timer_unless_it_is_cancelled(theme):
    root, ran, start = theme.root, [], seconds()
    cancel(root, after(root, 1, lambda: ran.append("cancelled")))
    after(root, 1, lambda: ran.append("kept"))
    after(root, 2, root.quit)
    root.mainloop()
    assert ran == ["kept"] and seconds() >= start and not root.tk.call("after", "info")
