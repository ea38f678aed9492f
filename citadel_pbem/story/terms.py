"""The terms of a game, in words: the nearest preset by name, and what departs from it."""

from ..rules.presets import PRESETS, nearest_preset
from ..rules.terms import TERMS, Terms, term_value
from ..rules.values import Side
from ..rules.words import counted


def departures(terms: Terms) -> dict[str, str]:
    name = nearest_preset(terms)
    values = {key: (term_value(terms, key), term_value(PRESETS[name].terms, key)) for key in TERMS}
    return {
        key: f"{TERMS[key].label}: {ours} ({name} has {usual})"
        for key, (ours, usual) in values.items()
        if ours != usual
    }


def kind_of_game(terms: Terms) -> str:
    name = nearest_preset(terms)
    preset, changes = PRESETS[name], len(departures(terms))
    if changes:
        return f"{name}, with {counted(changes, 'change')}. Unchanged, it takes {preset.length}."
    return f"{name}: {preset.length}." + f" {preset.meaning}" * (not terms.wakes)  # Waking is told by itself.


def part_to_play(terms: Terms, side: Side) -> str:
    """What the game is like for that side, if these are the terms of a preset that says so."""
    preset = PRESETS[nearest_preset(terms)]
    part = preset.as_good if side == "good" else preset.as_evil
    return f"As {side.title()}: {part}" if part and preset.terms == terms else ""


def waking_rule(terms: Terms) -> str:
    if not terms.wakes:
        return ""
    return (
        "This game has the house variant of waking: in each turn Evil may turn up "
        f"{counted(terms.wakes, 'face-down minion')}, which can then move and attack at once. "
        "So a marker need not be searched to be dangerous."
    )


def terms_text(terms: Terms) -> str:
    """For someone who is invited."""
    points = f"Good has {terms.good_points} points, and Evil {terms.evil_points}."
    changes = [f"{change}." for change in departures(terms).values()]
    return " ".join(filter(None, [kind_of_game(terms), points, *changes, waking_rule(terms)]))
