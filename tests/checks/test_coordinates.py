import numpy as np
import pytest

from cellsift.checks import coordinates
from tests.checks.flagging import flags, rng, suggestions


def shops():
    towns = {"Austin": (30.27, -97.74), "Denver": (39.74, -104.99), "Boston": (42.36, -71.06)}
    points = np.tile(list(towns.values()), (40, 1)) + rng().normal(0, 0.03, (120, 2))
    return {
        "town": list(towns) * 40,
        "lat": [*points[:, 0].round(4)],
        "lon": [*points[:, 1].round(4)],
    }


@pytest.mark.parametrize(
    ("point", "expected"),
    [
        ((0, 0), {"lat": "", "lon": ""}),
        ((-97.74, 30.27), {"lat": "30.27", "lon": "-97.74"}),
        ((30.27, 97.74), {"lon": "-97.74"}),
        ((302.7, -97.74), {"lat": None}),
        ((39.27, -97.74), {"lat": None}),
    ],
)
def test_a_wrong_point_is_found(point, expected):
    table = shops()
    table["lat"][0], table["lon"][0] = point
    assert suggestions(coordinates, table) == {(0, name): text for name, text in expected.items()}


def test_a_new_town_far_away_is_right():
    assert not flags(coordinates, shops(), {"town": ["Hagatna"], "lat": [13.47], "lon": [144.75]})


def test_a_point_on_another_continent_is_found_among_one_towns():
    table = {name: cells[::3] for name, cells in shops().items()}
    table = {name: cells * 3 for name, cells in table.items()}
    table["lat"][0], table["lon"][0] = 48.85, 2.35
    assert flags(coordinates, table).keys() == {(0, "lat"), (0, "lon")}


def test_a_later_batch_without_its_signs_is_flagged():
    later = shops() | {"lon": np.abs(shops()["lon"])}
    assert flags(coordinates, shops(), later).keys() == {(row, "lon") for row in range(120)}
