"""Good learns only what it has searched."""

import io
import json
import random
from contextlib import redirect_stdout
from itertools import cycle
from pathlib import Path

import pytest

from citadel_pbem import bots
from citadel_pbem.chain.keys import card_key, padded
from citadel_pbem.chain.verdict import check
from citadel_pbem.cli import main
from citadel_pbem.crash import log_crash
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.games.receiving import take_in
from citadel_pbem.picture.playback import frames
from citadel_pbem.picture.poster import poster
from citadel_pbem.picture.scene import board_text, scene_of_view
from citadel_pbem.rules import cards
from citadel_pbem.rules.levels import LEVELS
from citadel_pbem.story.ending import recap
from citadel_pbem.story.headline import headline
from citadel_pbem.story.narration import tell
from citadel_pbem.story.scoreboard import level_clue, scoreboard
from tests.helpers.defective_files import FIND_HUMAN, ONE_WAY, WAIT
from tests.helpers.doors import chat_of, email_of, snapshot, stored_json
from tests.helpers.game_table import seat_profile
from tests.helpers.plain_citadel import PARTY, SETUP, orders, played, ready, setup_with

SLEEPER = {"2G4": cards.HUMAN}
SWAPPED = {"1C3": cards.MONSTER, "1E3": cards.TALISMAN, "1G1": cards.NEAR_HUMAN}
REWIRED = cards.doorway("3A6", "5C6", False) | cards.doorway("4A6", "3C6", True) | cards.doorway("2A6", "4C6", True)
DECISIONS = [
    {"heroes": PARTY, "orders": ONE_WAY},
    {"wake": ["2G4"], "orders": orders(act={"H1": "M1"}, M1="2G5")},
    {"orders": orders("H2 H3", {"1C1": "H2", "1E1": "H3"}, H2="1B1", H3="1A2 1B2 1C2 1D2 1E2")},
    {"orders": WAIT},
    {"resign": True},
]


@pytest.fixture
def twins(monkeypatch):
    """Two games with the same dice, whose set-ups differ only in cards that `DECISIONS` leave unopened."""
    monkeypatch.setattr("citadel_pbem.chain.game.dice_for", lambda *_: cycle([90, 40, 100, 75]).__next__)
    return [ready(setup_with(changes), wakes=1) for changes in (SLEEPER, SLEEPER | SWAPPED | REWIRED)]


def the_position(table):
    view = table.seat("good").view()
    events = [(chapter.events, chapter.outcome) for chapter in view.chapters]
    return view.cards, events, view.position.found, view.position.heroes, view.position.minions


def the_lengths_in_the_file(table):
    return [len(json.dumps(entry)) for entry in json.loads(table.file())["turns"]]


def the_story(table):
    view = table.seat("good").view()
    return tell(view, rolls=True), headline(view, len(view.chapters) - 1), scoreboard(view), recap(view)


def the_board(table):
    view = table.seat("good").view()
    clues = [level_clue(view.position, level) for level in LEVELS]
    return board_text(scene_of_view(view)), clues, poster(view, 16).tobytes()


def the_playback(table):
    return list(frames(table.seat("good").view(), 0))


def the_email_and_the_chat(table):
    parts = list(email_of(table.game).walk())
    words = [part.get_content() for part in parts if part.get_content_maintype() == "text"]
    pictures = [part.get_content() for part in parts if part.get_content_maintype() == "image"]
    words.append(chat_of(table.game).partition("-----")[0])
    # The ids are hashes of the sealed cards, which say nothing of them.
    return [text.replace(table.game.hashes[-1][:16], "").replace(table.game.id[:8], "") for text in words], pictures


@pytest.mark.parametrize(
    "seen", [the_position, the_lengths_in_the_file, the_story, the_board, the_playback, the_email_and_the_chat]
)
def test_nothing_that_good_sees_depends_on_an_unopened_card_until_the_audit(twins, seen):
    for decision in DECISIONS:
        first, second = (seen(table.play(**decision)) for table in twins)
        assert first == second
    first, second = (seen(table.play()) for table in twins)
    assert first != second or seen is the_lengths_in_the_file


