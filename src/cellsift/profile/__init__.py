"""What a table and each of its columns hold, and their habits."""
