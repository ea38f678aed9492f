"""Evil's set-up, and every rule that it must keep. docs/rules.md numbers those rules."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from .cards import MOST_ALLOWED, SINKHOLE, TALISMAN, Card, CardKind, Cards, squares_with, talisman_square
from .levels import (
    LEVELS,
    Layout,
    Level,
    check_levels,
    empty_pieces,
    floor_of,
    floor_of_all,
    in_order,
    level_of,
    markers_in_the_way,
    open_to_all,
    pockets,
    spread,
)
from .position import Breach
from .terms import Terms, changed_terms
from .words import counted, listed

ENDS_OF_A_KIND = 2  # the fewest Exits on a level, and the fewest Entrances
_MOST_MINIONS_ON_A_LEVEL = 4  # under rule 8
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
        squares = set(self.cards)
        if self.main_entrance:
            squares.add(self.main_entrance)
        return squares


class Fault(NamedTuple):
    code: str
    message: str
    squares: Sequence[str] = ()  # to mark. For rule 3, the markers that block come first
    unfinished: bool = False  # something is only missing, and nothing has to move


def check_setup(setup: Setup, terms: Terms) -> None:
    """Raise Illegal if a map is unsound, or Breach with every fault if the set-up has any."""
    check_levels(setup.levels)
    if faults := setup_faults(setup, terms):
        raise _breach(faults, setup.cards)


def setup_faults(setup: Setup, terms: Terms) -> list[Fault]:
    """Every fault of a set-up whose maps are sound."""
    floor = floor_of_all(setup.levels)
    if off_floor := in_order(setup.taken - floor.keys()):
        message = f"Markers go on the floor, and there is none at {listed(off_floor)}."
        return [Fault("marker-off-floor", message, off_floor)]
    faults = [
        *_limit_faults(setup, terms),
        *_doorway_faults(setup.cards, markers=setup.cards.keys()),
        *_unused_entrance_faults(setup.cards),
        *_reach_faults(setup.levels, setup.taken, setup.cards),
        *_missing_marker_faults(setup),
    ]
    # Until the doorways are all there, nearly every square would be at fault.
    if all(fault.code in ("out-of-reach", "over-budget") for fault in faults):
        faults += _route_faults(setup, terms)
    if terms.longest_trip:
        faults += _walled_off_faults(setup)
        if terms.wakes:
            faults += _army_faults(setup.cards)
    return faults


def check_opened(layout: Layout, terms: Terms, opened: Cards, newly_opened: Cards) -> None:
    """Raise Breach for the first fault that the opened cards show before the audit.

    `opened` includes `newly_opened`. Once every card is opened, rules 1 to 5 are all checked. The others always wait.
    """
    known = Setup(layout.levels, layout.main_entrance, opened)
    if len(opened) == len(layout.markers):
        check_setup(known, changed_terms(terms, longest_trip=0))
    markers = set(layout.markers)
    faults = [
        *_limit_faults(known, terms),
        *_doorway_faults(opened, markers),
        *_reach_faults(layout.levels, markers | {layout.main_entrance}, newly_opened),
    ]
    if faults:
        raise _breach(faults[:1], opened)


def _breach(faults: Sequence[Fault], cards: Cards) -> Breach:
    code = faults[0].code
    squares = [square for fault in faults for square in fault.squares]
    # For these two no one card is at fault, so all that count are marked.
    if code == "over-budget":
        squares += [square for square, card in cards.items() if card.cost]
    elif code == "too-many-doorways":
        squares += [square for square, card in cards.items() if card.kind == "exit"]
    return Breach(code, " ".join(fault.message for fault in faults), squares, cards=cards)


# Too much, and too little


def _limit_faults(setup: Setup, terms: Terms) -> Iterator[Fault]:
    if setup.cost > terms.evil_points:
        message = f"Evil's minions and traps cost {setup.cost} points, and the limit is {terms.evil_points}."
        yield Fault("over-budget", message)
    for card, most in MOST_ALLOWED.items():
        squares = squares_with(setup.cards, card)
        if len(squares) > most:
            name_in_code = card.name.lower().replace(" ", "-")
            places = listed(in_order(squares))
            message = f"A citadel has at most {counted(most, card.name)}, and there are {len(squares)}: {places}."
            yield Fault(f"too-many-{name_in_code}s", message, squares)
    exits = sum(card.kind == "exit" for card in setup.cards.values())
    if exits > terms.max_doorways:
        yield Fault("too-many-doorways", f"There are {exits} doorways, and the limit is {terms.max_doorways}.")


def lacking(setup: Setup, kind: CardKind) -> dict[int, int]:
    """The levels that have too few Exits, or Entrances, with how many more each needs."""
    levels_of_ends = [level_of(square) for square, card in setup.cards.items() if card.kind == kind]
    needed = {level: ENDS_OF_A_KIND - levels_of_ends.count(level) for level in LEVELS}
    return {level: count for level, count in needed.items() if count > 0}


def _missing_marker_faults(setup: Setup) -> Iterator[Fault]:
    if not setup.main_entrance:
        yield Fault("no-main-entrance", "There is no Main Entrance.", unfinished=True)
    if TALISMAN not in setup.cards.values():
        yield Fault("no-talisman", "There is no Talisman.", unfinished=True)
    for kind in ("exit", "entrance"):
        if levels := [str(level) for level in lacking(setup, kind)]:
            levels_have = f"level {levels[0]} has" if len(levels) == 1 else f"levels {listed(levels)} have"
            direction = "out" if kind == "exit" else "in"
            message = f"Each level needs two doorways {direction}, and {levels_have} fewer."
            yield Fault(f"too-few-{kind}s", message, unfinished=True)


# Rule 2: doorways


def _doorway_faults(cards: Cards, markers: Container[str]) -> Iterator[Fault]:
    """`markers` holds every marker's square. `cards` may lack the unopened ones, and such a far end passes."""
    first_exit_to: dict[str, str] = {}
    for square, card in cards.items():
        far_end = card.to
        if far_end is None:
            if card.kind == "exit":
                message = f"The doorway at {square} has no far end yet."
                yield Fault("broken-doorway", message, [square], unfinished=True)
        elif level_of(far_end) == level_of(square):
            message = f"A doorway joins two levels, and the one at {square} leads to {far_end}."
            yield Fault("doorway-same-level", message, [square, far_end])
        elif far_end not in markers:
            yield Fault("broken-doorway", f"The doorway at {square} leads to no marker, at {far_end}.", [square])
        elif card.kind == "exit" and far_end in first_exit_to:
            first_exit = first_exit_to[far_end]
            message = f"The doorways at {first_exit} and {square} share one far end, at {far_end}."
            yield Fault("broken-doorway", message, [first_exit, square, far_end])
        else:
            if card.kind == "exit":
                first_exit_to[far_end] = square
                proper_ends = [("entrance", square), ("entrance", None)]
            else:
                proper_ends = [("exit", square)]
            far_card = cards.get(far_end)
            if far_card and (far_card.kind, far_card.to) not in proper_ends:
                message = f"The doorway at {square} leads to {far_end}, which is not its other end."
                yield Fault("broken-doorway", message, [square, far_end])


