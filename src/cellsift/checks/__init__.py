"""One file a check. Its `find` gives the rules that a profile bears out."""
