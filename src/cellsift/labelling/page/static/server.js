// Talking to cellsift. Addresses are relative, so each carries the run's token.

import { byId } from "./dom.js";

const GONE = "cellsift has stopped. What it confirmed is saved: run cellsift label again to go on.";

/** Announces "status" with each new status, and "choice" once a choice is saved. */
export const news = new EventTarget();
export const announce = (name, detail) => news.dispatchEvent(new CustomEvent(name, { detail }));

let saving = false;
let saves = 0;

export function say(text, isProblem = false) {
  const message = byId("message");
  message.textContent = message.title = text;
  message.classList.toggle("problem", isProblem);
}

/** The answer, or null once the problem is shown. */
export async function get(path, query = {}) {
  const savesBefore = saves;
  const answer = await ask(`${path}?${new URLSearchParams(query)}`);
  // A status asked for before a save must not overwrite the one that came with it.
  if (answer?.status && saves === savesBefore) announce("status", answer.status);
  return answer;
}

/** Save one thing. A second press while it is under way is dropped: it was not meant twice. */
export async function save(path, body = {}) {
  if (saving) return null;
  saving = true;
  const headers = { "Content-Type": "application/json" };
  const answer = await ask(path, { method: "POST", headers, body: JSON.stringify(body) });
  saving = false;
  saves += 1;
  if (answer) {
    say(answer.outcome.message);
    announce("status", answer.status);
  }
  return answer;
}

export async function choose(name, value = null, active = true) {
  if (await save("choices", { name, value, active })) announce("choice", { name, value, active });
}

async function ask(path, options) {
  try {
    const response = await fetch(`api/${path}`, options);
    if (response.ok) return await response.json();
    const isJson = response.headers.get("Content-Type") === "application/json";
    say(isJson ? (await response.json()).error : await response.text(), true);
  } catch {
    say(GONE, true);
  }
  return null;
}
