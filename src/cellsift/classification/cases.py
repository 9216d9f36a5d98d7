"""Cells as the label-aware stage compares them: features, and traits that cells can share."""

from dataclasses import dataclass, fields

import numpy as np

from cellsift.checks.summary import SUMMARY_FEATURES
from cellsift.classification.base_rates import BASE_RATE_FEATURES, BaseRates
from cellsift.classification.prior import SUMMARY_WIDTH, Assessment
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats, Hashes, Ints

SHAPE_TRAITS = ("pattern", "shape", "outline", "symbols", "prefix", "suffix", "length")
TRAITS = (
    *SHAPE_TRAITS,
    *("value", "odd_character", "slot0", "slot1", "slot2", "number"),
    *("band", "oddity", "group", "claim", "source", "witness", "breach", "rule"),
    *("count", "embedding", "any"),
)
"""0 stands for "has none". Counts, lengths, slots and numbers keep their order."""
TRAIT = {name: at for at, name in enumerate(TRAITS)}
MARKS = (
    *("is_empty", "is_placeholder", "is_garbled", "is_whole", "is_negative"),
    *("beyond_ascii", "doubled_symbol"),
)
FIRST_MARK_BIT = 48
"""The marks share the `symbols` trait with the character classes, from this bit up."""

_READINGS = (
    *("is_empty", "is_placeholder", "log_count", "share", "shape_share", "pattern_share"),
    *("value_rarity", "is_number", "likeness", "lone_trigrams", "slipped_word", "beyond_most"),
    *("is_negative", "impossible_date"),
)
_CONTEXT = (
    *("conflict", "support", "same_share", "log_peers", "worst_break"),
    *("conflict_strength", "key_doubt", "breaks", *SUMMARY_FEATURES),
)
CASE_FEATURES = (
    *(f"summary{at}" for at in range(SUMMARY_WIDTH)),
    "prior",
    *_READINGS,
    *_CONTEXT,
    *("row_expected", "row_excess", "row_worst", "partner_worst"),
    *BASE_RATE_FEATURES,
)
_BANDS = np.array([-4, -2, 0, 2], np.float32)
_ODDITIES = {
    "is_empty": 0.5,
    "is_single": 0.5,
    "doubled_symbol": 0.5,
    "likeness": 0.7,
    "beyond_all": 0.5,
    "slipped_word": 0.3,
    "conflict": 0.2,
    "worst_break": 0.3,
    "violation": 0.05,
    "violation_conflict": 0,
    "violation_duplicate": 0,
    "implicated": 0,
}
_EMBEDDING_BITS = 5


@dataclass(frozen=True, eq=False)
class Cases:
    """The last axis of each array runs over the cells."""

    columns: Ints
    features: Floats
    traits: Hashes
    priors: Floats

    def __len__(self) -> int:
        return len(self.columns)

    def feature(self, name: str) -> Floats:
        return self.features[CASE_FEATURES.index(name)]

    @property
    def suspicions(self) -> Floats:
        """What the prior or the checks, whichever is surer, make of each cell."""
        return np.maximum(self.priors, self.feature("violation"))

    def take(self, cells: Ints) -> "Cases":
        return Cases(*(getattr(self, each.name).take(cells, axis=-1) for each in fields(self)))

    @staticmethod
    def join(parts: "list[Cases]") -> "Cases":
        names = [each.name for each in fields(Cases)]
        return Cases(*(np.concatenate([getattr(p, name) for p in parts], -1) for name in names))


def build_cases(assessment: Assessment, base_rates: BaseRates, at: int, rows: Ints) -> Cases:
    """The cells of column `at` in these rows of an assessed batch."""
    batch = assessment.batch
    column = batch.columns[at]
    cells, outputs = column.some(rows), assessment.outputs(at, rows)
    priors = assessment.probabilities[at, rows]
    features = np.zeros((len(CASE_FEATURES), len(rows)), np.float32)
    features[: SUMMARY_WIDTH + 1] = outputs.T
    named = dict(zip(CASE_FEATURES, features, strict=True))
    for name in (*_READINGS, *_CONTEXT):
        named[name][:] = cells[name]
    others = np.maximum(assessment.row_totals[rows] - priors, 0)
    named["row_expected"][:] = np.log1p(others)
    named["row_excess"][:] = np.log((others + 0.1) / (base_rates.row_total + 0.1))
    worst, second = assessment.row_worst[:, rows]
    named["row_worst"][:] = np.where(priors == worst, second, worst)
    if partners := batch.partners[at]:
        named["partner_worst"][:] = np.max(
            [assessment.probabilities[other, rows] for other in partners], axis=0
        )
    features[-base_rates.features.shape[1] :] = base_rates.features[at, :, None]

    traits = np.zeros((len(TRAITS), len(rows)), np.uint64)
    trait = dict(zip(TRAITS, traits, strict=True))
    _fill_value_traits(trait, column, rows, cells.codes)
    trait["band"][:] = np.searchsorted(_BANDS, outputs[:, -1]) + 1
    oddity = trait["band"].astype(np.intp) * 2 + (named["shape_share"] < np.log(0.05))
    for name, level in _ODDITIES.items():
        oddity = 2 * oddity + (cells[name] > level)
    trait["oddity"][:], trait["any"][:], trait["rule"][:] = oddity, 1, cells["rule"]
    if "claim" in column.context:
        agreement = batch.peers.first_agreements[at]
        claims = cells["claim"]
        trait["claim"][:] = agreement.claim_hashes[claims]
        trait["group"][:] = agreement.key_hashes[claims]
        trait["witness"][:] = (cells["witness"] + 1) * (named["conflict"] > 0.1)
        if agreement.dependency.source is not None:
            trait["source"][:] = batch.columns[agreement.dependency.source].hashes[rows]
    if "worst_break" in column.context:
        trait["breach"][:] = (cells["broken"] + 1) * (named["worst_break"] > 0.15)
    if batch.vectors:
        vectors = batch.vectors[batch.cells.columns[at]][rows].astype(np.float64)
        planes = np.random.default_rng(0).normal(size=(vectors.shape[1], _EMBEDDING_BITS))
        trait["embedding"][:] = (vectors @ planes > 0) @ (2 << np.arange(_EMBEDDING_BITS)) + 1
    return Cases(np.full(len(rows), at, np.int32), features, traits, priors)


def _fill_value_traits(trait: dict[str, Hashes], column: Column, rows: Ints, codes: Ints) -> None:
    for name in SHAPE_TRAITS:
        trait[name][:] = column.texts.shapes[name][codes]
    for bit, name in enumerate(MARKS, FIRST_MARK_BIT):
        if name in column.readings:
            trait["symbols"] |= (column.readings[name][codes] > 0).astype(np.uint64) << bit
    trait["value"][:] = column.hashes[rows]
    trait["count"][:] = np.maximum(column.readings["count"][codes], 1)
    is_odd = column.readings["character_rows"][codes] < 0.1 * column.reference_rows
    trait["odd_character"][:] = column.readings["rarest_character"][codes] * is_odd
    for slot in range(3):
        trait[f"slot{slot}"][:] = column.texts.slots[codes, slot] + 1
    if "number" in column.readings:
        trait["number"][:] = np.nan_to_num((np.arcsinh(column.numbers[rows]) + 300) * 1e12)
