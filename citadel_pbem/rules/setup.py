"""Evil's set-up, and every rule that it must keep."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from .breach import Breach
from .cards import MOST_ALLOWED, SINKHOLE, TALISMAN, Cards, Kind
from .layout import Layout, checked_layout, empty_pieces, in_the_way, open_to_all, pockets
from .levels import Level, Neighbours, check_levels, floor_of, floor_of_all
from .squares import LEVELS, in_order, level_of, spread
from .terms import Terms
from .words import counted, listed

ENDS_OF_A_KIND = 2  # the fewest Exits on a level, and the fewest Entrances
_RULE_3 = "Rule 3: each minion and trap must be within reach of every empty square of its level."


class Setup(NamedTuple):
    """It may be unfinished: with no Main Entrance, too few markers, or an Exit that leads nowhere."""

    levels: tuple[Level, ...]
    main_entrance: str | None
    cards: Cards

    @property
    def cost(self) -> int:
        return sum(card.cost for card in self.cards.values())

    @property
    def taken(self) -> set[str]:
        return {*self.cards, *filter(None, [self.main_entrance])}

    def layout(self) -> Layout:
        assert self.main_entrance
        return checked_layout(self.levels, self.main_entrance, in_order(self.cards))


class Fault(NamedTuple):
    code: str
    message: str
    squares: Sequence[str] = ()  # to mark. For rule 3, the markers that block come first
    unfinished: bool = False  # something is only missing, and nothing has to move


def check_setup(setup: Setup, terms: Terms) -> None:
    check_levels(setup.levels)
    if faults := setup_faults(setup, terms):
        raise _breach(faults, setup.cards)


def _breach(faults: Sequence[Fault], cards: Cards) -> Breach:
    squares = [square for fault in faults for square in fault.squares]
    if faults[0].code == "over-budget":  # No one card is at fault, so all that count are marked.
        squares += [square for square, card in cards.items() if card.cost]
    if faults[0].code == "too-many-doorways":
        squares += [square for square, card in cards.items() if card.kind == "exit"]
    return Breach(faults[0].code, " ".join(fault.message for fault in faults), squares, cards=cards)


def setup_faults(setup: Setup, terms: Terms) -> list[Fault]:
    """Every broken rule, on maps that are sound."""
    floor = floor_of_all(setup.levels)
    if off := in_order(setup.taken - floor.keys()):
        return [Fault("marker-off-floor", f"Markers go on the floor, and there is none at {listed(off)}.", off)]
    faults = [
        *_excess(setup.cards, terms),
        *_broken_doorways(setup.cards, set(setup.cards)),
        *_spare_entrances(setup.cards),
        *_out_of_reach(setup.levels, setup.taken, setup.cards),
        *_missing(setup),
    ]
    # Until the doorways are all there, nearly every square would be at fault.
    if all(fault.code in ("out-of-reach", "over-budget") for fault in faults):
        faults += _bad_routes(setup)
    return faults


def check_opened(layout: Layout, terms: Terms, opened: Cards, fresh: Cards) -> None:
    """The faults that show before the audit. `fresh` holds those of the opened cards that are new."""
    if len(opened) == len(layout.markers):
        check_setup(Setup(layout.levels, layout.main_entrance, opened), terms)
    markers = set(layout.markers)
    for fault in (
        *_excess(opened, terms),
        *_broken_doorways(opened, markers),
        *_out_of_reach(layout.levels, markers | {layout.main_entrance}, fresh),
    ):
        raise _breach([fault], opened)


def _excess(cards: Cards, terms: Terms) -> Iterator[Fault]:
    cost = sum(card.cost for card in cards.values())
    if cost > terms.evil_points:
        yield Fault(
            "over-budget",
            f"Evil's minions and traps cost {cost} points, and the limit is {terms.evil_points}.",
        )
    for limited, most in MOST_ALLOWED.items():
        squares = [square for square, card in cards.items() if card == limited]
        if len(squares) > most:
            yield Fault(
                f"too-many-{limited.name.lower().replace(' ', '-')}s",
                f"A citadel has at most {counted(most, limited.name)}, and there are {len(squares)}: "
                f"{listed(in_order(squares))}.",
                squares,
            )
    exits = sum(card.kind == "exit" for card in cards.values())
    if exits > terms.max_doorways:
        yield Fault("too-many-doorways", f"There are {exits} doorways, and the limit is {terms.max_doorways}.")


def _broken_doorways(cards: Cards, markers: set[str]) -> Iterator[Fault]:
    exit_to: dict[str, str] = {}
    for square, card in cards.items():
        end = card.to
        if end is None:
            if card.kind == "exit":
                yield Fault("broken-doorway", f"The doorway at {square} has no far end yet.", [square], True)
            continue
        far = cards.get(end)
        if level_of(end) == level_of(square):
            message = f"A doorway joins two levels, and the one at {square} leads to {end}."
            yield Fault("doorway-same-level", message, [square, end])
        elif end not in markers:
            yield Fault("broken-doorway", f"The doorway at {square} leads to no marker, at {end}.", [square])
        elif card.kind == "exit" and exit_to.setdefault(end, square) != square:
            message = f"The doorways at {exit_to[end]} and {square} share one far end, at {end}."
            yield Fault("broken-doorway", message, [exit_to[end], square, end])
        elif far and (far.kind, far.to) not in (
            [("entrance", square), ("entrance", None)] if card.kind == "exit" else [("exit", square)]
        ):
            message = f"The doorway at {square} leads to {end}, which is not its other end."
            yield Fault("broken-doorway", message, [square, end])


def _spare_entrances(cards: Cards) -> Iterator[Fault]:
    named = {card.to for card in cards.values()}
    for square, card in cards.items():
        if card.kind == "entrance" and not card.to and square not in named:
            yield Fault("broken-doorway", f"No doorway leads to the far end at {square}.", [square], True)


def _out_of_reach(levels: Sequence[Level], taken: set[str], cards: Cards) -> Iterator[Fault]:
    dangers = in_order(square for square, card in cards.items() if card.cost)
    for number in sorted(set(map(level_of, dangers))):
        floor = floor_of(number, levels[number - 1])
        pieces = empty_pieces(floor, taken)
        here = [square for square in dangers if square in floor]
        if not pieces:
            yield Fault("out-of-reach", f"Level {number} has no empty square. {_RULE_3}", here)
            continue
        if shut_in := [square for square in here if not open_to_all(floor, pieces[:1], square)]:
            blocking = _blocking(floor, taken, ([square] for square in shut_in), pieces[0])
            yield _blocked(blocking, f"the way to {listed(shut_in)}", shut_in)
        if pocket := in_order(pockets(floor, pieces, here)):
            blocking = _blocking(floor, taken, (piece for piece in pieces if piece.keys() & pocket), pieces[0])
            yield _blocked(blocking, f"the way out of a pocket at {listed(pocket, 5)}", pocket)


def _blocking(floor: Neighbours, taken: set[str], parts: Iterable[Collection[str]], rest: Collection[str]) -> list[str]:
    return in_order({square for part in parts for square in in_the_way(floor, taken, part, rest)})


def _blocked(blocking: list[str], what: str, cut_off: list[str]) -> Fault:
    who = f"marker at {blocking[0]} blocks" if len(blocking) == 1 else f"markers at {listed(blocking)} block"
    return Fault("out-of-reach", f"The {who} {what}. {_RULE_3}", list(dict.fromkeys(blocking + cut_off)))


def lacking(setup: Setup, kind: Kind) -> dict[int, int]:
    """The levels that have too few Exits, or Entrances, with how many more each needs."""
    found = [level_of(square) for square, card in setup.cards.items() if card.kind == kind]
    short = {number: ENDS_OF_A_KIND - found.count(number) for number in LEVELS}
    return {number: count for number, count in short.items() if count > 0}


def _missing(setup: Setup) -> Iterator[Fault]:
    if not setup.main_entrance:
        yield Fault("no-main-entrance", "There is no Main Entrance.", unfinished=True)
    if TALISMAN not in setup.cards.values():
        yield Fault("no-talisman", "There is no Talisman.", unfinished=True)
    for kind in ("exit", "entrance"):
        if short := [str(number) for number in lacking(setup, kind)]:
            which = f"level {short[0]} has" if len(short) == 1 else f"levels {listed(short)} have"
            way = "out" if kind == "exit" else "in"
            message = f"Each level needs two doorways {way}, and {which} fewer."
            yield Fault(f"too-few-{kind}s", message, unfinished=True)


def ways(setup: Setup) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Where each square leads, and what leads to it. Sinkholes are walls, and other markers are floor."""
    floor = floor_of_all(setup.levels)
    holes = {square for square, card in setup.cards.items() if card == SINKHOLE}
    onward = {square: [step for step in steps if step not in holes] for square, steps in floor.items()}
    back = {square: list(steps) for square, steps in onward.items()}
    for square, card in setup.cards.items():
        if square in floor and card.to in floor:
            onward[square].append(card.to)
            back[card.to].append(square)
    return onward, back


