import { el, fill } from "./dom.js";
import { leaveField } from "./keys.js";

/** @type {[name: Wire.Switch, label: string, title?: string][]} */
const SWITCHES = [
  ["events", "Events"],
  ["times", "Times"],
  ["date", "Date", "The document's date"],
  ["file", "File's", "The links that came in the file"],
  ["own", "Yours", "The links that you gave or accepted"],
  ["proposed", "Proposed"],
  ["implied", "Implied", "Also draw the links that follow from others"],
  ["folded", "Fold", "Draw simultaneous mentions as one"],
];

const OF_LINKS = ["file", "own", "proposed"];

/**
 * The whole graph and the timeline each have filters.
 * @returns {Wire.Message["view"]["filters"]}
 */
export function defaultFilters() {
  const shared = {
    first: 0,
    last: 0,
    events: true,
    times: true,
    date: true,
    file: true,
    own: true,
    folded: true,
  };
  return {
    whole: {
      ...shared,
      proposed: true,
      implied: false,
      word: "",
    },
    timeline: { ...shared, proposed: true },
  };
}

/** @param {HTMLElement} node @param {Session} session @param {() => void} findNext */
export function renderFilters(node, session, findNext) {
  const { panel, source } = session;
  const filters = session.filters[panel];
  node.hidden = !filters;
  const { isShown: isChronology } = session.arranging;
  if (!filters || node.dataset.shown === `${panel} ${isChronology}`) return;
  node.dataset.shown = `${panel} ${isChronology}`;
  /** @param {keyof Wire.Filters} name */
  const change = (name) => (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const isSwitch = input.type === "checkbox";
    Object.assign(filters, {
      [name]: isSwitch ? input.checked : Math.max(0, Math.trunc(Number(input.value))),
    });
    // The keys belong to the questions, but someone in a number's box may have more to type.
    if (isSwitch) input.blur();
    session.show({});
  };
  /** @param {"first" | "last"} name @param {number} placeholder */
  const bound = (name, placeholder) =>
    el("input", {
      ...{
        type: "number",
        min: 1,
        placeholder,
        value: filters[name] || null,
        "aria-label": `The ${name} sentence`,
      },
      onkeydown: leaveField,
      onchange: change(name),
    });
  const word = el("input", {
    ...{ type: "search", placeholder: "Find a word", "aria-label": "Find a word", value: filters.word },
    title: "Enter goes to the next one",
    oninput: () => {
      filters.word = word.value;
      session.show({});
    },
    onkeydown: (event) => (event.key === "Enter" ? findNext() : leaveField(event)),
  });
  fill(
    node,
    "word" in filters && word,
    el(
      "span",
      {},
      "Sentences ",
      bound("first", 1),
      " to ",
      bound("last", source.sentences.filter(({ header }) => !header).length),
    ),
    SWITCHES.filter(([name]) => name in filters && (!isChronology || OF_LINKS.includes(name))).map(
      ([name, label, title]) =>
        el(
          "label",
          { title, class: ["events", "file", "implied"].includes(name) && "opens" },
          el("input", {
            type: "checkbox",
            checked: filters[name] && "",
            onchange: change(name),
          }),
          label,
        ),
    ),
  );
}
