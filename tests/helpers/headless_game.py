"""Two players who do what the window would, through games/ and editors/ alone."""

from citadel_pbem.chain.seat import Decision
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.editors.roster import RosterDraft
from citadel_pbem.editors.setup import SetupDraft
from citadel_pbem.games import signing
from citadel_pbem.games.game import Step
from citadel_pbem.games.receiving import take_in
from citadel_pbem.games.sending import Way, hand_over
from citadel_pbem.games.signing import invite
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules.terms import PRESETS


def play():
    """Returns the steps that came up."""
    sender, reader, steps = Profile.open("evil"), Profile.open("good"), set()
    invite(sender, "evil", PRESETS["Hunt"].terms, "", "")
    citadel = SetupDraft.open(sender)
    citadel.fill_in()
    stored = citadel.sign()
    while stored.step is not Step.OVER:
        steps.add(stored.step.name)
        if stored.step is Step.SEND:
            text = hand_over(stored, Way.TEXT).to_copy
            stored = take_in(reader, text.encode())[0].stored
            sender, reader = reader, sender
        elif stored.due in ("roster", "orders"):
            if stored.due == "roster":
                RosterDraft.open(stored).finish()
            draft = OrdersDraft(stored)
            draft.suggest()
            stored = signing.sign(stored, draft.decision())
        else:
            stored = signing.sign(stored, Decision())
    return " ".join([*sorted(steps), "audited" * bool(stored.game.audit)])
