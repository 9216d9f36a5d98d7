"""What the terminal and a notebook show."""

from dataclasses import replace
from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.reports.text import is_abridged, summary_lines
from cellsift.support.terminal import aligned, clip, printable, width
from cellsift.support.wording import chance, percent


def tags_in(html):
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(html)
    return tags


def test_the_summary_leads_with_problems(towns):
    lines = summary_lines(towns.findings, top=8, width=100)
    assert lines[:5] == [
        "towns.csv: 250 rows, 3 columns",
        "4 cells and 1 broken row flagged (0.93%); threshold 0.5, no labels.",
        "5 problems: 1 mended by fix (1 cell), 2 waiting for approval (2 cells), "
        "2 with no repair (2 cells).",
        "",
        "Problems (5 of 5)",
    ]
    assert lines[5:8] == [
        f"  {towns.problems['problem'][0]}  zip: 1 cell, repair proposed  (placeholder, 0.80)",
        "      No other row has N/A",
        "      row 5: 'N/A' -> (empty)",
    ]
    assert "      row 9: 'a,whole,line'" in lines
    assert ["city", "2", "0.8%", "1", "format,", "1", "typo"] in [line.split() for line in lines]
    assert "  split_value: city and zip" in lines


def test_advice_is_printed_once_for_a_kind_of_smell(towns):
    twice = replace(towns.findings, smells=towns.smells.vstack(towns.smells))
    text = "\n".join(summary_lines(twice, top=8, width=100))
    assert (text.count("split_value: city and zip"), text.count("Join them.")) == (2, 1)
    assert (is_abridged(towns.findings, 8), is_abridged(twice, 8)) == (False, True)


def test_the_summary_says_what_was_skipped(make_result):
    result = make_result({"a": ["x"], "b": ["y"]}, skipped=("b",), skipped_kinds=("typo", "other"))
    lines = summary_lines(result.findings, top=8, width=100)
    assert "Skipped: the column b; the kinds typo and other." in lines


def test_a_result_shows_itself_briefly(towns):
    assert repr(towns) == (
        "<Result of towns.csv: 250 rows, 3 columns; "
        "4 cells and 1 broken row flagged (0.93%), 1 smell>"
    )
    assert "No other row has Dnever" in towns._repr_html_()


def test_markup_stays_text_in_a_notebook(towns, hostile):
    assert tags_in(hostile._repr_html_()) - tags_in(towns._repr_html_()) == {"em"}


def test_probabilities_have_the_tables_shape(hostile):
    assert hostile.probabilities.columns == hostile.findings.table.cells.columns
    assert (hostile.probabilities.to_numpy() == hostile.findings.probabilities).all()


def test_controls_are_shown_and_scripts_are_kept():
    assert printable("a\x1b[2J\n\x9b\u202e") == r"a\x1b[2J\n\x9b\u202e"
    assert printable("Zoë 北京 می\u200cروم") == "Zoë 北京 می\u200cروم"
    assert aligned([["北京", "1"], ["Ely", "22"]], right=[1]) == ["北京   1", "Ely   22"]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.text(), st.integers(4, 30))
def test_clipped_text_fits_and_holds_no_control(text, limit):
    clipped = clip(text, limit)
    assert width(clipped) <= limit
    assert not any(ord(char) < 32 or 127 <= ord(char) < 160 for char in clipped)


def test_only_a_labelled_cell_reads_as_certain():
    assert [chance(each) for each in (0.29, 0.9999, 1)] == ["0.29", "0.99", "1.00"]


def test_a_small_share_never_reads_as_zero():
    shares = [0, 1e-7, 0.000012, 0.0072, 0.125, 1]
    expected = ["0%", "under 0.001%", "0.0012%", "0.72%", "12.5%", "100%"]
    assert [percent(share) for share in shares] == expected
