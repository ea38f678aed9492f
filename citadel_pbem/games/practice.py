"""Games against the computer, and the demo. Each side has a profile, and real turn files pass between them."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import SystemRandom
from typing import Literal

from msgspec import UNSET

from .. import bots
from ..chain.form import write_turns
from ..chain.seat import Decision
from ..chain.turns import MAX_BYTES
from ..chain.verdict import Verdict
from ..profile.disk import read_file
from ..profile.profile import Profile
from ..rules.events import Blow
from ..rules.terms import PRESETS, Terms
from ..rules.units import Hero
from ..rules.values import Side, other
from . import signing
from .game import StoredGame
from .listing import Summary, summaries
from .receiving import take_in
from .sending import export

_ALL_CAUTIONS = (signing.CONFIRM_NEWEST, signing.GIVES_CITADEL_AWAY)
_NAMES = "Brunhilde Osric Maud Gawain Sigrid Tancred Isolde Rowan Freya Aldous Edith Corin Hilda Percy Yrsa Wulfric"


def with_new_hero(party: Sequence[Hero], points: int) -> tuple[Hero, ...]:
    """The new hero gets the first name that is free, if any is."""
    taken = {hero.name for hero in party}
    name = next((name for name in _NAMES.split() if name not in taken), None)
    return (*party, Hero(points, name or UNSET))


def with_hero_names(heroes: Sequence[Hero]) -> tuple[Hero, ...]:
    party: tuple[Hero, ...] = ()
    for hero in heroes:
        party = with_new_hero(party, hero.points)
    return party


def chosen_by(skill: str, stored: StoredGame) -> Decision:
    assert stored.side and stored.due
    decision = bots.decide(_skill(skill), stored.view, stored.side, stored.due, SystemRandom())
    return decision._replace(heroes=with_hero_names(decision.heroes)) if decision.heroes else decision


def _skill(name: str) -> bots.Skill:
    return "strong" if name == "strong" else "easy"


def _invitation(profile: Profile, side: Side, terms: Terms, skill: str, name: str) -> StoredGame:
    setup = bots.make_setup(_skill(skill), terms, SystemRandom()) if side == "evil" else None
    return signing.start(profile, side, Decision(terms, setup, name=name), confirmed=_ALL_CAUTIONS)


def pass_to(profile: Profile, stored: StoredGame) -> StoredGame:
    (receipt,) = take_in(profile, write_turns(stored.game.turns))
    assert receipt.stored
    return receipt.stored


def practice_games(profile: Profile) -> list[Summary]:
    """It makes no profile for one who has never practised."""
    return summaries(practice_profile(profile)) if profile.practice_home("player").is_dir() else []


def practice_profile(profile: Profile, who: Literal["player", "computer"] = "player") -> Profile:
    """It is apart from the real one, so that practising makes no secret that would block a restore."""
    return Profile.open(profile.practice_home(who))


def new_practice_game(profile: Profile, side: Side, terms: Terms, skill: str) -> StoredGame:
    player = practice_profile(profile)
    player.change_settings(name=profile.settings().name)
    invitation = _invitation(practice_profile(profile, "computer"), other(side), terms, skill, f"Computer ({skill})")
    player.folder(invitation.game.id).change_state(practice=skill)
    return pass_to(player, invitation)


def computers_answer(profile: Profile, stored: StoredGame) -> StoredGame:
    """It is safe to call this again after a crash: an answer that is signed already is only passed on."""
    copy = pass_to(practice_profile(profile, "computer"), stored)
    if copy.game.hashes == stored.game.hashes:
        signing.check_may_sign(copy, _ALL_CAUTIONS)
        copy = signing.sign(copy, chosen_by(stored.state.practice, copy), _ALL_CAUTIONS)
    return pass_to(practice_profile(profile), copy)


def play_demo(file: Path) -> Verdict:
    """Plays games until one is long enough, and has a fight and an escape with the Talisman."""
    while True:
        verdict = _play_through(file)
        game = verdict.game
        has_fight = any(isinstance(event, Blow) for chapter in game.chapters for event in chapter.outcome)
        if has_fight and game.ending and game.ending.how == "talisman" and len(game.turns) >= 10:
            return verdict


def _play_through(file: Path) -> Verdict:
    with tempfile.TemporaryDirectory() as temporary:
        sender = Profile.open(Path(temporary, "evil"))
        reader = Profile.open(Path(temporary, "good"))
        reader.change_settings(name="Dawn Company")
        stored = _invitation(sender, "evil", PRESETS["Classic"].terms, "strong", "The Warlock")
        while True:
            export(stored, file)
            (receipt,) = take_in(reader, read_file(file, MAX_BYTES))
            assert receipt.stored
            if not receipt.stored.due:
                return receipt.verdict
            stored = signing.sign(receipt.stored, chosen_by("strong", receipt.stored))
            sender, reader = reader, sender
