// Switching views, the keyboard, and keeping the counts fresh.

import { hideContext } from "./context.js";
import { byId } from "./dom.js";
import { findingsView } from "./findings.js";
import { decisionsView, smellsView } from "./lists.js";
import { rowView } from "./row.js";
import { get, news, save, say } from "./server.js";
import { showStatus } from "./status.js";

const VIEWS = { row: rowView, findings: findingsView, smells: smellsView, decisions: decisionsView, finish: {} };
const POLL_MS = { updating: 250, idle: 2000 };

let current = "row";
let poll = null;

function open(name, where) {
  current = document.body.dataset.showing = name;
  hideContext();
  for (const tab of document.querySelectorAll("[data-view]")) {
    const isOpen = tab.dataset.view === name;
    tab.ariaCurrent = isOpen ? "page" : null;
    byId(`view-${tab.dataset.view}`).hidden = !isOpen;
  }
  VIEWS[name].enter?.(where);
}

async function undo() {
  const answer = await save("undo");
  if (answer) open(current, { row: answer.outcome.row });
}

function onKey(event) {
  const { target } = event;
  const key = event.key.toLowerCase();
  const typing = target.matches("textarea, select");
  const pressing = (key === " " && target.matches("button, input")) || (key === "enter" && target.matches("button"));
  if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
  const numbered = Object.keys(VIEWS)[Number(key) - 1];
  const action = numbered ? () => open(numbered) : { u: undo, ...VIEWS[current].keys }[key];
  if (!action) return;
  event.preventDefault();
  // A key held down must not label rows that nobody has seen.
  if (!event.repeat || key.startsWith("arrow")) action();
}

function onClick(event) {
  const control = event.target.closest("button, input");
  if (!control) return;
  // The second click of a double click would land on the next row.
  if (event.detail > 1 && control.matches("footer button")) event.stopPropagation();
  // After a click, Enter and Space go back to meaning "save" and "wrong".
  if (event.detail > 0) control.blur();
}

function watch(delay) {
  clearTimeout(poll);
  poll = setTimeout(() => {
    watch(POLL_MS.idle);
    get("status");
  }, delay);
}

news.addEventListener("status", ({ detail: status }) => {
  showStatus(status);
  watch(status.updating ? POLL_MS.updating : POLL_MS.idle);
});
news.addEventListener("open", ({ detail }) => open("row", detail));
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick, { capture: true });
byId("undo").onclick = undo;
for (const tab of document.querySelectorAll("[data-view]")) {
  tab.onclick = () => open(tab.dataset.view);
}
for (const copier of document.querySelectorAll("[data-copy]")) {
  copier.onclick = () =>
    navigator.clipboard.writeText(copier.dataset.copy).then(
      () => say("Copied."),
      () => say("The browser refused to copy. Select the command and copy it.", true),
    );
}
open("row");
