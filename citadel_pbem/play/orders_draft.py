"""A turn's orders in the making: who is selected, and what a click means."""

from collections.abc import Iterable
from contextlib import suppress
from random import SystemRandom
from typing import NamedTuple

from .. import bots
from ..chain.seat import Decision
from ..errors import Illegal
from ..picture.level import Marks
from ..rules.cards import Cards
from ..rules.orders import NO_ORDERS, Action, Orders
from ..rules.plan import Plan
from ..rules.squares import level_of
from ..rules.units import Unit
from ..rules.values import other
from ..story import hints, risks
from ..story.names import unit_name
from . import break_off
from .changes import keep_aims
from .stored_game import StoredGame, draft_file, reloaded
from .undo import Undoable

Goals = dict[str, str]  # for each unit, a square or an enemy that is more than a turn away


def _next_unit(plan: Plan) -> str:
    """Returns the id of the unit that most needs orders: the carrier, then one next to an enemy, then any other."""
    position = plan.after
    enemies = position.on_board(other(plan.side))
    next_to_enemy = {square for enemy in enemies for square in position.layout.floor[enemy.square]}
    without_orders = plan.forgotten()
    if position.carrier in without_orders:
        return position.carrier
    for unit_id in without_orders:
        if position.unit(unit_id).square in next_to_enemy:
            return unit_id
    return without_orders[0] if without_orders else ""


class _Stage(NamedTuple):
    orders: Orders
    woken: Cards
    goals: Goals
    break_off: int | None  # the player's own choice


