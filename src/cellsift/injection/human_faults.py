"""Faults that maintainers of real tables make and later correct: a slip in a cell or two."""

from collections.abc import Iterator, Sequence
from random import Random

from cellsift.injection import slips
from cellsift.injection.clean_table import CleanTable, Edit, Fault
from cellsift.profile.content import WORDS, Content

_FIXED_FORMS = {Content.EMAIL, Content.URL, Content.PHONE, Content.POSTCODE, Content.CHECKED_CODE}


def _slip_in(pattern: str, share: float, ways: Sequence[tuple[slips.Slip, float]]) -> Fault:
    """Slips in a column of which more than `share` of the values match `pattern`."""

    def fault(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
        if columns := table.matching(pattern, share):
            yield from table.edit(rng, [rng.choice(columns)], slips.editor(rng, ways))

    return fault


whitespace = _slip_in(r"\pL", 0.3, slips.WHITESPACE)
stray_text = _slip_in(r"\D", 0.5, slips.STRAY_TEXT)
misdecoded = _slip_in(r"[^\x00-\x7F]|&", 0, slips.MISDECODINGS)


def malformed(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """An address, a phone number or a code that has lost its form."""
    coded = {*table.holding({Content.ID, Content.CODE})} & {*table.matching(r"\d{4}", 0.7)}
    if columns := table.holding(_FIXED_FORMS) * 3 + sorted(coded):
        yield from table.edit(rng, [rng.choice(columns)], slips.editor(rng, slips.MALFORMATIONS))


def misspelling(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if columns := table.holding(WORDS):
        yield from table.edit(rng, [rng.choice(columns)], slips.editor(rng, slips.MISSPELLINGS))


def variant(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """Another way to write a name that other rows keep, without which nothing would show."""
    names = [table.columns[at] for at in table.holding(WORDS)]
    if repeating := [each for each in names if (each.counts[each.is_real] > 2).any()]:
        chosen = rng.choice(repeating)
        spare = dict(zip(chosen.values, ((chosen.counts - 1) // 2).tolist(), strict=True))
        rewrite = slips.editor(rng, slips.VARIANTS)

        def vary(text: str) -> str:
            if not spare.get(text):
                return text
            other = rewrite(text)
            spare[text] -= other != text
            return other

        yield from table.edit(rng, [chosen.at], vary)


def misplaced(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """A value typed in the column beside its own, or two neighbours that change places."""
    if table.width < 2:
        return
    other = rng.choice([at for at in (column - 1, column + 1) if 0 <= at < table.width])
    exchanged = rng.random() < 0.5
    for row in table.shuffled_rows(rng):
        own, stray = table.cells[column][row], table.cells[other][row]
        if stray and stray != own:
            yield [(row, column, stray), *([(row, other, own)] if exchanged and own else [])]
