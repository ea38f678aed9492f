"""This internal package is the Tkinter window. It has a file for each screen or panel, and no game logic.

Imports point one way: `app` uses `screens`, which use `panels`, then `dialogs`, then `screen`, then `widgets`.
"""
