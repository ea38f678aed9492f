"""How well a citadel keeps its secret: python -m tests.measure.guesser [--help]"""

import argparse
from random import Random

from citadel_pbem.rules.terms import PRESETS
from tests.helpers.talisman_guesser import WAYS, rates


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learn", type=int, default=3000, help="citadels to learn from")
    parser.add_argument("--tries", type=int, default=1000, help="other citadels to guess at")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--presets", nargs="+", default=list(PRESETS), choices=list(PRESETS))
    parser.add_argument("--ways", nargs="+", default=list(WAYS), choices=list(WAYS))
    args = parser.parse_args()
    print("| preset | citadel | first guess | in three guesses |\n|---|---|---|---|")
    seeds = range(args.first_seed, args.first_seed + args.learn + args.tries)
    for name in args.presets:
        for way in args.ways:
            setups = (WAYS[way](PRESETS[name].terms, Random(seed)) for seed in seeds)
            first, three = rates(setups, args.learn)
            print(f"| {name} | {way} | {first:.1%} | {three:.1%} |", flush=True)


if __name__ == "__main__":
    main()
