import polars as pl

from cellsift.checks import allowed
from cellsift.profile.table import TableProfile


def test_a_batch_full_of_exceptions_breaks_it_and_one_with_a_few_does_not():
    usual = ["red", "green"] * 150
    (rule,) = allowed.find(TableProfile(pl.DataFrame({"x": usual})))
    assert rule.sentence() == "x is one of 'green' and 'red'"
    found = list(rule.violations(pl.DataFrame({"x": usual[:40] + ["blue"] * 60})))
    assert [each.at for each in found] == list(range(40, 100))
    assert min(each.strength for each in found) > 0.8
    assert not list(rule.violations(pl.DataFrame({"x": usual[:97] + ["blue"] * 3})))
