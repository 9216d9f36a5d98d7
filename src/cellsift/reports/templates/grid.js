// One page of the table or of the list of findings, the chosen finding in full, and the printed list.

// A wide table gets fewer rows a page, so that a page always draws quickly.
const TABLE_PAGE = Math.max(5, Math.min(100, Math.floor(4000 / data.cells.length)));
const LIST_PAGE = 100;
const MOST_PRINTED = 5000;
const MOST_DOTS = 4;
const pageSize = () => (state.view === "list" ? LIST_PAGE : TABLE_PAGE);

function drawGrid({ findings, items }, actions) {
  const from = state.page * pageSize();
  const page = items.slice(from, from + pageSize());
  const isList = state.view === "list";
  fill(byId("grid"), isList ? listOf(page, actions) : tableOf(page, findings, actions)).className = isList ? "list" : "";

  const total = counted(items.length, isList ? "finding" : "row");
  byId("range").textContent = page.length ? `${number(from + 1)}–${number(from + page.length)} of ${total}` : total;
  byId("previous-page").disabled = state.page === 0;
  byId("next-page").disabled = from + page.length >= items.length;
  drawDetail(findings);
}

const headAndBody = (headings, rows) => [
  make("thead", {}, make("tr", {}, headings.map((name) => make("th", { scope: "col", title: name }, brief(name, 60))))),
  make("tbody", {}, rows),
];

/** The content of a flagged cell: a button, so that the keyboard can reach it. */
const chooserOf = (finding, content) => make("button.chooser", { type: "button", dataset: { key: `finding ${finding}` } }, content);

function selectable(node, finding, actions) {
  node.classList.toggle("selected", finding === state.selected);
  node.onclick = () => actions.choose(finding);
  return node;
}

/** Beside the row's number, a way for the mouse to a flagged cell that is scrolled out of sight. */
function dot(finding, actions) {
  const onclick = (event) => {
    event.stopPropagation();
    actions.choose(finding);
  };
  return make("i.dot", { title: data.columns[found.column[finding]], onclick, dataset: { kind: describe(finding).kind } });
}

function tableOf(lines, findings, actions) {
  const byLine = new Map(lines.map((line) => [line, []]));
  for (const finding of findings) byLine.get(found.line[finding])?.push(finding);
  const passing = new Set([...byLine.values()].flat());
  // A finding that a filter hides is still underlined, or its cell would pass for a clean one.
  const onPage = inTableOrder.filter((finding) => byLine.has(found.line[finding]));
  const marks = new Map(onPage.map((finding) => [findingKey(finding), finding]));
  const cell = (tag, line, column, text) => {
    const finding = marks.get(cellKey(line, column));
    if (!passing.has(finding)) {
      const isHidden = finding !== undefined && found.percent[finding] >= data.start;
      const title = isHidden ? "Flagged, but hidden by the filters" : text.length > 30 ? text : "";
      return make(isHidden ? `${tag}.filtered` : tag, { title }, text && brief(text));
    }
    const { kind, value, suggestion } = describe(finding);
    const own = column === WHOLE_ROW ? text : value;
    const [before, after] = suggestion === null ? [brief(own)] : compared(own, suggestion, 30, false);
    const content = chooserOf(finding, [before, after && make("span.suggestion", {}, after)]);
    return selectable(make(`${tag}.flagged`, { dataset: { kind } }, content), finding, actions);
  };
  const rowOf = (line) => {
    const heading = Object.assign(cell("th", line, WHOLE_ROW, String(data.sourceRows[line])), { scope: "row" });
    heading.prepend(...byLine.get(line).slice(0, MOST_DOTS).map((finding) => dot(finding, actions)));
    return make("tr", {}, heading, data.cells.map((_, column) => cell("td", line, column, cellText(line, column))));
  };
  return headAndBody(["Row", ...data.columns.slice(0, WHOLE_ROW)], lines.map(rowOf));
}

/** Without `actions` the list is for paper, where text is shown whole. */
function listOf(findings, actions) {
  const limit = actions ? 40 : Infinity;
  const rowOf = (finding) => {
    const { line, column, kind, value, suggestion, probability, reason } = describe(finding);
    const [before, after] = suggestion === null ? [brief(value, limit)] : compared(value, suggestion, limit, false);
    const row = make(
      "tr",
      {},
      make("th", { scope: "row" }, String(data.sourceRows[line])),
      make("td", {}, brief(data.columns[column], limit)),
      make("td.flagged", { dataset: { kind } }, actions ? chooserOf(finding, before) : before),
      make("td", {}, after),
      make("td", {}, kindBadge(kind)),
      make("td", {}, probability),
      make("td.reason", {}, sentence(reason)),
    );
    return actions ? selectable(row, finding, actions) : row;
  };
  return headAndBody(["Row", "Column", "Value", "Suggestion", "Kind", "Probability", "Reason"], findings.map(rowOf));
}

/** Paper cannot scroll or turn the table's pages, so it gets every finding that passes the filters. */
function drawPrinted({ findings }, { flagged }) {
  const printed = findings.slice(0, MOST_PRINTED);
  const isCut = printed.length < flagged;
  fill(
    byId("printed"),
    make("h2", {}, isCut ? `${number(printed.length)} of ${counted(flagged, "finding")}` : counted(flagged, "finding")),
    isCut && make("p.cut-note", {}, "Filter the report to print others. A .csv report holds them all."),
    make("table", {}, listOf(printed)),
  );
}

function drawDetail(findings) {
  const position = findings.indexOf(state.selected);
  byId("previous-finding").disabled = position <= 0;
  byId("next-finding").disabled = position + 1 >= findings.length;
  if (position < 0) {
    fill(byId("detail"), make("p.quiet", {}, "No findings to show."));
    return;
  }
  const { line, column, kind, value, suggestion, probability, reason } = describe(state.selected);
  const fate = fixed.has(state.selected) ? "makes this change" : "leaves it as it is";
  fill(
    byId("detail"),
    make(
      "p",
      {},
      kindBadge(kind),
      make("strong", {}, `Row ${data.sourceRows[line]}, `, shown(data.columns[column])),
      change(value, suggestion),
      make("span.quiet", {}, `probability ${probability} · cellsift fix ${fate}`),
    ),
    make("p", {}, sentence(reason)),
  );
}

/** Scroll the table, but not the page around it, until the chosen finding is clear of the headings. */
function centreSelected() {
  const box = byId("grid").parentElement;
  const chosen = byId("grid").querySelector(".selected");
  if (!chosen) return box.scrollTo({ top: 0 });
  const frame = box.getBoundingClientRect();
  const cell = chosen.getBoundingClientRect();
  const corner = byId("grid").querySelector("th").getBoundingClientRect();
  if (cell.top < corner.bottom || cell.bottom > frame.top + box.clientHeight) {
    box.scrollTop += cell.top - frame.top - (box.clientHeight - cell.height) / 2;
  }
  if (chosen.tagName === "TD" && (cell.left < corner.right || cell.right > frame.left + box.clientWidth)) {
    box.scrollLeft += cell.left - corner.right - Math.max(0, box.clientWidth - corner.width - cell.width) / 2;
  }
}

/** Bring the table, which is never taller than the window, onto the screen with the chosen finding. */
function revealSelected() {
  byId("browser").scrollIntoView({ block: "nearest" });
  byId("grid").querySelector(".selected .chooser")?.focus({ preventScroll: true });
}
