"""Games against the computer. Each side has a profile of its own, and real turn files pass between them."""

from random import SystemRandom

from .. import bots
from ..chain.seat import Decision
from ..chain.writing import write_turns
from ..profile.home import Profile
from ..rules.terms import Terms
from ..rules.values import Side, other
from . import signing
from .listing import Summary, summaries
from .receiving import take_in
from .roster_draft import named
from .stored_game import StoredGame

_ALL_CAUTIONS = (signing.CONFIRM_NEWEST, signing.LAYOUT_USED)


def chosen_by(skill: bots.Skill, stored: StoredGame) -> Decision:
    assert stored.side and stored.due
    decision = bots.decide(skill, stored.view, stored.side, stored.due, SystemRandom())
    return decision._replace(heroes=decision.heroes and named(decision.heroes))


def invite(profile: Profile, side: Side, terms: Terms, skill: bots.Skill, name: str) -> StoredGame:
    setup = bots.make_setup(skill, terms, SystemRandom()) if side == "evil" else None
    return signing.start(profile, side, Decision(terms=terms, setup=setup, name=name), confirmed=_ALL_CAUTIONS)


def pass_to(profile: Profile, stored: StoredGame) -> StoredGame:
    (receipt,) = take_in(profile, write_turns(stored.game.turns))
    assert receipt.stored
    return receipt.stored


def practice_games(profile: Profile) -> list[Summary]:
    return summaries(Practice(profile).player) if profile.has_practised() else []


class Practice:
    """Apart from the real profile, so that practising makes no secret that would block a restore."""

    def __init__(self, profile: Profile) -> None:
        self._name = profile.settings().name
        self.player, self._computer = profile.practice_profiles()

    def start(self, side: Side, terms: Terms, skill: str) -> StoredGame:
        self.player.change_settings(name=self._name)
        invitation = invite(self._computer, other(side), terms, _skill(skill), f"Computer ({skill})")
        self.player.folder(invitation.game.id).change_state(practice=skill)
        return pass_to(self.player, invitation)

    def answer(self, stored: StoredGame) -> StoredGame:
        """It is safe to call this again after a crash: a turn that is signed already is only passed on."""
        theirs = pass_to(self._computer, stored)
        if theirs.game.hashes == stored.game.hashes:
            signing.check_may_sign(theirs, _ALL_CAUTIONS)
            theirs = signing.sign(theirs, chosen_by(_skill(stored.state.practice), theirs), _ALL_CAUTIONS)
        return pass_to(self.player, theirs)


def _skill(name: str) -> bots.Skill:
    return "strong" if name == "strong" else "easy"
