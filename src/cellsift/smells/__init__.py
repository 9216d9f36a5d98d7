"""Smells: advice on the design of whole columns, never counted as wrong cells."""

from cellsift.smells.detection import find_smells
from cellsift.smells.smell import SMELL_KINDS, SMELL_SCHEMA

__all__ = ["SMELL_KINDS", "SMELL_SCHEMA", "find_smells"]
