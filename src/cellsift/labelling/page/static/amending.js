// One problem in full, and what the user changes in it before deciding: cells left out, other repairs.
// A "change" is the cells that have one value and one suggestion. It goes by its first row.

import { button, counted, fill, make, number } from "../shared/dom.js";
import { example, problemSentence, problemTitle, repairBadge } from "../shared/problem.js";
import { sentence, shown } from "../shared/text.js";
import { rowPairs } from "./context.js";
import { Correction } from "./controls.js";
import { drafts, keepDraft } from "./drafts.js";
import { get } from "./server.js";

/** The edits that went into each decision, which come back if it is undone. */
const decided = new Map();

/** The left-out changes map to their sizes, and the left-out cells to their changes. */
const blank = () => ({ spelling: null, repair: null, changeRepairs: {}, cellRepairs: {}, changesLeftOut: {}, cellsLeftOut: {} });

export const stateBadge = ({ state }) => state !== "open" && make(`span.badge.${state}`, {}, state === "approved" ? "✓ approved" : state);

function put(record, key, value) {
  if (value === null) delete record[key];
  else record[key] = value;
}

export class Amending {
  constructor(view, onchange) {
    this.view = view;
    this.onchange = onchange;
    this.isOpen = view.state === "open";
    this.canRepair = this.isOpen && view.column !== null;
    this.key = `problem ${view.problem}`;
    if (this.isOpen && decided.has(this.key)) {
      keepDraft(this.key, decided.get(this.key));
      decided.delete(this.key);
    }
    this.draft = (this.isOpen && drafts.get(this.key)) || blank();
    this.redraws = [];
    this.unsaved = make("span.badge.proposed", {}, "edited, not saved yet");
    const list = make("ul.changes");
    this.element = make(
      "div",
      {},
      make("h2", {}, problemTitle(view, shown), " ", stateBadge(view) || repairBadge(view.repair), " ", this.unsaved),
      make("p.why", {}, problemSentence(view)),
      this.canRepair && view.spellings.length > 1 && this.spellingChoice(),
      this.canRepair && this.repairForAll(),
      this.isOpen && view.cells > 1 && make("p.hint", {}, "Untick a line to leave its cells out of the decision."),
      list,
    );
    this.addChanges(list, view, 0);
    this.redraw();
  }

  get included() {
    const { changesLeftOut, cellsLeftOut } = this.draft;
    const singles = Object.values(cellsLeftOut).filter((change) => !(change in changesLeftOut)).length;
    return Object.values(changesLeftOut).reduce((rest, count) => rest - count, this.view.cells - singles);
  }

  approval() {
    const { repair, changeRepairs, cellRepairs, spelling } = this.draft;
    if (spelling !== null) return "Approve this spelling";
    const cells = counted(this.included, this.view.column === null ? "row" : "cell");
    if (this.view.repair !== "none" || repair !== null) return `Approve: repair ${cells}`;
    return Object.keys({ ...changeRepairs, ...cellRepairs }).length ? "Approve with your repairs" : `Approve: ${cells} wrong`;
  }

  amendments() {
    const { changesLeftOut, cellsLeftOut, changeRepairs, cellRepairs, spelling } = this.draft;
    return {
      ...this.draft,
      changeRepairs: spelling === null ? changeRepairs : {},
      cellRepairs: spelling === null ? cellRepairs : {},
      changesLeftOut: Object.keys(changesLeftOut),
      cellsLeftOut: Object.keys(cellsLeftOut),
    };
  }

  edit() {
    this.forAll?.start();
  }

  markSaved() {
    decided.set(this.key, drafts.get(this.key) ?? null);
    keepDraft(this.key, null);
  }

  amend(edit) {
    edit(this.draft);
    keepDraft(this.key, JSON.stringify(this.draft) === JSON.stringify(blank()) ? null : this.draft);
    this.redraw();
    this.onchange();
  }

  redraw() {
    this.unsaved.hidden = !(this.isOpen && drafts.has(this.key));
    for (const redraw of this.redraws) redraw();
  }

  spellingChoice() {
    const [[usual, usualRows]] = this.view.spellings;
    const option = ([text, rows]) => {
      const onchange = () => this.amend((draft) => Object.assign(draft, { spelling: text === usual ? null : text, repair: null }));
      const radio = make("input", { type: "radio", name: "spelling", onchange });
      this.redraws.push(() => (radio.checked = this.draft.repair === null && (this.draft.spelling ?? usual) === text));
      return make("label", {}, radio, shown(text, 60), make("small", {}, counted(rows, "row")));
    };
    const effect = make("p");
    this.redraws.push(() => {
      const { spelling } = this.draft;
      fill(effect, spelling !== null && ["This also changes ", example({ value: usual, suggestion: spelling, cells: usualRows })]);
    });
    const options = this.view.spellings.filter(([text]) => text !== "").map(option);
    return make("fieldset.spellings", {}, make("legend", {}, "The spelling that survives"), make("div", {}, options), effect);
  }

