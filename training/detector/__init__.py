"""Builds the default detector's weights: `python -m training.detector DATA/corpus`."""
