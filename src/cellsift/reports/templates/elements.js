// Small pieces of the page. Users' text only ever becomes a text node.

const byId = (id) => document.getElementById(id);
const numberFormat = new Intl.NumberFormat("en");
const number = (value) => numberFormat.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function percent(share) {
  const value = 100 * share;
  if (value > 0 && value < 0.001) return "under 0.001%";
  return `${Number(value < 1 ? value.toPrecision(2) : value.toFixed(1))}%`;
}

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function coloured(node, kind) {
  node.style.setProperty("--kind", data.kinds[kind].colour ?? "var(--faint)");
  return node;
}

const kindBadge = (kind) =>
  coloured(element("span", { className: "badge" }, data.kinds[kind].name), kind);

// Outer and doubled spaces, other kinds of space, controls, and marks that reorder or hide text.
const INVISIBLE = /(^ +| +$| {2,}|(?![ \u200c\u200d])[\p{Cc}\p{Cf}\p{Z}])/u;
const SYMBOLS = new Map([
  ["\n", "↵"],
  ["\t", "→"],
]);

function symbolFor(characters) {
  if (characters[0] === " ") return "·".repeat(characters.length);
  const code = characters.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  return SYMBOLS.get(characters) ?? `U+${code}`;
}

/** A value with its invisible characters shown, since they are often what is wrong. */
function valueNode(text, className = "") {
  if (text === "") return element("span", { className: `empty ${className}` }, "empty");
  const parts = text
    .split(INVISIBLE)
    .map((part, i) => (i % 2 ? element("span", { className: "invisible" }, symbolFor(part)) : part));
  return element("bdi", { className }, ...parts);
}
