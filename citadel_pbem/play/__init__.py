"""Internal. What a player does: start, receive, sign and send. The window and the commands both call this."""
