"""The stages of training, and the recipe that each writes into its weights."""

import argparse
import json
import zlib
from collections.abc import Sequence
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cellsift import __version__, weights
from cellsift.support.atomic import atomic_path
from training.holdout import split


class Stage(NamedTuple):
    module: str
    function: str
    built_on: tuple[str, ...] = ()
    """The weights whose outputs it is fitted to."""


STAGES = {
    "words": Stage("training.detector.lexicon", "build"),
    "prior": Stage("training.detector.networks", "build_prior", ("lexicon",)),
    "label_aware": Stage("training.detector.networks", "build_label_aware", ("prior",)),
    "repair": Stage("training.repair", "build", ("label_aware",)),
    "smells": Stage("training.smells", "build"),
}


def _describe(folder: str, tables: Sequence[Path]) -> dict[str, object]:
    checksum = 0
    for path in tables:
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return {"folder": folder, "tables": len(tables), "crc32": f"{checksum:08x}"}


def run_stage(name: str, args: argparse.Namespace) -> None:
    stage = STAGES[name]
    build = getattr(import_module(stage.module), stage.function)
    recipe: dict[str, object] = {"release": __version__, "stage": name}
    if name == "words":
        built = build(args.dictionary)
        recipe["dictionary"] = args.dictionary.name
    else:
        # The smells' column roles are labelled for the first folder, and tested on another.
        folders, sides = (args.corpus[:1], 2) if name == "smells" else (args.corpus, 1)
        corpus = {folder.name: [*chain(*split(folder)[:sides])] for folder in folders}
        built = build([*chain(*corpus.values())], args.scale)
        recipe |= {"scale": args.scale, "corpus": [*map(_describe, corpus, corpus.values())]}
    recipe["built_on"] = {other: weights.checksum(other) for other in stage.built_on}
    for file, arrays in built.items():
        with atomic_path(weights.path_of(file)) as draft:
            np.savez(draft, **arrays, **{weights.RECIPE: np.array(json.dumps(recipe))})
