"""The check of form: short turns, and the words of the decoder that we put into our own."""

import json

import msgspec
import pytest

from citadel_pbem.chain import form
from citadel_pbem.chain.form import decode_file
from citadel_pbem.chain.turns import MAX_BYTES
from citadel_pbem.chain.verdict import check
from tests.helpers.defective_files import DAMAGE, NEWER, ambush, short_turn, sound_file

TABLE = ambush()
SHORT = short_turn(TABLE, 3)


def test_a_short_turn_is_one_item_of_the_file_with_the_game_id():
    entry = json.loads(TABLE.file())["turns"][2]
    assert json.loads(SHORT) == {"format": "citadel-pbem", "version": 2, "game": TABLE.game.id, **entry}
    for data in (SHORT, b"\xef\xbb\xbf" + SHORT, json.dumps(json.loads(SHORT), sort_keys=True).encode()):
        short = decode_file(data)
        assert (short.game, short.signed) == (TABLE.game.id, TABLE.game.turns[2])
    assert decode_file(short_turn(TABLE, 2)).turn.number == 2


def test_a_short_turn_that_is_not_joined_is_damaged():
    verdict = check(SHORT)
    assert (verdict.kind, verdict.code) == ("damaged", "earlier-turns-missing")
    assert "only turn 3" in verdict.message


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (b'"version": 2', b'"version": 1', "wrong-form"),
        (b'"version": 2', b'"version": 4', "newer-version"),
        (b'"version": 2', b'"version": 3', "wrong-form"),
        (b'"version": 2', b'"version": 2, "turns": []', "wrong-form"),
        (b'"version": 2', b'"version": 2, "extra": 1', "wrong-form"),
        (b'"version": 2', b'"version": 2, "version": 2', "repeated-key"),
        (b"citadel-pbem", b"chess", "not-a-turn-file"),
        (b'"game": "', b'"game": "0', "wrong-form"),
        (b'"number": 3', b'"number": 1', "wrong-form"),
        (b'"number": 3', b'"number": 3.0', "wrong-form"),
        (b'"number": 3', b'"number": 3, "number": 3', "repeated-key"),
        (b'"number": 3', b'"number": 3, "comment": null', "wrong-form"),
        (b'"number": 3', b'"number": 3, "comment": "\\ud800"', "wrong-form"),
        (b'"break_off": 0', b'"break_off": -0', "wrong-form"),
        (b'"enter": []', b'"enter": ' + json.dumps(["H1"] * 201).encode(), "wrong-form"),
        (b'"enter": []', b'"enter": ' + json.dumps(["H1"] * 200_000).encode(), "wrong-form"),
        (b'"signature"', b" " * MAX_BYTES + b'"signature"', "too-large"),
        (b'"\n}', b'"', "cut-off"),
    ],
    ids=range(18),
)
def test_a_short_turn_has_the_same_rules_of_form(old, new, code):
    assert SHORT.count(old) == 1
    assert check(SHORT.replace(old, new)).code == code


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cut-off", "It stops before its end."),
        (
            "fraction",
            "Turn 2 does not have the right form (a fraction in place of a whole number, at turns > item 2 > ",
        ),
        ("missing-term", "(the key `turn_limit` is missing, at turns > item 1 > turn > terms)"),
        ("unknown-key", "(the unknown key `extra`, at"),
        ("capital-hex", "(a value with characters that do not belong there, at"),
        ("lone-surrogate", "(half of a character)"),
        ("version-0", "It does not have the right form (a value that is not allowed, at version)"),
        ("big-number", "(expected `int` <= 1000000, at"),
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
    files = [NEWER, SHORT, sound_file(), *(make() for _, _, make in DAMAGE.values())]
    before = [check(data) for data in files]
    decode = msgspec.json.decode

    def reworded(*args, **options):
        try:
            return decode(*args, **options)
        except msgspec.DecodeError as error:
            raise type(error)("Something else") from None

    monkeypatch.setattr(form.msgspec.json, "decode", reworded)
    after = [check(data) for data in files]
    assert [it.kind for it in after] == [it.kind for it in before]
    assert any("something else" in it.message for it in after)


def test_a_whole_file_with_a_stray_turn_key_is_still_judged_as_a_whole_file():
    assert "unknown key `turn`" in check(sound_file().replace(b'"version"', b'"turn": 1, "version"')).message


def test_turn_1_is_never_short():
    assert "turn 2 or later" in check(SHORT.replace(b'"number": 3', b'"number": 1')).message
