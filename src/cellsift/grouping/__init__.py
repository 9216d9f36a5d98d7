"""Stage 1: which columns bear on which."""
