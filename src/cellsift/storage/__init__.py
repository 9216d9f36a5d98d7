"""The files that outlive a run: labels and models."""
