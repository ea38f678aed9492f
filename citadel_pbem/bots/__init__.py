"""Internal. The practice players turn a view into a decision, and the builder makes citadels."""

from random import Random
from typing import Literal

from ..chain.seat import Decision, Due
from ..rules.cards import Cards
from ..rules.plan import Plan
from ..rules.position import View
from ..rules.setup import Setup
from ..rules.terms import Terms
from ..rules.values import Side
from . import easy, strong_evil, strong_good
from .builder import fill_in, random_levels
from .routes import talisman_stands_out

__all__ = ["Skill", "decide", "fill_in", "make_setup", "random_levels", "suggest", "talisman_stands_out"]

Skill = Literal["easy", "strong"]


def make_setup(skill: Skill, terms: Terms, rng: Random) -> Setup:
    """For a real game `rng` must be a SystemRandom: marker squares are public, and would betray a seed."""
    empty = Setup(random_levels(rng), None, {})
    return fill_in(empty, terms, rng, planned=skill == "strong")


def decide(skill: Skill, view: View, side: Side, due: Due, rng: Random) -> Decision:
    if due == "setup" and side == "evil":
        return Decision(setup=make_setup(skill, view.terms, rng))
    if due in ("setup", "reply", "closing"):
        return Decision()
    position = view.position
    assert position
    if side == "evil":
        if skill == "easy":
            return easy.evil_turn(position, view.cards, rng)
        return strong_evil.evil_turn(position, view.cards, rng, position.terms.wakes or 0)

    heroes = None
    if due == "roster":
        heroes = easy.roster(position.terms, rng) if skill == "easy" else strong_good.roster(position.terms)
        position = position.with_roster(heroes)
    orders = easy.good_orders(position, rng) if skill == "easy" else strong_good.good_orders(position, rng)
    return Decision(heroes=heroes, orders=orders, resign=orders is None)


def suggest(plan: Plan, cards: Cards, rng: Random) -> Plan:
    """A person's plan, with the strong player's orders for the units that have none, and any waking left."""
    if plan.side == "good":
        return plan.with_orders(strong_good.best_orders(plan.before, plan.orders, rng))
    wakes_left = (plan.before.terms.wakes or 0) - len(plan.woken)
    decision = strong_evil.evil_turn(plan.before, cards, rng, wakes_left, plan.orders)
    assert decision.orders
    return plan.with_orders(decision.orders, plan.woken | {square: cards[square] for square in decision.wake})
