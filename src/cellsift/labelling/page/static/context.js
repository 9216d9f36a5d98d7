// The panel beside the selected cell: why it is suspect, the rows sharing its key, common values.

import { button, byId, counted, fill, make, number } from "../shared/dom.js";
import { sentence, shown } from "../shared/text.js";
import { keyHint } from "./controls.js";
import { choose, get } from "./server.js";

const panel = byId("context");
let subject = null;

/** `cell` has row, column, value, and maybe suspect and reason. A whole row has no column. */
export async function showContext(cell, withRow = false) {
  subject = cell;
  // All that can be acted on is drawn at once, so nothing of the last cell outlives its selection.
  const evidence = make("div.evidence");
  fill(
    panel,
    make("h2", {}, cell.column === null ? "The whole row" : shown(cell.column)),
    make("p.subject", {}, shown(cell.value, 600)),
    cell.suspect && cell.reason && make("p.why", {}, sentence(cell.reason)),
    evidence,
    cell.column !== null &&
      make(
        "div.choices",
        {},
        button(["Accept this value everywhere in the column", keyHint("v")], contextKeys.v),
        button(["Ignore this column", keyHint("i")], contextKeys.i),
      ),
  ).scrollTop = 0;
  panel.hidden = false;
  if (cell.column === null) return;
  const context = (await get(`rows/${cell.row}/context`, { column: cell.column }))?.context;
  if (!context) return;
  const row = withRow && make("section", {}, make("h3", {}, "This row"), rowPairs(context.row, cell.column));
  fill(evidence, row, context.peers && peersSection(context), commonSection(context));
}

export function hideContext() {
  subject = null;
  panel.hidden = true;
}

const hasColumn = () => subject !== null && subject.column !== null;
export const contextKeys = {
  v: () => hasColumn() && choose(subject.column, subject.value),
  i: () => hasColumn() && choose(subject.column),
};

/** A whole row in little space, from pairs of column and value. */
export function rowPairs(pairs, column) {
  const pairOf = ([name, text]) =>
    make(name === column ? "li.own" : "li", {}, make("small", {}, shown(name, 30)), " ", shown(text, 40));
  return make("ul.pairs", {}, pairs.map(pairOf));
}

function peersSection({ peers, column, value }) {
  const rowOf = ([sourceRow, texts], position) =>
    make(
      position ? "tr" : "tr.own",
      {},
      make("th", { scope: "row" }, sourceRow),
      texts.map((text, at) => make(peers.columns[at] === column ? "td.focus" : "td", {}, shown(text, 40))),
    );
  const names = ["Row", ...peers.columns].map((name) => make("th", { scope: "col" }, shown(name, 40)));
  return make(
    "section.peers",
    {},
    make("h3", {}, `${counted(peers.count, "other row")} with `, shown(peers.key, 40), " = ", shown(peers.key_value, 40)),
    peers.key !== column && bars(peers.values, value),
    make(
      "div.scroller",
      { tabIndex: 0, role: "group", ariaLabel: "Rows with the same key" },
      make("table", {}, make("thead", {}, make("tr", {}, names)), make("tbody", {}, peers.rows.map(rowOf))),
    ),
  );
}

function commonSection({ common, value, count, distinct }) {
  const listed = common.some(([text]) => text === value);
  const title = common[0][1] > 1 ? "Common values in this column " : "No value repeats in this column ";
  return make(
    "section.common",
    {},
    make("h3", {}, title, make("small", {}, `${number(distinct)} distinct`)),
    bars(listed ? common : [...common, [value, count]], value),
  );
}

function bars(counts, own) {
  const most = Math.max(...counts.map(([, count]) => count));
  const barOf = ([text, count]) => {
    const bar = make("span.bar", {}, shown(text, 80), text === own && make("em", {}, "this value"));
    bar.style.setProperty("--share", `${(100 * count) / most}%`);
    return make(text === own ? "li.own" : "li", {}, bar, make("span.tally", {}, number(count)));
  };
  return make("ul.bars", {}, counts.map(barOf));
}
