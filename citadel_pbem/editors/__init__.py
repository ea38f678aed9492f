"""Internal. The drafts that the window edits: what a click means, what is wrong, and undo."""
