import { el, refill } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

/** A above B, with time running to the right. */
export function intervals([aStart, aEnd, bStart, bEnd]) {
  const picture = document.createElementNS(SVG, "svg");
  for (const [name, value] of Object.entries({
    class: "intervals",
    viewBox: "0 0 10 6",
    "aria-hidden": true,
  })) {
    picture.setAttribute(name, value);
  }
  for (const [side, x, end, y] of [
    ["a", aStart, aEnd, 0.5],
    ["b", bStart, bEnd, 3.5],
  ]) {
    const bar = picture.appendChild(document.createElementNS(SVG, "rect"));
    for (const [name, value] of Object.entries({ class: side, x, y, width: end - x, height: 2, rx: 0.4 })) {
      bar.setAttribute(name, value);
    }
  }
  return picture;
}

/** An example's words, with "[A left]" shown as the mention A. */
export function example(text) {
  return text
    .split(/\[(.*?)\]/)
    .map((part, at) =>
      at % 2 ? el("span", { class: `side ${part[0].toLowerCase()}` }, part.slice(2)) : part,
    );
}

export function renderPalette(node, session) {
  const { algebra } = session.state;
  const choices = session.source.palettes[algebra];
  refill(node, algebra, () =>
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
  choices.forEach((choice, at) => {
    const button = node.children[at];
    const chance = question?.chances[choice.label];
    button.disabled = !session.focus || session.finished;
    button.setAttribute("aria-pressed", shown?.phrase === choice.phrase);
    const clashes = Boolean(session.focus?.clashing?.includes(choice.label));
    const warning = clashes ? "\nThis would contradict the other links or the dates." : "";
    button.classList.toggle("clashing", clashes);
    button.title = `A ${choice.phrase} B\n${choice.example.replace(/\[(\w) (.*?)\]/g, "$2 ($1)")}${warning}`;
    button.lastChild.textContent = clashes ? "✕" : chance ? `${chance}%` : "";
  });
}
