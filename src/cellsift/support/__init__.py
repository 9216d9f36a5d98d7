"""Plumbing that knows nothing of tables."""
