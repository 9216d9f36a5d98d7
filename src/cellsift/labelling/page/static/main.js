// Switching views, the keyboard, undo, and keeping the counts fresh.

import { byId } from "../shared/dom.js";
import { hideContext } from "./context.js";
import { GLANCE_MS, reveal } from "./controls.js";
import { drafts } from "./drafts.js";
import { findingsView } from "./findings.js";
import { savedView, smellsView } from "./lists.js";
import { previewView } from "./preview.js";
import { problemsView } from "./problems.js";
import { rowView } from "./row.js";
import { get, isSaving, listen, save, say, status } from "./server.js";
import { showStatus } from "./status.js";

const VIEWS = { problems: problemsView, row: rowView, findings: findingsView, preview: previewView, smells: smellsView, saved: savedView };
const POLL_MS = { updating: 250, idle: 2000 };
const MOVES = ["arrowup", "arrowdown", "n"];
const TOO_EARLY = "Keys pressed before the page was ready did nothing.";
const tabs = document.querySelectorAll("[data-view]");

let current = null;
let undoing = 0;
let poll = null;
/** Keys that came while the view was waiting for the server, in order. */
const early = [];
let lastKeyAt = 0;

function open(name, where) {
  current = document.body.dataset.showing = name;
  history.replaceState(null, "", `#${name}`);
  hideContext();
  for (const tab of tabs) tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  for (const part of document.querySelectorAll("[data-in]")) part.hidden = part.dataset.in !== name;
  return VIEWS[name].enter(where);
}

/** What was undone is shown, so that the next key acts on it and on nothing unseen. */
async function undo() {
  undoing += 1;
  const outcome = (await save("undo"))?.outcome;
  if (outcome && !VIEWS[current].showUndone?.(outcome)) {
    const { problem, row, cell } = outcome;
    if (current === "preview" || (problem === null && row === null)) await open(current);
    else if (problem === null) await open("row", { row, column: cell?.column });
    else await open("problems", { problem });
  }
  undoing -= 1;
}

const isBusy = () => undoing > 0 || Boolean(VIEWS[current].isBusy?.());

/** Whether a key that would have opened a box came too early: the letters after it are no commands. */
const isMidWord = () => early.some((key) => /^[ ew\p{Lu}]$/u.test(key));

/** Moves are made once the view is ready. Any other key was aimed at what is no longer there. */
function keepForLater(key) {
  lastKeyAt = performance.now();
  if (early.push(key) > 1) return;
  const view = current;
  const replay = () => {
    if (isBusy() || (isMidWord() && performance.now() - lastKeyAt < GLANCE_MS)) return setTimeout(replay, 10);
    const keys = early.splice(0);
    const isRefused = keys.some((one) => !MOVES.includes(one));
    if (isRefused) say(`${byId("message").textContent.replace(TOO_EARLY, "")} ${TOO_EARLY}`, true);
    else if (view === current) for (const one of keys) VIEWS[view].keys[one]();
  };
  replay();
}

function onKey(event) {
  const { target } = event;
  const key = event.key.toLowerCase();
  const typing = target.matches("textarea, select") || (key.startsWith("arrow") && target.matches("[type=radio], [tabindex='0']"));
  const pressing = [" ", "enter"].includes(key) && target.matches(key === " " ? "button, input, summary" : "button, summary");
  if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
  const view = VIEWS[current];
  // A capital begins a word, so it and the letters after it go into a correction and are no commands.
  const isText = event.key.length === 1 && key !== event.key && !event.getModifierState("CapsLock");
  if (isText) return isBusy() || early.length > 0 ? keepForLater(event.key) : view.type?.();

  const numbered = /^[1-9]$/.test(key) && Object.keys(VIEWS)[Number(key) - 1];
  const anywhere = numbered ? () => open(numbered) : key === "u" && undo;
  const action = anywhere || view.keys?.[key];
  if (!action) return;
  event.preventDefault();
  // A key held down must not judge what nobody has seen.
  if (event.repeat && !key.startsWith("arrow")) return;
  if (anywhere ? isMidWord() : isBusy() || early.length > 0) keepForLater(key);
  else action();
}

function onClick(event) {
  const control = event.target.closest("button, input:not([type=radio])");
  if (!control) return;
  // The second click of a double click would land on whatever the first has brought there.
  if (event.detail > 1 && control.matches("button")) event.stopPropagation();
  // After a click, Enter and Space go back to meaning "save" and "wrong".
  if (event.detail > 0) control.blur();
}

/** One request at a time, so that a stalled server does not collect them. */
function watch(delay) {
  if (poll === "asking") return;
  clearTimeout(poll);
  poll = setTimeout(async () => {
    poll = "asking";
    await get("status");
    poll = null;
    watch(status?.updating ? POLL_MS.updating : POLL_MS.idle);
  }, delay);
}

async function start() {
  const restored = [...drafts.keys()].at(-1)?.split(" ");
  const asked = location.hash.slice(1);
  if (restored) {
    say("What you had ticked or typed is back, and is not saved yet.");
    const [what, id] = restored;
    return open({ row: "row", cell: "findings", problem: "problems" }[what], what === "problem" ? { problem: id } : {});
  }
  if (Object.hasOwn(VIEWS, asked)) return open(asked);
  await open("problems");
  if (current === "problems" && status?.revision && problemsView.isEmpty()) open("row");
}

listen("status", (fresh) => {
  showStatus(fresh);
  if (fresh.updating) watch(POLL_MS.updating);
});
listen("open", ({ view, ...where }) => open(view, where));
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick, { capture: true });
addEventListener("beforeunload", (event) => (drafts.size > 0 || isSaving()) && event.preventDefault());
byId("undo").onclick = undo;
for (const tab of tabs) tab.onclick = () => open(tab.dataset.view);
for (const copier of document.querySelectorAll("[data-copy]")) {
  copier.onclick = () =>
    navigator.clipboard.writeText(copier.dataset.copy).then(
      () => say("Copied."),
      () => say("The browser refused to copy. Select the command and copy it.", true),
    );
}
// The panel under a list, and the window itself, change the room that the list has.
const resizes = new ResizeObserver((lists) => lists.forEach(({ target }) => reveal(target.querySelector("[aria-current]"))));
for (const list of document.querySelectorAll(".list")) resizes.observe(list);
watch(0);
start();
