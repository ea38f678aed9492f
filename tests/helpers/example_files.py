"""Makes the contents of schemas/ and examples/ from the code."""

import json

import msgspec

from citadel_pbem.chain import keys
from citadel_pbem.chain.form import read_turns, readable_json, write_short_turn, write_turns
from citadel_pbem.chain.game import Game
from citadel_pbem.chain.keys import card_key, padded
from citadel_pbem.chain.turns import ShortTurn, TurnFile
from citadel_pbem.rules.setup import Setup
from citadel_pbem.typed import OrdersFile, SetupFile, write_setup
from tests.helpers import defective_files
from tests.helpers.defective_files import AT_THE_EDGE, CHEATS, DAMAGE, FIND_HUMAN, IN, KEYS, WAIT
from tests.helpers.game_table import Table
from tests.helpers.paths import ROOT
from tests.helpers.plain_citadel import SETUP, orders, played, ready

ILLEGAL = """turn_limit-2001 map-in-pieces marker-order hero-of-41 too-many-enter move-too-far past-enemy wrong-way
minion-on-gate named-twice action-after-victory same-key out-of-turn after-audit false-secret false-key
hides-the-far-end loose-json opened-over-budget opened-out-of-reach audit-hero-stranded missing-audit
wakes-0 wakes-4 wake-by-good wake-with-the-set-up wake-and-resign wake-in-closing wake-empty wake-too-many
wake-no-marker wake-twice wake-just-revealed wake-opened-before wake-false-key wake-bad-card wake-pitfall
wake-over-budget wake-two-great-monsters wake-out-of-reach wake-key-in-reveals
longest_trip-10001 version-3-longest_trip-0 wake-without-wakes
audit-doorway-walled-off audit-trip-too-long audit-too-many-minions-on-level"""
DAMAGED = """cut-off repeated-key minus-zero fraction null unknown-key capital-hex no-such-day control-character
lone-surrogate turn-left-out wrong-previous changed-move no-player weak-key
version-1-to-2 version-2-to-1 version-1-to-3 version-2-to-3 version-3-to-1 version-3-to-2 wake-in-version-1"""


def each_turn(**properties):
    return {"properties": {"turns": {"items": {"properties": {"turn": {"properties": properties}}}}}}


def schema(shape, title):
    made = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": title, **msgspec.json.schema(shape)}
    # What the types check in code.
    for name, definition in made["$defs"].items():
        if name.endswith("Action"):
            definition["oneOf"] = [{"required": ["search"]}, {"required": ["attack"]}]
        if name == "Turn":
            definition["properties"]["resign"] = {"const": True}
            definition["properties"]["time"]["format"] = "date-time"
        if name == "TurnFile":
            forms = {
                1: each_turn(wake=False, terms={"properties": {"wakes": False, "longest_trip": False}}),
                2: each_turn(terms={"required": ["wakes"], "properties": {"longest_trip": False}}),
                3: each_turn(terms={"required": ["longest_trip"]}),
            }
            definition["allOf"] = [
                {"if": {"properties": {"version": {"const": version}}}, "then": form} for version, form in forms.items()
            ]
        if name == "ShortTurn":
            definition["properties"]["turn"]["properties"] = {"number": {"minimum": 2}}
    return (json.dumps(made, indent=1, sort_keys=True) + "\n").encode()


def valid(turns, **more):
    return {"verdict": "valid", "turns": turns, **more}


def illegal(code, turn=3, side="evil"):
    return {"verdict": "illegal", "code": code, "turn": turn, "blame": side}


def damaged(code):
    return {"verdict": "damaged", "code": code}


def conformance():
    sound, won = defective_files.sound_file(), played(defective_files.TAKE, None, defective_files.HOME, None).file()
    respelled = json.dumps(json.loads(sound), sort_keys=True, ensure_ascii=False).encode("utf-8-sig")
    files = {
        "valid-in-progress": (sound, valid(4, winner=None)),
        "valid-audited": (won, valid(5, winner="good")),
        "valid-respelled": (respelled, valid(4, winner=None)),
        "valid-waking": (defective_files.ambush().file(), valid(4, winner=None)),
        "valid-waking-audited": (defective_files.ambush().play(resign=True).file(), valid(5, winner="good")),
        **{f"valid-at-the-edge-of-{name}": (make(), valid(3, winner="good")) for name, make in AT_THE_EDGE.items()},
        "newer": (defective_files.NEWER, {"verdict": "newer"}),
    }
    for name in ILLEGAL.split():
        code, turn, side, make = CHEATS[name]
        files[f"illegal-{name}"] = (make(), illegal(code, turn, side))
    for name in DAMAGED.split():
        code, turn, make = DAMAGE[name]
        # The format names no turn for a fault of form, though this program often can.
        place = {"turn": turn} if turn and code != "wrong-form" else {}
        files[f"damaged-{name}"] = (make(), damaged(code) | place)
    made = {f"examples/conformance/{name}.json": data for name, (data, _) in files.items()}
    expected = {f"{name}.json": verdict for name, (_, verdict) in files.items()}
    return made | {"examples/conformance/expected.json": readable_json(expected)}


