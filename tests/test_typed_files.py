"""Set-ups, orders and maps, as people's editors save them."""

import re

import pytest

from citadel_pbem.chain.seat import Decision
from citadel_pbem.errors import Refusal
from citadel_pbem.rules.levels import Level
from citadel_pbem.rules.units import Hero
from citadel_pbem.typed import read_decision, read_map_file, read_setup, write_setup
from tests.helpers.plain_citadel import SETUP, orders, ready

ORDERS = """{
 "heroes": [{"points": 40, "name": "Zoë // the Bold, ]"}],
 "wake": ["2C3", "1C3"],
 "enter": ["H1"],
 "moves": [{"unit": "H1", "path": ["1B1"]}],
 "actions": [{"search": "1C1", "by": ["H1"]}]
}
"""
MAP = "Café\nA description, with a # in it.\n\n#...\n....\n.##.\n....\n"
SAVED = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "fenced": lambda text: f"```json\n{text}```\n".encode(),
    "padded": lambda text: ("\n\n" + text.replace("\n", " \t\n\xa0") + "\n").encode(),
}
TYPED = {
    "curly quotes": lambda text: re.sub(r'"([^"]*)"', r"“\1”", text),
    "comments": lambda text: "// mine\n" + text.replace(",\n", ', /* so */ // it\'s "fine"\n'),
    "trailing commas": lambda text: text.replace("\n}", ",\n}").replace("}]", "},]"),
    "lower case": lambda text: re.sub(r'"(\d[A-Z]\d+|H\d)"', lambda found: found[0].lower(), text),
}


@pytest.mark.parametrize("how", [*SAVED, *TYPED])
def test_set_ups_and_orders_are_read_however_they_were_saved_or_typed(how):
    def save(text):
        return SAVED[how](text) if how in SAVED else TYPED[how](text).encode()

    assert read_setup(save(write_setup(SETUP).decode())) == SETUP
    assert read_decision(save(ORDERS)) == Decision(
        heroes=(Hero(40, "Zoë // the Bold, ]"),), wake=("2C3", "1C3"), orders=orders("H1", {"1C1": "H1"}, H1="1B1")
    )


def test_orders_may_leave_out_every_key():
    assert read_decision(b"{}") == read_decision(b'{"wake": []}') == Decision(orders=orders())


@pytest.mark.parametrize("how", SAVED)
def test_a_map_is_read_however_it_was_saved(how):
    assert read_map_file(SAVED[how](MAP), "file") == Level("Café", ("#...", "....", ".##.", "...."))


def test_a_map_may_have_no_name_and_be_spaced_out_or_autocorrected():
    assert read_map_file("# …\n. . . .\n.##.\n….".encode(), "cave") == Level("cave", ("#...", "....", ".##.", "...."))


@pytest.mark.parametrize(
    ("read", "data", "words"),
    [
        (read_decision, b'{"enter": ["H1"]\n "moves": []}', "line 2"),
        (read_decision, b'{"move": []}', "unknown key `move`"),
        (read_decision, b'{"enter": [], "enter": ["H1"]}', "twice"),
        (read_decision, b'{"moves": [{"unit": "H1", "path": ["B1"]}]}', "not a square, such as 2C7, at moves > item 1"),
        (read_decision, b'{"heroes": [{"points": "40"}]}', "text in quotes in place of a whole number, at heroes"),
        (read_decision, b'{"enter": "H1"}', "text in quotes in place of a list"),
        (read_decision, b'{"moves": [{"unit": "H1"}]}', "the key `path` is missing"),
        (read_decision, rb'{"heroes": [{"points": 40, "name": "\ud83d"}]}', "half of a character"),
        (read_decision, b'{"wake": ["M1"]}', "at wake > item 1"),
        (read_decision, b"", "empty"),
        (read_decision, b"[" * 50_000, "cannot be read"),
        (read_decision, b" " * 100_000, "far too large"),
        (read_decision, b"{\\rtf1 {}}", "plain text"),
        (read_setup, b'{"levels": [1]}', "a whole number in place of text in quotes or keys in { }"),
        (read_setup, ready().file(), "turn file"),
        (read_setup, b'{"levels": ["Attic"]}', "Choose from Gatehouse"),
        (read_setup, b'{"levels": ["crypt"]}', "six levels"),
        (read_setup, write_setup(SETUP).replace(b'"1C1"', b'"1C3"'), "two markers on 1C3"),
        (read_setup, write_setup(SETUP).replace(b'"1C1"', b'"1A1"'), "two markers on 1A1"),
        (lambda data: read_map_file(data, "x"), b"....\n..x.\n....\n....", "row 2"),
        (lambda data: read_map_file(data, "x"), b".x..\n....\n....\n....\n....", "row 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(read, data, words):
    with pytest.raises(Refusal, match=words):
        read(data)
