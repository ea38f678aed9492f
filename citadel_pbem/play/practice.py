"""This module plays games against the computer. Each side has a profile, and real turn files pass between them."""

from collections.abc import Sequence
from functools import cached_property
from random import SystemRandom

from msgspec import UNSET

from .. import bots
from ..chain.seat import Decision
from ..chain.writing import write_turns
from ..profile.home import Profile
from ..rules.terms import Terms
from ..rules.units import Hero
from ..rules.values import Side, other
from . import signing
from .listing import Summary, summaries
from .receiving import take_in
from .stored_game import StoredGame

_ALL_CAUTIONS = (signing.CONFIRM_NEWEST, signing.GIVES_CITADEL_AWAY)


def chosen_by(skill: bots.Skill, stored: StoredGame) -> Decision:
    """Returns what a practice player of that skill decides for the turn that is due."""
    assert stored.side and stored.due
    decision = bots.decide(skill, stored.view, stored.side, stored.due, SystemRandom())
    if decision.heroes:
        return decision._replace(heroes=with_hero_names(decision.heroes))
    return decision


def sign_practice_invitation(profile: Profile, side: Side, terms: Terms, skill: bots.Skill, name: str) -> StoredGame:
    """Signs a practice player's invitation in its profile. As Evil, it builds its citadel first."""
    setup = bots.make_setup(skill, terms, SystemRandom()) if side == "evil" else None
    return signing.start(profile, side, Decision(terms=terms, setup=setup, name=name), confirmed=_ALL_CAUTIONS)


def pass_to(profile: Profile, stored: StoredGame) -> StoredGame:
    """Hands a game to another profile as a turn file, and returns that profile's copy."""
    (receipt,) = take_in(profile, write_turns(stored.game.turns))
    assert receipt.stored
    return receipt.stored


def practice_games(profile: Profile) -> list[Summary]:
    """Returns the summaries of the player's practice games. It makes no profile for one who has never practised."""
    return summaries(Practice(profile).player) if profile.has_practised() else []


class Practice:
    """`Practice` runs a player's games against the computer, in two profiles that are made when first used.

    They are apart from the real profile, so that practising makes no secret that would block a restore.
    """

    def __init__(self, profile: Profile) -> None:
        self._real_profile = profile
        self._name = profile.settings().name

    @cached_property
    def _profiles(self) -> tuple[Profile, Profile]:
        return self._real_profile.open_practice_profiles()

    @property
    def player(self) -> Profile:
        """Returns the profile in which the player practises."""
        player, _ = self._profiles
        return player

    def start(self, side: Side, terms: Terms, skill: str) -> StoredGame:
        """Has the computer invite the player to play that side, and returns the player's copy of the game."""
        player, computer = self._profiles
        player.change_settings(name=self._name)
        invitation = sign_practice_invitation(computer, other(side), terms, _skill_named(skill), f"Computer ({skill})")
        player.folder(invitation.game.id).change_state(practice=skill)
        return pass_to(player, invitation)

    def answer(self, stored: StoredGame) -> StoredGame:
        """Has the computer answer the player's turn, and returns the player's copy of the game.

        It is safe to call this again after a crash: an answer that is signed already is only passed on.
        """
        player, computer = self._profiles
        computers_copy = pass_to(computer, stored)
        if computers_copy.game.hashes == stored.game.hashes:
            signing.check_may_sign(computers_copy, _ALL_CAUTIONS)
            decision = chosen_by(_skill_named(stored.state.practice), computers_copy)
            computers_copy = signing.sign(computers_copy, decision, _ALL_CAUTIONS)
        return pass_to(player, computers_copy)


def _skill_named(name: str) -> bots.Skill:
    return "strong" if name == "strong" else "easy"


_NAMES = "Brunhilde Osric Maud Gawain Sigrid Tancred Isolde Rowan Freya Aldous Edith Corin Hilda Percy Yrsa Wulfric"


def with_hero_names(heroes: Sequence[Hero]) -> tuple[Hero, ...]:
    party: tuple[Hero, ...] = ()
    for hero in heroes:
        party = with_new_hero(party, hero.points)
    return party


def with_new_hero(party: Sequence[Hero], points: int) -> tuple[Hero, ...]:
    """The new hero gets the first name that is free, if any is."""
    taken = {hero.name for hero in party}
    name = next((name for name in _NAMES.split() if name not in taken), None)
    return (*party, Hero(points, name or UNSET))
