"""The rule that an illegal turn has broken, and what the turn did."""

from typing import NamedTuple

from ..chain.verdict import Verdict
from .hints import readable


class Rule(NamedTuple):
    name: str
    passage: str  # the words by which its paragraph is found in docs/rules.md


_RULES_BY_CODES = {
    # The terms, the maps and the party
    ("term-out-of-range",): Rule("Each term has a range", "The players agree on these before they start"),
    ("level-count",): Rule("A citadel has six levels", "these are the six levels"),
    ("bad-map",): Rule("A level is one connected floor", "A level is a rectangle"),
    ("no-heroes",): Rule("A party has at least one hero", "There is at least one hero"),
    ("hero-cost", "too-many-champions"): Rule("A hero costs 25 to 40, and one may cost 50", "Good buys heroes"),
    ("roster-over-budget",): Rule("Each side has only its points to spend", "Each side has points to spend"),
    # The set-up
    ("marker-off-floor", "square-shared", "marker-count", "marker-order"): Rule(
        "Markers go on the floor, one to a square", "Markers go on floor squares"
    ),
    ("over-budget",): Rule("Minions and traps cost at most Evil's points", "Minions and traps together cost"),
    ("no-talisman", "too-many-talismans"): Rule("There is exactly one Talisman", "Talisman\texactly 1"),
    ("too-many-great-monsters",): Rule("There is at most one great monster", "great monster\tat most 1"),
    ("too-many-sinkholes",): Rule("There are at most two sinkholes", "sinkhole\tat most 2"),
    ("too-many-pitfalls",): Rule("There are at most three pitfalls", "pitfall\tat most 3"),
    ("too-few-exits",): Rule("Each level has two doorways out", "Exit\tat least 2"),
    ("too-few-entrances",): Rule("Each level has two doorways in", "Entrance\tat least 2"),
    ("too-many-doorways",): Rule("The terms limit the doorways", "Rule 2, exactly"),
    ("broken-doorway", "doorway-same-level"): Rule("A doorway has two ends, on two levels", "A doorway is an Exit"),
    ("out-of-reach",): Rule("Every minion and trap is within reach", "Rule 3, exactly"),
    ("talisman-unreachable",): Rule("The Talisman is within reach", "Rule 4, exactly"),
    ("hero-stranded",): Rule("No hero can be stranded", "Rule 5, which is ours"),
    ("doorway-walled-off",): Rule("No sinkhole walls off a doorway", "Rule 6:"),
    ("trip-too-long",): Rule("The terms limit the trip to the Talisman and back", "Rule 7:"),
    ("too-many-minions-on-level",): Rule("With waking, a level holds at most four minions", "Rule 8:"),
    # Entering and moving
    ("too-many-enter", "too-many-inside"): Rule(
        "Three heroes go in first, and five may be inside", "On its first turn"
    ),
    ("must-enter",): Rule("If no hero is inside, one must enter", "Heroes who enter are put"),
    ("not-in-reserve", "evil-enters"): Rule("Only heroes in reserve may enter", "Heroes who enter are put"),
    ("not-own-unit", "not-on-board"): Rule("A side orders only its own units on the board", "A side gives orders only"),
    ("move-too-far", "empty-path"): Rule("The terms limit a move's steps", "Units move one after another"),
    ("moved-twice",): Rule("A unit moves once in a turn", "Units move one after another"),
    ("not-a-step", "into-wall"): Rule("A step goes to the next floor square", "A step goes to an adjacent"),
    ("wrong-way",): Rule("A one-way doorway runs one way", "A step goes to an adjacent"),
    ("onto-marker", "onto-sinkhole", "onto-enemy"): Rule(
        "Markers, sinkholes and enemies bar the way", "No unit steps onto"
    ),
    ("minion-on-gate",): Rule("Minions never step onto a gate", "Minions never step onto a gate"),
    ("ends-on-friend",): Rule("A move may not end on a friend", "A unit may pass through friends"),
    ("past-enemy",): Rule("A step beside an enemy ends the move", "A step that ends adjacent"),
    # Acting and waking
    ("not-adjacent", "nobody-acts"): Rule("A unit acts from beside its target", "Each names a target"),
    ("named-twice",): Rule("No unit or target is named twice", "Each names a target"),
    ("not-an-enemy",): Rule("An attack targets an enemy", "An attack targets an enemy"),
    ("evil-searches", "nothing-to-search"): Rule("Good alone searches, and only unopened markers", "A search, which"),
    ("break-off-out-of-range",): Rule("Units break off at 0 to 7 wound points", "Attackers drop out"),
    ("action-after-victory",): Rule("A turn that wins by its moves has no actions", "Victory is checked twice"),
    ("wake-count",): Rule("The terms limit the wakings in a turn", "how many of its face-down minions"),
    ("nothing-to-wake", "not-a-minion"): Rule("Only a face-down minion can be woken", "Only a face-down minion"),
    # Playing by email
    ("false-secret", "missing-secret"): Rule("The dice come from a secret promised before", "Nobody picks the dice"),
    ("false-key", "bad-card"): Rule("A card is what Evil sealed at the start", "Evil seals every card"),
    ("wrong-reveals", "missing-reveals"): Rule("Evil turns over just what was searched", "In its next turn Evil"),
    ("out-of-turn", "after-audit", "same-key"): Rule("Two players take turns, until the end", "Two players sign"),
}


def rule_for(code: str) -> Rule:
    for codes, rule in _RULES_BY_CODES.items():
        if code in codes:
            return rule
    # The other codes say that some part of a turn is missing, or was not expected.
    return Rule("A turn holds what is due, and no more", "A turn holds just what is due")


def what_it_did(illegal: Verdict, with_names: bool = True) -> str:
    """Without names, heroes have the ids of their counters."""
    breach = illegal.breach
    offence = illegal.message.removeprefix(f"Turn {illegal.turn} is illegal: ")
    if breach and breach.step:
        offence += f" It breaks the rule at step {breach.step}."
    if breach and breach.aims and illegal.code in ("false-secret", "missing-secret"):
        offence += " It was to roll the dice for the actions that are ringed."
    if not with_names:
        return readable(offence)
    if breach and breach.position:
        return readable(offence, breach.position)
    return readable(offence, illegal.game.position)
