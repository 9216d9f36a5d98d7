// Building a page. Text from the table only ever becomes text nodes, never markup.

const numberFormat = new Intl.NumberFormat("en");

export const byId = (id) => document.getElementById(id);
export const number = (count) => numberFormat.format(count);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** An element from "tag.class.class", its properties and its children. */
export function make(name, { dataset = {}, ...properties } = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  Object.assign(element.dataset, dataset);
  return fill(element, ...children);
}

/** Replace an element's children. False and null ones are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (label, onclick, classes = ".small") =>
  make(`button${classes}`, { type: "button", onclick }, label);

/** Run `draw`. If it replaces the focused element, the one with the same `data-key` takes over. */
export function keepingFocus(draw) {
  const focused = document.activeElement;
  draw();
  const key = focused?.dataset.key;
  if (key && !focused.isConnected) {
    document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  }
}
