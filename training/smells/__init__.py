"""Builds the weights of the default split and multiple value detector."""

from training.smells.building import build

__all__ = ["build"]
