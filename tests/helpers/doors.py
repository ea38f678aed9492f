"""Ways into a profile for tests that should outlast a rewrite. `home` names its folder.

The first part uses only what is promised: the commands and the stored files. The rest names each thing that tests
need and no command does, so that a rename in the program is mended here alone.
"""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from citadel_pbem.arrival.judge import judge
from citadel_pbem.chain.keys import turn_hash
from citadel_pbem.chain.seat import Decision
from citadel_pbem.chain.verdict import check
from citadel_pbem.errors import Refusal
from citadel_pbem.games import sending, signing
from citadel_pbem.games.game import draft_file, load
from citadel_pbem.games.mailbox import MailSession
from citadel_pbem.games.practice import chosen_by, computers_answer, practice_games, practice_profile
from citadel_pbem.games.receiving import take_in
from citadel_pbem.mail.account import stored_account
from citadel_pbem.mail.envelope import Envelope
from citadel_pbem.mail.letter import Letter
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules.terms import TERMS, term_value
from citadel_pbem.typed import write_setup
from tests.helpers.game_table import seat_profile
from tests.helpers.mail_games import GOOD
from tests.helpers.other_terms import SLOW_TERMS

# The commands and the stored files


def opened(cli, home, data, status=0):
    """What `open` says of these bytes, or of this text. The turn then counts as seen."""
    Path("arrived").write_bytes(data.encode() if isinstance(data, str) else data)
    return cli(home, "open", "arrived", status=status)


def seat(cli, table, side="evil"):
    """Makes a profile, named after the side, that has played the table's game and opened its newest turn."""
    seat_profile(side, table, side)
    return opened(cli, side, table.file())


def evil_who_answers(cli, table):
    """Makes Evil's profile, with the opponent's address and automatic replies."""
    seat_profile("evil", table, "evil")
    cli("evil", "game", "--to", GOOD, "--auto-reply", "on")


def signed(cli, home, *words, status=0):
    """Runs `play` or `new`, and returns the game that it wrote, or else the refusal."""
    result = cli(home, *words, "--out", "signed.out", status=status)
    return result if status else check(Path("signed.out").read_bytes()).game


def setup_file(setup):
    Path("setup.in").write_bytes(write_setup(setup))
    return "setup.in"


def new_citadel(cli, home, setup, *flags, terms=SLOW_TERMS, status=0):
    typed_terms = [f"{name}={term_value(terms, name)}" for name in TERMS]
    words = ["new", "--side", "evil", "--name", "E", "--setup", setup_file(setup), "--terms", *typed_terms, *flags]
    return signed(cli, home, *words, status=status)


def listed(cli, home):
    """The row of the profile's only game."""
    (game,) = cli(home, "games").games
    return SimpleNamespace(**game)


def has_offer(cli, home):
    """Whether a legal turn is on offer in place of an illegal one."""
    return "To play on, use game --play-on." in cli(home, "board").message


def game_folder(home):
    """Of the profile's only game."""
    (folder,) = Path(home, "games").iterdir()
    return folder


def spoil(home, name):
    """Damages that file of the only game."""
    (game_folder(home) / name).write_bytes(b"{")


def kept_game(home):
    """Unlike `export`, this changes nothing."""
    return check((game_folder(home) / "game.json").read_bytes()).game


def forks(home):
    """The numbers of the turns that the evidence shows in two versions."""
    return {int(path.name.split("-")[1]) for path in game_folder(home).glob("evidence/fork-*")}


def stored_json(*path):
    return json.loads(Path(*path).read_bytes())


# What an opponent's program writes, for a game that no profile holds


def paste_of(game, short=False):
    return Letter(game).paste(short)


def chat_of(game, short=True):
    return Letter(game).chat_text(short).text


def email_of(game):
    return Letter(game).email()


def subject_of(game):
    return Letter(game).subject


def file_name_of(game):
    return Letter(game).file_name()


def judged(data, *copies):
    """The verdict behind `verify`, with the file as it was joined, for a reader who has these lists of turns."""
    held = {turn_hash(turns[0].turn): turns for turns in copies if turns}
    return judge(data.encode() if isinstance(data, str) else data, lambda game_id: held.get(game_id, ()))


# The steps of a mail round, without the servers


def fetched(home, data, **claims):
    """What `mail` lists as received, and `put_off`. `relation` is None unless the turn was kept, or known."""
    (receipt,) = take_in(Profile.open(home), data, Envelope(**claims))
    return SimpleNamespace(**{"relation": None, "put_off": receipt.put_off} | receipt.report())


def answered_by_itself(home):
    """The only game with its automatic reply, or None if the turn is left to the player."""
    stored = signing.answer_automatically(Profile.open(home), game_folder(home).name)
    return stored and stored.game


# What only the window does


def refusal_of(call, *args, **options):
    with pytest.raises(Refusal) as refused:
        call(*args, **options)
    return refused.value


def snapshot(home, game_id=None):
    """A game as a window holds it, which does not follow later changes. With no id, the only game."""
    return load(Profile.open(home), game_id or game_folder(home).name)


def sign_as_seen(seen, *confirmed, **decision):
    """Signs from a snapshot, and returns the next. `play` would load the game afresh, and check it beforehand."""
    return signing.sign(seen, Decision(**decision), confirmed)


def copied(home, game_id=None, whole=False):
    """Hands the newest turn over by the clipboard, and returns the text."""
    return sending.hand_over(snapshot(home, game_id), sending.Way.TEXT, whole).to_copy


def note_as_sent(home):
    sending.mark_sent(snapshot(home))


def send_as_seen(seen, password):
    sending.send_turn(seen, stored_account(seen.profile), password)


def mail_session(home):
    """That of a window which has just opened."""
    return MailSession(Profile.open(home))


def account_of(home):
    return stored_account(Profile.open(home))


def draft_of(home):
    """The only game's unsigned turn."""
    return draft_file(snapshot(home))


def change_settings(home, **changes):
    Profile.open(home).change_settings(**changes)


def practise_on(home):
    """The only practice game, after one more turn by each side."""
    profile = Profile.open(home)
    (game,) = practice_games(profile)
    stored = load(practice_profile(profile), game.game)
    return computers_answer(profile, signing.sign(stored, chosen_by("easy", stored))).game
