"""Searches for a legal citadel that the strong Good cannot beat: python -m tests.measure.hostile [--help]"""

import argparse
from contextlib import suppress
from multiprocessing import Pool
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

from citadel_pbem import bots
from citadel_pbem.bots.building_site import SAFE_PLACEHOLDER, BuildingSite, NoRoom
from citadel_pbem.bots.routes import is_alcove, level_depths, talisman_depth
from citadel_pbem.bots.squad import TO_THE_DEATH, Squad, face_down_minions, pick_fights, with_woken
from citadel_pbem.rules import cards
from citadel_pbem.rules.levels import LEVELS, floor_of_all, level_of, spread
from citadel_pbem.rules.setup import Setup, has_room_for_minion, setup_faults
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.typed import write_setup
from tests.helpers.game_table import Table

# Each doorway is (from, to, two-way). The Main Entrance is on level 1, and the Talisman on level 6.
_ONWARD = [(level, level + 1) for level in range(1, 6)]
_OTHERS = [(1, 2), (5, 6), (2, 1), (3, 1), (4, 3), (6, 4), (6, 5)]  # the fewest ways on that make up the count
WIRINGS = {
    "a one-way loop": [(*levels, False) for levels in [*_ONWARD, (6, 1)] * 2],
    "a two-way ladder": [(*levels, True) for levels in _ONWARD] + [(*levels, False) for levels in _OTHERS],
    "a one-way ladder": [(*levels, False) for levels in _ONWARD + _OTHERS],
}
ARMY_LEVELS = {
    "at home": [1, 2, 3, 4, 5, 6],
    "around the Talisman": [6, 5, 4, 3, 2, 1],
    "at both ends": [6, 1, 5, 2, 4, 3],
    "in the middle": [3, 4, 2, 5, 1, 6],
}
MINIONS = {"monsters": cards.MONSTER, "near-humans": cards.NEAR_HUMAN, "humans": cards.HUMAN}
GUARDED = ("the Talisman alone", "the Talisman and the ways on", "the ways that lead nowhere")


class Recipe(NamedTuple):
    wiring: str
    army: str
    minions: str
    guarded: str  # what the army shuts in first. Only the rest of it gathers
    far_apart: bool  # Each way on is far from where the heroes arrive.

    def __str__(self):
        words = f"{self.wiring}, {self.minions} {self.army}, guards before {self.guarded}"
        return words + ", doorways far apart" * self.far_apart


def hostile(rng, terms):
    """A legal citadel, with words for it. One in three is the program's own, and the others follow a recipe."""
    if rng.randrange(3) == 0:
        return "the program's own", bots.make_setup("strong", terms, rng)
    recipe = Recipe(*(rng.choice([*choices]) for choices in (WIRINGS, ARMY_LEVELS, MINIONS, GUARDED, (True, False))))
    while True:
        with suppress(NoRoom):
            setup = _build(recipe, terms, rng)
            if not setup_faults(setup, terms):
                return str(recipe), setup


def mutated(setup, rng, terms):
    """Another legal citadel, in which a few markers have moved or changed places, or doorways have changed."""
    changes_left = rng.randint(2, 6)
    while changes_left:
        first, second = rng.sample(sorted(setup.cards), 2)
        one, two = rng.sample([square for square, card in sorted(setup.cards.items()) if card.kind == "exit"], 2)
        new = dict(setup.cards)
        match rng.choice(["swap", "swap", "move", "turn", "cross"]):
            case "swap":
                new = _renamed(new, {first: second, second: first})
            case "move":
                new = _renamed(new, {first: rng.choice(sorted(floor_of_all(setup.levels).keys() - setup.taken))})
            case "turn":
                new |= cards.doorway(one, new[one].to, not cards.runs_both_ways(new, one))
            case "cross":
                new |= cards.doorway(one, new[two].to, False) | cards.doorway(two, new[one].to, False)
        changed = setup._replace(cards=new)
        if not setup_faults(changed, terms) and talisman_depth(changed) >= talisman_depth(setup):
            setup = changed
            changes_left -= 1
    return setup


