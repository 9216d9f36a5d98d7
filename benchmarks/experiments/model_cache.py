"""Keeps embeddings and reranker scores on disk, with what each cost to compute.

A run is charged that cost for whatever it takes from the cache, so its time is that of a cold run.
"""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from cellsift.representation.joint import sentences
from cellsift.sampling import reranker
from cellsift.support.arrays import Floats

Compute = Callable[[str, Sequence[Any]], Floats]


class ModelCache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._surcharge = 0.0
        self._loaded: set[str] = set()
        database.execute(
            "CREATE TABLE IF NOT EXISTS outputs "
            "(model TEXT, input TEXT, output BLOB, seconds REAL, PRIMARY KEY (model, input))"
        )

    def clock(self) -> float:
        """CPU seconds as they would stand with the models loaded and nothing cached."""
        return time.process_time() + self._surcharge

    def fetch(self, compute: Compute, model: str, inputs: Sequence[Any]) -> Floats:
        start = time.process_time()
        keys = [json.dumps(each) for each in inputs]
        query = "SELECT output, seconds FROM outputs WHERE model = ? AND input = ?"
        found = {key: self._database.execute(query, (model, key)).fetchone() for key in keys}
        if new := {key: each for key, each in zip(keys, inputs, strict=True) if not found[key]}:
            found |= self._compute(compute, model, new)
        outputs = np.array([np.frombuffer(found[key][0], np.float32) for key in keys])
        self._surcharge += sum(found[key][1] for key in keys) - (time.process_time() - start)
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs

    def _compute(
        self, compute: Compute, model: str, new: dict[str, Any]
    ) -> dict[str, tuple[bytes, float]]:
        inputs = list(new.values())
        if model not in self._loaded:
            compute(model, inputs[:1])
            self._loaded.add(model)
        start = time.process_time()
        outputs = compute(model, inputs)
        seconds = (time.process_time() - start) / len(new)
        entries = {key: (each.tobytes(), seconds) for key, each in zip(new, outputs, strict=True)}
        with self._database:
            rows = [(model, key, *entry) for key, entry in entries.items()]
            self._database.executemany("REPLACE INTO outputs VALUES (?, ?, ?, ?)", rows)
        return entries


@contextmanager
def cached_models(path: Path) -> Iterator[ModelCache]:
    with closing(sqlite3.connect(path, timeout=60)) as database:
        database.execute("PRAGMA synchronous = OFF")
        cache = ModelCache(database)
        with (
            patch.object(sentences, "encode", partial(cache.fetch, sentences.encode)),
            patch.object(reranker, "similarities", partial(cache.fetch, reranker.similarities)),
        ):
            yield cache
