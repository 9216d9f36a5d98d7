"""Findings worked out in the background, so that the next label never waits for them."""

import copy
import logging
import threading
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import polars as pl

from cellsift.findings.findings import ERROR_SCHEMA
from cellsift.labelling.stability import Stability, StabilityWatch
from cellsift.support.progress import listening

if TYPE_CHECKING:
    from cellsift.detector import Detector

_PAUSE_SECONDS = 0.3


@dataclass(frozen=True, eq=False)
class Latest:
    """The findings as they were last worked out."""

    revision: int = 0
    """Rises with each update; 0 before the first."""
    errors: pl.DataFrame = field(default_factory=ERROR_SCHEMA.to_frame)
    smells: pl.DataFrame = field(default_factory=pl.DataFrame)
    by_column: tuple[tuple[str, int], ...] = ()
    by_kind: tuple[tuple[str, int], ...] = ()
    stability: Stability = field(default_factory=Stability)
    failure: str | None = None


class _ClosedError(Exception):
    """Abandons an update that nobody will see."""


class Refresher:
    """Runs `detect` on a copy of the detector. Of several waiting requests it runs the last."""

    def __init__(self) -> None:
        self.latest = Latest()
        self._watch = StabilityWatch()
        self._signal = threading.Condition()
        self._waiting: Detector | None = None
        self._requested = 0
        self._hurried = False
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="findings", daemon=True)
        self._thread.start()

    @property
    def requested(self) -> int:
        """The revision that will take every request so far into account."""
        return self._requested

    def request(self, detector: "Detector") -> None:
        with self._signal:
            self._waiting = copy.copy(detector)
            self._requested += 1
            self._hurried = False
            self._signal.notify_all()

    def wait(self, timeout: float | None = None) -> bool:
        """Wait until the findings are up to date, and say whether they are."""
        with self._signal:
            self._hurried = True
            self._signal.notify_all()
            return self._signal.wait_for(lambda: self.latest.revision == self._requested, timeout)

    def close(self) -> None:
        with self._signal:
            self._closed = True
            self._signal.notify_all()
        self._thread.join()

    def _work(self) -> None:
        while job := self._next_job():
            detector, revision = job
            try:
                with listening(self._stop_if_closed):
                    latest = self._detect(detector, revision)
            except _ClosedError:
                return
            except Exception as error:
                # Labels are still being saved, so the session goes on and says what happened.
                logging.getLogger(__name__).exception("The findings could not be updated")
                latest = replace(self.latest, revision=revision, failure=repr(error))
            with self._signal:
                self.latest = latest
                self._signal.notify_all()

    def _next_job(self) -> tuple["Detector", int] | None:
        with self._signal:
            self._signal.wait_for(lambda: self._waiting is not None or self._closed)
            # The next row must not compete with this for the processor, so it waits for a lull.
            while not (self._hurried or self._closed) and self._signal.wait(_PAUSE_SECONDS):
                pass
            detector, self._waiting = self._waiting, None
            return None if detector is None or self._closed else (detector, self._requested)

    def _stop_if_closed(self, task: str, done: int, total: int) -> None:
        if self._closed:
            raise _ClosedError

    def _detect(self, detector: "Detector", revision: int) -> Latest:
        result = detector.detect()
        errors, columns = result.errors, detector.table.cells.columns
        cells = errors.drop_nulls("column")
        numbers = cells["row"] * len(columns) + cells["column"].cast(pl.Enum(columns)).to_physical()
        whole_rows = sum(
            len(label.wrong | label.right) == len(columns) for label in detector.labels.values()
        )
        return Latest(
            revision=revision,
            errors=errors,
            smells=result.smells,
            by_column=_tally(cells["column"]),
            by_kind=_tally(errors["kind"]),
            stability=self._watch.observe(numbers.unique().to_numpy(), whole_rows),
        )


def _tally(names: pl.Series) -> tuple[tuple[str, int], ...]:
    counts = names.value_counts().sort("count", names.name, descending=[True, False])
    return tuple(counts.rows())
