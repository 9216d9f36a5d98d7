// The counts at the top, and the sign that the findings have stopped changing.

import { byId, counted, fill, make, number } from "./dom.js";

export function showStatus(status) {
  byId("labelled").textContent = number(status.labelled);
  byId("undo").disabled = !status.can_undo;
  document.body.classList.toggle("updating", status.updating);
  showWarnings(status);
  if (!status.revision) return;

  const { added, removed } = status.stability;
  byId("flagged").textContent = byId("findings-count").textContent = number(status.flagged);
  byId("smells-count").textContent = number(status.smells);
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
