"""Signs that rest on the user's labels, on the sources' records, or on the rest of the row."""

from collections.abc import Callable, Iterator

import numpy as np

from cellsift.checks.sources import outvoted
from cellsift.classification.cases import FIRST_MARK_BIT, MARKS, TRAIT, TRAITS
from cellsift.classification.table_fit import Hypotheses
from cellsift.explanation.suspects import Suspects
from cellsift.signs.sign import Sign
from cellsift.support.arrays import Floats, Ints
from cellsift.support.wording import counted, quote
from cellsift.values.texts import PUNCTUATION

_CLASSES = ("", "a digit", "a small letter", "a capital", "a space", "a special symbol")
_SYMBOLS = dict(enumerate((*_CLASSES, *map(repr, PUNCTUATION))))
_MARKS = (
    *("are empty", "are placeholders", "are garbled", "are whole numbers", "are negative"),
    *("are written with characters beyond ASCII", "are written with a doubled space or symbol"),
)
assert len(_MARKS) == len(MARKS)
_SHARED = {
    "value": "have this value",
    "source": "come from this source",
    "group": "have this row's key",
    "witness": "disagree with rows that share their key",
    "breach": "do not fit the same other cell of their row",
    "rule": "break the same rule",
    "oddity": "are odd in this way",
    "embedding": "are close to it in meaning",
}
_ORDINALS = {"slot0": "first", "slot1": "second", "slot2": "third"}


def _describe(hypotheses: Hypotheses, which: int, text: str) -> str:
    """What the cells that a hypothesis covers have in common; `text` is one of them."""
    trait, bits, low, high, negated = (field[which].item() for field in vars(hypotheses).values())
    name = TRAITS[trait]
    if name == "symbols" and bits.bit_count() <= 2:
        bit = (bits if low else bits & ~(1 << FIRST_MARK_BIT)).bit_length() - 1
        if bit < 0:
            return "are filled"
        if bit >= FIRST_MARK_BIT:
            return _MARKS[bit - FIRST_MARK_BIT].replace("are", "are" if low else "are not", 1)
        return f"{'hold' if low else 'lack'} {_SYMBOLS[bit]}"
    if negated:
        return "differ in form from a cell labelled right"
    if name in _ORDINALS:
        limit = f"up to {high - 1:,}" if low == 1 else f"of {low - 1:,} or more"
        return f"have a {_ORDINALS[name]} number {limit}"
    if name == "length":
        return f"have {f'at most {high}' if low == 1 else f'at least {low}'} characters"
    if name == "count":
        limit = f"at most {counted(high, 'row')}" if low == 1 else f"{low:,} rows or more"
        return f"have a value that is in {limit}"
    if name == "number":
        return f"are as {'low' if low == 1 else 'high'} as this one or nearly"
    ends = {"prefix": f"begin with '{text[:2]}'", "suffix": f"end in '{text[-2:]}'"}
    return (_SHARED | ends).get(name, f"are written like {quote(text)}")


def _best_hypotheses(s: Suspects) -> tuple[Ints, Floats]:
    """For each cell, the likeliest hypothesis that covers it, and how well labels bear it out."""
    fit = s.label_evidence.fits.get(s.at) if s.label_evidence else None
    if fit is None:
        return np.zeros(len(s.rows), np.intp), np.zeros(len(s.rows))
    covered = fit.hypotheses.cover(s.cases.traits)
    covered &= (fit.wrong_covered > fit.right_covered)[:, None]
    best = covered.argmax(axis=0)
    trust = fit.wrong_covered[best] / (fit.wrong_covered[best] + fit.right_covered[best] + 0.7)
    return best, trust * covered.any(axis=0) * (1 - s.cases.priors)


def _like_labelled(s: Suspects) -> Iterator[str]:
    assert s.label_evidence
    fit = s.label_evidence.fits[s.at]
    for (text,), which in zip(s.each(), _best_hypotheses(s)[0].tolist(), strict=True):
        wrong, right = int(fit.wrong_covered[which]), int(fit.right_covered[which])
        yield (
            f"like this one, {counted(wrong + right, 'labelled cell')} of {s.header} "
            f"{_describe(fit.hypotheses, which, text)}, and {wrong:,} of them "
            f"{'is' if wrong == 1 else 'are'} wrong"
        )


def _like_labels(kind: str, scale: float, applies: Callable[[Suspects], np.ndarray]) -> Sign:
    return Sign(
        "like_labelled", kind, lambda s: scale * applies(s) * _best_hypotheses(s)[1], _like_labelled
    )


def _outvoted_strength(s: Suspects) -> Floats:
    vote = s.label_evidence.votes(s.batch.peers).get(s.at) if s.label_evidence else None
    if vote is None:
        return np.zeros(len(s.rows))
    claims = s["claim"]
    return 1.3 * (vote.shares[vote.rivals[claims]] > vote.shares[claims])


def _trusted(s: Suspects) -> list[tuple[str, str]]:
    assert s.label_evidence
    vote = s.label_evidence.votes(s.batch.peers)[s.at]
    agreement = s.batch.peers.first_agreements[s.at]
    return [*outvoted(agreement, vote.rivals[s["claim"]], s.batch.columns, s.rows)]


def _outvoted(s: Suspects) -> Iterator[str]:
    return (f"{reason}, and they are right more often" for reason, _ in _trusted(s))


def _same_as_labelled(s: Suspects) -> Ints:
    """How many cells with the same text, in any column, were labelled wrong."""
    if s.label_evidence is None or not s.label_evidence.wrong.any():
        return np.zeros(len(s.rows), np.intp)
    wrong = np.sort(s.label_evidence.labelled.traits[TRAIT["value"], s.label_evidence.wrong])
    hashes = s.column.hashes[s.rows]
    return np.searchsorted(wrong, hashes, "right") - np.searchsorted(wrong, hashes)


def _same_text(s: Suspects) -> Iterator[str]:
    for (text,), count in zip(s.each(), _same_as_labelled(s).tolist(), strict=True):
        yield f"{quote(text)} was labelled wrong in {counted(count, 'other cell')}"


def _company(s: Suspects) -> Floats:
    if s.label_evidence is None:
        return np.zeros(len(s.rows))
    return np.expm1(s.cases.feature("row_expected"))


def _bad_company(s: Suspects) -> Iterator[str]:
    for count in np.rint(_company(s)).astype(np.intp).tolist():
        yield f"about {count} other cells in this row look wrong, as if it came from elsewhere"


LABEL_SIGNS = (
    _like_labels("other", 1.0, lambda s: s["is_empty"] == 0),
    _like_labels("format", 1.01, lambda s: (s["is_empty"] == 0) * (s["has_digit"] > 0)),
    _like_labels("missing", 3.0, lambda s: s["is_empty"]),
    _like_labels("placeholder", 3.0, lambda s: s["is_placeholder"]),
    Sign(
        "sources_agree",
        "conflict",
        _outvoted_strength,
        _outvoted,
        lambda s: (text for _, text in _trusted(s)),
    ),
    Sign("labelled_value", "other", lambda s: 0.3 * (_same_as_labelled(s) > 0), _same_text),
    Sign("odd_row", "other", lambda s: 0.25 * (_company(s) >= 1.5), _bad_company),
)
