"""Internal. The player's secret, games, drafts, notes and backups on disk."""
