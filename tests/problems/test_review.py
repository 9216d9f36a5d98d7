"""Grouping and decisions on made-up flagged cells, apart from any detector."""

import json

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.problems.deciding import decide
from cellsift.problems.flags import FLAG_SCHEMA, Flags
from cellsift.problems.review import Review
from cellsift.storage.decision_records import decision_from, decision_record
from cellsift.tables.table import Table

USUAL = {"probability": 0.9, "kind": "format", "reason": "why", "confidence": 0.99, "safe": False}


def flags_of(texts, flagged, first_id=0, header="size"):
    """`flagged` gives, by row, what sets a cell apart from `USUAL`."""
    ids = [str(first_id + row) for row in range(len(texts))]
    table = Table(pl.DataFrame({"id": ids, header: texts}), np.arange(len(texts)))
    cells = [
        {"row": row, "column": header, "value": texts[row], **USUAL, **traits}
        for row, traits in flagged.items()
    ]
    return Flags(table, pl.DataFrame(cells, FLAG_SCHEMA))


def decided(flags, row, approved=True, **options):
    review = Review(flags, {})
    problem = review.cells.filter(row=row)["problem"].item()
    return {problem: decide(review, problem, approved, **options)}


def applied(flags, decisions):
    return dict(Review(flags, decisions).cells.filter("safe")["row", "suggestion"].rows())


def test_sure_and_unsure_suggestions_part_and_the_greater_gain_leads():
    sure, unsure = {"suggestion": "a"}, {"suggestion": "a", "confidence": 0.3}
    safe = {"suggestion": "a", "safe": True}
    flagged = dict(enumerate([sure] * 2 + [unsure] * 3 + [{}] + [safe] * 9))
    problems = Review(flags_of(["x"] * 15, flagged), {}).problems
    expected = [(2, "proposed"), (3, "proposed"), (1, "none"), (9, "applied")]
    assert problems["cells", "repair"].rows() == expected


def test_a_names_variants_go_together_and_so_does_a_rewrite_across_names():
    texts = ["ELY", "E.ly", "Ely ", "Rye ", "RYE"]
    names, rewrites = ["Ely", "Ely", "Ely", "Rye", "Rye"], ["case", None, "trim", "trim", "case"]
    flagged = {
        row: {"suggestion": name, "cause": name, "rule": "variants\tsize", "rewrite": rewrite}
        for row, (name, rewrite) in enumerate(zip(names, rewrites, strict=True))
    }
    review = Review(flags_of(texts, flagged), {})
    assert sorted(review.cells.group_by("problem").agg("row")["row"].to_list()) == [
        [0, 1],
        [2, 3],
        [4],
    ]
    assert {
        "2 values of size are other spellings of 'Ely', such as 'ELY'",
        "2 values of size end in a space, such as 'Ely '",
    } < set(review.problems["reason"])


def test_an_approved_rewrite_applies_to_new_values_and_a_guess_does_not():
    for rewrite, expected in (("drop ' oz'", {0: "24"}), (None, {})):
        first = flags_of(["12 oz", "5"], {0: {"suggestion": "12", "rewrite": rewrite}})
        later = flags_of(["24 oz", "5"], {0: {"suggestion": "24", "rewrite": rewrite}}, 10)
        assert applied(later, decided(first, 0)) == expected


def test_a_typed_repair_approves_no_rewrite():
    first = flags_of(["12 oz"], {0: {"suggestion": "12", "rewrite": "drop"}})
    later = flags_of(["24 oz", "12 oz"], {0: {"suggestion": "24", "rewrite": "drop"}}, 10)
    assert applied(later, decided(first, 0, repair="340")) == {1: "340"}


def test_a_text_that_is_right_elsewhere_is_changed_in_its_own_row_alone():
    flags = flags_of(["Ely", "Ely", ""], {0: {"suggestion": "Rye"}})
    assert applied(flags, decided(flags, 0)) == {0: "Rye"}


def test_the_surviving_spelling_settles_the_names_other_problems_too():
    flagged = {0: {"suggestion": "Acme"}, 1: {"suggestion": "Acme", "safe": True}}
    flags = flags_of(["Acme Inc", "ACME", "Acme", "Acme", "Zed"], flagged)
    assert applied(flags, decided(flags, 0, spelling="Acme Inc")) == dict.fromkeys(
        [1, 2, 3], "Acme Inc"
    )


def test_a_filled_blank_fills_no_other():
    fill = {"suggestion": "MN", "kind": "missing"}
    decisions = decided(flags_of([""], {0: fill}), 0)
    assert applied(flags_of([""], {0: fill}, 10), decisions) == {}


CELLS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["typo", "conflict", "missing"]),
        "suggestion": st.sampled_from([None, "", "new", "other"]),
        "rewrite": st.sampled_from([None, "trim"]),
        "safe": st.booleans(),
    }
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    texts=st.lists(st.sampled_from(["", " ", "a", "b", "^.*$"]), min_size=8, max_size=8),
    flagged=st.dictionaries(st.integers(0, 7), CELLS, min_size=1),
    steps=st.lists(st.tuples(st.integers(0, 9), st.booleans(), st.booleans()), max_size=3),
)
def test_a_decision_settles_its_own_cells_and_no_others(texts, flagged, steps):
    for row, cell in flagged.items():
        cell["suggestion"] = None if cell["suggestion"] == texts[row] else cell["suggestion"]
        cell["safe"] &= cell["suggestion"] is not None
    flags, decisions = flags_of(texts, flagged, header="^.*$"), {}
    for place, approved, leaves_one in steps:
        before = Review(flags, decisions)
        if (waiting := before.problems.filter(approved=False)).is_empty():
            break
        problem = waiting["problem"][place % waiting.height]
        rows = before.cells.filter(problem=problem)["row"].to_list()
        out = [rows.pop()] if leaves_one and len(rows) > 1 else []
        decision = decide(before, problem, approved, leave_out=out)
        assert decision_from(json.loads(json.dumps(decision_record(decision)))) == decision
        decisions = decisions | {problem: decision}
        after = Review(flags, decisions)
        settled = after.cells if approved else after.cleared
        assert sorted(settled.filter(problem=problem)["row"]) == sorted(rows)
        assert not after.cells.filter(pl.col("row").is_in(out))["safe"].any()
        others, kept = ~pl.col("row").is_in([*rows, *out]), ["row", "problem", "safe", "suggestion"]
        assert sorted(after.cells.filter(others)[kept].rows()) == sorted(
            before.cells.filter(others)[kept].rows()
        )
