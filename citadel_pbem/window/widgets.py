"""The small parts that every screen uses. They know nothing of the game. `**pack` is options for Tk's `pack`."""

import io
import tkinter as tk
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from tkinter import ttk
from typing import Any, Literal, TypeAlias
from weakref import WeakKeyDictionary

from PIL import Image

from ..picture import INK, SECRET
from .theme import ALARM, EDGE, QUIET, TONES, WHITE, fitted, px, system

Command = Callable[[], object]
Event: TypeAlias = "tk.Event[Any]"

DOUBLE_CLICK_MILLISECONDS = 500
_last_click: WeakKeyDictionary[tk.Misc, tuple[str, int, int, int]] = WeakKeyDictionary()  # by window


def is_stray(event: Event) -> bool:
    """Whether the click is the second half of a double click that began on another widget.

    Many people double-click everything. The second half must not press whatever the first half brought up.
    """
    window = event.widget.winfo_toplevel()
    click = (str(event.widget), event.time, event.x_root, event.y_root)
    widget, time, x, y = _last_click.get(window, click)
    _last_click[window] = click
    is_near = max(abs(event.x_root - x), abs(event.y_root - y)) <= window.winfo_pixels("4p")
    return widget != str(event.widget) and is_near and 0 <= event.time - time < DOUBLE_CLICK_MILLISECONDS


def button(parent: tk.Misc, text: str, command: Command, style: str = "TButton", **pack: Any) -> ttk.Button:
    """Enter presses it too, and a stray click does not. It is packed only if options for that are given."""
    widget = ttk.Button(parent, text=text, command=command, style=style)

    def press(_: Event) -> str:
        widget.after_idle(widget.invoke)
        return "break"

    def ignore_if_stray(event: Event) -> None:
        if is_stray(event):
            widget.state(["!pressed"])

    widget.bind("<Return>", press)
    widget.bind("<KP_Enter>", press)
    # The check is at the release, since a window manager can leave a button pressed with no press event.
    widget.bind("<ButtonRelease-1>", ignore_if_stray)
    if pack:
        widget.pack(**pack)
    return widget


class MenuButton(ttk.Menubutton):
    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, takefocus=True, direction="above")
        self._menu = tk.Menu(self, relief="solid", borderwidth=1)
        self.configure(menu=self._menu)

    def show(self, text: str, entries: Iterable[tuple[str, Command]]) -> None:
        self.configure(text=text)
        self._menu.delete(0, "end")
        for words, command in entries:
            self._menu.add_command(label=words, command=command)


def label(parent: tk.Misc, text: str, style: str = "TLabel", **pack: Any) -> ttk.Label:
    """It fills the width that it is given, and wraps its text to that."""
    widget = ttk.Label(parent, text=text, style=style, justify="left", anchor="w", width=1, wraplength=2000)
    padding = widget.tk.splitlist(ttk.Style(widget).lookup(style, "padding") or "0")
    margins = 2 * int(str(padding[0])) + 4
    widget.bind("<Configure>", lambda event: widget.configure(wraplength=max(50, event.width - margins)))
    widget.pack({"fill": "x"} | pack)
    return widget


def one_line(parent: tk.Misc, text: str, style: str) -> None:
    """A label that ends in an ellipsis if need be."""
    widget = ttk.Label(parent, text=text, style=style, anchor="w", width=1)
    font = ttk.Style(widget).lookup(style, "font")
    widget.bind("<Configure>", lambda event: widget.configure(text=fitted(widget, text, event.width - 4, font)))
    widget.pack(fill="x", expand=True)


def row(parent: tk.Misc, style: str = "TFrame", **pack: Any) -> ttk.Frame:
    frame = ttk.Frame(parent, style=style)
    frame.pack({"fill": "x"} | pack)
    return frame


def two_columns(parent: tk.Misc, gap: int) -> tuple[ttk.Frame, ttk.Frame]:
    line = row(parent)
    return row(line, side="left", expand=True, padx=(0, gap)), row(line, side="left", expand=True)


def caption(parent: tk.Misc, text: str) -> None:
    label(parent, text, "Quiet.TLabel", pady=(px(8), px(2)))