def what_show_says(table):
    Path("turn.json").write_bytes(table.file())
    with redirect_stdout(io.StringIO()) as printed:
        assert main(["show", "turn.json"]) == main(["show", "turn.json", "--json"]) == 0
    return printed.getvalue()


def the_odds_of_each_order(table):
    draft = OrdersDraft(take_in(seat_profile(table.game.id, table, "good"), table.file())[0].stored)
    shown = []
    for target in draft.plan.targets("H2"):
        draft.select_idle()
        draft.click(target)
        shown.append((draft.odds(), draft.sums(), draft.plan.orders))
        draft.undo()
    return shown


def the_practice_players_orders(table):
    view = table.seat("good").view()
    return [bots.decide(skill, view, "good", "orders", random.Random(0)) for skill in ("easy", "strong")]


def the_picture_of_a_cheat(table):
    illegal = check(table.forged(orders=orders(H3="1D2 1D3 1C3")))
    assert illegal.code == "onto-marker"
    return poster(illegal.game.public_view(), 16, illegal).tobytes()


@pytest.mark.parametrize(
    "seen", [what_show_says, the_odds_of_each_order, the_practice_players_orders, the_picture_of_a_cheat]
)
def test_nothing_that_good_can_ask_for_depends_on_an_unopened_card(twins, seen):
    for decision in DECISIONS[:-1]:
        for table in twins:
            table.play(**decision)
    assert seen(twins[0]) == seen(twins[1]) and seen(twins[0])


def test_all_sealed_cards_have_one_length_and_no_two_are_alike():
    sealed = [marker.sealed for marker in ready().game.citadel.markers]
    assert {len(card) for card in sealed} == {160} and len(set(sealed)) == len(SETUP.cards)


def test_what_evil_exports_is_the_public_view():
    table = played(FIND_HUMAN)
    assert table.seat("evil").view().position.minions
    public = table.game.public_view()
    assert public.cards == {} and public.position.minions == {} and public.rolls == []
    assert "human" not in email_of(table.game).get_body("plain").get_content()


def test_no_file_and_nothing_of_goods_holds_an_unopened_card_or_key(cli):
    cli("evil", "new", "--side", "evil", "--name", "E", "--terms", "turn_limit=4", "--out", "turn.json")
    for player in ("good", "evil") * 3:
        cli(player, "open", "turn.json")
        cli(player, "play", "--auto", "--out", "turn.json")
        stored = snapshot("evil")
        if stored.game.audit:
            break
        held = b"".join(path.read_bytes() for path in [Path("turn.json"), *Path("good").rglob("*.*")])
        evil = stored.profile.secret()
        key = evil.setup_key(stored.game.players["evil"].salt)
        unopened = stored.game.position.found.unopened
        secrets = [key, evil.raw, *(card_key(key, square) for square in unopened)]
        secrets += [padded(stored.view.cards[square]).strip() for square in unopened]
        assert not any(secret in held or secret.hex().encode() in held for secret in secrets)
        assert all(card_key(key, square).hex().encode() in held for square in stored.game.position.found.cards)


def test_a_real_set_up_and_its_salt_take_nothing_from_a_seed(cli):
    made = []
    for _ in range(2):
        random.seed(1)
        cli("evil", "new", "--side", "evil", "--name", "E", "--out", "turn.json")
        turn = stored_json("turn.json")["turns"][0]["turn"]
        made.append((turn["player"]["salt"], cli(None, "show", "turn.json").unopened))
    assert all(first != second for first, second in zip(*made, strict=True))


def test_the_log_says_where_and_not_what(tmp_path):
    try:
        raise KeyError(SETUP.cards["1C3"], "1C3")
    except KeyError as error:
        assert "problems.log" in log_crash(error, tmp_path)
    log = (tmp_path / "problems.log").read_text()
    assert "KeyError" in log and "test_secrecy.py" in log
    assert "1C3" not in log and "talisman" not in log
