// Wires the controls to the state, and redraws when it changes.

let selection;

const itemOf = (finding) => (state.view === "list" ? finding : found.line[finding]);

const actions = {
  filter(changes) {
    Object.assign(state, changes);
    selection = select();
    drawControls();
    drawOverview(tally(), actions);
    const { findings } = selection;
    actions.choose(findings.includes(state.selected) ? state.selected : findings[0]);
  },

  choose(finding = null) {
    const position = finding === null ? 0 : selection.items.indexOf(itemOf(finding));
    show(Math.floor(position / pageSize()), finding);
  },

  step(by) {
    const next = selection.findings[selection.findings.indexOf(state.selected) + by];
    if (next !== undefined) actions.choose(next);
  },

  turn(by) {
    const page = state.page + by;
    const items = new Set(selection.items.slice(page * pageSize(), (page + 1) * pageSize()));
    show(page, selection.findings.find((finding) => items.has(itemOf(finding))) ?? state.selected);
  },

  goTo(column, row) {
    actions.filter({
      column: columnPasses(column) ? state.column : column,
      view: state.view === "list" ? "flagged" : state.view,
      search: "",
    });
    const there = selection.findings.find(
      (finding) => found.column[finding] === column && data.rows[found.line[finding]] >= row,
    );
    if (there !== undefined) actions.choose(there);
    byId("detail-bar").scrollIntoView({ block: "nearest" });
  },
};

function show(page, selected) {
  Object.assign(state, { page, selected });
  drawGrid(selection, actions);
  revealSelected();
}

function drawControls() {
  byId("threshold").value = state.percent;
  byId("threshold-value").value = (state.percent / 100).toFixed(2);
  byId("column").value = state.column ?? "";
  byId("search").value = state.search;
  for (const button of byId("views").children) button.ariaPressed = button.value === state.view;
}

function kindChip(kind) {
  const onclick = () => {
    if (!state.kinds.delete(kind)) state.kinds.add(kind);
    actions.filter({});
  };
  const properties = { type: "button", className: "chip", value: kind, onclick };
  return coloured(element("button", properties, data.kinds[kind].name, element("b")), kind);
}

const distinct = (values) => [...new Set(values)].sort((a, b) => a - b);
byId("kinds").append(...distinct(data.tallies.kind).map(kindChip));
byId("column").append(...distinct(data.tallies.column).map((column) => new Option(data.columns[column], column)));
byId("threshold").min = data.lowest;

byId("threshold").oninput = ({ target }) => actions.filter({ percent: Number(target.value) });
byId("column").onchange = ({ target }) => actions.filter({ column: target.value ? Number(target.value) : null });
byId("search").oninput = ({ target }) => actions.filter({ search: target.value });
byId("reset").onclick = () => actions.filter(defaultFilters());
byId("previous-page").onclick = () => actions.turn(-1);
byId("next-page").onclick = () => actions.turn(1);
byId("previous-finding").onclick = () => actions.step(-1);
byId("next-finding").onclick = () => actions.step(1);
for (const button of byId("views").children) {
  // The list opens on the likeliest finding; the table opens where the chosen one is.
  const view = button.value;
  button.onclick = () => actions.filter({ view, selected: view === "list" ? null : state.selected });
}
document.onkeydown = ({ key, target, ctrlKey, metaKey, altKey }) => {
  if (target.matches("#search, select") || ctrlKey || metaKey || altKey) return;
  if (key === "j" || key === "k") actions.step(key === "j" ? 1 : -1);
};

// A table that is not shown whole has no view of all its rows.
const isWhole = data.rows.length === data.height;
byId("views").querySelector("[value=all]").hidden = !isWhole;
actions.filter({ view: isWhole && !found.percent.some((value) => value >= data.start) ? "all" : "flagged" });
