"""Files with one defect each. Every cheat is properly signed."""

import json
from functools import cache

from msgspec import UNSET
from msgspec.structs import replace

from citadel_pbem.chain.form import write_short_turn, write_turns
from citadel_pbem.chain.keys import card_key, keys_for, padded, seal, seal_card
from citadel_pbem.chain.turns import Marker, Reveal, SignedTurn
from citadel_pbem.rules import cards
from citadel_pbem.rules.cards import Card, doorway
from citadel_pbem.rules.levels import Level
from citadel_pbem.rules.movement import Ground
from citadel_pbem.rules.orders import Move, Orders
from citadel_pbem.rules.terms import TERMS
from citadel_pbem.rules.units import Hero
from tests.helpers.game_table import Table
from tests.helpers.other_terms import terms_with
from tests.helpers.plain_citadel import PARTY, ROOM, SETUP, orders, played, ready, setup_with

CHEATS = {}  # name: (code, turn, side, a function that makes the file)
ZEROS = "00" * 32

IN = orders("H1 H2 H3")
WAIT = orders()
FIND_GREAT = orders("H1 H2", {"1E3": "H1"}, H1="1B1 1B2 1C2 1D2 1E2")
FIND_HUMAN = orders("H1 H2", {"1C1": "H1"}, H1="1B1")
FIND_SINKHOLE = orders("H1 H2", {"1G1": "H1"}, H1="1B1 1B2 1C2 1D2 1E2 1F2 1G2")
FALL_ALONE = orders("H1", {"1G1": "H1"}, H1="1B1 1B2 1C2 1D2 1E2 1F2 1G2")
ONE_WAY = orders("H1", {"1E6": "H1"}, H1="1A2 1A3 1A4 1A5 1B5 1C5 1D5 1E5")
TAKE = orders("H1 H2", {"1C3": "H1"}, H1="1B1 1B2 1C2")
HOME = orders(H1="1B2 1B1 1A1")


def cheat(code, turn, side, make, name=""):
    assert (name or code) not in CHEATS
    CHEATS[name or code] = (code, turn, side, cache(make))


def bad_part(code, before, name="", base=None, on_terms=None, **changes):
    def make():
        table = played(*before, **on_terms or {})
        honest = {"orders": WAIT} if before else {"orders": IN, "heroes": PARTY}
        return table.forged(honest if base is None else base, **changes)

    cheat(code, len(before) + 2, "evil" if len(before) % 2 else "good", make, name)


def bad_orders(code, before, bad, name="", **terms):
    bad_part(code, before, name, on_terms=terms, orders=bad)


def bad_invitation(code, name="", **changes):
    cheat(code, 1, "good", lambda: Table(first="good").forged({}, **changes), name)


def bad_citadel(code, change, name=""):
    def make():
        table = Table()
        return table.forged({"setup": SETUP}, citadel=change(table.signed(setup=SETUP).turn.citadel))

    cheat(code, 1, "evil", make, name)


def setup_key(table):
    return table.secrets["evil"].setup_key(table.salts["evil"].hex())


def sealed_table(setup, raw=None, **terms):
    """Evil has invited with cards that our own program would not have sealed."""
    table = Table(0, terms_with(**terms))
    citadel = seal(setup, setup_key(table))
    markers = tuple((raw or {}).get(it.square, lambda _, it=it: it)(setup_key(table)) for it in citadel.markers)
    turn = replace(Table().signed(setup=SETUP).turn, terms=table.terms, citadel=replace(citadel, markers=markers))
    table.game.add(table.secrets["evil"].sign(turn))
    return table


def evil_turn(table, **parts):
    """Evil's next turn, built with no look at the cards."""
    game, secret, salt = table.game, table.secrets["evil"], table.salts["evil"].hex()
    promised = secret.dice_secret(salt, game.turns[-2].turn.previous or "").hex()
    bare = replace(game.turns[0].turn, terms=UNSET, player=UNSET, citadel=UNSET)
    turn = replace(bare, number=len(game.turns) + 1, previous=game.hashes[-1], secret=promised, **parts)
    return write_turns([*game.turns, secret.sign(turn)])


