"""Reading and writing the bytes of a turn file. Reading checks the form, and nothing else."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec

from ..rules.refusal import Damaged, Newer
from ..rules.words import plain
from .turns import FORMAT, MAX_BYTES, MAX_TURNS, SignedTurn, TurnFile

_BOM = b"\xef\xbb\xbf"
_FILE = msgspec.json.Decoder(TurnFile)
_MINUS = re.compile(rb":\s*-")


def read_turns(data: bytes) -> tuple[SignedTurn, ...]:
    if len(data) > MAX_BYTES:
        raise too_large()
    data = data.removeprefix(_BOM)
    try:
        file = _FILE.decode(data)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise _why_unreadable(data, str(error)) from None

    # The decoder keeps the last of two equal keys, and reads -0 as 0. A dropped key is a dropped string.
    bare = _without_escaped_quotes(data)
    if bare.count(b'"') != _without_escaped_quotes(msgspec.json.encode(file)).count(b'"'):
        raise Damaged("repeated-key", "An object in it has the same key twice.")
    quotes = start = 0
    for minus in _MINUS.finditer(bare):
        quotes, start = quotes + bare.count(b'"', start, minus.start()), minus.start()
        if quotes % 2 == 0:
            raise Damaged("wrong-form", "A number in it has a minus sign.")
    return file.turns


def too_large() -> Damaged:
    return Damaged("too-large", "It is larger than 20 MiB, which no turn file is.")


def _without_escaped_quotes(data: bytes) -> bytes:
    return data.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in data else data


class _Key(str):
    """Has the decoder report each key of the outermost object, with no value built."""


def _why_unreadable(data: bytes, error: str) -> Damaged | Newer:
    seen: Counter[str] = Counter()
    kept = {name: _Key(name) for name in ("format", "version", "")}

    def note(_: type, key: str) -> _Key:
        name = key if key in kept else ""
        seen[name] += 1
        if seen[""] > 100_000:
            raise RecursionError
        return kept[name]

    try:
        data.decode()
        # A lone surrogate is still JSON, so it must not hide a newer version.
        sound = data.replace(b"\\ud", b"\\u0").replace(b"\\uD", b"\\u0")
        head = msgspec.json.decode(sound, type=dict[_Key, msgspec.Raw], dec_hook=note)
    except msgspec.ValidationError:
        head = {}
    except (ValueError, msgspec.DecodeError, RecursionError) as broken:
        if "truncated" in str(broken):
            return Damaged("cut-off", "It stops before its end.")
        return Damaged("not-json", "It is not well-formed JSON.")

    name, version = (bytes(head.get(kept[key], b"")) for key in ("format", "version"))
    if not name.startswith(b'"') or json.loads(name) != FORMAT:
        return Damaged("not-a-turn-file", "It is JSON, but not a Citadel turn file.")
    if seen["format"] == seen["version"] == 1 and version.isdigit() and version not in (b"0", b"1"):
        return Newer("This game")
    place = re.search(r" - at `\$\.turns\[(\d+)\][^`]*`$", error[-200:])
    turn = int(place[1]) + 1 if place else None
    where = f"Turn {turn}" if turn else "It"
    return Damaged("wrong-form", f"{where} does not have the right form ({form_fault(error)}).", turn)


def form_fault(error: str) -> str:
    """The decoder's complaint, short and safe to show: it can quote the file."""
    what, at, where = error.rpartition(" - at ") if " - at " in error else (error, "", "")
    if " matching regex " in what:
        what = "a value with characters that do not belong there"
    elif what.startswith("Invalid enum value"):
        what = "a value that is not allowed"
    elif unknown := re.fullmatch(r"Object contains unknown field `(.*)`", what, re.DOTALL):
        what = f"the unknown key `{unknown[1]}`" if re.fullmatch(r"[\w-]{1,30}", unknown[1]) else "an unknown key"
    return plain(what[:1].lower() + what[1:100] + (f", at {where[:80]}" if at else ""))


def salvage(data: bytes) -> list[SignedTurn]:
    """The turns that can still be read at the start of a damaged file."""
    turns: list[SignedTurn] = []
    text = data[:MAX_BYTES].decode(errors="replace")
    gap = re.search(r'"turns"\s*:\s*\[\s*', text)
    while gap and len(turns) < MAX_TURNS:
        start = gap.end()
        try:
            # No honest turn is this long, and the cap bounds what the decoder builds.
            value, length = json.JSONDecoder().raw_decode(text[start : start + 200_000])
            turns.append(msgspec.json.decode(msgspec.json.encode(value), type=SignedTurn))
        except (ValueError, msgspec.DecodeError, RecursionError, OverflowError):
            break
        gap = re.compile(r"\s*,\s*").match(text, start + length)
    return turns


def write_turns(turns: Sequence[SignedTurn]) -> bytes:
    return readable_json(TurnFile("citadel-pbem", 1, tuple(turns)))


def readable_json(value: object) -> bytes:
    """Pure ASCII, with whatever is short enough on one line."""
    return (_lay_out(msgspec.to_builtins(value), "") + "\n").encode()


def _lay_out(value: Any, indent: str) -> str:
    if not isinstance(value, dict | list | tuple) or len(msgspec.json.encode(value)) <= 100:
        return json.dumps(value)
    inner = indent + " "
    if isinstance(value, dict):
        brackets, lines = "{}", [f"{json.dumps(key)}: {_lay_out(item, inner)}" for key, item in value.items()]
    else:
        brackets, lines = "[]", [_lay_out(item, inner) for item in value]
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{brackets[1]}"
