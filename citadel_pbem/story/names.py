"""Units and places in words. A name that a player typed must not pass for our own text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..maps import standard_maps
from ..rules.cards import MINION_NAMES
from ..rules.levels import Level, level_of
from ..rules.position import Position
from ..rules.units import Unit, side_of
from ..rules.words import listed, plain, quoted

SQUARE_IN_TEXT = re.compile(r"\b[1-6]·[A-Zio][0-9]{1,2}\b")  # as `square_name` writes it

_WORD = r"[A-Z](?:'[A-Z])?[a-z]+(?:-?[A-Z][a-z]+|['-][a-z]+)?"
_PLAIN_NAME = re.compile(rf"{_WORD}(?: (?:the |of |de |van |von )?{_WORD}){{0,2}}")
_PROGRAM_WORDS = re.compile(
    r"\b(good|evil|talisman|citadel|entrance|exit|doorway|level|marker|pitfall|sinkhole|trap|hero|minion|human|monster"
    r"|turn|game|audit|program|win|won|lose|lost|resign|forfeit|illegal|legal|genuine|error|warning|cheat|party"
    r"|no|not|none|all|both|each|it|he|she|we|they|you|your|who|(no|any|some|every)-?(body|one|thing)?)(e?s)?\b"
)
_UNACCENTED = str.maketrans({"ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "ı": "i", "ð": "d", "đ": "d", "Đ": "D", "’": "'"})
_UNACCENTED |= str.maketrans({"æ": "ae", "Æ": "Ae", "œ": "oe", "ß": "ss", "þ": "th", "Þ": "Th"})
_START_OF_HTML_TAG = re.compile(r"<(?=[/!?]?[A-Za-z])")


def harmless(text: str) -> str:
    """A player's text on one line, changed so that it cannot be taken for a turn in an email."""
    # Respell the words by which a turn is found, and break any numeric entity or HTML tag that could hide them.
    text = plain(text)
    text = text.replace("CITADEL", "Citadel").replace("citadel-pbem", "citadel pbem")
    text = text.replace("&#", "& #")
    return _START_OF_HTML_TAG.sub("‹", text)


@lru_cache(maxsize=256)
def _is_plain_name(name: str) -> bool:
    """Up to three capitalised words in Latin letters, none of which the program would say."""
    if any(map(unicodedata.combining, name)):  # A heap of accents could cover the words around it.
        return False
    decomposed = unicodedata.normalize("NFD", name).translate(_UNACCENTED)
    letters = "".join(char for char in decomposed if not unicodedata.combining(char))
    return bool(_PLAIN_NAME.fullmatch(letters)) and not _PROGRAM_WORDS.search(letters.lower())


def quoted_name(name: str) -> str:
    return quoted(harmless(name))


def unit_label(unit: Unit) -> str:
    """A name or kind with no id: "Brunhilde", "Monster", or "" for a hero with no name."""
    if side_of(unit.id) == "evil":
        return MINION_NAMES[unit.points].capitalize()
    if not unit.name or _is_plain_name(unit.name):
        return unit.name
    return quoted_name(unit.name)


def unit_name(position: Position, unit_id: str, with_id: bool = False) -> str:
    """Such as "Brunhilde" or "the monster", with the id if that alone is not clear."""
    unit = position.unit(unit_id)
    if unit_id in position.minions:
        name = f"the {MINION_NAMES[unit.points]}"
        is_clear = sum(minion.points == unit.points for minion in position.minions.values()) == 1
    elif unit.name:
        name = unit_label(unit)
        is_unique = sum(hero.name == unit.name for hero in position.heroes.values()) == 1
        is_clear = is_unique and _is_plain_name(unit.name)
    else:
        return unit_id
    return name if is_clear and not with_id else f"{name} ({unit_id})"


def name_for_list(position: Position, unit_id: str) -> str:
    if unit_id in position.minions:
        return f"{unit_label(position.minions[unit_id])} ({unit_id})"
    return unit_name(position, unit_id)


def unit_names(position: Position, unit_ids: Iterable[str]) -> str:
    return listed(unit_name(position, unit_id) for unit_id in unit_ids)


def level_name(levels: Sequence[Level], number: int) -> str:
    """Such as "the Crypt", with the number if the name is shared or not plain."""
    name = levels[number - 1].name
    is_shared = sum(level.name == name for level in levels) > 1
    if any(level.name == name for level in standard_maps()):
        name = f"the {name}"
    elif not _is_plain_name(name):
        return f"{quoted_name(name)} (level {number})"
    return f"{name} (level {number})" if is_shared else name


def unlike_digits(letters: str) -> str:
    """In most fonts 6·O6 reads as 6·06."""
    return letters.replace("I", "i").replace("O", "o")


def square_name(square: str) -> str:
    """The level is set apart, as in 2·C7, so that 1O2 is not a number and 1H3 is not a hero."""
    return f"{square[0]}·{unlike_digits(square[1:])}"


def level_name_at(position: Position, square: str) -> str:
    return level_name(position.layout.levels, level_of(square))


def place_name(position: Position, square: str) -> str:
    return f"{square_name(square)} in {level_name_at(position, square)}"


def capital(words: str) -> str:
    """Unlike `str.capitalize`, this leaves the names among the words alone."""
    return words[:1].upper() + words[1:]


def conjugated(verb: str, subjects: Sequence[str]) -> str:
    """For a regular verb: heroes "search", and a hero "searches"."""
    if len(subjects) != 1:
        return verb
    return f"{verb}es" if verb.endswith(("ch", "sh", "s", "x", "z", "o")) else f"{verb}s"
