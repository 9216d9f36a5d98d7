// Every flagged cell, to confirm or reject one at a time. The list changes only when the user asks.

import { button, byId, fill, make, number } from "../shared/dom.js";
import { columnName, kindBadge } from "../shared/problem.js";
import { change, sentence, shown } from "../shared/text.js";
import { contextKeys, hideContext, showContext } from "./context.js";
import { Correction, highlight, moved, neighbour } from "./controls.js";
import { drafts, keepDraft } from "./drafts.js";
import { announce, listen, post, save, status } from "./server.js";

const filters = { column: byId("filter-column"), kind: byId("filter-kind") };
const keyOf = ({ row, column }) => (column === null ? `${row}` : `${row} ${column}`);

let lines = [];
let selected = null;
let revision = 0;
let turn = 0;

class Line {
  constructor(finding) {
    this.finding = finding;
    this.key = keyOf(finding);
    this.saved = this.shown = { wrong: null, correction: null };
    this.unconfirmed = 0;
    const isCell = finding.column !== null;
    this.correction = new Correction(`The right value for ${finding.column} in row ${finding.source_row}`, {
      placeholder: "The right value",
      onchange: (value) => {
        keepDraft(this.draftKey, { value });
        if (document.activeElement === this.correction.box) this.draw();
        else this.saveTyped();
      },
      ondone: (key) => this.leaveBox(key),
    });
    this.correction.box.addEventListener("blur", () => this.saveTyped());
    this.wrong = button("Wrong", () => this.sayWrong(), ".small.says-wrong");
    this.right = button("Right", () => this.settle(false), ".small.says-right");
    this.offer = finding.suggestion !== null && button("Use the suggestion", () => this.useSuggestion(), ".small.offer");
    this.change = make("span");
    this.note = make("span.badge");
    this.item = make(
      "li.finding",
      {},
      make(
        "span.name",
        {},
        make("strong", {}, columnName(finding.column, shown)),
        Object.assign(button(`row ${finding.source_row}`, () => this.open(), ".link"), { title: "Open the row" }),
      ),
      make(
        "div.content",
        {},
        this.change,
        kindBadge(finding.kind),
        make("small", {}, `${Math.floor(100 * finding.probability + 1e-4)}%`),
        this.note,
        make("p.reason", {}, sentence(finding.reason)),
      ),
      make("div.verdict", {}, this.wrong, this.right, this.offer),
      isCell && make("div.mend", {}, this.correction.box, finding.value !== "" && this.correction.empty),
    );
    // Before the buttons' own handlers, which may move the selection on.
    for (const event of ["click", "focusin"]) this.item.addEventListener(event, () => this !== selected && select(this, false), true);
    this.correction.set(drafts.get(this.draftKey)?.value ?? null);
    this.draw();
  }

  get draftKey() {
    return `cell ${this.key}`;
  }

  get choice() {
    const { column, value } = this.finding;
    return status?.choices.find((one) => one.name === column && (one.value === null || one.value === value));
  }

  draw() {
    const { wrong, correction } = this.shown;
    this.wrong.ariaPressed = String(wrong === true);
    this.right.ariaPressed = String(wrong === false);
    this.item.classList.toggle("wrong", wrong === true);
    this.item.classList.toggle("right", wrong === false || Boolean(this.choice));
    const repair = wrong === false ? null : (correction ?? this.finding.suggestion);
    if (repair !== this.drawnRepair) fill(this.change, change(this.finding.value, (this.drawnRepair = repair)));
    const notes = [
      drafts.has(this.draftKey) && "not saved yet",
      this.unconfirmed > 0 && "saving…",
      this.hasFailed && "not saved",
      correction !== null && "your correction",
      this.choice && (this.choice.value === null ? "column ignored" : "accepted"),
    ];
    this.note.textContent = notes.find(Boolean) ?? "";
    this.note.hidden = !this.note.textContent;
  }

  /** Take what the server says stands. */
  confirm(verdict) {
    this.saved = this.shown = verdict;
    if (!drafts.has(this.draftKey) && document.activeElement !== this.correction.box) this.correction.set(verdict.correction);
    this.draw();
  }

  async judge(wrong, correction = null) {
    const { row, column } = this.finding;
    keepDraft(this.draftKey, null);
    this.shown = { wrong, correction };
    this.correction.set(correction);
    this.unconfirmed += 1;
    this.draw();
    const answer = await save(`rows/${row}/cell`, { column, wrong, correction });
    this.unconfirmed -= 1;
    this.hasFailed = !answer;
    if (answer) this.saved = answer.outcome.cell;
    if (this.unconfirmed) return;
    if (!answer && correction !== null) keepDraft(this.draftKey, { value: this.correction.value });
    this.confirm(this.saved);
  }

  settle(wrong, correction = null) {
    this.judge(wrong, correction);
    step(1);
  }

