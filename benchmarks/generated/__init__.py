"""Generated tables with known errors. They share no code with the training tables or injector."""
