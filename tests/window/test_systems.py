"""How the window's place, its text and dropped files differ on Windows, macOS and Linux."""

import ctypes
import sys
import tkinter as tk
from pathlib import Path
from tkinter import filedialog
from types import SimpleNamespace

import pytest

from tests.helpers.other_systems import not_on_windows, windows_only


@pytest.fixture
def root(screen):
    from citadel_pbem.window.start import make_root

    root = make_root()
    yield root
    root.destroy()


@windows_only
@pytest.mark.parametrize("free", [(0, 0, 1000, 640), (90, 60, 1000, 700)], ids=["taskbar below", "above and left"])
def test_the_whole_window_is_clear_of_the_taskbar(root, monkeypatch, free):
    import tkinter as tk
    from ctypes.wintypes import RECT

    from citadel_pbem.window.widgets.placing import place_window

    def work_area(action, _, rectangle, __):
        assert action == 0x30
        ctypes.memmove(rectangle, bytes(RECT(*free)), ctypes.sizeof(RECT))

    monkeypatch.setattr(ctypes.windll.user32, "SystemParametersInfoW", work_area)
    place_window(root, (1360, 820), least=(980, 700))
    root["menu"] = bar = tk.Menu(root)
    bar.add_command(label="File")
    root.update()
    outside = RECT()
    ctypes.windll.user32.GetWindowRect(int(root.frame(), 16), ctypes.byref(outside))
    assert (outside.left, outside.top) == free[:2]
    assert free[2] - 20 <= outside.right <= free[2] and free[3] - 20 <= outside.bottom <= free[3]


@not_on_windows
def test_the_window_is_no_larger_than_the_room_beside_the_dock(root):
    from citadel_pbem.window.widgets.placing import place_window

    root.maxsize(900, 500)  # as Tk reports it on a Mac
    place_window(root, (800, 820), least=(700, 600))
    root.update()
    assert (root.winfo_width(), root.winfo_height()) == (800, 500) and root.minsize() == (700, 500)


def test_a_file_dropped_on_the_window_is_opened(root):
    from citadel_pbem.window.start import accept_drops

    opened = []
    accept_drops(SimpleNamespace(root=root, dialogs=[], open_file=opened.append, quit=root.quit))
    if not (script := root.bind("<<Drop>>")):
        assert root.tk.call("tk", "windowingsystem") == "aqua"
        pytest.skip("tkdnd has no build for Tk 9 on an Intel Mac")
    root.tk.eval(script.replace("%D", "{{my turn.json} other.json}"))
    root.update()
    assert opened == ["my turn.json"]


def test_a_macs_text_is_one_size_under_tk_8_and_tk_9(other_screen):
    import tkinter as tk

    from citadel_pbem.window.widgets.theme import Theme

    lines = []
    for dots_to_an_inch in (72, 96):  # as the two take a Mac's screen
        other_screen("1024x768", dots_to_an_inch)
        theme = Theme(tk.Tk())
        theme.system = "aqua"
        theme.resize(100)
        lines.append(theme.line)
        theme.root.destroy()
    assert abs(lines[0] - lines[1]) <= 1 and lines[0] >= 15


def test_a_refusal_at_the_start_is_shown_in_a_window_whatever_standard_error_is(screen, monkeypatch, cli):
    shown = []
    monkeypatch.setattr("tkinter.messagebox.showerror", lambda title, message: shown.append(message))
    Path("a file").touch()
    assert shown == [] and [cli(Path("a file", "profile"), status=2).message] == shown


@pytest.mark.parametrize("loads", [True, False])
def test_dropping_is_offered_only_where_its_library_loads(root, monkeypatch, loads):
    from citadel_pbem.window.start import accept_drops

    def missing(_):
        raise RuntimeError("Unable to load tkdnd library.")

    if not loads:
        monkeypatch.setattr("tkinterdnd2.TkinterDnD.require", missing)
    offered = accept_drops(SimpleNamespace(root=root, dialogs=[], quit=root.quit))
    assert offered == bool(root.bind("<<Drop>>")) and (loads or not offered)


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


def test_a_form_scrolls_by_the_size_of_a_movement_and_not_sideways(before_a_tall_form):
    player = before_a_tall_form
    button = player.button("Strong")

    def moved_by(sequence, delta):
        before = button.winfo_rooty()
        button.event_generate(sequence, delta=delta)
        player.settle()
        return before - button.winfo_rooty()

    notch = moved_by("<MouseWheel>", -120)
    assert notch > 10 and 0 < moved_by("<MouseWheel>", -15) < notch / 4 and moved_by("<Shift-MouseWheel>", -120) == 0
    if tk.TkVersion >= 9:  # The delta holds the sideways pixels in its upper half.
        assert (moved_by("<TouchpadScroll>", -7 & 0xFFFF), moved_by("<TouchpadScroll>", 9 << 16)) == (7, 0)
