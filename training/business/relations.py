"""Blocks of numbers and dates tied by arithmetic or order, and look-alikes that are not."""

from dataclasses import replace

import numpy as np

from training.business import categories, codes, dates, numbers
from training.business.columns import blank
from training.business.dependencies import members
from training.business.draws import Column, Draws
from training.fakes import PERIODS


def order_line(draws: Draws, count: int) -> list[Column]:
    """Quantity times price, perhaps with a discount, tax or shipping."""
    money = replace(numbers.money_style(draws), places=2)
    quantity, price = numbers.quantities(draws, count), numbers.prices(draws, count)
    columns = []
    if draws.chance(0.5):
        products, product = members(draws, count)
        price = numbers.prices(draws, products)[product]
        columns.append(("sku", codes.identifiers(draws, products)[product]))
    places = draws.pick((0, 0, 0, 1, 2))
    if places:
        quantity = np.round(quantity + draws.rng.random(count), places)
    columns += [
        ("quantity", numbers.number_style(draws, places).write(quantity)),
        ("unit price", money.write(price)),
    ]
    total = np.round(quantity * price, 2)
    extra = draws.weighted({"none": 5, "discount": 2, "tax": 2, "shipping": 1})
    if extra == "discount":
        rate = draws.rng.choice((0, 0.05, 0.1, 0.15, 0.25), count, p=(0.5, 0.2, 0.15, 0.1, 0.05))
        as_percent = numbers.NumberStyle(suffix=draws.pick(("%", ""))).write(100 * rate)
        columns.append(
            (extra, as_percent if draws.chance(0.5) else numbers.number_style(draws, 2).write(rate))
        )
        total = total * (1 - rate)
    elif extra != "none":
        charge = (
            np.round(total * draws.pick((0.07, 0.0825, 0.19, 0.2)), 2)
            if extra == "tax"
            else draws.rng.choice((0, 4.99, 9.5, 15), count)
        )
        if draws.chance(0.6):
            columns.append(("subtotal", money.write(total)))
        columns.append((extra, money.write(charge)))
        total = total + charge
    return [*columns, ("total", money.write(total))]


def _amounts(
    draws: Draws, count: int, columns: int
) -> tuple[numbers.NumberStyle, list[np.ndarray]]:
    """Columns of like size, rounded as their shared style writes them."""
    style = (
        numbers.money_style(draws)
        if draws.chance(0.5)
        else numbers.number_style(draws, draws.pick((0, 0, 1)))
    )
    typical = draws.scale(8, 1e5)
    row_size = draws.rng.lognormal(0, draws.pick((0, 0.5, 1.2)), count)
    parts = [
        row_size * numbers.sizes(draws, count, typical * draws.scale(0.2, 1))
        for _ in range(columns)
    ]
    return style, [np.round(part, style.places) for part in parts]


def sum_of_parts(draws: Draws, count: int) -> list[Column]:
    style, parts = _amounts(draws, count, draws.between(2, 4))
    if draws.chance(0.3):
        parts[-1] *= draws.mask(draws.rng.uniform(0.1, 0.7), count)
    columns = [("part", style.write(part)) for part in parts]
    columns.insert(draws.pick((0, len(parts), len(parts))), ("total", style.write(sum(parts))))
    return columns


def difference(draws: Draws, count: int) -> list[Column]:
    style, (income, cost) = _amounts(draws, count, 2)
    if draws.chance(0.6):
        cost = np.round(income * draws.rng.uniform(0.1, draws.pick((1, 1.3)), count), style.places)
    return [
        ("income", style.write(income)),
        ("cost", style.write(cost)),
        ("net", style.write(income - cost)),
    ]


def ratio(draws: Draws, count: int) -> list[Column]:
    whole = np.ceil(numbers.sizes(draws, count, draws.scale(20, 1e4))).astype(int)
    part = draws.rng.binomial(whole, draws.rng.beta(draws.scale(1, 8), draws.scale(1, 8), count))
    factor, places, suffix = draws.pick(
        ((1, 3, ""), (1, 2, ""), (100, 1, "%"), (100, 2, ""), (100, 0, "%"))
    )
    style = numbers.number_style(draws, 0)
    rate = numbers.number_style(draws, places, suffix=suffix).write(factor * part / whole)
    return [("sent", style.write(whole)), ("opened", style.write(part)), ("rate", rate)][
        : draws.pick((2, 3, 3))
    ]


def ordered_numbers(draws: Draws, count: int) -> list[Column]:
    style, parts = _amounts(draws, count, draws.between(2, 3))
    return [
        (name, style.write(values))
        for name, values in zip(("min", "max", "limit"), np.sort(parts, axis=0), strict=False)
    ]


def correlated_numbers(draws: Draws, count: int) -> list[Column]:
    """Numbers that move together, exactly (another unit) or loosely (no rule at all)."""
    style, (base,) = _amounts(draws, count, 1)
    noise = draws.rng.lognormal(0, draws.pick((0, 0.05, 0.2, 0.6)), count)
    return [
        ("planned", style.write(base)),
        ("actual", style.write(base * noise * draws.pick((1, 1, 1.2, 2.2046, 0.62)))),
    ]


def size_by_group(draws: Draws, count: int) -> list[Column]:
    """Each category has its own scale, and perhaps its own sign."""
    name, labels = categories.labels(draws, draws.between(2, 12))
    group = draws.groups(len(labels), count)
    levels = draws.scale(20, 5000) * draws.rng.lognormal(0, 1.2, len(labels))
    if draws.chance(0.3):
        levels[0] *= -1
    values = levels[group] * draws.rng.lognormal(0, draws.scale(0.05, 0.6), count)
    return [(name, labels[group]), ("value", numbers.money_style(draws).write(values))]


def ordered_dates(draws: Draws, count: int) -> list[Column]:
    timed = draws.chance(0.25)
    layout = dates.stamp_format(draws) if timed else dates.date_format(draws)
    unit = draws.pick((60, 3600)) if timed else dates.DAY
    moment = dates.moments(draws, count)
    columns = [("ordered", dates.write_moments(moment, layout))]
    unfinished, marker = np.zeros(count, dtype=bool), blank(draws)
    for name in ("shipped", "delivered")[: draws.between(1, 2)]:
        wait = (
            draws.rng.choice((14, 30, 30, 60), count)
            if draws.chance(0.15)
            else draws.rng.geometric(1 / draws.scale(2, 200), count) - draws.between(0, 1)
        )
        moment = moment + wait * unit
        unfinished |= draws.mask(draws.pick((0, 0, 0, 0.08, 0.4)), count)
        columns.append((name, np.where(unfinished, marker, dates.write_moments(moment, layout))))
        if draws.chance(0.15):
            columns.append(
                ("wait", np.where(unfinished, marker, numbers.NumberStyle().write(wait)))
            )
    return columns


def unordered_dates(draws: Draws, count: int) -> list[Column]:
    """Two dates of which either may come first."""
    layout, due = dates.date_format(draws), dates.moments(draws, count)
    spread = draws.scale(3, 400)
    paid = due + draws.rng.normal(draws.rng.uniform(-1.1, 1.1) * spread, spread, count)
    return [("due", dates.write_moments(due, layout)), ("paid", dates.write_moments(paid, layout))]


def date_with_parts(draws: Draws, count: int) -> list[Column]:
    moment = dates.moments(draws, count)
    layouts = {"date": dates.date_format(draws), "year": "%Y", "period": draws.pick(PERIODS)}
    return [(name, dates.write_moments(moment, layout)) for name, layout in layouts.items()]
