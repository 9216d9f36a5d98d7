"""What the terminal and a notebook show."""

from dataclasses import replace
from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.reports.summary import top_findings
from cellsift.reports.text import is_abridged, summary_lines
from cellsift.support.terminal import aligned, clip, printable, width
from cellsift.support.wording import chance, percent


def tags_in(html):
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(html)
    return tags


def test_the_summary_has_columns_findings_and_smells(towns):
    lines = summary_lines(towns.findings, top=8, width=100)
    assert lines[:2] == [
        "towns.csv: 250 rows, 3 columns",
        "5 cells flagged (0.67%); threshold 0.5, no labels.",
    ]
    assert lines[4].split() == ["city", "2", "0.8%", "1", "format,", "1", "typo"]
    assert "  row 5, city: 'Dnever' -> 'Denver'  (typo, 0.97)" in lines
    assert "  row 5, zip: 'N/A' -> (empty)  (placeholder, 0.80)" in lines
    assert "  row 9: 'a,whole,line'  (structure, 1.00)" in lines
    assert "  split_value: city and zip" in lines


def test_advice_is_printed_once_for_a_kind_of_smell(towns):
    twice = replace(towns.findings, smells=towns.smells.vstack(towns.smells))
    text = "\n".join(summary_lines(twice, top=8, width=100))
    assert (text.count("split_value: city and zip"), text.count("Join them.")) == (2, 1)
    assert (is_abridged(towns.findings, 8), is_abridged(twice, 8)) == (False, True)


def test_one_widespread_fault_does_not_fill_the_top_findings(make_result):
    errors = [(row, "a", 0.99, "format", None) for row in range(20)] + [(0, "b", 0.6, "typo", None)]
    result = make_result({"a": ["x"] * 20, "b": ["y"] * 20}, errors)
    assert top_findings(result.findings, 3)["column"].to_list() == ["a", "a", "b"]


def test_a_result_shows_itself_briefly(towns):
    assert repr(towns) == (
        "<Result of towns.csv: 250 rows, 3 columns; 5 cells flagged (0.67%), 1 smell>"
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