  /** The cell keeps the selection and takes the keyboard, since what is typed next is its correction. */
  sayWrong() {
    if (this.finding.column === null) return this.settle(true);
    this.judge(true, this.correction.value);
    this.correction.start();
  }

  saveTyped() {
    if (drafts.has(this.draftKey)) this.judge(true, this.correction.value);
  }

  leaveBox(key) {
    if (key === "Escape") {
      keepDraft(this.draftKey, null);
      this.correction.set(this.shown.correction);
      this.draw();
    } else step(key === "ArrowUp" ? -1 : 1);
  }

  useSuggestion() {
    if (this.offer) this.settle(true, this.finding.suggestion);
  }

  edit(text) {
    if (this.finding.column !== null) this.correction.start(text);
  }

  open() {
    announce("open", { view: "row", row: this.finding.row, column: this.finding.column });
  }
}

/** A fresh list or, with `goesOn`, the likeliest findings that this one has not shown yet. */
async function load(goesOn = false) {
  const mine = ++turn;
  const chosen = Object.fromEntries(Object.entries(filters).map(([name, menu]) => [name, menu.value || null]));
  byId("view-findings").inert = !goesOn;
  const page = (await post("findings", { ...chosen, seen: goesOn ? lines.map(({ key }) => key) : [] }))?.page;
  if (mine !== turn) return;
  byId("view-findings").inert = false;
  if (!page) return;
  const added = page.findings.map((finding) => new Line(finding));
  const items = added.map(({ item }) => item);
  if (goesOn) {
    lines.push(...added);
    byId("findings-more").parentElement.before(...items);
  } else {
    lines = added;
    ({ revision } = page);
    const end = make("li.end", {}, make("span"), button("", () => load(true), ".small"));
    end.lastChild.id = "findings-more";
    fill(byId("findings"), items, end).scrollTop = 0;
    fillMenu(filters.column, "All columns", page.by_column);
    fillMenu(filters.kind, "All kinds", page.by_kind);
  }
  const more = Object.assign(byId("findings-more"), { hidden: !page.later, textContent: `Show more: ${number(page.later)} left` });
  more.previousSibling.textContent = page.later ? "" : lines.length ? "That is all of them." : "No flagged cell here is left to review.";
  showStatus();
  moved();
  select(goesOn ? (added[0] ?? selected) : (lines.find(({ key }) => key === selected?.key) ?? lines[0]));
}

function select(line = null, scrolls = true) {
  selected = line;
  if (byId("view-findings").hidden) return;
  if (line) showContext({ ...line.finding, suspect: true }, true);
  else hideContext();
  highlight(lines.map(({ item }) => item), line?.item, scrolls);
}

function step(by) {
  select(neighbour(lines, selected, by));
  if (selected === lines.at(-1)) byId("findings-more")?.scrollIntoView({ block: "nearest" });
}

function fillMenu(menu, everything, counts) {
  const { value } = menu;
  const entries = value && !counts.some(([name]) => name === value) ? [...counts, [value, 0]] : counts;
  fill(menu, new Option(everything, ""), entries.map(([name, count]) => new Option(`${name} (${number(count)})`, name))).value = value;
}

function showStatus() {
  if (!status?.revision) return;
  byId("findings-title").textContent = status.counts.unjudged ? `${number(status.counts.unjudged)} to review` : "None left to review";
  byId("findings-update").disabled = status.revision <= revision;
  for (const line of lines) line.draw();
}

listen("status", showStatus);
for (const menu of Object.values(filters)) {
  let byMouse = false;
  menu.addEventListener("pointerdown", () => (byMouse = true));
  menu.addEventListener("keydown", () => (byMouse = false));
  menu.onchange = async () => {
    const keepsFocus = !byMouse;
    await load();
    // After the mouse, a menu that kept the focus would swallow the list's keys.
    if (keepsFocus) menu.focus();
    else menu.blur();
  };
}
byId("findings-update").onclick = () => load();

const lineFor = ({ row, cell }) => cell && lines.find(({ key }) => key === keyOf({ row, column: cell.column }));

export const findingsView = {
  enter: () => load(),
  isBusy: () => byId("view-findings").inert,
  /** Show an undone step in place, if it can be. */
  showUndone(outcome) {
    const line = lineFor(outcome);
    line?.confirm(outcome.cell);
    if (line) select(line);
    return Boolean(line) || (outcome.row === null && outcome.problem === null);
  },
  type: () => selected?.edit(""),
  keys: {
    ...contextKeys,
    arrowdown: () => step(1),
    arrowup: () => step(-1),
    w: () => selected?.sayWrong(),
    r: () => selected?.settle(false),
    e: () => selected?.edit(selected.finding.value),
    a: () => selected?.useSuggestion(),
    o: () => selected?.open(),
    m: () => load(true),
  },
};
