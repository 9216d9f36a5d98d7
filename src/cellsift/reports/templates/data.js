// The report's data, and what the filters leave of it. These scripts are joined into one module.
// A "line" is a position among the rows that the report holds; a finding is a position in `found`.

const data = JSON.parse(document.getElementById("data").textContent);
const found = data.findings;
const fixed = new Set(found.fixed);
const WHOLE_ROW = data.columns.length - 1;
const NEAR_MISS = data.kinds.length - 1;

const defaultFilters = () => ({ percent: data.start, kinds: new Set(), column: null, search: "" });
const state = { ...defaultFilters(), view: "flagged", page: 0, selected: null };

const textAt = (encoded, position) => encoded.texts[encoded.codes[position]] ?? null;
const cellText = (line, column) => textAt(data.cells[column], line);
const cellKey = (line, column) => line * data.columns.length + column;
const findingKey = (finding) => cellKey(found.line[finding], found.column[finding]);

const likeliestFirst = found.line.map((_, finding) => finding);
const inTableOrder = [...likeliestFirst].sort((a, b) => findingKey(a) - findingKey(b));

function describe(finding) {
  const line = found.line[finding];
  const column = found.column[finding];
  const probability = (found.percent[finding] / 100).toFixed(2);
  return {
    line,
    column,
    probability,
    kind: found.kind[finding],
    value: textAt(found.value, finding) ?? cellText(line, column),
    suggestion: textAt(found.suggestion, finding),
    reason:
      textAt(found.reason, finding) ??
      `The scan did not flag this cell. Scan with --threshold ${probability} for its reason.`,
  };
}

const kindPasses = (kind) => state.kinds.size === 0 || state.kinds.has(kind);
const columnPasses = (column) => state.column === null || state.column === column;

/** Counts over every finding of the scan, including any that the report does not list. */
function tally() {
  const { column, kind, percent, band, count } = data.tallies;
  const perKind = () => data.kinds.map(() => 0);
  const totals = { flagged: 0, kinds: perKind(), columns: new Map() };
  for (let i = 0; i < count.length; i++) {
    if (percent[i] < state.percent) continue;
    if (columnPasses(column[i])) totals.kinds[kind[i]] += count[i];
    if (!kindPasses(kind[i])) continue;
    if (columnPasses(column[i])) totals.flagged += count[i];
    if (!totals.columns.has(column[i])) {
      totals.columns.set(column[i], { column: column[i], flagged: 0, kinds: perKind(), bands: [] });
    }
    const entry = totals.columns.get(column[i]);
    entry.flagged += count[i];
    entry.kinds[kind[i]] += count[i];
    (entry.bands[band[i]] ??= perKind())[kind[i]] += count[i];
  }
  return totals;
}

/** A test of whether a line holds the search text. Each distinct text is looked at once. */
function searchTest() {
  const wanted = state.search.toLowerCase();
  if (!wanted) return () => true;
  const hits = data.cells.map((column) => {
    column.lowered ??= column.texts.map((text) => text.toLowerCase());
    return column.lowered.map((text) => text.includes(wanted));
  });
  return (line) => data.cells.some((column, position) => hits[position][column.codes[line]]);
}

/** The findings that pass the filters, and what the view pages through: lines or findings. */
function select() {
  const matches = searchTest();
  const findings = (state.view === "list" ? likeliestFirst : inTableOrder).filter(
    (finding) =>
      found.percent[finding] >= state.percent &&
      kindPasses(found.kind[finding]) &&
      columnPasses(found.column[finding]) &&
      matches(found.line[finding]),
  );
  if (state.view === "list") return { findings, items: findings };
  if (state.view === "all") return { findings, items: [...data.rows.keys()].filter(matches) };
  return { findings, items: [...new Set(findings.map((finding) => found.line[finding]))] };
}
