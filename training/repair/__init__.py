"""Builds the two networks that choose among repairs and say how far to trust the choice."""
