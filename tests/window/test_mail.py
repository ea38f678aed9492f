"""Opening, sending and backing up, in real windows."""

import os
import time
from pathlib import Path
from tkinter import ttk

import pytest

from citadel_pbem import verify
from citadel_pbem.chain.form import read_turns
from citadel_pbem.games.game import load
from citadel_pbem.games.receiving import take_in
from citadel_pbem.mail.letter import Letter
from citadel_pbem.profile.profile import Profile
from citadel_pbem.window.start import accept_drops
from tests.helpers.defective_files import CHEATS, DAMAGE, IN, WAIT
from tests.helpers.game_table import Table, cheated
from tests.helpers.mail_games import arrive, signed_turn_3
from tests.helpers.mail_servers import PASSWORD
from tests.helpers.named_games import NASTY, nasty_table
from tests.helpers.plain_citadel import PARTY, SHUT_IN, orders, played, ready
from tests.helpers.window_driver import newest_saved, widgets_in


def test_opening_by_paste_download_and_drop(windows):
    player = windows("me", "Kim")
    player.root.clipboard_clear()
    player.root.clipboard_append("> " + Letter(played(IN).game).paste())
    player.press("Control-v")
    assert "Turn 2 is genuine" in player.text()
    Path("downloads").mkdir()
    for age, (name, data) in enumerate(
        {"bill.json": b"{}", "a (1).json": played(IN, None).file(), "b.json": ready().file()}.items()
    ):
        Path("downloads", name).write_bytes(data)
        os.utime(Path("downloads", name), (time.time() - age,) * 2)
    player.click("‹ Home", "Open newest in Downloads")
    assert "Turn 3 is genuine" in player.text()
    Path("my turn {4}.json").write_bytes(played(IN, None, WAIT).file())
    accept_drops(player.app)
    handler = player.root.tk.call("bind", ".", "<<Drop>>").split()[0]
    player.root.tk.call(handler, (os.path.abspath("my turn {4}.json"),))
    player.settle()
    assert "Turn 4 is genuine" in player.text()


def test_bad_files_show_the_reason_and_the_last_good_position(windows):
    player = windows("me", "Kim", DAMAGE["cut-off"][2]())
    assert "It stops before its end" in player.text() and "Turn 3 of 3" in player.text()
    Path("t.json").write_bytes(CHEATS["past-enemy"][3]())
    player.open("t.json")
    assert "Turn 4 is illegal" in player.text() and len(player.screen.board.scene.units) == 3
    player.open("missing.json")
    assert "no such file" in player.text()


def test_forfeits_and_forks_say_who_did_what(seated):
    table = played(IN, None)
    player = seated(table, "evil")
    Path("t.json").write_bytes(cheated(table))
    player.open("t.json")
    assert "Good has forfeited" in player.text() and "You win" in player.text() and "Rematch" in player.text()
    Path("t.json").write_bytes(table.forged({"orders": orders(H1="1A2")}))
    player.open("t.json")
    assert "waive your win" in player.text()
    player.click("Play on")
    assert "You have waived your win" in player.text() and "You win" not in player.text()
    Path("t.json").write_bytes(table.forged({"orders": orders(H1="1B1")}))
    player.open("t.json")
    assert "signed two versions of turn 4" in player.text()
    assert player.screen.view.position.heroes["H1"].square == "1A2" and not player.app.dialogs


def test_of_two_people_who_accept_the_player_chooses_one(seated):
    player = seated(played(IN), "evil")
    other = ready()
    other.secrets["good"] = Table(1).secrets["good"]
    Path("t.json").write_bytes(other.play(orders=IN, heroes=PARTY, name="Kim").file())
    player.open("t.json")
    player.click("Switch to the other")
    assert player.screen.stored.opponent.name == "Kim"


def test_home_says_that_a_turn_was_only_copied_and_copies_it_again(seated, windows):
    player = seated(played(IN), "evil")
    player.click("Sign the reply")
    player.send("Yahoo")
    copied = player.root.clipboard_get()
    player.close()
    player = windows("evil")
    player.root.clipboard_clear()
    assert "Copied for you to send" in player.text()
    player.click("Copy it again")
    assert player.root.clipboard_get() == copied and "It is copied" in player.text()


def test_a_new_address_is_taken_in_one_click(seated, post, cli):
    table = signed_turn_3(cli, post)
    arrive(post, table.play(orders=WAIT), sender="new@example.org")
    cli("evil", "mail")
    player = seated(table, "evil")
    player.click("Use it")
    assert player.screen.stored.address == "new@example.org" and "Their turn came from" not in player.text()


