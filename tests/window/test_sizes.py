"""The size of text, and that every screen is whole."""

import tkinter as tk

import pytest

from citadel_pbem.profile.profile import Profile
from tests.helpers.defective_files import IN
from tests.helpers.game_table import seat_profile
from tests.helpers.plain_citadel import played, ready
from tests.helpers.screen_tour import Tour
from tests.helpers.window_driver import widgets_in


def lines_of_news(player):
    return player.screen.story.story.text.winfo_height() / player.app.theme.line


@pytest.mark.parametrize(
    ("size", "dpi", "text_size"), [("1024x768", 96, 100), ("1024x768", 100, 100), ("1920x1080", 96, 150)]
)
def test_every_screen_is_whole_and_the_news_has_room(tmp_path, seeded, other_screen, size, dpi, text_size):
    faults, news = {}, {}

    def look(player, name):
        assert player.app.theme.size == text_size
        assert player.root.winfo_rooty() + player.root.winfo_height() <= player.root.winfo_screenheight()
        faults[name] = player.cut_off()
        if getattr(player.screen, "orders", None) and player.screen.story.page.get() == "News":
            news[name] = lines_of_news(player)

    other_screen(size, dpi)
    tour = Tour(tmp_path, look, text_size)
    try:
        tour.everything()
    finally:
        tour.player.close()
    assert len(faults) > 30 and {name: found for name, found in faults.items() if found} == {}
    assert len(news) > 5 and min(news.values()) >= 9


def test_in_the_smallest_window_the_news_outlasts_a_search_and_its_odds(seated):
    player = seated(played(IN, None), "good")
    player.root.geometry("{}x{}".format(*player.root.minsize()))
    player.click("All together")
    player.click_square("1C3")
    assert "leads the search" in player.text() and lines_of_news(player) >= 6 and player.cut_off() == []


def test_the_measure_of_whole_screens_sees_what_is_cut_off(seated):
    player = seated(played(IN, None), "good")
    player.root.minsize(1, 1)
    player.root.geometry("500x200")
    player.settle()
    assert any("squeezed" in fault or "no room" in fault for fault in player.cut_off())


def test_a_form_that_is_too_tall_scrolls_to_the_field_that_has_the_keys(before_a_tall_form):
    player = before_a_tall_form
    button = player.button("Play Evil")
    button.focus_force()
    player.settle()
    assert 0 < button.winfo_rooty() - player.root.winfo_rooty() < 300


def test_typing_goes_on_in_the_same_place_after_a_change_of_size(seated, windows):
    player = windows("me")
    player.type("kim@", 1)
    player.press("Left", "Control-minus", "x")
    assert [it.get() for it in player.find(tk.ttk.Entry)] == ["", "kimx@"]

    player = seated(played(IN, None), "good")
    player.click_square("1C1")
    player.click_row(player.screen.orders.tree, "H1")
    player.click("Notes")
    player.type("Level 33")
    player.press("Control-minus", "BackSpace")
    assert player.screen.story.notes.get() == "Level 3" and player.screen.orders.draft.plan.has_orders("H1")


def test_the_keys_and_the_setting_change_all_text_and_nothing_that_was_done_is_lost(windows, other_screen):
    table = played(IN, wakes=1)
    seat_profile("evil", table, "evil")
    other_screen("1920x1080")
    player = windows("evil", arrived=table.file())
    player.click_square("1C1")
    player.click("Wake it", "What Good sees", "Story")
    player.menu("Rules")

    def measures():
        texts = [it for it in widgets_in(player.root) if isinstance(it, tk.Text) and it.winfo_ismapped()]
        sizes = [player.root.tk.call("font", "metrics", it.cget("font"), "-linespace") for it in texts]
        return [*sizes, player.button("Details").winfo_height(), player.screen.scoreboard.winfo_height()]

    usual = measures()
    player.press("Control-plus", "Control-equal", "Control-Shift-plus", "Control-KP_Add")
    assert len(usual) == 4 and all(now > 1.25 * before for now, before in zip(measures(), usual, strict=True))
    assert player.screen.story.page.get() == "Story" and player.screen.orders.draft.past
    assert not any(face.hidden for face in player.screen.board.scene.faces.values())
    player.press("Control-plus", "Control-plus")
    assert "no room for larger text" in player.text()
    player.press("Escape", "Control-minus")
    player.close()

    player = windows("evil")
    assert player.app.theme.size == 150
    player.click("New game", "Hunt")
    player.type("kim@example.org")
    player.press("Control-0")
    assert player.screen.opponent.get() == "kim@example.org" and player.button("Hunt").instate(["selected"])
    player.menu("Settings")
    player.find(tk.ttk.Combobox)[0].set("170%")
    player.click("Save")
    assert player.app.theme.size == Profile.open("evil").settings().text_size == 170
    player.close()
    other_screen("1024x768")  # A smaller screen takes what it has room for, and forgets nothing.
    player = windows("evil")
    assert (player.app.theme.size, Profile.open("evil").settings().text_size) == (120, 170)
    player.close()


def test_an_invitation_with_many_changes_shows_each_term_whole(windows):
    player = windows("me", "Kim", ready().file())
    assert "Classic, with 9 changes, on maps" in player.text() and player.cut_off() == []
