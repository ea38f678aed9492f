"""Reading the bytes of a turn file or a short turn. This checks the form, and nothing else."""

import re
from collections import Counter
from collections.abc import Container
from typing import TypeVar

import msgspec
from msgspec import UNSET

from ..errors import Damaged, Newer
from ..rules.words import plain
from .turns import FORMAT, MAX_BYTES, NEWEST_VERSION, ShortTurn, SignedTurn, Turn, TurnFile

T = TypeVar("T")

_BOM = b"\xef\xbb\xbf"
_MAYBE_MINUS = re.compile(rb":\s*+-0")
_NO_MINUS = rb'(?:[^"-]++|"[^"]*+")*+'
_LONG_LIST = rb'\[(?:\s*+"(?:[^"\\]++|\\.)*+"\s*+,){200}'
_KINDS = {
    "int": "a whole number",
    "float": "a fraction",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list in [ ]",
    "object": "keys in { }",
}


def read_turns(data: bytes) -> tuple[SignedTurn, ...]:
    file = decode_file(data)
    if isinstance(file, ShortTurn):
        raise Damaged("earlier-turns-missing", f"It holds only turn {file.turn.number}, without the turns before it.")
    return file.turns


def decode_file(data: bytes) -> TurnFile | ShortTurn:
    if len(data) > MAX_BYTES:
        raise too_large()
    data = data.removeprefix(_BOM)
    file: TurnFile | ShortTurn
    try:
        file = _decode(data, TurnFile)
    except Damaged:
        keys = _outer_keys(data)
        if "turns" in keys or "turn" not in keys:
            raise
        file = _decode(data, ShortTurn)

    # The decoder keeps the last of two equal keys, and reads -0 as 0. A dropped key is a dropped string.
    bare = _without_escaped_quotes(data)
    if bare.count(b'"') != _without_escaped_quotes(msgspec.json.encode(file)).count(b'"'):
        raise Damaged("repeated-key", "An object in it has the same key twice.")
    if _MAYBE_MINUS.search(bare) and not re.fullmatch(_NO_MINUS, bare):
        raise Damaged("wrong-form", "A number in it has a minus sign.")
    if isinstance(file, TurnFile):
        for place, signed in enumerate(file.turns, 1):
            check_version(signed.turn, file.version, place)
    return file


def check_version(turn: Turn, version: int, place: int) -> None:
    """The two versions differ only in waking."""
    if (turn.terms and turn.terms.version != version) or (version == 1 and turn.wake is not UNSET):
        fault = "version 1 has no waking" if version == 1 else "the terms of version 2 have `wakes`"
        raise _wrong_form(place, fault)


def too_large() -> Damaged:
    return Damaged("too-large", "It is larger than 20 MiB, which no turn file is.")


def _without_escaped_quotes(data: bytes) -> bytes:
    return data.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in data else data


class _Key(str):
    """Has the decoder report each key of the outermost object, with no value built."""


def _decode(data: bytes, shape: type[T]) -> T:
    # The decoder would build a list of millions before it looked at the length.
    if len(data) > 2**20 and re.search(_LONG_LIST, data):
        raise _wrong_form(None, "a list has more than 200 items")
    try:
        return msgspec.json.decode(data, type=shape)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        place = re.search(r" - at `\$\.turns\[(\d+)\][^`]*`$", str(error)[-200:])
        raise _wrong_form(int(place[1]) + 1 if place else None, form_fault(str(error))) from None


def _wrong_form(turn: int | None, fault: str) -> Damaged:
    return Damaged("wrong-form", f"{f'Turn {turn}' if turn else 'It'} does not have the right form ({fault}).", turn)


def _outer_keys(data: bytes) -> Container[str]:
    """Of a file that did not decode. Raises if it is not our JSON at all, or is of a newer version."""
    seen: Counter[str] = Counter()
    kept = {name: _Key(name) for name in ("format", "version", "turns", "turn", "")}

    def note(_: type, key: str) -> _Key:
        name = key if key in kept else ""
        seen[name] += 1
        if seen.total() > 100_000:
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
            raise Damaged("cut-off", "It stops before its end.") from None
        raise Damaged("not-json", "It is not well-formed JSON.") from None

    name, version = (bytes(head.get(kept[key], b"")) for key in ("format", "version"))
    if not name.startswith(b'"') or msgspec.json.decode(name) != FORMAT:
        raise Damaged("not-a-turn-file", "It is JSON, but not a Citadel turn file.")
    known = [b"%d" % number for number in range(NEWEST_VERSION + 1)]
    if seen["format"] == seen["version"] == 1 and version.isdigit() and version not in known:
        raise Newer("This game")
    return seen


def form_fault(error: str) -> str:
    """The decoder's complaint, short and safe to show: it can quote the file."""
    what, at, where = error.rpartition(" - at ") if " - at " in error else (error, "", "")
    where = re.sub(r"\[(\d+)\]", lambda item: f".item {int(item[1]) + 1}", where[:80].strip("`$."))
    if mixed_up := re.fullmatch(r"Expected `([\w |]+)`, got `(\w+)`", what):
        wanted = " or ".join(_KINDS.get(kind, kind) for kind in mixed_up[1].split(" | "))
        what = f"{_KINDS.get(mixed_up[2], mixed_up[2])} in place of {wanted}"
    elif missing := re.fullmatch(r"Object missing required field (`\w+`)", what):
        what = f"the key {missing[1]} is missing"
    elif " matching regex " in what:
        what = "a value with characters that do not belong there"
    elif "surrogate" in what:
        what = "half of a character"
    elif what.startswith("Invalid enum value"):
        what = "a value that is not allowed"
    elif unknown := re.fullmatch(r"Object contains unknown field `(.*)`", what, re.DOTALL):
        what = f"the unknown key `{unknown[1]}`" if re.fullmatch(r"[\w-]{1,30}", unknown[1]) else "an unknown key"
    elif not what.startswith("JSON"):
        what = what[:1].lower() + what[1:]
    return plain(what[:100] + (f", at {where.replace('.', ' > ')}" if at else ""))
