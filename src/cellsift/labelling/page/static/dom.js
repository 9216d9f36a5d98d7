// Building the page. Text from the table only ever becomes text nodes, never markup.

// Characters that are hard to see, and often the very error: outer or doubled spaces, controls.
const UNSEEN = /(^ +| +$| {2,}|(?![\u200c\u200d ])[\p{Cc}\p{Cf}\p{Z}])/u;
const MARKS = { " ": "·", "\n": "↵\n", "\t": "→" };

export const byId = (id) => document.getElementById(id);
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** An element from "tag.class.class", its properties and its children. */
export function make(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

/** Replace an element's children. False and null ones are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const button = (label, onclick, classes = "") =>
  make(`button.small${classes}`, { onclick }, label);

/** A cell's text, cut to `limit` characters, with what is invisible made visible. */
export function shown(text, limit = 200) {
  if (text === "") return make("span.empty", {}, "empty");
  const parts = text.slice(0, limit).split(UNSEEN);
  return make(
    "bdi.value",
    {},
    parts.map((part, position) => (position % 2 ? make("span.unseen", {}, marked(part)) : part)),
    text.length > limit && make("span.cut", {}, "…"),
  );
}

function marked(characters) {
  const code = (one) => `U+${one.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return [...characters].map((one) => MARKS[one] ?? code(one)).join("");
}

/** A box for the right value. Enter calls `done`; Shift-Enter starts a new line. */
export function correctionBox(column, done) {
  const box = make("textarea.correction", { rows: 1, spellcheck: false });
  box.placeholder = "The right value, if you know it";
  box.ariaLabel = `The right value for ${column}`;
  box.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") box.blur();
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      box.blur();
      done?.();
    }
  };
  return box;
}

/** Mark one of `items` as the selected one, and bring it into view. */
export function highlight(items, position) {
  items.forEach((item, at) => (item.ariaCurrent = at === position ? "true" : null));
  items[position]?.scrollIntoView({ block: "nearest" });
}