def bad_at_audit(code, changes, name="", **terms):
    def make():
        table = played(IN, table=sealed_table(setup_with(changes), **terms))
        return evil_turn(table, resign=True, audit=setup_key(table).hex())

    cheat(code, 3, "evil", make, name or f"audit-{code}")


def bad_when_opened(code, changes, shown, search=FIND_HUMAN, name="", raw=None, **terms):
    def make():
        table = played(search, table=sealed_table(setup_with(changes), raw, **terms))
        return evil_turn(table, reveals=keys_for(setup_key(table), shown.split()), orders=WAIT)

    cheat(code, 3, "evil", make, name or f"opened-{code}")


def bad_wake(code, name, woken, before=(IN,), changes=None, raw=None, terms=None, **parts):
    """`woken` is squares, which get their true keys, or the items as they are."""

    def make():
        table = sealed_table(setup_with(changes or {}), raw, **{"wakes": 2, "fight_rounds": 1} | (terms or {}))
        played(*before, table=table)
        wake = keys_for(setup_key(table), woken.split()) if isinstance(woken, str) else woken
        return evil_turn(table, **{"wake": wake, "orders": WAIT} | parts)

    cheat(code, len(before) + 2, "evil", make, name)


def all_opened(last, changes=None, **terms):
    """H1 has searched every marker, or all but a minion that Evil wakes. Unless `changes` add one, no Talisman."""
    bare = dict.fromkeys(["1E1", "1G1", "1C3", "1E3"]) | {"1C1": cards.HUMAN if last == "woken" else cards.PITFALL}
    setup = setup_with(bare | (changes or {}))
    table = played(orders("H1"), WAIT, table=sealed_table(setup, hero_move=30, wakes=1, **terms))
    while True:
        position = table.game.position
        goals = position.found.unopened - {"1C1"} or {"1C1"}
        paths = Ground(position, "good").paths(position.heroes["H1"].square, 999)
        path, goal = next((path, at) for end, path in paths.items() for at in position.layout.floor[end] if at in goals)
        if goal == "1C1" and last == "woken":
            signed = table.play(orders=WAIT).signed(wake=["1C1"])
            break
        moves = {"H1": " ".join(path[:30])} if path else {}
        signed = table.play(orders=orders(act={goal: "H1"} if len(path) <= 30 else {}, **moves)).signed(orders=WAIT)
        if goal == "1C1" and len(path) <= 30:
            break
        table.game.add(signed)
    return write_turns([*table.game.turns, signed])


# Terms, maps and markers
for term, limits in TERMS.items():
    for value in [limits.most + 1] + [limits.least - 1] * (limits.least > 0):
        bad_invitation("term-out-of-range", f"{term}-{value}", terms=terms_with(**{term: value}))
bad_citadel("level-count", lambda it: replace(it, levels=it.levels[:5]))
for name, rows in {
    "few-rows": ROOM.rows[:3],
    "many-rows": ROOM.rows * 5,
    "narrow": ("...",) * 6,
    "wide": ("." * 27,) * 6,
    "ragged": (*ROOM.rows, "...."),
    "letters": (*ROOM.rows, "....x..."),
    "no-floor": ("####",) * 4,
    "in-pieces": (*ROOM.rows, "########", "........"),
}.items():
    bad_citadel("bad-map", lambda it, rows=rows: replace(it, levels=(*it.levels[:5], Level("X", rows))), f"map-{name}")
bad_citadel("marker-count", lambda it: replace(it, markers=it.markers[:24]))
bad_citadel("marker-count", lambda it: replace(it, markers=it.markers * 5), "too-many-markers")
bad_citadel("marker-order", lambda it: replace(it, markers=it.markers[::-1]))
bad_citadel("marker-off-floor", lambda it: replace(it, main_entrance="1H3"))
OFF_MAP = Marker("6Z9", ZEROS, "00" * 80)
bad_citadel("marker-off-floor", lambda it: replace(it, markers=(*it.markers, OFF_MAP)), "off-map")
bad_citadel("square-shared", lambda it: replace(it, main_entrance="1C1"))
bad_citadel("square-shared", lambda it: replace(it, markers=(it.markers[0], *it.markers)), "marker-twice")

