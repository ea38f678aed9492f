"""These functions put units and places into words.

The names of heroes and of a player's own maps are that player's text, and must not pass for the program's.
"""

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
    """Returns a player's text on one line, changed so that it cannot be taken for a turn in an email.

    It respells the words by which a turn is found, and breaks any HTML tag or numeric entity that could hide them.
    """
    text = plain(text)
    text = text.replace("CITADEL", "Citadel").replace("citadel-pbem", "citadel pbem")
    text = text.replace("&#", "& #")
    return _START_OF_HTML_TAG.sub("‹", text)


@lru_cache(maxsize=256)
def _is_plain_name(name: str) -> bool:
    """Says whether a name is up to three capitalised words in Latin letters, none of which the program would say."""
    if any(map(unicodedata.combining, name)):  # A heap of accents could cover the words around it.
        return False
    letters = _without_accents(name)
    return bool(_PLAIN_NAME.fullmatch(letters)) and not _PROGRAM_WORDS.search(letters.lower())


def _without_accents(name: str) -> str:
    decomposed = unicodedata.normalize("NFD", name).translate(_UNACCENTED)
    return "".join(char for char in decomposed if not unicodedata.combining(char))


def quoted_name(name: str) -> str:
    """Returns a name that a player typed, made harmless and put in quotation marks."""
    return quoted(harmless(name))


def unit_label(unit: Unit) -> str:
    """Returns a unit's name or kind with no id: "Brunhilde", "Monster", or "" for a hero with no name."""
    if side_of(unit.id) == "evil":
        return MINION_NAMES[unit.points].capitalize()
    if not unit.name or _is_plain_name(unit.name):
        return unit.name
    return quoted_name(unit.name)


def unit_name(position: Position, unit_id: str, with_id: bool = False) -> str:
    """Returns a unit's name for a sentence: "Brunhilde" or "the monster".

    The id follows if the name alone would not say who is meant. A hero with no name has only the id.
    """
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
    """Returns a unit's name for a list: a hero's `unit_name`, or a minion's kind and id."""
    if unit_id in position.minions:
        return f"{unit_label(position.minions[unit_id])} ({unit_id})"
    return unit_name(position, unit_id)


def unit_names(position: Position, unit_ids: Iterable[str]) -> str:
    """Returns the names of several units for a sentence: "Kay, Ulf and Brunhilde"."""
    return listed(unit_name(position, unit_id) for unit_id in unit_ids)


def level_name(levels: Sequence[Level], number: int) -> str:
    """Returns a level's name for a sentence: "the Crypt".

    The number follows if another level has the same name, or if a player's own map has a name that is not plain.
    """
    name = levels[number - 1].name
    is_shared = sum(level.name == name for level in levels) > 1
    if any(level.name == name for level in standard_maps()):
        name = f"the {name}"
    elif not _is_plain_name(name):
        return f"{quoted_name(name)} (level {number})"
    return f"{name} (level {number})" if is_shared else name


def unlike_digits(letters: str) -> str:
    """Returns the columns I and O in small letters, since in most fonts 6·O6 reads as 6·06."""
    return letters.replace("I", "i").replace("O", "o")


def square_name(square: str) -> str:
    """Returns a square with its level set apart, as in 2·C7, so that 1O2 is not a number and 1H3 is not a hero."""
    return f"{square[0]}·{unlike_digits(square[1:])}"


def level_name_at(position: Position, square: str) -> str:
    """Returns the name of a square's level, for a sentence."""
    return level_name(position.layout.levels, level_of(square))


def place_name(position: Position, square: str) -> str:
    """Returns a square and its level for a sentence, after "at" or "to": "5·C3 in the Crypt"."""
    return f"{square_name(square)} in {level_name_at(position, square)}"


def capital(words: str) -> str:
    """Returns the words with a capital first letter. Unlike `str.capitalize`, it leaves the names in them alone."""
    return words[:1].upper() + words[1:]


def conjugated(verb: str, subjects: Sequence[str]) -> str:
    """Returns the form of a regular verb that agrees with its subjects: heroes "search", and a hero "searches"."""
    if len(subjects) != 1:
        return verb
    return f"{verb}es" if verb.endswith(("ch", "sh", "s", "x", "z", "o")) else f"{verb}s"
