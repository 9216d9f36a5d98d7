"""Split values and multiple values, found by a small pretrained network."""
