// The panel beside the selected cell: why it is suspect, the rows sharing its key, common values.

import { button, byId, counted, fill, make, number, shown } from "./dom.js";
import { choose, get } from "./server.js";

const panel = byId("context");
const narrow = matchMedia("(max-width: 860px)");
let anchor = null;
let turn = 0;

narrow.onchange = () => place();

/** `cell` has row, column, value, and maybe suspect, kind, reason and ignored. */
export async function showContext(cell, item, withRow = false) {
  const mine = ++turn;
  const answer = await get(`rows/${cell.row}/context`, { column: cell.column });
  if (!answer || mine !== turn) return;
  const { context } = answer;
  fill(
    panel,
    make("h2", {}, shown(cell.column)),
    make("p.subject", {}, shown(cell.value, 5000)),
    cell.suspect && cell.reason && make("p.why", {}, cell.reason),
    withRow && rowSection(context),
    context.peers && peersSection(context),
    commonSection(context),
    make(
      "div.choices",
      {},
      button("Accept this value everywhere in the column", () => choose(cell.column, cell.value)),
      !cell.ignored && button("Ignore this column", () => choose(cell.column)),
    ),
  );
  anchor = item;
  panel.hidden = false;
  place();
}

export function hideContext() {
  turn += 1;
  anchor = null;
  panel.hidden = true;
  place();
}

/** A narrow window has no room at the side, so the panel opens under its cell. */
function place() {
  const parent = narrow.matches && anchor ? anchor : document.querySelector("main");
  if (panel.parentNode === parent) return;
  parent.append(panel);
  anchor?.scrollIntoView({ block: "nearest" });
}

function rowSection({ row, column }) {
  const pairOf = ([name, text]) =>
    make(name === column ? "li.own" : "li", {}, make("small", {}, shown(name, 30)), " ", shown(text, 40));
  return make("section", {}, make("h3", {}, "This row"), make("ul.pairs", {}, row.map(pairOf)));
}

function peersSection({ peers, column, value }) {
  const rowOf = ([sourceRow, texts], position) =>
    make(
      position ? "tr" : "tr.own",
      {},
      make("th", { scope: "row" }, sourceRow),
      texts.map((text, at) => make(peers.columns[at] === column ? "td.focus" : "td", {}, shown(text, 40))),
    );
  const names = ["Row", ...peers.columns].map((name) => make("th", {}, shown(name, 40)));
  return make(
    "section.peers",
    {},
    make("h3", {}, `${counted(peers.count, "other row")} with `, shown(peers.key, 40), " = ", shown(peers.key_value, 40)),
    peers.key !== column && bars(peers.values, value),
    make(
      "div.scroller",
      {},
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
