"""Judging single findings in the page."""

import pytest

from cellsift.storage.label_entries import Choice, ChoiceEntry

pytestmark = pytest.mark.browser


@pytest.fixture
def many(open_session, tmp_path):
    """120 cities that end in a space, among 3,000."""
    cities = ["Denver", "Austin", "Seattle"]
    rows = (f"S{row + 1000},{cities[row % 3]}{' ' * (row % 25 == 0)}\n" for row in range(3000))
    (tmp_path / "many.csv").write_text("shop,city\n" + "".join(rows))
    return open_session(tmp_path / "many.csv")


def corrections(entry):
    return [*entry.label.corrections.values()]


def test_a_correction_goes_to_the_cell_marked_wrong(page, visit, shop, expect, entries):
    first, second, third, *_ = shop.findings().findings
    visit(shop, "findings")
    lines = page.locator(".finding")
    lines.nth(0).get_by_role("button", name="Wrong").click()
    page.keyboard.type("seattle\n")
    expect(lines.nth(1)).to_have_attribute("aria-current", "true")
    page.keyboard.type("Boston")
    page.click("#findings-title")
    expect(lines.nth(1)).to_contain_text("your correction")
    expect(lines.nth(1).locator(".change")).to_contain_text("Boston")
    saved = {entry.source_row: corrections(entry) for entry in entries(shop)}
    assert saved == {first["source_row"]: ["seattle"], second["source_row"]: ["Boston"]}

    lines.nth(2).get_by_role("textbox").fill("never mind")
    page.keyboard.press("Escape")
    page.locator(".finding:not(.wrong)").get_by_text("Should be empty").first.click()
    expect(page.locator("#message")).to_contain_text("should be empty")
    assert (len(entries(shop)), corrections(entries(shop)[-1])) == (4, [""])
    assert third["source_row"] not in saved


def test_quick_keys_are_all_kept_and_undo_goes_back_to_its_cell(page, visit, shop, expect, entries):
    rows = [finding["source_row"] for finding in shop.findings().findings]
    visit(shop, "findings")
    page.keyboard.type("rrr")
    expect(page.locator("#findings-title")).not_to_have_text(f"{len(rows)} to review")
    expect(page.locator("#labelled-cells")).to_have_text("and 3 cells")
    expect(page.locator("#labelled")).to_have_text("0")
    assert [entry.source_row for entry in entries(shop)] == rows[:3]
    page.keyboard.type("uu")
    expect(page.locator(".finding.right")).to_have_count(1)
    expect(page.locator(".finding").nth(1)).to_have_attribute("aria-current", "true")


def test_going_on_skips_no_finding(page, visit, many, expect):
    visit(many, "findings")
    for size in (100, 120):
        page.keyboard.type("aaa")
        expect(page.locator("#findings-update")).to_be_enabled()
        page.click("#findings-more")
        expect(page.locator(".finding")).to_have_count(size)
    shown = page.locator(".finding .link").all_inner_texts()
    assert sorted(shown) == sorted(f"row {row + 2}" for row in range(0, 3000, 25))


@pytest.mark.parametrize("width", [480, 800])
def test_the_selected_finding_stays_in_sight(page, visit, many, expect, width):
    page.set_viewport_size({"width": width, "height": 700})
    visit(many, "findings")
    for key in ["ArrowDown"] * 6 + ["r", "ArrowUp", "ArrowUp", "ArrowUp"]:
        page.keyboard.press(key)
        page.wait_for_selector(".common")
        expect(page.locator(".finding[aria-current]")).to_be_in_viewport(ratio=0.95)
    assert page.locator("html").evaluate("root => root.scrollWidth") == width


def test_accept_and_ignore_have_keys(page, visit, shop, expect, entries):
    first = shop.findings().findings[0]
    visit(shop, "findings")
    page.keyboard.press("v")
    expect(page.locator(".finding").first).to_contain_text("accepted")
    page.keyboard.press("i")
    expect(page.locator("#message")).to_contain_text("ignore")
    choices = Choice(first["column"], first["value"]), Choice(first["column"])
    assert entries(shop) == tuple(map(ChoiceEntry, choices))


def test_a_whole_row_can_be_judged_and_the_count_reaches_none(
    page, visit, open_session, tmp_path, expect
):
    table = tmp_path / "t.csv"
    table.write_text("size,colour\n" + "small,red\nlarge,blue\n" * 40 + "small,red,x\n" * 2)
    session = open_session(table)
    visit(session)
    page.click("[data-view=findings]")
    expect(page.locator("#findings-title")).to_have_text("2 to review")
    expect(page.locator("#context h2")).to_have_text("The whole row")
    page.keyboard.type("wr")
    expect(page.locator("#findings-title")).to_have_text("None left to review")
    expect(page.locator("#findings-count")).to_have_text("0")
    expect(page.locator("#flagged")).to_have_text("1")


def test_a_suspect_is_ticked_only_by_the_user(page, visit, shop, expect, entries):
    visit(shop, "findings")
    page.get_by_role("button", name="row 62").click()
    expect(page.locator("#row-title")).to_have_text("Row 62")
    expect(page.locator(".cell.suspect")).to_contain_text("Notebok")
    expect(page.locator("#cells input:checked")).to_have_count(0)
    page.keyboard.type("a\n")
    expect(page.locator("#labelled")).to_have_text("1")
    assert entries(shop)[0].label.corrections == {"product": "Notebook"}


def test_advice_can_be_ignored_and_brought_back(page, visit, session, expect):
    smells = len(session.smells())
    visit(session)
    page.click("[data-view=smells]")
    page.get_by_text("Ignore this kind of advice").first.click()
    expect(page.locator("#smells-count")).not_to_have_text(str(smells))
    page.click("[data-view=saved]")
    page.locator("#saved .card", has_text="ignore").get_by_text("Remove").click()
    expect(page.locator("#smells-count")).to_have_text(str(smells))
