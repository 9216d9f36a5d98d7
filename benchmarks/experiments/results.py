"""Scores, kept in one small file for each variant, table and seed so that a run can resume."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

from cellsift.support.arrays import Mask
from cellsift.support.atomic import atomic_path


@dataclass(frozen=True)
class Score:
    labels: int
    precision: float
    recall: float
    f1: float
    seconds: float
    """CPU time of a run that stops at this many labels, imports aside."""


def score(labels: int, flagged: Mask, wrong: Mask, seconds: float) -> Score:
    hits, raised, errors = int((flagged & wrong).sum()), int(flagged.sum()), int(wrong.sum())
    f1 = 2 * hits / max(raised + errors, 1)
    return Score(labels, hits / max(raised, 1), hits / max(errors, 1), f1, seconds)


@dataclass(frozen=True)
class Results:
    folder: Path

    def path(self, variant: str, table: str, seed: int) -> Path:
        return self.folder / quote(variant, safe=",+=") / table / f"{seed}.json"

    def load(self, variant: str, table: str, seed: int) -> dict[int, Score]:
        """Scores by number of labels; none if the run has not been made."""
        path = self.path(variant, table, seed)
        saved = json.loads(path.read_text()) if path.exists() else []
        return {each["labels"]: Score(**each) for each in saved}

    def save(self, variant: str, table: str, seed: int, scores: list[Score]) -> None:
        path = self.path(variant, table, seed)
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(path) as draft:
            draft.write_text(json.dumps([asdict(each) for each in scores]))

    def forget(self, variant: str, table: str) -> None:
        for path in self.path(variant, table, 0).parent.glob("*.json"):
            path.unlink()
