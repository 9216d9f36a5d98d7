"""From a flagged cell to its kind, reason and suggestion."""
