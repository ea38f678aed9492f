"""This module holds a turn's orders while the player gives them: who is selected, and what a click means."""

from collections.abc import Sequence
from contextlib import suppress
from random import SystemRandom
from typing import NamedTuple

from .. import bots
from ..chain.seat import Decision
from ..errors import Illegal
from ..picture.level import Marks
from ..rules.cards import Cards
from ..rules.orders import NO_ORDERS, Action, Move, Orders
from ..rules.plan import Plan
from ..rules.squares import level_of
from ..rules.units import Unit
from ..rules.values import other
from ..story import hints, risks
from ..story.names import unit_name
from . import break_off
from .changes import keep_goals_and_break_off
from .stored_game import StoredGame, draft_file, reloaded
from .undo import Undoable

Goals = dict[str, str]  # by a unit's id: the square or the enemy that it heads for, more than a turn away


class _Choices(NamedTuple):
    """`_Choices` are all that the player has chosen for the turn, and so all that undo brings back."""

    orders: Orders
    woken: Cards
    goals: Goals
    break_off: int | None  # the player's own choice


class OrdersDraft(Undoable[_Choices]):
    """An `OrdersDraft` holds the unsigned orders of one turn, and the units that are selected.

    A method that changes it raises Illegal if it cannot. Where such a method, or one that selects, returns a string,
    that is the square for the board to show next, or "" if the board is to stay where it is.
    """

    def __init__(self, stored: StoredGame) -> None:
        assert stored.view.position and stored.side
        self.stored = stored
        self.side = stored.side
        self.file = draft_file(stored)
        state = reloaded(stored).state  # Its goals must be as new as the draft.
        self.heroes = self.file.draft.heroes if stored.due == "roster" else None
        self._position = stored.view.position.with_roster(self.heroes) if self.heroes else stored.view.position
        self.plan = self._saved_plan()
        self._this_turn = stored.turns + 1
        self._previous_own_turn = stored.turns - 1
        goals = state.goals.get(self._this_turn, {})
        super().__init__(_Choices(self.plan.orders, self.plan.woken, goals, state.break_off))
        self._previous_goals = state.goals.get(self._previous_own_turn, {})
        self.group: list[str] = []  # the ids of the selected units
        self._last_ordered = ""  # the id of the unit that was just given an action
        self._ambusher_at: dict[str, Unit | None] = {}
        self.select(_most_urgent_unit(self.plan))

    def _saved_plan(self) -> Plan:
        """Returns the plan of the saved draft, or a fresh one if the draft does not fit the position."""
        draft = self.file.draft
        try:
            woken = {square: self.stored.view.cards[square] for square in draft.wake}
            return Plan(self._position, self.side, draft.orders, woken)
        except (Illegal, KeyError):
            return Plan(self._position, self.side)

    # What the draft holds

    @property
    def selected(self) -> str:
        """Returns the id of the first selected unit, or "" if none is selected."""
        return self.group[0] if self.group else ""

    @property
    def selected_square(self) -> str:
        return self.plan.after.unit(self.selected).square if self.group else ""

    @property
    def goals(self) -> Goals:
        return self._value.goals

    @property
    def action(self) -> Action | None:
        """Returns the action whose odds are shown: the selected unit's, or else the one just ordered."""
        return self.plan.action_of(self.selected) or self.plan.action_of(self._last_ordered)

    @property
    def had_goals(self) -> bool:
        """Returns whether any unit was on its way somewhere last turn."""
        return bool(self._previous_goals)

    @property
    def own_break_off(self) -> int | None:
        """Returns the break-off that the player has chosen for this game, or None if they follow the advice."""
        return self._value.break_off

    @property
    def is_pass(self) -> bool:
        """Returns whether the turn gives no order and wakes no minion."""
        return self.plan.orders == NO_ORDERS and not self.plan.woken

    def searchers(self) -> list[str]:
        """Returns the ids of the heroes in `action`, if it is a search, in the party's order whoever leads."""
        action = self.action
        if action is None or not action.search:
            return []
        return [hero_id for hero_id in self.plan.after.heroes if hero_id in action.by]

    def old_goals(self) -> Goals:
        """Returns the square that each idle unit was heading for last turn, where that still makes sense."""
        idle = self.plan.units_needing_orders()
        squares = {}
        for unit_id, goal in self._previous_goals.items():
            square = self._square_of_goal(goal)
            if unit_id in idle and square and square != self.plan.before.unit(unit_id).square:
                squares[unit_id] = square
        return squares

    def decision(self) -> Decision:
        """Returns the draft in the form that is signed."""
        plan = self.plan
        return Decision(heroes=self.heroes, orders=plan.orders, wake=list(plan.woken), comment=self.file.draft.comment)

    def _ids_on_board(self) -> list[str]:
        """Returns the ids of the player's units that are on the board after these orders."""
        return [unit.id for unit in self.plan.after.on_board(self.side)]

    def _square_of_goal(self, goal: str) -> str:
        """Returns the square of a goal, which is a unit's id or a square, or "" if it is not on the board."""
        before = self.plan.before
        unit = before.heroes.get(goal) or before.minions.get(goal)
        if unit:
            return unit.square
        return goal if goal in before.layout.floor else ""

    # Evil's face-down minions

    @property
    def _most_woken(self) -> int:
        """Returns how many minions the terms let Evil wake in a turn."""
        return self._position.terms.wakes or 0

    def sleepers(self) -> list[str]:
        """Returns the squares of Evil's face-down minions, if the player is Evil and the terms allow waking."""
        if self.side != "evil" or not self._most_woken:
            return []
        unopened = self.plan.before.found.unopened
        return [square for square, card in self.stored.view.cards.items() if card.points and square in unopened]

    def may_wake(self) -> list[str]:
        """Returns the squares of the `sleepers`, unless as many are woken already as the terms allow."""
        return self.sleepers() if len(self.plan.woken) < self._most_woken else []

    def ambushers(self) -> dict[str, Unit]:
        """Returns the `sleepers` that could reach a hero at once, by square, each as it would be when woken."""
        ambushers = {}
        for square in self.sleepers():
            if minion := self._as_ambusher(square):
                ambushers[square] = minion
        return ambushers

    def _as_ambusher(self, square: str) -> Unit | None:
        """Returns the minion that would wake on that square, or None if it could reach no hero.

        The answer holds all turn and is needed at every click, so it is worked out once.
        """
        if square not in self._ambusher_at:
            plan = Plan(self._position, self.side, woken={square: self.stored.view.cards[square]})
            (minion,) = plan.after.units_at(square)
            self._ambusher_at[square] = minion if plan.targets(minion.id) else None
        return self._ambusher_at[square]

    def nothing_in_reach(self) -> bool:
        """Returns whether this is a turn of Evil's in which no minion, awake or not, can attack a hero."""
        if self.side == "good" or self.ambushers():
            return False
        return not any(self.plan.targets(minion.id) for minion in self.plan.after.on_board("evil"))

    # What to show the player

    def odds(self) -> list[str]:
        """Returns lines on what `action` risks, or on how an idle minion would fare against each hero in reach."""
        plan = self.plan
        if self.action:
            return risks.preview(plan, self.action)
        if not self.selected or self.side == "good" or plan.has_orders(self.selected):
            return []
        targets = plan.targets(self.selected)
        in_reach = [hero for hero in plan.after.on_board("good") if hero.square in targets]
        lines = [f"Against {unit_name(plan.after, hero.id)}: {self.prospect(hero.id)}" for hero in in_reach]
        return lines or ["No hero is in its reach this turn."]

    def sums(self) -> list[str]:
        """Returns lines with the sums that the rolls of `action` will be held against."""
        return risks.roll_sums(self.plan.after, self.action) if self.action else []

    def prospect(self, enemy: str) -> str:
        """Returns words on how the selected unit would fare, alone, against the enemy with that id."""
        attack = Action.against(enemy, (self.selected,))
        default_break_off = break_off.default_for(self.plan.after, attack, self.own_break_off)
        return risks.prospect(self.plan, Action.against(enemy, attack.by, default_break_off))

    def marks(self) -> Marks:
        """Returns what the board highlights: goals, minions to wake, the selection, and where it can go and act."""
        plan = self.plan
        marks = Marks(wakeable=self.may_wake(), goals=self._goals_by_square())
        if not self.group:
            return marks
        unit_id, *companions = self.group
        square = self.selected_square
        marks = marks._replace(
            selected=square,
            group=[plan.after.unit(companion).square for companion in companions],
            on_top=unit_id,
        )
        action = plan.action_of(unit_id)
        if action is None:
            return marks._replace(reach=plan.paths(unit_id).keys() - {square}, targets=plan.targets(unit_id))
        leader = plan.after.unit(action.by[0])
        if action.search and leader.square == square:
            return marks._replace(on_top=leader.id)
        return marks

    def _goals_by_square(self) -> dict[str, str]:
        """Returns the square that each unit is heading for, by the square on which it stands."""
        new_goals = {unit_id: self._square_of_goal(goal) for unit_id, goal in self.goals.items()}
        goals = self.old_goals() | new_goals
        return {self.plan.after.unit(unit_id).square: square for unit_id, square in goals.items()}

    def hint(self, cards_shown: bool = True) -> str:
        """Returns a sentence on what to try next.

        While Evil's cards are hidden from an onlooker, it does not tell whether a face-down minion is near.
        """
        if not self.group:
            if not cards_shown and self._most_woken:
                return "Untick What Good sees, to look for a minion to wake."
            if self.may_wake():
                if self.ambushers():
                    return "You may wake a minion, to attack at once. Click one that the list shows asleep, or pass."
                return "You may wake a minion marked z, but none can reach a hero yet. Pass, and they stay hidden."
            if self.is_pass and self.nothing_in_reach():
                return "Pass, or first click a minion to move it to where the heroes will come."
        return hints.hint(self.plan, self.selected)

    # Selecting

    def select(self, *unit_ids: str) -> str:
        """Selects just those units. An empty id stands for no unit."""
        self.group = [unit_id for unit_id in unit_ids if unit_id]
        self._last_ordered = ""
        return self.selected_square

    def select_next(self) -> str:
        """Selects the player's unit that comes after the selected one, or their first if none is selected."""
        unit_ids = self._ids_on_board()
        if self.group:
            return self.select(_one_after(self.selected, unit_ids))
        return self.select(unit_ids[0] if unit_ids else "")

    def select_idle(self) -> None:
        """Selects all units that have no orders yet, to be sent together, or all units if none is idle.

        The strongest comes first, as it would lead them.
        """
        after = self.plan.after
        unit_ids = self.plan.units_needing_orders() or self._ids_on_board()
        self.select(*sorted(unit_ids, key=lambda unit_id: after.unit(unit_id).strength, reverse=True))

    def _select_among(self, friends: list[str], shift: bool) -> None:
        """Selects the next of the player's units that share a square, or with `shift` adds them all to the group."""
        if shift:
            newcomers = [friend for friend in friends if friend not in self.group]
            self.select(*self.group, *newcomers)
        elif self.selected in friends:
            self.select(_one_after(self.selected, friends))
        else:
            self.select(friends[0])

    def _select_idle_near(self, level: int) -> str:
        """Selects an idle unit, if there is one, and prefers one that stands or has a target on that level.

        The board stays on the level while any idle unit has something to do there.
        """
        plan = self.plan
        idle = plan.units_needing_orders()
        if not idle:
            return ""

        def stands_here(unit_id: str) -> bool:
            return level_of(plan.after.unit(unit_id).square) == level

        def has_target_here(unit_id: str) -> bool:
            return any(level_of(target) == level for target in plan.targets(unit_id))

        def priority(unit_id: str) -> tuple[bool, bool]:
            return stands_here(unit_id), has_target_here(unit_id)

        chosen = max(idle, key=priority)
        self.group = [chosen]  # Unlike `select`, this leaves the odds of the last order in view.
        if stands_here(chosen) or has_target_here(chosen):
            return ""
        return self.selected_square

    # Giving orders

    def click(self, square: str, shift: bool = False) -> str:
        """Acts on a click: wakes the minion on that square, selects a unit there, or sends the selected units there.

        With `shift`, a friend joins the group, and a gate is stopped on, whoever is there.
        """
        if square in self.sleepers():
            self._wake(square)
            return ""
        after = self.plan.after
        friends = self._friends_at(square)
        is_hero_selected = self.selected and self.side == "good"
        if is_hero_selected and square in after.found.gates:
            if shift or self._brings_talisman_out(square):
                return self._send_group(square)
            far_end = after.found.doorways.get(square)
            if far_end and self._means_to_go_through(friends):
                return self._send_group(far_end, through_doorway=True)
        if friends:
            self._select_among(friends, shift)
            return ""
        return self._send_group(square)

    def _friends_at(self, square: str) -> list[str]:
        """Returns the ids of the player's units on that square, from the top down."""
        after = self.plan.after
        return [unit.id for unit in after.stack_at(square) if unit.id in after.units(self.side)]

    def _brings_talisman_out(self, square: str) -> bool:
        """Returns whether the selected hero is the carrier, and the square is the Main Entrance."""
        after = self.plan.after
        return self.selected == after.carrier and square == after.layout.main_entrance

    def _means_to_go_through(self, friends: list[str]) -> bool:
        """Returns whether a click on a doorway sends the selected hero through, and does not select a friend on it."""
        if not friends or self.selected in friends:
            return True
        # An idle hero follows those who have had their orders.
        return not self.plan.has_orders(self.selected) and all(self.plan.has_orders(friend) for friend in friends)

    def walk_on(self) -> str:
        """Sends each idle unit on towards its goal of last turn, if it can go."""
        plan = self.plan
        goals = dict(self.goals)
        for unit_id, square in self.old_goals().items():
            with suppress(Illegal):
                plan, goals = _with_unit_sent(plan, goals, unit_id, square)
        self._change_plan(plan, goals)
        return self.select(_most_urgent_unit(plan))

    def suggest(self) -> str:
        """Replaces the orders with the practice player's, and selects the first unit that has any."""
        cards = self.stored.view.cards
        suggestion = bots.suggest(self._position, self.side, cards, SystemRandom())
        woken = {square: cards[square] for square in suggestion.wake}
        self._change_to(_Choices(suggestion.orders or NO_ORDERS, woken, {}, self.own_break_off))
        with_orders = [unit_id for unit_id in self._ids_on_board() if self.plan.has_orders(unit_id)]
        return self.select(with_orders[0] if with_orders else "")

    def send_in(self, hero_id: str = "") -> str:
        """Has a hero enter from the reserve, and selects them. With no id, it is the first who waits there."""
        if self.side == "evil":
            return ""
        reserve = self.plan.after.reserve()
        if not reserve:
            return ""
        hero_id = hero_id or reserve[0].id
        self._change_plan(self.plan.enter(hero_id), self.goals)
        return self.select(hero_id)

    def _wake(self, square: str) -> None:
        """Wakes the minion on that square, and selects it."""
        plan = self.plan
        if len(plan.woken) == self._most_woken:  # One that was only being looked at makes way.
            last_woken = _newest_minion(plan)
            if plan.has_orders(last_woken):
                message = f"You may wake {self._most_woken} in a turn. Take one back to wake another."
                raise Illegal("wake-count", message)
            plan = plan.cancel(last_woken)
        self._change_plan(plan.wake(square, self.stored.view.cards[square]), self.goals)
        self.select(_newest_minion(self.plan))

    def _send_group(self, square: str, through_doorway: bool = False) -> str:
        """Sends the selected units to a square, and selects an idle unit. Raises Illegal only if none can go.

        A unit that has gone through a doorway stays selected, since it may have steps to spare.
        """
        if not self.group:
            units = "heroes" if self.side == "good" else "minions"
            raise Illegal("nobody-selected", f"First click one of your {units}.")
        plan = self.plan
        goals = dict(self.goals)
        refusals = []
        for unit_id in self._group_in_order_of_sending(square):
            try:
                plan, goals = _with_unit_sent(plan, goals, unit_id, square)
            except Illegal as illegal:
                refusals.append(illegal)
        if len(refusals) == len(self.group):
            raise refusals[0]
        self._change_plan(plan, goals)
        acting = [unit_id for unit_id in self.group if plan.action_of(unit_id)]
        self._last_ordered = acting[0] if acting else ""
        has_arrived = self.selected not in goals
        if through_doorway and has_arrived:
            return square
        return self._select_idle_near(level_of(square))

    def _group_in_order_of_sending(self, square: str) -> list[str]:
        """Returns the selected units, with those in reach of the square first, and then by strength.

        So the strongest get the places beside a target.
        """

        def priority(unit_id: str) -> tuple[bool, int]:
            return self.plan.in_reach(unit_id, square), self.plan.after.unit(unit_id).strength

        return sorted(self.group, key=priority, reverse=True)

    # Changing an action

    def set_break_off(self, choice: int | None) -> None:
        """Sets the break-off of `action`, which later actions of this game start from. None follows the advice."""
        if action := self.action:
            plan = self.plan.with_break_off(action, break_off.default_for(self.plan.after, action, choice))
            self._change_to(self._value._replace(orders=plan.orders, break_off=choice))

    def next_break_off(self) -> None:
        """Sets the break-off of `action` to the next of those on offer."""
        if action := self.action:
            choices = break_off.choices(self.plan.after, action)
            current = break_off.current_choice(self.plan.after, action, self.own_break_off)
            self.set_break_off(choices[_one_after(current, list(choices))])

    def set_leader(self, hero_id: str) -> None:
        """Makes that hero the leader of their search."""
        if action := self.plan.action_of(hero_id):
            self._change_plan(self.plan.with_leader(action, hero_id), self.goals)

    def next_leader(self) -> None:
        """Passes the lead of the search to the next of the `searchers`."""
        action = self.action
        searchers = self.searchers()
        if action and searchers:
            self.set_leader(_one_after(action.by[0], searchers))

    def retarget(self) -> None:
        """Turns the last unit that joined the attack on another of the enemies that share its target's gate."""
        action = self.action
        if action and action.attack:
            self._change_plan(self.plan.retarget(action.by[-1]), self.goals)

    # Taking back, undo and saving

    def may_take_back(self) -> bool:
        """Returns whether any selected unit has an order, an entry or a waking to take back."""
        return any(hints.order_text(self.plan, unit_id) for unit_id in self.group)

    def take_back(self) -> None:
        """Takes back each selected unit's orders and goal or, if it has no orders, its entry or its waking."""
        plan = self.plan
        for unit_id in reversed(self.group):
            plan = plan.cancel(unit_id)
        goals = {unit_id: goal for unit_id, goal in self.goals.items() if unit_id not in self.group}
        self._change_plan(plan, goals)

    def undo(self) -> None:
        before = self.plan
        super().undo()
        self._select_changed_since(before)

    def redo(self) -> None:
        before = self.plan
        super().redo()
        self._select_changed_since(before)

    def _select_changed_since(self, before: Plan) -> None:
        """Selects the units whose orders are not what they were. A group that was sent together comes back together."""
        changed = [
            unit_id
            for unit_id in self._ids_on_board()
            if _move_and_target(before, unit_id) != _move_and_target(self.plan, unit_id)
        ]
        if changed:
            self.select(*changed)

    def _change_plan(self, plan: Plan, goals: Goals) -> None:
        """Makes these the draft's plan and goals, with the default break-offs, as a step that can be undone."""
        plan = break_off.with_defaults(self.plan, plan, self.own_break_off)
        self._change_to(_Choices(plan.orders, plan.woken, goals, self.own_break_off))

    def _after_change(self) -> None:
        self.plan = self.plan.with_orders(self._value.orders, self._value.woken)
        on_board = self._ids_on_board()
        self.group = [unit_id for unit_id in self.group if unit_id in on_board]

    def _save(self, value: _Choices) -> None:
        goals_by_turn = {}
        if self._previous_goals:
            goals_by_turn[self._previous_own_turn] = self._previous_goals
        if value.goals:
            goals_by_turn[self._this_turn] = value.goals
        keep_goals_and_break_off(self.stored, goals_by_turn, value.break_off)
        self.file.change(orders=value.orders, wake=tuple(value.woken))


