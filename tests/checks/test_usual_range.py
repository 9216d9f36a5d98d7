import polars as pl

from cellsift.checks import usual_range
from cellsift.profile.table import TableProfile


def test_a_batch_full_of_exceptions_breaks_it_and_one_with_a_few_does_not():
    usual = [f"{20 + at * 7 % 20}.5" for at in range(300)]
    (rule,) = usual_range.find(TableProfile(pl.DataFrame({"x": usual})))
    assert rule.sentence() == "x lies between 20.5 and 39.5"
    found = list(rule.violations(pl.DataFrame({"x": usual[:40] + ["2050.5"] * 60})))
    assert [each.at for each in found] == list(range(40, 100))
    assert min(each.strength for each in found) > 0.8
    assert not list(rule.violations(pl.DataFrame({"x": usual[:97] + ["2050.5"] * 3})))
