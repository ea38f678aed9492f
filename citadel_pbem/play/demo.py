"""The demo is a whole game between two practice players, through real profiles and files."""

import tempfile
from pathlib import Path

from ..chain.game import Game
from ..chain.turns import MAX_BYTES
from ..chain.verdict import Verdict
from ..profile.disk import read_file
from ..profile.home import Profile
from ..rules.events import Blow
from ..rules.terms import PRESETS
from . import signing
from .practice import chosen_by, sign_practice_invitation
from .receiving import take_in
from .sending import export

_FEWEST_TURNS = 10


def play_demo(file: Path) -> Verdict:
    """Plays games until one is worth showing, and returns the verdict on it. `file` ends up holding that game."""
    while True:
        verdict = _play_one_game(file)
        if _is_worth_showing(verdict.game):
            return verdict


def _is_worth_showing(game: Game) -> bool:
    """Returns whether the game is long enough, and shows a fight and an escape with the Talisman."""
    has_fight = any(isinstance(event, Blow) for chapter in game.chapters for event in chapter.outcome)
    has_escape = game.ending is not None and game.ending.how == "talisman"
    return has_fight and has_escape and len(game.turns) >= _FEWEST_TURNS


def _play_one_game(file: Path) -> Verdict:
    """Plays a game to its end, passing each turn through `file`, and returns the verdict on the last."""
    with tempfile.TemporaryDirectory() as temporary:
        sender = Profile.open(Path(temporary, "evil"))
        reader = Profile.open(Path(temporary, "good"))
        reader.change_settings(name="Dawn Company")
        stored = sign_practice_invitation(sender, "evil", PRESETS["Classic"].terms, "strong", "The Warlock")
        while True:
            export(stored, file)
            (receipt,) = take_in(reader, read_file(file, MAX_BYTES))
            arrived = receipt.stored
            assert arrived
            if not arrived.due:
                return receipt.verdict
            stored = signing.sign(arrived, chosen_by("strong", arrived))
            sender, reader = reader, sender
