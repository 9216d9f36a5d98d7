"""The HTML report, in a real browser."""

import io
from dataclasses import replace

import pytest

import cellsift
from cellsift.findings.findings import ERROR_KINDS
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
    headline = "5 problems, 4 cells and 1 broken row flagged 0.93% of all"
    assert page.inner_text("#headline") == headline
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
    assert "2 cells and 1 broken row" in page.inner_text("#headline")
    page.fill("#threshold", "30")
    assert row_numbers(page) == ["5", "9", "11", "122", "242"]
    page.click("#grid >> text=Dover")
    assert "--threshold 0.30" in page.inner_text("#detail")
    page.click("#reset")
    assert "4 cells and 1 broken row" in page.inner_text("#headline")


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
    monkeypatch.setattr(page_report, "MOST_FINDINGS", 3)
    show(towns)
    assert "4 cells and 1 broken row" in page.inner_text("#headline")
    assert row_numbers(page) == ["5", "9"]
    assert "the 2 likeliest of its 4 flagged rows" in page.inner_text("#notes")
    assert not page.is_visible("#views >> text=All rows")


def test_a_clean_table_is_shown_as_it_is(page, show, make_result):
    show(make_result({"note": ["", "x" * 600]}))
    assert page.inner_text("#headline") == "No cells flagged"
    assert row_numbers(page) == ["2", "3"]
    assert "longer than 500 characters" in page.inner_text("#notes")


@pytest.fixture
def wide(make_result):
    """300 rows of 30 columns, with a finding in every other row, spread over the columns."""
    columns = {f"column {at}": [f"value {at}"] * 300 for at in range(30)}
    errors = []
    for row in range(0, 300, 2):
        name = f"column {row // 2 % 30}"
        errors.append((row, name, 0.8, "typo", columns[name][row]))
        columns[name][row] = f"wrong{row:03}"
    return make_result(columns, errors)


def test_it_leads_with_the_problems(page, show, towns):
    show(towns)
    problems = page.locator("#problem-list > li")
    assert problems.locator(".sentence").count() == towns.problems.height
    assert problems.locator(".kind").all_inner_texts() == towns.problems["kind"].to_list()
    assert problems.first.bounding_box()["y"] < page.locator("#overview").bounding_box()["y"]
    spaced = problems.filter(has_text="format")
    assert spaced.locator("del").all_inner_texts() == ["·"]
    assert f"--approve {towns.problems.filter(kind='format')['problem'][0]}" in spaced.inner_text()
    spaced.get_by_text("Show cells").click()
    assert row_numbers(page) == ["242"]


def test_every_problem_can_be_reached(page, show, wide):
    show(wide)
    page.get_by_text("Show 24 more problems").click()
    assert page.locator("#problem-list > li").count() == 30


def test_skipped_and_filtered_columns_are_not_called_clean(page, show, towns, orders):
    show(towns)
    assert page.inner_text("#overview-rest") == "Nothing is flagged in 1 other column."
    page.click(".chip >> text=missing")
    assert page.inner_text("#overview-rest") == (
        "The filters hide the findings of 2 columns. Nothing is flagged in 1 other column."
    )
    assert "Filtered by missing" in page.inner_text("#filtered")
    page.click("#views >> text=All rows")
    page.click("#previous-page")
    assert "Dnever" in page.locator("#grid .filtered").all_inner_texts()

    result = cellsift.scan(orders, ignore=["city", "typo"])
    show(result)
    rest = page.inner_text("#overview-rest")
    assert "Skipped, so not checked: city. Kinds of error left out of this scan: typo." in rest
    assert f"in {14 - result.errors['column'].n_unique()} other column" in rest


def test_search_finds_every_part_of_a_finding_and_moves_the_counts(page, show, towns):
    show(towns)
    for wanted, rows, cells in [
        ("ZIP", ["5", "122"], 2),
        ("placeholder", ["5"], 1),
        ("no other row has N/A", ["5"], 1),
        ("122", ["122"], 1),
        ("row 242", ["242"], 1),
    ]:
        page.fill("#search", wanted)
        assert row_numbers(page) == rows
        assert f"{cells} cell" in page.inner_text("#headline")
        assert page.locator(".strip button").count() == cells
        assert page.locator("#problem-list > li").count() == cells


def test_search_finds_a_suggestion(page, show, make_result):
    errors = [(0, "a", 0.8, "typo", "Oslo"), (1, "a", 0.8, "typo", "Rome")]
    show(make_result({"a": ["Olso", "Rmoe"]}, errors))
    page.fill("#search", "rome")
    assert row_numbers(page) == ["3"]


