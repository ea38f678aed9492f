"""Internal. The rules of Citadel, as pure functions: no keys, no files and no clock."""
