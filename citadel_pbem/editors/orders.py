"""This module holds a turn's orders while the player gives them: who is selected, and what a click means."""

from collections.abc import Sequence
from contextlib import suppress
from random import SystemRandom
from typing import NamedTuple

from .. import bots
from ..chain.seat import Decision
from ..errors import Illegal
from ..games.game import StoredGame, draft_file, keep_break_off, reloaded
from ..picture.level import Marks
from ..rules.cards import Cards
from ..rules.levels import in_order, level_of
from ..rules.orders import NO_ORDERS, Action, Move, Orders
from ..rules.plan import Plan
from ..rules.units import Unit
from ..rules.values import other
from ..rules.words import listed
from ..story import hints, risks
from ..story.names import square_name, unit_name
from . import break_off
from .undo import Undoable


class _Choices(NamedTuple):
    """`_Choices` are all that the player has chosen for the turn, and so all that undo brings back."""

    orders: Orders
    woken: Cards
    break_off: int | None  # the player's own choice


class OrdersDraft(Undoable[_Choices]):
    """An `OrdersDraft` holds the unsigned orders of one turn, and the units that are selected.

    A method that changes it raises Illegal if it cannot. Where such a method, or one that selects, returns a string,
    that is the square for the board to show next, or "" if the board is to stay where it is.

    A sleeper that Evil only looks at is woken in `plan`, and in nothing that is saved or signed.
    """

    def __init__(self, stored: StoredGame) -> None:
        assert stored.view.position and stored.side
        self.stored = stored
        self.side = stored.side
        self.file = draft_file(stored)
        self.heroes = self.file.draft.heroes if stored.due == "roster" else None
        self._position = stored.view.position.with_roster(self.heroes) if self.heroes else stored.view.position
        self.plan = self._saved_plan()
        super().__init__(_Choices(self.plan.orders, self.plan.woken, reloaded(stored).state.break_off))
        self.remark = ""  # why the last click did less than it asked for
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
    def action(self) -> Action | None:
        """Returns the action whose odds are shown: the selected unit's, or else the one just ordered."""
        return self.plan.action_of(self.selected) or self.plan.action_of(self._last_ordered)

    @property
    def own_break_off(self) -> int | None:
        """Returns the break-off that the player has chosen for this game, or None if they follow the advice."""
        return self._value.break_off

    @property
    def is_pass(self) -> bool:
        """Returns whether the turn gives no order and wakes no minion."""
        return self._value.orders == NO_ORDERS and not self._value.woken

    def searchers(self) -> list[str]:
        """Returns the ids of the heroes in `action`, if it is a search, in the party's order whoever leads."""
        action = self.action
        if action is None or not action.search:
            return []
        return [hero_id for hero_id in self.plan.after.heroes if hero_id in action.by]

    def decision(self) -> Decision:
        """Returns the draft in the form that is signed."""
        orders, woken, _ = self._value
        return Decision(heroes=self.heroes, orders=orders, wake=list(woken), comment=self.file.draft.comment)

    def _ids_on_board(self) -> list[str]:
        """Returns the ids of the player's units that are on the board after these orders."""
        return [unit.id for unit in self.plan.after.on_board(self.side)]

    # Evil's face-down minions

    @property
    def _most_woken(self) -> int:
        """Returns how many minions the terms let Evil wake in a turn."""
        return self._position.terms.wakes or 0

    @property
    def looked_at(self) -> str:
        """Returns the id that the sleeper which is being looked at would have, or "" if there is none."""
        return _newest_minion(self.plan) if self.plan.woken != self._value.woken else ""

    def stop_looking(self) -> None:
        if self.looked_at:
            self._after_change()

    def sleepers(self) -> list[str]:
        """Returns the squares of Evil's face-down minions, if the player is Evil and the terms allow waking."""
        if self.side != "evil" or not self._most_woken:
            return []
        unopened = self.plan.before.found.unopened
        return [square for square, card in self.stored.view.cards.items() if card.points and square in unopened]

    def may_wake(self) -> list[str]:
        """Returns the squares of the `sleepers`, unless as many are woken already as the terms allow."""
        return self.sleepers() if len(self._value.woken) < self._most_woken else []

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

    def odds(self) -> risks.Preview:
        """Returns what `action` risks, or else what the player should know of the selected unit."""
        plan = self.plan
        if self.action:
            return risks.preview(plan, self.action)
        if not self.selected or plan.has_orders(self.selected):
            return risks.Preview()
        if self.side == "good":
            return risks.Preview(note=hints.reserve_note(plan.after, self.selected))
        targets = plan.targets(self.selected)
        in_reach = [hero for hero in plan.after.on_board("good") if hero.square in targets]
        lines = [f"Against {unit_name(plan.after, hero.id)}: {self.prospect(hero.id)}" for hero in in_reach]
        return risks.Preview(note="\n".join(lines) or "No hero is in its reach this turn.")

    def warnings(self, cards_shown: bool) -> list[str]:
        """Returns a sentence for each thing that looks like an oversight. One may give away a sleeper."""
        sentences = hints.warnings(self.plan)
        if cards_shown and self.may_wake() and (ambushers := self.ambushers()):
            squares = listed(map(square_name, in_order(ambushers)))
            sentences.append(f"You pass up an attack: a minion could wake at {squares}, and reach a hero at once.")
        return sentences

    def sums(self) -> list[str]:
        """Returns lines with the sums that the rolls of `action` will be held against."""
        return risks.roll_sums(self.plan.after, self.action) if self.action else []

    def prospect(self, enemy: str) -> str:
        """Returns words on how the selected unit would fare, alone, against the enemy with that id."""
        attack = Action.against(enemy, (self.selected,))
        default_break_off = break_off.default_for(self.plan.after, attack, self.own_break_off)
        return risks.prospect(self.plan, Action.against(enemy, attack.by, default_break_off))

    def marks(self) -> Marks:
        """Returns what the board highlights: minions to wake, the selection, and where it can go and act."""
        plan = self.plan
        marks = Marks(wakeable=self.may_wake())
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
        if self.looked_at:
            return "It sleeps on unless you give it an order. Click a hero to attack, or a blue square to move there."
        return hints.hint(self.plan, self.selected)

    # Selecting

    def select(self, *unit_ids: str) -> str:
        """Selects just those units. An empty id stands for no unit."""
        if self.looked_at not in unit_ids:
            self.stop_looking()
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
        self.stop_looking()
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

    def _select_idle_on(self, level: int) -> None:
        """Selects an idle unit that stands on that level, or else one with a target there.

        If all are elsewhere it selects nobody, since the next click would order a unit that is not in view.
        """
        plan = self.plan
        idle = plan.units_needing_orders()
        if not idle:
            return
        standing = [unit_id for unit_id in idle if level_of(plan.after.unit(unit_id).square) == level]
        aiming = [unit_id for unit_id in idle if level in map(level_of, plan.targets(unit_id))]
        both = [unit_id for unit_id in standing if unit_id in aiming]
        self.group = (both or standing or aiming)[:1]  # The last order's odds stay in view.

    # Giving orders

    def click(self, square: str, shift: bool = False) -> str:
        """Looks at the sleeper on that square, selects a unit there, or sends the selected units there.

        With `shift`, a friend joins the group, and a gate is stopped on, whoever is there.
        """
        self.remark = ""
        if square in self.sleepers():
            self._look_at(square)
            return ""
        after = self.plan.after
        friends = self._friends_at(square)
        is_hero_selected = self.selected and self.side == "good"
        if is_hero_selected and square in after.found.gates:
            if shift or self._brings_talisman_out(square):
                return self._send_group(square, square)
            far_end = after.found.doorways.get(square)
            if far_end and self._means_to_go_through(friends):
                return self._send_group(far_end, square)
        if friends:
            self._select_among(friends, shift)
            return ""
        return self._send_group(square, square)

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

    def suggest(self) -> str:
        """Gives the practice player's orders to the units that have none, and selects the first of those."""
        self.stop_looking()
        before = self.plan
        plan = bots.suggest(before, self.stored.view.cards, SystemRandom())
        if self.own_break_off is not None:
            plan = break_off.with_defaults(before, plan, self.own_break_off)
        self._change_to(_Choices(plan.orders, plan.woken, self.own_break_off))
        ordered = [unit_id for unit_id in self._ids_on_board() if plan.has_orders(unit_id)]
        return self.select(next((unit_id for unit_id in ordered if not before.has_orders(unit_id)), ""))

    def send_in(self, hero_id: str = "") -> str:
        """Has a hero enter from the reserve, and selects them. With no id, it is the first who waits there."""
        if self.side == "evil":
            return ""
        reserve = self.plan.after.reserve()
        if not reserve:
            return ""
        hero_id = hero_id or reserve[0].id
        self._change_plan(self.plan.enter(hero_id))
        return self.select(hero_id)

    def _look_at(self, square: str) -> None:
        """Selects the sleeper on that square as if it were awake. Only an order wakes it."""
        if len(self._value.woken) == self._most_woken:
            raise Illegal("wake-count", f"You may wake {self._most_woken} in a turn. Take one back to wake another.")
        self.stop_looking()
        self.plan = self.plan.wake(square, self.stored.view.cards[square])
        self.select(self.looked_at)

    def wake(self) -> None:
        """Wakes the sleeper that is being looked at, with no order."""
        self._change_plan(self.plan)

    def _send_group(self, square: str, clicked: str) -> str:
        """Sends the selected units to a square or towards it, and selects an idle unit. Raises Illegal if none can go.

        A unit that has gone through a doorway stays selected, since it may have steps to spare. `clicked` is then
        the doorway's near end.
        """
        if not self.group:
            units = "heroes" if self.side == "good" else "minions"
            raise Illegal("nobody-selected", f"First click one of your {units}.")
        plan = self.plan
        refusals = []
        for unit_id in self._group_in_order_of_sending(square):
            try:
                plan = plan.order(unit_id, square)
            except Illegal as refusal:
                if refusal.code == "out-of-reach" or (refusal.code == "no-room" and len(self.group) > 1):
                    with suppress(Illegal):
                        plan = plan.towards(unit_id, square)
                        self.remark = f"{refusal.message} So {unit_id} only walks towards it."
                        continue
                refusals.append(refusal)
                self.remark = refusal.message
        if len(refusals) == len(self.group):
            raise refusals[0]
        if self.looked_at and not plan.has_orders(self.looked_at):
            plan = plan.cancel(self.looked_at)
        self._change_plan(plan)
        acting = [unit_id for unit_id in self.group if plan.action_of(unit_id)]
        self._last_ordered = acting[0] if acting else ""
        if square != clicked and self.selected_square == square:
            return square
        self._select_idle_on(level_of(clicked))
        return ""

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
            self._change_plan(self.plan.with_leader(action, hero_id))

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
            self._change_plan(self.plan.retarget(action.by[-1]))

    # Taking back, undo and saving

    def may_take_back(self) -> bool:
        """Returns whether any selected unit has an order, an entry or a waking to take back."""
        return any(hints.order_text(self.plan, unit_id) for unit_id in self.group if unit_id != self.looked_at)

    def take_back(self) -> None:
        """Takes back each selected unit's orders or, if it has none, its entry. The last minion woken sleeps again."""
        self.stop_looking()
        plan = self.plan
        for unit_id in reversed(self.group):
            plan = plan.cancel(unit_id)
            if plan.was_woken(unit_id) and unit_id == _newest_minion(plan):
                plan = plan.cancel(unit_id)
        self._change_plan(plan)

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

    def _change_plan(self, plan: Plan) -> None:
        """Makes this the draft's plan, with the default break-offs, as a step that can be undone."""
        plan = break_off.with_defaults(self.plan, plan, self.own_break_off)
        self._change_to(_Choices(plan.orders, plan.woken, self.own_break_off))

    def _after_change(self) -> None:
        self.plan = self.plan.with_orders(self._value.orders, self._value.woken)
        on_board = self._ids_on_board()
        self.group = [unit_id for unit_id in self.group if unit_id in on_board]

    def _save(self, value: _Choices) -> None:
        keep_break_off(self.stored, value.break_off)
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
