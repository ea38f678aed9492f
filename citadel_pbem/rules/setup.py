"""This module holds Evil's set-up, and checks every rule that it must keep. docs/rules.md numbers those rules."""

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from .cards import MOST_ALLOWED, SINKHOLE, TALISMAN, Card, CardKind, Cards
from .layout import Layout, checked_layout, empty_pieces, markers_in_the_way, open_to_all, pockets
from .levels import LEVELS, Level, Neighbours, check_levels, floor_of, floor_of_all, in_order, level_of, spread
from .position import Breach
from .terms import Terms, changed_terms
from .words import counted, listed

ENDS_OF_A_KIND = 2  # the fewest Exits on a level, and the fewest Entrances
_MOST_MINIONS_ON_A_LEVEL = 4  # under rule 8
_RULE_3 = "Rule 3: each minion and trap must be within reach of every empty square of its level."


class Setup(NamedTuple):
    """A `Setup` is the maps, the Main Entrance and the card on each marker's square.

    It may be unfinished: with no Main Entrance, too few markers, or an Exit that leads nowhere.
    """

    levels: tuple[Level, ...]
    main_entrance: str | None
    cards: Cards

    @property
    def cost(self) -> int:
        """Returns how many of Evil's points the minions and traps cost."""
        return _cost_of(self.cards)

    @property
    def taken(self) -> set[str]:
        """Returns the squares that hold a marker, the Main Entrance included."""
        squares = set(self.cards)
        if self.main_entrance:
            squares.add(self.main_entrance)
        return squares

    def layout(self) -> Layout:
        """Returns the public part of a finished set-up. Raises Illegal if that part breaks a rule."""
        assert self.main_entrance
        return checked_layout(self.levels, self.main_entrance, in_order(self.cards))


class Fault(NamedTuple):
    """A `Fault` is one way in which a set-up breaks a rule."""

    code: str
    message: str
    squares: Sequence[str] = ()  # to mark. For rule 3, the markers that block come first
    unfinished: bool = False  # something is only missing, and nothing has to move


def check_setup(setup: Setup, terms: Terms) -> None:
    """Raises Illegal if a map is unsound, or Breach with every fault if the set-up has any."""
    check_levels(setup.levels)
    if faults := setup_faults(setup, terms):
        raise _breach(faults, setup.cards)


