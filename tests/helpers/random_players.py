"""Players who click at random. They reach corners of the rules that the practice players avoid."""

import json
from contextlib import suppress
from copy import deepcopy
from functools import cache
from random import Random

import msgspec

from citadel_pbem.chain.keys import canon
from citadel_pbem.chain.seat import Seat
from citadel_pbem.chain.turns import Turn
from citadel_pbem.errors import Illegal, Refusal
from citadel_pbem.rules.levels import in_order
from citadel_pbem.rules.orders import NO_ORDERS
from citadel_pbem.rules.plan import Plan
from citadel_pbem.rules.terms import TERMS
from citadel_pbem.rules.turn import wake
from citadel_pbem.story.narration import tell
from tests.helpers.game_table import Table
from tests.helpers.other_terms import terms_with


def random_table(rng):
    values = {name: rng.choice([term.default, rng.randint(term.least, term.most)]) for name, term in TERMS.items()}
    terms = terms_with(**values | {"turn_limit": rng.randint(1, 25)})
    return Table(rng.getrandbits(32), terms, rng.choice(["good", "evil"]), *rng.choices(["easy", "strong"], k=2))


def random_decision(table, rng):
    decision = table.choice()
    if table.game.stage != "play" or table.seat().due() == "closing":
        return decision
    if rng.random() < 0.01:
        return {"resign": True}
    view = table.seat().view()
    position, woken, orders = view.position, decision.get("wake", ()), decision["orders"]
    if table.side == "evil" and position.terms.wakes and rng.random() < 0.5:
        asleep = [square for square in in_order(position.found.unopened) if view.cards[square].kind == "minion"]
        woken, orders = rng.sample(asleep, min(len(asleep), rng.randint(0, position.terms.wakes))), NO_ORDERS
    plan = Plan(wake(position, {square: view.cards[square] for square in woken})[0], table.side, orders)
    for _ in range(rng.choice([0, 0, 3])):
        for unit in rng.sample(plan.after.on_board(table.side), 1) if plan.after.on_board(table.side) else []:
            # Whatever the plan offers must be legal, so nothing is caught here.
            plan = plan.order(
                unit.id, rng.choice(plan.targets(unit.id) * 9 + list(plan.paths(unit.id)) or [unit.square])
            )
            if action := plan.action_of(unit.id):
                plan = plan.with_break_off(action, rng.randint(0, 7))
            if rng.random() < 0.1:
                with suppress(Illegal):
                    plan = plan.cancel(unit.id)
    return {"orders": plan.orders, "wake": woken}


def check_invariants(game):
    position = game.position
    if position is None:
        return
    found, units = position.found, [*position.heroes.values(), *position.minions.values()]
    squares = [unit.square for unit in units if unit.square and unit.square not in found.gates]
    assert len(squares) == len(set(squares))
    assert len(position.on_board("good")) <= 5
    assert found.unopened | found.cards.keys() == set(position.layout.markers)
    assert all(minion.square not in found.gates for minion in position.minions.values())
    for unit in units:
        assert 0 <= unit.wounds_left <= (8 if unit.points == 50 else 6)
        assert not unit.square or (unit.wounds_left and unit.square in position.layout.floor.keys() - found.blocked)
    assert len(position.minions) == sum(card.kind == "minion" for card in found.cards.values())
    talismans = sum(card.kind == "talisman" for card in found.cards.values())
    assert bool(position.carrier) + bool(position.dropped_at) == talismans
    assert not position.carrier or position.heroes[position.carrier].square
    assert position.good_turns <= game.terms.turn_limit


@cache
def turn_templates():
    """Points in real games, each with its table and the honest next turn."""
    templates = []
    for seed in range(8):
        rng = Random(seed)
        table = random_table(rng)
        while not table.game.audit:
            signed = table.signed(**random_decision(table, rng))
            templates.append((table.game.copy(), table.secrets, json.loads(canon(signed.turn))))
            table.game.add(signed)
    return templates


def places_in(value):
    for key in list(value) if isinstance(value, dict) else range(min(len(value), 8)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def check_signed_turn(below):
    """Change an honest turn at random, sign it properly, and see it accepted or cleanly refused.

    `below(n)` gives a number from 0 to n - 1.
    """

    def pick(choices):
        return choices[below(len(choices))]

    game, secrets, honest = pick(turn_templates())
    game, turn = game.copy(), deepcopy(honest)
    for _ in range(1 + below(3)):
        holder, key = pick(list(places_in(turn)))
        old, how = holder[key], below(6)
        if how == 0 and len(turn) > 4:
            del holder[key]
        elif how == 1:
            donor = pick(turn_templates())[2]
            part = pick(sorted(donor))
            turn[part] = deepcopy(donor[part])
        elif isinstance(old, list) and old:
            old.insert(below(len(old)), deepcopy(pick(old)))
        elif isinstance(old, int):
            holder[key] = pick([0, 1, 7, 8, 25, 50, 1_000_000, old + 1])
        elif isinstance(old, str) and old[:1] in ("H", "M"):
            holder[key] = f"{pick('HM')}{1 + below(12)}"
        elif isinstance(old, str) and 3 <= len(old) <= 4:
            holder[key] = f"{pick([old[0], pick('123456')])}{pick('ABCDEFGHIJKLMNOPZ')}{1 + below(12)}"
        elif isinstance(old, str):
            holder[key] = old[::-1]
    try:
        changed = msgspec.json.decode(json.dumps(turn), type=Turn)
    except msgspec.ValidationError:
        return "wrong-form"
    before = vars(game.copy())
    try:
        game.add(secrets[changed.side].sign(changed))
    except Refusal as refusal:
        assert vars(game) == before
        return refusal.code
    check_invariants(game)
    # Whatever is accepted can be told, and Evil can look at its outcome.
    tell(Seat(game, "evil", secrets["evil"]).view() if changed.side == "good" else game.public_view())
    return "accepted"
