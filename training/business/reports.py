"""Tables in which several sources report on the same entities."""

import numpy as np
import polars as pl

from training.business import categories, codes, dates, numbers, prose
from training.business.columns import any_column
from training.business.composition import as_frame
from training.business.draws import Draws

ATTRIBUTES = {
    dates.clock_time: 3,
    dates.timestamp: 1,
    dates.date: 1,
    numbers.amount: 3,
    numbers.tally: 2,
    numbers.measurement: 1,
    prose.person: 1,
    prose.address: 0.5,
    codes.phone: 0.5,
    categories.category: 1.5,
}


def reported_table(seed: int, rows: int) -> tuple[pl.DataFrame, str, str, list[str]]:
    """A table on which all sources agree, with its source, key and attribute columns' names.

    A source reports on an entity at most once, and some sources cover more entities than others.
    """
    draws = Draws((seed, 1))
    sources = draws.between(4, max(4, min(40, rows // 10)))
    coverage = draws.rng.uniform(draws.pick((0.15, 0.5, 1.0)), 1.0, sources)
    reported = np.empty((0, sources), dtype=bool)
    while reported.sum() < rows:
        more = draws.rng.random((rows // sources + 1, sources)) < coverage
        reported = np.vstack([reported, more])
    entity, source = (positions[:rows] for positions in np.nonzero(reported))
    entities = int(entity.max()) + 1
    order = draws.pick(
        (np.arange(rows), np.argsort(source, kind="stable"), draws.rng.permutation(rows))
    )
    entity, source = entity[order], source[order]

    source_names = draws.fake(draws.pick(("domain_name", "company", "user_name", "name")), sources)
    columns = [
        ("source", source_names[source]),
        ("key", codes.identifiers(draws, entities)[entity]),
    ]
    favourite = draws.weighted(ATTRIBUTES)  # reported attributes are often all of one kind
    attributes = draws.between(2, 6)
    for _ in range(attributes):
        name, values = (favourite if draws.chance(0.5) else draws.weighted(ATTRIBUTES))(
            draws, entities
        )
        columns.append((name, values[entity]))
    columns += [any_column(draws, rows) for _ in range(draws.pick((0, 0, 1, 2)))]
    if draws.chance(0.4):
        columns.append(("report id", codes.identifiers(draws, rows)))
    table = as_frame(columns)
    shuffled = table[:, draws.rng.permutation(table.width).tolist()] if draws.chance(0.5) else table
    return shuffled, "source", "key", table.columns[2 : 2 + attributes]
