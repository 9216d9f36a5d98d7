"""Labelling in a terminal, a line at a time, so that it works over any connection."""
