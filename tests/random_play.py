"""Players who click at random. They reach corners of the rules that the practice players avoid."""

from contextlib import suppress

from citadel_pbem.rules.plan import Plan
from citadel_pbem.rules.refusal import Illegal
from citadel_pbem.rules.terms import TERMS, Terms
from tests.table import Table


def random_table(rng):
    values = {name: rng.choice([term.default, rng.randint(term.least, term.most)]) for name, term in TERMS.items()}
    terms = Terms(**values | {"turn_limit": rng.randint(1, 25)})
    return Table(rng.getrandbits(32), terms, rng.choice(["good", "evil"]), *rng.choices(["easy", "strong"], k=2))


def random_decision(table, rng):
    decision = table.choice()
    if table.game.stage != "play" or table.seat().due() == "closing":
        return decision
    if rng.random() < 0.01:
        return {"resign": True}
    plan = Plan(table.seat().view().position, table.side, decision["orders"])
    for _ in range(rng.choice([0, 0, 3])):
        for unit in rng.sample(plan.after.on_board(table.side), 1) if plan.after.on_board(table.side) else []:
            # Whatever the plan offers must be legal, so nothing is caught here.
            plan = plan.order(
                unit.id, rng.choice(plan.targets(unit.id) * 9 + list(plan.paths(unit.id)) or [unit.square])
            )
            if action := plan.action_of(unit.id):
                plan = plan.with_break_off(action.target, rng.randint(0, 7))
            if rng.random() < 0.1:
                with suppress(Illegal):
                    plan = plan.cancel(unit.id)
    return {"orders": plan.orders}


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
    talismans = sum(card.kind == "talisman" for card in found.cards.values())
    assert bool(position.carrier) + bool(position.dropped_at) == talismans
    assert not position.carrier or position.heroes[position.carrier].square
    assert position.good_turns <= game.terms.turn_limit
