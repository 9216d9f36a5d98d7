"""Labelling by a person: one session, shown as a local page or in the terminal."""
