"""Every change of form keeps the value, as readers that share no code with the product see it."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from fractions import Fraction
from random import Random

import polars as pl
import pytest

from cellsift.profile.column import ColumnProfile
from cellsift.profile.meaning import keeps_meaning

AMOUNT_FORMS = {
    "plain": lambda size: f"{size:.2f}",
    "bare": lambda size: f"{size:.2f}".rstrip("0").rstrip("."),
    "grouped": lambda size: f"{size:,.2f}",
    "comma": lambda size: f"{size:.2f}".replace(".", ","),
    "german": lambda size: f"{size:,.2f}".translate(str.maketrans(".,", ",.")),
}
UNITS = ("#", "$#", "# $", "€#", "# mg", "#mg", "# mcg", "# Mg", "#%", "<#")
SIGNS = ("-#", "−#", "(#)", "#-")
DATE_FORMS = ("%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%y", "%b %d, %Y", "%d %B %Y", "%Y%m%d")


def amount_in(text):
    """For texts with at most two decimals."""
    whole, cents = re.search(r"(\d[\d.,]*?)(?:[.,](\d\d?))?(?![\d.,])", text).groups("")
    size = int(re.sub(r"\D", "", whole)) + Fraction(int(cents.ljust(2, "0")), 100)
    return -size if re.search(r"[-−(]", text) else size, re.sub(r"[-−()\d., ]", "", text)


def written(rng, size, form=None, unit=None, sign=None):
    text = (unit or rng.choice(UNITS)).replace(
        "#", AMOUNT_FORMS[form or rng.choice([*AMOUNT_FORMS])](abs(size))
    )
    return (sign or rng.choice(SIGNS)).replace("#", text) if size < 0 else text


@pytest.mark.parametrize("seed", range(8))
def test_what_fix_applies_to_an_amount_keeps_its_number_and_unit(bench, seed):
    rng = Random(seed)
    style = rng.choice([*AMOUNT_FORMS]), rng.choice(UNITS[:5]), rng.choice(SIGNS)
    sizes = [
        rng.choice((1, 1, -1)) * rng.randrange(10 ** rng.randint(2, 6)) / 100 for _ in range(400)
    ]
    odd = [written(rng, size, unit=rng.choice((None, style[1]))) for size in sizes[:80]]
    values = odd + [written(rng, size, *style) for size in sizes[80:]]
    # The user mends one cell's form and another's value.
    corrections = {0: written(rng, sizes[0], "bare", style[1]), 1: written(rng, -sizes[1], *style)}
    values[0] = written(rng, sizes[0], "grouped", style[1])
    table = bench(values, corrections if seed % 2 else {})
    found = table.repairer.suggest(table.suspects(range(2, 400)), table.cells)
    changes = [
        (old, new) for old, (new, _, safe, *_) in zip(values[2:], found.rows(), strict=True) if safe
    ]
    assert changes
    assert [pair for pair in changes if amount_in(pair[0]) != amount_in(pair[1])] == []


@pytest.mark.parametrize("form", DATE_FORMS)
def test_what_fix_applies_to_a_date_keeps_its_day(bench, form):
    rng = Random(form)
    days = [date(2015, 1, 1) + timedelta(rng.randrange(3000)) for _ in range(400)]
    days[:5] = [day.replace(year=day.year - 100, day=20) for day in days[:5]]
    odd = [day.strftime(rng.choice([f for f in DATE_FORMS if "%y" not in f])) for day in days[:80]]
    table = bench(odd + [day.strftime(form) for day in days[80:]])
    found = table.repairer.suggest(table.suspects(range(400)), table.cells)
    changes = [
        (day, new) for day, (new, _, safe, *_) in zip(days, found.rows(), strict=True) if safe
    ]
    assert len(changes) > 20
    assert [(day, new) for day, new in changes if datetime.strptime(new, form).date() != day] == []


@pytest.mark.parametrize("seed", range(4))
def test_no_slip_in_an_amount_or_a_date_passes_for_a_change_of_form(seed):
    rng = Random(seed)
    amounts = [written(rng, rng.randrange(-9999, 999999) / 100, "plain") for _ in range(150)]
    days = [f"{date(2015, 1, 1) + timedelta(rng.randrange(3000)):%m/%d/%Y}" for _ in range(150)]
    for values, read in ((amounts, amount_in), (days, lambda t: datetime.strptime(t, "%m/%d/%Y"))):
        column, differing = ColumnProfile("value", 0, pl.Series(values)), 0
        for new in values:
            at = rng.randrange(len(new))
            old = new[:at] + rng.choice(["", *"0159"]) + new[at + rng.randrange(2) :]
            with suppress(ValueError, AttributeError):
                if read(old) != read(new) and not re.search(r"\.\d{3}", old):
                    differing += 1
                    assert not keeps_meaning(old, new, column), (old, new)
        assert differing > 20


@pytest.mark.parametrize("codec", ["cp1252", "latin-1"])
@pytest.mark.parametrize("text", ["Zoë’s café", "Москва", "5 €"])
def test_misread_text_says_what_it_said_before(text, codec):
    # Windows reads the five bytes that cp1252 leaves undefined as control characters.
    garbled = "".join(bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in text.encode())
    column = ColumnProfile("name", 0, pl.Series([garbled, "Oslo"]))
    assert keeps_meaning(garbled, text, column)
    assert not keeps_meaning(text, garbled, column)
