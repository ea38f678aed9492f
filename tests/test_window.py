"""Real windows, with mouse and key events. An exception in any callback fails the test."""

import json
import os
import time
import tkinter as tk
from pathlib import Path
from random import Random

import pytest

from citadel_pbem import bots, verify
from citadel_pbem.chain.form import read_turns
from citadel_pbem.chain.seat import Decision
from citadel_pbem.chain.verdict import check
from citadel_pbem.mail.letter import Letter
from citadel_pbem.play import desk
from citadel_pbem.profile.home import Profile
from citadel_pbem.rules import cards
from citadel_pbem.rules.terms import terms_with
from citadel_pbem.typed.files import read_setup, write_setup
from citadel_pbem.window import routes
from citadel_pbem.window.start import accept_drops
from tests.defects import CHEATS, DAMAGE, FIND_GREAT, HOME, IN, ONE_WAY, TAKE, WAIT
from tests.mail_servers import PASSWORD
from tests.plain_citadel import SETUP, orders, played, ready
from tests.screens import widgets_in
from tests.table import Table, cheated, seat_profile
from tests.test_letters import NASTY, nasty_table


@pytest.fixture
def seated(windows):
    """The window of one side, with the table's newest turn just opened."""

    def sit(table, side):
        seat_profile(side, table, side)
        return windows(side, arrived=table.file())

    return sit


def newest_saved():
    return max(Path("documents/Citadel").iterdir(), key=lambda path: path.stat().st_mtime_ns)


def take_turn(player, rng):
    """Whatever is due, with the strong player's ideas entered by hand."""
    if player.find(tk.ttk.Button, "Take this party"):
        player.click("Take this party")
    screen = player.screen
    if not screen.orders:
        return player.click("Sign and")
    position = screen.orders.plan.before
    idea = bots.strong_good.orders(position, rng) if screen.kept.side == "good" else bots.simple.evil_orders(position)
    player.give(idea or WAIT)
    player.click("Review and sign", "Sign and")


def test_a_whole_game_between_two_windows_and_a_rematch(windows, choose_file):
    evil, good, rng = windows("evil", "The Warlock"), windows("good", "Dawn Company"), Random(0)
    evil.click("New game", "Race", "Play Evil", "Fill in the rest", "Sign and save", "Just save it")
    choose_file(newest_saved())
    good.click("Open turn")
    assert "“The Warlock”" in good.text() and "Turn limit: 12 (usually 100)" in good.text()
    good.click("Accept")
    take_turn(good, rng)
    good.click("Just save it")
    sender, reader = good, evil
    while True:
        report = verify(newest_saved().read_bytes())
        choose_file(newest_saved())
        reader.press("Control-o")
        assert f"Turn {report['turns']} is genuine and legal." in reader.text()
        if report["audited"]:
            break
        take_turn(reader, rng)
        assert "ready for you to send" in reader.text()
        sender, reader = reader, sender
    assert ("You win" if report["winner"] == "good" else "You lose") in good.text()
    assert ("You win" if report["winner"] == "evil" else "You lose") in evil.text()
    assert good.screen.board.scene.faces == evil.screen.board.scene.faces
    assert good.screen.kept.game.position.found.cards
    assert all(face.kind != "face-down" for face in good.screen.board.scene.faces.values())
    assert "Rematch" in good.text() and "Rematch" not in evil.text()
    evil.click("I have sent it", "Rematch, as Good")
    assert evil.screen.kept.side == "good" and evil.screen.kept.game.terms == sender.screen.kept.game.terms


def test_six_clicks_from_first_start_to_a_saved_invitation(windows):
    player = windows("me")
    assert len(player.find(tk.ttk.Entry)) == 2
    player.type("Kim")
    player.click("Continue", "New game", "Play Evil", "Fill in the rest", "Sign and save", "Just save it")
    assert player.clicks == 6 and verify(newest_saved().read_bytes())["to_move"] == "good"


def test_five_clicks_from_first_start_to_a_first_practice_move(windows):
    player = windows("me", "Kim")
    player.click("Practice", "Play Good", "Take this party")
    assert "Hint:" in player.text()
    player.click_square(min(player.screen.board.marks.reach))
    assert player.clicks == 5 and player.screen.orders.plan.orders.moves
    player.click("Review and sign", "Sign and play")
    assert len(player.screen.kept.game.turns) == 3 and player.screen.orders
    assert Profile("me").secret() is None and Profile("me").game_ids() == []


