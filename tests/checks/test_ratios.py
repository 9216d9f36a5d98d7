import numpy as np

from cellsift.checks import ratios
from tests.checks.flagging import flags, rng, suggestions


def towns():
    sizes = np.exp(rng().normal(9, 2, 200))
    return {
        f"y{n}": list((sizes * rng(n).uniform(0.97, 1.03, 200)).round() + 60) for n in (1, 2, 3)
    }


def test_a_number_ten_times_those_beside_it_is_found_in_a_heavy_tail():
    table = towns()
    right = table["y2"][8]
    table["y2"][8] *= 10
    assert suggestions(ratios, table) == {(8, "y2"): str(right)}


def test_a_price_ten_times_its_products_is_found():
    products = rng().integers(0, 12, 400)
    prices = (3.0**products * rng(1).uniform(0.95, 1.05, 400)).round(2)
    table = {"product": [f"item {chr(65 + n)}" for n in products], "price": prices}
    assert not flags(ratios, table)
    prices[5] = round(prices[5] * 10, 2)
    assert flags(ratios, table).keys() == {(5, "price")}


def test_a_row_that_is_large_throughout_is_right():
    assert not flags(ratios, {name: [*each, 9e9] for name, each in towns().items()})
