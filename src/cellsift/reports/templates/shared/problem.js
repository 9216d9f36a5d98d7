// A problem and its cells, drawn alike in the report and the labelling page.

import { counted, make, number } from "./dom.js";
import { brief, change, sentence } from "./text.js";

const REPAIRS = { applied: "fix repairs it", proposed: "repair needs approval", none: "no repair known" };

export const kindBadge = (kind) => make("span.badge.kind", { dataset: { kind } }, kind);
export const repairBadge = (repair) => make(`span.badge.${repair}`, {}, REPAIRS[repair]);
export const columnName = (column, draw = brief) => (column === null ? "(whole row)" : draw(column));

/** The column, the kind and the count. */
export const problemTitle = ({ column, kind, cells }, draw = brief) => [
  make("strong", {}, columnName(column, draw)),
  " ",
  kindBadge(kind),
  " ",
  make("span.quiet", {}, counted(cells, column === null ? "row" : "cell")),
];

export const problemSentence = ({ reason }) => make("span.sentence", {}, sentence(reason));

/** How many distinct changes a problem has beyond its examples. */
export const otherChanges = ({ changes, examples }) =>
  changes > examples.length && make("small", {}, ` and ${counted(changes - examples.length, "other")}`);

export const exampleList = (problem, limit) =>
  make("ul.examples", {}, problem.examples.map((one, at, all) => make("li", {}, example(one, limit), at === all.length - 1 && otherChanges(problem))));

/** One value of a problem, its repair, and how many cells hold it. */
export const example = ({ value, suggestion, cells }, limit, canOpen) => [
  change(value, suggestion, limit, canOpen),
  cells > 1 && make("span.quiet.times", {}, ` ×${number(cells)}`),
];