def field(parent: tk.Misc, text: str, value: str | tk.StringVar = "", secret: bool = False) -> ttk.Entry:
    """If `value` is a variable, what is typed is kept there, and outlasts the field."""
    caption(parent, text)
    entry = ttk.Entry(parent, show="*" if secret else "")
    if isinstance(value, str):
        entry.insert(0, value)
    else:
        entry.configure(textvariable=value)
    entry.pack(fill="x")
    return entry


def switch(parent: tk.Misc, text: str, is_on: bool) -> tk.BooleanVar:
    variable = tk.BooleanVar(parent, is_on)
    ttk.Checkbutton(parent, text=text, variable=variable).pack(anchor="w", pady=(px(8), 0))
    return variable


def photo(widget: tk.Misc, image: Image.Image) -> tk.PhotoImage:
    """Tk shows the result only for as long as the caller keeps it. PIL.ImageTk fails on some Python builds."""
    file = io.BytesIO()
    image.save(file, "PNG" if image.mode == "RGBA" else "PPM")
    return tk.PhotoImage(master=widget, data=file.getvalue())


def add_image(widget: ttk.Label | ttk.Button | ttk.Radiobutton, image: Image.Image, **options: Any) -> None:
    kept = photo(widget, image)
    widget.configure(image=kept, **options)
    widget.bind("<Destroy>", lambda _: kept)  # The binding keeps it for as long as the widget lives.


def picture(parent: tk.Misc, image: Image.Image, style: str = "TLabel") -> ttk.Label:
    widget = ttk.Label(parent, style=style)
    add_image(widget, image)
    return widget


