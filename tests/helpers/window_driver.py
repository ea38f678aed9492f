"""A virtual screen, and a player who uses a real window with mouse and key events."""

import os
import shutil
import subprocess
import sys
import tempfile
import tkinter as tk
from concurrent.futures import wait
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from tkinter import font, ttk

from citadel_pbem.profile.profile import Profile
from citadel_pbem.window.app import App, make_root
from citadel_pbem.window.game import GameScreen
from citadel_pbem.window.opening import open_file
from citadel_pbem.window.theme import px, system
from citadel_pbem.window.widgets import Scroller, widgets_in


@contextmanager
def virtual_screen(size="1024x768", dpi=96):
    """On Linux, a new Xvfb, as small as any screen that the tests meet. Other systems use the one that they have."""
    if sys.platform != "linux":
        yield
        return
    assert shutil.which("Xvfb"), "The window tests need Xvfb. `python3 tests/run.py` installs it."
    read, write = os.pipe()
    command = f"Xvfb -displayfd {write} -screen 0 {size}x24 -dpi {dpi} -nolisten tcp -noreset".split()
    server = subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL)
    os.close(write)
    with open(read) as pipe:
        number = pipe.readline().strip()
    assert number, "Xvfb did not start"
    before = os.environ.get("DISPLAY")
    os.environ["DISPLAY"] = f":{number}"
    try:
        yield
    finally:
        os.environ["DISPLAY"] = before or ""
        server.terminate()
        server.wait()


def _why_not_whole(widget):
    parent, has_words = widget.master, isinstance(widget, ttk.Label | ttk.Button | ttk.Checkbutton | ttk.Radiobutton)
    if not widget.winfo_ismapped():
        return "it has no room at all" if widget.winfo_reqheight() > 1 else ""
    if isinstance(widget, Scroller):
        return "it scrolls" if widget.scrolls else ""
    if isinstance(widget, ttk.Treeview):
        return "a column is out of sight" if widget.xview() != (0, 1) else ""
    if isinstance(widget, ttk.Combobox):
        needed = font.nametofont("TkTextFont", widget).measure(widget.get()) + widget.winfo_height()
        return "its words are too long" if needed > widget.winfo_width() else ""
    if has_words and (
        widget.winfo_reqheight() > widget.winfo_height() or widget.winfo_reqwidth() > widget.winfo_width()
    ):
        return "it is squeezed"
    right, bottom = widget.winfo_x() + widget.winfo_width(), widget.winfo_y() + widget.winfo_height()
    sticks_out = (
        min(widget.winfo_x(), widget.winfo_y()) < 0 or right > parent.winfo_width() or bottom > parent.winfo_height()
    )
    return "it sticks out" if sticks_out and not isinstance(parent, Scroller) else ""


