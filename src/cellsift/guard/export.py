"""Which of a detector's rules another tool can hold a table to."""

from collections.abc import Iterator
from typing import Any

from cellsift.checks.formula import Formula
from cellsift.checks.orders import Ordered
from cellsift.checks.rule import Rule
from cellsift.detector import Detector
from cellsift.errors import CellsiftError
from cellsift.rules.kinds import STATED_KINDS
from cellsift.rules.kinds.base import StatedRule
from cellsift.rules.reading import statement_from
from cellsift.rules.stated import StatedRules, stated_rule
from cellsift.rules.writing import worth_listing

_OPERATORS = str.maketrans("×÷−", "*/-")


def exact_rules(detector: Detector) -> Iterator[tuple[str, StatedRule]]:
    """The stated rules, and the learned ones that every fitted row obeys; each with its words."""
    model, pipeline = detector.model, detector.model.pipeline
    ignored = detector.ignore
    yield from ((x.sentence(), x) for x in model.stated.rules if x.column.name not in ignored)
    judged = [rule for rule in pipeline.rules if rule.column.name not in ignored]
    for rule in worth_listing(judged, model.table.cells.columns):
        record = _as_stated(rule)
        if record["kind"] not in STATED_KINDS:
            continue
        try:
            statement = statement_from(record, "")
            assert statement is not None
            exact = stated_rule(statement, pipeline.profile)
            breaks = StatedRules((exact,)).counted_in(pipeline.table).breaks(pipeline.table)
        except CellsiftError:
            continue  # Such as a formula on dates, which SQL has no words for.
        if breaks.is_empty():
            yield rule.sentence(), exact


def _as_stated(rule: Rule) -> dict[str, Any]:
    """As it would stand in a rules file."""
    record, parameters = {"column": rule.column.name}, rule.parameters()
    own, others = _name(rule.column.name), [*map(_name, rule.keys)]
    if isinstance(rule, Formula):
        # The result may have been rounded either way.
        leeway = f"{1.001 * 10.0 ** -(6 if rule.decimals is None else rule.decimals):.12f}"
        formula = rule.form.text.translate(_OPERATORS).format(*others)
        holds = f"abs({own} - ({formula})) <= {leeway.rstrip('0')}"
        return record | {"kind": "expression", "holds": holds}
    if isinstance(rule, Ordered):
        holds = f"{own} {'<=' if 'at_most' in parameters else '>='} {others[0]}"
        return record | {"kind": "expression", "holds": holds}
    if "regex" in parameters:
        return record | {"kind": "pattern", "regex": parameters["regex"]}
    if rule.kind == "not_negative":
        return record | {"kind": "range", "min": 0}
    return record | {"kind": rule.kind} | ({"keys": [*rule.keys]} if rule.keys else {}) | parameters


def _name(header: str) -> str:
    return '"' + header.replace('"', '""') + '"'
