"""This module reads the terms of a new game, and makes its invitation."""

from collections.abc import Collection, Mapping

from ..chain.seat import Decision
from ..errors import Caution, Refusal
from ..mail.address import checked_address
from ..profile.drafts import Draft, DraftFile
from ..profile.home import Profile
from ..rules.terms import TERMS, Terms, changed_terms
from ..rules.values import Side
from . import signing
from .opponents import name_at
from .rematch import rematch_comment
from .stored_game import StoredGame

UNSIGNED_INVITATION = "unsigned-invitation"  # a caution's code
_MOST_DIGITS = 6


def typed_terms(base: Terms, typed: Mapping[str, str]) -> Terms:
    """Returns the base terms, changed by the numbers that the player typed under the terms' names."""
    numbers = {name: _typed_number(name, text.strip()) for name, text in typed.items()}
    return changed_terms(base, **numbers)


def _typed_number(name: str, text: str) -> int:
    """Returns the number that was typed for a term. Raises Refusal unless it is one within the term's range."""
    term = TERMS[name]
    is_number = text.isdecimal() and len(text) <= _MOST_DIGITS
    if not (is_number and term.least <= int(text) <= term.most):
        message = f"{term.label} ({name}) must be a number from {term.least} to {term.most}."
        raise Refusal("term-out-of-range", message)
    return int(text)


def invite(
    profile: Profile,
    side: Side,
    terms: Terms,
    address: str,
    comment: str = "",
    rematch_of: str = "",
    confirmed: Collection[str] = (),
    friend: str = "",
) -> StoredGame | None:
    """Begins a new game. Good's invitation is signed at once, and the game is returned.

    Evil's is kept as a draft, for the citadel to be built, and None is returned. It raises a Caution before it
    replaces a different draft.

    `friend` is the name of the past opponent whom it is for. Without it, one is looked for at that address.
    """
    friend = friend or name_at(profile, address)
    if side == "good":
        decision = Decision(terms=terms, comment=rematch_comment(rematch_of, comment))
        return signing.start(profile, side, decision, address, friend=friend)
    address = checked_address(address)
    with profile.locked():
        file = DraftFile(profile)
        unsigned = file.draft
        wanted = Draft(terms=terms, address=address, invited_friend=friend, comment=comment, rematch_of=rematch_of)
        if _is_same_invitation(wanted, unsigned):
            return None
        if unsigned.terms and UNSIGNED_INVITATION not in confirmed:
            raise Caution(
                UNSIGNED_INVITATION,
                f"You have begun an invitation to {unsigned.address or 'someone'}, and have not signed it. "
                "This one would replace its terms, address and comment, and take over its citadel.",
            )
        file.change(terms=terms, address=address, invited_friend=friend, comment=comment, rematch_of=rematch_of)
    return None


def _is_same_invitation(wanted: Draft, unsigned: Draft) -> bool:
    """Returns whether the wanted invitation is the one already begun. An empty comment matches any."""
    return (
        wanted.terms == unsigned.terms
        and wanted.address == unsigned.address
        and wanted.rematch_of == unsigned.rematch_of
        and wanted.invited_friend == unsigned.invited_friend
        and wanted.comment in ("", unsigned.comment)
    )


def has_unsigned_citadel(profile: Profile) -> bool:
    """Returns whether the player has begun an invitation as Evil, and has not signed it."""
    return bool(DraftFile(profile).draft.terms)
