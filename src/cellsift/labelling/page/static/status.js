// The counts at the top, and the sign that the findings have stopped changing.

import { byId, counted, fill, make, number } from "../shared/dom.js";

export function showStatus(status) {
  byId("labelled").textContent = number(status.labelled);
  byId("labelled-cells").textContent = status.labelled_cells ? `and ${counted(status.labelled_cells, "cell")}` : "";
  byId("undo").disabled = !status.can_undo;
  document.body.classList.toggle("updating", status.updating);
  showWarnings(status);
  if (!status.revision) return;

  const { flagged, repaired, unjudged, undecided, smells } = status.counts;
  const figures = { flagged, repaired, "findings-count": unjudged, "problems-count": undecided, "smells-count": smells };
  for (const [id, count] of Object.entries(figures)) byId(id).textContent = number(count);
  const { added, removed } = status.stability;
  const change = [added && `+${number(added)}`, removed && `−${number(removed)}`];
  byId("change").textContent = status.updating ? "updating…" : change.filter(Boolean).join(" ");
  showStability(status.stability);
}

function showStability({ settled, steady_rows: steady, rows_to_settle: needed }) {
  const steps = Array.from({ length: needed }, (_, step) => make(step < steady ? "i.done" : "i"));
  fill(byId("meter"), steps);
  byId("stability").classList.toggle("settled", settled);
  byId("stability-word").textContent = settled ? "Settled: you can stop" : "Keep labelling";
  byId("stability-detail").textContent = settled
    ? `Findings steady for ${counted(steady, "row")}`
    : `Findings steady for ${steady} of ${needed} rows`;
}

function showWarnings({ warnings, failure }) {
  const lines = failure ? [...warnings, `The findings could not be updated: ${failure}`] : warnings;
  const list = byId("warnings");
  if (list.textContent === lines.join("")) return;
  fill(list, lines.map((line) => make("li", {}, line))).hidden = !lines.length;
}
