"""Playback, few clicks, waking and turns that arrive unattended, in real windows."""

import re
import tkinter as tk
from functools import partial

import pytest

from citadel_pbem.games.game import load, reloaded
from citadel_pbem.games.sending import mark_sent
from citadel_pbem.mail.account import stored_account
from citadel_pbem.mail.letter import Letter
from citadel_pbem.profile.profile import Profile
from tests.helpers.defective_files import FIND_GREAT, IN, WAIT
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.mail_games import arrive
from tests.helpers.mail_servers import PASSWORD
from tests.helpers.plain_citadel import SETUP, orders, played, ready
from tests.helpers.window_driver import widgets_in


def watch(windows, table, side, playback=True):
    seat_profile(side, table, side).change_settings(playback=playback)
    player = windows(side)
    player.watching = True
    player.root.clipboard_clear()
    player.root.clipboard_append(Letter(table.game).paste())
    player.press("Control-v")
    return player


def test_a_turn_plays_to_its_end_and_only_once(windows, clock):
    player = watch(windows, played(FIND_GREAT), "evil")
    screen, places = player.screen, set()
    while screen.playback.running:
        places.add((dict(screen.scoreboard.facts)["Evil's points found"], player.screenshot().tobytes()))
        clock.advance(200)
        player.settle()
    assert len(places) > 3 and {found for found, _ in places} == {"0 of 400", "50 of 400"}
    assert "Your orders" in player.text()
    player.screen.skip()
    player.click("‹ Home")
    tree = player.screen.tree
    x, y, *_ = tree.bbox(tree.get_children()[0])
    for sequence in ("<Button-1>", "<ButtonRelease-1>", "<Button-1>"):
        tree.event_generate(sequence, x=x + 5, y=y + 5, time=10**7)
    player.settle()
    assert player.screen.playback is None


def test_a_setting_turns_playback_off(windows):
    assert watch(windows, played(FIND_GREAT, WAIT), "good", playback=False).screen.playback is None


def evil_may_pass(windows):
    """Evil watches a turn after which the main button signs at once."""
    player = watch(windows, played(FIND_GREAT, WAIT, orders(H1="1D2 1C2 1B2 1A2"), minion_move=1), "evil")
    assert player.screen.playback.running and player.button("Pass and sign").cget("style") == "Main.TButton"
    return player


def turns_held(player):
    return reloaded(player.screen.stored).turns


@pytest.mark.parametrize("aimed_at", ["Pass and sign", "Suggest", "‹ Home", "Story", "‹"])
def test_a_click_that_skips_does_nothing_else_and_the_next_one_works(windows, aimed_at):
    player = evil_may_pass(windows)
    screen = player.screen
    player.click(aimed_at)
    assert not screen.playback.running and player.front is screen and turns_held(player) == 4
    assert screen.timeline.live and screen.story.page.get() == "News" and not screen.orders.draft.past
    player.click("Pass and sign")
    assert turns_held(player) == 5


def test_a_click_on_the_board_that_skips_gives_no_order(windows):
    player = watch(windows, played(FIND_GREAT, WAIT), "good")
    player.click_at(player.screen.board, *player.screen.board.centre_of("1A3"))
    assert not player.screen.playback.running and not player.screen.orders.draft.plan.orders.moves


def test_both_halves_of_a_double_click_only_skip(windows):
    player = evil_may_pass(windows)
    player.double_click("Pass and sign")
    assert not player.screen.playback.running and turns_held(player) == 4


def test_neither_the_wheel_nor_a_key_lets_a_quick_click_through_and_tapping_a_key_soon_works(windows):
    player = evil_may_pass(windows)
    player.mouse(player.screen.story.story.text, "<Button-5>" if tk.TkVersion < 9 else "<MouseWheel>", 5, 5)
    assert player.screen.playback.running
    player.pace = 40  # A click is four events, so these come about six to the second.
    player.press("space")
    player.click(*["Pass and sign"] * 8)
    assert not player.screen.playback.running and turns_held(player) == 4
    player.pace = 200
    player.press(*["comma"] * 4)
    assert not player.screen.timeline.live


@pytest.mark.parametrize(("milliseconds_later", "turns"), [(0, 4), (499, 4), (500, 5)])
def test_a_click_signs_nothing_until_half_a_second_after_the_end(windows, clock, milliseconds_later, turns):
    player = evil_may_pass(windows)
    clock.advance_until(lambda: not player.screen.playback.running)
    clock.advance(milliseconds_later)
    player.settle()
    button = player.button("Pass and sign")
    for sequence in ("<Enter>", "<Button-1>", "<ButtonRelease-1>"):
        player.mouse(button, sequence, 5, 5)
    player.settle()
    assert turns_held(player) == turns


def test_a_key_that_skips_does_nothing_else_even_if_it_is_held_down(windows):
    player = watch(windows, played(FIND_GREAT), "evil")
    player.press("Control_L")
    assert player.screen.playback.running
    player.pace = 25
    player.press(*["Control-Return"] * 40)
    assert not player.screen.playback.running and not player.app.dialogs and turns_held(player) == 2
    player.pace = 1000
    player.press("Control-Return")
    assert "A signed turn is final" in player.text()