@pytest.mark.parametrize("side", ["Good", "Evil"])
def test_a_whole_practice_game(windows, side):
    player, rng = windows("me", "Kim"), Random(0)
    player.click("Practice", "Strong", "More")
    player.type("3", field=6)
    player.click("Done", f"Play {side}")
    if side == "Evil":
        player.click("Fill in the rest", "Sign and play")
    while not player.screen.kept.game.audit:
        take_turn(player, rng)
    assert "The audit shows a legal set-up" in player.text()
    player.click("‹ Home")
    assert "Practice: You" in player.text()


def test_a_turn_by_keyboard_alone(seated):
    player = seated(played(IN, None), "good")
    player.press("Down", "Down", "Return", "n", "t", "Return", "b", "b", "e", "Control-z", "Control-Y")
    player.press("Control-Return")
    assert "H3 and H4 have nothing to do" in player.text()
    for _ in range(7):
        player.press("Tab")
        assert str(player.root.focus_lastfor()).startswith(str(player.front))
    player.front.focus_set()
    player.press("Return")
    assert player.clicks == 0
    assert player.screen.kept.game.turns[-1].turn.orders == orders("H4", {"1C1": "H2"}, 2, H1="1A2 1A3", H2="1B1")


def test_clicks_walk_join_in_explain_and_undo(seated):
    player = seated(played(FIND_GREAT, WAIT, orders("H3", H1="1D2 1C2 1B2"), WAIT, hero_move=7), "good")
    panel = player.screen.orders
    for square, why in (("1H3", "is a wall"), ("1H6", "steps away, and the limit is 7"), ("2A1", "No known way")):
        player.click_square(square)
        assert why in player.text()
    player.click_square("1E3")
    assert "sum" in player.text() and "to wound" in player.text() and "In 1 round: M1 dies" in player.text()
    player.click_row(panel.tree, "H3")
    player.click_square("1E3")
    assert "H3: sum 85, cannot wound" in player.text()
    assert panel.plan.orders.actions[0].by == ("H1", "H3") and len(player.screen.board.scene.trails) == 2
    player.click("Take back", "Undo", "Undo", "Undo")
    assert panel.plan.orders == WAIT


def test_a_click_finds_the_way_through_a_doorway_and_home_is_shown(seated):
    player = seated(played(ONE_WAY, None, orders("H2"), None, hero_move=12), "good")
    player.click_square("1A1")
    player.click_square("2G5")
    assert player.screen.orders.plan.orders.moves[0].path[-3:] == ("1E6", "2G6", "2G5")
    player.close()
    os.rename("good", "other")
    player = seated(played(TAKE, None), "good")
    assert player.screen.board.marks.way_home[-1] == "1A1"
    player.click_square("1A1")  # H2 stands there
    assert player.screen.orders.plan.after.ending


def test_news_rolls_replay_notes_and_exports(seated, choose_file, windows):
    table = played(FIND_GREAT, orders(act={"H1": "M1"}))
    player = seated(table, "good")
    assert "Turn 3 is genuine and legal. Your move." in player.text()
    assert "finds a great monster" in player.text() and "M1 attacks H1" in player.text()
    assert "roll" not in player.text()
    player.click("Rolls")
    assert player.text().count(": roll ") == 4
    player.click_square("1D1")
    draft = player.screen.orders.plan.orders
    player.click("|‹")
    assert "Turn 1 of 3" in player.text() and not player.screen.board.scene.units
    player.click_square("1B1")
    assert "earlier turn" in player.text()
    player.click("›", "›|", "Private notes")
    player.type("The alcove is a trick")
    choose_file("story.txt")
    player.menu("Export story as text…")
    assert Path("story.txt").read_text(encoding="utf-8").count(": roll ") == 2  # only what the file proves
    choose_file("board.png")
    player.menu("Export board as picture…")
    assert Path("board.png").read_bytes().startswith(b"\x89PNG")

    # A second copy of the program, with the first one never closed, is as good as a crash.
    again = windows("good")
    again.click("Open game", "Private notes")
    assert again.screen.orders.plan.orders == draft != WAIT and "The alcove is a trick" in again.text()
    again.click("Review and sign", "Sign and save", "Just save it")
    assert b"alcove" not in newest_saved().read_bytes()
    player.click("Review and sign", "Sign and save")
    assert "It is not your move" in player.text()