# The roster
bad_part("no-heroes", [], heroes=())
for points in (24, 41, 51):
    bad_part("hero-cost", [], f"hero-of-{points}", heroes=(*PARTY, Hero(points)))
bad_part("too-many-champions", [], heroes=(*PARTY, Hero(50)))
bad_part("roster-over-budget", [], heroes=(Hero(40),) * 10 + (Hero(25),))
bad_part("roster-over-budget", [], "roster-1-over", heroes=(Hero(40),) * 8 + (Hero(25), Hero(25), Hero(31)))

# Entering
bad_orders("must-enter", [], WAIT)
bad_orders("must-enter", [FALL_ALONE, None], WAIT, "must-enter-again", sinkhole_wounds=8)
bad_orders("too-many-enter", [], orders("H1 H2 H3 H4"))
bad_orders("too-many-inside", [IN, None], orders("H4 H5 H6"))
bad_orders("not-in-reserve", [IN, None], orders("H1"))
bad_orders("not-in-reserve", [], orders("H1 H1"), "enters-twice")
bad_orders("not-in-reserve", [], orders("M1"), "minion-enters")
bad_orders("not-in-reserve", [], orders("H7"), "no-such-hero")
bad_orders("not-in-reserve", [FIND_SINKHOLE, None], orders("H1"), "dead-hero-enters", sinkhole_wounds=8)
bad_orders("evil-enters", [IN], orders("H4"))

# Moving
bad_orders("move-too-far", [], orders("H1 H2", H2="1A2 1A3 " * 6))
bad_orders("move-too-far", [FIND_GREAT], orders(M1="1E4"), "rooted-minion-moves", minion_move=0)
bad_orders("empty-path", [], orders("H1", H1=""))
bad_orders("moved-twice", [], Orders(("H1",), (Move("H1", ("1A2",)), Move("H1", ("1A3",))), ()))
bad_orders("not-own-unit", [IN], orders(H1="1A2"))
bad_orders("not-own-unit", [IN], orders(M1="1C2"), "unfound-minion-moves")
bad_orders("not-own-unit", [FIND_GREAT, WAIT], orders(M1="1E4"), "good-moves-minion")
bad_orders("not-on-board", [], orders("H1", H2="1A2"))
bad_orders("not-on-board", [FIND_SINKHOLE, None], orders(H1="1H2"), "dead-hero-moves", sinkhole_wounds=8)
bad_orders("not-a-step", [], orders("H1", H1="1B2"))
bad_orders("not-a-step", [], orders("H1", H1="2A1"), "jumps-a-level")
bad_orders("into-wall", [], orders("H1", H1="1A2 1B2 1C2 1D2 1E2 1F2 1G2 1H2 1H3"))
bad_orders("into-wall", [], orders("H1", H1="6Z99"), "off-the-map")
bad_orders("onto-marker", [], orders("H1", H1="1B1 1C1"))
bad_orders("onto-marker", [FIND_GREAT], orders(M1="1D3 1C3"), "minion-onto-marker")
bad_orders("onto-sinkhole", [FIND_SINKHOLE, None], orders(H1="1G1"))
bad_orders("onto-enemy", [FIND_GREAT, WAIT], orders(H1="1E3"))
bad_orders("onto-enemy", [FIND_GREAT], orders(M1="1E2"), "minion-onto-hero")
bad_orders("past-enemy", [FIND_GREAT, WAIT], orders(H1="1D2 1D3 1D4"))
bad_orders("past-enemy", [FIND_GREAT], orders(M1="1D3 1D2 1D1"), "minion-past-hero")
bad_orders("ends-on-friend", [], orders("H1 H2", H1="1A2", H2="1A2"))
bad_orders("wrong-way", [ONE_WAY, None], orders(H1="1E6"))
FIND_GREAT_ALONE = orders("H1", {"1E3": "H1"}, H1="1B1 1B2 1C2 1D2 1E2")
bad_orders("minion-on-gate", [FIND_GREAT_ALONE], orders(M1="1E4 1D4 1C4 1B4 1A4 1A3 1A2 1A1"))

