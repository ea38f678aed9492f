"""A signed cheat is illegal and blames its signer, and damage blames nobody."""

import json
import re

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st
from msgspec import to_builtins

from citadel_pbem import verify
from citadel_pbem.chain.form import read_turns
from citadel_pbem.chain.keys import canon, fingerprint
from citadel_pbem.chain.turns import MAX_BYTES, Turn
from citadel_pbem.chain.verdict import check, last_good
from citadel_pbem.rules.units import Hero
from tests.helpers.defective_files import CHEATS, DAMAGE, IN, NEWER, WAIT, sound_file
from tests.helpers.game_table import Table
from tests.helpers.paths import ROOT
from tests.helpers.plain_citadel import played, ready


@pytest.mark.parametrize("name", CHEATS)
def test_a_signed_cheat_is_refused_with_its_code_turn_and_side(name):
    code, turn, side, make = CHEATS[name]
    report = verify(make())
    assert (report["verdict"], report["code"], report["turn"], report["blame"]) == ("illegal", code, turn, side)
    assert report["fingerprint"] == fingerprint(Table().secrets["evil" if code == "same-key" else side].key)
    assert re.fullmatch(rf"Turn {turn} is illegal: [A-Z].*\.", report["message"])
    assert "None" not in report["message"]


def test_the_illegal_codes_in_the_manual_are_just_those_of_the_signed_cheats():
    manual = (ROOT / "docs/turn-file.md").read_text(encoding="utf-8")
    table = manual.split("This program's codes")[1].split("| `illegal` |")[1].split("| `damaged` |")[0]
    cheats = {code for code, *_ in CHEATS.values()}
    of_a_field = {f"{fault}-{field}" for fault in ("missing", "unexpected") for field in Turn.__struct_fields__}
    assert set(re.findall(r"`([a-z-]+[a-z])`", table)) - of_a_field == cheats - of_a_field


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_blames_nobody(name):
    code, turn, make = DAMAGE[name]
    report = verify(make())
    assert (report["verdict"], report["code"], report.get("turn")) == ("damaged", code, turn)
    assert "blame" not in report and "none" not in check(make()).message.lower()


def test_a_newer_version_is_told_whatever_else_is_there():
    assert verify(NEWER)["verdict"] == "newer"
    assert verify(NEWER.replace(b"3,", b"9" * 5000 + b",", 1))["verdict"] == "newer"


def test_form_is_checked_before_any_rule():
    file = json.loads(CHEATS["move-too-far"][3]())
    file["turns"].append({})
    assert verify(json.dumps(file).encode())["verdict"] == "damaged"


def test_the_size_limit_is_exact():
    assert verify(sound_file().ljust(MAX_BYTES))["verdict"] == "valid"
    assert verify(sound_file().ljust(MAX_BYTES + 1))["code"] == "too-large"
    assert "20 MiB" in check(sound_file().ljust(MAX_BYTES + 1)).message


def test_no_more_than_5000_turns():
    file = json.loads(sound_file())
    file["turns"] = file["turns"][-1:] * 5001
    assert verify(json.dumps(file).encode())["code"] == "wrong-form"


@pytest.mark.parametrize(("name", "turns"), [("cut-off", 3), ("capital-hex", 2), ("changed-move", 1)])
def test_a_damaged_file_still_gives_its_last_good_position(name, turns):
    assert len(last_good(check(DAMAGE[name][2]())).turns) == turns


def test_the_last_good_position_is_never_taken_from_a_newer_file():
    assert last_good(check(sound_file().replace(b'"version": 1', b'"version": 4'))).turns == []
    assert len(last_good(check(sound_file() + b"x")).turns) == 4


@pytest.mark.parametrize("data", [b"[]", b"{}", b'{"format": 1}', b'{"version": 4}'])
def test_other_json_is_not_a_turn_file(data):
    assert check(data).code == "not-a-turn-file"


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
