// One row to label. Nothing is ticked unless the user ticked it.

import { button, byId, counted, fill, make } from "../shared/dom.js";
import { brief, shown } from "../shared/text.js";
import { contextKeys, hideContext, showContext } from "./context.js";
import { Correction, highlight, isSeen, moved, neighbour, reveal } from "./controls.js";
import { drafts, keepDraft } from "./drafts.js";
import { get, listen, save, say } from "./server.js";

const WORTH_A_LOOK = 0.1;

let row = null;
let lines = [];
let selected = null;
let turn = 0;

/** One cell of the row, with what the user has ticked and typed but not yet saved. */
class Line {
  constructor(cell) {
    this.cell = cell;
    this.tick = make("input", { type: "checkbox", ariaLabel: `${cell.column} is wrong`, onchange: () => this.toggle(this.tick.checked) });
    this.correction = new Correction(`The right value for ${cell.column}`, {
      onchange: (value) => this.mark(true, value),
      leavesOnSpace: true,
      ondone: (key) => rowView.keys[{ " ": " ", ArrowUp: "arrowup", ArrowDown: "arrowdown" }[key]]?.(),
    });
    this.offer = cell.suspect && cell.suggestion !== null &&
      button(["Use ", brief(cell.suggestion)], () => this.useSuggestion(), ".small.offer");
    this.mend = make("div.mend", {}, this.correction.box, cell.value !== "" && this.correction.empty);
    this.item = make(
      cell.suspect ? "li.cell.suspect" : "li.cell",
      {},
      make("span.name", {}, shown(cell.column, 80)),
      make(
        "div.content",
        {},
        shown(cell.value, 300),
        cell.suspect && make("span.badge.proposed", {}, cell.kind === "other" ? "suspect" : `${cell.kind}?`),
        cell.ignored && make("span.badge", {}, "ignored"),
        this.offer,
      ),
      make("label.tick", {}, this.tick, "Wrong"),
      this.mend,
    );
    for (const event of ["click", "focusin"]) this.item.addEventListener(event, () => this !== selected && select(this, false));
    this.draw(cell.wrong === true, cell.correction);
  }

  get isEdited() {
    return this.tick.checked !== (this.cell.wrong === true) || this.correction.value !== this.cell.correction;
  }

  draw(wrong, correction) {
    this.correction.set(wrong ? correction : null);
    this.tick.checked = wrong;
    this.item.classList.toggle("wrong", wrong);
    this.mend.hidden = !wrong;
    if (this.offer) this.offer.hidden = this.correction.value === this.cell.suggestion;
  }

  mark(wrong, correction = null) {
    this.draw(wrong, correction);
    remember();
  }

  /** A cell ticked wrong takes the keyboard, since what is typed next is its correction. */
  toggle(wrong) {
    this.mark(wrong);
    if (wrong) this.edit("");
  }

  edit(text) {
    this.mark(true, this.correction.value);
    this.correction.start(text);
    reveal(this.item);
  }

  useSuggestion() {
    if (this.offer) this.mark(true, this.cell.suggestion);
  }
}

function remember() {
  const edits = lines.filter((line) => line.isEdited).map((line) => [line.cell.column, line.tick.checked, line.correction.value]);
  keepDraft(`row ${row.row}`, edits.length ? edits : null);
  const wrong = ticked().length;
  byId("save-text").textContent = wrong ? `Save: ${counted(wrong, "wrong cell")}` : "Save: all cells are right";
}

