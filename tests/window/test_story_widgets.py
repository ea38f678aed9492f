"""The story panel and the scoreboard, in a real window."""

import tkinter as tk

import pytest

from citadel_pbem.story.deeds import Moment
from citadel_pbem.window.panels.scoreboard import Scoreboard
from citadel_pbem.window.panels.story_panel import StoryPanel
from citadel_pbem.window.widgets.theme import Theme
from tests.helpers.defective_files import TAKE
from tests.helpers.named_games import named_game


@pytest.fixture
def theme(screen):
    root = tk.Tk()
    made = Theme(root)
    root.geometry(f"{made.px(980)}x{made.px(400)}")
    yield made
    root.destroy()


def panel_of(theme, **options):
    view = named_game(TAKE).play(comment="Good wins.\nTurn 9: Evil").game.public_view()
    panel = StoryPanel(theme.root, theme, view, 2, **options)
    panel.pack(fill="both", expand=True)
    theme.root.update()
    return panel


def click(text, words):
    x, y, *_ = text.bbox(text.search(words, "1.0"))
    for event in ("<Motion>", "<Button-1>", "<ButtonRelease-1>"):
        text.event_generate(event, x=x + 1, y=y + 1)


def test_the_headline_leads_and_a_click_on_a_line_gives_its_moment(theme):
    moments = []
    text = panel_of(theme, on_moment=moments.append).story.text
    assert text.get("1.0", "1.end") == "Brunhilde has found the Talisman"
    for words in ("has found", "finds the Talisman", "Good wins."):
        click(text, words)
    assert moments == [Moment(2, 3, "1C3")]


def test_squares_and_comments_stand_apart(theme):
    text = panel_of(theme).story.text
    assert text.get(*text.tag_ranges("square")) == "1·C3"
    assert text.get(*text.tag_ranges("evil comment")) == "Good wins.\nTurn 9: Evil\n"


def test_notes_are_shown_and_passed_on(theme):
    kept = []
    panel = panel_of(theme, notes="Try level 3", on_notes=kept.append)
    panel.notes.text.insert("end", " next")
    theme.root.update()
    assert kept == ["Try level 3 next"]


def test_the_scoreboard_keeps_its_height_and_cuts_only_a_long_name(theme):
    board = Scoreboard(theme.root, theme)
    board.pack(fill="x")
    theme.root.update()
    empty = board.winfo_height()
    facts = [
        ("Heroes", "5 inside, 35 in reserve"),
        ("Evil's points found", "1000 of 1000"),
        ("Traps found", "5 of at most 5"),
        ("Great monster", "On level 6"),
        ("Turns left", "20"),
    ]
    for name, cut in (("Brunhilde", False), ("W" * 40, True)):
        board.show([*facts, ("Talisman", f"With {name} in the Great Hall")])
        theme.root.update()
        words = [board.itemcget(item, "text") for item in board.find_all() if board.type(item) == "text"]
        assert words[:-2] == [text for fact in facts for text in fact] and words[-1].endswith("…") == cut
        *_, right, bottom = board.bbox("all")
        assert right <= theme.px(980) and bottom <= board.winfo_height() == empty


def test_a_page_can_be_added_and_four_tabs_fit_a_side_panel(theme):
    panel = panel_of(theme, notes="")
    page = tk.Frame(panel)
    panel.add_page("Doorways", page)
    theme.root.update()
    tabs = panel.winfo_children()[0]
    assert tabs.winfo_reqwidth() <= theme.px(360) and not page.winfo_ismapped()
    tabs.winfo_children()[-1].invoke()
    theme.root.update()
    assert page.winfo_ismapped() and not panel.story.winfo_ismapped()