def table(parent: tk.Misc, widths: dict[str, int], rows: int, style: str = "Treeview") -> ttk.Treeview:
    """`widths` is by heading. The parent should hold nothing else."""
    tree = ttk.Treeview(parent, columns=list(range(len(widths))), show="headings", height=rows, style=style)
    for index, (heading, width) in enumerate(widths.items()):
        tree.heading(index, text=heading, anchor="w")
        tree.column(index, width=px(width), minwidth=px(width // 2), anchor="w")
    _pack_with_scrollbar(parent, tree)
    return tree


def _pack_with_scrollbar(frame: tk.Misc, content: tk.Text | ttk.Treeview) -> None:
    scrollbar = ttk.Scrollbar(frame, command=content.yview, takefocus=False)
    content.configure(yscrollcommand=scrollbar.set)
    scrollbar.pack(side="right", fill="y")
    content.pack(side="left", fill="both", expand=True)


def enable(widget: ttk.Widget, on: object) -> None:
    widget.state(["!disabled" if on else "disabled"])


def empty(frame: tk.Misc) -> None:
    for child in frame.winfo_children():
        child.destroy()
    frame["height"] = 1  # Tk would leave it at its last size.


def show_only(widgets: Mapping[Any, object], **pack: Any) -> None:
    """Packs, in their order, the widgets whose value is true, and hides the others. They must share a parent."""
    wanted = [widget for widget, is_wanted in widgets.items() if is_wanted]
    packed = [widget for widget in widgets if widget.winfo_manager()]
    if wanted == packed:
        return
    for widget in packed:
        widget.pack_forget()
    if not wanted:
        packed[0].master["height"] = 1
    for widget in wanted:
        widget.pack(**pack)


def copy_to_clipboard(widget: tk.Misc, text: str) -> None:
    widget.clipboard_clear()
    widget.clipboard_append(text)


def widgets_in(parent: tk.Misc) -> Iterable[tk.Misc]:
    for child in parent.winfo_children():
        yield child
        yield from widgets_in(child)


def is_typing(widget: tk.Misc | None) -> bool:
    return isinstance(widget, ttk.Entry | tk.Text) and str(widget.cget("state")) == "normal"


@contextmanager
def keeping_the_cursor(parent: tk.Misc) -> Iterator[None]:
    """Puts the cursor back where the player was typing, after the parent's fields have been made again."""

    def fields() -> list[Any]:
        return [widget for widget in widgets_in(parent) if is_typing(widget)]

    old_field: Any = parent.focus_lastfor()
    if old_field not in fields():
        yield
        return
    number, cursor = fields().index(old_field), old_field.index("insert")
    yield
    new_field = fields()[number]
    new_field.focus_set()
    if isinstance(new_field, tk.Text):
        new_field.mark_set("insert", cursor)
    else:
        new_field.icursor(cursor)


def step_focus(widget: tk.Misc, onward: bool) -> str:
    """Does what Tab or Shift+Tab does, but never leaves the dialog that is in front."""
    dialog_path = str(widget.tk.call("grab", "current", str(widget)))  # empty if there is no dialog
    candidate = widget
    for _ in range(100):
        candidate = (candidate.tk_focusNext() if onward else candidate.tk_focusPrev()) or widget
        if str(candidate).startswith(dialog_path):
            candidate.focus_set()
            break
    return "break"


class Timer:
    """One call to come, which is called off when the owner goes. The owner must not be a whole window."""

    def __init__(self, owner: tk.Misc) -> None:
        self._owner = owner
        self._id = ""
        self._command: Command | None = None
        owner.bind("<Destroy>", lambda _: self.cancel(), add=True)

    @property
    def running(self) -> bool:
        return bool(self._id)

    def start(self, milliseconds: int | Literal["idle"], command: Command | None = None) -> None:
        self.cancel()
        self._command = command
        self._id = self._owner.after(milliseconds, self._ring)

    def cancel(self) -> None:
        if self._id:
            self._owner.after_cancel(self._id)
        self._id = ""

    def _ring(self) -> None:
        self._id = ""
        if self._command:
            self._command()


class TextBox(ttk.Frame):
    """Styled lines to read or, given `on_change`, plain text to edit. That gets the whole text after each edit."""

    def __init__(self, parent: tk.Misc, lines: int, on_change: Callable[[str], object] | None = None) -> None:
        super().__init__(parent)
        self._on_change = on_change
        self.text = tk.Text(self, height=lines, width=10, wrap="word", font="Plain", undo=on_change is not None)
        self.text.configure(background=WHITE, foreground=INK, insertbackground=INK, relief="flat")
        self.text.configure(highlightthickness=1, highlightbackground=EDGE, highlightcolor=SECRET)
        self.text.bind("<Tab>", lambda _: step_focus(self.text, onward=True))
        self.text.bind("<<PrevWindow>>", lambda _: step_focus(self.text, onward=False))
        self.text.bind("<<Modified>>", lambda _: self._report_edit())
        self.define_styles()
        _pack_with_scrollbar(self, self.text)
        self.show([])

    def define_styles(self) -> None:
        """Where two of a word's tags disagree, the one that was defined later wins."""
        self.text.configure(padx=px(8), pady=px(4))
        define = self.text.tag_configure
        define("title", font="Title", spacing1=px(8), spacing3=px(6))
        define("section", font="Heading", foreground=SECRET, spacing1=px(14), spacing3=px(4))
        define("heading", font="Bold", foreground=SECRET, spacing1=px(5))
        define("event", spacing1=px(2), lmargin2=px(12))
        define("prose", spacing1=px(6), spacing2=px(2))
        define("point", spacing1=px(5), spacing2=px(2), lmargin1=px(6), lmargin2=px(19))
        define("big", font="Bold", spacing1=px(2), lmargin2=px(12))
        define("fault", foreground=ALARM, spacing1=px(4))
        define("caution", spacing1=px(4), **TONES["warn"])
        define("found", background=TONES["warn"]["background"])
        define("todo", foreground=QUIET, spacing1=px(4))
        define("roll", font="Small", foreground=QUIET, lmargin1=px(12), lmargin2=px(24))
        define("comment", background="#eef1f7", foreground="#34456b", lmargin1=px(12), lmargin2=px(20))

    def _report_edit(self) -> None:
        if self._on_change and self.text.edit_modified():
            self.text.edit_modified(False)
            self._on_change(self.get())

    def get(self) -> str:
        # Tk 8.6 can hand over an emoji as two surrogates.
        return self.text.get("1.0", "end-1c").encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def line_at(self, x: int, y: int) -> int:
        """Lines are numbered from 1."""
        return int(self.text.index(f"@{x},{y}").partition(".")[0])

    def show(self, lines: Iterable[tuple[str, str]]) -> None:
        """Each line is a style and its words."""
        self.replace([(f"{words}\n", (style,)) for style, words in lines], last_break=False)

    def replace(self, runs: list[tuple[str, tuple[str, ...]]], last_break: bool = True) -> None:
        """Each run is words and their tags. This is no edit. Without `last_break`, no empty line follows the last."""
        self.text.configure(state="normal")
        self.text.delete("1.0", "end")
        if runs:
            words_and_tags: list[Any] = [part for run in runs for part in run]
            self.text.insert("end", *words_and_tags)
        if not last_break:
            self.text.delete("end-2c")
        self.text.edit_modified(False)
        self.text.edit_reset()
        self.text.configure(state="normal" if self._on_change else "disabled")


class Scroller(ttk.Frame):
    """Shows `content`, centred and at most `widest`, with a scrollbar only while that is too tall.

    With `tallest`, it asks for its content's height up to that. A canvas would stop laying out what is out of view.
    """

    def __init__(self, parent: tk.Misc, widest: int = 0, tallest: int = 0) -> None:
        super().__init__(parent)
        self._widest = widest
        self._tallest = tallest
        self._offset = 0  # how many pixels of the content are above the view
        self.content = ttk.Frame(self)
        self._scrollbar = ttk.Scrollbar(self, command=self._follow_scrollbar, takefocus=False)
        self.bind("<Configure>", lambda _: self.scroll_by(0))
        self.content.bind("<Configure>", lambda _: self.scroll_by(0))

    @property
    def scrolls(self) -> bool:
        return self.content.winfo_reqheight() > (self._tallest or self.winfo_height())

    @property
    def notch(self) -> float:
        return self.winfo_height() / 10

    def scroll_by(self, pixels: float) -> None:
        content_height = self.content.winfo_reqheight()
        height = self.winfo_height()
        width = self.winfo_width()
        if self._tallest:
            self.configure(height=min(content_height, self._tallest))
        if self.scrolls:
            self._offset = max(0, min(round(self._offset + pixels), content_height - height))
            self._scrollbar.place(relx=1, anchor="ne", relheight=1)
            self._scrollbar.set(self._offset / content_height, (self._offset + height) / content_height)
            width -= self._scrollbar.winfo_reqwidth()
        else:
            self._offset = 0
            self._scrollbar.place_forget()
        content_width = min(width, self._widest or width)
        self.content.place(x=(width - content_width) // 2, y=-self._offset, width=content_width)

    def _follow_scrollbar(self, action: str, amount: str, unit: str = "") -> None:
        if action == "moveto":
            self.scroll_by(float(amount) * self.content.winfo_reqheight() - self._offset)
        else:
            self.scroll_by(float(amount) * (self.winfo_height() if unit == "pages" else self.notch))


def make_scrollers_follow(root: tk.Tk) -> None:
    """The wheel and the keyboard's focus come to a widget inside a scroller, so the bindings are on the window."""
    is_old_mac = tk.TkVersion < 9 and system(root) == "aqua"
    delta_per_notch = 8 if is_old_mac else 120  # There, a trackpad sends a stream of ones.

    def scroller_around(widget: object) -> Scroller | None:
        while isinstance(widget, tk.Widget) and not isinstance(widget, Scroller):
            widget = widget.master
        return widget if isinstance(widget, Scroller) else None

    def follow_wheel(event: Event) -> None:
        if scroller := scroller_around(event.widget):
            scroller.scroll_by(scroller.notch * {4: -1, 5: 1}.get(event.num, -event.delta / delta_per_notch))

    def follow_trackpad(event: Event) -> None:
        if scroller := scroller_around(event.widget):
            _, up = root.tk.splitlist(root.tk.call("tk::PreciseScrollDeltas", event.delta))
            scroller.scroll_by(-int(up))

    def follow_focus(event: Event) -> None:
        scroller = scroller_around(event.widget)
        if scroller and not event.widget.winfo_children():  # The frames around the focused widget get the event too.
            top = event.widget.winfo_rooty() - scroller.winfo_rooty()
            overhang = top + event.widget.winfo_height() - scroller.winfo_height()
            scroller.scroll_by(top if top < 0 else max(0, overhang))

    handlers = dict.fromkeys(("MouseWheel", "Button-4", "Button-5"), follow_wheel)  # The buttons are X11's, in Tk 8.6.
    if tk.TkVersion >= 9:
        handlers["TouchpadScroll"] = follow_trackpad
    for name, handler in handlers.items():
        root.bind(f"<{name}>", handler)
        root.bind(f"<Shift-{name}>", lambda _: None)  # That is sideways.
    for field_class in ("TCombobox", "TSpinbox"):  # Scrolling past one must not change a break-off or a term.
        for sequence in root.bind_class(field_class):
            if any(name in sequence for name in handlers):
                root.unbind_class(field_class, sequence)
    root.bind("<FocusIn>", follow_focus)