def test_a_game_whose_evidence_is_damaged_shows_as_stopped_and_can_go_on(seated):
    table = played(IN, None)
    player = seated(table, "evil")
    for data in (cheated(table), table.play(orders=WAIT).file()):
        take_in(player.app.profile, data)
    next(Path("evil").rglob("illegal-4-*")).write_bytes(b"?")
    player.click("‹ Home")
    assert "Stopped by an illegal turn" in player.text()
    player.click("Open game")
    assert "Open its email again" in player.text() and "You lose" not in player.text()
    player.click("Play on anyway", "Play on")
    assert player.screen.stored.turns == 4


def test_the_window_asks_before_it_signs_a_talisman_that_stands_out(windows):
    player = windows("me", "Kim")
    player.click("New game", "Classic", "Play Evil")
    player.screen.draft.replace(SHUT_IN)
    player.press("Control-Return", "Control-Return")
    assert "Give your citadel away?" in player.text() and "The Talisman stands out" in player.text()
    player.click("Cancel")
    assert player.app.profile.game_ids() == []
    player.press("Control-Return", "Control-Return")
    player.click("Sign it anyway")
    assert len(player.app.profile.game_ids()) == 1


def test_an_illegal_set_up_forfeits_at_the_audit(seated):
    data = CHEATS["audit-no-talisman"][3]()
    table = Table()
    for signed in read_turns(data)[:2]:
        table.game.add(signed)
    player = seated(table, "good")
    Path("t.json").write_bytes(data)
    player.open("t.json")
    assert (
        "There is no Talisman" in player.text() and "Evil has forfeited" in player.text() and "You win" in player.text()
    )


def controls(player):
    return [
        it.cget("text") for it in widgets_in(player.screen.send_panel) if isinstance(it, ttk.Button | ttk.Menubutton)
    ]


def test_the_way_of_sending_is_asked_once_and_then_it_is_one_button(seated, choose_file, monkeypatch):
    opened = []
    for name in ("open_link", "open_path", "show_file"):
        monkeypatch.setattr(f"citadel_pbem.desktop.{name}", lambda it: opened.append(it) or len(opened) > 1)
    table = played(IN)
    player = seated(table, "evil")
    player.click("Sign the reply", "Send")
    assert "How do you send email?" in player.text() and "First choose" in player.text()
    player.send("Gmail", "good@example.org")
    assert "No mail program or browser opened" in player.text()
    choose_file("")
    player.click("OK")
    player.menu("Save it as a file")
    player.click("‹ Home")
    assert "Signed, not sent yet" in player.text()
    player.click("Open game")
    assert controls(player) == ["More", "Send it with Gmail"]
    player.click("Send it with Gmail")
    assert opened[1].startswith("https://mail.google.com/") and "good%40example.org" in opened[1]
    assert "BEGIN%20CITADEL%20TURN%203" in opened[1] and "is sent" not in player.text()
    assert controls(player) == ["More", "Paste reply", "From Downloads"]
    assert len([it for it in widgets_in(player.screen.send_panel) if isinstance(it, ttk.Label)]) == 1

    player.menu("Send it again")
    player.menu("Copy it as text")
    assert opened[2] == opened[1] and player.app.profile.settings().send_by == "gmail"
    assert "BEGIN CITADEL TURN 3" in player.root.clipboard_get() and "It is copied" in player.text()
    player.menu("Send it another way")
    player.send("A mail program")
    assert b"X-Unsent: 1" in opened[3].read_bytes()

    table.game = player.screen.stored.game.copy()
    player.paste(Letter(table.play(orders=WAIT).game).paste())
    player.click("Sign and email the reply")
    assert not player.app.dialogs and verify(opened[4].read_bytes())["turns"] == 5


def test_the_backup_is_offered_once(seated):
    table = played(IN)
    player = seated(table, "evil")
    player.click("Sign the reply")
    player.send("Yahoo")
    assert "backup" in player.news()
    player.close()
    table.game = player.screen.stored.game.copy()
    player = seated(table.play(orders=WAIT), "evil")
    player.click("Sign and copy the reply")
    assert "It is copied" in player.text() and "ack up" not in player.text() and player.news() == ""


