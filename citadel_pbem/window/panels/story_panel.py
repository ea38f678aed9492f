"""What just happened, the whole story, and the player's private notes."""

import re
import tkinter as tk
from collections.abc import Callable, Iterator, Sequence
from tkinter import font as tkfont
from tkinter import ttk
from typing import Any

from ...picture.style import HERO, INK, MINION
from ...rules.view import View
from ...story.headline import headline
from ...story.names import SQUARE
from ...story.narration import Line, Moment, tell, tell_chapter, tell_news
from ..widgets.controls import TextBox, row
from ..widgets.theme import QUIET, TONES, Theme

_COLOURS = {"good": (HERO, "#e3edfb"), "evil": (MINION, "#fbe7e6")}  # words, and the ground of a comment


class StoryPanel(ttk.Frame):
    """With `notes` there is a page for them. A click on a line that has a place calls `on_moment`.

    `lead` stands first in the news: the verdict on the turn and any warnings, each as its words and a tone.
    """

    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        view: View,
        since: int,
        *,
        lead: Sequence[tuple[str, str]] = (),
        with_names: Callable[[str], str] = str,
        notes: str | None = None,
        on_notes: Callable[[str], object] | None = None,
        on_moment: Callable[[Moment], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self.view, self.since = view, since
        self._lead = lead
        self.turn = 0  # the one being replayed, if any
        self._sums: list[str] = []
        self.page = tk.StringVar(self, "News")
        self.rolls = tk.BooleanVar(self, False)
        self._tabs, self._gap = row(self, pady=(0, theme.px(4))), theme.px(2)
        self._pages: dict[str, tk.Widget] = {}
        ttk.Checkbutton(self._tabs, text="Rolls", variable=self.rolls, command=self.show).pack(side="right")
        self.story = StoryBox(self, theme, on_moment, with_names)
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
        if name == "Notes":
            tab.configure(command=self._open_notes)
        tab.pack(side="left", padx=(0, self._gap))

    def _open_notes(self) -> None:
        """Its cursor shows that letters now go there, and not to the board."""
        self.show()
        self.after_idle(self.notes.text.focus_set)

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
        lead = self._lead if name == "News" and not self.turn else ()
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
            lead = ()
            lines = [Line("heading", "The sums for your order"), *sums, *lines]
        self.story.tell([line for line in lines if self.rolls.get() or line.style != "roll"], title, lead)
        if name == "Story":
            self.story.text.see("end")

    def scroll_past_lead(self) -> None:
        """It has been read by the time that orders are given, when the news has least room."""
        text = self.story.text
        headline_at = text.tag_ranges("headline")
        if headline_at and text.compare("@0,0", "<", headline_at[0]):
            text.yview(headline_at[0])

    def go_through(self) -> None:
        """Gives the keyboard to the story, where the arrows then go from line to line."""
        if self._pages[self.page.get()] is not self.story:
            self.page.set("News")
            self.show()
        self.story.text.focus_set()
        self.story.choose_next(1)


class StoryBox(TextBox):
    """Lines of the story in their sides' colours."""

    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        on_moment: Callable[[Moment], object] | None = None,
        with_names: Callable[[str], str] = str,
    ) -> None:
        super().__init__(parent, theme, 2)
        self._on_moment = on_moment
        self._with_names = with_names
        self._chosen = 0  # the number of a row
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
        for tone, (ground, words) in TONES.items():
            text.tag_configure(f"{tone} lead", background=ground, foreground=words, spacing1=px(4), spacing3=px(4))
            text.tag_configure(f"{tone} lead", lmargin1=px(6), lmargin2=px(6), rmargin=px(6))
            text.tag_configure(f"{tone} lead", lmargincolor=ground, rmargincolor=ground)
        fixed = tkfont.nametofont("TkFixedFont", self).actual("family")
        text.tag_configure("square", font=(fixed, theme.text[1], "bold"))
        text.tag_configure("pointed", background="#f3edde")
        text.tag_configure("chosen", background="#e9defa")
        text.tag_raise("sel")
        if on_moment:
            text.bind("<Motion>", lambda event: self._mark("pointed", self._row_at(event)))
            text.bind("<Leave>", lambda _: self._mark("pointed", 0))
            text.bind("<ButtonRelease-1>", self._clicked)
            text.configure(takefocus=True)
            text.bind("<Down>", lambda _: self.choose_next(1))
            text.bind("<Up>", lambda _: self.choose_next(-1))

    def tell(self, lines: Sequence[Line], title: str = "", lead: Sequence[tuple[str, str]] = ()) -> None:
        above = [(" ".join(self._with_names(words).split()), f"{tone} lead") for words, tone in lead]
        if title:
            above.append((title, "headline"))
        pieces: list[Any] = [part for words, tag in above for part in (words + "\n", (tag,))]
        for line in lines:
            if line.style == "comment":  # An offer of a rematch names the game before.
                line = line._replace(text=self._with_names(line.text))
            pieces += [part for piece in _pieces(line) for part in piece]
        self._moments = [*(None for _ in above), *(line.moment for line in lines)]
        self._chosen = 0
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

    def choose_next(self, direction: int) -> str:
        """Goes to the next line that has a place, or with -1 to the one before. It starts from the first in view."""
        start = self._chosen or int(self.text.index("@0,0").partition(".")[0]) - direction
        rows = [number for number, moment in enumerate(self._moments, 1) if moment]
        onward = [number for number in rows[::direction] if (number - start) * direction > 0]
        if onward:
            self._choose(onward[0])
            self.text.see(f"{onward[0]}.end")
            self.text.see(f"{onward[0]}.0")
        return "break"

    def _clicked(self, event: "tk.Event[tk.Text]") -> None:
        number = self._row_at(event)
        if number and not self.text.tag_ranges("sel"):  # A drag selects words to copy.
            self._choose(number)

    def _choose(self, number: int) -> None:
        self._chosen = number
        self._mark("chosen", number)
        moment = self._moments[number - 1]
        if moment and self._on_moment:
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
