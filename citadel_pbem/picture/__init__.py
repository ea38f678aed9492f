"""Turning a view of a game into Pillow images or text."""
