import numpy as np
import polars as pl

import cellsift

CITIES = ["Denver", "Austin", "Portland", "Boston", "Atlanta", "Seattle"]


def addresses():
    places = np.random.default_rng(0).integers(30, size=600)
    return pl.DataFrame(
        {"district": [f"D{at:02}" for at in places], "city": np.array(CITIES)[places % 6]}
    )


def test_a_row_alone_against_its_key_is_given_the_value_of_the_others():
    table = addresses()
    district, city = table.row(9)
    table[9, "city"] = next(other for other in CITIES if other != city)
    detector = cellsift.Detector().fit(table)
    others = table.filter(district=district, city=city).height
    assert detector.detect().errors.select("row", "reason", "suggestion").rows() == [
        (9, f"{others} other rows with district '{district}' have city '{city}'", city)
    ]
    rules = {rule.sentence(): rule.support() for rule in detector.model.pipeline.rules}
    assert rules["rows with the same district have the same city"] == "599 of 600 rows"


def test_a_key_that_has_two_values_in_many_rows_is_left_alone():
    split = (pl.col("district") == "D07") & (pl.int_range(600) % 3 == 0)
    table = addresses().with_columns(city=pl.when(split).then(pl.lit("Boston")).otherwise("city"))
    assert cellsift.scan(table).errors.is_empty()


def test_a_flag_that_nearly_always_goes_with_a_key_may_differ():
    table = addresses().select("district", open=pl.col("city").is_in(CITIES[:3]).cast(str))
    table[9, "open"] = "true" if table[9, "open"] == "false" else "false"
    assert cellsift.scan(table).errors.is_empty()