def test_during_playback_the_way_forward_is_open_and_sleepers_stay_listed(windows, clock):
    player = watch(windows, played(FIND_GREAT, wakes=1), "evil")
    clock.advance_until(lambda: "Turn 2 of 2" in player.text())
    assert player.screen.playback.running and "1C1" in player.screen.orders.tree.get_children()
    player.click("›|")
    assert "Your orders" in player.text()


def test_a_line_of_the_story_shows_its_moment(seated):
    player = seated(played(FIND_GREAT, orders(M1="1E4 1E5")), "good")
    text = player.screen.story.story.text
    x, y, *_ = text.bbox(text.search("finds a great monster", "2.0"))
    player.click_at(text, x + 2, y + 2)
    board = player.screen.board
    assert board.cursor == "1E3" and [unit.square for unit in board.scene.units if unit.id == "M1"] == ["1E3"]
    assert player.screen.orders.tree.get_children() == ("H1", "H2")


def test_five_heroes_get_five_targets_and_the_turn_is_signed_in_seven_clicks(seated):
    player = seated(played(IN, None), "good")
    player.app.profile.change_settings(send_by="text")
    for square in ("1C1", "1E1", "1G1", "1C3", "1E3"):
        player.click_square(square)
    player.click("Review and sign", "Sign")
    assert player.clicks == 7 and len(player.screen.stored.game.turns[-1].turn.orders.actions) == 5


def test_evil_wakes_from_the_list_sees_the_odds_undoes_and_passes_after_a_review(seated):
    player = seated(played(orders("H1", H1="1B1"), wakes=1), "evil")
    player.click("What Good sees")
    assert "asleep" not in player.text()
    player.click("What Good sees")
    player.click_row(player.screen.orders.tree, "1C1")
    assert "Against H1: kills" in player.text() and player.screen.board.marks.reach
    player.click_square("1B1")
    assert "H1 dies" in player.text() and "Pass and sign" not in player.text()
    player.click("Undo", "Review and sign")
    assert "You pass up an attack: a minion could wake at 1·C1" in player.text()
    player.click("Sign")
    turn = player.screen.stored.game.turns[-1].turn
    assert (turn.number, turn.orders, bool(turn.wake)) == (3, WAIT, False)


def test_the_board_keeps_its_size_the_keys_survive_details_and_long_names_are_cut(seated):
    table = Table().play(setup=SETUP, name="W" * 60)
    player = seated(played(IN, None, table=table), "good")
    player.root.geometry("980x600")
    player.settle()
    assert re.search("Classic with “W{,30}…", player.text())
    player.click("Details")
    assert "This is your first game with this key" in player.text()
    player.press("Escape", "comma")
    assert "Turn 3 of 3" in player.text()
    corner = player.screen.board.centre_of("1H6")
    player.click("›", "Review and sign", "Sign", "Not now")
    assert "genuine" not in player.text() and player.screen.board.centre_of("1H6") == corner


def news(player):
    return " ".join(str(it.cget("text")) for it in widgets_in(player.app.news) if isinstance(it, tk.ttk.Label))


def test_turns_arrive_unattended_and_interrupt_no_orders(seated, post, cli):
    waiting = played(IN, table=ready(seed=0, turn_limit=50))
    mark_sent(load(seat_profile("good", waiting, "good"), waiting.game.id))
    cli("good", "account", *post.account_flags("good"))
    player = seated(played(IN, None), "good")
    player.app.watcher.stop()  # The test says when it looks.
    player.click("‹ Home", "Watch for new turns", "Open game")
    player.app.mail.use_password(stored_account(player.app.profile), PASSWORD)
    player.click_square("1C1")
    screen = player.screen
    post.deliver("good@example.org", *(Letter(it.game).email().as_bytes() for it in (waiting.play(), ready(seed=6))))
    player.app.watcher.tick()
    player.settle()
    assert player.screen is screen and not player.app.dialogs and screen.orders.draft.plan.has_orders("H1")
    assert all(words in news(player) for words in ("Turn 3 is genuine", "invites you"))
    player.app.refresh()
    player.settle()
    assert player.root.title().startswith("(3 games waiting)") and len(Profile.open("good").game_ids()) == 3


def test_a_waiting_game_shows_the_reply_by_itself_and_offers_a_reminder_after_a_week(seated, post, cli, monkeypatch):
    monkeypatch.setattr("citadel_pbem.profile.state.now", lambda: "2001-01-01T00:00:00Z")
    table = played(IN, None)
    player = seated(table, "evil")
    player.click("Send it")
    player.send("Yahoo")
    player.clear_news()
    short = player.root.clipboard_get()
    for again in (partial(player.menu, "Send the whole game"), partial(player.click, "Send a reminder")):
        player.root.clipboard_clear()
        again()
        assert len(player.root.clipboard_get()) > 2000 > len(short)
    player.app.watcher.stop()
    cli("evil", "account", *post.account_flags("evil"))
    player.app.mail.use_password(stored_account(player.app.profile), PASSWORD)
    player.app.profile.change_settings(watch_mail=True)
    arrive(post, table.play(orders=WAIT))
    player.click("Notes")
    player.type("Half a thought")
    player.app.watcher.tick()
    player.settle()
    assert "Turn 4" in news(player) and "Turn 4" not in player.text()
    player.screen.board.focus_set()
    player.app.refresh()
    player.settle()
    assert "Turn 4 is genuine and legal. Your move." in player.text() and news(player) == ""
