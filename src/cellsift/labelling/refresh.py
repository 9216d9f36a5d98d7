"""Findings worked out in the background, so that the next label never waits for them."""

import copy
import logging
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from cellsift.findings.findings import Findings
from cellsift.labelling.stability import Stability, StabilityWatch
from cellsift.support.arrays import Floats, Ints
from cellsift.support.progress import listening

if TYPE_CHECKING:
    from cellsift.detector import Detector

_PAUSE_SECONDS = 0.3


@dataclass(frozen=True, eq=False)
class Latest:
    """The findings as they were last worked out, before any decision on a problem."""

    revision: int = 0
    """Rises with each update; 0 before the first."""
    findings: Findings | None = None
    stability: Stability | None = None
    """None until the labels of earlier runs have been gone through."""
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
        self._asked_under: object = None
        self._hurried = False
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="findings", daemon=True)
        self._thread.start()

    @property
    def requested(self) -> int:
        """The revision that will take every request so far into account."""
        return self._requested

    def request(self, detector: "Detector") -> None:
        """Nothing is judged again for a skip or a decision, since neither changes a verdict."""
        undecided = copy.copy(detector)
        undecided.decisions = {}
        under = dict(undecided.labels), undecided.choices
        with self._signal:
            if under == self._asked_under:
                return
            self._waiting, self._asked_under = undecided, under
            self._requested += 1
            self._hurried = self._requested == 1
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
                    self._update(detector, revision)
            except _ClosedError:
                return
            except Exception as error:
                # Labels are still being saved, so the session goes on and says what happened.
                logging.getLogger(__name__).exception("The findings could not be updated")
                self._publish(replace(self.latest, revision=revision, failure=repr(error)))

    def _publish(self, latest: Latest) -> None:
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

    def _update(self, detector: "Detector", revision: int) -> None:
        findings = detector.detect().findings
        flagged, rows = _flagged(findings.probabilities, detector), findings.labelled_rows
        if self.latest.stability is None and rows:
            self._publish(Latest(revision, findings))
            stability = self._watch.recall(flagged, rows, _before_each_row(detector))
        else:
            stability = self._watch.observe(flagged, rows)
        self._publish(Latest(revision, findings, stability))


def _before_each_row(detector: "Detector") -> Iterator[Ints]:
    """The cells that were flagged before the last whole row was labelled, and so on backwards."""
    earlier = copy.copy(detector)
    for row, label in reversed([*detector.labels.items()]):
        earlier.unlabel(row)
        if len(label.wrong | label.right) == detector.table.cells.width:
            yield _flagged(earlier.probabilities(), detector)


def _flagged(probabilities: Floats, detector: "Detector") -> Ints:
    return np.flatnonzero(probabilities >= np.float32(detector.threshold))
