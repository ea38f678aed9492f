"""This internal package turns a view of a game into Pillow images or text."""