def test_evils_cards_are_marked_can_be_hidden_and_do_not_outlive_the_screen(seated):
    player = seated(played(IN), "evil")
    board = player.screen.board
    player.mouse(board, "<Motion>", *board.centre_of("1C3"))
    assert "1C3: The Talisman (face-down)" in player.text() and "Hidden from Good" in player.text()
    player.click("What Good sees")
    player.screen.refresh()
    assert {face.kind for face in player.screen.board.scene.faces.values()} == {"main", "face-down"}
    assert "The Talisman" not in player.text()
    player.click("What Good sees")
    old = list(widgets_in(player.screen))
    Path("other.json").write_bytes(Table(7).auto(4).file())
    player.open("other.json")
    assert "Watching" in player.text() and not any(widget.winfo_exists() for widget in old)
    assert not any(face.hidden for face in player.screen.board.scene.faces.values())


def test_the_set_up_editor(windows, choose_file):
    player = windows("me", "Kim")
    player.click("New game", "Play Evil")
    Path("s.json").write_bytes(write_setup(SETUP._replace(cards={}, main_entrance=None)))
    choose_file("s.json")
    player.click("Load")
    player.click_square("1A1")
    player.click("Monster")
    for square in ("2B1", "2A2", "2E3"):
        player.click_square(square)
    assert "280 points left" in player.text() and "seal off a pocket at 2A1" in player.text()
    assert player.screen.board.marks.faults == {"2A1"} and player.button("Sign").instate(["disabled"])
    player.drag("2A2", "3D4")
    assert player.screen.setup.cards["3D4"] == cards.MONSTER and not player.screen.board.marks.faults
    player.click_square("2E3", "<Button-3>")
    player.click("One-way doorway")
    player.click_square("1D4")
    player.click_square("1E4")
    assert "joins two levels" in player.text()
    player.click_square("4B2")
    assert player.screen.setup.cards.items() >= cards.doorway("1D4", "4B2", False).items()
    player.click("Change direction", "Undo", "Redo")
    assert player.screen.setup.cards.items() >= cards.doorway("4B2", "1D4", True).items()

    player.click("Maps", "›")
    Path("cave.txt").write_text("Cave\n" + "......\n" * 6)
    choose_file("cave.txt")
    player.click(player.find(tk.ttk.Button, "Load a map")[5])
    assert "not the six standard sheets" in player.text()
    player.click("Done")
    partial = player.screen.setup
    assert (partial.main_entrance, partial.levels[5].name, partial.cards["4B2"].to) == ("2A1", "Cave", "2D4")

    player.close()
    player = windows("me")
    player.click("Go on with your unsigned citadel")
    assert player.screen.setup == partial
    player.click("Fill in the rest")
    assert "keeps every rule" in player.text() and player.screen.setup.cards.items() >= partial.cards.items()
    player.press("Control-s")
    assert "secret" in player.text()
    choose_file("s.json")
    player.click("Choose where")
    assert read_setup(Path("s.json").read_bytes()) == player.screen.setup
    player.click("Sign and save", "‹ Home", "New game", "Play Evil", "Load", "Sign and save")
    assert "You used this layout" in player.text()


def test_choosing_the_other_face_of_a_sheet(windows):
    player = windows("me", "Kim")
    player.click("New game", "Play Evil", "Maps")
    other = "Crypt" if player.find(tk.ttk.Button, "✓ Labyrinth") else "Labyrinth"
    player.click(other)
    assert other in [level.name for level in player.screen.setup.levels] and "are the standard" in player.text()


def test_the_roster(windows):
    player = windows("me", "Kim", ready(good_points=60).file())
    assert "Good's points: 60 (usually 400)" in player.text() and "not the six standard" in player.text()
    player.click("Accept", "Remove this hero")
    assert player.button("Take this party").instate(["disabled"])
    player.click("25", "30")
    assert "5 points left" in player.text() and "only 1% of blows" in player.text()
    player.click("25")
    assert "the limit is 60" in player.text()
    player.click("Suggested party")
    player.type("Zoë")
    player.click("Take this party")
    player.click_square("1A3")
    player.click("‹ Heroes")
    player.type("Zoë II")
    player.click("Take this party", "Review and sign")
    player.type("Here I come")
    player.click("Sign and save")
    turn = player.screen.kept.game.turns[-1].turn
    assert (turn.heroes[0].name, turn.comment, turn.orders.moves[0].path[-1]) == ("Zoë II", "Here I come", "1A3")


