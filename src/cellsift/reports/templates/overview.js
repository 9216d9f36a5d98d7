// The headline, the counts by kind, and for each column its counts and a map of where they lie.

const MOST_COLUMNS = 60;

function drawOverview(totals, actions) {
  const cells = data.height * data.cells.length;
  const share = element("span", { className: "quiet" }, ` ${percent(totals.flagged / cells)} of all`);
  const headline = totals.flagged
    ? [`${counted(totals.flagged, "cell")} flagged`, share]
    : ["No cells flagged"];
  byId("headline").replaceChildren(...headline);

  for (const chip of byId("kinds").children) {
    const kind = Number(chip.value);
    chip.lastChild.textContent = number(totals.kinds[kind]);
    chip.ariaPressed = state.kinds.has(kind);
    chip.hidden = kind === NEAR_MISS && state.percent >= data.start && !state.kinds.has(kind);
  }

  const columns = [...totals.columns.values()];
  columns.sort((a, b) => b.flagged - a.flagged || a.column - b.column);
  const shown = columns.filter(({ column }, rank) => rank < MOST_COLUMNS || column === state.column);
  const most = columns[0]?.flagged;
  byId("overview").tBodies[0].replaceChildren(...shown.map((entry) => columnRow(entry, most, actions)));

  const clean = data.cells.length - columns.filter(({ column }) => column !== WHOLE_ROW).length;
  const unlisted = columns.length - shown.length;
  byId("overview-rest").textContent =
    (unlisted ? `Choose from the menu above for ${counted(unlisted, "more column")} with findings. ` : "") +
    (clean ? `Nothing is flagged in ${counted(clean, columns.length ? "other column" : "column")}.` : "");
}

function kindsText(counts) {
  const parts = counts.map((count, kind) => count && `${number(count)} ${data.kinds[kind].name}`);
  return parts.filter(Boolean).join(", ");
}

function columnRow(entry, most, actions) {
  const name = data.columns[entry.column];
  const choose = () => actions.filter({ column: state.column === entry.column ? null : entry.column });
  return element(
    "tr",
    { className: columnPasses(entry.column) ? "" : "dimmed" },
    element("td", {}, element("button", { className: "link", title: name, onclick: choose }, valueNode(name))),
    element("td", { className: "number" }, number(entry.flagged)),
    element("td", { className: "number quiet" }, percent(entry.flagged / data.height)),
    element("td", {}, kindsBar(entry, most)),
    element("td", {}, mapStrip(entry, actions)),
  );
}

function kindsBar(entry, most) {
  const label = kindsText(entry.kinds);
  const bar = element("div", { className: "bar", title: label, role: "img", ariaLabel: label });
  entry.kinds.forEach((count, kind) => {
    if (!count) return;
    const part = coloured(element("i"), kind);
    part.style.width = `${(100 * count) / most}%`;
    bar.append(part);
  });
  return bar;
}

function mapStrip(entry, actions) {
  const { row, first, last } = data.bands;
  const sizes = entry.bands.map((counts) => counts.reduce((sum, count) => sum + count));
  const largest = sizes.reduce((a, b) => Math.max(a, b));
  const strip = element("div", { className: "strip" });
  entry.bands.forEach((counts, band) => {
    const rows = first[band] === last[band] ? `Row ${first[band]}` : `Rows ${first[band]} to ${last[band]}`;
    const onclick = () => actions.goTo(entry.column, row[band]);
    const mark = element("i", { title: `${rows}: ${kindsText(counts)}`, onclick });
    mark.style.left = `${(100 * band) / row.length}%`;
    mark.style.width = `${100 / row.length}%`;
    mark.style.opacity = 0.35 + (0.65 * sizes[band]) / largest;
    strip.append(coloured(mark, counts.indexOf(Math.max(...counts))));
  });
  return strip;
}
