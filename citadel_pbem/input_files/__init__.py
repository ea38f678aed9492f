"""Internal. This package reads and writes the files that a person types: set-ups, orders and maps."""
