"""Labelling rows in the page, and what the page does when things go wrong."""

import re
import threading

import pytest

from cellsift.labelling.session import Session
from cellsift.storage.label_entries import Choice

pytestmark = pytest.mark.browser


def line_of(page, column):
    return page.locator(".cell", has=page.get_by_label(f"{column} is wrong", exact=True))


@pytest.fixture
def stall(monkeypatch):
    """Makes a method of the session wait, and gives the function that lets it go on."""
    released = threading.Event()

    def stall_method(name):
        method = getattr(Session, name)
        monkeypatch.setattr(Session, name, lambda *given: released.wait(60) and method(*given))
        return released.set

    yield stall_method
    released.set()


def test_labelling_by_keyboard(page, visit, shop, expect, entries, glance):
    visit(shop, "row")
    first = page.inner_text("#row-title")
    for key in ["ArrowUp"] * 4 + ["Space", "ArrowDown", "e"]:
        page.keyboard.press(key)
    page.keyboard.type("sun 12\n\n")
    expect(page.locator("#labelled")).to_have_text("1")
    label = entries(shop)[0].label
    assert (label.wrong, label.corrections) == ({"shop", "city"}, {"city": "sun 12"})
    expect(page.locator("#cells input:checked")).to_have_count(0)

    glance()
    page.keyboard.press("s")
    expect(page.locator("#message")).to_contain_text("skipped")
    page.keyboard.type("uu")
    expect(page.locator("#message")).to_have_text(re.compile("Undone.*wrong"))
    expect(page.locator("#row-title")).to_have_text(first)
    expect(page.locator("#labelled")).to_have_text("0")


@pytest.mark.parametrize("start", ["tick", "space", "nothing"])
def test_what_is_typed_is_a_correction(page, visit, shop, expect, entries, start):
    shop.label(1)
    visit(shop, "row")
    line_of(page, "shop").locator(".tick" if start == "tick" else ".name").click()
    page.keyboard.type({"tick": "austin", "space": " austin", "nothing": "Austin"}[start] + "\n")
    assert page.get_by_label("The right value for shop").input_value().lower() == "austin"
    assert len(entries(shop)) == 1
    page.keyboard.press("Enter")
    expect(page.locator("#labelled")).to_have_text("2")
    assert entries(shop)[1].label.corrections["shop"].lower() == "austin"


def test_labelling_by_mouse(page, visit, shop, expect, entries):
    visit(shop, "row")
    line_of(page, "state").locator(".name").click()
    expect(page.locator("#context h2")).to_have_text("state")
    line_of(page, "shop").get_by_text("Wrong").click()
    line_of(page, "shop").get_by_text("Should be empty").click()
    line_of(page, "product").locator(".name").click()
    page.get_by_text("Ignore this column").click()
    expect(line_of(page, "product")).to_contain_text("ignored")
    page.dblclick("#save", delay=150)
    expect(page.locator("#labelled")).to_have_text("1")
    choice, saved = entries(shop)
    assert (choice.choice, saved.label.corrections) == (Choice("product"), {"shop": ""})


