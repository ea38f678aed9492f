"""When units leave a fight. A choice of None follows the strong practice player's advice."""

from ..bots.squad import LOOK_AND_LEAVE, usual_break_off
from ..rules.orders import Action
from ..rules.plan import Plan
from ..rules.position import Position
from ..story.narration import break_off_text


def default_for(position: Position, action: Action, own_choice: int | None) -> int:
    return usual_break_off(position, action) if own_choice is None else own_choice


def with_defaults(old: Plan, new: Plan, own_choice: int | None) -> Plan:
    """Give each action the default for the units now in it, unless the old plan had set it to something else."""
    old_actions = {action.target: action for action in old.orders.actions}
    for action in new.orders.actions:
        old_action = old_actions.get(action.target)
        if old_action is None or old_action.break_off == default_for(old.after, old_action, own_choice):
            new = new.with_break_off(action, default_for(new.after, action, own_choice))
    return new


def choices(position: Position, action: Action) -> dict[str, int | None]:
    """The break-offs that differ for the action's units, by their labels."""
    offered: dict[str, int | None] = {_advised_label(position, action): None}
    for break_off in range(LOOK_AND_LEAVE + 1):
        offered[break_off_text(position, action, break_off)] = break_off
    return offered


def current_choice(position: Position, action: Action, own_choice: int | None) -> str:
    """The label, among the `choices`, of the action's break-off."""
    if own_choice is None and action.break_off == usual_break_off(position, action):
        return _advised_label(position, action)
    return break_off_text(position, action, action.break_off)


def _advised_label(position: Position, action: Action) -> str:
    return f"{break_off_text(position, action, usual_break_off(position, action))} (advised)"