def _unused_entrance_faults(cards: Cards) -> Iterator[Fault]:
    far_ends = {card.to for card in cards.values()}
    for square, card in cards.items():
        if card.kind == "entrance" and not card.to and square not in far_ends:
            yield Fault("broken-doorway", f"No doorway leads to the far end at {square}.", [square], unfinished=True)


# Rule 3: minions and traps are within reach


def _reach_faults(levels: Sequence[Level], taken: set[str], cards: Cards) -> Iterator[Fault]:
    """On each level, one fault for dangers that the largest empty piece does not touch, and one for pockets."""
    all_dangers = in_order(square for square, card in cards.items() if card.cost)
    for number in sorted(set(map(level_of, all_dangers))):
        floor = floor_of(number, levels[number - 1])
        dangers = [square for square in all_dangers if square in floor]
        pieces = empty_pieces(floor, taken)
        if not pieces:
            yield Fault("out-of-reach", f"Level {number} has no empty square. {_RULE_3}", dangers)
            continue

        largest = pieces[0]
        if shut_in := [square for square in dangers if not open_to_all(floor, [largest], square)]:
            in_the_way = [markers_in_the_way(floor, taken, [square], largest) for square in shut_in]
            yield _blocked_way_fault(in_the_way, f"the way to {listed(shut_in)}", shut_in)
        if pocket := in_order(pockets(floor, pieces, dangers)):
            pocket_pieces = [piece for piece in pieces if piece.keys() & pocket]
            in_the_way = [markers_in_the_way(floor, taken, piece, largest) for piece in pocket_pieces]
            yield _blocked_way_fault(in_the_way, f"the way out of a pocket at {listed(pocket, most=5)}", pocket)


def _blocked_way_fault(in_the_way: list[set[str]], way: str, cut_off: list[str]) -> Fault:
    blockers = in_order(set.union(*in_the_way))
    if len(blockers) == 1:
        message = f"The marker at {blockers[0]} blocks {way}. {_RULE_3}"
    else:
        message = f"The markers at {listed(blockers)} block {way}. {_RULE_3}"
    return Fault("out-of-reach", message, blockers + [square for square in cut_off if square not in blockers])


