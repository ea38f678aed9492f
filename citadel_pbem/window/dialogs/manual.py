"""This module shows Help: the player's guide and the rules, from the same pages as the docs."""

import re
import tkinter as tk
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ..command_ids import CommandId
from ..screen import Shell
from ..widgets.controls import TextBox
from ..widgets.keys import key_name, shortcut_modifier
from ..widgets.placing import place_window

HelpPage = Literal["guide", "rules"]  # the name of the page's Markdown file, and of its window

_PAGES: tuple[HelpPage, ...] = ("guide", "rules")
_SIZE_KEYS = {"+": CommandId.LARGER_TEXT, "-": CommandId.SMALLER_TEXT, "0": CommandId.USUAL_TEXT}
_HEADING_STYLES = {"#": "title", "##": "section"}
_PICTURE_OR_EMPHASIS = r"!\[.*?\]\(.*?\)|\*\*|`"
_LINK = r"\[(.*?)\]\(.*?\)"
_LIST_MARKER = r"- |\d\. "
_BULLET = "»  "


class Paragraph(NamedTuple):
    """A `Paragraph` is one line for a `TextBox`: the name of a style, and the words."""

    style: str
    words: str


def help_folder() -> Path:
    """Returns the folder that has the pages. A built package holds them, and in a checkout they are in docs/."""
    package = Path(__file__).parents[2]
    return package / "help" if (package / "help").is_dir() else package.parent / "docs"


def show_page(app: Shell, page: HelpPage, passage: str = "") -> None:
    """Opens the page in a window of its own. With `passage`, it opens at the paragraph with those words, marked."""
    px = app.theme.px
    paragraphs = list(page_lines(page))
    if old_window := app.root.children.get(page):
        old_window.destroy()
    window = tk.Toplevel(app.root, name=page)
    window.title(paragraphs[0].words)
    place_window(window, (px(720), px(600)))
    window.bind("<Escape>", lambda _: window.destroy())
    box = _add_text_box(app, window)
    box.show(paragraphs)
    box.text.focus_set()
    window.bind(f"<{shortcut_modifier(app.theme.system)}-Key>", lambda event: _on_size_key(app, event))
    if passage:
        _mark_passage(box.text, passage)


def reopen_pages(app: Shell) -> None:
    """Opens anew the pages that are open, at the size that text has now, and at the same place."""
    for page in _PAGES:
        if page not in app.root.children:
            continue
        old_text = _text_widget_of(app, page)
        top_line = old_text.index("@0,0")
        marked = old_text.tag_ranges("found")
        show_page(app, page)
        new_text = _text_widget_of(app, page)
        if marked:
            new_text.tag_add("found", *map(str, marked))
        new_text.yview(top_line)


def _add_text_box(app: Shell, window: tk.Toplevel) -> TextBox:
    """Fills the window with a text box that also has styles for a table's rows, and returns it."""
    px = app.theme.px
    box = TextBox(window, app.theme, 10)
    box.text.configure(padx=px(28), pady=px(12))
    box.pack(fill="both", expand=True)
    tab_stops = (px(130), px(320), px(390))
    for style, font in (("columns-head", app.theme.bold), ("columns", app.theme.text)):
        box.text.tag_configure(style, font=font, tabs=tab_stops, lmargin2=tab_stops[-1], spacing1=px(4))
    return box


def _mark_passage(text: tk.Text, passage: str) -> None:
    """Marks the first paragraph that has these words, and scrolls to it."""
    if index := text.search(passage, "1.0"):
        text.tag_add("found", f"{index} linestart", f"{index} lineend + 1 chars")
        text.yview(f"{index} linestart - 2 lines")


def _text_widget_of(app: Shell, page: HelpPage) -> tk.Text:
    (box,) = app.root.children[page].winfo_children()
    assert isinstance(box, TextBox)
    return box.text


def _on_size_key(app: Shell, event: "tk.Event[tk.Misc]") -> None:
    """Passes a key that changes the size of text on to the main window."""
    key = key_name(event, app.theme.system)
    if key in _SIZE_KEYS:
        app.root.after_idle(app.run, _SIZE_KEYS[key])


# Reading the pages


def page_lines(page: HelpPage) -> Iterator[Paragraph]:
    """Yields the paragraphs of the page. It reads just the Markdown that these two pages use."""
    markdown = (help_folder() / f"{page}.md").read_text(encoding="utf-8")
    markdown = re.sub(_PICTURE_OR_EMPHASIS, "", markdown)
    markdown = re.sub(_LINK, r"\1", markdown)
    for block in markdown.split("\n\n"):
        block = block.strip()
        if block.startswith("#"):
            hashes, _, words = block.partition(" ")
            yield Paragraph(_HEADING_STYLES.get(hashes, "heading"), words)
        elif block.startswith("|"):
            yield from _table_paragraphs(block)
        elif re.match(_LIST_MARKER, block):
            yield from _list_paragraphs(block)
        elif block:
            yield Paragraph("prose", _unwrapped(block))


def _table_paragraphs(block: str) -> Iterator[Paragraph]:
    """Yields a table's rows: as a list if it has two columns, and else with tabs between the cells."""
    heading_line, _, *row_lines = block.splitlines()
    headings = _cells(heading_line)
    if len(headings) == 2:
        for line in row_lines:
            term, meaning = _cells(line)
            yield Paragraph("point", f"{_BULLET}{term}: {meaning}")
    else:
        yield Paragraph("columns-head", "\t".join(headings))
        for line in row_lines:
            yield Paragraph("columns", "\t".join(_cells(line)))


def _cells(table_line: str) -> list[str]:
    return [cell.strip() for cell in table_line.strip("|").split("|")]


def _list_paragraphs(block: str) -> Iterator[Paragraph]:
    """Yields a list's points. A dash becomes a bullet, and a number stays."""
    for point in re.split(rf"\n(?={_LIST_MARKER})", block):
        yield Paragraph("point", re.sub(r"^- ", _BULLET, _unwrapped(point)))


def _unwrapped(text: str) -> str:
    return " ".join(text.split())
