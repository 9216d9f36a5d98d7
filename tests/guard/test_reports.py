"""Reports, each read by what will read it."""

import json

import polars as pl
import pytest

from cellsift import Guard
from cellsift.errors import OutputError, UsageError

HOSTILE = "<img src=x onerror=alert(1)> | *a* `b` [c](d) @e http://f.g \x1b\uffff {0}"


@pytest.fixture(scope="module")
def verdict():
    def batch(at):
        amounts = [10 + (at + n * n) % 23 for n in range(200 + at)]
        return pl.DataFrame({HOSTILE: amounts, "site": "Oslo", "state": ["open"] * len(amounts)})

    broken = batch(5).gather_every(4).with_columns(pl.nth(0) * 1000, state=pl.lit("<b>{x}</b>"))
    return Guard().fit([*map(batch, range(5))]).check(broken)


def test_json_holds_the_incidents(verdict, tmp_path):
    verdict.save(path := tmp_path / "verdict.json")
    report = json.loads(path.read_bytes())
    assert (report["passed"], report["rows"], len(report["history"])) == (False, 52, 5)
    assert report["incidents"] == verdict.incidents.to_dicts()
    assert {each["column"] for each in report["incidents"]} == {None, HOSTILE, "state"}


def test_a_report_replaces_no_input_and_needs_a_known_format(tmp_path):
    pl.DataFrame({"a": range(9)}).write_ndjson(path := tmp_path / "batch.json")
    verdict = Guard().fit(pl.DataFrame({"a": range(10)})).check(path)
    with pytest.raises(OutputError, match="it is an input"):
        verdict.save(path)
    with pytest.raises(UsageError, match=r"\.html, \.md, \.xml or \.json"):
        verdict.save(tmp_path / "verdict.xlsx")


@pytest.mark.tools
def test_junit_has_a_case_for_the_batch_and_for_each_column(verdict, tmp_path):
    from junitparser import JUnitXml

    verdict.save(path := tmp_path / "verdict.xml")
    (suite,) = JUnitXml.fromfile(str(path))
    outcomes = {case.name[:11]: [each.type for each in case.result] for case in suite}
    assert outcomes.pop("state")
    assert outcomes == {"whole batch": ["volume"], "<img src=x ": ["scale"], "site": []}
    assert (suite.tests, suite.failures) == (4, 3)


@pytest.mark.tools
def test_markdown_renders_as_a_table_of_plain_text(verdict, tmp_path):
    from markdown_it import MarkdownIt

    verdict.save(path := tmp_path / "verdict.md")
    html = MarkdownIt().enable("table").render(path.read_text(encoding="utf-8"))
    assert (html.count("<tr>"), html.count("<td>")) == (4, 15)
    assert not any(tag in html for tag in ("<img", "<em>", "<code>", "<a ", "<b>", "@e", "://"))
    assert "&lt;img src=x onerror=alert(1)&gt; | *a* `b` [c](d) @e" in html.replace("<!-- -->", "")


@pytest.mark.browser
def test_the_page_plots_each_incident_against_its_history(
    verdict, tmp_path, page, serious_findings
):
    verdict.save(path := tmp_path / "verdict.html")
    page.goto(path.as_uri())
    assert page.inner_text("#headline") == "Stopped 3 incidents"
    assert page.locator("img, b").count() == 0
    figures = page.locator(".incident svg").all()
    assert [each.locator("circle").count() for each in figures] == [6, 6, 6]
    for figure in figures:
        band, new = (figure.locator(each).bounding_box() for each in (".band", "circle.new"))
        assert not band["y"] <= new["y"] + new["height"] / 2 <= band["y"] + band["height"]
    assert serious_findings() == []
