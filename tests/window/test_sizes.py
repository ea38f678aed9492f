"""That every screen is whole, at any size of text, and how the window's place and look differ between systems."""

import ctypes
import sys
import tkinter as tk
from pathlib import Path
from tkinter import filedialog, ttk

import pytest

from citadel_pbem.profile.profile import Profile
from citadel_pbem.window.app import App, make_root
from citadel_pbem.window.theme import line_height
from tests.helpers.defective_files import IN
from tests.helpers.game_table import seat_profile
from tests.helpers.other_systems import not_on_windows, windows_only
from tests.helpers.plain_citadel import played
from tests.helpers.screen_tour import Tour


def lines_of_news(player):
    return player.story.winfo_height() / line_height(player.root)


@pytest.mark.parametrize(("size", "dpi", "text_size"), [("1024x768", 100, 100), ("1920x1080", 96, 150)])
def test_every_screen_is_whole_and_the_news_has_room(tmp_path, seeded, other_screen, size, dpi, text_size):
    faults, news = {}, {}

    def look(player, name):
        assert player.app.text_size == text_size
        assert player.root.winfo_rooty() + player.root.winfo_height() <= player.root.winfo_screenheight()
        faults[name] = player.cut_off()
        if getattr(player.screen, "orders", None) and player.story.winfo_ismapped():
            news[name] = lines_of_news(player)

    other_screen(size, dpi)
    tour = Tour(tmp_path, look, text_size)
    try:
        tour.everything()
    finally:
        tour.player.close()
    assert len(faults) > 30 and {name: found for name, found in faults.items() if found} == {}
    assert len(news) > 5 and min(news.values()) >= 9


def test_in_the_smallest_window_the_odds_leave_room_for_the_news_and_the_buttons(seated):
    player = seated(played(IN, None), "good")
    player.resize("{}x{}".format(*player.root.minsize()))
    player.click("All together")
    player.click_square("1C3")
    assert "leads the search" in player.text() and lines_of_news(player) >= 6 and player.cut_off() == []
    player.resize("500x200")  # The measure can fail.
    assert any("squeezed" in fault or "no room" in fault for fault in player.cut_off())


def test_a_tall_form_scrolls_by_the_size_of_a_movement_and_to_the_button_that_has_the_keys(kim):
    kim.click("Practice")
    kim.resize("980x300")
    button = kim.button("Play Evil")

    def moved_by(sequence, delta):
        before = button.winfo_rooty()
        button.event_generate(sequence, delta=delta)
        kim.settle()
        return before - button.winfo_rooty()

    moved_by("<MouseWheel>", 12000)
    notch = moved_by("<MouseWheel>", -120)
    assert notch > 10 and 0 < moved_by("<MouseWheel>", -15) < notch / 4 and moved_by("<Shift-MouseWheel>", -120) == 0
    if tk.TkVersion >= 9:  # The delta holds the sideways pixels in its upper half.
        assert (moved_by("<TouchpadScroll>", -7 & 0xFFFF), moved_by("<TouchpadScroll>", 9 << 16)) == (7, 0)
    assert button.winfo_rooty() - kim.root.winfo_rooty() > 300
    button.focus_force()
    kim.settle()
    assert 0 < button.winfo_rooty() - kim.root.winfo_rooty() < 300


def test_typing_goes_on_in_the_same_place_after_a_change_of_size(seated, windows):
    player = windows("me")
    player.type("", "kim@")
    player.press("Left", "Control-minus", "x")
    assert [it.get() for it in player.find(ttk.Entry)] == ["", "kimx@"]

    player = seated(played(IN, None), "good")
    player.click_square("1C1")
    player.click("Notes")
    player.type("Level 33")
    player.press("Control-minus", "BackSpace")
    assert player.stored.folder.notes() == "Level 3" and player.orders.actions


