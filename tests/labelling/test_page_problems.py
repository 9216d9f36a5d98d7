"""The page's problems, preview and downloads, in real browsers."""

import polars as pl
import pytest

from cellsift.labelling.page.server import serving

pytestmark = pytest.mark.browser


@pytest.fixture
def choose(page, expect, glance):
    def choose_problem(example):
        page.locator("#problems button", has_text=example).first.click()
        expect(page.locator("#problem")).to_contain_text(example)
        glance()

    return choose_problem


def download(page, button):
    with page.expect_download() as started:
        page.click(button)
    return started.value.suggested_filename, pl.read_csv(started.value.path())


def test_from_a_dirty_table_to_a_repaired_one(page, visit, shop, choose, expect):
    visit(shop)
    expect(page.locator(".tabs [aria-current]")).to_contain_text("Problems")
    choose("Seattle·")
    expect(page.locator("#problem h2")).to_contain_text("5 cells")
    expect(page.locator("#problem .changes del")).to_have_text(["·", "·"])
    page.get_by_role("button", name="3 rows").click()
    page.get_by_label("Include row 32", exact=True).uncheck()
    page.get_by_label("Edit the repair for the 2 cells like row 22").click()
    page.keyboard.type("Boulder")
    expect(page.locator("#approve")).to_contain_text("repair 4 cells")
    page.click("#approve")
    expect(page.locator("#message")).to_contain_text("approved 4 cells of city")

    choose("empty")
    page.keyboard.type("Washington\n")
    page.keyboard.press("a")
    expect(page.locator("#message")).to_contain_text("approved 1 cell of state")
    choose("Notebok")
    page.keyboard.press("d")
    expect(page.locator("#problems .badge.dismissed")).to_have_count(1)

    page.click("[data-view=preview]")
    expect(page.locator("#changed-title")).to_have_text("The copy changes 5 cells")
    expect(page.locator("#unrepaired")).to_contain_text("Seattle·")
    page.get_by_text("List the cells").first.click()
    expect(page.locator("#changed .row")).to_have_text(["row 12", "row 22", "row 42", "row 52"])
    name, copy = download(page, "#download-copy")
    assert name == "shops.fixed.csv"
    assert copy["city"][[10, 20, 30]].to_list() == ["Seattle", "Boulder", "Seattle "]
    assert (copy["product"][60], copy["state"][70]) == ("Notebok", "Washington")
    name, changes = download(page, "#download-changes")
    assert (name, changes["row"].to_list()) == ("shops.fixed.changes.csv", [10, 20, 40, 50, 70])


def test_another_spelling_survives_and_undo_returns_to_it(page, visit, shop, choose, expect):
    visit(shop)
    choose("Notebok")
    page.get_by_role("radio", name="Notebok ").check()
    expect(page.locator(".spellings p")).to_contain_text("×133")
    page.click("#approve")
    expect(page.locator("#message")).to_contain_text("approved")
    assert "Notebook" not in pl.read_csv(shop.repaired().copy_bytes())["product"]
    page.keyboard.press("u")
    expect(page.locator("#message")).to_contain_text("Undone: approved")
    expect(page.locator("#problem h2")).to_contain_text("product")
    expect(page.get_by_role("radio", name="Notebok ")).to_be_checked()
    assert shop.status().decided == 0


def test_two_quick_approvals_decide_one_problem(page, visit, shop, entries, expect, glance):
    visit(shop)
    order = page.locator("#problems strong").all_inner_texts()
    page.keyboard.type("aa", delay=100)
    expect(page.locator("#problems .badge.approved")).to_have_count(1)
    glance()
    assert len(entries(shop)) == 1
    assert page.locator("#problems strong").all_inner_texts() == order
    page.keyboard.press("ArrowUp")
    page.click("#reopen")
    expect(page.locator("#problems .badge.approved")).to_have_count(0)


def test_edits_to_a_problem_outlive_a_reload(page, visit, shop, choose, expect):
    visit(shop)
    choose("Seattle·")
    page.get_by_label("Include the 2 cells like row 22").uncheck()
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("#message")).to_contain_text("is back")
    expect(page.get_by_label("Include the 2 cells like row 22")).not_to_be_checked()
    expect(page.locator("#problem h2")).to_contain_text("not saved yet")


def test_deciding_everything_leads_to_the_download(page, visit, shop, expect, glance):
    visit(shop)
    for count in range(len(shop.problems())):
        page.keyboard.press("a")
        expect(page.locator("#problems .badge.approved")).to_have_count(count + 1)
        glance()
    expect(page.locator("#problems-count")).to_have_text("0")
    page.get_by_text("Preview and download").click()
    expect(page.locator("#unrepaired")).to_have_text("Every flagged cell is repaired.")


@pytest.mark.parametrize("width", [1360, 480])
def test_axe_finds_nothing_serious(page, visit, shop, choose, expect, serious_findings, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(shop)
    page.click("#dismiss")
    expect(page.locator("#undo")).to_be_enabled()
    choose("Notebok")
    assert serious_findings() == []
    for keys, ready in [
        ("2", ".common"),
        (" x\n", ".cell.wrong"),
        ("3", ".finding"),
        ("rw\n", ".finding.wrong"),
        ("4", "#changed .card"),
        ("5", "#smells li"),
        ("6", "#saved .card"),
    ]:
        page.keyboard.type(keys)
        page.wait_for_selector(ready)
        assert keys in ("2", "3") or serious_findings() == []


def test_the_main_path_in_firefox(firefox, shop, entries):
    def after_a_glance():
        firefox.marionette.actions.sequence("none", "wait").pause(600).perform()

    with serving(shop) as address:
        firefox.goto(address)
        firefox.wait_for("#problem .changes li")
        after_a_glance()
        firefox.type("a")
        firefox.wait_for("#problems .badge.approved")
        firefox.click("[data-view=row]")
        firefox.wait_for("#context .common")
        firefox.click(".cell:nth-child(2) .tick")
        firefox.type("Austin \ue007\ue007")
        firefox.wait_for("#message", "city should be 'Austin '")
        firefox.click("[data-view=findings]")
        firefox.wait_for("#context .pairs")
        firefox.type("Seattle\ue007")
        firefox.wait_for("#message", "should be 'Seattle'")
        firefox.type("u")
        firefox.wait_for("#message", "Undone")
        firefox.click("[data-view=preview]")
        firefox.wait_for("#changed .card")
        firefox.click("#download-copy")
        copy, expected = firefox.downloads / "shops.fixed.csv", shop.repaired().copy_bytes()
        firefox.wait_until(lambda: copy.exists() and copy.read_bytes() == expected)
    assert len(entries(shop)) == 4
