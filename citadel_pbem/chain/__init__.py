"""Internal. This package holds the turn file: its form, keys, sealed cards, dice, replay and signing."""
