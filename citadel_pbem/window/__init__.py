"""Internal. The Tkinter window, with a file for each thing that a player sees. It holds no rule or safeguard."""
