"""Replay against its floor, in one run: python -m tests.measure.replay"""

import compileall
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

import citadel_pbem
from citadel_pbem import verify
from citadel_pbem.bots.squad import Squad
from citadel_pbem.rules.levels import floor_of, in_order
from citadel_pbem.rules.turn import wake
from citadel_pbem.rules.units import Hero
from tests.helpers.game_table import Table
from tests.helpers.other_terms import terms_with


def long_game(turns, wakes=0):
    """Five heroes walk as far as they may in every turn, and now and then one opens a doorway.

    With waking, Evil wakes a minion in every turn until none is left, and one minion walks as far as it may.
    """
    table = Table(0, terms_with(turn_limit=2000, wakes=wakes)).auto(1)
    cards, party = table.seat("evil").view().cards, [Hero(40)] * 5
    while len(table.game.turns) < turns:
        if table.side == "evil":
            table.play(**(wake_and_walk(table, cards) if wakes else {}))
            continue
        first = table.game.stage == "roster"
        position = table.game.position.with_roster(party) if first else table.game.position
        squad = Squad(position, "good", position.entering(position.reserve()))
        for hero in list(squad.idle.values()):
            far = table.rng.choice(squad.in_reach(hero)[-4:])
            doors = [at for at in position.layout.floor[far] if at in position.found.unopened and cards[at].is_doorway]
            if doors and not squad.actions:
                squad.act([(hero, far)], doors[0])
            else:
                squad.move(hero, far)
        table.play(orders=squad.orders(), heroes=party if first else None)
    moves = [move for signed in table.game.turns for move in (signed.turn.orders.moves if signed.turn.orders else ())]
    return table.file(), sum(len(move.path) for move in moves) / (turns / 2)


def wake_and_walk(table, cards):
    position = table.seat().view().position
    asleep = [square for square in in_order(position.found.unopened) if cards[square].kind == "minion"]
    position, _ = wake(position, {square: cards[square] for square in asleep[:1]})
    squad = Squad(position, "evil")
    minion = table.rng.choice(position.on_board("evil"))
    squad.move(minion, table.rng.choice(squad.in_reach(minion)[-4:]))
    return {"wake": asleep[:1], "orders": squad.orders()}


def floor(data):
    """Parse, write each turn's canonical form, and check each signature, with the quickest tools at hand."""
    keys, write = {}, msgspec.json.Encoder(order="sorted").encode
    for entry in msgspec.json.decode(data)["turns"]:
        turn = entry["turn"]
        if "player" in turn:
            keys[turn["side"]] = Ed25519PublicKey.from_public_bytes(bytes.fromhex(turn["player"]["key"]))
        keys[turn["side"]].verify(bytes.fromhex(entry["signature"]), b"citadel-pbem/1 turn\n" + write(turn))


def replay(data):
    floor_of.cache_clear()
    assert verify(data)["verdict"] == "valid"


def timed(rounds, **works):
    """The median of each, taking turns so that a busy machine slows all alike."""
    times = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: median(values) for name, values in times.items()}


def peak_memory(data):
    tracemalloc.start()
    replay(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    (short, steps), (long, _) = long_game(300), long_game(3000)
    print(f"{steps:.1f} steps in each of Good's turns")
    times = timed(15, floor=lambda: floor(short), short=lambda: replay(short), long=lambda: replay(long))
    print(f"300 turns: {times['short'] * 1e3:.1f} ms, floor {times['floor'] * 1e3:.1f} ms")
    print(f"  replay / floor            {times['short'] / times['floor']:.2f}  (target 1.3)")
    print(f"  time a turn, 3000 / 300   {times['long'] / 10 / times['short']:.2f}  (target 1.2)")
    print(f"  memory a turn, 3000 / 300 {peak_memory(long) / 10 / peak_memory(short):.2f}  (target 1.2)")

    waking, _ = long_game(300, wakes=1)
    times = timed(15, floor=lambda: floor(waking), waking=lambda: replay(waking))
    print(f"300 turns, version 2: {times['waking'] * 1e3:.1f} ms, floor {times['floor'] * 1e3:.1f} ms")
    print(f"  replay / floor            {times['waking'] / times['floor']:.2f}  (target 1.3)")

    usual = next(table for seed in range(99) if 20 <= len((table := Table(seed).auto()).game.turns) <= 26)
    compileall.compile_dir(Path(citadel_pbem.__file__).parent, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as folder:
        for name, table in (("usual", usual), ("long", Table(3, good="strong", evil="strong").auto())):
            file = Path(folder, "game.json")
            file.write_bytes(table.file())

            def run(*words):
                subprocess.run([sys.executable, *words], check=True, stdout=subprocess.DEVNULL)

            times = timed(
                41,
                bare=lambda: run("-c", "import cryptography.hazmat.primitives.asymmetric.ed25519"),
                whole=lambda file=file: run("-m", "citadel_pbem", "verify", file),
            )
            turns = len(table.game.turns)
            print(f"verify, {turns} turns ({name}): {times['whole'] * 1e3:.0f} ms, import {times['bare'] * 1e3:.0f} ms")
            print(f"  process / import          {times['whole'] / times['bare']:.2f}  (target 3.5)")


if __name__ == "__main__":
    main()
