"""This module makes the small parts that every screen uses, such as buttons, labels, fields and tables.

Where a function takes `**pack`, those are options for Tk's `pack`.
"""

import tkinter as tk
from collections.abc import Callable, Iterable, Mapping
from tkinter import font as tkfont
from tkinter import ttk
from typing import Any

from ...picture.pen import INK, SECRET, cut_to_fit
from .clicks import is_stray
from .theme import ALARM, EDGE, QUIET, TONES, WHITE, Theme

Command = Callable[[], object]

_LETTERS_THAT_ALWAYS_FIT = 13  # in a table's first column
_USABLE_SHARE_OF_A_COLUMN = 0.93
_MOST_FOCUS_STEPS = 100


def button(parent: tk.Misc, text: str, command: Command, style: str = "TButton", **pack: Any) -> ttk.Button:
    """Makes a button that Enter presses too, and that ignores a stray half of a double click.

    The button is packed only if options for that are given.
    """
    widget = ttk.Button(parent, text=text, command=command, style=style)

    def press(_: object) -> str:
        widget.after_idle(widget.invoke)
        return "break"

    def ignore_if_stray(event: "tk.Event[ttk.Button]") -> None:
        if is_stray(event):
            widget.state(["!pressed"])

    widget.bind("<Return>", press)
    widget.bind("<KP_Enter>", press)
    # The check is at the release, since a window manager can leave a button pressed with no press event.
    widget.bind("<ButtonRelease-1>", ignore_if_stray)
    if pack:
        widget.pack(**pack)
    return widget


def label(parent: tk.Misc, text: str, style: str = "TLabel", **pack: Any) -> ttk.Label:
    """Makes and packs a label that fills the width that it is given, and wraps its text to that width."""
    widget = ttk.Label(parent, text=text, style=style, justify="left", anchor="w", width=1, wraplength=2000)
    padding = widget.tk.splitlist(ttk.Style(widget).lookup(style, "padding") or "0")
    margins = 2 * int(str(padding[0])) + 4
    widget.bind("<Configure>", lambda event: widget.configure(wraplength=max(50, event.width - margins)))
    widget.pack({"fill": "x"} | pack)
    return widget


def link(parent: tk.Misc, text: str, command: Command, style: str) -> ttk.Label:
    """Makes and packs a label that can be clicked, or reached with Tab. Unlike a button, it wraps."""
    widget = label(parent, text, style)
    widget.configure(cursor="hand2", takefocus=True)
    for sequence in ("<ButtonRelease-1>", "<Return>", "<KP_Enter>", "<space>"):
        widget.bind(sequence, lambda _: command())
    return widget


def one_line(parent: tk.Misc, text: str, style: str = "TLabel", **pack: Any) -> ttk.Label:
    """Makes and packs a label of one line, which takes the room that is left and ends in an ellipsis if need be."""
    widget = ttk.Label(parent, text=text, style=style, anchor="w", width=1)
    font = tkfont.Font(widget, ttk.Style(widget).lookup(style, "font"))
    widget.bind("<Configure>", lambda event: widget.configure(text=cut_to_fit(text, event.width - 4, font.measure)))
    widget.pack({"fill": "x", "expand": True} | pack)
    return widget


def row(parent: tk.Misc, style: str = "TFrame", **pack: Any) -> ttk.Frame:
    """Makes and packs an empty frame that fills the width that it is given."""
    frame = ttk.Frame(parent, style=style)
    frame.pack({"fill": "x"} | pack)
    return frame


def field(
    parent: tk.Misc, theme: Theme, caption: str, value: str | tk.StringVar = "", secret: bool = False
) -> ttk.Entry:
    """Makes and packs a field to type in, under its caption.

    If `value` is a variable, what is typed is kept there, and outlasts the field.
    """
    label(parent, caption, "Quiet.TLabel", pady=(theme.px(8), theme.px(2)))
    entry = ttk.Entry(parent, show="*" if secret else "")
    if isinstance(value, str):
        entry.insert(0, value)
    else:
        entry.configure(textvariable=value)
    entry.pack(fill="x")
    return entry


def enable(widget: ttk.Widget, on: object) -> None:
    """Enables the widget if `on` is true, and otherwise greys it out."""
    widget.state(["!disabled" if on else "disabled"])


def shrink(frame: tk.Misc) -> None:
    """Gives up the height of a frame that has been emptied. Tk would leave it at its last size."""
    frame["height"] = 1


def destroy_children(frame: tk.Misc) -> None:
    for child in frame.winfo_children():
        child.destroy()


def show_only(widgets: Mapping[Any, object], **pack: Any) -> None:
    """Packs, in their order, the widgets whose value is true, and hides the others. They must share a parent."""
    wanted = [widget for widget, is_wanted in widgets.items() if is_wanted]
    packed = [widget for widget in widgets if widget.winfo_manager()]
    if wanted == packed:
        return
    for widget in packed:
        widget.pack_forget()
    if not wanted:
        shrink(packed[0].master)
    for widget in wanted:
        widget.pack(**pack)


def is_typing(widget: tk.Misc | None) -> bool:
    """Returns whether the widget is a field or a text box that can be typed in."""
    return isinstance(widget, ttk.Entry | tk.Text) and str(widget.cget("state")) == "normal"


