// Every flagged cell, to confirm or reject one at a time.

import { hideContext, showContext } from "./context.js";
import { button, byId, correctionBox, fill, highlight, make, number, shown } from "./dom.js";
import { announce, get, news, save } from "./server.js";

const PAGE_SIZE = 50;
const filters = { column: byId("filter-column"), kind: byId("filter-kind") };

let page = { start: 0, revision: 0 };
let lines = [];
let selected = 0;
let turn = 0;
// While the user works down the list it holds still, or a click would land on another cell.
let held = false;

class Line {
  constructor(finding, position) {
    this.finding = finding;
    this.position = position;
    const isCell = finding.column !== null;
    this.box = correctionBox(finding.column, () => this.judge(true, this.box.value || null));
    this.box.oninput = () => (held = true);
    this.wrong = button("Wrong", () => this.judge(true, this.box.value || null), ".says-wrong");
    this.right = button("Right", () => this.judge(false), ".says-right");
    this.item = make(
      "li.finding",
      {},
      make("span.name", {}, isCell ? shown(finding.column, 80) : "whole row", make("small", {}, `row ${finding.source_row}`)),
      make(
        "div.content",
        {},
        shown(finding.value ?? ""),
        make("span.badge", {}, `${finding.kind} · ${Math.floor(100 * finding.probability + 1e-4)}%`),
        isCell && finding.suggestion !== null &&
          button(["Use ", shown(finding.suggestion, 40)], () => this.useSuggestion(), ".offer"),
        make("p.reason", {}, finding.reason),
      ),
      make("div.verdict", {}, isCell && [this.wrong, this.right]),
      make("div.mend", {}, isCell && this.box, button("Open the row", () => this.open())),
    );
    this.item.addEventListener("click", () => position !== selected && select(position));
  }

  async judge(wrong, correction = null) {
    const { row, column } = this.finding;
    if (column === null) return;
    held = true;
    if (!(await save(`rows/${row}/cell`, { column, wrong, correction }))) return;
    this.box.value = correction ?? "";
    this.wrong.ariaPressed = String(wrong);
    this.right.ariaPressed = String(!wrong);
    this.item.classList.toggle("wrong", wrong);
    this.item.classList.toggle("right", !wrong);
    select(this.position + 1);
  }

  useSuggestion() {
    if (this.finding.suggestion !== null) this.judge(true, this.finding.suggestion);
  }

  edit() {
    this.box.value ||= this.finding.value;
    this.box.select();
  }

  open() {
    announce("open", this.finding);
  }
}

async function load(start = page.start, position = 0) {
  const mine = ++turn;
  const chosen = Object.entries(filters).filter(([, menu]) => menu.value);
  const query = Object.fromEntries(chosen.map(([name, menu]) => [name, menu.value]));
  const answer = await get("findings", { ...query, start });
  if (!answer || mine !== turn || byId("view-findings").hidden) return;
  hideContext();
  ({ page } = answer);
  held = false;
  lines = page.findings.map((finding, at) => new Line(finding, at));
  const end = page.start + lines.length;
  const nothing = page.revision ? "No flagged cell here is left to review." : "Working out the findings…";
  fill(byId("findings"), lines.length ? lines.map((line) => line.item) : make("li.nothing", {}, nothing));
  byId("findings-title").textContent =
    page.total > PAGE_SIZE
      ? `${number(page.start + 1)}–${number(end)} of ${number(page.total)} to review`
      : `${number(page.total)} to review`;
  byId("findings-back").disabled = page.start === 0;
  byId("findings-on").disabled = end >= page.total;
  byId("findings-update").hidden = true;
  select(position);
}

function select(position) {
  selected = Math.max(0, Math.min(position, lines.length - 1));
  const line = lines[selected];
  highlight(lines.map(({ item }) => item), selected);
  if (line?.finding.column) showContext({ ...line.finding, suspect: true }, line.item, true);
  else hideContext();
}

function fillMenu(menu, everything, counts) {
  const { value } = menu;
  const entries = value && !counts.some(([name]) => name === value) ? [...counts, [value, 0]] : counts;
  const options = entries.map(([name, count]) => new Option(`${name} (${number(count)})`, name));
  fill(menu, new Option(everything, ""), options).value = value;
}

let menuRevision = null;
news.addEventListener("status", ({ detail: status }) => {
  if (status.revision !== menuRevision) {
    menuRevision = status.revision;
    fillMenu(filters.column, "All columns", status.by_column);
    fillMenu(filters.kind, "All kinds", status.by_kind);
  }
  if (byId("view-findings").hidden || status.revision <= page.revision) return;
  if (held) byId("findings-update").hidden = false;
  else load(page.start, selected);
});
news.addEventListener("choice", () => (held = false));

for (const menu of Object.values(filters)) {
  let byMouse = false;
  menu.addEventListener("pointerdown", () => (byMouse = true));
  menu.addEventListener("keydown", () => (byMouse = false));
  menu.onchange = () => {
    // A menu that kept the focus would swallow the list's keys.
    if (byMouse) menu.blur();
    load(0);
  };
}
byId("findings-update").onclick = () => load();
byId("findings-back").onclick = () => load(Math.max(0, page.start - PAGE_SIZE));
byId("findings-on").onclick = () => {
  // Judged cells drop out of the list, so the next unseen one has moved up by that many.
  const judged = lines.filter(({ item }) => item.matches(".wrong, .right")).length;
  load(page.start + lines.length - judged);
};

export const findingsView = {
  enter: () => load(page.start, held ? 0 : selected),
  keys: {
    arrowdown: () => select(selected + 1),
    arrowup: () => select(selected - 1),
    w: () => lines[selected]?.wrong.click(),
    r: () => lines[selected]?.judge(false),
    e: () => lines[selected]?.edit(),
    a: () => lines[selected]?.useSuggestion(),
    o: () => lines[selected]?.open(),
  },
};
