"""Opening turns, sound, illegal and damaged, and the notices that they leave."""

import os
import re
import time
from pathlib import Path

import pytest

from citadel_pbem.chain.form import read_turns
from citadel_pbem.chain.verdict import check
from citadel_pbem.mail.letter import Letter
from citadel_pbem.picture.poster import poster_png
from citadel_pbem.profile.state import Notice, NoticeKind
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.window.opening import accept_drops
from tests.helpers.defective_files import CHEATS, DAMAGE, FIND_GREAT, IN, WAIT
from tests.helpers.doors import fetched, paste_of
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.named_games import nasty_table
from tests.helpers.plain_citadel import PARTY, orders, played, ready

CUT_OFF = b'{"format": "citadel-pbem", "t'


def marked_in_help(player):
    text = player.help_text("rules")
    assert text.bbox(text.tag_ranges("found")[0])
    return text.get(*text.tag_ranges("found"))


def test_opening_by_paste_and_download(kim, choose_file):
    kim.paste("> " + paste_of(played(IN).game))
    kim.sees("Turn 2 is genuine")
    Path("downloads").mkdir()
    files = {"bill.json": b"{}", "a (1).json": played(IN, None).file(), "b.json": ready().file()}
    for age, (name, data) in enumerate(files.items()):
        Path("downloads", name).write_bytes(data)
        os.utime(Path("downloads", name), (time.time() - age,) * 2)
    kim.click("‹ Home", "Open newest in Downloads")
    kim.sees("Turn 3 is genuine")
    choose_file("missing.json")
    kim.menu("Open turn")
    kim.sees("no such file")


@pytest.mark.parametrize("library_loads", [True, False])
def test_dropping_a_file_works_wherever_home_offers_it(kim, monkeypatch, library_loads):
    def missing(_):
        raise RuntimeError("Unable to load tkdnd library.")

    if not library_loads:
        monkeypatch.setattr("tkinterdnd2.TkinterDnD.require", missing)
    kim.app.takes_drops = accept_drops(kim.app)
    kim.menu("Home")
    script = kim.root.bind("<<Drop>>")
    assert ("You can drop" in kim.text()) == bool(script) and (library_loads or not script)
    if script:  # tkdnd has no build for Tk 9 on an Intel Mac.
        Path("my turn {2}.json").write_bytes(played(IN).file())
        kim.root.tk.eval(script.replace("%D", "{{my turn {2}.json} other.json}"))
        kim.settle()
        kim.sees("Turn 2 is genuine")


def test_bad_files_of_other_peoples_games_show_the_reason_and_the_board(windows):
    player = windows("me", "Kim", DAMAGE["cut-off"][2]())
    player.sees("It stops before its end", "Turn 3 of 3")
    player.open(CHEATS["wake-talisman"][3]())
    player.sees("A refused turn", "You have no copy of this game")
    assert player.board.scene.faces["1C3"].kind == "talisman" and player.board.marks.ringed == ["1C3"]
    player.open(CHEATS["square-shared"][3]())  # An illegal invitation has no board.
    player.click("Read the rule")
    assert "one to a square" in marked_in_help(player)


def test_an_illegal_move_is_drawn_named_linked_exported_and_there_again_next_time(seated, choose_file):
    table = played(FIND_GREAT, WAIT)
    data = table.forged(orders=orders(H1="1D2 1D3 1D4"))
    player = seated(table, "evil")
    player.open(data)
    for _ in range(2):
        marks = player.board.marks
        assert (marks.route, marks.bad_step, marks.ringed) == (["1E2", "1D2", "1D3", "1D4"], 3, ["1D4"])
        player.sees("You play Evil", "Turn 4: illegal", "at step 3", "You win")
        player.click("‹ Home", "Open game")
    player.click("‹")
    assert "Turn 3 of 3" in player.text() and not player.board.marks.route
    player.click("›")
    assert player.board.marks.route

    choose_file("cheat.png")
    player.click("Save a picture")
    assert Path("cheat.png").read_bytes() == poster_png(table.game.public_view(), check(data))  # None of Evil's cards.
    player.click_label("The rule: A step beside an enemy")
    assert "A step that ends adjacent to an enemy ends the move" in marked_in_help(player)
    player.menu("Smaller text")
    assert "A step that ends adjacent" in marked_in_help(player)
    player.click("Details")
    player.sees("evidence")


