"""Sending turns, the mail account, watching it, and backing up."""

import errno
import subprocess
import sys
from pathlib import Path
from tkinter import ttk

import pytest

from citadel_pbem import verify
from citadel_pbem.games.sending import usual_way
from citadel_pbem.profile.profile import Profile
from tests.helpers import returned_emails
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.doors import account_of, change_settings, listed, paste_of
from tests.helpers.mail_games import EVIL, GOOD, arrive, signed_turn_3
from tests.helpers.mail_servers import PASSWORD
from tests.helpers.plain_citadel import played, ready
from tests.helpers.window_driver import newest_saved, widgets_in

TURN_4 = played(IN, None, WAIT)


@pytest.fixture
def evil(seated):
    """Evil has nothing to decide in turn 3, and has not signed it yet."""
    return seated(played(IN), "evil")


@pytest.fixture
def watcher(cli, post, windows):
    """Evil's window on Home, which watches a mail account. Turn 3 is signed, and not sent yet."""
    signed_turn_3(cli, post)
    change_settings("evil", backup_offered=True, send_by="account")
    player = windows("evil")
    player.app.mail.use_password(account_of("evil"), PASSWORD)
    player.click("Watch for new turns")
    return player


def three_minutes_pass(player, clock):
    clock.advance(180_000)
    player.settle()


def controls(player):
    widgets = widgets_in(player.screen.send_panel)
    return [it.cget("text") for it in widgets if isinstance(it, ttk.Button | ttk.Menubutton)]


def account_fields(post, monkeypatch, password=PASSWORD):
    monkeypatch.setattr("certifi.where", lambda: post.authority)
    flags = post.account_flags("evil")
    return EVIL, password, flags[flags.index("--smtp") + 1], flags[flags.index("--imap") + 1]


def test_the_way_of_sending_is_asked_once_and_then_it_is_one_button(evil, choose_file, monkeypatch):
    opened = []
    for name in ("open_link", "open_path", "show_file"):
        monkeypatch.setattr(f"citadel_pbem.desktop.{name}", lambda it: opened.append(it) or len(opened) > 1)
    evil.click("Sign the reply", "Send")
    evil.sees("How do you send email?", "First choose")
    evil.send("Gmail", GOOD)
    evil.sees("No mail program or browser opened")
    choose_file("")
    evil.click("OK")
    evil.menu("Save it as a file")
    evil.click("‹ Home")
    evil.sees("Signed, not sent yet")
    evil.click("Open game")
    assert controls(evil) == ["More", "Send it with Gmail"]
    evil.click("Send it with Gmail")
    assert opened[1].startswith("https://mail.google.com/") and "good%40example.org" in opened[1]
    assert "BEGIN%20CITADEL%20TURN%203" in opened[1] and "is sent" not in evil.text()
    assert controls(evil) == ["More", "Paste reply", "From Downloads"]

    evil.menu("Send it again")
    evil.menu("Copy it as text")
    assert opened[2] == opened[1] and Profile.open("evil").settings().send_by == "gmail"
    assert "BEGIN CITADEL TURN 3" in evil.copied() and "It is copied" in evil.text()
    evil.menu("Send it another way")
    evil.send("A mail program")
    assert b"X-Unsent: 1" in opened[3].read_bytes()

    table = played(IN)
    table.game = evil.stored.game.copy()
    evil.paste(paste_of(table.play(orders=WAIT).game))
    evil.click("Sign and email the reply")
    assert not evil.app.dialogs and verify(opened[4].read_bytes())["turns"] == 5


def test_the_first_invitation_asks_for_a_link_and_later_ones_do_not(kim):
    kim.click("New game", "Classic", "Play Good")
    kim.sees("Where can your friend get this program?")
    kim.type("", "ask me")
    kim.send("Yahoo")
    kim.sees("not a web link")
    kim.type("", "example.org/citadel")
    kim.click("Copy it")
    assert "https://example.org/citadel" in kim.copied()
    kim.click("‹ Home", "New game", "Hunt", "Play Good")
    assert not kim.app.dialogs and "https://example.org/citadel" in kim.copied()


