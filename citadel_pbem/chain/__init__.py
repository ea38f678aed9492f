"""Internal. The turn file: its form, keys, sealed cards, dice, replay and signing."""
