"""The counts that an interface keeps in view."""

import polars as pl

from cellsift.labelling.history import verdicts_of
from cellsift.labelling.stability import Stability
from cellsift.labelling.unjudged import unjudged
from cellsift.labelling.views import Counts, Status
from cellsift.labelling.workspace import Workspace


def status_of(work: Workspace, can_undo: bool) -> Status:
    with work.current():
        latest, entries = work.refresher.latest, work.follower.rows.values()
        columns = set(work.detector.table.cells.columns)
        judged = [verdicts_of(entry).keys() for entry in entries]
        is_behind = latest.revision < work.refresher.requested or latest.stability is None
        return Status(
            labelled=sum(cells >= columns for cells in judged),
            labelled_cells=sum(len(cells) for cells in judged if not cells >= columns),
            skipped=sum(entry.label is None for entry in entries),
            decided=len(work.detector.decisions),
            can_undo=can_undo,
            changes=work.changes,
            revision=latest.revision,
            updating=is_behind and latest.failure is None,
            failure=latest.failure,
            counts=_counts(work),
            stability=latest.stability or Stability(),
            choices=list(work.follower.choices),
            warnings=work.follower.warnings(),
        )


def _counts(work: Workspace) -> Counts:
    if (findings := work.findings()) is None:
        return Counts()
    cells = findings.review.cells
    return Counts(
        flagged=cells.height,
        repaired=findings.changes.height,
        unjudged=unjudged(findings, work.follower.rows).height,
        undecided=cells.filter(~pl.col("approved"), ~pl.col("safe"))["problem"].n_unique(),
        smells=findings.smells.height,
    )
