"""Small parts that every screen uses."""

import tkinter as tk
from collections.abc import Callable, Iterable, Mapping
from tkinter import font as tkfont
from tkinter import ttk
from typing import Any

from ...picture.style import INK, SECRET, cut_to_fit
from .clicks import is_stray
from .theme import ALARM, EDGE, QUIET, TONES, WHITE, Theme

Command = Callable[[], object]
_ALWAYS_FITS = 13  # letters in a table's first column


def button(parent: tk.Misc, text: str, command: Command, style: str = "TButton", **pack: Any) -> ttk.Button:
    made = ttk.Button(parent, text=text, command=command, style=style)
    for enter in ("<Return>", "<KP_Enter>"):
        made.bind(enter, lambda _: _press(made))
    # At the release, since a window manager can leave a button pressed with no press event.
    made.bind("<ButtonRelease-1>", lambda event: made.state(["!pressed"]) if is_stray(event) else None)
    if pack:
        made.pack(**pack)
    return made


def _press(widget: ttk.Button) -> str:
    widget.after_idle(widget.invoke)
    return "break"


def label(parent: tk.Misc, text: str, style: str = "TLabel", **pack: Any) -> ttk.Label:
    """Fills the width that it is given, and wraps to it."""
    made = ttk.Label(parent, text=text, style=style, justify="left", anchor="w", width=1, wraplength=2000)
    padding = made.tk.splitlist(ttk.Style(made).lookup(style, "padding") or "0")
    room = 2 * int(str(padding[0])) + 4
    made.bind("<Configure>", lambda event: made.configure(wraplength=max(50, event.width - room)))
    made.pack({"fill": "x"} | pack)
    return made


def link(parent: tk.Misc, text: str, command: Command, style: str) -> ttk.Label:
    """A label that can be clicked, or reached with Tab. Unlike a button, it wraps."""
    made = label(parent, text, style)
    made.configure(cursor="hand2", takefocus=True)
    for sequence in ("<ButtonRelease-1>", "<Return>", "<KP_Enter>", "<space>"):
        made.bind(sequence, lambda _: command())
    return made


def one_line(parent: tk.Misc, text: str, style: str = "TLabel", **pack: Any) -> ttk.Label:
    """Takes the room that is left, and ends in an ellipsis if that is too little."""
    made = ttk.Label(parent, text=text, style=style, anchor="w", width=1)
    measure = tkfont.Font(made, ttk.Style(made).lookup(style, "font")).measure
    made.bind("<Configure>", lambda event: made.configure(text=cut_to_fit(text, event.width - 4, measure)))
    made.pack({"fill": "x", "expand": True} | pack)
    return made


def row(parent: tk.Misc, style: str = "TFrame", **pack: Any) -> ttk.Frame:
    made = ttk.Frame(parent, style=style)
    made.pack({"fill": "x"} | pack)
    return made


def field(
    parent: tk.Misc, theme: Theme, caption: str, value: str | tk.StringVar = "", secret: bool = False
) -> ttk.Entry:
    """What is typed into a variable outlasts the field."""
    label(parent, caption, "Quiet.TLabel", pady=(theme.px(8), theme.px(2)))
    entry = ttk.Entry(parent, show="•" if secret else "")
    if isinstance(value, str):
        entry.insert(0, value)
    else:
        entry.configure(textvariable=value)
    entry.pack(fill="x")
    return entry


def enable(widget: ttk.Widget, on: object) -> None:
    widget.state(["!disabled" if on else "disabled"])


def show_only(widgets: Mapping[Any, object], **pack: Any) -> None:
    """Packs, in this order, those whose value is true, and hides the others."""
    wanted = [widget for widget, applies in widgets.items() if applies]
    if wanted != [widget for widget in widgets if widget.winfo_manager()]:
        for widget in widgets:
            widget.pack_forget()
        if not wanted:
            widget.master.configure(height=1)  # An emptied frame would keep its size.
        for widget in wanted:
            widget.pack(**pack)


def is_typing(widget: tk.Misc | None) -> bool:
    return isinstance(widget, ttk.Entry | tk.Text) and str(widget.cget("state")) == "normal"


def step_focus(widget: tk.Misc, onward: bool) -> str:
    """What Tab does, but never out of the dialog that is in front."""
    inside = str(widget.tk.call("grab", "current", str(widget)))
    at = widget
    for _ in range(100):
        at = (at.tk_focusNext() if onward else at.tk_focusPrev()) or widget
        if str(at).startswith(inside):
            at.focus_set()
            break
    return "break"


