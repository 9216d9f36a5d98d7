// Talking to cellsift. Addresses are relative, so each carries the run's token.

import { byId } from "../shared/dom.js";
import { windowId } from "./drafts.js";

const GONE = "cellsift does not answer. What it confirmed is saved. If it has stopped, run cellsift label again.";
const WAITING = "Waiting for cellsift…";
const PATIENCE_MS = 600;

/** Announces "status" with each new status, "choice" once a choice is saved, and "open" to change view. */
export const news = new EventTarget();
export const announce = (name, detail) => news.dispatchEvent(new CustomEvent(name, { detail }));
export const listen = (name, listener) => news.addEventListener(name, ({ detail }) => listener(detail));

export let status = null;
let saves = Promise.resolve();
let unconfirmed = 0;
let overdue = 0;
let outage = null;

export const isSaving = () => unconfirmed > 0;

export function say(text, isProblem = false) {
  const message = byId("message");
  message.textContent = text;
  message.classList.toggle("problem", isProblem);
}

/** The answer, or null once the problem is shown. It reflects every save that was asked for before. */
export async function get(path, query = {}) {
  await saves;
  return answerTo(await ask(`${path}?${new URLSearchParams(query)}`));
}

export async function post(path, body) {
  await saves;
  return answerTo(await ask(path, body));
}

export async function getFile(path) {
  await saves;
  return (await ask(path))?.blob();
}

/** Save one thing, after those that are under way: none is dropped, and none overtakes another. */
export function save(path, body = {}) {
  unconfirmed += 1;
  saves = saves.then(async () => {
    const answer = await answerTo(await ask(path, body));
    unconfirmed -= 1;
    if (answer) say(answer.outcome.message);
    else if (outage) say("Not saved: there was no answer. Try again once cellsift is back.", true);
    return answer;
  });
  return saves;
}

export async function choose(name, value = null, active = true) {
  const answer = await save("choices", { name, value, active });
  if (answer) announce("choice", { name, value, active });
  return answer;
}

async function answerTo(response) {
  const answer = await response?.json().catch(() => null);
  const fresh = answer?.status;
  // Answers can cross, and an older status must not replace a newer one.
  if (fresh && !(status && (fresh.changes < status.changes || fresh.revision < status.revision))) {
    status = fresh;
    announce("status", status);
  }
  return answer ?? null;
}

async function ask(path, body) {
  const headers = { "Content-Type": "application/json", "Cellsift-Window": windowId };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers };
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    overdue += 1;
    showConnection();
  }, PATIENCE_MS);
  try {
    const response = await fetch(`api/${path}`, options);
    const wasOut = outage !== null;
    outage = response.status === 403 ? await response.text() : null;
    if (wasOut && !outage) say("cellsift answers again.");
    if (response.ok) return response;
    const isJson = response.headers.get("Content-Type") === "application/json";
    if (!outage) say(isJson ? (await response.json()).error : await response.text(), true);
  } catch {
    outage = GONE;
  } finally {
    clearTimeout(timer);
    overdue -= isOverdue;
    showConnection();
  }
  return null;
}

function showConnection() {
  const sign = byId("connection");
  const text = outage ?? (overdue ? WAITING : "");
  if (sign.textContent !== text) sign.textContent = text;
  sign.classList.toggle("problem", outage !== null);
}
