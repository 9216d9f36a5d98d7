// The list of problems, and the decision on the selected one. The list keeps its order as they are decided.

import { button, byId, counted, fill, make, number } from "../shared/dom.js";
import { example, otherChanges, problemTitle, repairBadge } from "../shared/problem.js";
import { Amending, stateBadge } from "./amending.js";
import { highlight, isSeen, moved, neighbour } from "./controls.js";
import { announce, get, listen, save, say, status } from "./server.js";

const MOST_DRAWN = 200;
const pane = byId("problem");

/** By id, in the order first listed: the problem and its element. */
const entries = new Map();
let mostDrawn = MOST_DRAWN;
let selected = null;
let amending = null;
let listed = null;
let isBusy = false;
let turn = 0;

const isShowing = () => !byId("view-problems").hidden;
const versionOf = ({ changes, revision }) => `${changes} ${revision}`;

function drawEntry(entry, problem) {
  const text = JSON.stringify(problem);
  if (text === entry.text) return;
  Object.assign(entry, { problem, text });
  entry.item.className = problem.state;
  fill(
    entry.item.firstChild,
    make("span.title", {}, make("span", {}, problemTitle(problem)), stateBadge(problem) || repairBadge(problem.repair)),
    make("span.sample", {}, problem.examples && [example(problem.examples[0], 40, false), otherChanges(problem)]),
  );
}

async function loadList() {
  listed = status && versionOf(status);
  const answer = await get("problems");
  if (!answer) return;
  listed = versionOf(answer.status);
  const present = new Set(answer.problems.map(({ problem }) => problem));
  for (const [id, { item }] of entries) {
    if (present.has(id)) continue;
    item.remove();
    entries.delete(id);
  }
  let undrawn = 0;
  for (const problem of answer.problems) {
    const id = problem.problem;
    if (!entries.has(id) && (entries.size < mostDrawn || id === selected)) {
      entries.set(id, { item: make("li", {}, button("", () => select(id), ".entry")) });
      byId("problems").append(entries.get(id).item);
    }
    if (entries.has(id)) drawEntry(entries.get(id), problem);
    else undrawn += 1;
  }
  Object.assign(byId("problems-more"), { hidden: !undrawn, textContent: `Show more: ${number(undrawn)} left` });
  const open = answer.problems.filter(({ state }) => state === "open");
  const unasked = open.filter(({ repair }) => repair === "applied").length;
  const waiting = open.length - unasked;
  byId("problems-title").textContent = waiting ? `${counted(waiting, "problem")} to decide` : "None to decide";
  byId("problems-unasked").textContent = unasked ? `${number(unasked)} repaired without asking` : "";
}

/** Follow new labels, and other windows. The selected problem is redrawn only if it has changed. */
async function refresh() {
  const [before, mine] = [selected, turn];
  await loadList();
  if (mine !== turn || isBusy) return;
  if (!entries.has(before)) {
    if (before !== null) say("The problem that was shown is no longer among the findings.");
    return select(nextOpen(), true);
  }
  const view = (await get(`problems/${before}`))?.problem;
  if (view && mine === turn && !isBusy && view.stamp !== amending?.view.stamp) {
    show(view);
    moved();
  }
}

function nextOpen() {
  const ids = [...entries.keys()];
  const around = [...ids.slice(ids.indexOf(selected) + 1), ...ids];
  return around.find((id) => entries.get(id).problem.state === "open") ?? null;
}

async function select(id, isUnasked = false) {
  const mine = ++turn;
  selected = id;
  amending = null;
  highlight([...entries.values()].map(({ item }) => item), entries.get(id)?.item);
  pane.inert = true;
  describeActions();
  const view = id === null ? null : (await get(`problems/${id}`))?.problem;
  if (mine !== turn) return;
  pane.inert = false;
  if (view) show(view);
  else if (id === null) showEnd();
  else fill(pane);
  if (isUnasked) moved();
}

function show(view) {
  amending = new Amending(view, describeActions);
  fill(pane, amending.element).scrollTop = 0;
  describeActions();
}

function showEnd() {
  const go = (label, view, classes) => button(label, () => announce("open", { view }), classes);
  fill(
    pane,
    make(
      "div.end",
      {},
      make("h2", {}, entries.size ? "Every problem is decided" : "No problem was found"),
      make("p.quiet", {}, "If you know of errors that were missed, label a few rows to teach them."),
      make("p.buttons", {}, go("Preview and download", "preview", ".primary"), go("Label rows", "row", "")),
    ),
  );
}

function describeActions() {
  const isOpen = amending?.view.state === "open";
  byId("approve").disabled = byId("dismiss").disabled = !isOpen || amending.included === 0;
  byId("approve").hidden = byId("dismiss").hidden = amending !== null && !isOpen;
  byId("reopen").hidden = !byId("approve").hidden;
  byId("approve-text").textContent = isOpen ? amending.approval() : "Approve";
}

async function decide(approved) {
  const shown = amending;
  if (isBusy || shown?.view.state !== "open" || shown.included === 0) return;
  if (!isSeen("this problem")) return;
  const { problem, stamp } = shown.view;
  const mine = turn;
  isBusy = pane.inert = true;
  const answer = await save(`problems/${problem}/decide`, { stamp, approved, ...shown.amendments() });
  if (answer) {
    shown.markSaved();
    const entry = entries.get(problem);
    if (entry) drawEntry(entry, { ...entry.problem, state: approved ? "approved" : "dismissed" });
    if (nextOpen() === null) await loadList();
  }
  if (mine === turn) {
    pane.inert = false;
    if (answer) await select(nextOpen(), true);
  }
  isBusy = false;
  refresh();
}

async function reopen() {
  const view = amending?.view;
  if (isBusy || !view || view.state === "open") return;
  isBusy = true;
  await save(`problems/${view.problem}/reopen`);
  await problemsView.enter(selected === view.problem ? view : {});
}

byId("approve").onclick = () => decide(true);
byId("dismiss").onclick = () => decide(false);
byId("reopen").onclick = reopen;
byId("problems-more").onclick = () => {
  mostDrawn += MOST_DRAWN;
  loadList();
};
listen("status", (fresh) => isShowing() && !isBusy && listed !== versionOf(fresh) && refresh());

const step = (by) => entries.size && select(neighbour([...entries.keys()], selected, by));

export const problemsView = {
  async enter({ problem = selected } = {}) {
    isBusy = true;
    selected = problem;
    await loadList();
    await select(entries.has(selected) ? selected : nextOpen(), true);
    isBusy = false;
  },
  isEmpty: () => entries.size === 0,
  isBusy: () => isBusy || pane.inert,
  type: () => amending?.edit(),
  keys: {
    arrowdown: () => step(1),
    arrowup: () => step(-1),
    a: () => decide(true),
    d: () => decide(false),
    e: () => amending?.edit(),
    r: reopen,
  },
};