def test_a_copied_turn_can_be_copied_again_whole_or_as_a_reminder(evil, windows, monkeypatch):
    monkeypatch.setattr("citadel_pbem.desktop.show_file", lambda _: False)
    evil.root.clipboard_append("Something else")
    evil.click("Sign the reply")
    evil.send("Yahoo")
    short = evil.copied()
    evil.menu("Show the saved game")
    evil.sees("No file manager opened", newest_saved().name)
    evil.close()

    evil = windows("evil")
    evil.sees("Copied for you to send")
    evil.click("Copy it again")
    assert evil.copied() == short and "It is copied" in evil.text()
    monkeypatch.setattr("citadel_pbem.profile.state.now", lambda: "2001-01-01T00:00:00Z")
    evil.click("Open game")
    evil.menu("Send the whole game")
    assert len(evil.copied()) > 2000 > len(short)
    evil.click("Send a reminder")
    assert len(evil.copied()) > 2000


def test_the_backup_is_offered_once_and_kept_apart_and_moves_the_player(evil, windows, choose_file, monkeypatch):
    monkeypatch.setattr("tkinter.filedialog.asksaveasfilename", lambda **it: Path(it["initialdir"], it["initialfile"]))
    evil.click("Sign the reply")
    evil.send("Yahoo")
    evil.click_news("Back up…")
    evil.type("four plain words here", "four plain words")
    evil.click("Save the backup")
    evil.sees("the same passphrase in both")
    evil.type("four plain words here", field=1)
    evil.click("Save the backup")
    evil.sees("The backup is saved", "never send it")
    evil.click("OK")
    table = played(IN)
    table.game = evil.stored.game.copy()
    evil.open(table.play(orders=WAIT).file())
    evil.click("Sign and copy the reply")
    assert "It is copied" in evil.text() and evil.news() == ""

    Profile.open("laptop").secret_to_sign()
    moved = windows("laptop")
    choose_file("documents/SECRET-citadel-backup.json")
    moved.menu("Restore…")
    moved.type("four plain words here")
    moved.click("Restore")
    moved.open(table.file())
    moved.click("Sign")
    moved.sees("turn 3 is the newest that you sent")
    moved.click("I have not", "Not now")
    moved.sees("Turn 5 is signed")


def test_the_mail_account_in_the_window(evil, post, monkeypatch):
    evil.menu("Mail account…")
    evil.type("kim@outlook.com")
    evil.sees("only OAuth")
    for password, outcome in (("wrong", "refused the name or password"), (PASSWORD, "Both servers accept it")):
        evil.type(*account_fields(post, monkeypatch, password))
        evil.click("Test")
        evil.sees(outcome)
    evil.click("Save", "OK", "Sign the reply")
    evil.send("Let this program")
    evil.sees("Type your opponent's email address")
    post.drop = "before"
    evil.send("Let this program", GOOD)
    evil.sees("may not have gone")
    evil.click("OK")
    evil.sees("not sent yet")

    post.drop, post.delay = "", 0.5
    evil.click("Send it", "Send it", "Story", wait=False)
    assert evil.app.jobs.running and "Turn 1: Evil" in evil.text()  # It answers while it sends.
    evil.settle()
    post.delay = 0
    assert "Turn 3 is sent" in evil.text() and len(post.delivered) == 1
    assert controls(evil) == ["More", "Check mail"] and verify(newest_saved().read_bytes())["turns"] == 3
    evil.menu("Send it again")
    assert len({envelope.content for envelope in post.delivered}) == 2

    table = played(IN)
    table.game = evil.stored.game.copy()
    arrive(post, table.play(orders=WAIT), sender="new@example.org")
    evil.press("F5")
    evil.click("Look at it")
    evil.sees("Turn 4 is genuine and legal. Your move.", "Their turn came from")
    evil.click("Use it")
    assert evil.stored.address == "new@example.org" and "Their turn came from" not in evil.text()


