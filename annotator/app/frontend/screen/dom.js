/** Make an element. Strings become text nodes, so a document's words can never be run as markup. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null && value !== false) node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

/** Replace a node's children, leaving out the absent ones. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** Like `fill`, but only when `signature` has changed, so that a redraw cannot swallow a click. */
export function refill(node, signature, children) {
  const text = JSON.stringify(signature);
  if (node.signature === text) return false;
  node.signature = text;
  fill(node, children());
  return true;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const pairKey = ({ source, target }) => JSON.stringify([source, target].sort());

export const samePair = (first, second) => Boolean(first && second) && pairKey(first) === pairKey(second);

export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
}
