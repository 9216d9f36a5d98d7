// One page of the table or of the list of findings, and the chosen finding in full.

// A wide table gets fewer rows a page, so that a page always draws quickly.
const TABLE_PAGE = Math.max(5, Math.min(100, Math.floor(4000 / data.cells.length)));
const LIST_PAGE = 100;
const MOST_DOTS = 4;
const pageSize = () => (state.view === "list" ? LIST_PAGE : TABLE_PAGE);

function drawGrid({ findings, items }, actions) {
  const from = state.page * pageSize();
  const page = items.slice(from, from + pageSize());
  const isList = state.view === "list";
  const [headings, rows] = isList ? listRows(page, actions) : tableRows(page, findings, actions);
  const head = element("tr", {}, ...headings.map((name) => element("th", { title: name }, valueNode(name))));
  byId("grid").replaceChildren(element("thead", {}, head), element("tbody", {}, ...rows));
  byId("grid").className = isList ? "list" : "";

  const total = counted(items.length, isList ? "finding" : "row");
  byId("range").textContent = page.length ? `${number(from + 1)}–${number(from + page.length)} of ${total}` : total;
  byId("previous-page").disabled = state.page === 0;
  byId("next-page").disabled = from + page.length >= items.length;
  drawDetail(findings);
}

function selectable(node, finding, actions) {
  node.classList.toggle("selected", finding === state.selected);
  node.onclick = () => actions.choose(finding);
  return node;
}

/** Beside the row's number, a way to a flagged cell that may be scrolled out of sight. */
function dot(finding, actions) {
  const onclick = (event) => {
    event.stopPropagation();
    actions.choose(finding);
  };
  const title = data.columns[found.column[finding]];
  return coloured(element("i", { className: "dot", title, onclick }), found.kind[finding]);
}

function tableRows(lines, findings, actions) {
  const byLine = new Map(lines.map((line) => [line, []]));
  for (const finding of findings) byLine.get(found.line[finding])?.push(finding);
  const marks = new Map([...byLine.values()].flat().map((finding) => [findingKey(finding), finding]));
  const cell = (tag, line, column, text) => {
    const finding = marks.get(cellKey(line, column));
    if (finding === undefined) return element(tag, { title: text.length > 30 ? text : "" }, text && valueNode(text));
    const { kind, reason, suggestion } = describe(finding);
    const node = element(tag, { className: "flagged", title: reason }, valueNode(text));
    if (suggestion !== null) node.append(valueNode(suggestion, "suggestion"));
    return selectable(coloured(node, kind), finding, actions);
  };
  const rows = lines.map((line) => {
    const heading = cell("th", line, WHOLE_ROW, String(data.sourceRows[line]));
    heading.prepend(...byLine.get(line).slice(0, MOST_DOTS).map((finding) => dot(finding, actions)));
    const cells = data.cells.map((_, column) => cell("td", line, column, cellText(line, column)));
    return element("tr", {}, heading, ...cells);
  });
  return [["Row", ...data.columns.slice(0, WHOLE_ROW)], rows];
}

function listRows(findings, actions) {
  const rows = findings.map((finding) => {
    const { line, column, kind, value, suggestion, probability, reason } = describe(finding);
    const row = element(
      "tr",
      {},
      element("th", {}, String(data.sourceRows[line])),
      element("td", {}, valueNode(data.columns[column])),
      coloured(element("td", { className: "flagged" }, valueNode(value)), kind),
      element("td", {}, suggestion === null ? "" : valueNode(suggestion, "suggested")),
      element("td", {}, kindBadge(kind)),
      element("td", {}, probability),
      element("td", { className: "reason" }, reason),
    );
    return selectable(row, finding, actions);
  });
  return [["Row", "Column", "Value", "Suggestion", "Kind", "Probability", "Reason"], rows];
}

function drawDetail(findings) {
  const position = findings.indexOf(state.selected);
  byId("previous-finding").disabled = position <= 0;
  byId("next-finding").disabled = position + 1 >= findings.length;
  if (position < 0) {
    byId("detail").replaceChildren(element("p", { className: "quiet" }, "No findings to show."));
    return;
  }
  const { line, column, kind, value, suggestion, probability, reason } = describe(state.selected);
  const what = element(
    "p",
    {},
    kindBadge(kind),
    element("strong", {}, `Row ${data.sourceRows[line]}, `, valueNode(data.columns[column])),
    element("code", {}, valueNode(value)),
  );
  if (suggestion !== null) what.append("→", element("code", {}, valueNode(suggestion, "suggested")));
  const fate = fixed.has(state.selected) ? "makes this change" : "leaves it as it is";
  what.append(element("span", { className: "quiet" }, `probability ${probability} · cellsift fix ${fate}`));
  byId("detail").replaceChildren(what, element("p", {}, reason));
}

/** Scroll the table, but not the page around it, until the chosen finding is in sight. */
function revealSelected() {
  const box = byId("grid").parentElement;
  const chosen = byId("grid").querySelector(".selected");
  if (!chosen) return box.scrollTo({ top: 0 });
  const frame = box.getBoundingClientRect();
  const cell = chosen.getBoundingClientRect();
  const corner = byId("grid").querySelector("th").getBoundingClientRect();
  if (cell.top < corner.bottom || cell.bottom > frame.top + box.clientHeight) {
    box.scrollTop += cell.top - frame.top - box.clientHeight / 2;
  }
  if (chosen.tagName === "TD" && (cell.left < corner.right || cell.right > frame.left + box.clientWidth)) {
    box.scrollLeft += cell.left - frame.left - (box.clientWidth - cell.width) / 2;
  }
}
