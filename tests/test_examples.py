"""The files in schemas/ and examples/ are what the code makes, and what their names say."""

import hashlib
import hmac
import json

import jsonschema
import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from citadel_pbem import verify
from citadel_pbem.chain.form import read_turns
from citadel_pbem.chain.game import Game
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.typed import read_map_file
from tests.helpers.defective_files import CHEATS, DAMAGE
from tests.helpers.doors import judged
from tests.helpers.example_files import everything
from tests.helpers.paths import ROOT

EXAMPLES = ROOT / "examples"
EXPECTED = json.loads((EXAMPLES / "conformance/expected.json").read_bytes())
SHORT_TURNS = json.loads((EXAMPLES / "short-turns/expected.json").read_bytes())


def load(name):
    return json.loads((ROOT / name).read_bytes())


def accepts(schema, value):
    return jsonschema.Draft202012Validator(load(f"schemas/{schema}.schema.json")).is_valid(value)


@pytest.mark.slow
def test_schemas_and_examples_are_what_the_code_makes():
    made = everything()
    stored = {path.relative_to(ROOT).as_posix() for path in [*EXAMPLES.rglob("*.*"), *ROOT.glob("schemas/*")]}
    assert stored == {*made, "examples/README.md"}
    for name, data in made.items():
        # The layout of a schema depends on msgspec's version, so those are compared by their definitions.
        if name.startswith("schemas"):
            assert essentials(load(name)) == essentials(json.loads(data)), "run: python -m tests.make_examples"
        else:
            assert (ROOT / name).read_bytes() == data, "run: python -m tests.make_examples"


def essentials(schema):
    return {name: it | {"required": set(it["required"]), "description": ""} for name, it in schema["$defs"].items()}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_conformance_file_has_its_verdict(name):
    assert verify((EXAMPLES / "conformance" / name).read_bytes()).items() >= EXPECTED[name].items()


@pytest.mark.parametrize("name", SHORT_TURNS)
def test_each_short_turn_has_its_verdict(name):
    expected = dict(SHORT_TURNS[name])
    copy = read_turns((EXAMPLES / "short-turns" / expected.pop("copy")).read_bytes())
    data = (EXAMPLES / "short-turns" / name).read_bytes()
    assert judged(data, copy).report().items() >= expected.items()
    assert verify(data)["verdict"] == "damaged"
    assert accepts("short-turn", json.loads(data)) == (name != "damaged-version-1.json")


def test_the_examples_are_what_their_names_say(cli):
    assert cli(None, "verify", EXAMPLES / "finished.json").audited
    assert cli(None, "verify", EXAMPLES / "in-progress.json").to_move == "good"
    assert cli(None, "verify", EXAMPLES / "cheat.json", status=1).code == "move-too-far"
    assert Game(read_turns((EXAMPLES / "finished.json").read_bytes())).terms == PRESETS["Classic"].terms
    classic = ("--preset", "classic", "--setup", EXAMPLES / "setup.json")
    cli("evil", "new", "--side", "evil", "--name", "E", *classic, "--out", "t.json")
    cli("good", "open", "t.json")
    assert cli("good", "play", "--orders", EXAMPLES / "orders.json", "--out", "t.json").turns == 2
    assert read_map_file((EXAMPLES / "map.txt").read_bytes(), "").name == "Watchtower"


def test_the_schemas_accept_what_the_code_accepts():
    assert accepts("setup", load("examples/setup.json")) and not accepts("setup", load("examples/orders.json"))
    assert accepts("orders", load("examples/orders.json")) and not accepts("orders", {"actions": [{"by": []}]})
    assert accepts("turn-file", load("examples/finished.json"))
    assert accepts("turn-file", load("examples/conformance/valid-waking.json"))
    assert accepts("orders", {"wake": ["1C3"]}) and not accepts("orders", {"wake": ["M1"]})
    short = load("examples/short-turn.json")
    assert accepts("short-turn", short) and not accepts("turn-file", short)
    assert not accepts("short-turn", short | {"turn": short["turn"] | {"number": 1}})
    rules_not_form = "map-letters empty-path no-heroes minion-enters turn_limit-2001 wakes-0 wake-empty wake-by-good"
    for name in rules_not_form.split():
        assert accepts("turn-file", json.loads(CHEATS[name][3]()))


@pytest.mark.slow
def test_the_schema_refuses_wrong_form_as_far_as_a_schema_can_see_it():
    wrong_form = {name: make for name, (code, _, make) in DAMAGE.items() if code == "wrong-form"}
    unseen = {name for name, make in wrong_form.items() if accepts("turn-file", json.loads(make()))}
    assert unseen == {"minus-zero", "fraction", "exponent", "no-such-day", "year-0", "lone-surrogate"}


def test_the_worked_turn_follows_from_the_format_alone():
    """No code of the product is used here."""

    def label(word):
        return f"citadel-pbem/1 {word}\n".encode()

    def kdf(key, info):
        return hmac.digest(hmac.digest(bytes(32), key, "sha256"), info + b"\1", "sha256")

    def sha(data):
        return hashlib.sha256(data).digest()

    steps, turns = load("examples/worked-turn/steps.json"), load("examples/worked-turn/game.json")["turns"]
    signed = [label("turn") + rfc8785.dumps(entry["turn"]) for entry in turns]
    game_secrets = {}
    for entry, message in zip(turns[:2], signed, strict=False):
        side = entry["turn"]["side"]
        player = steps["players"][side]
        secret = bytes.fromhex(player["player_secret"])
        key = Ed25519PrivateKey.from_private_bytes(kdf(secret, label("sign")))
        assert key.private_bytes_raw().hex() == player["ed25519_seed"]
        assert key.sign(message).hex() == entry["signature"]
        assert sha(label("key") + key.public_key().public_bytes_raw())[:10].hex(" ", 2) == player["fingerprint"]
        game_secrets[side] = kdf(secret, label("game") + bytes.fromhex(entry["turn"]["player"]["salt"]))
        assert game_secrets[side].hex() == player["game_secret"]
    second = steps["turn_2"]
    assert (steps["game_id"], second["hash"]) == (sha(signed[0]).hex(), sha(signed[1]).hex())
    assert second["signed_bytes"] == signed[1].hex() == (label("turn") + second["canonical"].encode()).hex()
    promised = kdf(game_secrets["good"], label("secret") + sha(signed[0]))
    assert (second["promised_dice_secret"], second["commit"]) == (promised.hex(), sha(label("dice") + promised).hex())

    card = steps["card"]
    card_key = kdf(kdf(game_secrets["evil"], label("setup")), label("card") + b"1C1")
    sealed = ChaCha20Poly1305(card_key).encrypt(bytes(12), b'{"kind":"minion","points":25}'.ljust(64), b"1C1")
    marker = {"square": "1C1", "lock": sha(label("lock") + card_key).hex(), "sealed": sealed.hex()}
    assert turns[0]["turn"]["citadel"]["markers"][0] == marker and card.items() >= marker.items()
    assert turns[2]["turn"]["reveals"] == [{"square": "1C1", "key": card["card_key"]}]

    secret = kdf(game_secrets["evil"], label("secret"))
    assert secret.hex() == steps["secret_in_turn_3"] == turns[2]["turn"]["secret"] and len(steps["rolls"]) >= 4
    for k, roll in enumerate(steps["rolls"]):
        x = sha(label("roll") + sha(signed[1]) + secret + k.to_bytes(4))
        assert (roll["hash"], roll["roll"]) == (x.hex(), 1 + int.from_bytes(x) % 100)
