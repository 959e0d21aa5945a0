import { count, el, refill, samePair } from "./dom.js";

/** @param {Wire.AnyLink} link @param {TextPane} text */
export const linkWords = (link, text) => [
  text.label(link.source),
  ` ${link.phrase} `,
  text.label(link.target),
];

/** @param {Wire.AnyLink} link @param {Session} session */
export function isInFocus(link, { focus }) {
  return samePair(link, focus) && (!focus?.key || focus.key === link.key);
}

/**
 * Draw the table of links and other answers.
 * @param {HTMLElement} node @param {Session} session @param {TextPane} text
 */
export function renderLinks(node, session, text) {
  const table = session.state.links;
  if (!table) return;
  refill(node, [table, session.finished, text.version], () => [
    el(
      "table",
      {},
      table.rows.map((link) => row(link, session, text)),
    ),
    !table.total &&
      el("p", { class: "faint" }, session.search ? "No link matches." : "There are no links yet."),
    table.total > table.rows.length &&
      el(
        "p",
        { class: "faint" },
        `The first ${table.rows.length} of ${count(table.total, "link")}. Filter to find the others.`,
      ),
  ]);
  node.querySelectorAll("tr").forEach((line, at) => {
    const current = String(!table.rows[at].kind && isInFocus(table.rows[at], session));
    if (current === "true" && line.ariaCurrent !== current && !session.focus?.queued)
      line.scrollIntoView({ block: "nearest" });
    line.ariaCurrent = current;
  });
}

/** @param {Wire.AnyLink} link @param {Session} session @param {TextPane} text */
function row(link, session, text) {
  const remove = (/** @type {Event} */ event) => {
    event.stopPropagation();
    session.remove(link);
  };
  const canOpen =
    link.source !== link.target && text.mentions.has(link.source) && text.mentions.has(link.target);
  return el(
    "tr",
    {
      class: link.conflict && "conflict",
      onclick: () =>
        canOpen &&
        session.look({
          source: link.source,
          target: link.target,
          key: link.implied || link.kind ? undefined : link.key,
        }),
    },
    el("td", { class: "faint" }, link.id ?? `${link.source} ${link.target}`),
    el(
      "td",
      {},
      link.conflict && "✕ ",
      linkWords(link, text),
      link.signal && el("span", { class: "faint" }, ` · signal “${text.name(link.signal)}”`),
    ),
    el("td", { class: "faint" }, link.sound ? link.origin : "defective, ignored"),
    el(
      "td",
      {},
      link.kind &&
        canOpen &&
        el("button", { class: "quiet", disabled: session.finished, "data-command": "other-links" }, "Edit"),
      !link.implied &&
        el("button", { class: "quiet", disabled: session.finished, onclick: remove }, "Delete"),
    ),
  );
}
