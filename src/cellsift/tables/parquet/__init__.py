"""Parquet: Polars reads the values, and a copy is put together from the source's own bytes."""
