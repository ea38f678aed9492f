"""When units leave a fight: what a new action starts from, and what the player may choose in its place."""

from ..bots.tactics import LOOK_AND_LEAVE, usual_break_off
from ..rules.orders import Action
from ..rules.plan import Plan
from ..rules.position import Position
from ..story.narration import break_off_text


def default_for(position: Position, action: Action, own_choice: int | None) -> int:
    """The player's own choice, or the strong player's until they have made one."""
    return usual_break_off(position, action) if own_choice is None else own_choice


def with_defaults(old: Plan, new: Plan, own_choice: int | None) -> Plan:
    """The new plan, in which each action has the default for the units that are in it now.

    An action that had been set to something else keeps that.
    """
    earlier = {action.target: action for action in old.orders.actions}
    for action in new.orders.actions:
        was = earlier.get(action.target)
        if was is None or was.break_off == default_for(old.after, was, own_choice):
            new = new.with_break_off(action, default_for(new.after, action, own_choice))
    return new


def choices(position: Position, action: Action) -> dict[str, int | None]:
    """The break-offs that differ for these units, by their words. None leaves it to the strong player again."""
    offered: dict[str, int | None] = {_advised(position, action): None}
    for break_off in range(LOOK_AND_LEAVE + 1):
        offered[break_off_text(position, action, break_off)] = break_off
    return offered


def current_choice(position: Position, action: Action, own_choice: int | None) -> str:
    """Which of the `choices` the action has now."""
    if own_choice is None and action.break_off == usual_break_off(position, action):
        return _advised(position, action)
    return break_off_text(position, action, action.break_off)


def _advised(position: Position, action: Action) -> str:
    return f"{break_off_text(position, action, usual_break_off(position, action))} (advised)"
