import { el, refill, required } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

/** @param {string} tag @param {Record<string, string | number>} attributes */
function svg(tag, attributes) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  return node;
}

/** Draw A above B, with time running to the right. @param {Wire.Choice["picture"]} ends */
export function intervals(ends) {
  if (!ends) return null;
  const [aStart, aEnd, bStart, bEnd] = ends;
  const picture = svg("svg", { class: "intervals", viewBox: "0 0 10 6", "aria-hidden": "true" });
  picture.append(
    svg("rect", { class: "a", x: aStart, y: 0.5, width: aEnd - aStart, height: 2, rx: 0.4 }),
    svg("rect", { class: "b", x: bStart, y: 3.5, width: bEnd - bStart, height: 2, rx: 0.4 }),
  );
  return picture;
}

/** Return an example's words, with "[A left]" shown as the mention A. @param {string} text */
export function example(text) {
  return text
    .split(/\[(.*?)\]/)
    .map((part, at) =>
      at % 2 ? el("span", { class: `side ${part[0].toLowerCase()}` }, part.slice(2)) : part,
    );
}

/** @param {HTMLElement} node @param {Session} session */
export function renderPalette(node, session) {
  const { algebra } = session.state;
  const choices = session.source.palettes[algebra];
  node.classList.toggle("own", session.source.scheme.ownLabels);
  refill(node, [algebra, session.source.scheme.stamp], () =>
    choices.map((choice) =>
      el(
        "button",
        {
          "data-relation": choice.label,
          onclick: () => session.answer(choice.label),
        },
        el("kbd", {}, choice.key),
        intervals(choice.picture),
        el("span", {}, choice.name),
        el("small"),
      ),
    ),
  );
  const question = session.focus?.question;
  const shown = session.claim;
  node.querySelectorAll("button").forEach((button, at) => {
    const choice = choices[at];
    const chance = question?.chances[choice.label];
    button.disabled = !session.focus || session.finished;
    button.setAttribute("aria-pressed", String(shown?.phrase === choice.phrase));
    const clashes = Boolean(session.focus?.clashing?.includes(choice.label));
    const warning = clashes && "This would contradict the other links or the dates.";
    button.classList.toggle("clashing", clashes);
    const instance = choice.example.replace(/\[(\w) (.*?)\]/g, "$2 ($1)");
    button.title = [`A ${choice.phrase} B`, choice.help, instance, warning].filter(Boolean).join("\n");
    required(button.lastChild).textContent = clashes ? "✕" : chance ? `${chance}%` : "";
  });
}
