"""Flagged cells in sets that one decision settles, and the user's decisions on them."""
