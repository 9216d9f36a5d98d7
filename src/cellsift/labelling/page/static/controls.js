// What the views have in common: the box for a correction, the selection, and the pause for a look.

import { button, make } from "../shared/dom.js";
import { say } from "./server.js";

// Shorter than anyone takes to read a row, and longer than the gap in a doubled key press.
export const GLANCE_MS = 450;
let movedAt = -Infinity;

/** Call when the page, and not the user, has put something new in front of them. */
export const moved = () => (movedAt = performance.now());

/** Whether the user can have seen what they are about to save. If not, they are told. */
export function isSeen(what) {
  const isLongEnough = performance.now() - movedAt >= GLANCE_MS;
  if (!isLongEnough) say(`Nothing was saved for ${what}, which had only just appeared.`, true);
  return isLongEnough;
}

/**
 * A box for the right value, and a button for "none". `value` is null while the right value is not
 * known, and "" for an empty cell. `onchange` follows each edit; `ondone` gets the key that left the box.
 */
export class Correction {
  constructor(label, { onchange, ondone = () => {}, leavesOnSpace = false, placeholder = "The right value, if you know it" }) {
    this.box = make("textarea.correction", { rows: 1, spellcheck: false, placeholder, ariaLabel: label });
    this.empty = button("Should be empty", () => edit(this.value === "" ? null : ""));
    this.placeholder = placeholder;
    const edit = (value) => {
      this.set(value);
      onchange(value);
    };
    this.box.oninput = () => edit(this.box.value || null);
    this.box.onkeydown = (event) => {
      const isSpace = leavesOnSpace && event.key === " " && this.box.value === "";
      const isArrow = /^Arrow(Up|Down)$/.test(event.key) && !this.box.value.includes("\n");
      const leaves = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey) || isArrow || isSpace;
      if (event.isComposing || !leaves) return;
      event.preventDefault();
      ondone(event.key);
      if (document.activeElement === this.box) this.box.blur();
    };
    this.set(null);
  }

  set(value) {
    this.value = value;
    if (this.box.value !== (value ?? "")) this.box.value = value ?? "";
    this.box.placeholder = value === "" ? "An empty cell" : this.placeholder;
    this.empty.ariaPressed = String(value === "");
  }

  /** Focus the box. `text` is there to edit or to type over, and counts only once it is changed. */
  start(text = "") {
    if (this.value === null) this.box.value = text;
    this.box.addEventListener("blur", () => this.set(this.value), { once: true });
    this.box.focus();
    this.box.select();
  }
}

/** Mark one of `items` as the selected one, and bring it into view. */
export function highlight(items, chosen, scrolls = true) {
  for (const item of items) item.ariaCurrent = item === chosen ? "true" : null;
  if (scrolls) reveal(chosen);
}

export function reveal(item) {
  const list = item?.closest(".list");
  if (list) item.scrollIntoView({ block: item.offsetHeight > list.clientHeight ? "start" : "nearest" });
}

/** The item `by` places from `current`, stopping at the ends. */
export const neighbour = (items, current, by) => items[Math.max(0, Math.min(items.indexOf(current) + by, items.length - 1))];

export const keyHint = (key) => make("kbd", { ariaHidden: "true" }, key);
