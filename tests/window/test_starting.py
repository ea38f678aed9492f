"""Home, invitations, the set-up editor and the roster, in real windows."""

import tkinter as tk
from pathlib import Path

from citadel_pbem import verify
from citadel_pbem.chain.seat import Decision
from citadel_pbem.chain.verdict import check
from citadel_pbem.games import signing
from citadel_pbem.games.game import load
from citadel_pbem.games.sending import mark_sent
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules import cards
from citadel_pbem.rules.terms import PRESETS, changed_terms
from citadel_pbem.typed import read_setup, write_setup
from tests.helpers.defective_files import HOME, IN, TAKE
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.other_terms import terms_with
from tests.helpers.plain_citadel import SETUP, played, ready
from tests.helpers.window_driver import newest_saved


def test_nine_clicks_from_first_start_to_a_copied_invitation(windows):
    player = windows("me")
    assert len(player.find(tk.ttk.Entry)) == 2
    player.type("Kim")
    player.click(
        "Continue", "New game", "Classic", "Play Evil", "Fill in the rest", "Review", "Sign", "Yahoo", "Copy it"
    )
    assert player.clicks == 9 and verify(newest_saved().read_bytes())["to_move"] == "good"


def test_new_game_offers_classic_and_hunt_and_chooses_neither(windows):
    player = windows("me", "Kim")
    player.click("New game")
    classic, hunt = player.find(tk.ttk.Radiobutton)
    assert [it.cget("text") for it in (classic, hunt)] == ["Classic: about 40 emails", "Hunt: about 40 emails"]
    assert classic.winfo_rooty() == hunt.winfo_rooty()
    assert "four turns of five" in player.text() and "If you both want decisions, choose Hunt." in player.text()
    assert all(player.button(name).instate(["disabled"]) for name in ("Play Good", "Play Evil", "Change the terms"))
    player.click_at(player.find(tk.ttk.Label, "Classic with a house variant")[0], 5, 5)
    player.click("Change the terms")
    player.type("400")
    player.click("Done")
    player.click_at(player.find(tk.ttk.Label, "Classic with a house variant")[0], 5, 5)
    assert "Good's points: 400 (Hunt has 370)" in player.text()
    player.click("Play Good")
    assert player.screen.stored.game.terms == changed_terms(PRESETS["Hunt"].terms, good_points=400)


def test_an_invited_evil_is_told_what_classic_is_like(windows):
    player = windows("me", "Kim", Table(terms=PRESETS["Classic"].terms, first="good").auto(1).file())
    assert "Classic: about 40 emails" in player.text() and "four turns of five" in player.text()


def test_the_editor_says_what_each_marker_does_on_these_terms(windows, seeded):
    player = windows("me", "Kim")
    player.click("New game", "Hunt", "Play Evil")
    for tool, words in (
        ("Main Entrance", "They walk 15 steps a turn"),
        ("Talisman", "Good has 100 turns"),
        ("Two-way", "from either end"),
        ("One-way", "never back"),
        ("Monster", "Once found or woken, it walks 15 steps a turn"),
        ("Great monster", "It has 8 wound points"),
        ("Pitfall", "It deals 3 wounds to the leading hero, which halves"),
    ):
        player.click(tool)
        assert words in player.text()
    player.click("Fill in the rest")
    sinkhole = next(at for at, card in player.screen.draft.setup.cards.items() if card == cards.SINKHOLE)
    player.click_square(sinkhole)
    assert "It deals 5 wounds" in player.text() and "turns of walking" in player.text()


def test_an_address_with_no_ending_is_questioned(windows):
    player = windows("me")
    player.type("Kim")
    player.type("kim@example", 1)
    player.click("Continue")
    assert "lack its ending" in player.text() and Profile.open("me").settings().name == ""


def test_five_clicks_from_first_start_to_a_first_practice_move(windows, seeded):
    player = windows("me", "Kim")
    player.click("Practice", "Play Good", "Take this party")
    assert "Hint:" in player.text() and player.screen.stored.game.terms == PRESETS["Classic"].terms
    marks = player.screen.board.marks
    player.click_square(
        min(at for at in marks.reach or marks.targets if at[0] == marks.selected[0])
    )  # A marker may stand right in the doorway.
    assert player.clicks == 5 and player.screen.orders.draft.plan.has_orders("H1")
    player.click("Sign and play")
    assert len(player.screen.stored.game.turns) == 3 and player.screen.orders
    assert Profile.open("me").secret() is None and Profile.open("me").game_ids() == []


