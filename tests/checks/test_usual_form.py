import polars as pl

from cellsift.checks import usual_form
from cellsift.profile.table import TableProfile


def test_a_batch_full_of_exceptions_breaks_it_and_one_with_a_few_does_not():
    usual = [f"AB-{at}" for at in range(100, 400)]
    (rule,) = usual_form.find(TableProfile(pl.DataFrame({"x": usual})))
    assert rule.sentence() == "x is written like 'AB-100'"
    found = list(rule.violations(pl.DataFrame({"x": usual[:40] + ["ab_12"] * 60})))
    assert [each.at for each in found] == list(range(40, 100))
    assert min(each.strength for each in found) > 0.8
    assert not list(rule.violations(pl.DataFrame({"x": usual[:97] + ["ab_12"] * 3})))