function show(view, column = null) {
  const isNew = view?.row !== row?.row;
  column ??= isNew ? null : selected?.cell.column;
  row = view;
  lines = view ? view.cells.map((cell) => new Line(cell)) : [];
  fill(byId("cells"), lines.map((line) => line.item));
  byId("save").disabled = byId("skip").disabled = !view;
  byId("row-title").textContent = view ? `Row ${view.source_row}` : "No rows left to ask about";
  byId("row-hint").textContent = view ? "Tick every wrong cell. The others are saved as right." : "Every row is labelled or skipped.";
  const suspects = lines.filter((line) => line.cell.suspect);
  fill(
    byId("suspects"),
    view?.structure && make("span.why", {}, view.structure),
    suspects.length ? "Suspect:" : view && !view.structure && "No suspects",
    suspects.slice(0, 5).map((line) => button(brief(line.cell.column, 24), () => select(line), ".chip")),
    suspects.length > 5 && `and ${suspects.length - 5} more`,
  );
  if (isNew) moved();
  const lineOf = (name) => lines.find((line) => line.cell.column === name);
  for (const [name, ...mark] of drafts.get(`row ${view?.row}`) ?? []) lineOf(name).draw(...mark);
  if (view) remember();
  select(lineOf(column) ?? suspects[0] ?? lines.find((line) => line.cell.probability >= WORTH_A_LOOK) ?? lines[0]);
}

/** A click must not scroll, or the button's release would come down on another cell. */
function select(line = null, scrolls = true) {
  selected = line;
  if (byId("view-row").hidden) return;
  if (line) showContext({ row: row.row, ...line.cell });
  else hideContext();
  highlight(lines.map(({ item }) => item), line?.item, scrolls);
}

function nextSuspect() {
  const line = [...lines.slice(lines.indexOf(selected) + 1), ...lines].find(({ cell }) => cell.suspect);
  if (line) select(line);
}

const ticked = () => lines.filter((line) => line.tick.checked);

/** Until `work` ends the row takes no input, which would be lost with it or land on the next. */
async function holding(work) {
  const mine = ++turn;
  byId("view-row").inert = true;
  const answer = await work;
  if (mine !== turn) return null;
  byId("view-row").inert = false;
  return answer;
}

async function finish(action, body) {
  if (!row || byId("view-row").inert) return;
  if (!drafts.has(`row ${row.row}`) && !isSeen(`row ${row.source_row}`)) return;
  const key = `row ${row.row}`;
  const saving = save(`rows/${row.row}/${action}`, body);
  saving.then((answer) => answer && keepDraft(key, null));
  const answer = await holding(saving);
  if (answer) show(answer.row);
}

function saveRow() {
  const corrected = ticked().filter((line) => line.correction.value !== null);
  return finish("label", {
    wrong: ticked().map((line) => line.cell.column),
    corrections: Object.fromEntries(corrected.map((line) => [line.cell.column, line.correction.value])),
  });
}

function skipRow() {
  if (drafts.has(`row ${row?.row}`)) say("This row has ticks that are not saved. Save it, or untick them to skip it.", true);
  else finish("skip");
}

byId("save").onclick = saveRow;
byId("skip").onclick = skipRow;
listen("choice", ({ name, value, active }) => {
  if (!row || byId("view-row").hidden) return;
  lines.find(({ cell }) => active && cell.column === name && cell.value === value)?.mark(false);
  rowView.enter();
});

export const rowView = {
  async enter({ row: wanted = null, column = null } = {}) {
    const drafted = [...drafts.keys()].findLast((key) => key.startsWith("row "))?.slice(4);
    wanted ??= row?.row ?? drafted ?? null;
    const answer = await holding(get(wanted === null ? "next" : `rows/${wanted}`));
    if (answer) show(answer.row, column);
  },
  isBusy: () => byId("view-row").inert,
  type: () => selected?.edit(""),
  keys: {
    ...contextKeys,
    arrowdown: () => select(neighbour(lines, selected, 1)),
    arrowup: () => select(neighbour(lines, selected, -1)),
    n: nextSuspect,
    " ": () => selected?.toggle(!selected.tick.checked),
    e: () => selected?.edit(selected.cell.value),
    a: () => selected?.useSuggestion(),
    enter: saveRow,
    s: skipRow,
  },
};