  repairForAll() {
    const { cells, repair } = this.view;
    const label = `${repair === "none" ? "A" : "Another"} repair for ${cells > 1 ? `all ${number(cells)} cells` : "this cell"}`;
    const onchange = (value) => this.amend((draft) => Object.assign(draft, { repair: value, spelling: null }));
    this.forAll = new Correction(label, { placeholder: label, onchange });
    this.redraws.push(() => this.forAll.set(this.draft.repair));
    return make("div.mend", {}, this.forAll.box, this.forAll.empty);
  }

  addChanges(list, { changes, later }, start) {
    list.append(...changes.map((change) => this.changeItem(change)));
    const end = start + changes.length;
    this.offerMore(list, later, async () => {
      const page = (await get(`problems/${this.view.problem}`, { start: end }))?.problem;
      if (page) this.addChanges(list, page, end);
      return page;
    });
  }

  /** `load` says whether it has succeeded. */
  offerMore(list, later, load) {
    if (later <= 0) return;
    const more = button(`Show more: ${number(later)} left`, async () => {
      more.disabled = true;
      if (await load()) more.parentElement.remove();
      more.disabled = false;
      this.redraw();
    });
    list.append(make("li.end", {}, more));
  }

  changeItem(change) {
    const { row, cells } = change;
    const inside = make("ul.inside", { hidden: true });
    const toggle = button(cells > 1 ? counted(cells, "row") : `row ${change.source_row}`, () => open(), ".link");
    const open = () => {
      inside.hidden = !inside.hidden;
      toggle.ariaExpanded = String(!inside.hidden);
      if (!inside.hidden && !inside.dataset.asked) this.addCells(inside, change, 0);
    };
    toggle.ariaExpanded = "false";
    if (this.view.cells === 1) open();
    const line = this.line(change, toggle, {
      repairs: "changeRepairs",
      isOut: () => row in this.draft.changesLeftOut,
      leaveOut: (isOut) => put(this.draft.changesLeftOut, row, isOut ? cells : null),
      fallback: () => null,
    });
    return make("li", {}, line, this.view.cells > 1 && make("p.reason", {}, sentence(change.reason)), inside);
  }

  async addCells(list, change, start) {
    list.dataset.asked = "yes";
    const answer = await get(`problems/${this.view.problem}/changes/${change.row}`, { start });
    if (!answer) return void (start || delete list.dataset.asked);
    const itemOf = (cell) => {
      const isOut = () => change.row in this.draft.changesLeftOut || cell.row in this.draft.cellsLeftOut;
      const line = change.cells > 1 && this.line(cell, make("small", {}, `row ${cell.source_row}`), {
        repairs: "cellRepairs",
        isOut,
        isLocked: () => change.row in this.draft.changesLeftOut,
        leaveOut: (out) => put(this.draft.cellsLeftOut, cell.row, out ? change.row : null),
        fallback: () => this.draft.changeRepairs[change.row],
      });
      return make("li", {}, line, rowPairs(answer.columns.map((name, at) => [name, cell.texts[at]]), this.view.column));
    };
    list.append(...answer.cells.map(itemOf));
    const end = start + answer.cells.length;
    this.offerMore(list, change.cells - end, () => this.addCells(list, change, end));
    this.redraw();
    return answer;
  }

  /** A change or one cell of it: a tick that includes it, what becomes of it, and a repair of its own. */
  line({ row, source_row: sourceRow, value, suggestion, cells }, place, { repairs, isOut, isLocked, leaveOut, fallback }) {
    const name = cells > 1 ? `the ${number(cells)} cells like row ${sourceRow}` : `row ${sourceRow}`;
    const canChoose = this.isOpen && this.view.cells > 1;
    const tick = make("input", { type: "checkbox", ariaLabel: `Include ${name}`, onchange: () => this.amend(() => leaveOut(!tick.checked)) });
    const own = new Correction(`The repair for ${name}`, { onchange: (text) => this.amend((draft) => put(draft[repairs], row, text)) });
    const mend = make("div.mend", { hidden: !(row in this.draft[repairs]) }, own.box, own.empty);
    const edit = () => {
      mend.hidden = false;
      own.start(suggestion ?? value);
    };
    const editor = Object.assign(button("Edit", edit, ".link"), { ariaLabel: `Edit the repair for ${name}` });
    const result = make("span.result");
    const element = make("div.line", {}, canChoose && tick, result, canChoose && this.canRepair && editor, place, mend);
    own.set(this.draft[repairs][row] ?? null);
    let drawn;
    this.redraws.push(() => {
      const { spelling, repair } = this.draft;
      const wanted = spelling ?? this.draft[repairs][row] ?? fallback() ?? repair ?? suggestion;
      const after = isOut() || wanted === value ? null : wanted;
      const remark = isOut() ? "left out" : wanted === value && "stays";
      Object.assign(tick, { checked: !isOut(), disabled: isLocked?.() ?? false });
      editor.disabled = spelling !== null;
      element.classList.toggle("out", isOut());
      if (drawn === (drawn = `${after === null} ${remark} ${after}`)) return;
      fill(result, example({ value, suggestion: after }), remark && make("span.badge", {}, remark));
    });
    return element;
  }
}
