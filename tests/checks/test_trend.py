import numpy as np
import polars as pl

import cellsift


def test_a_number_far_from_its_trend_is_evidence_against_that_row_alone():
    rng = np.random.default_rng(0)
    area = rng.uniform(30, 200, 400).round(1)
    rent = (area * 12 + rng.normal(0, 15, 400)).round()
    row = int(np.argsort(area)[40])
    rent[row] = rent.max() - 100
    detector = cellsift.Detector(threshold=0).fit(pl.DataFrame({"area": area, "rent": rent}))
    errors = detector.detect().errors.filter(pl.col("reason").str.contains("rent follows area"))
    assert errors.sort("probability")["row"][-1] == row
    assert errors["row"].n_unique() < 8
