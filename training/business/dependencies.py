"""Blocks of columns in which some values decide others, always or mostly."""

import numpy as np

from training.business import categories, codes, numbers, prose
from training.business.columns import any_column, blank, full_column
from training.business.draws import Column, Draws, texts


def members(draws: Draws, count: int) -> tuple[int, np.ndarray]:
    """How many entities there are, and which one each row is about."""
    entities = max(2, int(count / draws.scale(2, max(3, min(300, count / 4)))))
    if draws.chance(0.15):
        return entities, np.arange(count) % entities
    owners = draws.groups(entities, count)
    return entities, np.sort(owners) if draws.chance(0.25) else owners


def _spread(draws: Draws, columns: list[Column], owners: np.ndarray) -> list[Column]:
    if draws.chance(0.75):
        key = ("id", codes.identifiers(draws, len(columns[0][1])))
        columns = [key, *columns]
    entity = draws.pick(("customer", "supplier", "store", "account", "product", "site"))
    return [(f"{entity} {name}", values[owners]) for name, values in columns]


def entity(draws: Draws, count: int) -> list[Column]:
    entities, owners = members(draws, count)
    attributes = [any_column(draws, entities) for _ in range(draws.between(2, 5))]
    return _spread(draws, attributes, owners)


def customer(draws: Draws, count: int) -> list[Column]:
    entities, owners = members(draws, count)
    details = [
        make
        for make in (prose.address, codes.phone, prose.email, categories.category)
        if draws.chance(0.55)
    ]
    attributes = [
        make(draws, entities) for make in (draws.pick((prose.person, prose.company)), *details)
    ]
    if draws.chance(0.5):
        attributes += places(draws, entities)
    return _spread(draws, attributes, owners)


def product(draws: Draws, count: int) -> list[Column]:
    entities, owners = members(draws, count)
    attributes = [
        make(draws, entities) for make in (prose.title, numbers.amount, categories.category)
    ]
    return _spread(draws, attributes, owners)


def places(draws: Draws, count: int) -> list[Column]:
    """Postcode decides city, and city decides state."""
    postcodes = max(3, int(count / draws.scale(1, 30)))
    cities = max(2, int(postcodes / draws.scale(1, 8)))
    postcode = draws.groups(postcodes, count)
    city = draws.groups(cities, postcodes)[postcode]
    provider = draws.pick(("state", "state_abbr")) if draws.locale == "en_US" else "country"
    states = draws.skewed(draws.fake(provider, draws.between(2, 50)), cities)
    zips = texts(f"{number:05}" for number in draws.rng.choice(99_999, postcodes, replace=False))
    columns = [
        ("zip", zips[postcode]),
        ("city", draws.fake("city", cities)[city]),
        ("state", states[city]),
    ]
    if draws.chance(0.25):
        style = numbers.number_style(draws, draws.between(3, 7))
        for name, centre in (
            ("latitude", draws.between(-40, 60)),
            ("longitude", draws.between(-120, 140)),
        ):
            degrees = draws.rng.normal(centre, 2, cities)[city] + draws.rng.normal(0, 0.03, count)
            columns.append((name, style.write(degrees)))
    return columns[draws.pick((0, 0, 1)) :]