def _renamed(old, squares):
    return {squares.get(at, at): card._replace(to=squares.get(card.to, card.to)) for at, card in old.items()}


def _build(recipe, terms, rng):
    site = BuildingSite(Setup(bots.random_levels(rng), None, {}), terms, rng)
    site.place_main_entrance(1)
    arrivals = {1: site.setup.main_entrance}

    def hide(level, card, guard):
        floor = site.floors[level]
        steps = spread([arrivals[level]], floor.__getitem__)
        squares = list(steps)[len(steps) * 2 // 3 :] if recipe.far_apart else list(steps)
        if guard and guard.cost <= site.points_left() and has_room_for_minion(site.cards_on(level), terms):
            for square in rng.sample(squares, len(squares)):
                nest = {square: card, floor[square][0]: guard}
                if is_alcove(floor, square) and site.fits(level, nest):
                    site.cards.update(nest)
                    return square
        return site.place(level, card, squares)

    minion = MINIONS[recipe.minions]
    doorways = sorted(WIRINGS[recipe.wiring], key=lambda doorway: (doorway[0] > doorway[1], doorway[0]))
    for start, end, two_way in doorways:
        may_guard = site.points_left() > 125
        is_decoy = may_guard and recipe.guarded == GUARDED[2] and end in arrivals
        entrance = hide(end, SAFE_PLACEHOLDER, minion) if is_decoy else site.place(end)
        arrivals.setdefault(end, entrance)
        guard = minion if may_guard and recipe.guarded == GUARDED[1] and start < end else None
        site.cards.update(cards.doorway(hide(start, SAFE_PLACEHOLDER, guard), entrance, two_way))
    hide(6, cards.TALISMAN, None if recipe.guarded == GUARDED[2] else cards.GREAT_MONSTER)
    for trap in [cards.SINKHOLE] * 2 + [cards.PITFALL] * 3:
        site.place(rng.choice(LEVELS), trap)
    for level in ARMY_LEVELS[recipe.army]:
        for card in (cards.GREAT_MONSTER, minion, cards.HUMAN):
            while site.most_to_buy(card, site.points_left()) and has_room_for_minion(site.cards_on(level), terms):
                site.place(level, card)
    return site.setup


class CampingTable(Table):
    """Evil's minions gather at the doorways that lead home, and at the Main Entrance. They attack only the carrier."""

    def choice(self):
        seat = self.seat()
        if self.side == "good" or seat.due() != "orders":
            return super().choice()
        position, hidden = seat.view().position, seat.view().cards
        home = position.layout.main_entrance
        doorways = {square: card.to for square, card in hidden.items() if card.to}
        from_home = level_depths(home, {end: start for start, end in doorways.items()})
        posts = [home, *(at for at, to in doorways.items() if from_home[level_of(to)] < from_home[level_of(at)])]

        sleepers = sorted(face_down_minions(position, hidden), key=lambda square: from_home[level_of(square)])
        watched = set() if position.carrier else {level_of(hero.square) for hero in position.on_board("good")}
        wake = [square for square in sleepers if level_of(square) not in watched][: position.terms.wakes or 0]
        squad = Squad(with_woken(position, hidden, wake), "evil")
        if position.carrier:
            pick_fights(squad, [position.heroes[position.carrier]], lambda hero: TO_THE_DEATH)
        for minion in list(squad.idle.values()):
            squad.head_for(minion, [position.dropped_at] if position.dropped_at else squad.sides_of(posts))
        return {"wake": wake, "orders": squad.orders()}


def longest_lull(game):
    """The most of Good's turns in a row with no search and no fight, while nobody carries the Talisman."""
    longest = lull = 0
    for signed, chapter in zip(game.turns, game.chapters, strict=True):
        if (orders := signed.turn.orders) and signed.turn.side == "good":
            lull = 0 if orders.actions or chapter.position.carrier else lull + 1
            longest = max(longest, lull)
    return longest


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
