"""This module shows what just happened, the whole story, and the player's private notes."""

import re
import tkinter as tk
from collections.abc import Callable, Iterator, Sequence
from tkinter import font as tkfont
from tkinter import ttk
from typing import Any, NamedTuple

from ...picture.pen import HERO, INK, MINION
from ...rules.position import View
from ...story.deeds import Moment
from ...story.headline import headline
from ...story.names import SQUARE_IN_TEXT
from ...story.narration import tell, tell_chapter, tell_news
from ...story.teller import Line
from ..screen import Banner
from ..widgets.controls import TextBox, row
from ..widgets.theme import CHOSEN, QUIET, TONES, Colours, Theme

Lead = Sequence[Banner]  # the verdict on a turn, and any warnings

# The pages, by the names on their tabs:
_NEWS = "News"
_STORY = "Story"
_NOTES = "Notes"

_SIDE_COLOURS = {"good": Colours("#e3edfb", HERO), "evil": Colours("#fbe7e6", MINION)}
_BULLETED_STYLES = ("event", "big", "quiet")
_COMMENT_STYLES = ("speaker", "comment")
_BULLET = "» "  # A Tk without Xft garbles most symbols beyond Latin-1.


class StoryPanel(ttk.Frame):
    """A `StoryPanel` has tabs for the news since turn `since` and for the whole story.

    `lead` stands first in the news. Given `notes`, there is a page for them too, and `on_notes` gets each edit.
    A click on a line that has a place on the board calls `on_moment`.
    """

    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        view: View,
        since: int,
        *,
        lead: Lead = (),
        with_names: Callable[[str], str] = str,
        notes: str | None = None,
        on_notes: Callable[[str], object] | None = None,
        on_moment: Callable[[Moment], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self.page = tk.StringVar(self, _NEWS)
        self.rolls = tk.BooleanVar(self, False)
        self._theme = theme
        self._view = view
        self._since = since
        self._lead = lead
        self._replayed_turn: int | None = None  # the one that is told in place of the news
        self._is_held_back = False
        self._sums: list[str] = []
        self._pages: dict[str, tk.Widget] = {}

        self._tabs = row(self, pady=(0, theme.px(4)))
        ttk.Checkbutton(self._tabs, text="Rolls", variable=self.rolls, command=self.show).pack(side="right")
        self.story = StoryBox(self, theme, on_moment, with_names)
        self.add_page(_NEWS, self.story)
        self.add_page(_STORY, self.story)
        if notes is not None:
            self.notes = TextBox(self, theme, 2, on_notes)
            self.notes.show([("", notes)])
            self.add_page(_NOTES, self.notes)
        self.show()

    def add_page(self, name: str, page: tk.Widget) -> None:
        """Adds a tab that shows `page`, which must be a child of this panel that is not packed."""
        self._pages[name] = page
        command = self._open_notes if name == _NOTES else self.show
        tab = ttk.Radiobutton(self._tabs, text=name, value=name, variable=self.page, command=command)
        tab.configure(style="Toolbutton")
        tab.pack(side="left", padx=(0, self._theme.px(2)))

    def _open_notes(self) -> None:
        """Shows the notes, and gives them the keyboard. Their cursor shows that letters no longer go to the board."""
        self.show()
        self.after_idle(self.notes.text.focus_set)

    def replay(self, turn: int | None) -> None:
        """Tells that turn alone in place of the news, or with None tells the news again."""
        self._replayed_turn = turn
        if self.page.get() == _STORY:
            self.page.set(_NEWS)
        self.show()

    def hold_back(self, is_held_back: bool) -> None:
        """Leaves the news untold while it plays on the board."""
        if is_held_back != self._is_held_back:
            self._is_held_back = is_held_back
            self.show()

    def show_sums(self, sums: list[str]) -> None:
        """Sets the sums of the order in hand, which stand first in the news while Rolls is ticked."""
        if sums != self._sums:
            self._sums = sums
            if self.rolls.get():
                self.show()

    def show(self) -> None:
        """Shows the page whose tab is chosen, and brings the story's text up to date."""
        page_name = self.page.get()
        chosen_page = self._pages[page_name]
        for page in self._pages.values():
            if page is not chosen_page:
                page.pack_forget()
        chosen_page.pack(fill="both", expand=True)
        if self._is_held_back:
            self._tell([], "The turn is playing…")
        elif page_name == _STORY:
            self._tell(tell(self._view, rolls=True))
            self.story.text.see("end")
        else:
            self._tell_news(is_in_view=page_name == _NEWS)

    def _tell_news(self, is_in_view: bool) -> None:
        """Fills the story's text with the news, or with the replayed turn. Any sums replace the lead and headline."""
        if self._replayed_turn:
            lines = tell_chapter(self._view, self._view.chapters[self._replayed_turn - 1])
        else:
            lines = self._news_lines()

        if is_in_view and self._sums and self.rolls.get():
            sums = [Line("roll", text) for text in self._sums]
            self._tell([Line("heading", "The sums for your order"), *sums, *lines])
        elif self._replayed_turn:
            self._tell(lines)
        else:
            lead = self._lead if is_in_view else ()
            self._tell(lines, headline(self._view, self._since), lead)

    def _news_lines(self) -> list[Line]:
        """Returns the lines of the news. If just one turn is new, its comment comes first."""
        lines = tell_news(self._view, self._since, rolls=True)
        new_turns = len(self._view.chapters) - self._since
        if not self._view.position or new_turns != 1:
            return lines
        # A friend's words must not scroll out of sight.
        comment = [line for line in lines if line.style in _COMMENT_STYLES]
        others = [line for line in lines if line.style not in _COMMENT_STYLES]
        return comment + others

    def _tell(self, lines: list[Line], title: str = "", lead: Lead = ()) -> None:
        """Fills the story's text, and leaves out the rolls unless Rolls is ticked."""
        if not self.rolls.get():
            lines = [line for line in lines if line.style != "roll"]
        self.story.tell(lines, title, lead)

    def scroll_past_lead(self) -> None:
        """Scrolls the headline to the top, if the lead is in view above it.

        The lead has been read by the time that orders are given, when the news has least room.
        """
        text = self.story.text
        headline_range = text.tag_ranges("headline")
        if headline_range and text.compare("@0,0", "<", headline_range[0]):
            text.yview(headline_range[0])

    def go_through(self) -> None:
        """Gives the keyboard to the story, where the arrows then go from line to line."""
        if self._pages[self.page.get()] is not self.story:
            self.page.set(_NEWS)
            self.show()
        self.story.text.focus_set()
        self.story.choose_next_line()


class _Run(NamedTuple):
    """A `_Run` is a stretch of words that all have the same Tk tags."""

    words: str
    tags: tuple[str, ...]


class StoryBox(TextBox):
    """A `StoryBox` shows lines of the story in their sides' colours.

    With `on_moment`, a line that has a moment can be chosen by a click or the arrows, which calls that. Lines are
    numbered from 1, as Tk does.
    """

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
        self._moments: dict[int, Moment] = {}  # by the number of the line, in order
        self._chosen_line: int | None = None
        self.text.configure(cursor="arrow")
        _define_story_tags(self.text, theme)
        if on_moment:
            self.text.configure(takefocus=True)
            self.text.bind("<Motion>", lambda event: self._highlight("pointed", self._choosable_line_at(event)))
            self.text.bind("<Leave>", lambda _: self._highlight("pointed", None))
            self.text.bind("<ButtonRelease-1>", self._on_click)
            self.text.bind("<Down>", lambda _: self.choose_next_line())
            self.text.bind("<Up>", lambda _: self._choose_previous_line())

    def tell(self, lines: Sequence[Line], title: str = "", lead: Lead = ()) -> None:
        """Replaces the text with the lead, then the title, and then the lines."""
        runs = []
        for words, tone in lead:
            on_one_line = " ".join(self._with_names(words).split())
            runs.append(_Run(on_one_line + "\n", (f"{tone} lead",)))
        if title:
            runs.append(_Run(title + "\n", ("headline",)))

        first_number = len(runs) + 1
        self._moments = {number: line.moment for number, line in enumerate(lines, first_number) if line.moment}
        self._chosen_line = None
        for line in lines:
            if line.style == "comment":  # An offer of a rematch names the game before.
                line = line._replace(text=self._with_names(line.text))
            runs += _runs_of(line)
        self._replace_text(runs)

    def _replace_text(self, runs: list[_Run]) -> None:
        words_and_tags: list[Any] = []
        for run in runs:
            words_and_tags += [run.words, run.tags]
        self.text.configure(state="normal")
        self.text.delete("1.0", "end")
        if words_and_tags:
            self.text.insert("end", *words_and_tags)
        self.text.configure(state="disabled")

    def _line_at(self, x: int, y: int) -> int:
        """Returns the number of the line at that point of the box."""
        number, _, _ = self.text.index(f"@{x},{y}").partition(".")
        return int(number)

    def _choosable_line_at(self, event: "tk.Event[tk.Text]") -> int | None:
        """Returns the number of the line under the pointer, or None if that line has no moment."""
        number = self._line_at(event.x, event.y)
        return number if number in self._moments else None

    def _highlight(self, tag: str, number: int | None) -> None:
        """Gives the tag to that line alone, or to none. The pointer is a hand while there is a line."""
        self.text.tag_remove(tag, "1.0", "end")
        self.text.configure(cursor="hand2" if number else "arrow")
        if number:
            self.text.tag_add(tag, f"{number}.0", f"{number + 1}.0")

    def choose_next_line(self) -> str:
        """Chooses the next line that has a moment, or at first the top one in view. Returns "break", for a binding."""
        earliest = self._chosen_line + 1 if self._chosen_line else self._line_at(0, 0)
        candidates = [number for number in self._moments if number >= earliest]
        if candidates:
            self._choose_and_scroll_to(candidates[0])
        return "break"

    def _choose_previous_line(self) -> str:
        """Chooses a line as `choose_next_line` does, but upwards."""
        latest = self._chosen_line - 1 if self._chosen_line else self._line_at(0, 0)
        candidates = [number for number in self._moments if number <= latest]
        if candidates:
            self._choose_and_scroll_to(candidates[-1])
        return "break"

    def _choose_and_scroll_to(self, number: int) -> None:
        self._choose(number)
        self.text.see(f"{number}.end")
        self.text.see(f"{number}.0")

    def _on_click(self, event: "tk.Event[tk.Text]") -> None:
        number = self._choosable_line_at(event)
        if number and not self.text.tag_ranges("sel"):  # A drag selects words to copy.
            self._choose(number)

    def _choose(self, number: int) -> None:
        """Marks that line as the chosen one, and calls `on_moment` with its moment."""
        self._chosen_line = number
        self._highlight("chosen", number)
        if self._on_moment:
            self._on_moment(self._moments[number])


def _define_story_tags(text: tk.Text, theme: Theme) -> None:
    """Gives the text the tags that the story needs beyond a `TextBox`'s. Where two disagree, the newer tag wins."""
    px = theme.px
    family, small_points, _ = theme.small
    text.tag_configure("headline", font=theme.heading, foreground=INK, spacing1=px(4), spacing3=px(3))
    text.tag_configure("heading", font=(family, small_points, "bold"), spacing1=px(9), spacing3=px(1))
    bullet_width = tkfont.Font(text, theme.bold).measure(_BULLET)
    for style in _BULLETED_STYLES:
        text.tag_configure(style, spacing1=px(2), spacing3=px(1), lmargin2=bullet_width)
    text.tag_configure("quiet", foreground=QUIET)
    text.tag_configure("bullet", font=theme.bold)
    text.tag_configure("speaker", font=theme.small, spacing1=px(7), spacing3=px(2))
    text.tag_configure("comment", foreground=INK, spacing1=px(3), spacing3=px(3))
    text.tag_configure("comment", lmargin1=px(10), lmargin2=px(10), rmargin=px(10))
    # Good speaks from the left and Evil from the right, each on a background that the program's words never have.
    text.tag_configure("evil speaker", justify="right")
    text.tag_configure("evil comment", justify="right")
    for side, colours in _SIDE_COLOURS.items():
        text.tag_configure(side, foreground=colours.foreground)
        _set_background(text, f"{side} comment", colours.background)
    for tone, colours in TONES.items():
        tag = f"{tone} lead"
        text.tag_configure(tag, foreground=colours.foreground, spacing1=px(4), spacing3=px(4))
        text.tag_configure(tag, lmargin1=px(6), lmargin2=px(6), rmargin=px(6))
        _set_background(text, tag, colours.background)
    text.tag_configure("square", font=theme.square_font())
    text.tag_configure("pointed", background="#f3edde")
    text.tag_configure("chosen", background=CHOSEN)
    text.tag_raise("sel")


def _set_background(text: tk.Text, tag: str, colour: str) -> None:
    """Gives a tag a background that reaches across its margins too."""
    text.tag_configure(tag, background=colour, lmargincolor=colour, rmargincolor=colour)


def _runs_of(line: Line) -> Iterator[_Run]:
    """Splits a line of the story into runs, so that its bullet and the squares that it names can stand out."""
    side = line.side or ""
    text = line.text + "\n"
    if line.style == "speaker":
        yield _Run(text, ("speaker", f"{side} speaker", side))
        return
    if line.style == "comment":
        yield _Run(text, ("comment", f"{side} comment"))
        return
    if line.style in _BULLETED_STYLES:
        yield _Run(_BULLET, (line.style, "bullet", side))
    tags = (line.style, side) if line.style in ("heading", "big") else (line.style,)
    for index, words in enumerate(re.split(f"({SQUARE_IN_TEXT.pattern})", text)):
        is_square = index % 2 == 1  # The split keeps each square, between the words around it.
        yield _Run(words, (*tags, "square") if is_square else tags)