def test_known_keys_new_keys_declining_and_bringing_back(seated):
    table = played(IN)
    player = seated(table, "good")
    again = Table(terms=terms_with(turn_limit=50)).play(setup=SETUP)
    for invitation, words in ((again, "played this key before, as"), (ready(seed=9), "with a different key")):
        Path("t.json").write_bytes(invitation.file())
        player.open("t.json")
        assert words in player.text() and "Fingerprint: " in player.text()
    player.click("Decline")
    assert len(player.screen.tree.get_children()) == 2
    player.click("Show games that are put away")
    player.click_row(player.screen.tree, invitation.game.id)
    player.click("Bring back")
    assert len(player.screen.tree.get_children()) == 3


def test_home_puts_waiting_games_on_top(windows):
    profile = seat_profile("me", played(IN), "good")
    desk.change_state(profile, played(IN).game.id, sent=2)
    player = windows("me", arrived=Table(4).forged(time="2020-01-01T00:00:00Z"))
    player.click("‹ Home")
    first, second = (player.screen.tree.item(row, "values") for row in player.screen.tree.get_children())
    assert (first[3], second[3]) == ("Invitation to answer", "Their move") and first[4].endswith(" days")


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
    assert "Good forfeits" in player.text() and "You win" in player.text() and "Rematch" in player.text()
    for square in ("1A2", "1B1"):
        Path("t.json").write_bytes(table.forged({"orders": orders(H1=square)}))
        player.open("t.json")
    assert "signed two versions of turn 4" in player.text()
    player.click("Switch to the other")
    assert player.screen.view.position.heroes["H1"].square == "1B1" and "Two versions" in player.text()


def test_an_illegal_set_up_forfeits_at_the_audit(seated):
    data = CHEATS["audit-no-talisman"][3]()
    table = Table()
    for signed in read_turns(data)[:2]:
        table.game.add(signed)
    player = seated(table, "good")
    Path("t.json").write_bytes(data)
    player.open("t.json")
    assert "There is no Talisman" in player.text() and "Evil forfeits" in player.text() and "You win" in player.text()


def test_resigning_asks_first_and_the_closing_turn_is_one_click(seated):
    player = seated(played(IN, None), "good")
    player.menu("Resign…")
    player.press("Return")
    player.click("Cancel")
    assert len(player.screen.kept.game.turns) == 3
    player.menu("Resign…")
    player.click("Resign")
    assert "You lose" in player.text() and "unconfirmed" in player.text()
    evil = seated(played(TAKE, None, HOME), "evil")
    evil.app.profile.change_settings(send_by="file")
    evil.click("Sign and save the closing turn")
    assert evil.clicks == 1 and verify(newest_saved().read_bytes())["audited"]


def test_the_ways_of_sending(seated, choose_file, monkeypatch):
    opened = []
    for name in ("open_link", "open_path", "show_file"):
        monkeypatch.setattr(f"citadel_pbem.window.outside.{name}", lambda it: opened.append(it) or len(opened) > 1)
    player = seated(played(IN), "evil")
    player.click("Sign and save the reply")
    choose_file("")
    player.click("Save as", "Mail program")
    assert "no mail program or browser opened" in player.text()
    player.click("OK", "‹ Home")
    assert "Signed, not sent yet" in player.text()
    player.click("Open game")
    player.type("good@example.org")
    player.click("No", "Gmail")
    assert opened[1].startswith("https://mail.google.com/") and "good%40example.org" in opened[1]
    assert verify(opened[2].read_bytes())["turns"] == 3 and "is sent" not in player.text()
    player.click("Send again", "Another way", "Mail program")
    assert opened[3] == opened[1] and b"X-Unsent: 1" in opened[5].read_bytes()
    player.click("Another way", "Copy as text", "I have sent it")
    assert verify(player.root.clipboard_get().encode())["turns"] == 3 and "Turn 3 is sent" in player.text()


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
    player.click("Save", "OK", "Sign and save the reply")
    player.type("good@example.org")
    post.drop = "before"
    player.click("Mail account")
    assert "may not have gone" in player.text()
    player.click("OK")
    assert "not sent yet" in player.text()

    post.drop, post.delay = "", 0.5
    player.click("Mail account", "Mail account", "Whole story", wait=False)
    assert player.app.jobs.running and "Turn 1: Evil" in player.text()  # It answers while it sends.
    player.settle()
    assert "Turn 3 is sent" in player.text() and len(post.delivered) == 1
    player.click("Send again")
    assert len({envelope.content for envelope in post.delivered}) == 2

    answer = desk.load(Profile("evil"), played(IN).game.id).game
    table = Table()
    table.game = answer
    post.deliver(flags[1], Letter(table.play(orders=WAIT).game).email().as_bytes())
    player.press("F5")
    player.click("Look at it")
    assert "Turn 4 is genuine and legal. Your move." in player.text()


