"""The tabs beside the board: what just happened, the whole story, and the player's private notes."""

import re
import tkinter as tk
from collections.abc import Callable, Iterator, Sequence
from tkinter import ttk
from typing import TYPE_CHECKING

from ..picture import HERO, INK, MINION
from ..rules.position import View
from ..story.deeds import Moment
from ..story.headline import headline
from ..story.names import SQUARE_IN_TEXT
from ..story.narration import Line, tell, tell_chapter, tell_news
from .screen import Banner
from .theme import CHOSEN, QUIET, TONES, px, text_width
from .widgets import Event, TextBox, row

if TYPE_CHECKING:
    from .app import App

_BULLETED_STYLES = ("event", "big", "quiet")
_BULLET = "» "  # A Tk without Xft garbles most symbols beyond Latin-1.


class StoryPanel(ttk.Frame):
    """The news is what has happened since turn `since`, after the `lead`, which is the verdict and any warnings."""

    def __init__(
        self,
        parent: tk.Misc,
        app: "App",
        view: View,
        since: int,
        lead: Sequence[Banner],
        on_moment: Callable[[Moment], object],
    ) -> None:
        super().__init__(parent)
        self.page = tk.StringVar(self, "News")
        self.rolls = tk.BooleanVar(self, False)
        self._view = view
        self._since = since
        self._lead = lead
        self._replayed_turn: int | None = None  # the one that is told in place of the news
        self._is_held_back = False
        self._sums: list[str] = []
        self._pages: dict[str, tk.Widget] = {}
        self._tabs = row(self, pady=(0, px(4)))
        ttk.Checkbutton(self._tabs, text="Rolls", variable=self.rolls, command=self.show).pack(side="right")
        self.box = StoryBox(self, app, 2, on_moment)
        self.add_page("News", self.box)
        self.add_page("Story", self.box)
        self.show()

    def add_page(self, name: str, page: tk.Widget) -> ttk.Radiobutton:
        self._pages[name] = page
        tab = ttk.Radiobutton(self._tabs, text=name, value=name, variable=self.page, command=self.show)
        tab.configure(style="Toolbutton")
        tab.pack(side="left", padx=(0, px(2)))
        return tab

    def add_notes(self, text: str, keep: Callable[[str], object]) -> None:
        notes = TextBox(self, 2, keep)
        notes.show([("", text)])

        def open_notes() -> None:
            self.show()
            self.after_idle(notes.text.focus_set)  # Their cursor shows that letters no longer go to the board.

        self.add_page("Notes", notes).configure(command=open_notes)

    def replay(self, turn: int | None) -> None:
        """Tells that turn alone in place of the news, or with None tells the news again."""
        self._replayed_turn = turn
        if self.page.get() == "Story":
            self.page.set("News")
        self.show()

    def hold_back(self, is_held_back: bool) -> None:
        """Leaves the news untold while it plays on the board."""
        if is_held_back != self._is_held_back:
            self._is_held_back = is_held_back
            self.show()

    def show_sums(self, sums: list[str]) -> None:
        """Those of the order in hand stand first in the news, while Rolls is ticked."""
        if sums != self._sums:
            self._sums = sums
            if self.rolls.get():
                self.show()

    def show(self) -> None:
        chosen = self._pages[self.page.get()]
        for page in self._pages.values():
            if page is not chosen:
                page.pack_forget()
        chosen.pack(fill="both", expand=True)
        view = self._view
        if self._is_held_back:
            self.box.tell([], "The turn is playing…")
            return
        if self.page.get() == "Story":
            self._tell(tell(view, rolls=True))
            self.box.text.see("end")
            return

        if self._replayed_turn:
            lines = tell_chapter(view, view.chapters[self._replayed_turn - 1])
        else:
            lines = tell_news(view, self._since, rolls=True)
            if view.position and len(view.chapters) == self._since + 1:  # A friend's words must not be out of sight.
                lines.sort(key=lambda line: line.style not in ("speaker", "comment"))
        if self._sums and self.rolls.get():
            sums = [Line("roll", text) for text in self._sums]
            self._tell([Line("heading", "The sums for your order"), *sums, *lines])
        elif self._replayed_turn:
            self._tell(lines)
        else:
            self._tell(lines, headline(view, self._since), self._lead)

    def _tell(self, lines: list[Line], title: str = "", lead: Sequence[Banner] = ()) -> None:
        self.box.tell([line for line in lines if self.rolls.get() or line.style != "roll"], title, lead)

    def scroll_past_lead(self) -> None:
        """The lead has been read by the time that orders are given, when the news has least room."""
        text = self.box.text
        title = text.tag_ranges("headline")
        if title and text.compare("@0,0", "<", title[0]):
            text.yview(title[0])

    def go_through(self) -> None:
        """Gives the keyboard to the story, where the arrows then go from line to line."""
        if self._pages[self.page.get()] is not self.box:
            self.page.set("News")
            self.show()
        self.box.text.focus_set()
        self.box.step(1)