def test_the_set_up_editor(windows, choose_file, seeded):
    player = windows("me", "Kim")
    player.click("New game", "Classic", "Play Evil")
    Path("s.json").write_bytes(write_setup(SETUP._replace(cards={}, main_entrance=None)))
    choose_file("s.json")
    player.click("Load")
    player.click_square("1A1")
    player.click("Monster")
    for square in ("2B1", "2A2", "2E3"):
        player.click_square(square)
    assert "330 points left" in player.text() and "pocket at 2·A1" in player.text()
    assert player.screen.board.marks.faults == {"2A1", "2B1", "2A2"} and player.button("Review").instate(["disabled"])
    player.drag("2A2", "3D4")
    assert player.screen.draft.setup.cards["3D4"] == cards.MONSTER and not player.screen.board.marks.faults
    player.click_square("2E3", "<<ContextMenu>>")
    player.click("Two-way doorway")
    player.click_square("1D4")
    assert player.screen.board.scene.faces["1D4"].kind == "two-way"
    assert player.screen.board.scene.describe("1D4").endswith("A doorway with no far end yet.")
    player.click("One-way doorway")
    assert player.screen.board.scene.faces["1D4"].kind == "one-way"
    player.click_square("1E4")
    assert "joins two levels" in player.text()
    player.click_square("4B2")
    assert player.screen.draft.setup.cards.items() >= cards.doorway("1D4", "4B2", False).items()
    player.click("Direction", "Undo", "Redo")
    assert player.screen.draft.setup.cards.items() >= cards.doorway("4B2", "1D4", True).items()

    player.click("Maps", "›")
    Path("cave.txt").write_text("Cave\n" + "......\n" * 6)
    choose_file("cave.txt")
    player.click(player.find(tk.ttk.Button, "Load a map")[5])
    assert "not the six standard sheets" in player.text()
    player.click("Done")
    partial = player.screen.draft.setup
    assert (partial.main_entrance, partial.levels[5].name, partial.cards["4B2"].to) == ("2A1", "Cave", "2D4")

    player.close()
    player = windows("me")
    player.click("Go on with your unsigned citadel")
    assert player.screen.draft.setup == partial
    player.click("Fill in the rest")
    assert "keeps every rule" in player.text() and player.screen.draft.setup.cards.items() >= partial.cards.items()
    player.press("Control-s")
    assert "secret" in player.text()
    choose_file("s.json")
    player.click("Choose where")
    assert read_setup(Path("s.json").read_bytes()) == player.screen.draft.setup
    player.click("Review", "Sign", "Not now", "‹ Home", "New game", "Classic", "Play Evil", "Load", "Review", "Sign")
    assert "You used this layout" in player.text()


def test_choosing_the_other_face_of_a_sheet(windows):
    player = windows("me", "Kim")
    player.click("New game", "Classic", "Play Evil", "Maps")
    other = "Crypt" if player.find(tk.ttk.Button, "» Labyrinth") else "Labyrinth"
    player.click(other)
    assert other in [level.name for level in player.screen.draft.setup.levels] and "are the standard" in player.text()


def test_the_roster(windows):
    player = windows("me", "Kim", ready(good_points=60).file())
    assert "Good's points: 60 (Classic has 350)" in player.text() and "not the six standard" in player.text()
    player.click("Accept", "×")
    assert player.button("Take this party").instate(["disabled"])
    player.click("Squire", "Scout")
    assert "5 points left" in player.text() and "only 1% of blows" in player.text()
    player.click("Squire")
    assert "the limit is 60" in player.text()
    player.click("Suggested party")
    player.type("Zoë")
    player.click("Take this party")
    player.click_square("1A3")
    player.click("‹ Heroes")
    player.type("Zoë II")
    player.click("Take this party", "Review and sign")
    player.type("Here I come")
    player.click("Sign")
    turn = player.screen.stored.game.turns[-1].turn
    assert (turn.heroes[0].name, turn.comment, turn.orders.moves[0].path[-1]) == ("Zoë II", "Here I come", "1A3")


def test_known_keys_new_keys_declining_and_bringing_back(seated):
    table = played(IN)
    player = seated(table, "good")
    again = Table(terms=terms_with(turn_limit=50)).play(setup=SETUP)
    for invitation, words in ((again, "played this key before, as"), (ready(seed=9), "with a different key")):
        Path("t.json").write_bytes(invitation.file())
        player.open("t.json")
        assert words in player.text() and "fingerprint is " in player.text()
    player.click("Decline")
    assert len(player.screen.tree.get_children()) == 2
    player.click("Show games that are put away")
    player.click_row(player.screen.tree, invitation.game.id)
    player.click("Bring back")
    assert len(player.screen.tree.get_children()) == 3


