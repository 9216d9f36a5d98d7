"""A column as its distinct values, so that work on a value is done once."""

from functools import cached_property

import polars as pl

from cellsift.support.hashing import encode, hash_texts
from cellsift.values.texts import Texts


class Distinct:
    def __init__(self, cells: pl.Series) -> None:
        self.cells = cells
        self.hashes = hash_texts(cells)
        self.firsts, self.codes = encode(self.hashes)
        self.values = cells.gather(self.firsts)
        """In order of first appearance; `codes` gives each row's."""

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.values)
