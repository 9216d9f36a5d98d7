// Wires the controls to the state, and redraws when it changes.

let selection;
let totals;

const itemOf = (finding) => (state.view === "list" ? finding : found.line[finding]);

const actions = {
  filter(changes) {
    Object.assign(state, changes);
    const matches = searchTests();
    selection = select(matches);
    totals = tally(matches);
    keepingFocus(() => {
      drawControls();
      drawProblems(totals, actions);
      drawOverview(totals, actions);
    });
    const { findings } = selection;
    actions.choose(findings.includes(state.selected) ? state.selected : findings[0]);
  },

  choose(finding = null) {
    const position = finding === null ? 0 : selection.items.indexOf(itemOf(finding));
    showPage(Math.floor(position / pageSize()), finding);
  },

  step(by) {
    actions.choose(selection.findings[selection.findings.indexOf(state.selected) + by] ?? state.selected);
    revealSelected();
  },

  turn(by) {
    const page = state.page + by;
    const items = new Set(selection.items.slice(page * pageSize(), (page + 1) * pageSize()));
    showPage(page, selection.findings.find((finding) => items.has(itemOf(finding))) ?? state.selected);
  },

  openProblem(problem) {
    actions.filter({ problem: state.problem === problem ? null : problem });
    if (state.problem !== null) revealSelected();
  },

  goTo(column, band, label) {
    actions.filter({
      column: columnPasses(column) ? state.column : column,
      view: state.view === "list" ? "flagged" : state.view,
    });
    const there = selection.findings.find((finding) => found.column[finding] === column && found.band[finding] === band);
    if (there === undefined) {
      byId("unlisted").textContent = `${label}. This report does not hold those rows; a .csv report lists every finding.`;
      showPage(state.page, null);
    } else actions.choose(there);
    revealSelected();
  },
};

function showPage(page, selected) {
  Object.assign(state, { page, selected });
  keepingFocus(() => drawGrid(selection, actions));
  centreSelected();
}

function activeFilters() {
  return [
    state.problem !== null && "one problem",
    state.column !== null && ["the column ", brief(data.columns[state.column])],
    state.kinds.size > 0 && [...state.kinds].map((kind) => data.kinds[kind]).join(" or "),
    state.search.trim() && ["the text ", brief(state.search.trim())],
    state.percent !== data.start && `a threshold of ${(state.percent / 100).toFixed(2)}`,
  ].filter(Boolean);
}

function drawControls() {
  byId("threshold").value = state.percent;
  byId("threshold-value").textContent = byId("threshold").ariaValueText = (state.percent / 100).toFixed(2);
  byId("column").value = state.column ?? "";
  if (byId("search").value !== state.search) byId("search").value = state.search;
  for (const view of byId("views").children) view.ariaPressed = view.value === state.view;

  const filters = activeFilters();
  const unsearched = state.search.trim() && data.unlisted.count.length > 0;
  const searchNote = unsearched && ` Only the ${counted(found.line.length, "finding")} listed here are searched.`;
  byId("filtered").hidden = !filters.length;
  fill(byId("filtered-by"), "Filtered by ", filters.map((filter, at) => [at > 0 && ", ", filter]), ".", searchNote);
  fill(
    byId("unlisted"),
    searchNote,
    totals.unlisted > 0 &&
      `${number(totals.flagged - totals.unlisted)} of these ${counted(totals.flagged, "finding")} are listed. A .csv report holds them all.`,
  );
}

function kindChip(kind) {
  const onclick = () => {
    if (!state.kinds.delete(kind)) state.kinds.add(kind);
    actions.filter({});
  };
  const name = data.kinds[kind];
  const title = document.querySelector(`.legend dt:has([data-kind="${name}"]) + dd`)?.textContent ?? "";
  return make("button.small.chip", { type: "button", value: kind, title, onclick, dataset: { kind: name } }, name, make("b"));
}

const distinct = (field) => [...new Set(found[field].concat(data.unlisted[field]))].sort((a, b) => a - b);
byId("kinds").append(...distinct("kind").map(kindChip));
byId("column").append(...distinct("column").map((column) => new Option(data.columns[column], column)));
byId("threshold").min = data.lowest;

byId("threshold").oninput = ({ target }) => actions.filter({ percent: Number(target.value) });
byId("column").onchange = ({ target }) => actions.filter({ column: target.value ? Number(target.value) : null });
byId("search").oninput = ({ target }) => actions.filter({ search: target.value });
byId("reset").onclick = () => {
  actions.filter(defaultFilters());
  byId("search").focus();
};
byId("previous-page").onclick = () => actions.turn(-1);
byId("next-page").onclick = () => actions.turn(1);
byId("previous-finding").onclick = () => actions.step(-1);
byId("next-finding").onclick = () => actions.step(1);
for (const control of byId("views").children) {
  // The list opens on the likeliest finding; the table opens where the chosen one is.
  const view = control.value;
  control.onclick = () => actions.filter({ view, selected: view === "list" ? null : state.selected });
}
document.onkeydown = ({ key, target, ctrlKey, metaKey, altKey }) => {
  const by = { j: 1, k: -1 }[key.toLowerCase()];
  if (by && !(target.matches("#search, select") || ctrlKey || metaKey || altKey)) actions.step(by);
};
addEventListener("beforeprint", () => {
  drawProblems(totals, actions, MOST_PRINTED);
  drawOverview(totals, actions, Infinity);
  drawPrinted(selection, totals);
});
addEventListener("afterprint", () => {
  fill(byId("printed"));
  actions.filter({});
});

// A table that is not shown whole has no view of all its rows.
const isWhole = data.sourceRows.length === data.height;
byId("views").querySelector("[value=all]").hidden = !isWhole;
actions.filter({ view: isWhole && !data.problems.length ? "all" : "flagged" });