def test_the_mail_account_is_the_way_of_sending_only_while_it_is_saved(evil, cli, post, monkeypatch):
    change_settings("evil", send_by="text", backup_offered=True)
    evil.click("Sign the reply")
    for answer, way, emails in (("Cancel", "text", 0), ("Save", "account", 1)):
        evil.menu("Send it another way")
        evil.send("Let this program", GOOD)
        evil.type(*account_fields(post, monkeypatch))
        evil.click(answer)
        assert (usual_way(Profile.open("evil")), len(post.delivered)) == (way, emails)
    evil.click("OK")
    evil.menu("Mail account…")
    evil.click("Remove the account")
    assert usual_way(Profile.open("evil")) is None


def test_another_profiles_account_can_be_saved_as_it_is_and_its_password_is_asked_once(cli, post, kim, choose_file):
    signed_turn_3(cli, post)
    choose_file("evil")
    kim.menu("Open another profile…")
    kim.menu("Mail account…")
    kim.click("Save", "Check mail")
    kim.type(PASSWORD)
    kim.click("Go on", "OK", "Check mail")
    assert kim.front.title == "Mail" and len(post.delivered) == 1


def test_check_mail_during_the_windows_own_round_waits_for_it(watcher, post, clock):
    post.delay = 0.5
    clock.advance(3000)
    watcher.click("Check mail")
    assert watcher.front.title == "Mail" and "Another copy" not in watcher.text() and len(post.delivered) == 1


def test_a_turn_that_is_on_its_way_when_the_window_closes_still_goes(screen, post, cli):
    signed_turn_3(cli, post)
    post.delay = 0.5
    program = f"""
from citadel_pbem.window import app
app.MailSession.password_for = lambda *_: {PASSWORD!r}
app.App.begin = lambda self, _: (self.run(app.Item.CHECK_MAIL), self.quit())
app.run_window("evil", None)"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert len(post.delivered) == 1 and listed(cli, "evil").status == "waiting"


def test_a_turn_that_bounces_twice_says_so_both_times(watcher, post, clock):
    watcher.click("Open game")
    three_minutes_pass(watcher, clock)
    for _ in range(2):
        watcher.sees("Turn 3 is sent", but_not=["came back"])
        post.deliver(EVIL, returned_emails.bounces(post.delivered[-1].content)["report"])
        three_minutes_pass(watcher, clock)
        watcher.sees("Turn 3 has bounced", "came back")
        assert watcher.news() == ""
        watcher.click("Check the address", "Send")


def test_what_arrives_is_announced_interrupts_nothing_and_goes_with_its_cause(watcher, post, clock):
    three_minutes_pass(watcher, clock)
    watcher.click("New game")
    arrive(post, TURN_4)
    with unwritable("evil", errno.EROFS):
        three_minutes_pass(watcher, clock)
    assert "read-only" in watcher.news()
    arrive(post, ready(seed=6))
    three_minutes_pass(watcher, clock)
    assert "read-only" not in watcher.news() and "Turn 4 is genuine" in watcher.news()
    assert "invites you" in watcher.news() and watcher.root.title().startswith("(2 games waiting)")
    watcher.sees("Your opponent")
    watcher.click_news("Look at it")
    watcher.sees("Turn 4 is genuine and legal. Your move.")


@pytest.mark.parametrize(("busy_with", "way_out"), [("Notes", "Escape"), ("What Good sees", "Control-g")])
def test_a_waiting_game_shows_the_reply_by_itself_unless_that_would_upset(watcher, post, clock, busy_with, way_out):
    watcher.click("Open game", busy_with)
    arrive(post, TURN_4)
    three_minutes_pass(watcher, clock)
    assert "Turn 4" in watcher.news() and "Turn 4" not in watcher.text()
    watcher.press(way_out)
    watcher.app.refresh()
    watcher.settle()
    assert "Turn 4 is genuine and legal. Your move." in watcher.text() and watcher.news() == ""
