import numpy as np
import polars as pl

import cellsift


def test_a_repeated_id_is_blamed_where_it_is_out_of_place():
    ids = [f"S{1000 + row}" for row in range(200)]
    ids[20] = ids[150]
    table = pl.DataFrame({"order_id": ids, "amount": np.random.default_rng(0).integers(9, 99, 200)})
    (finding,) = cellsift.scan(table).errors.rows(named=True)
    assert (finding["row"], finding["column"]) == (20, "order_id")
    assert "'S1150' is in 2 rows, though order_id is otherwise unique" in finding["reason"]


def test_an_amount_may_repeat():
    amounts = np.random.default_rng(0).uniform(10, 900, 300).round(2)
    amounts[20] = amounts[150]
    assert cellsift.scan(pl.DataFrame({"amount": amounts})).errors.is_empty()


def test_the_lines_of_one_record_share_its_id():
    ids = sorted(f"E{1000 + row}" for row in [*range(600), 40, 200, 310, 555])
    table = pl.DataFrame(
        {"employee_id": ids, "grade": np.random.default_rng(0).integers(1, 9, 604)}
    )
    assert cellsift.scan(table).errors.filter(kind="duplicate").is_empty()
