"""The default detector's word list and networks."""
