"""How well a citadel keeps its secret: python -m tests.measure.guesser [--help]"""

import argparse
import sys
from os.path import abspath
from random import Random

from tests.helpers.talisman_guesser import WAYS, rates


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learn", type=int, default=3000, help="citadels to learn from")
    parser.add_argument("--tries", type=int, default=1000, help="other citadels to guess at")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--presets", nargs="+", help="all of them, unless named")
    parser.add_argument("--ways", nargs="+", default=list(WAYS), choices=list(WAYS))
    parser.add_argument("--build", type=abspath, metavar="FOLDER", help="another checkout, whose citadels to guess at")
    args = parser.parse_args()
    if args.build:
        sys.path.insert(0, args.build)
    try:
        from citadel_pbem.rules import terms as presets
    except ImportError:  # The first release kept them with the terms.
        from citadel_pbem.rules import terms as presets

    if args.build and not presets.__file__.startswith(args.build):
        parser.error(f"there is no citadel_pbem in {args.build}")
    if unknown := set(args.presets or ()) - set(presets.PRESETS):
        parser.error(f"this build has no preset {min(unknown)}")
    print("| preset | citadel | first guess | in three guesses |\n|---|---|---|---|")
    seeds = range(args.first_seed, args.first_seed + args.learn + args.tries)
    for name in args.presets or presets.PRESETS:
        for way in args.ways:
            setups = (WAYS[way](presets.PRESETS[name].terms, Random(seed)) for seed in seeds)
            first, three = rates(setups, args.learn)
            print(f"| {name} | {way} | {first:.1%} | {three:.1%} |", flush=True)


if __name__ == "__main__":
    main()