def step_focus(widget: tk.Misc, onward: bool) -> str:
    """Moves the focus as Tab or Shift+Tab does, but never out of the dialog that is in front.

    Returns "break", so that a key binding can return that to stop Tk's own handling.
    """
    dialog_path = str(widget.tk.call("grab", "current", str(widget)))  # empty if there is no dialog
    candidate = widget
    for _ in range(_MOST_FOCUS_STEPS):
        neighbour = candidate.tk_focusNext() if onward else candidate.tk_focusPrev()
        candidate = neighbour or widget
        if str(candidate).startswith(dialog_path):
            candidate.focus_set()
            break
    return "break"


def _pack_with_scrollbar(frame: tk.Misc, content: tk.Text | ttk.Treeview) -> None:
    scrollbar = ttk.Scrollbar(frame, command=content.yview, takefocus=False)
    content.configure(yscrollcommand=scrollbar.set)
    scrollbar.pack(side="right", fill="y")
    content.pack(side="left", fill="both", expand=True)


def table(parent: tk.Misc, theme: Theme, columns: dict[str, int], rows: int, style: str = "Treeview") -> ttk.Treeview:
    """Makes and packs a table with a scrollbar. The parent should hold nothing else.

    `columns` gives each heading its width, and `rows` is the table's height.
    """
    tree = ttk.Treeview(parent, columns=list(range(len(columns))), show="headings", height=rows, style=style)
    tree.configure(selectmode="browse")
    for index, (heading, width) in enumerate(columns.items()):
        tree.heading(index, text=heading, anchor="w")
        tree.column(index, width=theme.px(width), minwidth=theme.px(width // 2), anchor="w")
    _pack_with_scrollbar(parent, tree)
    return tree


def cut_to_column(tree: ttk.Treeview, column: int, text: str) -> str:
    """Returns the text for a cell of that column, with an ellipsis where the column would cut it off."""
    if len(text) <= _LETTERS_THAT_ALWAYS_FIT:  # Measuring is slow.
        return text
    font = tkfont.nametofont("TkHeadingFont", tree)
    room = int(tree.column(column, "width")) * _USABLE_SHARE_OF_A_COLUMN
    return cut_to_fit(text, room, font.measure)


class TextBox(ttk.Frame):
    """A `TextBox` holds styled lines to read, or plain text to edit.

    It can be edited if `on_change` is given, which is called with the whole text after each edit.
    """

    def __init__(
        self, parent: tk.Misc, theme: Theme, lines: int, on_change: Callable[[str], object] | None = None
    ) -> None:
        super().__init__(parent)
        self._on_change = on_change
        self.text = tk.Text(
            self,
            height=lines,
            width=10,
            wrap="word",
            font=theme.text,
            undo=on_change is not None,
            background=WHITE,
            foreground=INK,
            insertbackground=INK,
            relief="flat",
            padx=theme.px(8),
            pady=theme.px(4),
            highlightthickness=1,
            highlightbackground=EDGE,
            highlightcolor=SECRET,
        )
        _define_line_styles(self.text, theme)
        _pack_with_scrollbar(self, self.text)
        self.text.bind("<Tab>", lambda _: step_focus(self.text, onward=True))
        self.text.bind("<<PrevWindow>>", lambda _: step_focus(self.text, onward=False))
        if on_change:
            self.text.bind("<<Modified>>", lambda _: self._report_edit())
        else:
            self.text.configure(state="disabled")

    def _report_edit(self) -> None:
        if self._on_change and self.text.edit_modified():
            self.text.edit_modified(False)
            self._on_change(self.get())

    def get(self) -> str:
        """Returns all the text in the box."""
        text = self.text.get("1.0", "end-1c")
        # Tk 8.6 can hand over an emoji as two surrogates.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def show(self, lines: Iterable[tuple[str, str]]) -> None:
        """Replaces the text with these lines, each of which is a style and its words. That counts as no edit."""
        words_and_styles: list[str] = []
        for style, words in lines:
            words_and_styles += [words + "\n", style]
        self.text.configure(state="normal")
        self.text.delete("1.0", "end")
        if words_and_styles:
            self.text.insert("end", *words_and_styles)
            self.text.delete("end-2c")  # the line break after the last line
        self.text.edit_modified(False)
        self.text.edit_reset()
        self.text.configure(state="normal" if self._on_change else "disabled")


def _define_line_styles(text: tk.Text, theme: Theme) -> None:
    """Gives the text a tag for each style that a line of a `TextBox` may have."""
    px = theme.px
    warn = TONES["warn"]
    text.tag_configure("title", font=theme.title, spacing1=px(8), spacing3=px(6))
    text.tag_configure("section", font=theme.heading, foreground=SECRET, spacing1=px(14), spacing3=px(4))
    text.tag_configure("heading", font=theme.bold, foreground=SECRET, spacing1=px(5))
    text.tag_configure("event", spacing1=px(2), lmargin2=px(12))
    text.tag_configure("prose", spacing1=px(6), spacing2=px(2))
    text.tag_configure("point", spacing1=px(5), spacing2=px(2), lmargin1=px(6), lmargin2=px(19))
    text.tag_configure("big", font=theme.bold, spacing1=px(2), lmargin2=px(12))
    text.tag_configure("fault", foreground=ALARM, spacing1=px(4))
    text.tag_configure("caution", background=warn.background, foreground=warn.foreground, spacing1=px(4))
    text.tag_configure("found", background=warn.background)
    text.tag_configure("todo", foreground=QUIET, spacing1=px(4))
    text.tag_configure("roll", font=theme.small, foreground=QUIET, lmargin1=px(12), lmargin2=px(24))
    text.tag_configure("comment", background="#eef1f7", foreground="#34456b", lmargin1=px(12), lmargin2=px(20))
