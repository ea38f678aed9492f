"""The terms of a new game, and its invitation."""

from collections.abc import Collection, Mapping

from ..chain.seat import Decision
from ..errors import Caution, Refusal
from ..mail.address import checked_address
from ..profile.drafts import DraftFile
from ..profile.home import Profile
from ..rules.terms import TERMS, Terms, changed_terms
from ..rules.values import Side
from . import signing
from .opponents import name_at
from .rematch import rematch_comment
from .stored_game import StoredGame

UNSIGNED_INVITATION = "unsigned-invitation"


def typed_terms(base: Terms, typed: Mapping[str, str]) -> Terms:
    numbers = {}
    for name, text in typed.items():
        term, text = TERMS[name], text.strip()
        if not (text.isdecimal() and len(text) < 7 and term.least <= int(text) <= term.most):
            message = f"{term.label} ({name}) must be a number from {term.least} to {term.most}."
            raise Refusal("term-out-of-range", message)
        numbers[name] = int(text)
    return changed_terms(base, **numbers)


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
    """Good's is signed at once. Evil's is kept as a draft, for the citadel to be built, and None is returned.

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
        is_the_same = (unsigned.terms, unsigned.address, unsigned.rematch_of) == (terms, address, rematch_of)
        if is_the_same and friend == unsigned.invited_friend and comment in ("", unsigned.comment):
            return None
        if unsigned.terms and UNSIGNED_INVITATION not in confirmed:
            raise Caution(
                UNSIGNED_INVITATION,
                f"You have begun an invitation to {unsigned.address or 'someone'}, and have not signed it. "
                "This one would replace its terms, address and comment, and take over its citadel.",
            )
        file.change(terms=terms, address=address, invited_friend=friend, comment=comment, rematch_of=rematch_of)
    return None


def has_unsigned_citadel(profile: Profile) -> bool:
    return bool(DraftFile(profile).draft.terms)
