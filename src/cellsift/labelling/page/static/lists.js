// The two plain lists: advice on columns, and what the user has said so far.

import { button, byId, fill, make, shown } from "./dom.js";
import { announce, choose, get, news, save } from "./server.js";

const card = (content, ...buttons) =>
  make("li.card", {}, make("div", {}, content), make("div.verdict", {}, buttons));

function fillList(id, cards, nothing) {
  fill(byId(id), cards.length ? cards : make("li.nothing", {}, nothing));
}

async function loadSmells() {
  const answer = await get("smells");
  const cardOf = ({ kind, columns, reason, advice }) =>
    card(
      [
        make("h3", {}, make("span.badge.quiet", {}, kind.replaceAll("_", " ")), shown(columns.join(", "))),
        make("p", {}, reason),
        make("p.reason", {}, advice),
      ],
      button("Ignore this kind of advice", () => choose(kind)),
    );
  if (answer) fillList("smells", answer.smells.map(cardOf), "Nothing to advise.");
}

async function loadDecisions() {
  const answer = await get("decisions");
  if (!answer) return;
  const choiceCard = ([{ name, value }, description]) =>
    card(
      [make("strong", {}, "Choice "), description],
      button("Remove", () => choose(name, value, false).then(loadDecisions)),
    );
  const rowCard = ({ row, source_row: sourceRow, summary }) =>
    card(
      [make("strong", {}, `Row ${sourceRow} `), summary],
      button("Open", () => announce("open", { row })),
      button("Remove", () => save(`rows/${row}/clear`).then(loadDecisions)),
    );
  const { choices, rows } = answer.decisions;
  fillList("decisions", [...choices.map(choiceCard), ...rows.map(rowCard)], "Nothing yet.");
}

let revision = null;
news.addEventListener("status", ({ detail: status }) => {
  if (status.revision === revision) return;
  ({ revision } = status);
  if (!byId("view-smells").hidden) loadSmells();
});

export const smellsView = { enter: loadSmells };
export const decisionsView = { enter: loadDecisions };