def test_backing_up_and_moving_to_a_new_computer(seated, windows, choose_file):
    table = played(IN)
    player = seated(table, "good")
    player.click("Back up")
    player.type("four plain words here")
    player.type("four plain words here", 1)
    choose_file("backup.json")
    player.click("Save the backup")
    assert "The backup is saved" in player.text()

    Profile("laptop").secret_to_sign()
    moved = windows("laptop")
    moved.menu("Restore…")
    moved.type("four plain words here")
    moved.click("Restore")
    Path("t.json").write_bytes(table.play().file())
    moved.open("t.json")
    moved.click("Review and sign", "Sign and save")
    assert "turn 2 is the newest that you sent" in moved.text()
    moved.click("Yes, sign here")
    assert "Turn 4 is signed" in moved.text()


def test_the_opponents_text_runs_no_tcl(seated):
    player = seated(nasty_table(), "good")
    player.click("Whole story", "Details", "Cancel", "‹ Home")
    shown = player.screen.tree.item(player.screen.tree.get_children()[0], "values")[0]
    assert "[exit] $x {\\" in shown and "\u202e" in NASTY and "\u202e" not in shown
    player.click("Open game")
    assert "[exit] $x {\\" in player.text()


def test_our_own_bug_gets_a_dialog_and_a_log(seated, monkeypatch):
    player = seated(played(IN), "evil")
    monkeypatch.setattr("citadel_pbem.window.game.scene_of", lambda position, cards, events: {}[json.dumps(cards)])
    with pytest.raises(KeyError):
        player.click("‹")
    assert "our fault" in player.text()
    log = Path("evil/problems.log").read_text()
    assert "KeyError" in log and "talisman" not in log


def test_help_holds_the_rules_and_the_window_resizes(seated):
    player = seated(played(IN, None), "good")
    for entry, page, words in (("Rules", "rules", "House rulings"), ("Player's guide", "guide", "Keyboard")):
        player.menu(entry)
        (text,) = [it for it in widgets_in(player.root.children[page]) if isinstance(it, tk.Text)]
        assert words in text.get("1.0", "end") and "|" not in text.get("1.0", "end")
        player.root.children[page].destroy()
    assert player.root.winfo_rooty() + player.root.winfo_height() <= player.root.winfo_screenheight()
    before = player.screen.board.centre_of("1H6")
    player.root.geometry("980x600")
    player.settle()
    assert player.screen.board.centre_of("1H6") != before
    player.click_square("1C1")
    player.click("Review and sign", "Sign and save", "Just save it")


def test_home_lists_every_game_as_it_is_scrolled(windows):
    for _ in range(70):
        desk.start(Profile("me"), "good", Decision(terms_with(), name="Kim"))
    player = windows("me")
    player.press(*["Down"] * 69)
    assert len(player.screen.tree.get_children()) == 70


def test_the_demos_game_is_not_kept_and_home_is_the_real_first_start(windows):
    player = windows("me")
    routes.show_demo(player.app, check(played(TAKE, None, HOME, None).file()))
    player.press("Control-n")
    assert "Good wins" in player.text()
    player.click("‹ Home")
    assert "Welcome" in player.text() and Profile("me").game_ids() == []


def test_the_board_keeps_the_keys_after_a_click_or_a_dialog(seated):
    player = seated(played(IN, None), "good")
    player.click("Review and sign")
    player.press("Escape", "t", "Return")
    player.click_row(player.screen.orders.tree, "H2")
    player.press("t", "t", "Return", "Control-Return", "Control-Return")
    assert [action.search for action in player.screen.kept.game.turns[3].turn.orders.actions] == ["1C1", "1C3"]
    player.type("old@example.org")
    player.press("Control-a", "x")
    assert player.screen.sender.address.get() == "x"
