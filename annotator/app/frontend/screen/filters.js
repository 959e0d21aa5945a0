import { el, fill } from "./dom.js";
import { leaveField } from "./keys.js";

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

/** For the whole graph and for the timeline. A timeline that assumed proposals would show guesses as fact. */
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
    },
    timeline: { ...shared, proposed: false },
  };
}

export function renderFilters(node, session) {
  const { panel, source } = session;
  const filters = session.filters[panel];
  node.hidden = !filters;
  if (!filters || node.dataset.shown === panel) return;
  node.dataset.shown = panel;
  const change =
    (name, read) =>
    ({ target }) => {
      filters[name] = read(target);
      // The keys belong to the questions, but someone in a number's box may have more to type.
      if (target.type === "checkbox") target.blur();
      session.show({});
    };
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
      onchange: change(name, (input) => Math.max(0, Math.trunc(input.value))),
    });
  fill(
    node,
    el(
      "span",
      {},
      "Sentences ",
      bound("first", 1),
      " to ",
      bound("last", source.sentences.filter(({ header }) => !header).length),
    ),
    SWITCHES.filter(([name]) => name in filters).map(([name, label, title]) =>
      el(
        "label",
        { title, class: ["events", "file", "implied"].includes(name) && "opens" },
        el("input", {
          type: "checkbox",
          checked: filters[name] && "",
          onchange: change(name, (input) => input.checked),
        }),
        label,
      ),
    ),
  );
}
