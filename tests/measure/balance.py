"""Pace and balance of whole signed games: python -m tests.measure.balance [--help]"""

import argparse
from contextlib import nullcontext
from itertools import product
from multiprocessing import Pool
from statistics import median, quantiles
from typing import NamedTuple
from unittest.mock import patch

from citadel_pbem.bots import planner
from citadel_pbem.rules.events import TookTalisman
from citadel_pbem.rules.orders import NO_ORDERS
from citadel_pbem.rules.presets import PRESETS
from citadel_pbem.rules.terms import changed_terms
from citadel_pbem.rules.units import side_of
from citadel_pbem.story.deeds import deaths_in
from tests.helpers.game_table import Table

PAIRINGS = ["easy/easy", "strong/easy", "easy/strong", "strong/strong", "strong/idle"]


class IdleEvilTable(Table):
    """Evil builds its citadel, and then never gives an order."""

    def choice(self):
        if self.side == "evil" and self.game.stage == "play" and self.seat().due() == "orders":
            return {"orders": NO_ORDERS}
        return super().choice()


class Result(NamedTuple):
    emails: int
    winner: str
    how: str
    evil_turns: int  # in play. The next three count some of them
    evil_attacks: int
    evil_acts: int
    evil_empty: int
    deaths: int  # of heroes
    trap_deaths: int
    found: bool  # the Talisman
    escape_turns: int  # Good's, after the one that found it


def buried(depth):
    """Has the strong Evil put the Talisman that many doorways in. With None, it chooses as usual."""
    if depth is None:
        return nullcontext()
    return patch.multiple(planner, _VAULT_DEPTHS=[depth], _SMALL_DEPTHS=[depth])


def play(seed, terms, pairing, depth=None):
    good, evil = pairing.split("/")
    first = ("evil", "good")[seed % 2]
    if evil == "idle":
        table = IdleEvilTable(seed, terms, first, good, "strong")
    else:
        table = Table(seed, terms, first, good, evil)
    with buried(depth):
        return result_of(table.auto().game)


def result_of(game):
    in_play = [signed.turn for signed in game.turns if signed.turn.side == "evil" and signed.turn.orders]
    deaths = [death for death in deaths_in(game.public_view(), game.chapters) if side_of(death.unit) == "good"]
    finds = [chapter for chapter in game.chapters if any(isinstance(event, TookTalisman) for event in chapter.outcome)]
    return Result(
        emails=len(game.turns),
        winner=game.ending.winner,
        how=game.ending.how,
        evil_turns=len(in_play),
        evil_attacks=sum(1 for turn in in_play if turn.orders.actions),
        evil_acts=sum(1 for turn in in_play if turn.wake or turn.orders.actions),
        evil_empty=sum(1 for turn in in_play if not turn.wake and turn.orders == NO_ORDERS),
        deaths=len(deaths),
        trap_deaths=sum(1 for death in deaths if not death.killer),
        found=bool(finds),
        escape_turns=game.position.good_turns - finds[0].position.good_turns if finds else 0,
    )


def columns(games):
    """The table's cells for these results, by heading."""

    def ended(how):
        return f"{sum(game.how == how for game in games) / len(games):.1%}"

    def share(part, whole):
        total = sum(getattr(game, whole) for game in games)
        return f"{sum(getattr(game, part) for game in games) / total:.0%}" if total else "-"

    def middle(values):
        return f"{median(values):g}" if values else "-"

    emails = [game.emails for game in games]
    escapes = [game.escape_turns for game in games if game.how == "talisman"]
    finds = sum(game.found for game in games)
    return {
        "Good wins": f"{sum(game.winner == 'good' for game in games) / len(games):.1%}",
        "emails, median": middle(emails),
        "90th percentile": f"{quantiles(emails, n=10)[-1]:.0f}",
        "median, not resigned": middle([game.emails for game in games if game.how != "resigned"]),
        "no heroes": ended("no-heroes"),
        "turn limit": ended("turn-limit"),
        "resigned": ended("resigned"),
        "Evil attacks": share("evil_attacks", "evil_turns"),
        "Evil acts": share("evil_acts", "evil_turns"),
        "trap deaths": share("trap_deaths", "deaths"),
        "escape turns": middle(escapes),
        "escapes": f"{len(escapes) / finds:.0%}" if finds else "-",
        "Evil's empty turns": share("evil_empty", "evil_turns"),
    }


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
            games = pool.starmap(play, [(seed, terms, pairing, depth) for seed in seeds], chunksize=5)
            title = " ".join([name, *args.terms])
            if depth is not None:
                title += f", depth {depth}"
            cells = {"preset": title, "Good/Evil": pairing} | columns(games)
            if number == 0:
                print(table_row(cells) + "\n" + "|---" * len(cells) + "|")
            print(table_row(cells.values()), flush=True)


if __name__ == "__main__":
    main()
