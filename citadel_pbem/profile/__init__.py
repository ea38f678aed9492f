"""Internal. This package keeps the player's secret, games, drafts, notes and backups on disk."""
