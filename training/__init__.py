"""Scripts that build the shipped weights."""
