"""Home, new games, invitations, the set-up editor and the roster."""

from pathlib import Path
from tkinter import ttk

from citadel_pbem import verify
from citadel_pbem.chain.verdict import check
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules import cards
from citadel_pbem.rules.terms import PRESETS, changed_terms
from citadel_pbem.typed import read_setup, write_setup
from tests.helpers.defective_files import ARMY, HOME, IN, TAKE
from tests.helpers.doors import change_settings, note_as_sent
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.other_terms import terms_with
from tests.helpers.plain_citadel import SETUP, SHUT_IN, played, ready, setup_with
from tests.helpers.window_driver import newest_saved

CLASSIC, HUNT = PRESETS["Classic"].terms, PRESETS["Hunt"].terms


def test_nine_clicks_from_first_start_to_a_copied_invitation(windows):
    player = windows("me")
    player.type("Kim", "kim@example")
    player.press("Return")
    player.sees("lack its ending")
    assert Profile.open("me").settings().name == ""
    player.press("Escape")
    player.type("Kim", "")
    player.click("Continue", "New game", "Classic", "Play Evil", "Fill in the rest", "Review", "Sign")
    player.send("Yahoo")
    assert player.clicks == 9 and verify(newest_saved().read_bytes())["to_move"] == "good"


def test_five_clicks_from_first_start_to_a_first_practice_move(seeded, kim):
    kim.click("Practice", "Play Good", "Take this party")
    assert "Hint:" in kim.text() and kim.stored.game.terms == CLASSIC
    assert kim.button("Sign and play").instate(["disabled"])
    marks = kim.board.marks
    kim.click_square(min(at for at in marks.reach or marks.targets if at[0] == marks.selected[0]))
    assert kim.clicks == 5
    kim.click("Sign and play")
    assert kim.stored.turns == 3 and kim.screen.orders
    assert Profile.open("me").secret() is None and Profile.open("me").game_ids() == []


def test_the_demos_game_is_not_kept_and_home_is_the_real_first_start(windows):
    player = windows("me", arrived=check(played(TAKE, None, HOME, None).file()))
    player.press("Control-n")
    player.sees("Good wins")
    player.click("‹ Home")
    assert "Welcome" in player.text() and Profile.open("me").game_ids() == []


def test_new_game_offers_classic_and_hunt_and_chooses_neither(kim):
    kim.click("New game")
    kim.sees("Classic: about 40 emails", "Hunt: about 40 emails", "four turns of five", "decisions, choose Hunt.")
    assert all(kim.button(name).instate(["disabled"]) for name in ("Play Good", "Play Evil", "Change the terms"))
    kim.click_label("Classic with a house variant")
    kim.click("Change the terms")
    kim.type("400")
    kim.click("Done")
    kim.click_label("Classic with a house variant")
    kim.sees("Good's points: 400 (Hunt has 370)")
    kim.click("Play Good")
    assert kim.stored.game.terms == changed_terms(HUNT, good_points=400)


def test_new_game_offers_past_opponents_and_two_games_against_one_differ_by_name(seated):
    player = seated(played(IN, None, table=Table().play(setup=SETUP, email="evil@example.org")), "good")
    first = player.text()
    change_settings("good", send_by="text")
    player.click("‹ Home", "New game", "Hunt")
    (choice,) = player.find(ttk.Combobox)
    assert choice.cget("values") == ("“The Warlock” <evil@example.org>",)
    choice.current(0)
    player.click("Play Good")
    assert player.stored.address == "evil@example.org" and "Run anyway" not in player.copied()
    assert "Classic with “The Warlock” (" in first and "Hunt with “The Warlock” (" in player.text()
    player.click("‹ Home")
    player.sees("Classic, ", "Hunt, ")
    assert not any(game_id[:8] in first + player.text() for game_id in player.rows())


def test_a_second_invitation_as_evil_asks_first(kim):
    for address in ("lee@example.org", "zoe@example.org"):
        kim.menu("New game")
        kim.click("Classic")
        kim.type(address)
        kim.click("Play Evil")
    kim.sees("lee@example.org")
    kim.click("Replace it", "Fill in the rest", "Review", "Sign")
    assert kim.stored.address == "zoe@example.org"


