import { el, refill, samePair } from "./dom.js";

const MOST_SENTENCES = 8;

export const linkWords = (link, text) => [
  el("b", {}, text.name(link.source)),
  ` ${link.phrase} `,
  el("b", {}, text.name(link.target)),
];

export function isInFocus(link, { focus }) {
  return samePair(link, focus) && (!focus.key || focus.key === link.key);
}

/** The links and dates of a conflict, or of the reason for an inferred relation. */
export function chainRows({ links, dates, size }, session, text) {
  return [
    links.map((link) =>
      el(
        "div",
        { class: "clash" },
        el(
          "button",
          { class: "quiet", title: "Change this link", onclick: () => session.look(link) },
          linkWords(link, text),
          el("small", { class: "faint" }, ` · ${link.origin}`),
        ),
        el("button", { disabled: session.finished, onclick: () => session.remove(link) }, "Delete"),
      ),
    ),
    size > links.length && el("p", { class: "faint" }, `and ${size - links.length} more`),
    dates.map(({ id, value }) =>
      el("p", { class: "dated" }, el("b", {}, text.name(id)), ` has the value ${value}`),
    ),
  ];
}

export function chainSentences({ links, dates }, session, text) {
  const ends = new Set([
    ...links.flatMap((link) => [link.source, link.target]),
    ...dates.map(({ id }) => id),
  ]);
  ends.delete(session.source.date);
  const sentences = [...new Set([...ends].map((id) => text.mentions.get(id).sentence))].sort((a, b) => a - b);
  return sentences.slice(0, MOST_SENTENCES).map((number) =>
    el(
      "blockquote",
      {},
      text.quote(number, (id, words) => ends.has(id) && el("b", {}, words)),
    ),
  );
}

/** Why the pair in question stands as it does. */
export function renderWhy(node, session, text) {
  const why = session.focus?.why;
  node.hidden = !why;
  if (!why) return;
  const grounds = [
    why.size && (why.size === 1 ? "this link" : `these ${why.size} links`),
    why.dates.length && "the dates",
  ];
  refill(node, [why, session.finished], () => [
    el("h2", {}, `Why? It follows from ${grounds.filter(Boolean).join(" and ")}`),
    chainRows(why, session, text),
    chainSentences(why, session, text),
  ]);
}
