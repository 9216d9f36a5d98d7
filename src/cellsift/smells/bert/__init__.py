"""BERT classifiers for split and multiple values. Torch is imported only when they run."""

from cellsift.smells.bert.building import build
from cellsift.smells.bert.detection import judge_columns
from cellsift.smells.bert.evaluation import evaluate
from cellsift.smells.bert.fine_tuning import Settings
from cellsift.smells.bert.scores import Scores
from cellsift.smells.bert.training import train

__all__ = ["Scores", "Settings", "build", "evaluate", "judge_columns", "train"]
