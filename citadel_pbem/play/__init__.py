"""Internal. This package holds everything that a player can do, with no Tk and no printing.

The window and the commands only show it.
"""
