"""What a player should know before signing: each unit's orders, warnings and first hints."""

import re
from collections.abc import Sequence

from ..rules.cards import GREAT_MONSTER
from ..rules.odds import chance_to_wound
from ..rules.plan import Plan
from ..rules.position import Position
from ..rules.squares import is_square
from ..rules.units import Hero
from .names import capital, place_name, square_name, unit_name, unit_names
from .risks import percent


def readable(message: str, position: Position | None = None) -> str:
    """A message of the rules, with its squares as the screen writes them, and this position's heroes by name."""
    message = re.sub(r"\b[1-6][A-Z][1-9][0-9]?\b", lambda square: square_name(square[0]), message)
    if position is None:
        return message
    return re.sub(r"\bH[1-9][0-9]?\b", lambda id: _target_name(position, id[0]), message)


def _target_name(position: Position, target: str) -> str:
    """A square, a hero or a minion, in few letters."""
    if is_square(target):
        return square_name(target)
    return unit_name(position, target) if target in position.heroes else target


def order_text(plan: Plan, id: str, goal: str = "") -> str:
    move, action = plan.move_of(id), plan.action_of(id)
    if action:
        return f"{'search' if action.search else 'attack'} {_target_name(plan.after, action.target)}"
    if move and goal:
        return f"head for {_target_name(plan.after, goal)}"
    if move:
        return f"go to {square_name(move.path[-1])}"
    return "enter" if id in plan.orders.enter else "wake" if plan.was_woken(id) else ""


def warnings(plan: Plan) -> list[str]:
    position, found = plan.after, []
    if idle := plan.forgotten():
        could = ", and could attack" * (plan.side == "evil")
        found.append(f"{capital(unit_names(position, idle))} {'has' if len(idle) == 1 else 'have'} no orders{could}.")
    if exposed := [id for id in position.minions if plan.was_woken(id) and not plan.action_of(id)]:
        found.append(f"Waking shows {unit_names(position, exposed)} to Good, with no attack to gain by it.")
    if plan.may_enter() and not position.ending:
        found.append("There is room inside for another hero from your reserve.")
    for action in plan.orders.actions:
        if action.attack and not plan.odds(action, position.unit(action.attack)).wounds_dealt:
            found.append(
                f"{capital(unit_names(position, action.by))} cannot wound {unit_name(position, action.attack)}."
            )
    return found


def roster_warning(heroes: Sequence[Hero]) -> str:
    best = max((chance_to_wound(hero.points, GREAT_MONSTER.points) for hero in heroes), default=1)
    if best >= 0.1:
        return ""
    how = f"wounds it with only {percent(best)} of blows" if best else "cannot wound it at all"
    return f"A great monster may guard the Talisman, and your best hero {how}. Add a hero of 40 or 50."


def hint(plan: Plan, selected: str) -> str:
    position = plan.after
    if position.ending:
        return "The Talisman is at the Main Entrance. Sign the turn, and you have won."
    if selected and not plan.has_orders(selected):
        return _first_order(plan, selected, unit_name(position, selected))
    if idle := plan.forgotten():
        return (
            f"Now click {unit_name(position, idle[0])}, on the board or in the list. Several may join in on one target."
        )
    if plan.may_enter():
        return "Up to five heroes may be inside. Use Send in to bring another."
    return "When you are happy, sign the turn. Until then, Undo takes anything back."


def _first_order(plan: Plan, id: str, name: str) -> str:
    position, targets = plan.after, plan.targets(id)
    if id == position.carrier:
        return f"{capital(name)} has the Talisman. Click the Main Entrance, or follow the gold diamonds."
    if plan.side == "evil" and not targets:
        return f"No hero is in reach of {name}. Click a blue square to move it, or leave it where it is."
    if plan.side == "evil":
        return f"Click a hero for {name} to attack, or a blue square to move there."
    if position.dropped_at:
        return f"The Talisman lies at {place_name(position, position.dropped_at)}. A hero who stops there picks it up."
    if any(minion.square in targets for minion in position.on_board("evil")):
        return "Click a minion to attack it. It strikes back at only one hero, so gang up."
    if not targets:
        return f"No marker is in reach. Click a far one, on any level, and {name} walks towards it."
    if position.terms.wakes and position.good_turns == 2:
        return "In this game Evil may wake a face-down minion and attack at once, so guard the wounded."
    return f"Click a framed ? marker, and {name} walks up and searches it. One hides the Talisman."