# Acting
bad_orders("nothing-to-search", [], orders("H1", {"1A2": "H1"}))
bad_orders("nothing-to-search", [FIND_SINKHOLE, None], orders(act={"1G1": "H1"}), "searches-again")
bad_orders("evil-searches", [FIND_GREAT], orders(act={"1C3": "M1"}, M1="1D3"))
bad_orders("not-adjacent", [], orders("H1", {"1C1": "H1"}))
bad_orders("not-adjacent", [FIND_GREAT], orders(act={"H2": "M1"}), "attacks-from-afar")
bad_orders("nobody-acts", [], orders("H1", {"1C1": ""}))
bad_orders("not-an-enemy", [], orders("H1 H2", {"H2": "H1"}, H1="1A2"))
bad_orders("not-an-enemy", [], orders("H1", {"M1": "H1"}, H1="1B1"), "attacks-unfound-minion")
bad_orders("not-an-enemy", [FIND_GREAT], orders(act={"H6": "M1"}), "attacks-reserve")
bad_orders("named-twice", [], orders("H1", {"1C1": "H1", "1C3": "H1"}, H1="1B1 1B2 1C2"))
bad_orders("named-twice", [], Orders(FIND_HUMAN.enter, FIND_HUMAN.moves, FIND_HUMAN.actions * 2), "target-twice")
TWO_AT_1C1 = orders("H1 H2", {"1C1": "H1"}, H1="1B1", H2="1A2 1B2 1C2")
BOTH = (*TWO_AT_1C1.actions, *orders(act={"1C1": "H2"}).actions)
bad_orders("named-twice", [], replace(TWO_AT_1C1, actions=BOTH), "two-actions-on-one-target")
bad_orders("break-off-out-of-range", [], orders("H1", {"1C1": "H1"}, 8, H1="1B1"))
bad_orders("action-after-victory", [TAKE, None], orders(act={"1C1": "H2"}, H2="1B1", H1="1B2 1A2 1A1"))

# The parts of a turn
bad_invitation("missing-terms", terms=UNSET)
cheat("missing-citadel", 1, "evil", lambda: Table().forged({}))
bad_invitation("unexpected-citadel", citadel=ready().game.citadel)
bad_invitation("unexpected-orders", "orders-too-early", orders=IN)
bad_part("same-key", [], signer="evil", player=ready().game.players["evil"])
cheat("out-of-turn", 3, "good", lambda: played(IN).forged({}, side="good"))
cheat("after-audit", 6, "good", lambda: after_audit())
bad_part("unexpected-terms", [], terms=terms_with())
bad_part("unexpected-secret", [], secret=ZEROS)
bad_part("missing-heroes", [], heroes=UNSET)
bad_part("missing-orders", [], "no-first-orders", orders=UNSET)
bad_part("unexpected-resign", [], "resigns-too-early", resign=True)
bad_part("unexpected-player", [IN], player=ready().game.players["evil"])
bad_part("unexpected-heroes", [IN, None], heroes=PARTY)
bad_part("missing-secret", [IN], secret=UNSET)
bad_part("false-secret", [IN], secret=ZEROS)
bad_part("false-secret", [FIND_GREAT, orders(act={"H1": "M1"})], "good-false-secret", secret=ZEROS)
bad_part("missing-orders", [IN], orders=UNSET)
bad_part("unexpected-orders", [IN, None], "orders-and-resign", resign=True)
bad_part("unexpected-orders", [TAKE, None, HOME], base={}, orders=WAIT)
bad_part("unexpected-resign", [TAKE, None, HOME], base={}, resign=True)
bad_part("missing-audit", [TAKE, None, HOME], base={}, audit=UNSET)
bad_part("missing-audit", [IN], "resigns-with-no-audit", {"resign": True}, audit=UNSET)
bad_part("unexpected-audit", [IN], audit=ZEROS)
bad_part("false-key", [IN], "false-audit", {"resign": True}, audit=ZEROS)
bad_part("unexpected-orders", [IN], "plays-past-the-limit", {}, {"turn_limit": 1}, orders=WAIT)

