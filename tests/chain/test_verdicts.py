"""A signed cheat is illegal and blames its signer, damage blames nobody, and each verdict says why."""

import json
import re

import msgspec
import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st
from msgspec import to_builtins

from citadel_pbem import verify
from citadel_pbem.chain.form import read_turns
from citadel_pbem.chain.keys import canon, fingerprint
from citadel_pbem.chain.turns import MAX_BYTES, Turn
from citadel_pbem.chain.verdict import check, last_good, replay
from citadel_pbem.rules.units import Hero
from tests.helpers.defective_files import (
    AT_THE_EDGE,
    CHEATS,
    DAMAGE,
    HOME,
    IN,
    NEWER,
    TAKE,
    WAIT,
    ambush,
    short_turn,
    sound_file,
)
from tests.helpers.game_table import Table
from tests.helpers.paths import ROOT
from tests.helpers.plain_citadel import played, ready

REFUSALS = """
move-too-far: Good moved H2 twelve steps, and the limit is ten.
rooted-minion-moves: Evil moved M1 one step, and the limit is 0.
not-on-board: Good gave an order to H2, who is still in reserve.
dead-hero-moves: Good gave an order to H1, who is dead.
not-adjacent: Good had H1 search 1C1 from 1A1, not beside it.
attacks-from-afar: Evil had M1 attack H2 from 1E3, not beside it.
reveals-nothing: Evil had to turn over 1C1, in that order, and turned over nothing.
reveals-unsorted: Evil had to turn over 1E6 and 2G6, in that order, and turned over 2G6 and 1E6.
map-in-pieces: The map of level 6 is in pieces: there is no way from A1 to A8.
map-ragged: The map of level 6 is not a rectangle: row 7 has 4 squares, and row 1 has 8.
map-letters: The map of level 6 has something other than # (wall) and . (floor) in row 7.
map-narrow: The map of level 6 must have 4 to 26 columns, and has 3.
roster-1-over: Good's heroes cost 401 points, and the limit is 400.
hero-of-41: H7 costs 41, and a hero costs 25 to 40, or 50.
opened-too-many-talismans: A citadel has at most 1 Talisman, and there are 2: 1C1 and 1C3.
audit-too-many-pitfalls: A citadel has at most 3 pitfalls, and there are 4: 1E1, 2A1, 3A1 and 4A1.
audit-too-few-exits: Each level needs two doorways out, and level 1 has fewer.
shared-entrance: The doorways at 1C1 and 1C3 share one far end, at 2G6.
wakes-0: The term wakes is 0, and it must be 1 to 3.
wake-empty: Evil gave an empty list of minions to wake.
wake-too-many: Evil woke 2 minions, and the limit is 1 a turn.
wake-twice: Evil woke 1C1 twice.
wake-just-revealed: Evil woke 1C1, where there is no unopened marker.
wake-pitfall: Evil woke the marker at 1E1, which is not a minion.
"""


@pytest.mark.parametrize("name", CHEATS)
def test_a_signed_cheat_is_refused_with_its_code_turn_and_side(name):
    code, turn, side, make = CHEATS[name]
    report = verify(make())
    assert (report["verdict"], report["code"], report["turn"], report["blame"]) == ("illegal", code, turn, side)
    assert report["fingerprint"] == fingerprint(Table().secrets["evil" if code == "same-key" else side].key)
    assert re.fullmatch(rf"Turn {turn} is illegal: [A-Z].*\.", report["message"])
    assert "None" not in report["message"]


@pytest.mark.parametrize("line", REFUSALS.strip().splitlines(), ids=lambda line: line.split(":")[0])
def test_a_refusal_names_its_cause(line):
    name, sentence = line.split(": ", 1)
    _, turn, _, make = CHEATS[name]
    assert verify(make())["message"] == f"Turn {turn} is illegal: {sentence}"


def test_the_illegal_codes_in_the_manual_are_just_those_of_the_signed_cheats():
    manual = (ROOT / "docs/turn-file.md").read_text(encoding="utf-8")
    table = manual.split("This program's codes")[1].split("| `illegal` |")[1].split("| `damaged` |")[0]
    cheats = {code for code, *_ in CHEATS.values()}
    of_a_field = {f"{fault}-{field}" for fault in ("missing", "unexpected") for field in Turn.__struct_fields__}
    assert set(re.findall(r"`([a-z-]+[a-z])`", table)) - of_a_field == cheats - of_a_field


@pytest.mark.parametrize("name", AT_THE_EDGE)
def test_a_set_up_at_the_edge_of_a_rule_passes_the_audit(name):
    assert verify(AT_THE_EDGE[name]()).items() >= {"verdict": "valid", "audited": True}.items()


