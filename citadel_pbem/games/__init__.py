"""Internal. All that can happen to a stored game, with no Tk and no printing. Every safeguard is here or below."""
