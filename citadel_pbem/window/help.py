"""Help: the player's guide and the rules, from the same pages as the docs."""

import re
import tkinter as tk
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from .menus import Item, key_name, modifiers
from .theme import place_window, px, system
from .widgets import Event, TextBox

if TYPE_CHECKING:
    from .app import App

Page = Literal["guide", "rules"]


class HelpWindow(tk.Toplevel):
    """With `passage`, it opens at the paragraph that has those words, and marks it."""

    def __init__(self, app: "App", page: Page, passage: str = "") -> None:
        paragraphs = list(page_lines(page))
        super().__init__(app.root, name=page)  # That closes any older window of the same name.
        self._app = app
        self.title(paragraphs[0][1])
        self._box = TextBox(self, 10)
        self._box.pack(fill="both", expand=True)
        self.resize()
        self._box.show(paragraphs)
        self.bind("<Escape>", lambda _: self.destroy())
        self.bind(f"<{modifiers(self)[0]}-Key>", self._on_shortcut)
        text = self._box.text
        text.focus_set()
        if passage and (index := text.search(passage, "1.0")):
            text.tag_add("found", f"{index} linestart", f"{index} lineend + 1 chars")
            text.yview(f"{index} linestart - 2 lines")

    def resize(self) -> None:
        place_window(self, px(720), px(600))
        self._box.define_styles()
        self._box.text.configure(padx=px(28), pady=px(12))
        tabs = (px(130), px(320), px(390))
        for style, font in (("columns-head", "Bold"), ("columns", "Plain")):
            self._box.text.tag_configure(style, font=font, tabs=tabs, lmargin2=tabs[-1], spacing1=px(4))

    def _on_shortcut(self, event: Event) -> None:
        for item in (Item.LARGER_TEXT, Item.SMALLER_TEXT, Item.USUAL_TEXT):
            if item.key == f"Ctrl+{key_name(event, system(self))}":
                self._app.run(item)
                self._box.text.focus_force()  # The new screen has taken the keyboard.


def help_folder() -> Path:
    """A built package holds the pages, and in a checkout they are in docs/."""
    package = Path(__file__).parents[1]
    return package / "help" if (package / "help").is_dir() else package.parent / "docs"


def page_lines(page: Page) -> Iterator[tuple[str, str]]:
    """Each paragraph's style and words. It reads just the Markdown that these two pages use."""
    markdown = (help_folder() / f"{page}.md").read_text(encoding="utf-8")
    markdown = re.sub(r"!\[.*?\]\(.*?\)|\*\*|`", "", markdown)  # pictures and emphasis
    markdown = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", markdown)  # links
    for block in map(str.strip, markdown.split("\n\n")):
        if block.startswith("#"):
            hashes, _, words = block.partition(" ")
            yield {"#": "title", "##": "section"}.get(hashes, "heading"), words
        elif block.startswith("|"):
            head, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in block.splitlines())
            if len(head) == 2:
                yield from (("point", f"»  {term}: {meaning}") for term, meaning in rows)
            else:
                yield "columns-head", "\t".join(head)
                yield from (("columns", "\t".join(cells)) for cells in rows)
        elif re.match(r"- |\d\. ", block):
            for point in re.split(r"\n(?=- |\d\. )", block):
                yield "point", re.sub(r"^- ", "»  ", " ".join(point.split()))
        elif block:
            yield "prose", " ".join(block.split())
