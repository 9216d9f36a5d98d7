"""Accuracy measures: `python -m benchmarks.accuracy --help` lists them."""
