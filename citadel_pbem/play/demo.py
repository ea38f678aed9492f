"""A whole game between two practice players, through real profiles and files."""

import tempfile
from pathlib import Path

from ..chain.turns import MAX_BYTES
from ..chain.verdict import Verdict
from ..profile.disk import read_file
from ..profile.home import Profile
from ..rules.events import Blow
from ..rules.presets import PRESETS
from . import signing
from .practice import chosen_by, invite
from .receiving import take_in
from .sending import export


def play_demo(file: Path) -> Verdict:
    """Games are played until one shows a fight, the Talisman and an escape. `file` ends up holding it."""
    while True:
        verdict = _play(file)
        game = verdict.game
        fought = any(isinstance(event, Blow) for chapter in game.chapters for event in chapter.outcome)
        if fought and len(game.turns) >= 10 and game.ending and game.ending.how == "talisman":
            return verdict


def _play(file: Path) -> Verdict:
    with tempfile.TemporaryDirectory() as temporary:
        sender, reader = Profile.open(Path(temporary, "evil")), Profile.open(Path(temporary, "good"))
        reader.change_settings(name="Dawn Company")
        stored = invite(sender, "evil", PRESETS["Classic"].terms, "strong", "The Warlock")
        while True:
            export(stored, file)
            (receipt,) = take_in(reader, read_file(file, MAX_BYTES))
            arrived = receipt.stored
            assert arrived
            if not arrived.due:
                return receipt.verdict
            stored = signing.sign(arrived, chosen_by("strong", arrived))
            sender, reader = reader, sender
