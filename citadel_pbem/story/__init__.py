"""Internal. A view of the game in sentences: the story, hints and odds."""
