import { el, refill, required } from "./dom.js";
import { AXIS } from "./off-timeline.js";
import { standingOf } from "./span-card.js";
import { attributeValue, plainName } from "./span-fields.js";

const ORDER = ["time", "event", "signal"];
const MOST_ROWS = 1000;

/**
 * List every span with its attributes. Times come first, as a column of values is the quickest way to check them.
 * @param {HTMLElement} node @param {Session} session
 */
export function renderSpanTable(node, session) {
  if (session.panel !== "spans") return;
  const { source, spans } = session;
  const listed = ORDER.flatMap((kind) => source.mentions.filter((span) => span.kind === kind));
  refill(node, [source.shape, source.scheme.stamp], () => [
    el(
      "table",
      {},
      listed
        .slice(0, MOST_ROWS)
        .map(({ id, kind, name, details, attributes }) =>
          el(
            "tr",
            { "data-span": id, onclick: () => spans.show(id) },
            el("td", { class: "faint" }, id),
            el(
              "td",
              {},
              el(
                "span",
                { class: `mention ${kind}${attributes[AXIS] ? " off" : ""}` },
                id === source.date ? "Document date" : name,
              ),
            ),
            el(
              "td",
              {},
              [...details.split(" · ").slice(1), ...heldAsXml(attributes, source.choices[kind])].join(" · "),
            ),
            el("td", { class: "faint" }),
          ),
        ),
    ),
    !listed.length && el("p", { class: "faint" }, "Nothing is tagged yet. Select words in the text."),
    listed.length > MOST_ROWS &&
      el("p", { class: "faint" }, `The first ${MOST_ROWS}. Click the others in the text.`),
  ]);
  for (const row of node.querySelectorAll("tr")) {
    const [id, cell] = [required(row.dataset.span), required(row.lastChild)];
    const [current, standing] = [String(id === spans.open), standingOf(session, id)];
    if (row.ariaCurrent !== current) row.ariaCurrent = current;
    if (cell.textContent !== standing) cell.textContent = standing;
  }
}

/**
 * List the scheme's attributes that the file holds as ordinary XML. A span's details have only the others.
 * @param {Wire.Attributes} attributes @param {Record<string, unknown>} choices
 */
function heldAsXml(attributes, choices) {
  return Object.keys(choices)
    .filter((name) => name !== plainName(name) && !(name in attributes) && attributeValue(attributes, name))
    .map((name) => `${plainName(name)} ${attributeValue(attributes, name)}`);
}