def test_unsaved_ticks_and_undo_outlive_a_reload(page, visit, shop, expect):
    visit(shop, "row")
    page.keyboard.press("Enter")
    expect(page.locator("#labelled")).to_have_text("1")
    line_of(page, "city").get_by_text("Wrong").click()
    page.keyboard.type("Ely")
    title, asked = page.inner_text("#row-title"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    expect(page.locator("#message")).to_contain_text("not saved yet")
    expect(page.locator("#row-title")).to_have_text(title)
    expect(page.get_by_label("The right value for city")).to_have_value("Ely")
    expect(page.locator("#undo")).to_be_enabled()
    assert asked == ["beforeunload"]


@pytest.mark.parametrize("gap", [0, 250])
def test_two_quick_enters_save_one_row(page, visit, shop, expect, entries, glance, gap):
    visit(shop, "row")
    page.keyboard.type("\n\n", delay=gap)
    expect(page.locator("#labelled")).to_have_text("1")
    glance()
    assert len(entries(shop)) == 1
    expect(page.locator("#message")).to_contain_text(re.compile("did nothing|Nothing was saved"))


def test_a_choice_takes_the_selected_cell_while_its_context_loads(
    page, visit, shop, expect, entries, stall
):
    visit(shop, "row")
    stall("context")
    line_of(page, "shop").locator(".name").click()
    page.get_by_text("Ignore this column").click()
    expect(line_of(page, "shop")).to_contain_text("ignored")
    assert entries(shop)[0].choice == Choice("shop")


def test_a_double_click_removes_one_label(page, visit, shop, expect):
    shop.label(1, corrections={"city": "Ely"})
    shop.label(2)
    visit(shop)
    page.click("[data-view=saved]")
    page.locator("#saved").get_by_text("Remove").first.dblclick(delay=150)
    expect(page.locator("#saved .gone")).to_have_count(1)
    expect(page.locator("#saved .card:not(.gone)")).to_contain_text("city should be 'Ely'")
    assert shop.status().labelled == 1


def test_two_tabs_neither_overwrite_nor_undo_each_other(page, visit, shop, expect, entries, glance):
    visit(shop, "row")
    other = page.context.new_page()
    other.goto(page.url)
    line_of(other, "city").get_by_text("Wrong").click()
    other.click("#save")
    expect(other.locator("#labelled")).to_have_text("1")
    page.keyboard.press("u")
    expect(page.locator("#message")).to_contain_text("nothing to undo in this window")
    glance()
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("in another window (city wrong)")
    assert len(entries(shop)) == 1
    glance()
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("every cell right")
    other.click("#undo")
    expect(other.locator("#message")).to_contain_text("Not undone")
    assert len(entries(shop)) == 2


def test_a_stalled_server_shows_a_sign_and_takes_no_blind_keys(
    page, visit, shop, expect, entries, stall
):
    visit(shop, "row")
    release = stall("next_row")
    page.keyboard.type("\n austin")
    expect(page.locator("#connection")).to_contain_text("Waiting")
    release()
    expect(page.locator("#connection")).to_be_empty()
    expect(page.locator("#message")).to_contain_text("did nothing")
    assert len(entries(shop)) == 1


def test_an_outage_confirms_nothing_and_its_sign_goes_with_it(page, visit, shop, expect, entries):
    visit(shop, "row")
    page.route("**/api/**", lambda route: route.abort())
    page.keyboard.type(" \n\n")
    expect(page.locator("#connection")).to_contain_text("does not answer")
    expect(page.locator("#message")).to_contain_text("Not saved")
    expect(page.locator("#cells input:checked")).to_have_count(1)
    assert entries(shop) == ()
    page.unroute("**/api/**")
    expect(page.locator("#connection")).to_be_empty()
    page.click("#save")
    expect(page.locator("#labelled")).to_have_text("1")


def test_a_tidy_table_opens_on_a_row_and_settles(
    page, visit, open_session, tmp_path, expect, glance
):
    table = tmp_path / "tidy.csv"
    table.write_text("size,colour\n" + "small,red\nlarge,blue\n" * 40)
    visit(open_session(table))
    expect(page.locator("#stability-word")).to_have_text("Keep labelling")
    for count in range(1, 6):
        page.keyboard.press("Enter")
        expect(page.locator("#labelled")).to_have_text(str(count))
        glance()
    expect(page.locator("#stability-word")).to_contain_text("Settled")


def test_markup_stays_text_in_a_narrow_window(page, visit, open_session, hostile, expect, entries):
    page.set_viewport_size({"width": 400, "height": 800})
    session = open_session(hostile)
    visit(session, "row")
    for text in ("<img src=x onerror=alert(1)>", "<script>alert(1)</script>", "{{7*7}}", "U+001B"):
        expect(page.locator("#cells")).to_contain_text(text)
    expect(page.locator("h1")).to_contain_text("<b>hostile.csv")
    assert page.locator("html").evaluate("root => root.scrollWidth") == 400
    line_of(page, "__proto__").get_by_text("Wrong").click()
    page.keyboard.type("<img src=y>")
    page.click("#save")
    expect(page.locator("#labelled")).to_have_text("1")
    assert entries(session)[0].label.corrections == {"__proto__": "<img src=y>"}
    page.click("[data-view=preview]")
    expect(page.locator("#changed")).to_contain_text("<img src=y>")
    assert page.locator("main img, main script, h1 b").count() == 0


def test_long_values_and_headers_can_be_read_in_full(page, visit, open_session, tmp_path, expect):
    page.set_viewport_size({"width": 480, "height": 800})
    header, value = "heading " * 20 + "HEND", "word " * 200 + "VEND"
    (tmp_path / "long.csv").write_text(f"id,{header}\n" + f"a,{value}\n" * 30)
    visit(open_session(tmp_path / "long.csv"), "row")
    for _ in range(2):
        page.locator("#cells button.cut").first.click()
    for text in (header, value):
        expect(page.locator("#cells")).to_contain_text(text)
    assert page.locator("#cells").evaluate("list => list.scrollWidth <= list.clientWidth")
