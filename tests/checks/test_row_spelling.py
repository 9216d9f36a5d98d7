from cellsift.checks import row_spelling
from tests.checks.flagging import suggestions
from tests.checks.places import PLACES

LINKS = [f"https://example.org/{place.lower().replace(' ', '-')}" for place in PLACES]
TABLE = {"site": PLACES, "link": LINKS}


def with_row(site, path):
    return {"site": [*PLACES, site], "link": [*LINKS, f"https://example.org/{path}"]}


def test_a_short_word_is_corrected_by_its_row():
    assert suggestions(row_spelling, with_row("Olso Zoo", "oslo")) == {(324, "site"): "Oslo Zoo"}
    later = {"site": ["Olso Zoo"], "link": ["https://example.org/oslo"]}
    assert suggestions(row_spelling, TABLE, later) == {(0, "site"): "Oslo Zoo"}


def test_a_word_that_the_row_repeats_is_meant():
    assert not suggestions(row_spelling, with_row("Olso Zoo", "oslo/olso"))