def test_the_mail_account_in_the_window(seated, post, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", post.authority)
    player, flags = seated(played(IN), "evil"), post.account_flags("evil")
    player.menu("Mail account…")
    player.type("kim@outlook.com")
    assert "only OAuth" in player.text()
    for field, text in enumerate([flags[1], "wrong", flags[5], flags[7]]):
        player.type(text, field)
    player.click("Test")
    assert "refused the name or password" in player.text()
    player.type(PASSWORD, 1)
    player.click("Test")
    assert "Both servers accept it" in player.text()
    player.click("Save", "OK", "Sign the reply")
    player.send("Let this program")
    assert "Type your opponent's email address" in player.text()
    post.drop = "before"
    player.send("Let this program", "good@example.org")
    assert "may not have gone" in player.text()
    player.click("OK")
    assert "not sent yet" in player.text()

    post.drop, post.delay = "", 0.5
    player.click("Send it", "Send it", "Story", wait=False)
    assert player.app.jobs.running and "Turn 1: Evil" in player.text()  # It answers while it sends.
    player.settle()
    assert "Turn 3 is sent" in player.text() and len(post.delivered) == 1
    assert controls(player) == ["More", "Check mail"] and verify(newest_saved().read_bytes())["turns"] == 3
    player.menu("Send it again")
    assert len({envelope.content for envelope in post.delivered}) == 2

    answer = load(Profile.open("evil"), played(IN).game.id).game
    table = Table()
    table.game = answer
    post.deliver(flags[1], Letter(table.play(orders=WAIT).game).email().as_bytes())
    player.press("F5")
    player.click("Look at it")
    assert "Turn 4 is genuine and legal. Your move." in player.text()


def test_backing_up_and_moving_to_a_new_computer(seated, windows, choose_file):
    table = played(IN)
    player = seated(table, "good")
    player.menu("Back up")
    player.type("four plain words here")
    player.type("four plain words here", 1)
    choose_file("backup.json")
    player.click("Save the backup")
    assert "The backup is saved" in player.text()

    Profile.open("laptop").secret_to_sign()
    moved = windows("laptop")
    moved.menu("Restore…")
    moved.type("four plain words here")
    moved.click("Restore")
    Path("t.json").write_bytes(table.play().file())
    moved.open("t.json")
    moved.click("Review and sign", "Sign")
    assert "turn 2 is the newest that you sent" in moved.text()
    moved.click("I have not", "Not now")
    assert "Turn 4 is signed" in moved.text()


def test_the_opponents_text_runs_no_tcl(seated):
    player = seated(nasty_table(), "good")
    player.click("Story", "Details", "Cancel", "‹ Home")
    shown = player.screen.tree.item(player.screen.tree.get_children()[0], "values")[0]
    assert "[exit] $x" in shown and "\u202e" in NASTY and "\u202e" not in shown
    player.click("Open game")
    assert "[exit] $x {\\" in player.text()


def test_a_double_click_presses_only_what_was_aimed_at(windows):
    player = windows("me", "Kim")
    player.app.profile.change_settings(send_by="text", backup_offered=True, app_link="https://example.org")
    player.click("New game", "Classic")
    player.double_click("Play Evil")
    assert not player.screen.draft.setup.taken and "is a wall" not in player.text()
    player.click("Fill in the rest", "Review and sign")
    player.double_click("Sign and copy")
    assert "It is copied" in player.text() and not player.app.dialogs
    # What lies under the pointer depends on the screen and its fonts, so here the second half is aimed.
    first, second = player.button("Paste reply"), player.button("From Downloads")
    for pace, widget in ((1000, first), (50, second)):
        player.pace = pace
        if widget is second:
            widget.state(["pressed"])
        player.mouse(widget, "<ButtonRelease-1>", 5, 5, rootx=500, rooty=500)
    player.settle()
    assert not player.app.dialogs
    player.pace = 1000
    player.click(second)
    assert "Cannot read" in player.text()


@pytest.mark.parametrize(
    ("way", "words"),
    [("", "Sign the reply"), ("text", "Sign and copy the reply"), ("gmail", "Sign and email the reply")],
)
def test_the_sign_button_says_what_follows(seated, way, words):
    player = seated(played(IN), "evil")
    player.app.profile.change_settings(send_by=way)
    player.click("‹ Home", "Open game")
    assert player.button("Sign").cget("text") == words


def test_show_file_says_so_when_nothing_opens(seated, monkeypatch):
    monkeypatch.setattr("citadel_pbem.desktop.show_file", lambda _: False)
    player = seated(played(IN), "evil")
    player.click("Sign the reply")
    player.send("Yahoo")
    player.menu("Show the saved game")
    assert "No file manager opened" in player.text() and newest_saved().name in player.text()


def test_a_backup_is_not_offered_a_place_among_the_turns(seated, monkeypatch):
    monkeypatch.setattr("tkinter.filedialog.asksaveasfilename", lambda **it: Path(it["initialdir"], it["initialfile"]))
    player = seated(played(IN), "evil")
    player.click("Sign the reply")
    player.send("Yahoo")
    player.click(next(it for it in widgets_in(player.app.news) if "Back up…" in str(it.configure().get("text"))))
    for field in (0, 1):
        player.type("some words", field)
    player.click("Save the backup")
    assert "never send it" in player.text() and Path("documents/SECRET-citadel-backup.json").is_file()
