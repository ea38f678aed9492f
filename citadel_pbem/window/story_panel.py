"""What just happened, the whole story, and the player's private notes."""

import re
import tkinter as tk
from collections.abc import Callable, Iterator, Sequence
from tkinter import font as tkfont
from tkinter import ttk
from typing import Any

from ..picture.style import HERO, INK, MINION
from ..rules.view import View
from ..story.headline import headline
from ..story.names import SQUARE
from ..story.narration import Line, Moment, tell, tell_chapter, tell_news
from .theme import QUIET, Theme
from .widgets import TextBox, row

_COLOURS = {"good": (HERO, "#e3edfb"), "evil": (MINION, "#fbe7e6")}  # words, and the ground of a comment


class StoryPanel(ttk.Frame):
    """With `notes` there is a page for them. A click on a line that has a place calls `on_moment`."""

    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        view: View,
        since: int,
        *,
        notes: str | None = None,
        on_notes: Callable[[str], object] | None = None,
        on_moment: Callable[[Moment], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self.view, self.since = view, since
        self.turn = 0  # the one being replayed, if any
        self._sums: list[str] = []
        self.page = tk.StringVar(self, "News")
        self.rolls = tk.BooleanVar(self, False)
        self._tabs, self._gap = row(self, pady=(0, theme.px(4))), theme.px(2)
        self._pages: dict[str, tk.Widget] = {}
        ttk.Checkbutton(self._tabs, text="Rolls", variable=self.rolls, command=self.show).pack(side="right")
        self.story = StoryBox(self, theme, on_moment)
        self.add_page("News", self.story)
        self.add_page("Story", self.story)
        if notes is not None:
            self.notes = TextBox(self, theme, 2, on_notes)
            self.notes.show([("", notes)])
            self.add_page("Notes", self.notes)
        self.show()

    def add_page(self, name: str, page: tk.Widget) -> None:
        """`page` is a child of this panel, and is not packed."""
        self._pages[name] = page
        tab = ttk.Radiobutton(self._tabs, text=name, value=name, variable=self.page, command=self.show)
        tab.configure(style="Toolbutton")
        tab.pack(side="left", padx=(0, self._gap))

    def replay(self, turn: int) -> None:
        """Tells that turn alone, or with 0 the news again."""
        self.turn = turn
        if self.page.get() == "Story":
            self.page.set("News")
        self.show()

    def show_sums(self, sums: list[str]) -> None:
        """Those of the order in hand. They lead the news while Rolls is ticked."""
        if sums != self._sums:
            self._sums = sums
            if self.rolls.get():
                self.show()

    def show(self) -> None:
        name, view = self.page.get(), self.view
        shown = self._pages[name]
        for page in self._pages.values():
            if page is not shown:
                page.pack_forget()
        shown.pack(fill="both", expand=True)
        title = ""
        if name == "Story":
            lines = tell(view, rolls=True)
        elif self.turn:
            lines = tell_chapter(view, view.chapters[self.turn - 1])
        else:
            title, lines = headline(view, self.since), tell_news(view, self.since, rolls=True)
            if view.position and len(view.chapters) - self.since == 1:  # A friend's words must not scroll out of sight.
                lines.sort(key=lambda line: line.style not in ("speaker", "comment"))
        if name == "News" and self._sums and self.rolls.get():
            sums = [Line("roll", text) for text in self._sums]
            title = ""
            lines = [Line("heading", "The sums for your order"), *sums, *lines]
        self.story.tell([line for line in lines if self.rolls.get() or line.style != "roll"], title)


class StoryBox(TextBox):
    """Lines of the story in their sides' colours."""

    def __init__(self, parent: tk.Misc, theme: Theme, on_moment: Callable[[Moment], object] | None = None) -> None:
        super().__init__(parent, theme, 2)
        self._on_moment = on_moment
        self._moments: list[Moment | None] = []
        px, text = theme.px, self.text
        text.configure(cursor="arrow")
        text.tag_configure("headline", font=theme.heading, foreground=INK, spacing1=px(4), spacing3=px(3))
        text.tag_configure("heading", font=(*theme.small[:2], "bold"), spacing1=px(9), spacing3=px(1))
        hanging = tkfont.Font(self, theme.bold).measure("• ")
        for style in ("event", "big", "quiet"):
            text.tag_configure(style, spacing1=px(2), spacing3=px(1), lmargin2=hanging)
        text.tag_configure("quiet", foreground=QUIET)
        text.tag_configure("bullet", font=theme.bold)
        text.tag_configure("speaker", font=theme.small, spacing1=px(7), spacing3=px(2))
        text.tag_configure("comment", foreground=INK, spacing1=px(3), spacing3=px(3))
        text.tag_configure("comment", lmargin1=px(10), lmargin2=px(10), rmargin=px(10))
        # Good speaks from the left and Evil from the right, each on a ground that the program's words never have.
        text.tag_configure("evil speaker", justify="right")
        text.tag_configure("evil comment", justify="right")
        for side, (words, ground) in _COLOURS.items():
            text.tag_configure(side, foreground=words)
            text.tag_configure(f"{side} comment", background=ground, lmargincolor=ground, rmargincolor=ground)
        fixed = tkfont.nametofont("TkFixedFont", self).actual("family")
        text.tag_configure("square", font=(fixed, theme.text[1], "bold"))
        text.tag_configure("pointed", background="#f3edde")
        text.tag_configure("chosen", background="#e9defa")
        text.tag_raise("sel")
        if on_moment:
            text.bind("<Motion>", lambda event: self._mark("pointed", self._row_at(event)))
            text.bind("<Leave>", lambda _: self._mark("pointed", 0))
            text.bind("<ButtonRelease-1>", self._clicked)

    def tell(self, lines: Sequence[Line], title: str = "") -> None:
        pieces: list[Any] = [title + "\n", "headline"] if title else []
        pieces += [part for line in lines for piece in _pieces(line) for part in piece]
        self._moments = [*([None] if title else []), *(line.moment for line in lines)]
        self.text.configure(state="normal")
        self.text.delete("1.0", "end")
        if pieces:
            self.text.insert("end", *pieces)
        self.text.configure(state="disabled")

    def _row_at(self, event: "tk.Event[tk.Text]") -> int:
        """Counted from 1, and 0 for a line that has no place."""
        number = int(self.text.index(f"@{event.x},{event.y}").partition(".")[0])
        return number if number <= len(self._moments) and self._moments[number - 1] else 0

    def _mark(self, tag: str, number: int) -> None:
        self.text.tag_remove(tag, "1.0", "end")
        self.text.configure(cursor="hand2" if number else "arrow")
        if number:
            self.text.tag_add(tag, f"{number}.0", f"{number + 1}.0")

    def _clicked(self, event: "tk.Event[tk.Text]") -> None:
        number = self._row_at(event)
        moment = self._moments[number - 1] if number else None
        if moment and self._on_moment and not self.text.tag_ranges("sel"):  # A drag selects words to copy.
            self._mark("chosen", number)
            self._on_moment(moment)


def _pieces(line: Line) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Runs of words, each with its tags."""
    side = line.side or ""
    if line.style in ("speaker", "comment"):
        yield line.text + "\n", (line.style, f"{side} {line.style}", side * (line.style == "speaker"))
        return
    if line.style in ("event", "big", "quiet"):
        yield "• ", (line.style, "bullet", side)
    tags = (line.style, side) if line.style in ("heading", "big") else (line.style,)
    for index, words in enumerate(re.split(f"({SQUARE.pattern})", line.text + "\n")):
        yield words, (*tags, "square") if index % 2 else tags
