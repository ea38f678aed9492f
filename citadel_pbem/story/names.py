"""Units and places in words. The names of heroes and of own maps are a player's text, and must not pass for ours."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..maps import standard_maps
from ..rules.cards import MINION_NAMES
from ..rules.levels import Level
from ..rules.position import Position
from ..rules.squares import level_of
from ..rules.units import Unit, side_of
from ..rules.words import listed, plain, quoted

SQUARE = re.compile(r"\b[1-6]·[A-Z][0-9]{1,2}\b")  # as `square_name` writes it

_WORD = r"[A-Z](?:'[A-Z])?[a-z]+(?:-?[A-Z][a-z]+|['-][a-z]+)?"
_PLAIN_NAME = re.compile(rf"{_WORD}(?: (?:the |of |de |van |von )?{_WORD}){{0,2}}")
_OUR_WORDS = re.compile(
    r"\b(good|evil|talisman|citadel|entrance|exit|doorway|level|marker|pitfall|sinkhole|trap|hero|minion|human|monster"
    r"|turn|game|audit|program|win|won|lose|lost|resign|forfeit|illegal|legal|genuine|error|warning|cheat|party"
    r"|no|not|none|all|both|each|it|he|she|we|they|you|your|who|(no|any|some|every)-?(body|one|thing)?)(e?s)?\b"
)
_UNACCENTED = str.maketrans({"ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "ı": "i", "ð": "d", "đ": "d", "Đ": "D", "’": "'"})
_UNACCENTED |= str.maketrans({"æ": "ae", "Æ": "Ae", "œ": "oe", "ß": "ss", "þ": "th", "Þ": "Th"})


def harmless(text: str) -> str:
    """A player's text on one line. It lacks the words by which a turn is found in an email, and markup to hide them."""
    text = plain(text).replace("CITADEL", "Citadel").replace("citadel-pbem", "citadel pbem").replace("&#", "& #")
    return re.sub(r"<(?=[/!?]?[A-Za-z])", "‹", text)


@lru_cache(maxsize=256)
def is_plain(name: str) -> bool:
    """Up to three capitalised words in Latin letters, none of which the program itself would say."""
    letters = "".join(
        char for char in unicodedata.normalize("NFD", name).translate(_UNACCENTED) if not unicodedata.combining(char)
    )
    is_composed = not any(map(unicodedata.combining, name))  # A heap of accents could cover the words around it.
    return is_composed and bool(_PLAIN_NAME.fullmatch(letters)) and not _OUR_WORDS.search(letters.lower())


def player_name(name: str) -> str:
    return quoted(harmless(name))


def unit_label(unit: Unit) -> str:
    """With no id: "Brunhilde", "Monster", or nothing for a hero with no name."""
    if side_of(unit.id) == "evil":
        return MINION_NAMES[unit.points].capitalize()
    return unit.name if not unit.name or is_plain(unit.name) else player_name(unit.name)


def unit_name(position: Position, id: str, with_id: bool = False) -> str:
    """For a sentence: "Brunhilde" or "the monster", with the id if that alone would not say who is meant."""
    unit = position.unit(id)
    if id in position.minions:
        name = f"the {MINION_NAMES[unit.points]}"
        clear = sum(minion.points == unit.points for minion in position.minions.values()) == 1
    elif unit.name:
        name = unit_label(unit)
        clear = is_plain(unit.name) and sum(hero.name == unit.name for hero in position.heroes.values()) == 1
    else:
        return id
    return name if clear and not with_id else f"{name} ({id})"


def listed_name(position: Position, id: str) -> str:
    """For a list: a hero as the story has them, and a minion with the id that its counter shows."""
    if id in position.minions:
        return f"{unit_label(position.minions[id])} ({id})"
    return unit_name(position, id)


def unit_names(position: Position, ids: Iterable[str]) -> str:
    return listed(unit_name(position, id) for id in ids)


def level_name(levels: Sequence[Level], number: int) -> str:
    """For a sentence: "the Crypt". An own map has its number too, unless its name is plain and its own."""
    name = levels[number - 1].name
    shared = sum(level.name == name for level in levels) > 1
    if any(level.name == name for level in standard_maps()):
        name = f"the {name}"
    elif not is_plain(name):
        return f"{player_name(name)} (level {number})"
    return f"{name} (level {number})" if shared else name


def square_name(square: str) -> str:
    """With the level set apart, so that 1O2 is not a number and 1H3 is not a hero."""
    return f"{square[0]}·{square[1:]}"


def level_name_at(position: Position, square: str) -> str:
    return level_name(position.layout.levels, level_of(square))


def place_name(position: Position, square: str) -> str:
    """For a sentence, after "at" or "to": "5·C3 in the Crypt"."""
    return f"{square_name(square)} in {level_name_at(position, square)}"


def capital(words: str) -> str:
    """Unlike str.capitalize, it leaves the names in a sentence alone."""
    return words[:1].upper() + words[1:]


def verb(subjects: Sequence[str], word: str) -> str:
    """Heroes search, and a hero searches."""
    return word if len(subjects) != 1 else word + ("es" if word.endswith(("ch", "s", "o")) else "s")
