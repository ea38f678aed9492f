"""Each module of this package is one screen, which fills the window."""
