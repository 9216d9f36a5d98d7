// The two plain lists: advice on columns, and what the user has said so far.

import { button, byId, fill, make } from "../shared/dom.js";
import { sentence, shown } from "../shared/text.js";
import { announce, choose, get, save } from "./server.js";

function fillList(id, cards, nothing) {
  fill(byId(id), cards.length ? cards : make("li.end", {}, nothing));
}

/** Once `remove` succeeds the card stays, greyed, so that no other slides under the pointer. */
function card(content, label, remove, open) {
  const remover = button(label, async () => {
    remover.disabled = true;
    const isGone = Boolean(await remove());
    remover.disabled = isGone;
    element.classList.toggle("gone", isGone);
  });
  const opener = open && button("Open", () => announce("open", open));
  const element = make("li.card", {}, make("div", {}, content), make("div.buttons", {}, opener, remover));
  return element;
}

async function loadSmells() {
  const answer = await get("smells");
  const cardOf = ({ kind, columns, reason, advice }) =>
    card(
      [
        make("h3", {}, make("span.badge", {}, kind.replaceAll("_", " ")), " ", shown(columns.join(", "))),
        make("p", {}, sentence(reason)),
        make("p.reason", {}, sentence(advice)),
      ],
      "Ignore this kind of advice",
      () => choose(`kind:${kind}`),
    );
  if (answer) fillList("smells", answer.smells.map(cardOf), "Nothing to advise.");
}

async function loadSaved() {
  const answer = await get("saved");
  if (!answer) return;
  const said = (what, words) => [make("strong", {}, what), " ", sentence(words)];
  const { decisions, choices, rows } = answer.saved;
  const cards = [
    ...decisions.map(([problem, words]) =>
      card(said("Problem", words), "Remove", () => save(`problems/${problem}/reopen`), { view: "problems", problem })),
    ...choices.map(([{ name, value }, words]) => card(said("Choice", words), "Remove", () => choose(name, value, false))),
    ...rows.map(({ row, source_row: sourceRow, summary }) =>
      card(said(`Row ${sourceRow}`, summary), "Remove", () => save(`rows/${row}/clear`), { view: "row", row })),
  ];
  fillList("saved", cards, "Nothing yet.");
}

export const smellsView = { enter: loadSmells };
export const savedView = { enter: loadSaved, showUndone: () => Boolean(loadSaved()) };
