"""Clean, seeded, business-like tables of text for the pretrained models to learn from."""

from training.business.composition import business_table
from training.business.reports import reported_table

__all__ = ["business_table", "reported_table"]