def scrolled(frame: tk.Misc, content: tk.Text | ttk.Treeview) -> None:
    bar = ttk.Scrollbar(frame, command=content.yview, takefocus=False)
    content.configure(yscrollcommand=bar.set)
    bar.pack(side="right", fill="y")
    content.pack(side="left", fill="both", expand=True)


def table(parent: tk.Misc, theme: Theme, columns: dict[str, int], rows: int, style: str = "Treeview") -> ttk.Treeview:
    """`columns` gives each heading its width. The parent should hold nothing else."""
    tree = ttk.Treeview(parent, columns=list(range(len(columns))), show="headings", height=rows, style=style)
    tree.configure(selectmode="browse")
    for index, (heading, width) in enumerate(columns.items()):
        tree.heading(index, text=heading, anchor="w")
        tree.column(index, width=theme.px(width), minwidth=theme.px(width // 2), anchor="w")
    scrolled(parent, tree)
    return tree


def cut_for(tree: ttk.Treeview, column: int, text: str) -> str:
    """A cell's text, with an ellipsis where the column would cut it off."""
    if len(text) <= _ALWAYS_FITS:  # Measuring is slow.
        return text
    font = tkfont.nametofont("TkHeadingFont", tree)
    return cut_to_fit(text, int(tree.column(column, "width")) * 0.93, font.measure)


class TextBox(ttk.Frame):
    """Styled lines to read, or plain text to edit."""

    def __init__(
        self, parent: tk.Misc, theme: Theme, lines: int, changed: Callable[[str], object] | None = None
    ) -> None:
        super().__init__(parent)
        px = theme.px
        self.text = text = tk.Text(self, height=lines, width=10, wrap="word", font=theme.text, undo=bool(changed))
        text.configure(background=WHITE, foreground=INK, insertbackground=INK, relief="flat", padx=px(8), pady=px(4))
        text.configure(highlightthickness=1, highlightbackground=EDGE, highlightcolor=SECRET)
        text.tag_configure("title", font=theme.title, spacing1=px(8), spacing3=px(6))
        text.tag_configure("section", font=theme.heading, foreground=SECRET, spacing1=px(14), spacing3=px(4))
        text.tag_configure("heading", font=theme.bold, foreground=SECRET, spacing1=px(5))
        text.tag_configure("event", spacing1=px(2), lmargin2=px(12))
        text.tag_configure("prose", spacing1=px(6), spacing2=px(2))
        text.tag_configure("point", spacing1=px(5), spacing2=px(2), lmargin1=px(6), lmargin2=px(19))
        text.tag_configure("big", font=theme.bold, spacing1=px(2), lmargin2=px(12))
        text.tag_configure("fault", foreground=ALARM, spacing1=px(4))
        text.tag_configure("caution", background=TONES["warn"][0], foreground=TONES["warn"][1], spacing1=px(4))
        text.tag_configure("found", background=TONES["warn"][0])
        text.tag_configure("todo", foreground=QUIET, spacing1=px(4))
        text.tag_configure("roll", font=theme.small, foreground=QUIET, lmargin1=px(12), lmargin2=px(24))
        text.tag_configure("comment", background="#eef1f7", foreground="#34456b", lmargin1=px(12), lmargin2=px(20))
        scrolled(self, text)
        text.bind("<Tab>", lambda _: step_focus(text, True))
        text.bind("<<PrevWindow>>", lambda _: step_focus(text, False))
        self._changed = changed
        if changed:
            text.bind("<<Modified>>", lambda _: self._modified())
        else:
            text.configure(state="disabled")

    def _modified(self) -> None:
        if self._changed and self.text.edit_modified():
            self.text.edit_modified(False)
            self._changed(self.get())

    def get(self) -> str:
        # Tk 8.6 can hand over an emoji as two surrogates.
        return self.text.get("1.0", "end-1c").encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def show(self, lines: Iterable[tuple[str, str]]) -> None:
        """Each line is a style and its words."""
        pieces = [piece for style, words in lines for piece in (words + "\n", style)]
        self.text.configure(state="normal")
        self.text.delete("1.0", "end")
        if pieces:
            self.text.insert("end", *pieces)
            self.text.delete("end-2c")
        self.text.edit_modified(False)
        self.text.edit_reset()
        self.text.configure(state="normal" if self._changed else "disabled")
