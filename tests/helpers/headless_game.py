"""Two players who do what the window would, through play/ alone."""

from citadel_pbem.chain.seat import Decision
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.editors.roster import RosterDraft
from citadel_pbem.editors.setup import SetupDraft
from citadel_pbem.play import signing
from citadel_pbem.play.inviting import invite
from citadel_pbem.play.receiving import take_in
from citadel_pbem.play.sending import Way, hand_over
from citadel_pbem.play.steps import Step, step_for
from citadel_pbem.profile.home import Profile
from citadel_pbem.rules.terms import PRESETS


def play():
    """Returns the steps that came up."""
    sender, reader, steps = Profile.open("evil"), Profile.open("good"), set()
    invite(sender, "evil", PRESETS["Hunt"].terms, "", "")
    citadel = SetupDraft.open(sender)
    citadel.fill_in()
    stored = citadel.sign()
    while (step := step_for(stored)) is not Step.LOOK:
        steps.add(step.name)
        if step is Step.SEND:
            text = hand_over(stored, Way.TEXT).to_copy
            stored = take_in(reader, text.encode())[0].stored
            sender, reader = reader, sender
        elif step is Step.INVITATION:
            RosterDraft.open(stored)
        elif step is Step.ROSTER:
            RosterDraft.open(stored).finish()
        elif step is Step.ORDERS:
            draft = OrdersDraft(stored)
            draft.suggest()
            stored = signing.sign(stored, draft.decision())
        else:
            stored = signing.sign(stored, Decision())
    return " ".join([*sorted({*steps, step.name}), "audited" * bool(stored.game.audit)])
