"""Each file here is one screen, which fills the window."""