class StoryBox(TextBox):
    """Lines of the story in their sides' colours. A click or the arrows pass a line's moment to `on_moment`."""

    def __init__(
        self, parent: tk.Misc, app: "App", lines: int, on_moment: Callable[[Moment], object] | None = None
    ) -> None:
        super().__init__(parent, lines)
        self._app = app
        self._on_moment = on_moment
        self._moments: dict[int, Moment] = {}  # by the number of the line
        self._chosen: int | None = None
        self.text.configure(cursor="arrow")
        if on_moment:
            self.text.configure(takefocus=True)
            self.text.bind("<Motion>", lambda event: self._highlight("pointed", self.line_at(event.x, event.y)))
            self.text.bind("<Leave>", lambda _: self._highlight("pointed", 0))
            self.text.bind("<ButtonRelease-1>", self._on_click)
            self.text.bind("<Down>", lambda _: self.step(1))
            self.text.bind("<Up>", lambda _: self.step(-1))

    def define_styles(self) -> None:
        super().define_styles()
        define = self.text.tag_configure

        def paint(tag: str, colour: str) -> None:
            define(tag, background=colour, lmargincolor=colour, rmargincolor=colour)

        define("headline", font="Heading", foreground=INK, spacing1=px(4), spacing3=px(3))
        define("heading", font="SmallBold", spacing1=px(9), spacing3=px(1))
        for style in _BULLETED_STYLES:
            define(style, spacing1=px(2), spacing3=px(1), lmargin2=text_width(self, _BULLET, "Bold"))
        define("quiet", foreground=QUIET)
        define("bullet", font="Bold")
        define("speaker", font="Small", spacing1=px(7), spacing3=px(2))
        define("comment", foreground=INK, spacing1=px(3), spacing3=px(3))
        define("comment", lmargin1=px(10), lmargin2=px(10), rmargin=px(10))
        # Good speaks from the left and Evil from the right, each on a background that the program's words never have.
        define("evil speaker", justify="right")
        define("evil comment", justify="right")
        for side, foreground, background in (("good", HERO, "#e3edfb"), ("evil", MINION, "#fbe7e6")):
            define(side, foreground=foreground)
            paint(f"{side} comment", background)
        for tone, colours in TONES.items():
            define(f"{tone} lead", foreground=colours["foreground"], spacing1=px(4), spacing3=px(4))
            define(f"{tone} lead", lmargin1=px(6), lmargin2=px(6), rmargin=px(6))
            paint(f"{tone} lead", colours["background"])
        define("square", font="Square")
        define("pointed", background="#f3edde")
        define("chosen", background=CHOSEN)
        self.text.tag_raise("sel")

    def tell(self, lines: Sequence[Line], title: str = "", lead: Sequence[Banner] = ()) -> None:
        runs: list[tuple[str, tuple[str, ...]]] = []
        for words, tone in lead:
            runs.append((" ".join(self._app.with_names(words).split()) + "\n", (f"{tone} lead",)))
        if title:
            runs.append((f"{title}\n", ("headline",)))
        self._moments = {number: line.moment for number, line in enumerate(lines, len(runs) + 1) if line.moment}
        self._chosen = None
        self.replace(runs + [run for line in lines for run in self._runs_of(line)])

    def _runs_of(self, line: Line) -> Iterator[tuple[str, tuple[str, ...]]]:
        side = line.side or ""
        if line.style == "speaker":
            yield f"{line.text}\n", ("speaker", f"{side} speaker", side)
        elif line.style == "comment":  # An offer of a rematch names the game before.
            yield f"{self._app.with_names(line.text)}\n", ("comment", f"{side} comment")
        else:
            if line.style in _BULLETED_STYLES:
                yield _BULLET, (line.style, "bullet", side)
            tags = (line.style, side) if line.style in ("heading", "big") else (line.style,)
            for index, words in enumerate(re.split(f"({SQUARE_IN_TEXT.pattern})", f"{line.text}\n")):
                yield words, (*tags, "square") if index % 2 else tags  # Every other part is a square.

    def _highlight(self, tag: str, number: int) -> None:
        """Gives the tag to that line alone, if it has a moment."""
        self.text.tag_remove(tag, "1.0", "end")
        self.text.configure(cursor="hand2" if number in self._moments else "arrow")
        if number in self._moments:
            self.text.tag_add(tag, f"{number}.0", f"{number + 1}.0")

    def step(self, direction: int) -> str:
        """Chooses the next line down (1) or up (-1) that has a moment. It begins at the top one in view."""
        start = self._chosen + direction if self._chosen else self.line_at(0, 0)
        lines = range(start, max(self._moments, default=0) + 1) if direction > 0 else range(start, 0, -1)
        if number := next((number for number in lines if number in self._moments), None):
            self._choose(number)
            self.text.see(f"{number}.end")
            self.text.see(f"{number}.0")
        return "break"

    def _on_click(self, event: Event) -> None:
        number = self.line_at(event.x, event.y)
        if number in self._moments and not self.text.tag_ranges("sel"):  # A drag selects words to copy.
            self._choose(number)

    def _choose(self, number: int) -> None:
        assert self._on_moment
        self._chosen = number
        self._highlight("chosen", number)
        self._on_moment(self._moments[number])