# Rules 4 to 7: there is a way to the Talisman, and always a way back


def _floor_without_sinkholes(setup: Setup) -> dict[str, list[str]]:
    """The steps from each square within its level. For these rules every other marker is floor."""
    sinkholes = squares_with(setup.cards, SINKHOLE)
    floor = floor_of_all(setup.levels)
    return {square: [step for step in steps if step not in sinkholes] for square, steps in floor.items()}


def _distances(setup: Setup) -> tuple[dict[str, int], dict[str, int]]:
    """The fewest steps from the Main Entrance to each square that has a way, and the fewest back from each."""
    steps_from = _floor_without_sinkholes(setup)
    steps_into = {square: list(steps) for square, steps in steps_from.items()}
    for square, card in setup.cards.items():
        if square in steps_from and card.to in steps_from:
            steps_from[square].append(card.to)
            steps_into[card.to].append(square)
    start = [setup.main_entrance] if setup.main_entrance in steps_from else []
    return spread(start, steps_from.__getitem__), spread(start, steps_into.__getitem__)


def round_trips(setup: Setup) -> dict[str, int]:
    """The fewest steps from the Main Entrance and back again, by each square that has a way."""
    steps_there, steps_back = _distances(setup)
    return {square: steps + steps_back[square] for square, steps in steps_there.items() if square in steps_back}


def _route_faults(setup: Setup, terms: Terms) -> Iterator[Fault]:
    assert setup.main_entrance
    steps_there, steps_back = _distances(setup)
    talisman = talisman_square(setup.cards)
    if talisman not in steps_there:
        fault = f"No way leads from the Main Entrance to the Talisman at {talisman}."
        rule = "Rule 4: it must be within reach, and not behind a sinkhole."
        yield Fault("talisman-unreachable", f"{fault} {rule}", [talisman])
    if stranded := in_order(steps_there.keys() - steps_back.keys()):
        fault = f"A hero could be stranded at {listed(stranded, most=4)}."
        rule = "Rule 5: there must always be a way back to the Main Entrance."
        yield Fault("hero-stranded", f"{fault} {rule}", stranded)
    if terms.longest_trip and talisman in steps_there and talisman in steps_back:
        trip = steps_there[talisman] + steps_back[talisman]
        if trip > terms.longest_trip:
            fault = f"The way to the Talisman at {talisman} and back takes {trip} steps."
            rule = f"Rule 7: it may take at most {terms.longest_trip}."
            yield Fault("trip-too-long", f"{fault} {rule}", [talisman, setup.main_entrance])


def _walled_off_faults(setup: Setup) -> Iterator[Fault]:
    floor = _floor_without_sinkholes(setup)
    sinkholes = in_order(squares_with(setup.cards, SINKHOLE))
    gates = in_order(
        square for square in setup.taken if square == setup.main_entrance or setup.cards[square].is_doorway
    )
    for level in sorted(set(map(level_of, sinkholes))):
        gates_here = [gate for gate in gates if level_of(gate) == level]
        largest_piece = max((spread([gate], floor.__getitem__) for gate in gates_here), key=len, default={})
        if cut_off := [gate for gate in gates_here if gate not in largest_piece]:
            walls = [square for square in sinkholes if level_of(square) == level]
            fault = f"The way to {listed(cut_off)} is cut by a sinkhole."
            rule = "Rule 6: on each level, one piece of floor must join all the doorways and the Main Entrance."
            yield Fault("doorway-walled-off", f"{fault} {rule}", walls + cut_off)


# Rule 8: where minions may wake, the army is spread out


def has_room_for_minion(cards_on_level: Sequence[Card], terms: Terms) -> bool:
    minion_count = sum(card.kind == "minion" for card in cards_on_level)
    return not (terms.longest_trip and terms.wakes) or minion_count < _MOST_MINIONS_ON_A_LEVEL


def _army_faults(cards: Cards) -> Iterator[Fault]:
    for level in LEVELS:
        minions = in_order(square for square, card in cards.items() if card.points and level_of(square) == level)
        if len(minions) > _MOST_MINIONS_ON_A_LEVEL:
            fault = f"Level {level} holds {len(minions)} minions."
            rule = f"Rule 8: in a game with waking, a level holds at most {_MOST_MINIONS_ON_A_LEVEL}."
            yield Fault("too-many-minions-on-level", f"{fault} {rule}", minions)