class OrdersDraft(Undoable[_Stage]):
    """A method that changes it raises Illegal if it cannot. Those that return a square say where to look next."""

    def __init__(self, stored: StoredGame) -> None:
        assert stored.view.position and stored.side
        self.stored, self.side, self.file = stored, stored.side, draft_file(stored)
        draft = self.file.draft
        cards = stored.view.cards
        state = reloaded(stored).state  # Its goals must be as new as the draft.
        self.heroes = draft.heroes if stored.due == "roster" else None
        self._position = stored.view.position.with_roster(self.heroes) if self.heroes else stored.view.position
        try:
            self.plan = Plan(self._position, self.side, draft.orders, {at: cards[at] for at in draft.wake})
        except (Illegal, KeyError):
            self.plan = Plan(self._position, self.side)
        goals = state.goals.get(stored.turns + 1, {})
        super().__init__(_Stage(self.plan.orders, self.plan.woken, goals, state.break_off))
        self._old_goals = state.goals.get(stored.turns - 1, {})
        self.group: list[str] = []  # the selected units
        self._last_ordered = ""
        self._ambusher_at: dict[str, Unit | None] = {}
        self.select(_next_unit(self.plan))

    @property
    def selected(self) -> str:
        return self.group[0] if self.group else ""

    @property
    def selected_square(self) -> str:
        return self.plan.after.unit(self.selected).square if self.group else ""

    @property
    def goals(self) -> Goals:
        return self._now.goals

    @property
    def action(self) -> Action | None:
        """The one whose odds are shown: the selected unit's, or else the one just ordered."""
        return self.plan.action_of(self.selected) or self.plan.action_of(self._last_ordered)

    @property
    def had_goals(self) -> bool:
        """Whether any unit was on its way somewhere last turn."""
        return bool(self._old_goals)

    @property
    def own_break_off(self) -> int | None:
        return self._now.break_off

    @property
    def is_pass(self) -> bool:
        return self.plan.orders == NO_ORDERS and not self.plan.woken

    def searchers(self) -> list[str]:
        """Those who could lead `action`, if it is a search. They keep the order of the party, whoever leads."""
        action = self.action
        if action is None or not action.search:
            return []
        return [id for id in self.plan.after.heroes if id in action.by]

    def sleepers(self) -> list[str]:
        """Evil's face-down minions, if the terms let it wake them."""
        unopened = self.plan.before.found.unopened if self._position.terms.wakes and self.side == "evil" else ()
        return [square for square, card in self.stored.view.cards.items() if card.points and square in unopened]

    def may_wake(self) -> list[str]:
        return self.sleepers() if len(self.plan.woken) < (self._position.terms.wakes or 0) else []

    def ambushers(self) -> dict[str, Unit]:
        """By square, the sleepers that could reach a hero at once, each as it would be when woken."""
        return {square: minion for square in self.sleepers() if (minion := self._as_ambusher(square))}

    def _as_ambusher(self, square: str) -> Unit | None:
        """It holds all turn and is asked at every click, so it is worked out once."""
        if square not in self._ambusher_at:
            plan = Plan(self._position, self.side, woken={square: self.stored.view.cards[square]})
            (minion,) = plan.after.units_at(square)
            self._ambusher_at[square] = minion if plan.targets(minion.id) else None
        return self._ambusher_at[square]

    def nothing_in_reach(self) -> bool:
        """Whether this is a turn of Evil's in which no minion, awake or not, can attack a hero."""
        if self.side == "good" or self.ambushers():
            return False
        return not any(self.plan.targets(minion.id) for minion in self.plan.after.on_board("evil"))

    def odds(self) -> list[str]:
        """What `action` risks. For a minion with no orders yet, how it would fare against each hero in reach."""
        plan, id = self.plan, self.selected
        if self.action:
            return risks.preview(plan, self.action)
        if not id or self.side == "good" or plan.has_orders(id):
            return []
        targets = plan.targets(id)
        in_reach = [hero for hero in plan.after.on_board("good") if hero.square in targets]
        lines = [f"Against {unit_name(plan.after, hero.id)}: {self.prospect(hero.id)}" for hero in in_reach]
        return lines or ["No hero is in its reach this turn."]

    def sums(self) -> list[str]:
        return risks.sums(self.plan.after, self.action) if self.action else []

    def prospect(self, enemy: str) -> str:
        """How the selected unit would fare against that enemy, alone."""
        attack = Action.against(enemy, (self.selected,))
        wounds = break_off.default_for(self.plan.after, attack, self.own_break_off)
        return risks.prospect(self.plan, Action.against(enemy, attack.by, wounds))

    def old_goals(self) -> Goals:
        """Where idle units were walking to last turn, if that still makes sense."""
        idle, before = self.plan.forgotten(), self.plan.before
        squares = {id: self._square_of(goal) for id, goal in self._old_goals.items() if id in idle}
        return {id: square for id, square in squares.items() if square not in ("", before.unit(id).square)}

    def marks(self) -> Marks:
        plan, after = self.plan, self.plan.after
        goals = self.old_goals() | {id: self._square_of(goal) for id, goal in self.goals.items()}
        marks = Marks(
            wakeable=self.may_wake(),
            goals={after.unit(id).square: square for id, square in goals.items()},
        )
        if not self.group:
            return marks
        id, *others = self.group
        square = after.unit(id).square
        marks = marks._replace(selected=square, group=[after.unit(other).square for other in others])
        action = plan.action_of(id)
        if action is None:
            return marks._replace(on_top=id, reach=plan.paths(id).keys() - {square}, targets=plan.targets(id))
        leader = after.unit(action.by[0])
        return marks._replace(on_top=leader.id if action.search and leader.square == square else id)

    def hint(self, cards_shown: bool = True) -> str:
        """While Evil's cards are hidden from an onlooker, it does not tell whether a sleeper is near."""
        if not cards_shown and self._position.terms.wakes and not self.group:
            return "Untick What Good sees, to look for a minion to wake."
        if self.may_wake() and not self.group:
            if self.ambushers():
                return "You may wake a minion, to attack at once. Click one that the list shows asleep, or pass."
            return "You may wake a minion marked z, but none can reach a hero yet. Pass, and they stay hidden."
        if not self.group and self.is_pass and self.nothing_in_reach():
            return "Pass, or first click a minion to move it to where the heroes will come."
        return hints.hint(self.plan, self.selected)

    def decision(self) -> Decision:
        plan = self.plan
        return Decision(heroes=self.heroes, orders=plan.orders, wake=list(plan.woken), comment=self.file.draft.comment)

    def select(self, *ids: str) -> str:
        self.group, self._last_ordered = [id for id in ids if id], ""
        return self.selected_square

    def select_next(self) -> str:
        ids = [unit.id for unit in self.plan.after.on_board(self.side)] or [""]
        return self.select(ids[(ids.index(self.selected) + 1) % len(ids) if self.group else 0])

    def select_idle(self) -> None:
        """All who have no orders yet, to be sent together. The strongest comes first, as it would lead them."""
        after = self.plan.after
        ids = self.plan.forgotten() or [unit.id for unit in after.on_board(self.side)]
        self.select(*sorted(ids, key=lambda id: -after.unit(id).strength))

    def click(self, square: str, shift: bool = False) -> str:
        """With `shift`, a friend joins the group, and a gate is stopped on, whoever is there."""
        after, id = self.plan.after, self.selected
        friends = [unit.id for unit in after.stack_at(square) if unit.id in after.units(self.side)]
        if square in self.sleepers():
            self._wake(square)
            return ""
        if id and self.side == "good" and square in after.found.gates:
            far_end = after.found.doorways.get(square)
            follows = not self.plan.has_orders(id) and all(map(self.plan.has_orders, friends))
            if shift or (id == after.carrier and square == after.layout.main_entrance):
                return self._send(square)
            if far_end and (follows or not friends or id in friends):
                return self._send(far_end, through=True)
        if friends and shift:
            self.select(*dict.fromkeys([*self.group, *friends]))
        elif friends:
            self.select(friends[(friends.index(id) + 1) % len(friends) if id in friends else 0])
        elif id:
            return self._send(square)
        else:
            raise Illegal(
                "nobody-selected", f"First click one of your {'heroes' if self.side == 'good' else 'minions'}."
            )
        return ""

    def walk_on(self) -> str:
        plan, goals = self.plan, dict(self.goals)
        for id, square in self.old_goals().items():
            with suppress(Illegal):
                plan = self._ordered(plan, goals, id, square)
        self._adopt(plan, goals)
        return self.select(_next_unit(plan))

    def suggest(self) -> str:
        cards = self.stored.view.cards
        idea = bots.suggest(self._position, self.side, cards, SystemRandom())
        woken = {at: cards[at] for at in idea.wake}
        self._do(_Stage(idea.orders or NO_ORDERS, woken, {}, self.own_break_off))
        busy = (unit.id for unit in self.plan.after.on_board(self.side) if self.plan.has_orders(unit.id))
        return self.select(next(busy, ""))

    def send_in(self, id: str = "") -> str:
        if self.side == "evil" or not (reserve := self.plan.after.reserve()):
            return ""
        self._adopt(self.plan.enter(id or reserve[0].id), self.goals)
        return self.select(id or reserve[0].id)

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

        def orders_of(plan: Plan, id: str) -> object:
            action = plan.action_of(id)
            return plan.move_of(id), action and action.target

        standing = [unit.id for unit in self.plan.after.on_board(self.side)]
        if changed := [id for id in standing if orders_of(before, id) != orders_of(self.plan, id)]:
            self.select(*changed)

    def may_take_back(self) -> bool:
        return any(hints.order_text(self.plan, id) for id in self.group)

    def take_back(self) -> None:
        plan = self.plan
        for id in reversed(self.group):
            plan = plan.cancel(id)
        self._adopt(plan, {id: goal for id, goal in self.goals.items() if id not in self.group})

    def set_break_off(self, choice: int | None) -> None:
        """Later actions of this game start from the same. None goes back to the strong player's choice."""
        if action := self.action:
            plan = self.plan.with_break_off(action, break_off.default_for(self.plan.after, action, choice))
            self._do(self._now._replace(orders=plan.orders, break_off=choice))

    def next_break_off(self) -> None:
        if action := self.action:
            offered = break_off.choices(self.plan.after, action)
            words = list(offered)
            place = words.index(break_off.current_choice(self.plan.after, action, self.own_break_off))
            self.set_break_off(offered[words[(place + 1) % len(words)]])

    def set_leader(self, id: str) -> None:
        if action := self.plan.action_of(id):
            self._adopt(self.plan.with_leader(action, id), self.goals)

    def next_leader(self) -> None:
        """The searchers take the lead in the order of the party."""
        if (action := self.action) and (party := self.searchers()):
            self.set_leader(party[(party.index(action.by[0]) + 1) % len(party)])

    def retarget(self) -> None:
        if (action := self.action) and action.attack:
            self._adopt(self.plan.retarget(action.by[-1]), self.goals)

    def _wake(self, square: str) -> None:
        plan, most = self.plan, self._position.terms.wakes or 0
        if len(plan.woken) == most:  # One that was only being looked at makes way.
            newest = list(plan.before.minions)[-1]
            if plan.has_orders(newest):
                raise Illegal("wake-count", f"You may wake {most} in a turn. Take one back to wake another.")
            plan = plan.cancel(newest)
        self._adopt(plan.wake(square, self.stored.view.cards[square]), self.goals)
        self.select(list(self.plan.before.minions)[-1])

    def _send(self, square: str, through: bool = False) -> str:
        """Through a doorway a unit stays selected, since it may have steps to spare."""
        plan, goals, refusals = self.plan, dict(self.goals), []
        for id in self._in_turn(square):
            try:
                plan = self._ordered(plan, goals, id, square)
            except Illegal as illegal:
                refusals.append(illegal)
        if len(refusals) == len(self.group):
            raise refusals[0]
        self._adopt(plan, goals)
        self._last_ordered = next(filter(plan.action_of, self.group), "")
        return square if through and self.selected not in goals else self._select_idle_near(level_of(square))

    def _select_idle_near(self, level: int) -> str:
        """The board stays on this level while anyone who is idle has something to do on it."""
        plan = self.plan

        def elsewhere(id: str) -> tuple[bool, bool]:
            return level_of(plan.after.unit(id).square) != level, level not in map(level_of, plan.targets(id))

        idle = sorted(plan.forgotten(), key=elsewhere)
        if idle:
            self.group = idle[:1]
        return plan.after.unit(idle[0]).square if idle and all(elsewhere(idle[0])) else ""

    def _in_turn(self, square: str) -> Iterable[str]:
        """The strongest get the places beside a target."""
        return sorted(
            self.group, key=lambda id: (not self.plan.in_reach(id, square), -self.plan.after.unit(id).strength)
        )

    def _ordered(self, plan: Plan, goals: Goals, id: str, square: str) -> Plan:
        """This also notes the unit's goal, or forgets it."""
        if plan.in_reach(id, square):
            changed = plan.order(id, square)
            goals.pop(id, None)
            return changed
        changed = plan.towards(id, square)
        enemies = [unit.id for unit in plan.before.units_at(square) if unit.id not in plan.before.units(self.side)]
        goals[id] = enemies[0] if enemies else square
        return changed

    def _square_of(self, goal: str) -> str:
        before = self.plan.before
        unit = before.heroes.get(goal) or before.minions.get(goal)
        return unit.square if unit else goal * (goal in before.layout.floor)

    def _adopt(self, plan: Plan, goals: Goals) -> None:
        plan = break_off.with_defaults(self.plan, plan, self.own_break_off)
        self._do(_Stage(plan.orders, plan.woken, goals, self.own_break_off))

    def _changed(self) -> None:
        self.plan = self.plan.with_orders(self._now.orders, self._now.woken)
        standing = [unit.id for unit in self.plan.after.on_board(self.side)]
        self.group = [id for id in self.group if id in standing]

    def _save(self, changed: _Stage) -> None:
        by_turn = {self.stored.turns - 1: self._old_goals, self.stored.turns + 1: changed.goals}
        keep_aims(self.stored, {turn: goals for turn, goals in by_turn.items() if goals}, changed.break_off)
        self.file.change(orders=changed.orders, wake=tuple(changed.woken))
