import { withQuotesIsolated } from "./direction.js";

/**
 * Make an element. Strings become text nodes, so a document's words can never be run as markup.
 * @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {ElementAttributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function")
      node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== undefined && value !== null && value !== false) node.setAttribute(name, String(value));
  }
  return fill(node, ...children);
}

/**
 * Replace a node's children, leaving out the absent ones. What a string quotes keeps its own direction, by invisible
 * characters, so text that must stay exact is passed as a text node.
 * @template {Element} T @param {T} node @param {Child[]} children
 */
export function fill(node, ...children) {
  const present = /** @type {unknown[]} */ (children).flat(Infinity).filter((child) => child || child === 0);
  const shown = present.map((child) => (typeof child === "string" ? withQuotesIsolated(child) : child));
  node.replaceChildren(.../** @type {(Node | string)[]} */ (shown));
  return node;
}

/**
 * Like `fill`, but only when `signature` has changed, so that a redraw cannot swallow a click.
 * @param {HTMLElement & { signature?: string }} node @param {unknown} signature @param {() => Child} children
 */
export function refill(node, signature, children) {
  const text = JSON.stringify(signature);
  if (node.signature === text) return false;
  node.signature = text;
  fill(node, children());
  return true;
}

/** Return a value that the caller knows to be there. @template T @param {T | null | undefined} value */
export function required(value) {
  if (value === null || value === undefined) throw new TypeError("The screen lacks a value that it needs.");
  return value;
}

/** Return the element that an event happened on. @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** Find the elements that match a selector. @param {Element} node @param {string} selector */
export const findAll = (node, selector) =>
  /** @type {NodeListOf<HTMLElement>} */ (node.querySelectorAll(selector));

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {Wire.Pair} pair */
export const endsOf = ([source, target]) => ({ source, target });

/** @param {Partial<Wire.Ends>} pair */
export const pairKey = ({ source, target }) => JSON.stringify([source, target].sort());

/** @param {Partial<Wire.Ends> | Absent} first @param {Partial<Wire.Ends> | Absent} second */
export const samePair = (first, second) => Boolean(first && second && pairKey(first) === pairKey(second));

export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
}
