"""The keyboard, its menu, and controls that come and go, in real windows."""

import subprocess
import sys
from tkinter import ttk
from types import SimpleNamespace

import pytest

from citadel_pbem.mail.letter import Letter
from citadel_pbem.window.widgets.keys import key_name
from tests.helpers.defective_files import FIND_GREAT, IN, WAIT
from tests.helpers.plain_citadel import orders, played, ready


def keys_in_the_menus(player):
    entries = player.menus().items()
    return {
        name.partition(" (")[0]: menu.entrycget(index, "accelerator") or name.partition(" (")[2][:-1]
        for name, (menu, index) in entries
    }


def buttons(player):
    return {it.cget("text") for it in player.find((ttk.Button, ttk.Menubutton))}


def test_the_board_menu_has_the_keys_that_apply_and_they_work_from_there(seated, windows):
    player = seated(played(IN, None), "good")
    keys = keys_in_the_menus(player)
    assert [keys[name] for name in ("Select the next unit", "Change the leader", "Step back", "Level 4")] == [*"NL,4"]
    assert "Remove the marker" not in keys and "Wake it where it lies" not in keys
    player.menu("Select the next unit")
    player.menu("Point at the next target")
    player.menu("Click at the cursor")
    assert player.screen.orders.draft.plan.action_of("H2")
    assert "Change the leader" not in keys_in_the_menus(seated(played(FIND_GREAT), "evil"))

    player = windows("me", "Kim")
    assert "Step back" not in keys_in_the_menus(player)
    player.click("New game", "Classic", "Play Evil")
    assert keys_in_the_menus(player)["Move the marker to the cursor"] == "M"


def test_no_two_entries_of_a_screen_share_a_key_and_none_needs_ctrl_and_shift(seated, windows):
    editing = windows("me", "Kim")
    editing.click("New game", "Classic", "Play Evil")
    for player in (editing, seated(played(IN, None), "good")):
        keys = [key for key in keys_in_the_menus(player).values() if key]
        assert "Delete" in keys
        assert len(keys) == len(set(keys))
        assert [key for key in keys if "+Shift+" in key] == []


def test_controls_that_cannot_apply_are_not_shown(seated):
    sometimes = {"Wake it", "All together", "Take back", "Undo", "Suggest"}
    evil = seated(played(orders("H1", H1="1A2 1A3 1A4 1A5"), wakes=1, minion_move=1), "evil")
    assert not buttons(evil) & sometimes and not evil.find(ttk.Treeview)

    good = seated(played(IN, None, hero_move=2), "good")
    assert buttons(good) & sometimes == {"All together", "Suggest"}
    good.click_square("1G1")
    good.click_row(good.screen.orders.tree, "H4")
    good.click("Take back")
    assert {"Undo", "Send in (2)"} <= buttons(good)


def test_undo_and_redo_select_the_hero_whose_order_changed(seated):
    player = seated(played(IN, None), "good")
    for square in ("1C1", "1E1"):
        player.click_square(square)
    draft = player.screen.orders.draft
    for key, hero in (("Control-z", "H2"), ("Control-z", "H1"), ("Control-y", "H1"), ("Control-y", "H2")):
        player.press(key)
        assert draft.group == [hero] and player.screen.orders.tree.selection() == (hero,)


@pytest.mark.parametrize("clicked", ["Story", "Doorways", "Rolls", "‹"])
def test_after_a_click_on_a_tab_the_board_still_has_its_keys(seated, clicked):
    player = seated(played(IN, None), "good")
    player.button(clicked).focus_force()  # as a real click does
    player.click(clicked)
    player.press("End", "Down", "Down", "Return")
    assert player.screen.orders.draft.plan.move_of("H1").path[-1] == "1A3"


@pytest.mark.parametrize("enter", ["Return", "KP_Enter"])
def test_enter_on_a_button_presses_that_button_and_not_the_main_one(seated, enter):
    if enter == "KP_Enter" and sys.platform == "win32":
        pytest.skip("Windows reports both keys as Return")
    player = seated(played(IN, None), "good")
    player.click("Review and sign")
    player.button("Go back").focus_set()
    player.press(enter)
    assert not player.app.dialogs and player.screen.orders


def test_notes_take_the_letters_until_escape(seated):
    player = seated(played(IN, None), "good")
    player.click("Notes")
    assert player.root.focus_lastfor() is player.screen.story.notes.text
    player.press("n", "Escape", "n")
    assert player.screen.story.notes.get() == "n" and player.screen.orders.draft.selected == "H1"


def test_the_story_opens_at_its_end_and_its_lines_can_be_reached_by_keyboard(seated):
    player = seated(played(FIND_GREAT, *[WAIT] * 20, orders(M1="1E4 1E5")), "good")
    player.click("Story")
    text = player.screen.story.story.text
    assert text.yview()[0] > 0 and text.bbox("end - 2 chars")
    player.press("s", *["Up"] * 9)
    assert "Turn 1 of" in player.text() and text.tag_ranges("chosen")
    player.press(*["Down"] * 20)
    assert player.screen.board.cursor == "1E5"
    player.press("Escape")
    assert player.root.focus_lastfor() is player.screen.board and "Your orders" in player.text()


def test_a_turn_that_is_pasted_into_a_field_opens_and_other_text_goes_in(windows):
    player = windows("me")
    player.paste("Kim")
    player.paste(Letter(ready().game).chat_text().text)
    assert player.find(ttk.Entry)[0].get() == "Kim" and "The turn is here" in player.text()
    player.click("Continue")
    assert "invites you to play" in player.text()
    player.click("‹ Home", "New game")
    player.type("")
    player.paste(Letter(ready(seed=2).game).paste())
    assert "invites you to play" in player.text() and len(player.app.profile.game_ids()) == 2


@pytest.mark.parametrize("layout", ["ru", "gr"])
def test_shortcuts_work_on_a_russian_or_greek_keyboard(windows, other_screen, layout):
    other_screen()
    subprocess.run(["setxkbmap", layout], check=True)
    player = windows("me")

    def press(keycode, held=""):
        player.root.focus_lastfor().focus_force()
        player.root.update()
        player.root.focus_lastfor().event_generate(f"<{held}Key>", keycode=keycode)
        player.settle()

    for text in ("Ким", Letter(ready().game).paste()):
        player.root.clipboard_clear()
        player.root.clipboard_append(text)
        press(55, "Control-")  # where V is
    player.click("Continue", "Accept", "Take this party")
    press(57)  # N
    assert player.app.profile.settings().name == "Ким" and player.screen.orders.draft.selected == "H2"
    press(25, "Control-")  # W
    assert "My games" in player.text()
    player.close()


@pytest.mark.parametrize(
    ("system", "keysym", "number", "keycode", "name"),
    [
        ("win32", "??", 0, 86, "V"),
        ("win32", "Cyrillic_em", 0x6CD, 86, "V"),
        ("aqua", "Cyrillic_em", 0x6CD, 9 << 24 | 0x43C, "V"),
        ("aqua", "Greek_nu", 0x7ED, 45 << 24 | 0x3BD, "N"),
        ("x11", "z", 0x7A, 29, "Z"),  # A German keyboard has it where an American has Y.
        ("x11", "Delete", 0xFFFF, 119, "Delete"),
    ],
)
def test_a_key_of_another_alphabet_goes_by_its_place(system, keysym, number, keycode, name):
    assert key_name(SimpleNamespace(keysym=keysym, keysym_num=number, keycode=keycode), system) == name
