"""Internal. Practice players: a view in, a decision out."""

from random import Random
from typing import Literal

from ..chain.seat import Decision, Due
from ..rules.setup import Setup
from ..rules.terms import Terms
from ..rules.values import Side
from ..rules.view import View
from . import simple, strong_evil, strong_good
from .builder import random_setup
from .planner import planned_setup

Skill = Literal["easy", "strong"]


def make_setup(skill: Skill, terms: Terms, rng: Random) -> Setup:
    """For a real game `rng` must be a SystemRandom: marker squares are public, and would betray a seed."""
    return (random_setup if skill == "easy" else planned_setup)(terms, rng)


def decide(skill: Skill, view: View, side: Side, due: Due, rng: Random) -> Decision:
    if due == "setup":
        return Decision(setup=make_setup(skill, view.terms, rng)) if side == "evil" else Decision()
    if due in ("reply", "closing"):
        return Decision()
    position, heroes = view.position, None
    assert position
    if side == "evil":
        easy = skill == "easy"
        return Decision(orders=simple.evil_orders(position) if easy else strong_evil.orders(position, view.cards))
    if due == "roster":
        heroes = simple.roster(view.terms, rng) if skill == "easy" else strong_good.roster(view.terms)
        position = position.with_roster(heroes)
    orders = (simple.good_orders if skill == "easy" else strong_good.orders)(position, rng)
    return Decision(heroes=heroes, orders=orders, resign=orders is None)
