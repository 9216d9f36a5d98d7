"""Stage 2: cells as numbers."""