def _most_urgent_unit(plan: Plan) -> str:
    """Returns the id of the unit that most needs orders: the carrier, then one next to an enemy, then any other."""
    position = plan.after
    enemies = position.on_board(other(plan.side))
    next_to_enemy = {square for enemy in enemies for square in position.layout.floor[enemy.square]}
    without_orders = plan.units_needing_orders()
    if position.carrier in without_orders:
        return position.carrier
    for unit_id in without_orders:
        if position.unit(unit_id).square in next_to_enemy:
            return unit_id
    return without_orders[0] if without_orders else ""


def _with_unit_sent(plan: Plan, goals: Goals, unit_id: str, square: str) -> tuple[Plan, Goals]:
    """Returns the plan and the goals with a unit sent to a square. Raises Illegal if it cannot go.

    If the square is out of reach, the unit walks towards it, and the square or an enemy on it becomes its goal.
    """
    if plan.in_reach(unit_id, square):
        other_goals = {other_id: goal for other_id, goal in goals.items() if other_id != unit_id}
        return plan.order(unit_id, square), other_goals
    own_units = plan.before.units(plan.side)
    enemies = [unit.id for unit in plan.before.units_at(square) if unit.id not in own_units]
    goal = enemies[0] if enemies else square
    return plan.towards(unit_id, square), goals | {unit_id: goal}


def _move_and_target(plan: Plan, unit_id: str) -> tuple[Move | None, str | None]:
    action = plan.action_of(unit_id)
    target = action.target if action else None
    return plan.move_of(unit_id), target


def _newest_minion(plan: Plan) -> str:
    """Returns the id of the minion that came into play last, which is the one just woken if the plan wakes any."""
    return list(plan.before.minions)[-1]


def _one_after(current: str, ring: Sequence[str]) -> str:
    """Returns the item that follows the current one. The first follows the last."""
    return ring[(ring.index(current) + 1) % len(ring)]
