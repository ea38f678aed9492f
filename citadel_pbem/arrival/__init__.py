"""Internal. This package finds the turns in whatever arrived: a file, an email, a zip or pasted text."""