# Reveals
KEYS = {square: Reveal(square, card_key(setup_key(ready()), square).hex()) for square in SETUP.cards}
bad_part("missing-reveals", [FIND_HUMAN], reveals=UNSET)
bad_part("unexpected-reveals", [IN], reveals=())
bad_part("false-key", [FIND_HUMAN], reveals=(Reveal("1C1", KEYS["1E1"].key),))
bad_part("wrong-reveals", [FIND_HUMAN], "reveals-nothing", reveals=())
bad_part("wrong-reveals", [FIND_HUMAN], "reveals-more", reveals=(KEYS["1C1"], KEYS["1E1"]))
bad_part("wrong-reveals", [ONE_WAY], "hides-the-far-end", reveals=(KEYS["1E6"],))
bad_part("wrong-reveals", [ONE_WAY], "reveals-unsorted", reveals=(KEYS["2G6"], KEYS["1E6"]))
for name, text in {
    "odd-minion": b'{"kind":"minion","points":99}'.ljust(64),
    "loose-json": b'{"kind": "pitfall"}'.ljust(64),
    "exit-to-nowhere": b'{"kind":"exit"}'.ljust(64),
}.items():
    bad_when_opened("bad-card", {}, "1C1", name=name, raw={"1C1": lambda key, text=text: seal_card(key, "1C1", text)})
FALSE_SEAL = {"1C1": lambda key: replace(seal_card(key, "1C1", padded(cards.HUMAN)), sealed="00" * 80)}
bad_when_opened("bad-card", {}, "1C1", name="false-seal", raw=FALSE_SEAL)

# Set-ups that an opened card gives away
BOTH = orders("H1 H2", {"1C1": "H1", "1C3": "H2"}, H1="1B1", H2="1A2 1B2 1B3")
bad_when_opened("over-budget", {}, "1C1", evil_points=20)
bad_when_opened("too-many-talismans", {"1C1": cards.TALISMAN}, "1C1 1C3", BOTH)
bad_when_opened("too-many-great-monsters", dict.fromkeys(["1C1", "1C3"], cards.GREAT_MONSTER), "1C1 1C3", BOTH)
bad_when_opened("doorway-same-level", doorway("1C1", "1H6", True), "1C1 1H6")
bad_when_opened("broken-doorway", {"1C1": Card("exit", to="2A1")}, "1C1", name="exit-to-no-marker")
bad_when_opened("broken-doorway", {"1C1": Card("exit", to="2A6")}, "1C1 2A6", name="exit-to-an-exit")
bad_when_opened("broken-doorway", {"1C1": Card("entrance", to="2G6")}, "1C1 2G6", name="entrance-to-an-entrance")
bad_when_opened(
    "broken-doorway", dict.fromkeys(["1C1", "1C3"], Card("exit", to="2G6")), "1C1 1C3 2G6", BOTH, "shared-entrance"
)
bad_when_opened("out-of-reach", {"1H2": cards.PITFALL}, "1C1")
for last in ("searched", "woken"):
    cheat("no-talisman", 29, "evil", lambda last=last: all_opened(last), f"last-marker-{last}")

# Set-ups that only the audit gives away
bad_at_audit("over-budget", {}, evil_points=89)
bad_at_audit("no-talisman", {"1C3": None})
bad_at_audit("too-many-talismans", {"2A1": cards.TALISMAN})
bad_at_audit("too-many-great-monsters", {"2A1": cards.GREAT_MONSTER})
bad_at_audit("too-many-sinkholes", dict.fromkeys(["2A1", "3A1"], cards.SINKHOLE))
bad_at_audit("too-many-pitfalls", dict.fromkeys(["2A1", "3A1", "4A1"], cards.PITFALL))
bad_at_audit("too-many-doorways", doorway("2A1", "3A1", True), max_doorways=12)
bad_at_audit("too-few-exits", doorway("3A1", "2G6", False) | {"1E6": None})
bad_at_audit("too-few-entrances", doorway("1E6", "3A1", False) | {"2G6": None})
bad_at_audit("broken-doorway", {"2A1": Card("entrance")})
bad_at_audit("out-of-reach", dict.fromkeys(["2A1", "2B1", "2A2"], cards.HUMAN), "minion-behind-minions")
bad_at_audit("out-of-reach", dict.fromkeys(["2B1", "2A2"], cards.HUMAN) | {"2E3": cards.HUMAN}, "sealed-pocket")
BEHIND_SINKHOLES = {"1G1": None, "2B1": cards.SINKHOLE, "2A2": cards.SINKHOLE}
bad_at_audit("talisman-unreachable", BEHIND_SINKHOLES | {"1C3": None, "2A1": cards.TALISMAN})
bad_at_audit("hero-stranded", BEHIND_SINKHOLES | doorway("3A1", "2A1", False))

