"""Stage 3: which row to ask about."""
