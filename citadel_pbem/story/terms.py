"""A game's terms in words: the nearest preset, and what departs from it."""

from ..maps import are_standard
from ..rules.position import Position
from ..rules.terms import PRESETS, TERMS, Terms, nearest_preset, term_value
from ..rules.values import Side
from ..rules.words import counted


def departures(terms: Terms) -> dict[str, str]:
    """By key, a description of each term that differs from the nearest preset's."""
    preset_name = nearest_preset(terms)
    descriptions = {}
    for key, term in TERMS.items():
        value = term_value(terms, key)
        preset_value = term_value(PRESETS[preset_name].terms, key)
        if value != preset_value:
            descriptions[key] = f"{term.label}: {value} ({preset_name} has {preset_value})"
    if not terms.longest_trip:
        descriptions["longest_trip"] = "No set-up rules 6 to 8"
    return descriptions


def name_and_length(terms: Terms, position: Position | None) -> str:
    """There is no position until Evil has chosen maps."""
    name = nearest_preset(terms)
    length = PRESETS[name].length
    if changes := departures(terms):
        name += f", with {counted(len(changes), 'change')}"
    if position and not are_standard(position.layout.levels):
        return f"{name}, on maps that may make it much longer or shorter."
    if changes:
        return f"{name}. Unchanged, it takes {length}."
    return f"{name}: {length}." if position else f"{name}: {length} on the usual maps."


def kind_of_game(terms: Terms, position: Position | None = None) -> str:
    text = name_and_length(terms, position)
    if departures(terms) or terms.wakes:  # Hunt's meaning would only repeat `waking_rule`.
        return text
    return f"{text} {PRESETS[nearest_preset(terms)].meaning}"


def part_to_play(terms: Terms, side: Side) -> str:
    preset = PRESETS[nearest_preset(terms)]
    part = preset.as_good if side == "good" else preset.as_evil
    return f"As {side.title()}: {part}" if preset.terms == terms else ""


def waking_rule(terms: Terms) -> str:
    if not terms.wakes:
        return ""
    return (
        "This game has the house variant of waking: in each turn Evil may turn up "
        f"{counted(terms.wakes, 'face-down minion')}, which can then move and attack at once. "
        "So a marker need not be searched to be dangerous."
    )


def terms_text(terms: Terms, position: Position | None = None) -> str:
    """A paragraph for someone who is invited."""
    sentences = [kind_of_game(terms, position), f"Good has {terms.good_points} points, and Evil {terms.evil_points}."]
    sentences += [f"{change}." for change in departures(terms).values()]
    if terms.wakes:
        sentences.append(waking_rule(terms))
    return " ".join(sentences)