# Waking
AUDIT = setup_key(ready()).hex()
bad_invitation("term-out-of-range", "wakes-0", terms=replace(terms_with(), wakes=0))
bad_part("unexpected-wake", [], "wake-by-good", on_terms={"wakes": 1}, wake=(KEYS["1C1"],))
cheat(
    "unexpected-wake",
    1,
    "evil",
    lambda: Table(0, terms_with(wakes=1)).forged({"setup": SETUP}, wake=(KEYS["1C1"],)),
    "wake-with-the-set-up",
)
bad_wake("unexpected-wake", "wake-and-resign", "1C1", orders=UNSET, resign=True, audit=AUDIT)
bad_wake("unexpected-wake", "wake-in-closing", "1C1", terms={"turn_limit": 1}, orders=UNSET, audit=AUDIT)
bad_wake("wake-count", "wake-empty", "")
bad_wake("wake-count", "wake-too-many", "1C1 1E3", terms={"wakes": 1})
bad_wake("nothing-to-wake", "wake-no-marker", "1A2")
bad_wake("nothing-to-wake", "wake-twice", "1C1 1C1")
bad_wake("nothing-to-wake", "wake-just-revealed", "1C1", [FIND_HUMAN], reveals=(KEYS["1C1"],))
bad_wake("nothing-to-wake", "wake-opened-before", "1C1", [FIND_HUMAN, WAIT, WAIT])
bad_wake("false-key", "wake-false-key", (Reveal("1C1", KEYS["1E3"].key),))
bad_wake("bad-card", "wake-bad-card", "1C1", raw={"1C1": lambda key: seal_card(key, "1C1", padded(Card("minion", 99)))})
for name, square in {"pitfall": "1E1", "talisman": "1C3", "doorway": "1A6"}.items():
    bad_wake("not-a-minion", f"wake-{name}", square)
bad_wake("over-budget", "wake-over-budget", "1E3", [FIND_HUMAN], terms={"evil_points": 74}, reveals=(KEYS["1C1"],))
bad_wake("too-many-great-monsters", "wake-two-great-monsters", "1C1 1E3", changes={"1C1": cards.GREAT_MONSTER})
bad_wake("out-of-reach", "wake-out-of-reach", "2A1", changes=dict.fromkeys(["2A1", "2B1", "2A2"], cards.HUMAN))
bad_wake("wrong-reveals", "wake-key-in-reveals", "1E3", [FIND_HUMAN], reveals=(KEYS["1C1"], KEYS["1E3"]))
bad_wake("not-own-unit", "wake-wrong-number", "1C1", orders=orders(M2="1C2"))

# Version 3. Each set-up is one step past the edge of its rule.
WALLED_OFF = {"1G1": None, "2A5": cards.SINKHOLE, "2B6": cards.SINKHOLE}
ARMY = dict.fromkeys(["2A1", "2C1", "2E1", "2G1", "2C3"], cards.HUMAN)
bad_at_audit("doorway-walled-off", WALLED_OFF, longest_trip=300)
bad_at_audit("trip-too-long", {}, longest_trip=7)
bad_at_audit("too-many-minions-on-level", ARMY, longest_trip=300, wakes=1)
bad_wake("unexpected-wake", "wake-without-wakes", "1C1", terms={"wakes": 0, "longest_trip": 300})
for term in ("longest_trip", "wakes"):
    bad_invitation("term-out-of-range", f"version-3-{term}-0", terms=replace(terms_with(longest_trip=300), **{term: 0}))


def audited(changes, **terms):
    """Evil resigns at once, and so shows the set-up."""
    return played(IN, setup=setup_with(changes), **terms).play(resign=True).file()


