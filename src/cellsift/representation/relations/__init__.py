"""Evidence about a cell that comes from other columns or other rows."""
