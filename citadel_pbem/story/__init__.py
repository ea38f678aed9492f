"""Internal. This package puts a view of the game into sentences: the story, hints and odds."""