def test_an_invitation_says_what_each_side_does_and_offers_practice_on_its_terms(seeded, kim):
    kim.open(Table(terms=CLASSIC, first="good").auto(1).file())
    kim.sees("You play Evil", "Classic: about 40 emails", "four turns of five")
    kim.click("Decline")
    invitation = Table(terms=HUNT).auto(1)
    kim.open(invitation.file())
    kim.sees("You play Good", "carry it out", "They play Evil", "hide the")
    kim.click("Practice first", "Take this party")
    assert (kim.stored.is_practice, kim.stored.side, kim.stored.game.terms) == (True, "good", HUNT)
    kim.click("‹ Home", "Open game", "Accept", "Take this party")
    assert kim.stored.game.id == invitation.game.id and "Hint: " in kim.text()


def test_known_keys_new_keys_declining_and_bringing_back(seated):
    player = seated(played(IN), "good")
    again = Table(terms=terms_with(turn_limit=50)).play(setup=SETUP)
    for invitation, words in ((again, "played this key before, as"), (ready(seed=9), "with a different key")):
        player.open(invitation.file())
        player.sees(words, "fingerprint is ")
    player.click("Decline")
    assert len(player.rows()) == 2
    player.click("Show games that are put away")
    player.click_row(invitation.game.id)
    player.click("Bring back")
    assert len(player.rows()) == 3 and "put away" not in player.text()


def test_home_puts_waiting_games_on_top(windows):
    seat_profile("me", played(IN), "good")
    note_as_sent("me")
    player = windows("me", arrived=Table(4).forged(time="2020-01-01T00:00:00Z"))
    player.click("‹ Home")
    first, second = (player.screen.tree.item(row, "values") for row in player.rows())
    assert (first[3], second[3]) == ("Invitation to answer", "Their move") and first[4] == "just now"


def test_home_lists_games_as_it_is_scrolled_keeps_its_choice_and_news_covers_nothing(windows):
    for limit in range(10, 50):
        seat_profile("me", Table(terms=terms_with(turn_limit=limit), first="good").play(), "good")
    player = windows("me")
    player.resize()
    player.click("Put away", "Show games that are put away")
    assert len(player.rows()) < 40
    player.screen.tree.focus_set()
    player.press(*["Down"] * 39)
    last = player.rows()[39]
    player.app.refresh()
    player.app.news.add("Something has happened.")
    player.settle()
    assert len(player.rows()) == 40 and player.screen.tree.selection() == (last,) and player.cut_off() == []
    assert player.app.news.winfo_y() + player.app.news.winfo_height() <= player.screen.winfo_y()


def load(player, choose_file, setup):
    choose_file("s.json")
    Path("s.json").write_bytes(write_setup(setup))
    player.click("Load")


def test_the_editor_says_what_each_marker_does_on_these_terms(seeded, kim):
    kim.click("New game", "Hunt", "Play Evil")
    for tool, words in (
        ("Main Entrance", "They walk 15 steps a turn"),
        ("Talisman", "Good has 100 turns"),
        ("Two-way", "from either end"),
        ("One-way", "never back"),
        ("Monster", "Once found or woken, it walks 15 steps a turn"),
        ("Great monster", "It has 8 wound points"),
        ("Pitfall", "It deals 3 wounds to the leading hero, which halves"),
    ):
        kim.click(tool)
        kim.sees(words)
    kim.click("Fill in the rest")
    kim.click_square(next(at for at, card in kim.setup.cards.items() if card == cards.SINKHOLE))
    kim.sees("It deals 5 wounds", "turns of walking")


