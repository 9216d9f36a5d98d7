// Users' text on a page: what is invisible is spelled out, and what differs is marked.

import { differences } from "./difference.js";
import { button, counted, make } from "./dom.js";

// Emoji and these scripts are spelled with joiners. Anywhere else a joiner is a stray.
const JOINED = String.raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}\ufe0f\u0600-\u0dff]`;
const INVISIBLE = new RegExp(
  String.raw`^ +| +$| {2,}|(?! |(?<=${JOINED})[\u200c\u200d]${JOINED}|(?<=\p{Emoji})\ufe0f)` +
    String.raw`[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]`,
  "gu",
);
const SYMBOLS = new Map([[" ", "·"], ["\n", "↵"], ["\t", "⇥"]]);
const QUOTED = /((?<![\p{L}\p{N}])'.*?'(?![\p{L}\p{N}]))/su;
const AROUND_A_MARK = 20;

/** A value, cut to about `limit` characters. The cuts spare what is invisible, and can be opened. */
export const shown = (text, limit = 200) => drawn(text, [], "", limit, true);

/** The same for a place inside a button, where no cut can be opened. */
export const brief = (text, limit = 40) => drawn(text, [], "", limit, false);

/** A value and its repair, each with the characters marked that the other lacks. */
export function compared(before, after, limit = 120, canOpen = true) {
  const [removed, added] = differences([...before], [...after]);
  return [drawn(before, removed, "del", limit, canOpen), drawn(after, added, "ins", limit, canOpen)];
}

/** "before → after", or the value alone if `after` is null. */
export function change(before, after, limit = 120, canOpen = true) {
  if (after === null) return make("span.change", {}, drawn(before, [], "", limit, canOpen));
  const [old, mended] = compared(before, after, limit, canOpen);
  return make("span.change", {}, old, make("span.arrow", { role: "img", ariaLabel: "becomes" }, "→"), mended);
}

/** A sentence that quotes values. Each is set apart, so that none can reorder the words around it. */
export function sentence(text) {
  const plain = (part) => part.replace(INVISIBLE, (found) => (found[0] === " " ? found : symbolFor(found)));
  return text.split(QUOTED).map((part, at) =>
    at % 2 ? ["'", make("bdi", {}, runs([...part.slice(1, -1)], invisibles(part.slice(1, -1)), [])), "'"] : plain(part),
  );
}

function drawn(text, changed, tag, limit, canOpen) {
  if (text === "") return make("span.empty", {}, "empty");
  const characters = [...text];
  const invisible = invisibles(text);
  const piece = (from, to) => runs(characters.slice(from, to), invisible.slice(from, to), changed.slice(from, to), tag);
  if (characters.length <= limit) return make("bdi.value", {}, piece(0));

  const value = make("bdi.value");
  const open = () => {
    const whole = Object.assign(drawn(text, changed, tag, Infinity), { tabIndex: -1 });
    value.replaceWith(whole);
    whole.focus({ preventScroll: true });
  };
  const cut = (count) => {
    if (!canOpen) return make("span.cut", {}, "…");
    const label = `Show ${counted(count, "more character")}`;
    return Object.assign(button("…", open, ".cut"), { title: label, ariaLabel: label });
  };
  let end = 0;
  for (const [from, to] of stretches(changed.includes(true) ? changed : invisible, limit)) {
    value.append(...(from > end ? [cut(from - end)] : []), ...piece(from, to));
    end = to;
  }
  if (end < characters.length) value.append(cut(characters.length - end));
  return value;
}

/** The parts of a long text to show: its start, and the surroundings of its `marked` characters. */
function stretches(marked, limit) {
  const around = Math.min(AROUND_A_MARK, Math.floor(limit / 4));
  const parts = [[0, marked.includes(true, limit) ? around : limit]];
  let room = limit - parts[0][1];
  for (let at = marked.indexOf(true); at >= 0 && room > 0; at = marked.indexOf(true, at + 1)) {
    if (at - around > parts.at(-1)[1]) parts.push([at - around, at - around]);
    const last = parts.at(-1);
    const end = Math.max(last[1], Math.min(at + around + 1, marked.length));
    room -= end - last[1];
    last[1] = end;
  }
  return parts;
}

/** For each character, whether it would not show. */
function invisibles(text) {
  const hidden = [...text.replace(INVISIBLE, (found) => "\0".repeat([...found].length))];
  return hidden.map((character) => character === "\0");
}

function symbolFor(character) {
  return SYMBOLS.get(character) ?? `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Characters as nodes, one for each run that is drawn alike. */
function runs(characters, invisible, changed, tag) {
  const isSpelled = (at) => invisible[at] || (characters[at] === " " && changed[at] && !changed[at - 1] && !changed[at + 1]);
  const nodes = [];
  for (let from = 0, to = 1; from < characters.length; to++) {
    if (to < characters.length && isSpelled(to) === isSpelled(from) && changed[to] === changed[from]) continue;
    const run = characters.slice(from, to);
    const node = isSpelled(from) ? make("span.unseen", {}, run.map(symbolFor).join("")) : run.join("");
    nodes.push(changed[from] ? make(tag, {}, node) : node);
    from = to;
  }
  return nodes;
}
