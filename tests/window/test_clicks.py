"""No click gives an order that was not meant, and the screen tells how a game ends only when it has."""

from pathlib import Path
from tkinter import font, ttk

import pytest

from citadel_pbem.games.sending import usual_way
from citadel_pbem.mail.account import save_account
from citadel_pbem.profile.state import Delivery, Notice, NoticeKind
from citadel_pbem.rules import cards
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.typed import write_setup
from tests.helpers.defective_files import ARMY, FIND_GREAT, HOME, IN, ONE_WAY, TAKE, WAIT
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.mail_servers import PASSWORD
from tests.helpers.plain_citadel import SETUP, orders, played, ready, setup_with


def test_the_board_follows_through_a_doorway_only_once_the_order_has_been_seen(seated, clock):
    player = seated(played(ONE_WAY, None, orders("H2"), None, hero_move=12), "good")
    clock.advance(1000)
    board, draft = player.screen.board, player.screen.orders.draft
    player.click_row(player.screen.orders.tree, "H2")
    player.click_square("1E6")
    through = draft.plan.orders
    assert board.level == 1 and through.moves[0].path[-1] == "2G6"
    clock.advance_until(lambda: board.level == 2)
    player.click_at(board, *board.centre_of("1G5"))  # It was aimed at level 1.
    assert draft.plan.orders == through
    clock.advance(500)
    player.click_square("2G5")
    assert draft.plan.orders.moves[0].path[-1] == "2G5"


def test_the_board_stays_if_the_player_goes_on_before_it_follows(seated, clock):
    player = seated(played(ONE_WAY, None, orders("H2"), None, hero_move=12), "good")
    player.click_row(player.screen.orders.tree, "H2")
    player.click_square("1E6")
    player.click_square("1B2")
    clock.advance(5000)
    assert player.screen.board.level == 1


def test_evil_has_one_signing_button_in_one_place(seated):
    player = seated(played(FIND_GREAT, WAIT, orders(H1="1D2 1C2 1B2 1A2"), minion_move=1), "evil")
    (button,) = [it for it in player.find(ttk.Button) if "sign" in it.cget("text").lower()]
    place = button.winfo_geometry()
    player.click_square("1E3")
    player.click_square("1E4")
    assert (button.cget("text"), button.winfo_geometry()) == ("Review and sign…", place)


def test_what_good_sees_hides_a_sleeper_that_was_being_looked_at(seated):
    player = seated(played(IN, wakes=1), "evil")
    player.click_square("1C1")
    assert "still asleep" in player.text()
    player.click("What Good sees")
    assert player.screen.board.scene.faces["1C1"].kind == "face-down" and "Human" not in player.text()


def test_the_editor_tells_the_depth_marks_a_breach_and_signs_only_after_a_review(windows, choose_file):
    player = windows("me", "Kim")
    player.click("New game", "Hunt", "Play Evil")
    choose_file("s.json")
    Path("s.json").write_bytes(write_setup(setup_with(ARMY)))
    player.click("Load")
    assert "Rule 8" in player.text() and player.screen.board.marks.faults == ARMY.keys()
    Path("s.json").write_bytes(write_setup(setup_with({"1C3": None, "3C3": cards.TALISMAN})))
    player.click("Load")
    assert "2 doorways in" in player.text() and "9 games in 10" in player.text() and "ready" not in player.text()
    assert {letter for letter in player.text() if letter > "ÿ"} <= set("‹›“”…")  # A Tk without Xft garbles others.
    player.click("Review and sign")
    assert "9 games in 10" in player.text() and player.app.profile.game_ids() == []
    player.type("Good luck")
    player.click("Sign")
    assert player.screen.stored.game.turns[0].turn.comment == "Good luck"


def test_a_win_is_told_after_its_playback_in_large_type_at_the_main_entrance(windows, clock):
    table = played(TAKE, None, HOME)
    seat_profile("evil", table, "evil")
    player = windows("evil")
    player.watching = True
    Path("t.json").write_bytes(table.file())
    player.open("t.json")
    assert player.screen.playback.running
    assert not [words for words in ("You lose", "wins", "closing turn", "Looking back") if words in player.text()]
    clock.advance_until(lambda: not player.screen.playback.running)
    player.settle()
    (result,) = player.find(ttk.Label, "You lose")
    assert result.winfo_height() > 2 * player.app.theme.line and "Looking back" in player.text()
    clock.advance(1000)
    player.click("Sign the closing turn", "Not now")
    board = player.screen.board
    assert (board.cursor, board.scene.carried_out_at, board.scene.hiding_place) == ("1A1", "1A1", "")


def test_a_talisman_that_was_never_found_is_shown_where_it_lay(seated):
    board = seated(played(IN).play(resign=True), "good").screen.board
    assert board.cursor == board.scene.hiding_place == "1C3" and SETUP.cards["1C3"] == cards.TALISMAN


def test_evils_list_has_room_for_its_words(seated):
    player = seated(played(IN, wakes=1), "evil")
    tree, measure = player.screen.orders.tree, font.nametofont("TkDefaultFont", player.root).measure
    for column, words in enumerate(tree.item("1E3", "values")):
        assert measure(words) + 8 <= tree.column(column, "width"), words


def test_an_invitation_shows_a_notice_once(windows):
    table = ready()
    player = windows("me", "Kim", table.file())
    for text in ("", "It came in pieces."):
        if text:
            player.app.profile.post(Notice(NoticeKind.DAMAGED_TURN, text, table.game.id))
        player.app.refresh()
        player.settle()
    assert player.text().count("It came in pieces.") == 1 and "It came in pieces." not in player.news()


@pytest.mark.parametrize("saves", [False, True])
def test_the_mail_account_becomes_the_way_of_sending_only_once_it_is_saved(seated, post, monkeypatch, saves):
    monkeypatch.setenv("SSL_CERT_FILE", post.authority)
    player, flags = seated(played(IN), "evil"), post.account_flags("evil")
    player.app.profile.change_settings(send_by="text", backup_offered=True)
    player.click("Sign the reply")
    player.menu("Send it another way")
    player.send("Let this program", "good@example.org")
    for field, text in enumerate([flags[1], PASSWORD, flags[5], flags[7]]):
        player.type(text, field)
    player.click("Save" if saves else "Cancel")
    assert usual_way(player.app.profile) == ("account" if saves else "text")
    assert player.screen.stored.delivery == (Delivery.SENT if saves else Delivery.HANDED_OVER)
    save_account(player.app.profile, None, "")
    assert usual_way(player.app.profile) == (None if saves else "text")


def test_your_own_invitation_points_to_practice_and_a_second_profile(seated):
    player = seated(Table(terms=PRESETS["Classic"].terms).auto(1), "evil")
    assert "choose Practice, or open it in a second profile" in player.text()
