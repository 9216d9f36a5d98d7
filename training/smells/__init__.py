"""Builds the weights of the default split and multiple value detector."""
