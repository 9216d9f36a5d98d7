"""The HTML report, in a real browser."""

from dataclasses import replace

import pytest

from cellsift.reports import page as page_report

pytestmark = pytest.mark.browser


@pytest.fixture
def show(page, tmp_path):
    def show(result):
        result.save(tmp_path / "out.html")
        page.goto((tmp_path / "out.html").as_uri())

    return show


def row_numbers(page):
    return page.locator("#grid tbody th").all_inner_texts()


def test_it_opens_on_the_flagged_rows_and_asks_for_nothing_else(page, show, towns):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show(towns)
    assert len(requests) == 1
    assert page.inner_text("#headline") == "5 cells flagged 0.67% of all"
    assert row_numbers(page) == ["5", "9", "122", "242"]
    assert page.locator("#grid .flagged").count() == 5
    assert "Join them." in page.inner_text("#smells")


def test_a_cell_shows_its_reason_and_its_invisible_characters(page, show, towns):
    show(towns)
    page.locator("#grid .flagged").last.click()
    detail = page.inner_text("#detail")
    for part in ("Row 242, city", "Denver·", "format", "0.70", "No other row has Denver"):
        assert part in detail
    assert "fix leaves it" in detail
    page.click("#grid >> text=Dnever")
    assert "fix makes this change" in page.inner_text("#detail")
    page.locator("#grid .flagged").last.click()
    page.keyboard.press("k")
    assert "Row 122, zip" in page.inner_text("#detail")
    page.click(".dot[title=zip] >> nth=0")
    assert "Row 5, zip" in page.inner_text("#detail")


def test_the_slider_hides_findings_and_uncovers_near_misses(page, show, towns):
    show(towns)
    page.fill("#threshold", "80")
    assert page.inner_text("#headline").startswith("3 cells")
    page.fill("#threshold", "30")
    assert row_numbers(page) == ["5", "9", "11", "122", "242"]
    page.click("#grid >> text=Dover")
    assert "--threshold 0.30" in page.inner_text("#detail")
    page.click("#reset")
    assert page.inner_text("#headline").startswith("5 cells")


def test_filters_by_kind_column_and_text(page, show, towns):
    show(towns)
    page.click(".chip >> text=missing")
    assert row_numbers(page) == ["122"]
    page.click("#reset")
    page.click("#overview >> text=city")
    assert row_numbers(page) == ["5", "242"]
    page.fill("#search", "dNEV")
    assert row_numbers(page) == ["5"]
    page.fill("#search", "nowhere")
    assert "No findings" in page.inner_text("#detail")


def test_the_views_and_the_map_lead_to_any_row(page, show, towns):
    show(towns)
    page.click("#views >> text=Findings")
    assert row_numbers(page) == ["9", "5", "5", "242", "122"]
    page.click("#views >> text=All rows")
    page.click("#next-page")
    assert page.inner_text("#range") == "101–200 of 250 rows"
    page.click(".strip [title='Rows 242 to 244: 1 format']")
    assert page.inner_text("#range") == "201–250 of 250 rows"
    assert "Row 242" in page.inner_text("#detail")


def test_markup_stays_text(page, show, hostile):
    show(hostile)
    for view in ("Findings", "Flagged rows"):
        page.click(f"#views >> text={view}")
        assert "<img src=x onerror='window.hacked = 1'>" in page.text_content("#grid")
    assert page.evaluate("window.hacked") is None
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 2
    assert "{{ 7 * 7 }}" in page.inner_text("#notes")


def test_counts_stay_exact_when_findings_are_left_out(page, show, towns, monkeypatch):
    monkeypatch.setattr(page_report, "LIMITS", replace(page_report.LIMITS, whole_table=100))
    monkeypatch.setattr(page_report, "MOST_FINDINGS", 2)
    show(towns)
    assert page.inner_text("#headline").startswith("5 cells")
    assert row_numbers(page) == ["5", "9"]
    assert "the 2 likeliest of its 4 flagged rows" in page.inner_text("#notes")
    assert not page.is_visible("#views >> text=All rows")


def test_a_clean_table_is_shown_as_it_is(page, show, make_result):
    show(make_result({"note": ["", "x" * 600]}))
    assert page.inner_text("#headline") == "No cells flagged"
    assert row_numbers(page) == ["2", "3"]
    assert "longer than 500 characters" in page.inner_text("#notes")
