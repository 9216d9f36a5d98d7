"""Reasons that rest on other cells: rows with the same key, and rules between columns."""

from collections.abc import Callable, Iterator

import numpy as np

from cellsift.explanation.suspects import Reason, Suspects, show_number
from cellsift.representation.relations.agreement import Agreement
from cellsift.support.arrays import Floats, Ints
from cellsift.support.wording import counted, percent, quote

Sentences = Callable[[Suspects, Agreement, Ints], list[str]]


def _by_dependency(which: str, sentences: Sentences) -> Callable[[Suspects], list[str]]:
    def say(s: Suspects) -> list[str]:
        said = np.empty(len(s.rows), object)
        for number in np.unique(s[which]):
            cells = np.flatnonzero(s[which] == number)
            some = s.take(cells)
            said[cells] = sentences(some, s.batch.peers.agreements[number], some[f"{which}_claim"])
        return said.tolist()

    return say


def _peers_have(s: Suspects, agreement: Agreement, claims: Ints) -> list[str]:
    header = s.headers[agreement.dependency.column]
    rivals = agreement.texts.gather(agreement.rivals[claims]).to_list()
    counts = agreement.rival_rows[claims].astype(np.intp).tolist()
    return [
        f"{counted(count, 'other row')} with {key} {'has' if count == 1 else 'have'} "
        f"{header} {quote(rival)}"
        for count, key, rival in zip(counts, s.keys(agreement.dependency.keys), rivals, strict=True)
    ]


def _key_does_not_fit(s: Suspects, agreement: Agreement, claims: Ints) -> list[str]:
    own = s.texts(agreement.dependency.column)
    return [
        f"{peers}, but this row has {quote(text) if text else 'none'}"
        for peers, text in zip(_peers_have(s, agreement, claims), own, strict=True)
    ]


def _conflict(s: Suspects) -> Floats:
    return np.minimum(s["conflict"] * (1.1 + 0.05 * s["log_peers"]), 1.25)


def _misspelt_peer(s: Suspects) -> Floats:
    is_text = (s["is_number"] == 0) & (s["is_date"] == 0)
    return (_conflict(s) + 1e-3) * (s["rival_likeness"] >= 0.6) * (s["value_rarity"] < -1) * is_text


def _reformatted_peer(s: Suspects) -> Floats:
    is_unusual = (s["pattern_rarity"] < np.log(0.05)) * s["has_digit"] * (1 - s["same_length"])
    return (_conflict(s) + 2e-3) * (s["rival_likeness"] >= 0.6) * is_unusual


def _not_quoted(s: Suspects) -> Iterator[str]:
    for row, number in zip(s.rows.tolist(), s["quote"].tolist(), strict=True):
        rule = s.batch.evidence.quotes[number]
        part, whole = (quote(s.batch.cells.item(row, at)) for at in (rule.part, rule.whole))
        yield (
            f"{s.headers[rule.whole]} holds {s.headers[rule.part]} in {s.rule_count(rule)}, "
            f"but here {part} is not in {whole}"
        )


def _arithmetic(s: Suspects) -> list[str]:
    said = np.empty(len(s.rows), object)
    # The formula that gives this column comes last, so it has the last word.
    for formula in sorted(s.batch.evidence.formulas, key=lambda each: each.column == s.at):
        if s.at not in (formula.column, *formula.operands):
            continue
        result = s.batch.columns[formula.column]
        rule = formula.form.text.format(*(s.headers[at] for at in formula.operands))
        expected, actual = result.context["expected"][s.rows], s.texts(formula.column)
        for cell in np.flatnonzero(result.context["wrong_result"][s.rows]):
            number = round(expected[cell], 6 if formula.decimals is None else formula.decimals)
            said[cell] = (
                f"{s.headers[formula.column]} = {rule} in {s.rule_count(formula)}, but here that "
                f"gives {show_number(number, result.holds_dates)}, not {quote(actual[cell])}"
            )
    return said.tolist()


def _out_of_order(s: Suspects) -> list[str]:
    said = np.empty(len(s.rows), object)
    for order in sorted(s.batch.evidence.orders, key=lambda each: each.obeying / each.tested):
        if s.at not in (order.lesser, order.greater):
            continue
        lesser, greater = (
            s.batch.columns[at].numbers[s.rows] for at in (order.lesser, order.greater)
        )
        firsts, seconds = s.texts(order.lesser), s.texts(order.greater)
        relation = "on or after" if order.dates else "at least"
        for cell in np.flatnonzero(lesser > greater):
            said[cell] = (
                f"{s.headers[order.greater]} is {relation} {s.headers[order.lesser]} in "
                f"{s.rule_count(order)}, but here {quote(seconds[cell])} is "
                f"{'before' if order.dates else 'less than'} {quote(firsts[cell])}"
            )
    return said.tolist()


def _order_strength(s: Suspects) -> Floats:
    dates, numbers = s["too_early"] + s["too_late"], s["too_small"] + s["too_large"]
    return np.minimum(1.3 * dates + 0.6 * numbers, 1.1)


def _off_trend(s: Suspects) -> Iterator[str]:
    (trend,) = (each for each in s.batch.evidence.trends if each.column == s.at)
    for (text, level, dated), key in zip(
        s.each("trend_level", "is_date"), s.keys([trend.guide]), strict=True
    ):
        about = show_number(level if dated else float(f"{level:.6g}"), dated)
        yield f"rows near {key} have {s.header} about {about}, not {quote(text)}"


def _repeated(s: Suspects) -> Iterator[str]:
    (key,) = (each for each in s.batch.evidence.keys if each.column == s.at)
    share = percent(np.floor(1000 * key.unique_share) / 1000)
    for text, holders in s.each("holders"):
        yield (
            f"{quote(text)} is in {holders:,} rows, though {s.header} is otherwise unique "
            f"({share} of its values are different)"
        )


_FROM_PEERS = _by_dependency("witness", _peers_have)

ROW_REASONS = (
    Reason("missing", lambda s: s["is_empty"] * (s["conflict"] > 0.1) * 1.6, _FROM_PEERS),
    Reason("conflict", _conflict, _FROM_PEERS),
    Reason("typo", _misspelt_peer, _FROM_PEERS),
    Reason("format", _reformatted_peer, _FROM_PEERS),
    Reason(
        "conflict", lambda s: np.minimum(1.5 * (s["not_quoted"] + s["misquotes"]), 0.9), _not_quoted
    ),
    Reason(
        "conflict", lambda s: 0.7 * s["worst_break"], _by_dependency("broken", _key_does_not_fit)
    ),
    Reason("conflict", lambda s: 1.2 * (s["wrong_result"] > 0), _arithmetic),
    Reason("conflict", lambda s: 0.7 * (s["wrong_operand"] > 0), _arithmetic),
    Reason("conflict", _order_strength, _out_of_order),
    Reason("outlier", lambda s: np.clip(0.35 * (s["off_trend"] - 1), 0, 0.9), _off_trend),
    Reason("duplicate", lambda s: 0.85 * s["repeated"], _repeated),
)
