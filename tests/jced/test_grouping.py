import numpy as np
import polars as pl
import pytest

from cellsift.grouping.correlation import related_columns
from cellsift.grouping.distance_correlation import distance_correlations


def variables(seed, count=80):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, count)
    categories = np.array([(x * 3).astype(int), rng.integers(0, 5, count), np.zeros(count, int)])
    return categories, np.array([x, x**2, rng.normal(size=count)])


@pytest.mark.neural
def test_distance_correlation_agrees_with_the_dcor_package():
    import dcor

    for seed in range(3):
        categories, numbers = variables(seed)
        one_hot = [(each[:, None] == np.unique(each)).astype(float) for each in categories]
        samples = [*one_hot, *numbers]
        expected = [
            [dcor.distance_correlation_sqr(x, y, method="naive") for y in samples] for x in samples
        ]
        assert distance_correlations(categories, numbers)[0] == pytest.approx(
            np.array(expected), abs=1e-4
        )


def test_the_chance_level_is_the_mean_over_shuffles():
    categories, numbers = variables(0, count=30)
    rng = np.random.default_rng(1)
    shuffled = [
        distance_correlations(categories, rng.permuted(numbers, axis=1))[0][:3, 3:]
        for _ in range(400)
    ]
    by_chance = distance_correlations(categories, numbers)[1][:3, 3:]
    assert np.mean(shuffled, axis=0) == pytest.approx(by_chance, abs=0.01)


@pytest.mark.parametrize(
    "measure",
    [
        "distance_correlation",
        "pearson",
        "mutual_information",
        pytest.param("random_forest", marks=pytest.mark.neural),
    ],
)
def test_every_measure_groups_what_belongs_together(measure):
    rng = np.random.default_rng(0)
    size, code = rng.uniform(1, 100, 5000), rng.integers(0, 9, 5000)
    table = pl.DataFrame(
        {
            "metres": size,
            "feet": size * 3.28,
            "code": [f"c{each}" for each in code],
            "name": [f"name {each}" for each in code],
            "noise": rng.normal(size=5000),
        }
    ).cast(pl.String)
    related = related_columns(table, measure, seed=0)
    assert (related["metres"], related["code"]) == (("feet",), ("name",))


def test_distance_correlation_sees_a_link_that_pearson_misses():
    codes = np.random.default_rng(0).integers(0, 26, 1000)
    table = pl.DataFrame({"a": codes, "b": [f"t{each * 7 % 26:02}" for each in codes]})
    table = table.cast(pl.String)
    assert related_columns(table, "distance_correlation", 0)["a"] == ("b",)
    assert related_columns(table, "pearson", 0)["a"] == ()


def test_unique_constant_and_empty_columns_go_with_nothing(clean):
    names = pl.format("row {}", pl.int_range(pl.len()))
    table = clean.with_columns(id=names, key=names + "!", same=pl.lit("x"), empty=pl.lit(""))
    related = related_columns(table, "distance_correlation", 0)
    assert {name: others for name, others in related.items() if others} == {
        "zip": ("city",),
        "city": ("zip",),
    }
