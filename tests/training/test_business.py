import polars as pl
import pytest

from training.business import business_table, reported_table
from training.business.draws import Draws
from training.business.numbers import NumberStyle
from training.business.relations import sum_of_parts


@pytest.mark.parametrize("seed", range(12))
def test_a_business_table_is_text_of_the_asked_height_and_repeatable(seed):
    rows = (1, 2, 30, 200)[seed % 4]
    table = business_table(seed, rows)
    assert table.height == rows
    assert 4 <= table.width <= 20
    assert set(table.dtypes) == {pl.String}
    assert table.null_count().sum_horizontal().item() == 0
    assert table.equals(business_table(seed, rows))


@pytest.mark.parametrize("seed", range(5))
def test_sources_agree_and_report_each_entity_once(seed):
    table, source, key, attributes = reported_table(seed, 300)
    assert table.height == table.n_unique([source, key]) == 300
    assert 4 <= table[source].n_unique() <= 40
    assert 2 <= len(attributes) <= 6
    assert table.n_unique([key, *attributes]) == table[key].n_unique()


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (NumberStyle(2), "-1234.50"),
        (NumberStyle(2, point=",", thousands=".", suffix=" €"), "-1.234,50 €"),
        (NumberStyle(2, thousands=",", prefix="$", brackets=True), "($1,234.50)"),
        (NumberStyle(3, zeros="trimmed"), "-1234.5"),
    ],
)
def test_number_styles(style, expected):
    assert style.write([-1234.5]).tolist() == [expected]


def test_written_parts_add_up_to_the_written_total(monkeypatch):
    monkeypatch.setattr(
        "training.business.numbers.number_style", lambda _, places, *a: NumberStyle(places)
    )
    for seed in range(20):
        columns = sum_of_parts(Draws(seed), 50)
        parts = sum(values.astype(float) for name, values in columns if name == "part")
        assert parts == pytest.approx(dict(columns)["total"].astype(float), abs=1e-6, rel=0)