def test_a_cut_keeps_some_of_every_problem_and_says_so(page, show, make_result, monkeypatch):
    monkeypatch.setattr(page_report, "LIMITS", replace(page_report.LIMITS, whole_table=100))
    monkeypatch.setattr(page_report, "MOST_FINDINGS", 10)
    errors = [(row, "many", 0.99, "format", "x") for row in range(200)]
    errors += [(row, "faint", 0.6, "missing", None) for row in range(150, 200)]
    show(make_result({"many": ["x "] * 200, "faint": ["y"] * 150 + [""] * 50}, errors))
    assert "250 cells" in page.inner_text("#headline")
    assert row_numbers(page) == ["2", "3", "4", "5", "152", "153", "154"]
    assert page.locator("#grid .flagged").count() == 10
    faint = page.locator("#problem-list > li", has_text="faint")
    assert "This report lists 3 of them" in faint.inner_text()
    assert "10 of these 250 findings are listed" in page.inner_text("#unlisted")
    page.locator(".strip button").last.click()
    assert "does not hold those rows" in page.inner_text("#unlisted")


@pytest.mark.parametrize("size", [(1360, 700), (480, 700)])
def test_the_map_and_the_keys_bring_the_cell_onto_the_screen(page, show, wide, expect, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    show(wide)
    selected = page.locator("#grid .selected")
    page.locator(".strip button").last.click()
    expect(selected).to_contain_text("wrong298")
    expect(selected).to_be_in_viewport(ratio=0.95)
    for key, text in [("k", "wrong296"), ("j", "wrong298")]:
        page.evaluate("scrollTo(0, 0)")
        page.keyboard.press(key)
        expect(selected).to_contain_text(text)
        expect(selected).to_be_in_viewport(ratio=0.95)
        expect(page.locator("#detail")).to_be_in_viewport(ratio=0.95)
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_the_keyboard_reaches_columns_marks_and_cells(page, show, towns, expect):
    show(towns)
    name = page.locator("#overview").get_by_role("button", name="city", exact=True)
    name.press("Enter")
    expect(name).to_be_focused()
    assert row_numbers(page) == ["5", "242"]
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#grid .selected button")).to_be_focused()
    assert "Row 242" in page.inner_text("#detail")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert "Row 5" in page.inner_text("#detail")
    expect(page.locator("#grid .selected button")).to_be_focused()


def test_print_holds_every_problem_finding_and_reason(page, show, wide):
    from pypdf import PdfReader

    show(wide)
    sheets = PdfReader(io.BytesIO(page.pdf())).pages
    printed = "".join("".join(sheet.extract_text().split()) for sheet in sheets)
    assert all(f"rowhaswrong{row:03}" in printed for row in range(0, 300, 2))
    assert all(problem in printed for problem in wide.problems["problem"])
    assert page.locator("#problem-list > li").count() == 6


def test_what_is_hard_to_see_is_shown(page, show, make_result):
    long, family = "word " * 300, "👨\u200d👩"
    values = ["ab\u202ecd", "Os\u200dlo", f"{long}Olso {long}.", family]
    suggestions = [None, "Oslo", f"{long}Oslo {long}.", None]
    errors = [(row, "a", 0.8, "typo", new) for row, new in enumerate(suggestions)]
    show(make_result({"a": values}, errors))
    assert "No other row has abU+202Ecd" in page.inner_text("#detail")
    assert "\u202e" not in page.inner_text("body")
    page.keyboard.press("j")
    assert page.locator("#detail del").all_inner_texts() == ["U+200D"]
    page.keyboard.press("j")
    for place in ("#detail", "#grid .selected", "#problem-list"):
        assert "Olso" in page.inner_text(place)
        assert "Oslo" in page.inner_text(place)
    before = len(page.inner_text("#detail"))
    page.locator("#detail button.cut").first.click()
    assert len(page.inner_text("#detail")) > before + 300
    page.keyboard.press("j")
    assert family in page.inner_text("#detail")


def test_the_kinds_and_the_threshold_are_explained(page, show, towns):
    show(towns)
    terms = page.locator("#legend dt").all_inner_texts()
    assert {"threshold", *ERROR_KINDS} <= set(terms)
    assert "N/A" in page.get_attribute(".chip[data-kind=placeholder]", "title")


def test_axe_finds_nothing_serious(page, show, towns, serious_findings):
    show(towns)
    assert serious_findings() == []
    page.click("#views >> text=Findings")
    page.click("#overview >> text=city")
    page.set_viewport_size({"width": 480, "height": 800})
    assert serious_findings() == []


def test_the_main_path_in_firefox(firefox, towns, tmp_path):
    towns.save(tmp_path / "out.html")
    firefox.goto((tmp_path / "out.html").as_uri())
    firefox.wait_for("#headline", "5 problems, 4 cells and 1 broken row flagged")
    assert "·" in firefox.texts("#problem-list del")
    firefox.click(".strip [title='Rows 242 to 244: 1 format']")
    firefox.wait_for("#detail", "Row 242, city")
    firefox.type("k")
    firefox.wait_for("#detail", "Row 122, zip")
    firefox.click("#search")
    firefox.type("dnever")
    assert firefox.texts("#grid tbody th") == ["5"]
