"""Shared widgets and Tk helpers, which know nothing of any screen."""