class Player:
    """Opens a window on the profile in `home`, and uses it as a person would. A callback's error fails the test."""

    def __init__(self, home, arrived=None):
        self.root = make_root()
        self.app = App(self.root, Profile.open(home))
        self.clicks = 0
        self.bugs = []
        self.watching = False  # Else each playback is skipped.
        # The guards against double clicks go by the time that each event carries, which is made up here.
        self._event_time = 0
        self.pace = 1000  # milliseconds between events: so slow that two clicks in a row are not a double click
        report = self.root.report_callback_exception

        def record(kind, error, trace):
            if not hasattr(error, "code"):
                self.bugs.append(error)
            report(kind, error, trace)

        self.root.report_callback_exception = record
        self.root.tk.createcommand("bgerror", lambda message: self.bugs.append(tk.TclError(message)))
        self.root.geometry("+0+0")
        self.root.after_idle(self.app.begin, arrived)
        self.settle()

    screen = property(attrgetter("app.screen"))
    board = property(attrgetter("screen.board"))
    stored = property(attrgetter("screen.stored"))
    story = property(attrgetter("screen.story.box.text"))
    units = property(attrgetter("screen.orders.tree"))
    selected = property(attrgetter("screen.orders.draft.selected"))
    orders = property(attrgetter("screen.orders.draft.plan.orders"))
    setup = property(attrgetter("screen.draft.setup"))

    @property
    def front(self):
        return self.app.dialogs[-1] if self.app.dialogs else self.app.screen

    @property
    def newest_turn(self):
        return self.stored.game.turns[-1].turn

    @property
    def is_playing_back(self):
        return bool(self.screen.playback and self.screen.playback.running)

    def settle(self):
        """Waits for the window's jobs, and skips any playback unless `watching` is set."""
        self.root.update()
        while self.app.jobs.running:
            assert not wait(self.app.jobs.running, 60).not_done, "a job never finished"
            self.root.tk.dooneevent()
            self.root.update()
        if not self.watching and isinstance(self.screen, GameScreen):
            self.screen.skip()
        self.root.update()
        if self.bugs:
            raise self.bugs.pop()

    def close(self):
        if self.root:
            self.settle()
            self.app.quit()
            self.root = None

    def resize(self, size="980x600"):
        self.root.minsize(1, 1)
        self.root.geometry(size)
        self.settle()

    def sees(self, *phrases, but_not=()):
        text = self.text()
        assert [it for it in phrases if it not in text] == [], text
        assert [it for it in but_not if it in text] == [], text

    def find(self, kinds, text=""):
        return [
            widget
            for widget in widgets_in(self.front)
            if isinstance(widget, kinds)
            and widget.winfo_ismapped()
            and (not text or str(widget.cget("text")).startswith(text))
        ]

    def button(self, text):
        found = self.find((ttk.Button, ttk.Radiobutton, ttk.Checkbutton), text)
        assert found, f"no button {text!r} in: {self.text()}"
        return min(found, key=lambda widget: len(widget.cget("text")))

    def main_buttons(self):
        return [it.cget("text") for it in self.find(ttk.Button) if it.cget("style") == "Main.TButton"]

    def mouse(self, widget, sequence, x, y, **more):
        self._event_time += self.pace
        widget.event_generate(sequence, x=x, y=y, time=self._event_time, **more)

    def click_at(self, widget, x, y, press="<Button-1>", wait=True):
        assert widget.winfo_viewable() and x < widget.winfo_width() and y < widget.winfo_height()
        self.clicks += 1
        self.root.lift()
        for sequence in ("<Enter>", "<Motion>", press, "<ButtonRelease-1>"):
            if widget.winfo_exists():
                self.mouse(widget, sequence, x, y)
        if wait:
            self.settle()

    def click(self, *buttons, wait=True):
        for button in buttons:
            widget = self.button(button) if isinstance(button, str) else button
            assert not widget.instate(["disabled"]), f"{button} is disabled: {self.text()}"
            assert widget.winfo_height() >= widget.winfo_reqheight(), f"{button} is cut off"
            self.click_at(widget, 5, 5, wait=wait)

    def double_click(self, button):
        """The second half falls on whatever is under the pointer by then, which is returned."""
        widget = self.button(button)
        x, y = widget.winfo_rootx() + widget.winfo_width() // 2, widget.winfo_rooty() + widget.winfo_height() // 2
        for pace in (1000, 50):
            self.pace = pace
            self.root.lift()
            self.root.update()
            widget = self.root.winfo_containing(x, y)
            if isinstance(widget, ttk.Button):
                widget.state(["pressed"])  # as it is when a window manager passes a click on
            self.click_at(widget, x - widget.winfo_rootx(), y - widget.winfo_rooty())
        self.pace = 1000
        return widget

    def _small_level(self, square):
        _, top, _, bottom = self.board.bbox(f"small{square[0]}")
        return px(40), (top + bottom) // 2

    def look_at(self, square):
        if self.board.level != int(square[0]):
            self.click_at(self.board, *self._small_level(square))

    def point_at(self, square):
        self.mouse(self.board, "<Motion>", *self.board.centre_of(square))

    def click_square(self, *squares, press="<Button-1>"):
        for square in squares:
            self.look_at(square)
            self.click_at(self.board, *self.board.centre_of(square), press)

    def click_label(self, text):
        self.click_at(self.find(ttk.Label, text)[0], 5, 5)

    def drag(self, start, end):
        self.look_at(start)
        self.mouse(self.board, "<Button-1>", *self.board.centre_of(start))
        self.mouse(self.board, "<B1-Motion>", *self._small_level(end))
        self.mouse(self.board, "<B1-Motion>", *self.board.centre_of(end))
        self.mouse(self.board, "<ButtonRelease-1>", *self.board.centre_of(end))
        self.settle()

    def rows(self):
        """The ids in the screen's one table, of games or of units."""
        return [row for tree in self.find(ttk.Treeview) for row in tree.get_children()]

    def click_row(self, row):
        (tree,) = self.find(ttk.Treeview)
        tree.see(row)
        self.root.update()
        x, y, _, height = tree.bbox(row)
        self.click_at(tree, x + 20, y + height // 2)

    def press(self, *keys):
        for key in keys:
            if system(self.root) == "aqua":
                key = key.replace("Control", "Command")
            widget = self.root.focus_lastfor()
            widget.focus_force()
            self.root.update()
            self._event_time += self.pace
            held, _, name = key.rpartition("-")
            widget.event_generate(f"<{held}-Key-{name}>" if held else f"<Key-{name}>", time=self._event_time)
            if widget.winfo_exists():
                widget.event_generate(f"<KeyRelease-{name}>", time=self._event_time)
            self.settle()

    def type(self, *texts, field=0):
        """Replaces what is in the fields of the screen or dialog, from that one on."""
        fields = [it for it in self.find((ttk.Entry, tk.Text)) if str(it.cget("state")) == "normal"]
        for index, text in enumerate(texts, field):
            fields[index].focus_force()
            fields[index].delete("1.0" if isinstance(fields[index], tk.Text) else 0, "end")
            fields[index].insert("end", text)
            self.press("End")

    def text(self):
        """Everything that is written on the screen, or on the dialog in front of it."""
        parts = [getattr(self.front, "title", "")]
        for widget in widgets_in(self.front):
            if not widget.winfo_ismapped():
                continue
            if isinstance(widget, tk.Text):
                parts.append(widget.get("1.0", "end"))
            elif isinstance(widget, ttk.Treeview):
                parts += [" ".join(map(str, widget.item(row, "values"))) for row in widget.get_children()]
            elif isinstance(widget, tk.Canvas):
                parts += [widget.itemcget(it, "text") for it in widget.find_all() if widget.type(it) == "text"]
            elif isinstance(widget, ttk.Label | ttk.Button | ttk.Checkbutton | ttk.Radiobutton):
                parts.append(str(widget.cget("text")))
        return "\n".join(parts)

    def help_text(self, page):
        (text,) = [it for it in widgets_in(self.root.children[page]) if isinstance(it, tk.Text)]
        return text

    def open(self, data):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "turn.json").write_bytes(data)
            self.root.after_idle(open_file, self.app, os.path.join(folder, "turn.json"))
            self.settle()

    def menus(self):
        """The entries of the menu bar and of the screen's own menus, as they are now: each label with its place."""
        bar = self.root.nametowidget(self.root.cget("menu"))
        own = [self.root.nametowidget(it.cget("menu")) for it in self.find(ttk.Menubutton)]
        entries = {}
        for menu in [*bar.winfo_children(), *own]:
            self.root.tk.eval(str(menu.cget("postcommand")))
            for index in range(menu.index("end") + 1):
                if menu.type(index) == "command":
                    entries[menu.entrycget(index, "label")] = (menu, index)
        return entries

    def menu(self, start):
        entries = self.menus()
        names = [name for name in entries if name.startswith(start)]
        assert names, f"no menu entry {start}"
        menu, index = entries[min(names, key=len)]
        assert menu.entrycget(index, "state") == "normal", f"{start} is disabled"
        menu.invoke(index)
        self.settle()

    def send(self, way, address=""):
        """Answers the questions that come before a first turn goes. `way` is the start of its words."""
        if address:
            self.type(address)
        self.click(way)
        self.click(*self.main_buttons())

    def paste(self, text):
        self.root.clipboard_clear()
        self.root.clipboard_append(text)
        self.press("Control-v")

    def copied(self):
        text = self.root.clipboard_get()
        self.root.clipboard_clear()
        return text

    def _in_news(self, kind):
        return [it for it in widgets_in(self.app.news) if isinstance(it, kind) and it.winfo_viewable()]

    def news(self):
        return " ".join(str(it.cget("text")) for it in self._in_news(ttk.Label))

    def click_news(self, text):
        self.click(next(it for it in self._in_news(ttk.Button) if it.cget("text").startswith(text)))

    def clear_news(self):
        while self.news():
            self.click_news("×")

    def cut_off(self):
        """Whatever does not show whole, on the screen or on the dialog in front of it."""
        found = []
        for widget in [self.front, *widgets_in(self.front)]:
            if isinstance(widget, tk.Menu) or not widget.winfo_manager() or not widget.master.winfo_viewable():
                continue
            if why := _why_not_whole(widget):
                found.append(
                    f"{widget.winfo_class()} {widget.cget('text') if 'text' in widget.configure() else ''}: {why}"
                )
        return found

    def screenshot(self):
        from PIL import ImageGrab

        self.root.lift()
        self.settle()
        self.root.winfo_pointerx()  # A round trip, so that the server has drawn everything.
        right = self.root.winfo_rootx() + self.root.winfo_width()
        bottom = self.root.winfo_rooty() + self.root.winfo_height()
        return ImageGrab.grab(
            (0, 0, right, bottom), xdisplay=os.environ["DISPLAY"] if sys.platform == "linux" else None
        )

    def give(self, orders, wake=()):
        """Enters the orders by clicking, as far as a click can say them."""
        for square in wake:
            self.click_square(square)
            self.click("Wake it")
        draft = self.screen.orders.draft
        for hero in orders.enter:
            if hero not in self.orders.enter and draft.plan.may_enter():
                self.board.focus_set()
                self.press("e")
        clicks = [(move.unit, move.path[-1]) for move in orders.moves]
        for action in orders.actions:
            clicks += [(unit, draft.plan.before.target_square(action)) for unit in action.by]
        for unit, square in clicks:
            if self.units.exists(unit):
                if draft.group != [unit]:
                    self.click_row(unit)
                is_gate = square in draft.plan.after.found.gates
                self.click_square(square, press="<Shift-Button-1>" if is_gate else "<Button-1>")


def newest_saved():
    return max(Path("documents/Citadel").iterdir(), key=lambda path: path.stat().st_mtime_ns)
