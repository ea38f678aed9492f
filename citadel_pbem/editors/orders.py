"""A turn's orders while the player gives them: who is selected, and what a click means."""

from collections.abc import Sequence
from contextlib import suppress
from random import SystemRandom
from typing import NamedTuple

from .. import bots
from ..chain.seat import Decision
from ..errors import Illegal
from ..games.game import StoredGame, draft_file, keep_break_off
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
    """All that the player has chosen for the turn, and so all that undo brings back."""

    orders: Orders
    woken: Cards
    break_off: int | None  # the player's own choice


class OrdersDraft(Undoable[_Choices]):
    """A change that cannot be made raises Illegal.

    Where a method that changes or selects returns a string, that is the square for the board to show next,
    or "" to stay. A sleeper that Evil only looks at is woken in `plan`, and in nothing that is saved or signed.
    """

    def __init__(self, stored: StoredGame) -> None:
        assert stored.view.position and stored.side
        self.stored = stored
        self.side = stored.side
        self.file = draft_file(stored)
        self.heroes = self.file.draft.heroes if stored.due == "roster" else None
        self._position = stored.view.position.with_roster(self.heroes) if self.heroes else stored.view.position
        self._most_woken = self._position.terms.wakes or 0  # in a turn

        try:
            woken = {square: stored.view.cards[square] for square in self.file.draft.wake}
            self.plan = Plan(self._position, self.side, self.file.draft.orders, woken)
        except (Illegal, KeyError):  # The saved draft does not fit the position.
            self.plan = Plan(self._position, self.side)
        self._kept_break_off = stored.folder.state().break_off
        super().__init__(_Choices(self.plan.orders, self.plan.woken, self._kept_break_off))

        self.remark = ""  # why the last click did less than it asked for
        self.group: list[str] = []  # the ids of the selected units
        self._last_ordered = ""  # the id of the unit that was just given an action
        self._ambusher_at: dict[str, Unit | None] = {}  # It holds all turn, and is needed at every click.
        self.select(_most_urgent_unit(self.plan))

    # What the draft holds

    @property
    def selected(self) -> str:
        return self.group[0] if self.group else ""

    @property
    def selected_square(self) -> str:
        return self.plan.after.unit(self.selected).square if self.group else ""

    @property
    def action(self) -> Action | None:
        """The one whose odds are shown: the selected unit's, or else the one just ordered."""
        return self.plan.action_of(self.selected) or self.plan.action_of(self._last_ordered)

    @property
    def own_break_off(self) -> int | None:
        """What the player has chosen for this game, or None if they follow the advice."""
        return self._value.break_off

    @property
    def is_pass(self) -> bool:
        return self._value.orders == NO_ORDERS and not self._value.woken

    def searchers(self) -> list[str]:
        """The heroes in `action`, if it is a search, in the party's order whoever leads."""
        action = self.action
        if action is None or not action.search:
            return []
        return [hero_id for hero_id in self.plan.after.heroes if hero_id in action.by]

    def decision(self) -> Decision:
        orders, woken, _ = self._value
        return Decision(heroes=self.heroes, orders=orders, wake=list(woken), comment=self.file.draft.comment)

    def _ids_on_board(self) -> list[str]:
        return [unit.id for unit in self.plan.after.on_board(self.side)]

    # Evil's face-down minions

    @property
    def looked_at(self) -> str:
        """The id that the sleeper being looked at would have, or "" if there is none."""
        return _newest_minion(self.plan) if self.plan.woken != self._value.woken else ""

    def stop_looking(self) -> None:
        if self.looked_at:
            self._after_change()

    def sleepers(self) -> list[str]:
        """Their squares, if the player is Evil and the terms allow waking."""
        if self.side != "evil" or not self._most_woken:
            return []
        unopened = self.plan.before.found.unopened
        return [square for square, card in self.stored.view.cards.items() if card.points and square in unopened]

    def may_wake(self) -> list[str]:
        return self.sleepers() if len(self._value.woken) < self._most_woken else []

    def ambushers(self) -> dict[str, Unit]:
        """The `sleepers` that could reach a hero at once, by square, each as it would be when woken."""
        ambushers = {}
        for square in self.sleepers():
            if square not in self._ambusher_at:
                plan = Plan(self._position, self.side, woken={square: self.stored.view.cards[square]})
                (minion,) = plan.after.units_at(square)
                self._ambusher_at[square] = minion if plan.targets(minion.id) else None
            if ambusher := self._ambusher_at[square]:
                ambushers[square] = ambusher
        return ambushers

    def nothing_in_reach(self) -> bool:
        """Whether this is a turn of Evil's in which no minion, awake or not, can attack."""
        if self.side == "good" or self.ambushers():
            return False
        return not any(self.plan.targets(minion.id) for minion in self.plan.after.on_board("evil"))

    # What to show the player

    def odds(self) -> risks.Preview:
        """What `action` risks, or else what the player should know of the selected unit."""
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
        """What looks like an oversight. With `cards_shown`, one may give away a sleeper."""
        sentences = hints.warnings(self.plan)
        if cards_shown and self.may_wake() and (ambushers := self.ambushers()):
            squares = listed(map(square_name, in_order(ambushers)))
            sentences.append(f"You pass up an attack: a minion could wake at {squares}, and reach a hero at once.")
        return sentences

    def sums(self) -> list[str]:
        return risks.roll_sums(self.plan.after, self.action) if self.action else []

    def prospect(self, enemy: str) -> str:
        """How the selected unit would fare, alone, against the enemy with that id."""
        attack = Action.against(enemy, (self.selected,))
        default_break_off = break_off.default_for(self.plan.after, attack, self.own_break_off)
        return risks.prospect(self.plan, Action.against(enemy, attack.by, default_break_off))

    def marks(self) -> Marks:
        plan = self.plan
        marks = Marks(wakeable=self.may_wake())
        if not self.group:
            return marks

        unit_id, *companions = self.group
        square = self.selected_square
        group = [plan.after.unit(companion).square for companion in companions]
        marks = marks._replace(selected=square, group=group, on_top=unit_id)

        action = plan.action_of(unit_id)
        if action is None:
            return marks._replace(reach=plan.paths(unit_id).keys() - {square}, targets=plan.targets(unit_id))
        leader = plan.after.unit(action.by[0])
        if action.search and leader.square == square:
            return marks._replace(on_top=leader.id)
        return marks

    def hint(self, cards_shown: bool = True) -> str:
        """What to try next. Without `cards_shown`, it does not tell whether a face-down minion is near."""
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
        """An empty id stands for no unit."""
        if self.looked_at not in unit_ids:
            self.stop_looking()
        self.group = [unit_id for unit_id in unit_ids if unit_id]
        self._last_ordered = ""
        return self.selected_square

    def select_next(self) -> str:
        unit_ids = self._ids_on_board()
        if self.group:
            return self.select(_one_after(self.selected, unit_ids))
        return self.select(unit_ids[0] if unit_ids else "")

    def select_idle(self) -> None:
        """Select the units with no orders, or all if none is idle. The strongest comes first, to lead them."""
        self.stop_looking()
        after = self.plan.after
        unit_ids = self.plan.units_needing_orders() or self._ids_on_board()
        self.select(*sorted(unit_ids, key=lambda unit_id: after.unit(unit_id).strength, reverse=True))

    def _select_idle_on(self, level: int) -> None:
        """Select an idle unit that stands or has a target there. The next click must not order one out of view."""
        plan = self.plan
        idle = plan.units_needing_orders()
        if not idle:
            return  # The selection stays.
        standing = [unit_id for unit_id in idle if level_of(plan.after.unit(unit_id).square) == level]
        aiming = [unit_id for unit_id in idle if level in map(level_of, plan.targets(unit_id))]
        both = [unit_id for unit_id in standing if unit_id in aiming]
        self.group = (both or standing or aiming)[:1]  # The last order's odds stay in view.

    # Giving orders

    def click(self, square: str, shift: bool = False) -> str:
        """Look at the sleeper on that square, select a unit there, or send the selected units there.

        With `shift`, a friend joins the group, and a gate is stopped on, whoever is there.
        """
        self.remark = ""
        if square in self.sleepers():
            if len(self._value.woken) == self._most_woken:
                message = f"You may wake {self._most_woken} in a turn. Take one back to wake another."
                raise Illegal("wake-count", message)
            self.stop_looking()
            self.plan = self.plan.wake(square, self.stored.view.cards[square])
            self.select(self.looked_at)
            return ""

        after = self.plan.after
        friends = [unit.id for unit in after.stack_at(square) if unit.id in after.units(self.side)]
        if self.selected and self.side == "good" and square in after.found.gates:
            brings_talisman_out = self.selected == after.carrier and square == after.layout.main_entrance
            if shift or brings_talisman_out:
                return self._send_group(square, square)
            # An idle hero follows those who have had their orders.
            follows = not self.plan.has_orders(self.selected) and all(map(self.plan.has_orders, friends))
            far_end = after.found.doorways.get(square)
            if far_end and (not friends or self.selected in friends or follows):
                return self._send_group(far_end, square)
        if not friends:
            return self._send_group(square, square)

        if shift:
            newcomers = [friend for friend in friends if friend not in self.group]
            self.select(*self.group, *newcomers)
        elif self.selected in friends:
            self.select(_one_after(self.selected, friends))
        else:
            self.select(friends[0])
        return ""

    def suggest(self) -> str:
        """Give the practice player's orders to the units that have none, and select the first of those."""
        self.stop_looking()
        before = self.plan
        plan = bots.suggest(before, self.stored.view.cards, SystemRandom())
        if self.own_break_off is not None:
            plan = break_off.with_defaults(before, plan, self.own_break_off)
        self._change_to(_Choices(plan.orders, plan.woken, self.own_break_off))

        ordered = [unit_id for unit_id in self._ids_on_board() if plan.has_orders(unit_id)]
        return self.select(next((unit_id for unit_id in ordered if not before.has_orders(unit_id)), ""))

    def send_in(self, hero_id: str = "") -> str:
        """With no id, the first hero in the reserve enters."""
        reserve = self.plan.after.reserve()
        if self.side == "evil" or not reserve:
            return ""
        hero_id = hero_id or reserve[0].id
        self._change_plan(self.plan.enter(hero_id))
        return self.select(hero_id)

    def wake(self) -> None:
        """Wake the sleeper that is being looked at, with no order."""
        self._change_plan(self.plan)

    def _send_group(self, square: str, clicked: str) -> str:
        """Send the selected units to a square or towards it. Raises Illegal if none can go.

        On the way through a doorway, `clicked` is its near end.
        """
        if not self.group:
            units = "heroes" if self.side == "good" else "minions"
            raise Illegal("nobody-selected", f"First click one of your {units}.")

        def priority(unit_id: str) -> tuple[bool, int]:  # The strongest in reach get the places beside a target.
            return self.plan.in_reach(unit_id, square), self.plan.after.unit(unit_id).strength

        plan = self.plan
        refusals = []
        for unit_id in sorted(self.group, key=priority, reverse=True):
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
            return square  # A unit that went through a doorway stays selected: it may have steps to spare.
        self._select_idle_on(level_of(clicked))
        return ""

    # Changing an action

    def set_break_off(self, choice: int | None) -> None:
        """Later actions of this game start from it too. None follows the advice."""
        if action := self.action:
            plan = self.plan.with_break_off(action, break_off.default_for(self.plan.after, action, choice))
            self._change_to(self._value._replace(orders=plan.orders, break_off=choice))

    def next_break_off(self) -> None:
        if action := self.action:
            choices = break_off.choices(self.plan.after, action)
            current = break_off.current_choice(self.plan.after, action, self.own_break_off)
            self.set_break_off(choices[_one_after(current, list(choices))])

    def set_leader(self, hero_id: str) -> None:
        if action := self.plan.action_of(hero_id):
            self._change_plan(self.plan.with_leader(action, hero_id))

    def next_leader(self) -> None:
        action = self.action
        searchers = self.searchers()
        if action and searchers:
            self.set_leader(_one_after(action.by[0], searchers))

    def retarget(self) -> None:
        """Turn the last unit that joined the attack on another enemy that shares its target's gate."""
        action = self.action
        if action and action.attack:
            self._change_plan(self.plan.retarget(action.by[-1]))

    # Taking back, undo and saving

    def may_take_back(self) -> bool:
        return any(hints.order_text(self.plan, unit_id) for unit_id in self.group if unit_id != self.looked_at)

    def take_back(self) -> None:
        """Take back each selected unit's orders, or else its entry. The last minion woken sleeps again."""
        self.stop_looking()
        plan = self.plan
        for unit_id in reversed(self.group):
            plan = plan.cancel(unit_id)
            if plan.was_woken(unit_id) and unit_id == _newest_minion(plan):
                plan = plan.cancel(unit_id)
        self._change_plan(plan)

    def _restore(self, source: list[_Choices], target: list[_Choices]) -> None:
        """Undo and redo select the units whose orders change, so a group that was sent comes back together."""
        before = self.plan
        super()._restore(source, target)

        changed = [
            unit_id
            for unit_id in self._ids_on_board()
            if _move_and_target(before, unit_id) != _move_and_target(self.plan, unit_id)
        ]
        if changed:
            self.select(*changed)

    def _change_plan(self, plan: Plan) -> None:
        plan = break_off.with_defaults(self.plan, plan, self.own_break_off)
        self._change_to(_Choices(plan.orders, plan.woken, self.own_break_off))

    def _after_change(self) -> None:
        self.plan = self.plan.with_orders(self._value.orders, self._value.woken)
        on_board = self._ids_on_board()
        self.group = [unit_id for unit_id in self.group if unit_id in on_board]

    def _save(self, value: _Choices) -> None:
        """Each of the two writes refuses if the game has moved on."""
        if value.break_off != self._kept_break_off:  # Keeping it loads the whole game again.
            keep_break_off(self.stored, value.break_off)
            self._kept_break_off = value.break_off
        self.file.change(orders=value.orders, wake=tuple(value.woken))


def _most_urgent_unit(plan: Plan) -> str:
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
    """The one just woken, if the plan wakes any."""
    return list(plan.before.minions)[-1]


def _one_after(current: str, ring: Sequence[str]) -> str:
    return ring[(ring.index(current) + 1) % len(ring)]