def short_turns():
    """Each is read by a player whose copy of the game is `copy`."""
    plain, waking = played(FIND_HUMAN), played(IN, wakes=2)
    copies = {"copy-version-1": plain.file(), "copy-version-2": waking.file()}
    newest = played(IN, longest_trip=300)
    copies["copy-version-3"] = newest.file()
    game = plain.game.id
    third = defective_files.short_turn(plain.play(orders=WAIT))
    fourth = defective_files.short_turn(plain.play(orders=WAIT))
    other = played(IN, None, table=ready())

    def forged(table, **changes):
        turn = msgspec.structs.replace(table.signed(orders=WAIT).turn, **changes)
        return write_short_turn(table.game.id, table.secrets["evil"].sign(turn))

    pitfall, human = (KEYS["1E1"],), (KEYS["1C1"],)
    files = {
        "valid": (1, third, valid(3)),
        "valid-waking": (2, defective_files.short_turn(defective_files.ambush(), 3), valid(3)),
        "valid-version-3": (3, forged(newest), valid(3)),
        "illegal-wake-without-wakes": (3, forged(newest, wake=human), illegal("unexpected-wake")),
        "illegal-wake-pitfall": (2, forged(waking, wake=pitfall), illegal("not-a-minion")),
        "damaged-wake-in-version-1": (1, forged(played(FIND_HUMAN), wake=human), damaged("wrong-form")),
        "damaged-version-1": (1, third.replace(b'"version": 2', b'"version": 1'), damaged("wrong-form")),
        "damaged-changed-time": (1, third.replace(b"09:30", b"09:31"), damaged("bad-signature")),
        "damaged-wrong-game": (1, third.replace(game.encode(), defective_files.ZEROS.encode()), {"verdict": "damaged"}),
        "damaged-earlier-turns-missing": (1, fourth, damaged("earlier-turns-missing")),
        "damaged-other-version": (1, defective_files.short_turn(other), damaged("other-version")),
    }
    made = copies | {name: data for name, (_, data, _) in files.items()}
    expected = {f"{name}.json": {"copy": f"copy-version-{n}.json"} | it for name, (n, _, it) in files.items()}
    made["expected"] = readable_json(expected)
    return {f"examples/short-turns/{name}.json": data for name, data in made.items()}


def worked_turn():
    """Good searches a human in turn 2, and Evil's turn 3 settles the fight."""
    table = played(orders("H1 H2", {"1C1": "H1"}, H1="1B1"), WAIT, fight_rounds=3)
    game = table.game
    players = {}
    for side, secret in table.secrets.items():
        salt = table.salts[side]
        players[side] = {
            "player_secret": secret.raw.hex(),
            "ed25519_seed": keys.derive(secret.raw, "sign").hex(),
            "public_key": secret.key,
            "fingerprint": keys.fingerprint(secret.key),
            "salt": salt.hex(),
            "game_secret": keys.derive(secret.raw, "game", salt).hex(),
        }
    setup_key, second, third = defective_files.setup_key(table), game.turns[1], game.turns[2]
    seed = bytes.fromhex(game.hashes[1] + third.turn.secret)
    blows = [event for event in game.chapters[1].outcome if hasattr(event, "roll")]
    marker = game.citadel.markers[0]
    worked = {
        "players": players,
        "game_id": game.id,
        "turn_2": {
            "canonical": keys.canon(second.turn).decode(),
            "signed_bytes": keys.signed_bytes(second.turn).hex(),
            "hash": game.hashes[1],
            "signature": second.signature,
            "promised_dice_secret": table.secrets["good"].dice_secret(table.salts["good"].hex(), game.id).hex(),
            "commit": second.turn.commit,
        },
        "card": {
            "square": marker.square,
            "setup_key": setup_key.hex(),
            "card_key": card_key(setup_key, marker.square).hex(),
            "padded": padded(SETUP.cards[marker.square]).decode(),
            "lock": marker.lock,
            "sealed": marker.sealed,
        },
        "secret_in_turn_3": third.turn.secret,
        "rolls": [
            {"k": k, "hash": keys.digest("roll", seed + k.to_bytes(4)).hex(), **msgspec.structs.asdict(blow)}
            for k, blow in enumerate(blows)
        ],
    }
    return {"examples/worked-turn/game.json": table.file(), "examples/worked-turn/steps.json": readable_json(worked)}


def example_game():
    """The decisions in finished.json are the script. All else in it is made afresh from them."""
    script = Game(read_turns((ROOT / "examples/finished.json").read_bytes()))
    setup = Setup(script.citadel.levels, script.citadel.main_entrance, script.audit)
    table = Table(2, script.terms).play(setup=setup, comment=script.turns[0].turn.comment)
    for turn in (signed.turn for signed in script.turns[1:]):
        table.play(heroes=turn.heroes or None, orders=turn.orders or None, resign=bool(turn.resign))
    turns = table.game.turns
    finished, table.game = table.file(), Game(turns[:9])
    hero = table.seat().view().position.on_board("good")[0]
    too_far = orders(**{hero.id: f"{table.game.position.layout.floor[hero.square][0]} {hero.square} " * 8})
    first = turns[1].turn
    return {
        "examples/finished.json": finished,
        "examples/in-progress.json": write_turns(turns[:9]),
        "examples/short-turn.json": write_short_turn(script.id, turns[9]),
        "examples/cheat.json": table.forged({}, orders=too_far),
        "examples/setup.json": write_setup(setup),
        "examples/orders.json": readable_json({"heroes": first.heroes, **msgspec.structs.asdict(first.orders)}),
    }


def everything():
    return {
        "schemas/turn-file.schema.json": schema(TurnFile, "Citadel turn file, versions 1 to 3"),
        "schemas/short-turn.schema.json": schema(ShortTurn, "Citadel short turn"),
        "schemas/orders.schema.json": schema(OrdersFile, "Citadel orders"),
        "schemas/setup.schema.json": schema(SetupFile, "Citadel set-up"),
        "examples/map.txt": b"Watchtower\n\n#....#\n..##..\n......\n#.##.#\n#....#\n##..##\n",
        **example_game(),
        **short_turns(),
        **conformance(),
        **worked_turn(),
    }
