"""The keyboard and the menus, and double clicks."""

import subprocess
import sys
from tkinter import ttk
from types import SimpleNamespace

import pytest

from citadel_pbem.window.menus import key_name
from tests.helpers.defective_files import FIND_GREAT, IN, WAIT
from tests.helpers.doors import change_settings, chat_of, paste_of
from tests.helpers.plain_citadel import orders, played, ready


@pytest.fixture
def good(seated):
    return seated(played(IN, None), "good")


def keys_in_the_menus(player):
    """No two entries of a screen may share a key, and none may need both Ctrl and Shift."""
    keys = {
        name.partition(" (")[0]: menu.entrycget(index, "accelerator") or name.partition(" (")[2][:-1]
        for name, (menu, index) in player.menus().items()
    }
    used = list(filter(None, keys.values()))
    assert len(used) == len(set(used)) and not any("+Shift+" in key for key in used)
    return keys


def test_the_board_menu_has_the_keys_that_apply_and_they_work_from_there(good, seated):
    keys = keys_in_the_menus(good)
    assert [keys[name] for name in ("Select the next unit", "Change the leader", "Step back", "Level 4")] == [*"NL,4"]
    assert "Remove the marker" not in keys and "Wake it where it lies" not in keys
    for entry in ("Select the next unit", "Point at the next target", "Click at the cursor"):
        good.menu(entry)
    assert good.orders.actions[0].by == ("H2",)
    good.click("‹ Home")
    assert "Step back" not in keys_in_the_menus(good)
    good.click("New game", "Classic", "Play Evil")
    assert keys_in_the_menus(good)["Move the marker to the cursor"] == "M"
    assert "Change the leader" not in keys_in_the_menus(seated(played(FIND_GREAT), "evil"))


def test_a_turn_by_keyboard_alone(good):
    good.press("Down", "Down", "Return", "t", "Return", "b", "b", "n", "n", "Delete", "Delete", "e")
    good.press("Control-z", "Control-z", "Control-Y", "Control-Return")
    good.sees("H3 and H4 have no orders")
    good.press("h", "Return", "i")
    for _ in range(7):
        good.press("Tab")
        assert str(good.root.focus_lastfor()).startswith(str(good.app.dialogs[0]))
    good.press("Escape", "Control-Return", "Control-Return")
    assert good.clicks == 0 and good.newest_turn.comment == "h\ni"
    assert good.newest_turn.orders == orders("H4", {"1C1": "H2"}, 1, H1="1A2 1A3", H2="1B1")


def test_undo_and_redo_select_the_hero_whose_order_changed(good):
    good.click_square("1C1", "1E1")
    for key, hero in (("Control-z", "H2"), ("Control-z", "H1"), ("Control-y", "H1"), ("Control-Shift-Z", "H2")):
        good.press(key)
        assert good.selected == hero and good.units.selection() == (hero,)
    assert len(good.orders.actions) == 2


def test_the_board_keeps_its_keys_after_a_click_or_a_dialog(good):
    for clicked in ("Story", "Doorways", "Rolls", "‹", "Review and sign", "Details"):
        good.button(clicked).focus_force()  # as a real click does
        good.click(clicked)
        if good.app.dialogs:
            good.press("Escape")
        assert good.root.focus_lastfor() is good.board, clicked
    good.press("t", "Return")
    good.click_row("H3")
    good.press("t", "t", "Return", "Control-Return", "Control-Return")
    assert [action.search for action in good.newest_turn.orders.actions] == ["1C1", "1C3"]
    good.type("old@example.org")
    good.press("Control-a", "x")
    assert good.root.focus_lastfor().get() == "x"


@pytest.mark.skipif(sys.platform != "linux", reason="Only X11 can stand in for another system's modifiers.")
@pytest.mark.parametrize(("system", "modifier", "undo"), [("x11", "Alt", "Ctrl+Z"), ("aqua", "Control", "Cmd+Z")])
def test_a_key_with_a_modifier_of_the_system_is_left_alone(seated, monkeypatch, system, modifier, undo):
    monkeypatch.setattr("citadel_pbem.window.menus.system", lambda _: system)
    good = seated(played(IN, None), "good")
    good.press(f"{modifier}-Down", f"{modifier}-Return", f"{modifier}-n")
    assert (good.board.cursor, good.selected, good.app.dialogs) == ("1A1", "H1", [])
    good.press("Down", "Lock-Down", "Return")
    assert good.orders.moves[0].path[-1] == "1A3" and keys_in_the_menus(good)["Undo"] == undo


def test_enter_on_a_button_presses_that_button_and_not_the_main_one(good):
    for enter in ["Return"] if sys.platform == "win32" else ["Return", "KP_Enter"]:  # Windows reports both as Return.
        good.click("Review and sign")
        good.button("Go back").focus_set()
        good.press(enter)
        assert not good.app.dialogs and good.stored.turns == 3


def test_notes_take_the_letters_until_escape(good):
    good.click("Notes")
    good.press("n", "Escape", "n")
    assert good.stored.folder.notes() == "n" and good.selected == "H1"


def test_the_story_opens_at_its_end_and_its_lines_can_be_reached_by_keyboard(seated):
    player = seated(played(FIND_GREAT, *[WAIT] * 20, orders(M1="1E4 1E5")), "good")
    player.click("Story")
    assert player.story.yview()[0] > 0 and player.story.bbox("end - 2 chars")
    player.press("s", *["Up"] * 9)
    assert "Turn 1 of" in player.text() and player.story.tag_ranges("chosen")
    player.press(*["Down"] * 20)
    assert player.board.cursor == "1E5"
    player.press("Escape")
    assert player.root.focus_lastfor() is player.board and "Your orders" in player.text()


def test_a_turn_that_is_pasted_into_a_field_opens_and_other_text_goes_in(windows):
    player = windows("me")
    player.paste("Kim")
    player.paste(chat_of(ready().game))
    assert player.find(ttk.Entry)[0].get() == "Kim" and "The turn is here" in player.text()
    player.click("Continue")
    player.sees("invites you to play")
    player.click("‹ Home", "New game")
    player.type("")
    player.paste(paste_of(ready(seed=2).game))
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

    for text in ("Ким", paste_of(ready().game)):
        player.root.clipboard_clear()
        player.root.clipboard_append(text)
        press(55, "Control-")  # where V is
    player.click("Continue", "Accept", "Take this party")
    press(57)  # N
    assert player.app.profile.settings().name == "Ким" and player.selected == "H2"
    press(25, "Control-")  # W
    player.sees("My games")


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


def test_a_double_click_presses_only_what_was_aimed_at(kim):
    change_settings("me", send_by="text", backup_offered=True, app_link="https://example.org")
    kim.click("New game", "Classic")
    kim.double_click("Play Evil")
    assert not kim.setup.taken and "is a wall" not in kim.text()
    kim.click("Fill in the rest", "Review and sign")
    kim.double_click("Sign and copy")
    assert "It is copied" in kim.text() and not kim.app.dialogs
    # What lies under the pointer depends on the screen and its fonts, so here the second half is aimed.
    second = kim.button("From Downloads")
    kim.mouse(kim.button("Paste reply"), "<ButtonRelease-1>", 5, 5, rootx=500, rooty=500)
    second.state(["pressed"])
    kim.pace = 50
    kim.mouse(second, "<ButtonRelease-1>", 5, 5, rootx=500, rooty=500)
    kim.settle()
    assert not kim.app.dialogs
    kim.pace = 1000
    kim.click(second)
    kim.sees("Cannot read")