def hierarchy(draws: Draws, count: int) -> list[Column]:
    """Each level decides the next, as a team decides its department."""
    name, values = categories.labels(draws, int(draws.scale(6, 200)))
    level = draws.groups(len(values), count)
    columns = [(name, values[level])]
    for _ in range(draws.between(1, 2)):
        children = len(values)
        name, values = categories.labels(draws, max(2, children // draws.between(2, 6)))
        level = draws.rng.integers(len(values), size=children)[level]
        columns.append((name, values[level]))
    return columns


def tendency(draws: Draws, count: int) -> list[Column]:
    """A dependency that 70% to 95% of rows follow; the rest are right too."""
    entities, owners = members(draws, count)
    name, values = draws.pick(
        (categories.category, categories.category, categories.long_tail, numbers.amount)
    )(draws, entities + count)
    follows = draws.mask(draws.rng.uniform(0.7, 0.95), count)
    key = (
        ("account", codes.identifiers(draws, entities))
        if draws.chance(0.5)
        else prose.company(draws, entities)
    )
    return [(key[0], key[1][owners]), (name, np.where(follows, values[owners], values[entities:]))]


def changed_over_time(draws: Draws, count: int) -> list[Column]:
    """Some entities move house or change price part of the way down the table."""
    entities, owners = members(draws, count)
    name, values = draws.pick((prose.address, numbers.amount, categories.category))(
        draws, 2 * entities
    )
    changes_at = np.where(
        draws.mask(draws.rng.uniform(0.15, 0.6), entities), draws.rng.uniform(0.2, 0.8, entities), 1
    )
    changed = np.arange(count) / count > changes_at[owners]
    return [
        ("item", codes.identifiers(draws, entities)[owners]),
        (name, values[owners + entities * changed]),
    ]


def two_keys(draws: Draws, count: int) -> list[Column]:
    """A value that two columns decide together, and neither alone."""
    (left_name, left), (right_name, right) = (
        categories.labels(draws, draws.between(2, most)) for most in (draws.pick((6, 12, 40)), 6)
    )
    first, second = draws.groups(len(left), count), draws.groups(len(right), count)
    columns = [(left_name, left[first]), (right_name, right[second])]
    for _ in range(draws.pick((1, 1, 2))):
        make = draws.pick(
            (categories.category, numbers.amount, numbers.share, numbers.salary, prose.person)
        )
        name, values = make(draws, len(left) * len(right))
        columns.append((name, values[first * len(right) + second]))
    return columns


def conditional(draws: Draws, count: int) -> list[Column]:
    """Columns that are zero or empty exactly when another has certain values."""
    name, states = categories.labels(draws, draws.between(2, 6))
    state = draws.groups(len(states), count)
    applies = state < draws.between(1, max(1, len(states) - 1))
    columns = [(name, states[state])]
    for _ in range(draws.pick((1, 1, 2))):
        if draws.chance(0.5):
            name, values = full_column(draws, count)
            columns.append((name, np.where(applies, values, blank(draws))))
            continue
        # Half the time the amount is also fixed by a second column, as an allowance is by region.
        key_name, keys = categories.labels(draws, draws.between(3, 40))
        key = draws.groups(len(keys), count)
        amounts = numbers.prices(draws, count)
        if draws.chance(0.5):
            amounts = numbers.prices(draws, len(keys))[key]
            columns.append((key_name, keys[key]))
        columns.append(("allowance", numbers.money_style(draws).write(amounts * applies)))
    return columns


def panel(draws: Draws, count: int) -> list[Column]:
    """One row for each entity and period, with a figure that stays near the entity's own level."""
    periods = draws.between(3, 24)
    owners, period = np.divmod(np.arange(count), periods)
    entities = int(owners[-1]) + 1
    name, values = draws.pick((prose.company, prose.person, codes.reference))(draws, entities)
    figures = numbers.sizes(draws, entities, draws.scale(10, 1e5))[owners] * draws.rng.lognormal(
        0, draws.scale(0.02, 0.4), count
    )
    style = numbers.number_style(draws, draws.between(0, 2))
    return [
        (name, values[owners]),
        ("year", texts(2025 - periods + period)),
        ("sales", style.write(figures)),
    ]


def derived_text(draws: Draws, count: int) -> list[Column]:
    """Text built from other cells of the row."""
    if draws.chance(0.4):
        name, groups = categories.category(draws, count)
        keys = codes.identifiers(draws, count)
        return [(name, groups), ("number", keys), ("label", groups + draws.pick("-_ /") + keys)]
    first, last = prose.name_parts(draws, count)
    columns = [("first name", first), ("last name", last)]
    if draws.english and draws.chance(0.7):
        domains = draws.skewed(draws.fake("domain_name", draws.pick((1, 1, 4))), count)
        return [*columns, ("email", texts(map(str.lower, first + "." + last + "@" + domains)))]
    return [*columns, ("full name", first + " " + last)]
