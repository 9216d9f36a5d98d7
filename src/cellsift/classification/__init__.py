"""Stage 4: the probability that each cell is wrong."""
