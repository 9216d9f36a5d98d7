// The headline, the counts by kind, and for each column its counts and a map of where they lie.

const MOST_COLUMNS = 60;

function percent(share) {
  const value = 100 * share;
  if (value > 0 && value < 0.001) return "under 0.001%";
  return `${Number(value < 1 ? value.toPrecision(2) : value.toFixed(1))}%`;
}

function drawOverview(totals, actions, mostColumns = MOST_COLUMNS) {
  const rows = (columnPasses(WHOLE_ROW) && totals.columns.get(WHOLE_ROW)?.flagged) || 0;
  // A broken row counts as all its cells.
  const share = percent((totals.flagged + rows * (data.cells.length - 1)) / (data.height * data.cells.length));
  const what = [totals.flagged > rows && counted(totals.flagged - rows, "cell"), rows && counted(rows, "broken row")];
  const none = activeFilters().length ? "No flagged cell passes the filters" : "No cells flagged";
  fill(
    byId("headline"),
    totals.problems.size > 0 && `${counted(totals.problems.size, "problem")}, `,
    totals.flagged ? [`${what.filter(Boolean).join(" and ")} flagged`, make("span.quiet", {}, ` ${share} of all`)] : none,
  );

  for (const chip of byId("kinds").children) {
    const kind = Number(chip.value);
    chip.lastChild.textContent = number(totals.kinds[kind]);
    chip.ariaPressed = state.kinds.has(kind);
    chip.hidden = kind === NEAR_MISS && state.percent >= data.start && !state.kinds.has(kind);
  }

  const columns = [...totals.columns.values()];
  columns.sort((a, b) => b.flagged - a.flagged || a.column - b.column);
  const drawn = columns.filter(({ column }, rank) => rank < mostColumns || column === state.column);
  fill(byId("overview").tBodies[0], drawn.map((entry) => columnRow(entry, columns[0].flagged, actions)));
  byId("overview").hidden = !columns.length;
  fill(byId("overview-rest"), otherColumns(totals, columns.length - drawn.length));
}

/** Why each column without a row in the overview has none. */
function otherColumns({ columns, unclean }, undrawn) {
  const names = (list) => list.map((name, at) => [at > 0 && ", ", shown(name, 60)]);
  const filtered = [...unclean].filter((column) => !columns.has(column)).length;
  const clean = data.cells.filter((_, at) => !unclean.has(at) && !data.skipped.includes(data.columns[at])).length;
  return [
    undrawn > 0 && `The column menu has ${counted(undrawn, "more column")} with findings. `,
    filtered > 0 && `The filters hide the findings of ${counted(filtered, "column")}. `,
    clean > 0 && `Nothing is flagged in ${counted(clean, clean < data.cells.length ? "other column" : "column")}. `,
    data.skipped.length > 0 && ["Skipped, so not checked: ", names(data.skipped), ". "],
    data.skippedKinds.length > 0 && ["Kinds of error left out of this scan: ", names(data.skippedKinds), "."],
  ];
}

function kindsText(counts) {
  const parts = counts.map((count, kind) => count && `${number(count)} ${data.kinds[kind]}`);
  return parts.filter(Boolean).join(", ");
}

function columnRow(entry, most, actions) {
  const name = data.columns[entry.column];
  const isChosen = state.column === entry.column;
  const chooser = button(brief(name), () => actions.filter({ column: isChosen ? null : entry.column }), ".link");
  Object.assign(chooser, { title: name, ariaPressed: isChosen }).dataset.key = `column ${entry.column}`;
  return make(
    columnPasses(entry.column) ? "tr" : "tr.dimmed",
    {},
    make("td", {}, chooser),
    make("td.number", {}, number(entry.flagged)),
    make("td.number.quiet", {}, percent(entry.flagged / data.height)),
    make("td", {}, kindsBar(entry, most)),
    make("td", {}, mapStrip(entry, actions)),
  );
}

function kindsBar(entry, most) {
  const label = kindsText(entry.kinds);
  const partOf = (count, kind) => {
    const part = make("i", { dataset: { kind: data.kinds[kind] } });
    part.style.width = `${(100 * count) / most}%`;
    return part;
  };
  const parts = entry.kinds.map((count, kind) => count > 0 && partOf(count, kind));
  return make("div.bar", { title: label, role: "img", ariaLabel: label }, parts);
}

/** A strip is one stop for Tab; the left and right arrows go from mark to mark. */
function mapStrip(entry, actions) {
  const { first, last } = data.bands;
  const sizes = entry.bands.map((counts) => counts.reduce((sum, count) => sum + count));
  const largest = sizes.reduce((a, b) => Math.max(a, b));
  const markOf = (counts, band) => {
    const rows = first[band] === last[band] ? `Row ${first[band]}` : `Rows ${first[band]} to ${last[band]}`;
    const label = `${rows}: ${kindsText(counts)}`;
    const dataset = { kind: data.kinds[counts.indexOf(Math.max(...counts))], key: `mark ${entry.column} ${band}` };
    const onclick = () => actions.goTo(entry.column, band, label);
    const mark = make("button", { type: "button", title: label, ariaLabel: label, tabIndex: -1, dataset, onclick });
    mark.style.left = `${(100 * band) / first.length}%`;
    mark.style.width = `${100 / first.length}%`;
    mark.style.opacity = 0.35 + (0.65 * sizes[band]) / largest;
    return mark;
  };
  const onkeydown = (event) => {
    const next = { ArrowLeft: event.target.previousSibling, ArrowRight: event.target.nextSibling }[event.key];
    if (next !== undefined) event.preventDefault();
    next?.focus();
  };
  const ariaLabel = `Where the findings of ${data.columns[entry.column]} lie`;
  const strip = make("div.strip", { role: "toolbar", ariaLabel, onkeydown }, entry.bands.map(markOf));
  strip.firstChild.tabIndex = 0;
  return strip;
}