@pytest.mark.parametrize(
    ("turns", "last", "sentence", "winner", "audited"),
    [
        ([IN], None, "It is Evil's move.", None, False),
        ([IN, None], None, "It is Good's move.", None, False),
        ([TAKE, None, HOME], None, "out of the citadel. Good wins. Evil has yet to show the set-up.", "good", False),
        ([IN], {"resign": True}, "Evil resigns. Good wins. The audit shows a legal set-up.", "good", True),
        ([IN, None], {"resign": True}, "Good resigns. Evil wins. That is unconfirmed until Evil shows", "evil", False),
        ([IN, None, WAIT, None], None, "Good has run out of turns. Evil wins. The audit", "evil", True),
    ],
)
def test_a_valid_file_says_where_the_game_stands(turns, last, sentence, winner, audited):
    table = played(*turns, turn_limit=2)
    report = verify((table.play(**last) if last else table).file())
    assert report["message"].startswith(f"Turn {len(table.game.turns)} is genuine and legal. ")
    assert sentence in report["message"]
    assert (report["game"], report["winner"], report["audited"]) == (table.game.id, winner, audited)


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_blames_nobody(name):
    code, turn, make = DAMAGE[name]
    report = verify(make())
    assert (report["verdict"], report["code"], report.get("turn")) == ("damaged", code, turn)
    assert "blame" not in report and "none" not in report["message"].lower()
    assert code == "not-a-turn-file" or report["message"].endswith("to blame. Ask for the turn to be sent again.")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cut-off", "It stops before its end."),
        ("fraction", "Turn 2 does not have the right form (a fraction in place of a whole number, at turns > item 2"),
        ("missing-term", "(the key `turn_limit` is missing, at turns > item 1 > turn > terms)"),
        ("unknown-key", "(the unknown key `extra`, at"),
        ("capital-hex", "(a value with characters that do not belong there, at"),
        ("lone-surrogate", "(half of a character)"),
        ("version-0", "It does not have the right form (a value that is not allowed, at version)"),
        ("big-number", "(expected `int` <= 1000000, at"),
        ("stray-turn", "unknown key `turn`"),
        ("null", "(null in place of text in quotes, at"),
        ("version-1-to-2", "(its terms are those of version 1, not 2)"),
        ("wake-in-version-1", "(version 1 has no waking)"),
    ],
)
def test_each_complaint_is_put_in_plain_words(name, words):
    """This fails when msgspec rewords an error that we match."""
    assert words in check(DAMAGE[name][2]()).message


def test_an_unknown_key_that_could_mislead_is_not_quoted():
    message = check(sound_file().replace(b'"number": 2', b'"Visit example.org": 2')).message
    assert "an unknown key" in message and "example" not in message


def test_no_verdict_depends_on_the_decoders_words(monkeypatch):
    files = [NEWER, short_turn(ambush()), sound_file(), *(make() for _, _, make in DAMAGE.values())]
    before = [check(data) for data in files]
    decode = msgspec.json.decode

    def reworded(*args, **options):
        try:
            return decode(*args, **options)
        except msgspec.DecodeError as error:
            raise type(error)("Something else") from None

    monkeypatch.setattr(msgspec.json, "decode", reworded)
    after = [check(data) for data in files]
    assert [it.kind for it in after] == [it.kind for it in before]
    assert any("something else" in it.message for it in after)


@pytest.mark.parametrize("data", [NEWER, NEWER.replace(b"4,", b"9" * 5000 + b",", 1)], ids=["4", "huge"])
def test_a_newer_version_is_told_whatever_else_is_there(data):
    verdict = check(data)
    assert (verdict.kind, verdict.code, verdict.data, verdict.game.turns) == ("newer", "newer-version", data, [])
    assert verdict.message.startswith("This game was made by a newer version")


def test_the_size_limit_is_exact():
    assert verify(sound_file().ljust(MAX_BYTES))["verdict"] == "valid"
    verdict = check(sound_file().ljust(MAX_BYTES + 1))
    assert verdict.code == "too-large" and "20 MiB" in verdict.message


def test_a_file_has_no_more_than_5000_turns():
    file = json.loads(sound_file())
    file["turns"] = file["turns"][-1:] * 5001
    assert verify(json.dumps(file).encode())["code"] == "wrong-form"


@pytest.mark.parametrize(
    ("name", "turns"), [("cut-off", 3), ("capital-hex", 2), ("changed-move", 1), ("junk-after", 4)]
)
def test_a_damaged_file_still_gives_its_last_good_position(name, turns):
    assert len(last_good(check(DAMAGE[name][2]())).turns) == turns


def test_an_illegal_file_gives_the_game_up_to_the_cheat_and_a_newer_one_gives_none():
    assert len(last_good(check(CHEATS["wake-pitfall"][3]())).turns) == 2
    assert last_good(check(sound_file().replace(b'"version": 1', b'"version": 4'))).turns == []


def test_no_turns_are_no_game():
    assert (replay([]).kind, replay([]).code) == ("damaged", "wrong-form")


def test_text_that_looks_like_json_is_only_text():
    table = played(IN).play(orders=WAIT, comment='":-0, \\" \\\\" "number": 3, \\')
    assert verify(table.file())["verdict"] == "valid"


LETTERS = st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from('"\\/é😀\u2028\ufeff')


@pytest.mark.slow
@given(st.text(LETTERS, min_size=1, max_size=40), st.text(LETTERS | st.just("\n"), max_size=80))
def test_canonical_form_agrees_with_rfc8785(name, comment):
    table = ready().play(name=name, comment=comment, heroes=[Hero(40, name)] * 3, orders=IN)
    assert table.file().isascii()
    for signed, entry in zip(read_turns(table.file()), json.loads(table.file())["turns"], strict=True):
        assert canon(signed.turn) == rfc8785.dumps(entry["turn"])


def test_canonical_form_agrees_on_a_whole_game():
    for signed in Table(5).auto().game.turns:
        assert canon(signed.turn) == rfc8785.dumps(to_builtins(signed.turn))
