import re
from contextlib import ExitStack

import pytest

from cellsift.labelling.page.server import serving
from cellsift.storage.label_entries import Choice, ChoiceEntry
from cellsift.storage.labels_file import LabelsFile

pytestmark = pytest.mark.browser


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def visit(page):
    """Opens a session's page, and gives a function that stops its server."""
    requests, violations = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda line: "Policy" in line.text and violations.append(line.text))
    with ExitStack() as servers:

        def open_page(session):
            page.goto(servers.enter_context(serving(session)))
            page.wait_for_selector(".common")
            return servers.close

        yield open_page
    assert all(address.startswith(page.url) for address in requests)
    assert not violations


def entries(session):
    return LabelsFile(session.labels_path).read().entries


def line_of(page, column):
    return page.locator(".cell", has=page.get_by_label(f"{column} is wrong", exact=True))


def test_labelling_by_keyboard(page, visit, session, expect):
    visit(session)
    first = page.inner_text("#row-title")
    for key in ["ArrowUp"] * 15 + ["Space", "ArrowDown", "e"]:
        page.keyboard.press(key)
    page.keyboard.type("sun 12")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#labelled")).to_have_text("1")
    label = entries(session)[0].label
    assert (label.wrong, label.corrections) == (
        {"order_id", "order_date"},
        {"order_date": "sun 12"},
    )
    expect(page.locator("input:checked")).to_have_count(0)

    for key, message in [("s", "skipped"), ("u", "Undone.*skipped"), ("u", "Undone.*wrong")]:
        page.keyboard.press(key)
        expect(page.locator("#message")).to_have_text(re.compile(message))
    expect(page.locator("#row-title")).to_have_text(first)
    expect(page.locator("#labelled")).to_have_text("0")


def test_a_suspect_is_marked_but_ticked_only_by_the_user(page, visit, session, expect):
    session.wait_for_findings(60)
    findings = session.findings().findings
    position, finding = next(pair for pair in enumerate(findings) if pair[1]["suggestion"])
    visit(session)
    page.keyboard.press("2")
    page.locator(".finding .name").nth(position).click()
    page.keyboard.press("o")
    expect(page.locator("#row-title")).to_have_text(f"Row {finding['source_row']}")
    expect(line_of(page, finding["column"])).to_contain_class("suspect")
    expect(page.locator("input:checked")).to_have_count(0)
    page.keyboard.press("a")
    page.keyboard.press("Enter")
    expect(page.locator("#labelled")).to_have_text("1")
    assert entries(session)[0].label.corrections == {finding["column"]: finding["suggestion"]}


def test_labelling_by_mouse(page, visit, session, expect):
    visit(session)
    line_of(page, "category").locator(".name").click()
    expect(page.locator("#context h2")).to_have_text("category")
    expect(page.locator(".peers h3")).to_contain_text("other rows with")
    line_of(page, "tags").get_by_text("Wrong").click()
    line_of(page, "tags").get_by_text("Should be empty").click()
    line_of(page, "status").locator(".name").click()
    expect(page.locator("#context h2")).to_have_text("status")
    page.get_by_text("Ignore this column").click()
    expect(line_of(page, "status")).to_contain_text("ignored")
    page.dblclick("#save", delay=150)
    expect(page.locator("#labelled")).to_have_text("1")
    choice, saved = entries(session)
    assert (choice.choice, saved.label.corrections) == (Choice("status"), {"tags": ""})


def test_reviewing_findings_and_advice(page, visit, session, expect):
    session.wait_for_findings(60)
    first, second, *_ = session.findings().findings
    visit(session)
    page.click("[data-view=findings]")
    findings = page.locator(".finding")
    findings.nth(0).get_by_role("button", name="Right", exact=True).click()
    expect(findings.nth(1)).to_have_attribute("aria-current", "true")
    page.keyboard.press("w")
    expect(findings.nth(2)).to_have_attribute("aria-current", "true")
    rejected, confirmed = entries(session)
    assert first["column"] in rejected.label.right
    assert confirmed.label.wrong == {second["column"]}

    session.wait_for_findings(60)
    expect(page.locator("#flagged")).to_have_text(str(session.status().flagged))
    page.click("#findings-update")
    expect(page.locator(".finding.wrong")).to_have_count(0)
    top = session.findings().findings[0]
    expect(page.locator("#context h2")).to_have_text(top["column"])
    page.get_by_text("Accept this value everywhere").click()
    expect(page.locator("#message")).to_contain_text("accept")
    assert entries(session)[-1] == ChoiceEntry(Choice(top["column"], top["value"]))

    smells = len(session.smells())
    page.click("[data-view=smells]")
    expect(page.locator("#smells .card")).to_have_count(smells)
    page.get_by_text("Ignore this kind of advice").first.click()
    expect(page.locator("#smells .card")).not_to_have_count(smells)
    page.click("[data-view=decisions]")
    page.locator("#decisions .card", has_text="ignore").get_by_text("Remove").click()
    expect(page.locator("#smells-count")).to_have_text(str(smells))


def test_it_shows_when_the_findings_have_settled(page, visit, open_session, tmp_path, expect):
    table = tmp_path / "tidy.csv"
    table.write_text("size,colour\n" + "small,red\nlarge,blue\n" * 40)
    visit(open_session(table))
    expect(page.locator("#stability-word")).to_have_text("Keep labelling")
    for count in range(1, 6):
        page.keyboard.press("Enter")
        expect(page.locator("#labelled")).to_have_text(str(count))
    expect(page.locator("#stability-word")).to_contain_text("Settled")


def test_markup_stays_text_in_a_narrow_window(page, visit, open_session, hostile, expect):
    page.set_viewport_size({"width": 400, "height": 800})
    session = open_session(hostile)
    visit(session)
    for text in ("<img src=x onerror=alert(1)>", "<script>alert(1)</script>", "{{7*7}}", "U+001B"):
        expect(page.locator("#cells")).to_contain_text(text)
    expect(page.locator("h1")).to_contain_text("<b>hostile.csv")
    assert page.locator("main img, main script, h1 b").count() == 0
    assert page.locator("html").evaluate("root => root.scrollWidth") == 400
    line_of(page, "__proto__").get_by_text("Wrong").click()
    page.get_by_label("The right value for __proto__").fill("<i>")
    page.click("#save")
    expect(page.locator("#labelled")).to_have_text("1")
    assert entries(session)[0].label.corrections == {"__proto__": "<i>"}


def test_a_label_that_was_not_saved_is_not_confirmed(page, visit, session, expect):
    stop = visit(session)
    page.keyboard.press("Space")
    stop()
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("cellsift has stopped")
    expect(page.locator("input:checked")).to_have_count(1)
    assert entries(session) == ()
