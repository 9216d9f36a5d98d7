// One row to label. Nothing is ticked unless the user ticked it.

import { hideContext, showContext } from "./context.js";
import { button, byId, correctionBox, counted, fill, highlight, make, shown } from "./dom.js";
import { get, news, save } from "./server.js";

const WORTH_A_LOOK = 0.1;

let row = null;
let lines = [];
let selected = 0;

/** One cell of the row, with what the user has ticked and typed but not yet saved. */
class Line {
  constructor(cell, position) {
    this.cell = cell;
    this.tick = make("input", { type: "checkbox", onchange: () => this.mark(this.tick.checked) });
    this.tick.ariaLabel = `${cell.column} is wrong`;
    this.box = correctionBox(cell.column);
    this.box.oninput = () => this.mark(true, this.box.value || null);
    this.empty = button("Should be empty", () => this.mark(true, this.correction === "" ? null : ""));
    this.offer = cell.suspect && cell.suggestion !== null &&
      button(["Use ", shown(cell.suggestion, 40)], () => this.useSuggestion(), ".offer");
    this.mend = make("div.mend", {}, this.box, cell.value !== "" && this.empty);
    this.item = make(
      "li.cell",
      {},
      make("span.name", {}, shown(cell.column, 80)),
      make(
        "div.content",
        {},
        shown(cell.value, 400),
        cell.suspect && make("span.badge", {}, cell.kind === "other" ? "suspect" : `${cell.kind}?`),
        cell.ignored && make("span.badge.quiet", {}, "ignored"),
        this.offer,
      ),
      make("label.tick", {}, this.tick, "Wrong"),
      this.mend,
    );
    this.item.addEventListener("click", () => position !== selected && select(position));
    this.item.classList.toggle("suspect", cell.suspect);
    this.mark(cell.wrong === true, cell.correction);
  }

  /** A null correction means "not known"; an empty one means "empty this cell". */
  mark(wrong, correction = null) {
    this.correction = wrong ? correction : null;
    this.tick.checked = wrong;
    this.item.classList.toggle("wrong", wrong);
    this.mend.hidden = !wrong;
    this.empty.ariaPressed = String(this.correction === "");
    if (this.box.value !== (this.correction ?? "")) this.box.value = this.correction ?? "";
    if (this.offer) this.offer.hidden = this.correction === this.cell.suggestion;
    describeSave();
  }

  useSuggestion() {
    if (this.offer) this.mark(true, this.cell.suggestion);
  }

  edit() {
    this.mark(true, this.correction ?? (this.cell.value || null));
    this.box.select();
  }
}

function show(view, column = null) {
  hideContext();
  row = view;
  lines = view ? view.cells.map((cell, position) => new Line(cell, position)) : [];
  fill(byId("cells"), lines.map((line) => line.item)).scrollTop = 0;
  byId("save").disabled = byId("skip").disabled = !view;
  byId("row-title").textContent = view ? `Row ${view.source_row}` : "No rows left to ask about";
  byId("row-hint").textContent = view
    ? "Tick every wrong cell. The others are saved as right."
    : "Every row is labelled or skipped. See Next steps.";
  const suspects = lines.filter((line) => line.cell.suspect);
  const chipOf = (line) => button(shown(line.cell.column, 24), () => select(lines.indexOf(line)), ".chip");
  fill(
    byId("suspects"),
    view?.structure && make("span.badge", {}, view.structure),
    suspects.length ? "Suspect:" : view && !view.structure && "No suspects",
    suspects.slice(0, 5).map(chipOf),
    suspects.length > 5 && `and ${suspects.length - 5} more`,
  );
  describeSave();
  const doubtful = lines.find((line) => line.cell.probability >= WORTH_A_LOOK);
  const first = lines.find((line) => line.cell.column === column) ?? suspects[0] ?? doubtful;
  select(lines.indexOf(first));
}

function select(position) {
  if (!row) return;
  selected = Math.max(0, Math.min(position, lines.length - 1));
  if (byId("view-row").hidden) return;
  highlight(lines.map((line) => line.item), selected);
  showContext({ row: row.row, ...lines[selected].cell }, lines[selected].item);
}

function nextSuspect() {
  const around = [...lines.slice(selected + 1), ...lines];
  const line = around.find(({ cell }) => cell.suspect);
  if (line) select(lines.indexOf(line));
}

const ticked = () => lines.filter((line) => line.tick.checked);

function describeSave() {
  const wrong = ticked().length;
  byId("save-text").textContent = wrong ? `Save: ${counted(wrong, "wrong cell")}` : "Save: all cells are right";
}

async function finish(action, body) {
  const answer = row && (await save(`rows/${row.row}/${action}`, body));
  if (answer) show(answer.row);
}

function saveRow() {
  const corrected = ticked().filter((line) => line.correction !== null);
  return finish("label", {
    wrong: ticked().map((line) => line.cell.column),
    corrections: Object.fromEntries(corrected.map((line) => [line.cell.column, line.correction])),
  });
}

/** Fetch the shown row again, keeping the unsaved ticks of all but the `dropped` cells. */
async function reload(dropped = () => false) {
  const before = row;
  const answer = await get(`rows/${row.row}`);
  if (!answer || row !== before) return;
  const drafts = lines;
  show(answer.row, drafts[selected].cell.column);
  drafts.forEach((draft, position) => {
    const edited = draft.tick.checked !== (draft.cell.wrong === true) || draft.correction !== draft.cell.correction;
    if (edited && !dropped(draft.cell)) lines[position].mark(draft.tick.checked, draft.correction);
  });
}

byId("save").onclick = saveRow;
byId("skip").onclick = () => finish("skip");
news.addEventListener("choice", ({ detail: { name, value, active } }) => {
  if (row && !byId("view-row").hidden) {
    reload((cell) => active && cell.column === name && cell.value === value);
  }
});

export const rowView = {
  async enter({ row: wanted = null, column = null } = {}) {
    if (wanted === null && row) return reload();
    const answer = await get(wanted === null ? "next" : `rows/${wanted}`);
    if (answer) show(answer.row, column);
  },
  keys: {
    arrowdown: () => select(selected + 1),
    arrowup: () => select(selected - 1),
    n: nextSuspect,
    " ": () => lines[selected]?.mark(!lines[selected].tick.checked),
    e: () => lines[selected]?.edit(),
    a: () => lines[selected]?.useSuggestion(),
    enter: saveRow,
    s: () => finish("skip"),
  },
};
