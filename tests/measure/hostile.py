"""Searches for a legal citadel that the strong Good cannot beat: python -m tests.measure.hostile [--help]"""

import argparse
from multiprocessing import Pool
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

from citadel_pbem.bots.routes import talisman_depth
from citadel_pbem.rules.setup import Setup
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.typed import write_setup
from tests.helpers.game_table import Table
from tests.helpers.hostile_citadels import CampingTable, hostile, longest_lull, mutated

EVILS = {"strong": Table, "camping": CampingTable}
BREEDING_ROUNDS = 4
PARENTS = 6


class Trial(NamedTuple):
    wins: float  # Good's share
    lull: int
    evil: str
    words: str
    setup: Setup


def trial(terms, evil, words, setup, seeds):
    games = [EVILS[evil](seed, terms, "evil", "strong", "strong").play(setup=setup).auto().game for seed in seeds]
    wins = mean(game.ending.winner == "good" for game in games)
    return Trial(wins, max(map(longest_lull, games)), evil, words, setup)


def search(pool, terms, args):
    """Every trial. Half of the candidates are made afresh, and half are bred from the hardest so far."""
    rng = Random(args.seed)
    trials = []
    candidates = [hostile(rng, terms) for _ in range(args.candidates // 2)]
    for _ in range(1 + BREEDING_ROUNDS):
        seeds = rng.sample(range(100_000, 200_000), args.games)
        trials += pool.starmap(trial, [(terms, evil, *one, seeds) for one in candidates for evil in EVILS], chunksize=1)
        trials.sort(key=lambda done: done.wins)
        parents = rng.choices(trials[:PARENTS], k=args.candidates // 2 // BREEDING_ROUNDS)
        candidates = [
            ("bred from " + one.words.removeprefix("bred from "), mutated(one.setup, rng, terms)) for one in parents
        ]
    return trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", default=list(PRESETS), choices=list(PRESETS))
    parser.add_argument("--candidates", type=int, default=200)
    parser.add_argument("--games", type=int, default=12, help="for each candidate and each Evil")
    parser.add_argument("--finalists", type=int, default=6)
    parser.add_argument("--final-games", type=int, default=100, help="on other seeds, since the hardest had luck too")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="a folder for the finalists' set-up files")
    parser.add_argument("--processes", type=int)
    args = parser.parse_args()
    with Pool(args.processes) as pool:
        for preset in args.presets:
            terms = PRESETS[preset].terms
            trials = search(pool, terms, args)
            print(f"{preset}: Good's longest lull was {max(one.lull for one in trials)} turns.")
            for evil in EVILS:
                print(f"Good wins {mean(one.wins for one in trials if one.evil == evil):.0%} against the {evil} Evil.")
            seeds = range(args.final_games)
            finalists = [(terms, one.evil, one.words, one.setup, seeds) for one in trials[: args.finalists]]
            finals = sorted(pool.starmap(trial, finalists, chunksize=1), key=lambda one: one.wins)
            for place, one in enumerate(finals, 1):
                print(f"{one.wins:4.0%}  {one.evil} Evil, depth {talisman_depth(one.setup)}: {one.words}", flush=True)
                if args.out:
                    (args.out / f"{preset}-{place}.json").write_bytes(write_setup(one.setup))


if __name__ == "__main__":
    main()
