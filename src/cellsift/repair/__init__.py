"""Suggests the right value for a wrong cell."""
