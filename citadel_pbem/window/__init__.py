"""Internal. Tkinter only: a file for each screen or panel, and no game logic."""
