// What fix will change and what it will leave, and the repaired copy to download.

import { button, byId, counted, fill, make, number } from "../shared/dom.js";
import { exampleList, problemTitle, repairBadge } from "../shared/problem.js";
import { change, shown } from "../shared/text.js";
import { stateBadge } from "./amending.js";
import { announce, get, getFile, listen, say, status } from "./server.js";

const MOST_PROBLEMS = 200;
let version = null;
let turn = 0;

const total = (problems) => problems.reduce((sum, { cells }) => sum + cells, 0);

function changedCard(problem) {
  const list = exampleList(problem);
  let listed = 0;
  const more = button("List the cells", async () => {
    more.disabled = true;
    const answer = await get(`preview/${problem.problem}`, { start: listed });
    more.disabled = false;
    if (!answer) return;
    if (!listed) fill(list);
    list.append(...answer.changes.map((one) => make("li", {}, make("small.row", {}, `row ${one.source_row}`), change(one.old, one.new))));
    listed += answer.changes.length;
    Object.assign(more, { hidden: listed >= problem.cells, textContent: `List more: ${number(problem.cells - listed)} left` });
  });
  const badge = problem.approved && stateBadge({ state: "approved" });
  return make("li.card", {}, make("div", {}, make("h3", {}, problemTitle(problem, shown), " ", badge), list), more);
}

function unrepairedCard(problem) {
  const open = () => announce("open", { view: "problems", problem: problem.problem });
  const title = make("h3", {}, problemTitle(problem, shown), " ", problem.repair !== "applied" && repairBadge(problem.repair));
  return make("li.card", {}, make("div", {}, title, exampleList(problem)), button("Open", open));
}

function fillSide(id, problems, cardOf, nothing) {
  const list = fill(byId(id), !problems.length && make("li.end", {}, nothing));
  const addFrom = (start) => {
    list.append(...problems.slice(start, start + MOST_PROBLEMS).map(cardOf));
    const later = problems.length - start - MOST_PROBLEMS;
    const showMore = () => {
      list.lastChild.remove();
      addFrom(start + MOST_PROBLEMS);
    };
    if (later > 0) list.append(make("li.end", {}, button(`Show more: ${number(later)} left`, showMore)));
  };
  addFrom(0);
}

async function load() {
  const mine = ++turn;
  version = status?.changes;
  const buttons = [byId("download-copy"), byId("download-changes")];
  for (const one of buttons) one.disabled = true;
  const answer = await get("preview");
  if (!answer || mine !== turn) return;
  const { changed, unrepaired, notes } = answer.preview;
  byId("changed-title").textContent = `The copy changes ${counted(total(changed), "cell")}`;
  byId("unrepaired-title").textContent = `${number(total(unrepaired))} still unrepaired`;
  byId("changed-notes").textContent = ["Every other cell stays as it is.", ...notes].join(" ");
  fillSide("changed", changed, changedCard, "Nothing yet. Approve a problem, or correct a cell.");
  fillSide("unrepaired", unrepaired, unrepairedCard, "Every flagged cell is repaired.");
  buttons[0].onclick = () => download("copy", answer.copy);
  buttons[1].onclick = () => download("changes", answer.changes);
  for (const one of buttons) one.disabled = false;
}

/** Through a script and not a link, so that a failure is shown in the page. */
async function download(what, name) {
  const file = await getFile(`download/${what}`);
  if (!file) return;
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(`Downloaded ${name}.`);
}

listen("status", ({ changes }) => !byId("view-preview").hidden && changes !== version && load());

export const previewView = { enter: load };