def test_the_keys_and_the_setting_change_all_text_and_nothing_that_was_done_is_lost(windows, other_screen):
    table = played(IN, wakes=1)
    profile = seat_profile("evil", table, "evil")
    other_screen("1920x1080")
    player = windows("evil", arrived=table.file())
    player.click_square("1C1")
    player.click("Wake it", "What Good sees", "Story")
    player.menu("Rules")

    def measures():
        lines = [line_height(it, it.cget("font")) for it in (player.story, player.help_text("rules"))]
        return [*lines, player.button("Details").winfo_height(), player.screen.scoreboard.winfo_height()]

    usual = measures()
    player.press("Control-plus", "Control-equal", "Control-Shift-plus", "Control-KP_Add")
    assert all(now > 1.25 * before for now, before in zip(measures(), usual, strict=True))
    assert player.button("Story").instate(["selected"]) and player.button("Undo")
    assert not any(face.hidden for face in player.board.scene.faces.values())
    player.press("Control-plus", "Control-plus")
    player.sees("no room for larger text")
    player.press("Escape", "Control-minus")
    player.close()

    player = windows("evil")
    assert player.app.text_size == 150
    player.click("New game", "Hunt")
    player.type("kim@example.org")
    player.press("Control-0")
    assert player.root.focus_lastfor().get() == "kim@example.org" and player.button("Hunt").instate(["selected"])
    player.menu("Settings")
    player.find(ttk.Combobox)[0].set("170%")
    player.click("Play each new turn", "Save")
    assert player.app.text_size == profile.settings().text_size == 170 and not profile.settings().playback
    player.close()
    other_screen("1024x768")  # A smaller screen takes what it has room for, and forgets nothing.
    assert (windows("evil").app.text_size, profile.settings().text_size) == (120, 170)


def test_help_holds_the_rules_and_the_guide(kim):
    for entry, page, words in (("Rules", "rules", "House rulings"), ("Player's guide", "guide", "Keyboard")):
        kim.menu(entry)
        text = kim.help_text(page).get("1.0", "end")
        assert words in text and not set("|`#") & set(text)
    guide = kim.help_text("guide")
    guide.focus_force()
    kim.settle()
    guide.event_generate("<Control-minus>")
    kim.settle()
    assert kim.app.text_size == 90 and kim.root.focus_get() is guide


@windows_only
@pytest.mark.parametrize("free", [(0, 0, 1000, 640), (90, 60, 1000, 700)], ids=["taskbar below", "above and left"])
def test_the_whole_window_is_clear_of_the_taskbar(screen, monkeypatch, free):
    from ctypes.wintypes import RECT

    def work_area(action, _, rectangle, __):
        assert action == 0x30
        ctypes.memmove(rectangle, bytes(RECT(*free)), ctypes.sizeof(RECT))

    monkeypatch.setattr(ctypes.windll.user32, "SystemParametersInfoW", work_area)
    app = App(make_root(), Profile.open("me"))
    app.root.update()
    outside = RECT()
    ctypes.windll.user32.GetWindowRect(int(app.root.frame(), 16), ctypes.byref(outside))
    app.quit()
    assert (outside.left, outside.top) == free[:2]
    assert free[2] - 20 <= outside.right <= free[2] and free[3] - 20 <= outside.bottom <= free[3]


@not_on_windows
def test_the_window_is_no_larger_than_the_room_beside_the_dock(windows, monkeypatch):
    monkeypatch.setattr(tk.Tk, "maxsize", lambda _: (900, 500))  # as Tk reports it on a Mac
    root = windows("me").root
    assert (root.winfo_width(), root.winfo_height()) == root.minsize() == (900, 500)


def test_a_macs_text_is_one_size_under_tk_8_and_tk_9(windows, other_screen, monkeypatch):
    monkeypatch.setattr("citadel_pbem.window.theme.system", lambda _: "aqua")
    lines = []
    for dots_to_an_inch in (72, 96):  # as the two take a Mac's screen
        other_screen("1024x768", dots_to_an_inch)
        lines.append(line_height(windows("me").root))
    assert abs(lines[0] - lines[1]) <= 1 and lines[0] >= 15


def test_a_refusal_at_the_start_is_shown_in_a_window_whatever_standard_error_is(screen, monkeypatch, cli):
    shown = []
    monkeypatch.setattr("tkinter.messagebox.showerror", lambda title, message: shown.append(message))
    Path("a file").touch()
    assert [cli(Path("a file", "profile"), status=2).message] == shown


@pytest.mark.skipif(sys.platform != "linux", reason="Only X11 has resources, and Tk's own file dialog.")
def test_a_dark_theme_leaves_the_names_in_the_file_dialog_readable(windows, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".Xdefaults").write_text("*foreground: #ffffff\n*background: #202020\n")
    (tmp_path / "turn.json").touch()
    root = windows("me", "Kim").root
    assert root.option_get("foreground", "Foreground") == "#ffffff"
    colours = []

    def look_and_cancel():
        canvas = ".__tk_filedialog.contents.icons.cHull.canvas"
        colours.extend(root.tk.eval(f"list [{canvas} itemcget text -fill] [{canvas} cget -bg]").split())
        root.tk.eval(".__tk_filedialog.contents.f2.cancel invoke")

    root.after(1000, look_and_cancel)
    filedialog.askopenfilename(parent=root, initialdir=tmp_path)
    ink, paper = (sum(root.winfo_rgb(colour.strip("{}"))) / 3 / 65535 for colour in colours)
    assert abs(ink - paper) > 0.6
