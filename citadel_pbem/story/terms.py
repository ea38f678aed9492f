"""These sentences describe a game's terms, by naming the nearest preset and what departs from it."""

from ..rules.presets import PRESETS, nearest_preset
from ..rules.terms import TERMS, Terms, term_value
from ..rules.values import Side
from ..rules.words import counted


def departures(terms: Terms) -> dict[str, str]:
    """Returns a description of each term that differs from the nearest preset's, by the term's key."""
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


def kind_of_game(terms: Terms) -> str:
    """Returns the sentences that name the nearest preset, and say how long it takes."""
    preset_name = nearest_preset(terms)
    preset = PRESETS[preset_name]
    if changes := departures(terms):
        return f"{preset_name}, with {counted(len(changes), 'change')}. Unchanged, it takes {preset.length}."
    if terms.wakes:  # The preset's meaning would only repeat `waking_rule`.
        return f"{preset_name}: {preset.length}."
    return f"{preset_name}: {preset.length}. {preset.meaning}"


def part_to_play(terms: Terms, side: Side) -> str:
    """Returns what the game is like for that side, or "" unless these are the terms of a preset."""
    preset = PRESETS[nearest_preset(terms)]
    part = preset.as_good if side == "good" else preset.as_evil
    return f"As {side.title()}: {part}" if preset.terms == terms else ""


def waking_rule(terms: Terms) -> str:
    """Returns an explanation of waking, or "" for a game without it."""
    if not terms.wakes:
        return ""
    return (
        "This game has the house variant of waking: in each turn Evil may turn up "
        f"{counted(terms.wakes, 'face-down minion')}, which can then move and attack at once. "
        "So a marker need not be searched to be dangerous."
    )


def terms_text(terms: Terms) -> str:
    """Returns a paragraph that describes the terms to someone who is invited."""
    sentences = [kind_of_game(terms), f"Good has {terms.good_points} points, and Evil {terms.evil_points}."]
    sentences += [f"{change}." for change in departures(terms).values()]
    if terms.wakes:
        sentences.append(waking_rule(terms))
    return " ".join(sentences)
