"""What every window of one run shares: the labels file, the detector and the findings."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from cellsift.findings.findings import Findings
from cellsift.labelling.context import ContextFinder
from cellsift.labelling.refresh import Refresher
from cellsift.labelling.resume import Follower
from cellsift.problems.review import Review
from cellsift.storage.label_entries import Entry
from cellsift.storage.labels_file import LabelsFile

if TYPE_CHECKING:
    from cellsift.detector import Detector


class Workspace:
    """Entries go to the file first and the detector follows the file, so the two always agree."""

    def __init__(self, detector: "Detector", labels_file: LabelsFile) -> None:
        self.detector = detector
        self.follower = Follower(detector, labels_file)
        self.contexts = ContextFinder(detector.table)
        self.changes = 0
        """How often the file has changed, by any writer."""
        self._file = labels_file
        self._lock = threading.RLock()
        self._decided: Findings | None = None
        self.follower.catch_up()
        self.refresher = Refresher()
        self.refresher.request(detector)

    @contextmanager
    def current(self) -> Iterator[None]:
        """Hold the detector, with other writers' entries applied."""
        with self._lock:
            self.catch_up()
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The same, and keep other processes from the file."""
        with self._lock, self._file.locked(), self.current():
            yield

    def append(self, entry: Entry) -> None:
        with self.writing():
            self._file.append(entry)
            self.catch_up()

    def findings(self) -> Findings | None:
        """The latest findings under the present decisions; None until the table is judged."""
        with self.current():
            judged, known = self.refresher.latest.findings, self._decided
            if judged is None:
                return None
            flags, decisions = judged.review.flags, dict(self.detector.decisions)
            if not known or known.review.flags is not flags or known.review.decisions != decisions:
                self._decided = replace(judged, review=Review(flags, decisions))
            return self._decided

    def catch_up(self) -> None:
        with self._lock:
            if self.follower.catch_up():
                self.changes += 1
                self.refresher.request(self.detector)
