"""Reading tables as text, and writing repaired copies of them."""
