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

/** Each conflict in words, with the sentences that it comes from. */
export function renderConflicts(node, session, text) {
  const { conflicts, conflictLimit } = session.state;
  node.hidden = !conflicts.length;
  const rebuilt = refill(node, [conflicts, session.finished], () => [
    conflicts.map((conflict) => section(conflict, session, text)),
    conflictLimit &&
      el("h2", {}, `There are more than these ${conflictLimit}. They will show as these are resolved.`),
  ]);
  if (rebuilt && conflicts[0]?.fresh) node.scrollTop = 0;
  const links = conflicts.flatMap((conflict) => conflict.links);
  node.querySelectorAll(".clash > :first-child").forEach((button, at) => {
    const current = String(isInFocus(links[at], session));
    if (current === "true" && button.ariaCurrent !== current) button.scrollIntoView({ block: "nearest" });
    button.ariaCurrent = current;
  });
}

function section({ links, size, fresh }, session, text) {
  const ends = new Set(links.flatMap((link) => [link.source, link.target]));
  ends.delete(session.source.date);
  const sentences = [...new Set([...ends].map((id) => text.mentions.get(id).sentence))].sort((a, b) => a - b);
  const cause = fresh ? "After your last edit, these" : "These";
  return el(
    "section",
    { class: "conflict" },
    el("h2", {}, `✕ ${cause} ${size} links cannot ${size === 2 ? "both" : "all"} hold`),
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
    sentences.slice(0, MOST_SENTENCES).map((number) =>
      el(
        "blockquote",
        {},
        text.quote(number, (id, words) => ends.has(id) && el("b", {}, words)),
      ),
    ),
  );
}
