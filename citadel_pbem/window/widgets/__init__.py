"""This package holds the shared widgets and Tk helpers, which know nothing of any screen."""