def setup_faults(setup: Setup, terms: Terms) -> list[Fault]:
    """Returns every fault of a set-up whose maps are sound."""
    floor = floor_of_all(setup.levels)
    if off_floor := in_order(setup.taken - floor.keys()):
        message = f"Markers go on the floor, and there is none at {listed(off_floor)}."
        return [Fault("marker-off-floor", message, off_floor)]
    faults = [
        *_limit_faults(setup.cards, terms),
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
    """Raises Breach for the first fault that the opened cards show before the audit.

    `opened` includes `newly_opened`. Once every card is opened, rules 1 to 5 are all checked. The others always wait.
    """
    if len(opened) == len(layout.markers):
        check_setup(Setup(layout.levels, layout.main_entrance, opened), changed_terms(terms, longest_trip=0))
    markers = set(layout.markers)
    faults = [
        *_limit_faults(opened, terms),
        *_doorway_faults(opened, markers),
        *_reach_faults(layout.levels, markers | {layout.main_entrance}, newly_opened),
    ]
    if faults:
        raise _breach(faults[:1], opened)


def _breach(faults: Sequence[Fault], cards: Cards) -> Breach:
    """Returns one breach that tells and marks all of these faults, under the code of the first."""
    code = faults[0].code
    squares = [square for fault in faults for square in fault.squares]
    # For these two no one card is at fault, so all that count are marked.
    if code == "over-budget":
        squares += [square for square, card in cards.items() if card.cost]
    elif code == "too-many-doorways":
        squares += [square for square, card in cards.items() if card.kind == "exit"]
    return Breach(code, " ".join(fault.message for fault in faults), squares, cards=cards)


# Too much, and too little


def _cost_of(cards: Cards) -> int:
    return sum(card.cost for card in cards.values())


def _squares_with(cards: Cards, wanted: Card) -> list[str]:
    return [square for square, card in cards.items() if card == wanted]


def _limit_faults(cards: Cards, terms: Terms) -> Iterator[Fault]:
    """Yields a fault for each limit that the cards pass: on points, on a kind of card, and on doorways."""
    cost = _cost_of(cards)
    if cost > terms.evil_points:
        message = f"Evil's minions and traps cost {cost} points, and the limit is {terms.evil_points}."
        yield Fault("over-budget", message)
    for limited_card, most in MOST_ALLOWED.items():
        squares = _squares_with(cards, limited_card)
        if len(squares) > most:
            name_in_code = limited_card.name.lower().replace(" ", "-")
            message = (
                f"A citadel has at most {counted(most, limited_card.name)}, and there are {len(squares)}: "
                f"{listed(in_order(squares))}."
            )
            yield Fault(f"too-many-{name_in_code}s", message, squares)
    exits = sum(card.kind == "exit" for card in cards.values())
    if exits > terms.max_doorways:
        yield Fault("too-many-doorways", f"There are {exits} doorways, and the limit is {terms.max_doorways}.")


def lacking(setup: Setup, kind: CardKind) -> dict[int, int]:
    """Returns the levels that have too few Exits, or Entrances, with how many more each needs."""
    levels_of_ends = [level_of(square) for square, card in setup.cards.items() if card.kind == kind]
    needed = {level: ENDS_OF_A_KIND - levels_of_ends.count(level) for level in LEVELS}
    return {level: count for level, count in needed.items() if count > 0}


def _missing_marker_faults(setup: Setup) -> Iterator[Fault]:
    """Yields a fault for each kind of marker that the set-up needs more of."""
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
    """Yields a fault for each end of a doorway that does not lead to its own other end, on another level.

    `markers` holds the square of every marker. `cards` may lack the unopened ones, and such a far end passes.
    """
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
            if far_end in cards and not _is_other_end(cards[far_end], square, card):
                message = f"The doorway at {square} leads to {far_end}, which is not its other end."
                yield Fault("broken-doorway", message, [square, far_end])


def _is_other_end(far_card: Card, square: str, card: Card) -> bool:
    """Says whether `far_card` is a proper other end for the doorway's card on this square."""
    if card.kind == "exit":
        return far_card.kind == "entrance" and far_card.to in (square, None)
    return far_card.kind == "exit" and far_card.to == square


def _unused_entrance_faults(cards: Cards) -> Iterator[Fault]:
    """Yields a fault for each one-way Entrance that no card leads to."""
    far_ends = {card.to for card in cards.values()}
    for square, card in cards.items():
        if card.kind == "entrance" and not card.to and square not in far_ends:
            yield Fault("broken-doorway", f"No doorway leads to the far end at {square}.", [square], unfinished=True)


# Rule 3: minions and traps are within reach


def _reach_faults(levels: Sequence[Level], taken: set[str], cards: Cards) -> Iterator[Fault]:
    """Yields the faults against rule 3 for the minions and traps among these cards, level by level."""
    dangers = in_order(square for square, card in cards.items() if card.cost)
    for number in sorted({level_of(square) for square in dangers}):
        floor = floor_of(number, levels[number - 1])
        yield from _reach_faults_on_level(number, floor, taken, [square for square in dangers if square in floor])


def _reach_faults_on_level(number: int, floor: Neighbours, taken: set[str], dangers: list[str]) -> Iterator[Fault]:
    """Yields a fault for dangers that the level's largest empty piece does not touch, and one for its pockets."""
    pieces = empty_pieces(floor, taken)
    if not pieces:
        yield Fault("out-of-reach", f"Level {number} has no empty square. {_RULE_3}", dangers)
        return
    largest_piece = pieces[0]
    if shut_in := [square for square in dangers if not open_to_all(floor, [largest_piece], square)]:
        blockers = _blockers(floor, taken, [[square] for square in shut_in], largest_piece)
        yield _blocked_way_fault(blockers, f"the way to {listed(shut_in)}", shut_in)
    if pocket := in_order(pockets(floor, pieces, dangers)):
        pocket_pieces = [piece for piece in pieces if piece.keys() & pocket]
        blockers = _blockers(floor, taken, pocket_pieces, largest_piece)
        yield _blocked_way_fault(blockers, f"the way out of a pocket at {listed(pocket, most=5)}", pocket)


def _blockers(floor: Neighbours, taken: set[str], parts: Iterable[Collection[str]], rest: Collection[str]) -> list[str]:
    """Returns the markers that cut these parts of a level off from the rest."""
    blockers: set[str] = set()
    for part in parts:
        blockers |= markers_in_the_way(floor, taken, part, rest)
    return in_order(blockers)


def _blocked_way_fault(blockers: list[str], way: str, cut_off: list[str]) -> Fault:
    """Returns the fault that these markers block a way, which is given in words, to the squares that are cut off."""
    if len(blockers) == 1:
        message = f"The marker at {blockers[0]} blocks {way}. {_RULE_3}"
    else:
        message = f"The markers at {listed(blockers)} block {way}. {_RULE_3}"
    return Fault("out-of-reach", message, blockers + [square for square in cut_off if square not in blockers])


# Rules 4 to 7: there is a way to the Talisman, and always a way back


def _floor_without_sinkholes(setup: Setup) -> dict[str, list[str]]:
    """Returns the steps from each square within its level. For these rules every other marker is floor."""
    sinkholes = _squares_with(setup.cards, SINKHOLE)
    floor = floor_of_all(setup.levels)
    return {square: [step for step in steps if step not in sinkholes] for square, steps in floor.items()}


def _distances(setup: Setup) -> tuple[dict[str, int], dict[str, int]]:
    """Returns the fewest steps from the Main Entrance to each square that has a way, and the fewest back from each."""
    steps_from = _floor_without_sinkholes(setup)
    steps_into = {square: list(steps) for square, steps in steps_from.items()}
    for square, card in setup.cards.items():
        if square in steps_from and card.to in steps_from:
            steps_from[square].append(card.to)
            steps_into[card.to].append(square)
    start = [setup.main_entrance] if setup.main_entrance in steps_from else []
    return spread(start, steps_from.__getitem__), spread(start, steps_into.__getitem__)


def round_trips(setup: Setup) -> dict[str, int]:
    """Returns the fewest steps from the Main Entrance and back again, by each square that has a way."""
    steps_there, steps_back = _distances(setup)
    return {square: steps + steps_back[square] for square, steps in steps_there.items() if square in steps_back}


def _route_faults(setup: Setup, terms: Terms) -> Iterator[Fault]:
    assert setup.main_entrance
    steps_there, steps_back = _distances(setup)
    talisman = _squares_with(setup.cards, TALISMAN)[0]
    if talisman not in steps_there:
        yield Fault(
            "talisman-unreachable",
            f"No way leads from the Main Entrance to the Talisman at {talisman}. "
            "Rule 4: it must be within reach, and not behind a sinkhole.",
            [talisman],
        )
    if stranded := in_order(steps_there.keys() - steps_back.keys()):
        yield Fault(
            "hero-stranded",
            f"A hero could be stranded at {listed(stranded, most=4)}. "
            "Rule 5: there must always be a way back to the Main Entrance.",
            stranded,
        )
    if terms.longest_trip and talisman in steps_there and talisman in steps_back:
        trip = steps_there[talisman] + steps_back[talisman]
        if trip > terms.longest_trip:
            yield Fault(
                "trip-too-long",
                f"The way to the Talisman at {talisman} and back takes {trip} steps. "
                f"Rule 7: it may take at most {terms.longest_trip}.",
                [talisman, setup.main_entrance],
            )


def _walled_off_faults(setup: Setup) -> Iterator[Fault]:
    """Yields a fault for each level whose sinkholes part its doorways, or cut off the Main Entrance from them."""
    floor = _floor_without_sinkholes(setup)
    sinkholes = in_order(_squares_with(setup.cards, SINKHOLE))
    gates = in_order(
        square for square in setup.taken if square == setup.main_entrance or setup.cards[square].is_doorway
    )
    for level in sorted(set(map(level_of, sinkholes))):
        gates_here = [gate for gate in gates if level_of(gate) == level]
        largest_piece = max((spread([gate], floor.__getitem__) for gate in gates_here), key=len, default={})
        if cut_off := [gate for gate in gates_here if gate not in largest_piece]:
            walls = [square for square in sinkholes if level_of(square) == level]
            yield Fault(
                "doorway-walled-off",
                f"The way to {listed(cut_off)} is cut by a sinkhole. "
                "Rule 6: on each level, one piece of floor must join all the doorways and the Main Entrance.",
                walls + cut_off,
            )


# Rule 8: where minions may wake, the army is spread out


def has_room_for_minion(cards_on_level: Sequence[Card], terms: Terms) -> bool:
    minion_count = sum(card.kind == "minion" for card in cards_on_level)
    return not (terms.longest_trip and terms.wakes) or minion_count < _MOST_MINIONS_ON_A_LEVEL


def _army_faults(cards: Cards) -> Iterator[Fault]:
    for level in LEVELS:
        minions = in_order(square for square, card in cards.items() if card.points and level_of(square) == level)
        if len(minions) > _MOST_MINIONS_ON_A_LEVEL:
            yield Fault(
                "too-many-minions-on-level",
                f"Level {level} holds {len(minions)} minions. "
                f"Rule 8: in a game with waking, a level holds at most {_MOST_MINIONS_ON_A_LEVEL}.",
                minions,
            )