def test_a_damaged_file_leaves_the_player_in_their_seat_with_their_orders(seated):
    player = seated(played(IN, None), "good")
    player.click_square("1C1")
    later, given = played(IN, None, WAIT, None), player.orders
    changed = later.file().replace(b'"number": 5', b'"number": 6')
    for data in (later.file()[:-200], changed, Letter(later.game).turn_file(short=True), later.file()[:200]):
        player.open(data)
        assert "ask for" in player.text().lower()
        if player.app.dialogs:
            player.click("OK")
        assert "You play Good" in player.text() and player.orders == given


def test_forfeits_and_forks_say_who_did_what(seated):
    table = played(IN, None)
    player = seated(table, "evil")
    player.open(cheated(table))
    player.sees("Good has forfeited", "You win", "Rematch")
    player.open(table.forged({"orders": orders(H1="1A2")}))
    player.sees("waive your win")
    player.click("Play on")
    player.sees("You have waived your win", but_not=["You win"])
    player.open(table.forged({"orders": orders(H1="1B1")}))
    player.sees("signed two versions of turn 4")
    assert player.stored.game.position.heroes["H1"].square == "1A2" and not player.app.dialogs


def test_an_illegal_set_up_forfeits_at_the_audit(seated):
    data, table = CHEATS["audit-no-talisman"][3](), Table()
    for signed in read_turns(data)[:2]:
        table.game.add(signed)
    player = seated(table, "good")
    player.open(data)
    player.sees("There is no Talisman", "Evil has forfeited", "You win")


def test_a_game_whose_evidence_is_damaged_shows_as_stopped_and_can_go_on(seated):
    table = played(IN, None)
    player = seated(table, "evil")
    fetched("evil", cheated(table))
    fetched("evil", table.play(orders=WAIT).file())
    next(Path("evil").rglob("illegal-4-*")).write_bytes(b"?")
    player.click("‹ Home")
    player.sees("Stopped by an illegal turn")
    player.click("Open game")
    player.sees("Open its email again", but_not=["You lose"])
    player.click("Play on anyway", "Play on")
    assert player.stored.turns == 4


def test_of_two_people_who_accept_the_player_chooses_one(seated):
    player, other = seated(played(IN), "evil"), ready()
    other.secrets["good"] = Table(1).secrets["good"]
    player.open(other.play(orders=IN, heroes=PARTY, name="Kim").file())
    player.click("Switch to the other")
    assert player.stored.opponent.name == "Kim"


def test_your_own_invitation_points_to_practice_and_a_second_profile(seated):
    player = seated(Table(terms=PRESETS["Classic"].terms).auto(1), "evil")
    player.sees("choose Practice, or open it in a second profile")


def test_the_opponents_text_runs_no_tcl(seated):
    player = seated(nasty_table(), "good")
    player.click("Story", "Details", "Cancel", "‹ Home")
    player.sees("[exit] $x", but_not=["\u202e"])
    player.click("Open game")
    player.sees("[exit] $x {\\")


def test_an_invitation_shows_a_notice_once(kim):
    kim.open(ready().file())
    kim.app.profile.post(Notice(NoticeKind.DAMAGED_TURN, "It came in pieces.", ready().game.id))
    kim.app.refresh()
    kim.settle()
    assert kim.text().count("It came in pieces.") == 1 and kim.news() == ""


def test_every_notice_can_be_reached_on_home_and_stays_until_it_is_dismissed(windows):
    tables = [played(IN, None, turn_limit=limit) for limit in range(10, 15)]
    for table in tables:
        seat_profile("evil", table, "evil")
        fetched("evil", CUT_OFF, game=table.game.id[:8])
    player = windows("evil")
    player.resize()
    seen = player.text()
    for _ in range(2):
        player.click("3 more notices")
        seen += player.text()
    assert len(set(re.findall(r"(\w[\w ]* with .*\(.*\)): An email from “” could not", seen))) == 5
    assert not any(table.game.id[:8] in seen for table in tables)
    player.click("Look")
    player.sees("stops before its end", "You play Evil")
    player.click("×")
    player.sees(but_not=["stops before its end"])
    player.click("‹ Home")
    player.sees("2 more notices")