AT_THE_EDGE = {
    "rule-6": lambda: audited(WALLED_OFF | {"2B5": cards.SINKHOLE} | doorway("2B6", "4A1", True), longest_trip=300),
    "rule-7": lambda: audited({}, longest_trip=8),
    "rule-8": lambda: audited(ARMY | {"2C3": cards.PITFALL}, longest_trip=300, wakes=1),
    "rule-8-without-waking": lambda: audited(ARMY, longest_trip=300),
}


def after_audit():
    table = played(TAKE, None, HOME, None)
    turn = replace(table.game.turns[3].turn, number=6, previous=table.game.hashes[-1])
    return write_turns([*table.game.turns, table.secrets["good"].sign(turn)])


@cache
def sound_file():
    table = played(FIND_HUMAN)
    return table.play(orders=WAIT, comment="Grüße").play(orders=WAIT).file()


def ambush():
    """Evil wakes both minions, out of the order of their squares, and one attacks at once."""
    table = played(IN, wakes=2).play(wake=["1E3", "1C1"], orders=orders(act={"H1": "M2"}, M2="1B1"))
    return table.play(orders=WAIT)


def short_turn(table, number=0):
    return write_short_turn(table.game.id, table.game.turns[number - 1])


def edited(change, source=sound_file):
    def make():
        file = json.loads(source())
        change(file, [entry["turn"] for entry in file["turns"]])
        return json.dumps(file, indent=1).encode()

    return make


def swapped(old, new):
    def make():
        assert old in sound_file()
        return sound_file().replace(old, new, 1)

    return make


def weak_key():
    """Under the key 1, this signature passes the library's check for any message."""
    turn = Table(first="good").signed().turn
    neutral = "01" + "00" * 31
    return write_turns([SignedTurn(replace(turn, player=replace(turn.player, key=neutral)), neutral + ZEROS)])


