"""Pace and balance of whole signed games: python -m tests.measure.balance [--help]"""

import argparse
from contextlib import nullcontext
from itertools import product
from multiprocessing import Pool
from unittest.mock import patch

from citadel_pbem.bots import planner
from citadel_pbem.rules.terms import PRESETS, changed_terms
from tests.helpers.game_statistics import columns, play

PAIRINGS = ["easy/easy", "strong/easy", "easy/strong", "strong/strong", "strong/idle"]


def play_at_depth(seed, terms, pairing, depth):
    """The strong Evil puts the Talisman that many doorways in. With None, it chooses as usual."""
    with nullcontext() if depth is None else patch.object(planner, "_VAULT_DEPTHS", [depth]):
        return play(seed, terms, pairing)


def table_row(cells):
    return "| " + " | ".join(cells) + " |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--presets", nargs="+", default=list(PRESETS), choices=list(PRESETS))
    parser.add_argument("--pairings", nargs="+", default=PAIRINGS, choices=PAIRINGS, help="Good/Evil")
    parser.add_argument("--terms", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument(
        "--depths", nargs="+", type=int, default=[None], choices=range(6), help="doorways on the way to the Talisman"
    )
    parser.add_argument("--processes", type=int)
    args = parser.parse_args()
    changes = {key: int(value) for key, value in (term.split("=") for term in args.terms)}
    seeds = range(args.first_seed, args.first_seed + args.games)
    with Pool(args.processes) as pool:
        for number, (name, pairing, depth) in enumerate(product(args.presets, args.pairings, args.depths)):
            terms = changed_terms(PRESETS[name].terms, **changes)
            games = pool.starmap(play_at_depth, [(seed, terms, pairing, depth) for seed in seeds], chunksize=5)
            title = " ".join([name, *args.terms])
            if depth is not None:
                title += f", depth {depth}"
            cells = {"preset": title, "Good/Evil": pairing} | columns(games)
            if number == 0:
                print(table_row(cells) + "\n" + "|---" * len(cells) + "|")
            print(table_row(cells.values()), flush=True)


if __name__ == "__main__":
    main()
