"""Good learns only what it has searched."""

import email
import email.policy
import random
from pathlib import Path

from citadel_pbem.chain.sealing import card_key, padded
from citadel_pbem.cli import main
from citadel_pbem.crash import log_crash
from citadel_pbem.games.game import load
from citadel_pbem.mail.letter import Letter
from citadel_pbem.picture.poster import poster
from citadel_pbem.picture.scene import board_text, scene_of_view
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules import cards
from citadel_pbem.story.narration import as_text, tell
from tests.helpers.defective_files import FIND_HUMAN, ONE_WAY
from tests.helpers.game_table import seat_profile
from tests.helpers.plain_citadel import SETUP, orders, played, ready, setup_with

OTHER = setup_with(
    {"1C3": cards.MONSTER, "1E3": cards.TALISMAN, "1C1": cards.PITFALL, "1G1": cards.NEAR_HUMAN}
    | cards.doorway("3A6", "5C6", False)
    | cards.doorway("4A6", "3C6", True)
    | cards.doorway("2A6", "4C6", True)
)
TURNS = [ONE_WAY, None, orders("H2", {"1E1": "H2"}, H2="1A2 1B2 1C2 1D2 1E2"), None]


def test_two_set_ups_that_differ_in_unopened_cards_look_the_same(capsys):
    for turns in range(len(TURNS) + 1):
        seen = []
        for setup in (SETUP, OTHER):
            table = played(*TURNS[:turns], table=ready(setup))
            view = table.seat("good").view()
            Path("turn.json").write_bytes(table.file())
            assert main(["show", "turn.json"]) == main(["show", "turn.json", "--json"]) == 0
            message = email.message_from_bytes(Letter(table.game).email().as_bytes(), policy=email.policy.default)
            seen.append(
                (
                    view.cards,
                    view.position.found,
                    view.position.heroes,
                    [(chapter.events, chapter.outcome) for chapter in view.chapters],
                    as_text(tell(view, rolls=True)) + board_text(scene_of_view(view)),
                    poster(view, 24).tobytes(),
                    capsys.readouterr().out,
                    len(table.file()),
                    [len(part.get_content()) for part in message.walk() if not part.is_multipart()],
                )
            )
        assert seen[0] == seen[1]
    # The same measure does tell them apart for someone who may know.
    assert poster(ready(SETUP).seat("evil").view(), 24) != poster(ready(OTHER).seat("evil").view(), 24)


def test_what_evil_exports_is_the_public_view():
    table = played(FIND_HUMAN)
    assert table.seat("evil").view().position.minions
    public = table.game.public_view()
    assert public.cards == {} and public.position.minions == {} and public.rolls == []
    assert "human" not in Letter(table.game).wording().text()


def test_no_file_and_nothing_of_goods_holds_an_unopened_card_or_key(cli, tmp_path):
    cli("evil", "new", "--side", "evil", "--name", "E", "--terms", "turn_limit=4", "--out", "turn.json")
    evil = Profile.open("evil")
    for player in ("good", "evil") * 3:
        cli(player, "open", "turn.json")
        cli(player, "play", "--auto", "--out", "turn.json")
        stored = load(evil, evil.game_ids()[0])
        if stored.game.audit:
            break
        held = b"".join(path.read_bytes() for path in [Path("turn.json"), *Path("good").rglob("*.*")])
        key = evil.secret().setup_key(stored.game.players["evil"].salt)
        unopened = stored.game.position.found.unopened
        secrets = [key, evil.secret().raw, *(card_key(key, square) for square in unopened)]
        secrets += [padded(stored.view.cards[square]).strip() for square in unopened]
        assert not any(secret in held or secret.hex().encode() in held for secret in secrets)
        assert all(card_key(key, square).hex().encode() in held for square in stored.game.position.found.cards)


def test_a_real_set_up_takes_nothing_from_a_seed(cli):
    layouts = set()
    for _ in range(2):
        random.seed(1)
        cli("evil", "new", "--side", "evil", "--name", "E", "--out", "turn.json")
        layouts.add(tuple(cli(None, "show", "turn.json").unopened))
    assert len(layouts) == 2


def test_each_game_has_a_fresh_salt(cli):
    seat_profile("good", ready(), "good")
    games = [cli("good", "new", "--side", "good", "--out", "turn.json").game for _ in range(2)]
    assert len({load(Profile.open("good"), game).game.players["good"].salt for game in games}) == 2


def test_the_log_says_where_and_not_what(tmp_path):
    try:
        raise KeyError(SETUP.cards["1C3"], "1C3")
    except KeyError as error:
        assert "problems.log" in log_crash(error, tmp_path)
    log = (tmp_path / "problems.log").read_text()
    assert "KeyError" in log and "test_secrecy.py" in log
    assert "1C3" not in log and "talisman" not in log
