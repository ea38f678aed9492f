"""This package holds what opens over a screen or beside it: forms, questions and Help."""