def test_home_puts_waiting_games_on_top(windows):
    mark_sent(load(seat_profile("me", played(IN), "good"), played(IN).game.id))
    player = windows("me", arrived=Table(4).forged(time="2020-01-01T00:00:00Z"))
    player.click("‹ Home")
    first, second = (player.screen.tree.item(row, "values") for row in player.screen.tree.get_children())
    assert (first[3], second[3]) == ("Invitation to answer", "Their move") and first[4] == "just now"


def test_home_lists_every_game_as_it_is_scrolled(windows):
    for _ in range(70):
        signing.start(Profile.open("me"), "good", Decision(terms_with(), name="Kim"))
    player = windows("me")
    player.press(*["Down"] * 69)
    assert len(player.screen.tree.get_children()) == 70


def test_the_demos_game_is_not_kept_and_home_is_the_real_first_start(windows):
    player = windows("me")
    player.app.begin(check(played(TAKE, None, HOME, None).file()))
    player.settle()
    player.press("Control-n")
    assert "Good wins" in player.text()
    player.click("‹ Home")
    assert "Welcome" in player.text() and Profile.open("me").game_ids() == []


def test_the_first_invitation_asks_for_a_link_and_later_ones_do_not(windows):
    player = windows("me", "Kim")
    player.click("New game", "Classic", "Play Good")
    assert "Where can your friend get this program?" in player.text()
    player.type("ask me", 1)
    player.send("Yahoo")
    assert "not a web link" in player.text()
    player.type("example.org/citadel", 1)
    player.click("Copy it")
    assert "https://example.org/citadel" in player.root.clipboard_get()
    player.click("‹ Home", "New game", "Hunt", "Play Good")
    assert not player.app.dialogs and "https://example.org/citadel" in player.root.clipboard_get()


def test_an_invitation_says_what_each_side_does_and_offers_practice_on_its_terms(windows, seeded):
    invitation = Table(terms=PRESETS["Hunt"].terms).auto(1)
    player = windows("me", "Kim", invitation.file())
    assert all(words in player.text() for words in ("You play Good", "carry it out", "They play Evil", "hide the"))
    player.click("Practice first", "Take this party")
    practice = player.screen.stored
    assert (practice.is_practice, practice.side, practice.game.terms) == (True, "good", invitation.game.terms)
    player.click("‹ Home", "Open game", "Accept", "Take this party")
    assert player.screen.stored.game.id == invitation.game.id and "Hint: " in player.text()


def test_new_game_offers_past_opponents_and_two_games_against_one_differ_by_name(seated):
    table = played(IN, None, table=Table().play(setup=SETUP, email="evil@example.org"))
    player = seated(table, "good")
    first = player.text()
    player.app.profile.change_settings(send_by="text")
    player.click("‹ Home", "New game", "Hunt")
    (choice,) = player.find(tk.ttk.Combobox)
    assert choice.cget("values") == ("“The Warlock” <evil@example.org>",)
    choice.current(0)
    player.click("Play Good")
    assert player.screen.stored.address == "evil@example.org" and "Run anyway" not in player.root.clipboard_get()
    assert "Classic with “The Warlock” (" in first and "Hunt with “The Warlock” (" in player.text()
    player.click("‹ Home")
    assert "Classic, " in player.text() and "Hunt, " in player.text()
    assert not any(game_id[:8] in first + player.text() for game_id in player.app.profile.game_ids())


def test_home_keeps_its_tick_and_its_choice_when_it_is_refreshed_and_news_covers_nothing(windows):
    for _ in range(3):
        signing.start(Profile.open("me"), "good", Decision(terms_with(), name="Kim"))
    player = windows("me")
    player.root.geometry("980x600")
    player.click("Put away", "Show games that are put away")
    last = player.screen.tree.get_children()[-1]
    player.click_row(player.screen.tree, last)
    player.app.refresh()
    player.app.announce("Something has happened.")
    player.settle()
    assert len(player.screen.tree.get_children()) == 3 and player.screen.tree.selection() == (last,)
    assert player.cut_off() == [] and "drop" not in player.text()  # Nothing has loaded the library for dropping.
    assert player.app.news.winfo_y() + player.app.news.winfo_height() <= player.screen.winfo_y()
