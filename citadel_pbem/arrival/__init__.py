"""Internal. Finding and judging the turns in whatever arrived: a file, an email, a zip or pasted text."""
