// The report's data, and what the filters leave of it. These scripts are joined into one module.
// A "line" is a position among the rows that the report holds; a finding is a position in `found`.

const data = JSON.parse(byId("data").textContent);
const found = data.findings;
const fixed = new Set(found.fixed);
const WHOLE_ROW = data.columns.length - 1;
const NEAR_MISS = data.kinds.length - 1;

const defaultFilters = () => ({ percent: data.start, kinds: new Set(), column: null, problem: null, search: "" });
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
    kind: data.kinds[found.kind[finding]],
    value: textAt(found.value, finding) ?? cellText(line, column),
    suggestion: textAt(found.suggestion, finding),
    reason:
      textAt(found.reason, finding) ??
      `The scan did not flag this cell. Scan with --threshold ${probability} for its reason.`,
  };
}

const kindPasses = (kind) => state.kinds.size === 0 || state.kinds.has(kind);
const columnPasses = (column) => state.column === null || state.column === column;
const problemPasses = (problem) => state.problem === null || state.problem === problem;

/** Tests of whether a line, and a finding, hold the search text. Each distinct text is read once. */
function searchTests() {
  const wanted = state.search.trim().toLowerCase();
  if (!wanted) return { line: () => true, finding: () => true };
  const holding = (texts) => texts.map((text) => text.toLowerCase().includes(wanted));
  const test = ({ texts, codes }) => {
    const hits = holding(texts);
    return (position) => hits[codes[position]] === true;
  };
  const row = Number(wanted.replace(/^row\s*/, ""));
  const inCells = data.cells.map(test);
  const line = (at) => data.sourceRows[at] === row || inCells.some((holds) => holds(at));
  const inFinding = [
    ...[found.value, found.reason, found.suggestion].map(test),
    test({ texts: data.columns, codes: found.column }),
    test({ texts: data.kinds, codes: found.kind }),
    test({ texts: data.problems.map(({ problem, reason }) => `${problem} ${reason}`), codes: found.problem }),
  ];
  return { line, finding: (at) => inFinding.some((holds) => holds(at)) || line(found.line[at]) };
}

/** Counts of the scan's findings that pass the filters. Only listed ones can pass a search. */
function tally(matches) {
  const perKind = () => data.kinds.map(() => 0);
  const totals = { flagged: 0, unlisted: 0, kinds: perKind(), columns: new Map(), problems: new Map(), unclean: new Set() };
  const add = (source, at, count, isMatch) => {
    const [column, kind, problem] = [source.column[at], source.kind[at], source.problem[at]];
    if (source.percent[at] >= Math.min(state.percent, data.start)) totals.unclean.add(column);
    if (source.percent[at] < state.percent || !problemPasses(problem) || !isMatch()) return;
    if (columnPasses(column)) totals.kinds[kind] += count;
    if (!kindPasses(kind)) return;
    if (!totals.columns.has(column)) totals.columns.set(column, { column, flagged: 0, kinds: perKind(), bands: [] });
    const entry = totals.columns.get(column);
    entry.flagged += count;
    entry.kinds[kind] += count;
    (entry.bands[source.band[at]] ??= perKind())[kind] += count;
    if (!columnPasses(column)) return;
    totals.flagged += count;
    if (source === data.unlisted) totals.unlisted += count;
    if (problem === null) return;
    if (!totals.problems.has(problem)) totals.problems.set(problem, { flagged: 0, listed: 0 });
    totals.problems.get(problem).flagged += count;
    if (source === found) totals.problems.get(problem).listed += count;
  };
  for (const finding of likeliestFirst) add(found, finding, 1, () => matches.finding(finding));
  data.unlisted.count.forEach((count, at) => add(data.unlisted, at, count, () => !state.search.trim()));
  return totals;
}

/** The findings that pass the filters, and what the view pages through: lines or findings. */
function select(matches) {
  const findings = (state.view === "list" ? likeliestFirst : inTableOrder).filter(
    (finding) =>
      found.percent[finding] >= state.percent &&
      kindPasses(found.kind[finding]) &&
      columnPasses(found.column[finding]) &&
      problemPasses(found.problem[finding]) &&
      matches.finding(finding),
  );
  if (state.view === "list") return { findings, items: findings };
  const lines = new Set(findings.map((finding) => found.line[finding]));
  if (state.view === "flagged") return { findings, items: [...lines] };
  return { findings, items: [...data.sourceRows.keys()].filter((line) => lines.has(line) || matches.line(line)) };
}
