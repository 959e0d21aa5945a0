import { count, el, refill } from "./dom.js";
import { isInFocus, linkWords } from "./links.js";

const MOST_SENTENCES = 8;
const REPAIRS_SHOWN = 3;
const REMEDIES = { reverse: "Reverse", relabel: "Relabel", remove: "Remove" };

/**
 * Show each conflict in words, with its repairs and the sentences that it comes from.
 * @param {HTMLElement} node @param {Session} session @param {TextPane} text
 */
export function renderConflicts(node, session, text) {
  const { conflicts, conflictLimit } = session.state;
  node.hidden = !conflicts.length;
  const rebuilt = refill(node, [conflicts, session.finished, text.version], () => [
    conflicts.map((conflict) => section(conflict, session, text)),
    conflictLimit &&
      el("h2", {}, `There are more than these ${conflictLimit}. They will show as these are resolved.`),
  ]);
  if (rebuilt) session.preview = null;
  if (rebuilt && conflicts[0]?.fresh) node.scrollTop = 0;
  // A repair was checked against the links as they were.
  for (const button of node.querySelectorAll(".repair"))
    button.toggleAttribute("disabled", session.finished || session.pending.length > 0);
  const links = conflicts.flatMap((conflict) => conflict.links);
  // A link can stand in several conflicts, and only its first row is brought into view.
  const first = links.findIndex((link) => isInFocus(link, session));
  node.querySelectorAll(".clash > :first-child").forEach((button, at) => {
    const current = String(isInFocus(links[at], session));
    if (at === first && button.ariaCurrent !== current) button.scrollIntoView({ block: "nearest" });
    button.ariaCurrent = current;
  });
}

/** @param {Wire.Conflict} conflict @param {Session} session @param {TextPane} text */
function section(conflict, session, text) {
  const { size, fresh, dates, links, repairs } = conflict;
  const claim =
    size === 1 ? "this link cannot hold" : `these ${size} links cannot ${size === 2 ? "both" : "all"} hold`;
  const heading = fresh ? `After your last edit, ${claim}` : `T${claim.slice(1)}`;
  const buttons = repairs?.map((repair) => repairButton(repair, session, text));
  return el(
    "section",
    { class: "conflict" },
    el("h2", {}, `✕ ${heading}${dates.length ? ", given the dates" : ""}`),
    chainRows(conflict, session, text),
    buttons
      ? [
          buttons.slice(0, REPAIRS_SHOWN),
          buttons.length > REPAIRS_SHOWN &&
            el("details", {}, el("summary", {}, "More repairs"), buttons.slice(REPAIRS_SHOWN)),
        ]
      : el("button", { onclick: () => session.look(links[0]) }, "Show repairs"),
    chainSentences(conflict, session, text),
  );
}

/** @param {Wire.Repair} repair @param {Session} session @param {TextPane} text */
function repairButton(repair, session, text) {
  const { remedy, source, target, was, phrase, belief, follows, keys, left } = repair;
  const [a, b] = [source, target].map((id) => text.label(id));
  const effects = [
    keys.length > 1 && `changes ${keys.length} links that say the same`,
    left ? `leaves ${count(left, "conflict")}` : "leaves no conflict",
    follows && "follows from the rest",
    belief !== null && `the model gives ${belief}% to ${phrase ? "this" : "its being wrong"}`,
  ];
  const preview = (/** @type {Wire.Repair | null} */ shown) => () => {
    session.preview = shown;
    session.changed();
  };
  return el(
    "button",
    {
      class: "repair",
      onclick: () => session.repair(repair),
      ...{ onmouseenter: preview(repair), onfocus: preview(repair) },
      ...{ onmouseleave: preview(null), onblur: preview(null) },
    },
    el("strong", {}, REMEDIES[remedy]),
    el(
      "span",
      {},
      phrase
        ? [a, " ", el("del", {}, was), " ", el("ins", {}, phrase), " ", b]
        : el("del", {}, a, ` ${was} `, b),
    ),
    el("small", { class: "faint" }, effects.filter(Boolean).join(" · ")),
  );
}

/**
 * List the links and dates of a conflict, or of the reason for an inferred relation.
 * @param {Wire.Chain} chain @param {Session} session @param {TextPane} text
 */
function chainRows({ links, dates, size }, session, text) {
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
    dates.map(({ id, value }) => el("p", { class: "dated" }, text.label(id), ` has the value ${value}`)),
  ];
}

/** @param {Wire.Chain} chain @param {Session} session @param {TextPane} text */
function chainSentences({ links, dates }, session, text) {
  const ends = new Set([
    ...links.flatMap((link) => [link.source, link.target]),
    ...dates.map(({ id }) => id),
  ]);
  if (session.source.date) ends.delete(session.source.date);
  const sentences = [...new Set([...ends].map((id) => text.mention(id).sentence))].sort((a, b) => a - b);
  return sentences.slice(0, MOST_SENTENCES).map((number) =>
    el(
      "blockquote",
      { dir: text.directions[number] },
      text.quote(number, (id, words) => ends.has(id) && el("b", {}, words)),
    ),
  );
}

/**
 * Show why the pair in question has its inferred relation.
 * @param {HTMLElement} node @param {Session} session @param {TextPane} text
 */
export function renderWhy(node, session, text) {
  const why = session.focus?.why;
  node.hidden = !why;
  if (!why) return;
  const grounds = [
    why.size && (why.size === 1 ? "this link" : `these ${why.size} links`),
    why.dates.length && "the dates",
  ];
  refill(node, [why, session.finished, text.version], () => [
    el("h2", {}, `Why? It follows from ${grounds.filter(Boolean).join(" and ")}`),
    chainRows(why, session, text),
    chainSentences(why, session, text),
  ]);
}