def round_trip(setup: Setup) -> int | None:
    """The fewest steps from the Main Entrance to a square beside the Talisman, and back. None while there is no way."""
    floor = floor_of_all(setup.levels)
    if setup.main_entrance not in floor:
        return None
    there, home = (spread([setup.main_entrance], way.__getitem__) for way in ways(setup))
    beside = [step for square, card in setup.cards.items() if card == TALISMAN for step in floor.get(square, ())]
    return min((there[square] + home[square] for square in beside if square in there and square in home), default=None)


def _bad_routes(setup: Setup) -> Iterator[Fault]:
    assert setup.main_entrance
    onward, back = ways(setup)
    reached = spread([setup.main_entrance], onward.__getitem__)
    talisman = next(square for square, card in setup.cards.items() if card == TALISMAN)
    if talisman not in reached:
        yield Fault(
            "talisman-unreachable",
            f"No way leads from the Main Entrance to the Talisman at {talisman}. "
            "Rule 4: it must be within reach, and not behind a sinkhole.",
            [talisman],
        )
    if stranded := in_order(reached.keys() - spread([setup.main_entrance], back.__getitem__).keys()):
        yield Fault(
            "hero-stranded",
            f"A hero could be stranded at {listed(stranded, 4)}. "
            "Rule 5: there must always be a way back to the Main Entrance.",
            stranded,
        )