DAMAGE = {  # name: (code, turn, a function that makes the file)
    "cut-off": ("cut-off", None, lambda: sound_file()[:-200]),
    "not-json": ("not-json", None, swapped(b'"number": 2,', b'"number": 2,,')),
    "junk-after": ("not-json", None, lambda: sound_file().strip() + b"x"),
    "two-boms": ("not-a-turn-file", None, lambda: b"\xef\xbb\xbf" * 2 + sound_file()),
    "other-format": ("not-a-turn-file", None, swapped(b"citadel-pbem", b"chess")),
    "a-list": ("not-a-turn-file", None, lambda: b"[]"),
    "format-1": ("not-a-turn-file", None, lambda: b'{"format": 1}'),
    "no-format": ("not-a-turn-file", None, lambda: b'{"version": 4}'),
    "version-0": ("wrong-form", None, swapped(b'"version": 1', b'"version": 0')),
    "version-2.0": ("wrong-form", None, swapped(b'"version": 1', b'"version": 2.0')),
    "version-true": ("wrong-form", None, swapped(b'"version": 1', b'"version": true')),
    "version-twice": ("wrong-form", None, swapped(b'"version": 1', b'"version": 4, "version": 4')),
    "version-1-to-2": ("wrong-form", 1, swapped(b'"version": 1', b'"version": 2')),
    "version-2-to-1": ("wrong-form", 1, edited(lambda file, _: file.update(version=1), lambda: ambush().file())),
    "version-1-to-3": ("wrong-form", 1, swapped(b'"version": 1', b'"version": 3')),
    "version-2-to-3": ("wrong-form", 1, edited(lambda file, _: file.update(version=3), lambda: ambush().file())),
    "version-3-to-1": ("wrong-form", 1, edited(lambda file, _: file.update(version=1), AT_THE_EDGE["rule-7"])),
    "version-3-to-2": ("wrong-form", 1, edited(lambda file, _: file.update(version=2), AT_THE_EDGE["rule-8"])),
    "wake-in-version-1": ("wrong-form", 3, lambda: played(IN).forged({}, wake=(KEYS["1C1"],))),
    "wakes-in-a-later-turn": ("wrong-form", 3, lambda: played(IN).forged({}, terms=terms_with(wakes=1))),
    "no-wakes-in-a-later-turn": (
        "wrong-form",
        3,
        lambda: played(IN, wakes=1).forged({"orders": WAIT}, terms=terms_with()),
    ),
    "wake-with-no-key": (
        "wrong-form",
        3,
        edited(lambda _, turns: turns[2]["wake"][0].pop("key"), lambda: ambush().file()),
    ),
    "no-turns": ("wrong-form", None, edited(lambda file, _: file.update(turns=[]))),
    "stray-turn": ("wrong-form", None, swapped(b'"version"', b'"turn": 1, "version"')),
    "form-after-a-cheat": (
        "wrong-form",
        3,
        edited(lambda file, _: file["turns"].append({}), CHEATS["move-too-far"][3]),
    ),
    "repeated-key": ("repeated-key", None, swapped(b'"number": 2,', b'"number": 2, "n\\u0075mber": 2,')),
    "minus-zero": ("wrong-form", None, swapped(b'"break_off": 0', b'"break_off": -0')),
    "fraction": ("wrong-form", 2, swapped(b'"number": 2,', b'"number": 2.0,')),
    "exponent": ("wrong-form", 2, swapped(b'"number": 2,', b'"number": 2e0,')),
    "big-number": ("wrong-form", 2, swapped(b'"points": 40', b'"points": 1000001')),
    "null": ("wrong-form", 2, edited(lambda _, turns: turns[1].update(comment=None))),
    "unknown-key": ("wrong-form", 2, edited(lambda _, turns: turns[1].update(extra=1))),
    "missing-term": ("wrong-form", 1, edited(lambda _, turns: turns[0]["terms"].pop("turn_limit"))),
    "capital-hex": ("wrong-form", 3, edited(lambda _, turns: turns[2].update(commit="A" * 64))),
    "square-and-newline": ("wrong-form", 2, swapped(b'"1B1"', b'"1B1\\n"')),
    "step-in-row-0": ("wrong-form", 2, swapped(b'"1B1"', b'"1B0"')),
    "step-in-row-100": ("wrong-form", 2, swapped(b'"1B1"', b'"1B100"')),
    "step-on-level-7": ("wrong-form", 2, swapped(b'"1B1"', b'"7B1"')),
    "search-and-newline": ("wrong-form", 2, swapped(b'"search": "1C1"', b'"search": "1C1\\n"')),
    "no-such-day": ("wrong-form", 1, swapped(b"2026-12-25", b"2026-02-30")),
    "year-0": ("wrong-form", 1, swapped(b"2026-12-25", b"0000-12-25")),
    "second-60": ("wrong-form", 1, swapped(b"09:30:00", b"23:59:60")),
    "resign-false": ("wrong-form", 4, edited(lambda _, turns: turns[3].update(resign=False))),
    "search-and-attack": ("wrong-form", 2, swapped(b'"search": "1C1"', b'"search": "1C1", "attack": "M1"')),
    "control-character": ("wrong-form", 3, edited(lambda _, turns: turns[2].update(comment="a\x85b"))),
    "lone-surrogate": ("wrong-form", None, edited(lambda _, turns: turns[2].update(comment="\ud800"))),
    "long-comment": ("wrong-form", 3, edited(lambda _, turns: turns[2].update(comment="x" * 2001))),
    "long-list": ("wrong-form", 4, edited(lambda _, turns: turns[3]["orders"].update(enter=["H1"] * 201))),
    "turn-left-out": ("wrong-number", 2, edited(lambda file, _: file["turns"].pop(1))),
    "wrong-previous": ("broken-chain", 3, lambda: played(IN).forged({}, previous=ZEROS)),
    "no-previous": ("broken-chain", 3, lambda: played(IN).forged({}, previous=UNSET)),
    "previous-in-turn-1": ("broken-chain", 1, lambda: Table().forged({"setup": SETUP}, previous=ZEROS)),
    "changed-move": ("bad-signature", 2, swapped(b'"1B1"', b'"1A2"')),
    "signed-by-the-other": ("bad-signature", 3, lambda: played(IN).forged({}, "good")),
    "no-player": ("no-key", 1, lambda: Table().forged({"setup": SETUP}, player=UNSET)),
    "weak-key": ("bad-signature", 1, weak_key),
}
NEWER = b'{"format": "citadel-pbem", "version": 4, "moves": [null, -1.5e400, "\\ud800", {"a": 1, "a": 2}]}\n'
