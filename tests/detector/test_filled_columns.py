"""A fault that fills a column of a later batch, whether or not the fitted table was clean."""

import numpy as np
import polars as pl
import pytest

import cellsift


def readings(seed):
    rng = np.random.default_rng(seed)
    return pl.DataFrame(
        {
            "station": rng.choice(["harbour", "airport", "bridge"], 300),
            "level": rng.uniform(20, 40, 300).round(1).astype(str),
            "tag": [f"AB-{each}" for each in rng.integers(10000, 99999, 300)],
        }
    )


@pytest.fixture(scope="module", params=[0, 0.04], ids=["clean", "dirty"])
def fitted(request):
    return cellsift.Detector().fit(cellsift.inject(readings(0), request.param).dirty)


@pytest.mark.parametrize(
    ("column", "fault"),
    [
        ("level", pl.lit("")),
        ("station", pl.lit("n/a")),
        ("station", pl.lit("windmill")),
        ("tag", pl.col("tag").str.to_lowercase().str.replace("-", "_")),
        ("level", (pl.col("level").cast(float) * 100).round(1).cast(str)),
    ],
)
def test_every_cell_of_the_column_is_flagged(fitted, column, fault):
    batch = readings(1).with_columns(fault.alias(column))
    assert fitted.detect(batch).errors.filter(column=column).height == 300


def test_a_healthy_batch_and_a_change_of_season_pass(fitted):
    warmer = readings(1).with_columns((pl.col("level").cast(float) + 5).round(1).cast(str))
    assert fitted.detect(readings(1)).errors.height < 3
    assert fitted.detect(warmer).errors.height < 30
