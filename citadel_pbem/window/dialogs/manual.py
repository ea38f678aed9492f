"""Help: the player's guide and the rules, shown from the same pages as the docs."""

import re
import tkinter as tk
from collections.abc import Iterator
from pathlib import Path

from ..screen import Shell
from ..widgets.controls import TextBox
from ..widgets.keys import key_name, shortcut_modifier
from ..widgets.placing import place_window

PAGES = ("guide", "rules")


def help_folder() -> Path:
    """A built package holds the pages. In a checkout they are in docs/."""
    package = Path(__file__).parents[2]
    return package / "help" if (package / "help").is_dir() else package.parent / "docs"


def show_page(app: Shell, page: str, passage: str = "") -> None:
    """With `passage`, it opens at the paragraph that has those words, and marks it."""
    px, lines = app.theme.px, list(page_lines(page))
    if old := app.root.children.get(page):
        old.destroy()
    window = tk.Toplevel(app.root, name=page)
    window.title(lines[0][1])
    place_window(window, (px(720), px(600)))
    window.bind("<Escape>", lambda _: window.destroy())
    box = TextBox(window, app.theme, 10)
    box.text.configure(padx=px(28), pady=px(12))
    box.pack(fill="both", expand=True)
    for style, font in (("columns-head", app.theme.bold), ("columns", app.theme.text)):
        stops = (px(130), px(320), px(390))
        box.text.tag_configure(style, font=font, tabs=stops, lmargin2=stops[-1], spacing1=px(4))
    box.show(lines)
    box.text.focus_set()
    window.bind(f"<{shortcut_modifier(app.theme.system)}-Key>", lambda event: _change_size(app, event))
    if passage and (place := box.text.search(passage, "1.0")):
        box.text.tag_add("found", f"{place} linestart", f"{place} lineend + 1 chars")
        box.text.yview(f"{place} linestart - 2 lines")


def show_again(app: Shell) -> None:
    """Opens anew the pages that are open, at the size that text has now."""
    for page in PAGES:
        if page in app.root.children:
            old = _text_of(app, page)
            top, marked = old.index("@0,0"), old.tag_ranges("found")
            show_page(app, page)
            if marked:
                _text_of(app, page).tag_add("found", *map(str, marked))
            _text_of(app, page).yview(top)


def _text_of(app: Shell, page: str) -> tk.Text:
    (box,) = app.root.children[page].winfo_children()
    assert isinstance(box, TextBox)
    return box.text


def _change_size(app: Shell, event: "tk.Event[tk.Misc]") -> None:
    key = key_name(event, app.theme.system)
    if entry := {"+": "Larger text", "-": "Smaller text", "0": "Usual text"}.get(key):
        app.root.after_idle(app.run, entry)


def page_lines(page: str) -> Iterator[tuple[str, str]]:
    """Each paragraph as a style and its words. It reads just the Markdown that these two pages use."""
    markdown = (help_folder() / f"{page}.md").read_text(encoding="utf-8")
    bare = re.sub(r"!\[.*?\]\(.*?\)|\*\*|`", "", markdown)
    for block in re.sub(r"\[(.*?)\]\(.*?\)", r"\1", bare).split("\n\n"):
        block = block.strip()
        if block.startswith("#"):
            marks, _, words = block.partition(" ")
            yield {"#": "title", "##": "section"}.get(marks, "heading"), words
        elif block.startswith("|"):
            heads, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in block.splitlines())
            if len(heads) == 2:
                yield from (("point", f"•  {first}: {second}") for first, second in rows)
            else:
                yield "columns-head", "\t".join(heads)
                yield from (("columns", "\t".join(cells)) for cells in rows)
        elif re.match(r"- |\d\. ", block):
            for point in re.split(r"\n(?=- |\d\. )", block):
                yield "point", re.sub(r"^- ", "•  ", " ".join(point.split()))
        elif block:
            yield "prose", " ".join(block.split())