def test_the_set_up_editor(seeded, kim, windows, choose_file):
    kim.click("New game", "Classic", "Play Evil")
    load(kim, choose_file, SETUP._replace(cards={}, main_entrance=None))
    kim.click_square("1A1")
    kim.click("Monster")
    kim.click_square("2B1", "2A2", "2E3")
    kim.sees("330 points left", "pocket at 2·A1")
    assert kim.board.marks.faults == {"2A1", "2B1", "2A2"} and kim.button("Review").instate(["disabled"])
    kim.drag("2A2", "3D4")
    assert kim.setup.cards["3D4"] == cards.MONSTER and not kim.board.marks.faults
    kim.click_square("2E3", press="<<ContextMenu>>")
    kim.click("Two-way doorway")
    kim.click_square("1D4")
    assert kim.board.scene.faces["1D4"].kind == "two-way" and "2E3" not in kim.setup.cards
    assert kim.board.scene.describe("1D4").endswith("A doorway with no far end yet.")
    kim.click("One-way doorway")
    assert kim.board.scene.faces["1D4"].kind == "one-way"
    kim.click_square("1E4")
    kim.sees("joins two levels")
    kim.click_square("4B2")
    assert kim.setup.cards.items() >= cards.doorway("1D4", "4B2", False).items()
    kim.click("Direction", "Undo", "Redo")
    assert kim.setup.cards.items() >= cards.doorway("4B2", "1D4", True).items()

    kim.click("Maps", "›")
    Path("cave.txt").write_text("Cave\n" + "......\n" * 6)
    choose_file("cave.txt")
    kim.click(kim.find(ttk.Button, "Load a map")[5])
    kim.sees("not the six standard sheets")
    kim.click("Done")
    begun = kim.setup
    assert (begun.main_entrance, begun.levels[5].name, begun.cards["4B2"].to) == ("2A1", "Cave", "2D4")

    kim.close()
    kim = windows("me")
    kim.click("Go on with your unsigned citadel")
    assert kim.setup == begun
    kim.click("Fill in the rest")
    assert "keeps every rule" in kim.text() and kim.setup.cards.items() >= begun.cards.items()
    kim.press("Control-s")
    kim.sees("secret")
    choose_file("s.json")
    kim.click("Choose where")
    assert read_setup(Path("s.json").read_bytes()) == kim.setup
    kim.click("Review", "Sign", "Not now", "‹ Home", "New game", "Classic", "Play Evil", "Load", "Review", "Sign")
    kim.sees("You used this layout")


def test_the_editor_changes_maps_tells_the_depth_marks_a_breach_and_signs_only_after_a_review(kim, choose_file):
    kim.click("New game", "Hunt", "Play Evil", "Maps")
    other = "Crypt" if kim.find(ttk.Button, "» Labyrinth") else "Labyrinth"
    kim.click(other)
    assert other in [level.name for level in kim.setup.levels] and "are the standard" in kim.text()
    kim.click("Done")
    load(kim, choose_file, setup_with(ARMY))
    assert "Rule 8" in kim.text() and kim.board.marks.faults == ARMY.keys()
    load(kim, choose_file, setup_with({"1C3": None, "3C3": cards.TALISMAN}))
    kim.sees("2 doorways in", "9 games in 10", but_not=["ready"])
    assert {letter for letter in kim.text() if letter > "ÿ"} <= set("‹›“”…")  # A Tk without Xft garbles others.
    kim.click("Review and sign")
    assert "9 games in 10" in kim.text() and Profile.open("me").game_ids() == []
    kim.type("Good luck")
    kim.click("Sign")
    assert kim.newest_turn.comment == "Good luck"


def test_the_editor_asks_before_it_signs_a_talisman_that_stands_out(kim, choose_file):
    kim.click("New game", "Classic", "Play Evil")
    load(kim, choose_file, SHUT_IN)
    for answer, games in (("Cancel", 0), ("Sign it anyway", 1)):
        kim.press("Control-Return", "Control-Return")
        kim.sees("Give your citadel away?", "The Talisman stands out")
        kim.click(answer)
        assert len(Profile.open("me").game_ids()) == games


def test_each_of_two_cautions_is_asked_once(cli, passphrase, windows, choose_file):
    cli("old", "backup", "--out", "backup.json")
    cli("me", "restore", "backup.json")
    player = windows("me", "Kim", Table(first="good").forged({}, time="2020-01-01T00:00:00Z"))
    player.click("Accept")
    load(player, choose_file, SHUT_IN)
    player.click("Review", "Sign", "I have not", "Sign it anyway")
    assert player.stored.turns == 2


def test_the_roster(kim):
    kim.open(ready(good_points=60).file())
    kim.sees("Good's points: 60 (Classic has 350)", "changes, on maps", "not the six standard")
    assert kim.cut_off() == []
    kim.click("Accept", "×")
    assert kim.button("Take this party").instate(["disabled"])
    kim.click("Squire", "Scout")
    kim.sees("5 points left", "only 1% of blows")
    kim.click("Squire")
    kim.sees("the limit is 60")
    kim.click("Suggested party")
    kim.type("Zoë")
    kim.click("Take this party")
    kim.click_square("1A3")
    kim.click("‹ Heroes")
    kim.type("Zoë II")
    kim.click("Take this party", "Review and sign")
    kim.type("Here I come")
    kim.click("Sign")
    turn = kim.newest_turn
    assert (turn.heroes[0].name, turn.comment, turn.orders.moves[0].path[-1]) == ("Zoë II", "Here I come", "1A3")
