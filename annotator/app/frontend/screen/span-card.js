import { linkWords } from "./chains.js";
import { count, el, refill } from "./dom.js";
import { renderActions } from "./question.js";
import { renderFields } from "./span-fields.js";
import { markingLines, sides } from "./team.js";

const NAMES = { event: "Event", time: "Time", signal: "Signal" };
const STANDINGS = {
  file: "from the file",
  proposed: "unreviewed",
  accepted: "confirmed",
  bulk: "confirmed with the rest",
  person: "yours",
};
const HOW = "Select words to add an event, time or signal. Click one to change it.";
const MOST_LINKS = 2;

export function standingOf({ spans, team }, id) {
  const origin = spans.standing[id]?.[0] ?? "file";
  if (team?.merge) return origin === "proposed" ? "disputed" : "settled";
  return origin === "person" && team?.readOnly ? "theirs" : STANDINGS[origin];
}

/** The card, the buttons and the attributes' fields, while a span or a selection is in question. */
export function renderSpanCard(root, session, text, run) {
  const { spans } = session;
  const span = spans.selection ? null : spans.current;
  const words = spans.selection ? aboutSelection(spans) : span ? aboutSpan(span, session) : aboutAll(session);
  const links = (span && spans.links) || [];
  const card = root.querySelector("#card");
  refill(card, [words, span, links, spans.markings], () => [
    el("p", { class: words.alert ? "kicker alert" : "kicker" }, words.kicker),
    el(
      "p",
      { class: "claim" },
      el("span", { class: span || spans.selection ? "side chosen" : "phrase" }, words.name),
      span?.attributes.value && el("span", { class: "confidence" }, span.attributes.value),
    ),
    spans.markings
      ? markingLines(session, spans.markings)
      : el("p", { class: "reason", title: words.reason }, words.reason),
    span && text.context(span.id),
    links.length > 0 &&
      !spans.markings &&
      el(
        "p",
        { class: "context" },
        links.slice(0, MOST_LINKS).map((link, at) => [at > 0 && " · ", linkWords(link, text)]),
        links.length > MOST_LINKS && ` and ${links.length - MOST_LINKS} more`,
      ),
  ]);
  Object.assign(card.dataset, { source: "", target: "", relation: "", kind: "span", span: span?.id ?? "" });
  renderActions(root, actionsFor(session), run);
  renderFields(root.querySelector("#fields"), span, session);
}

function aboutSelection({ selection, touched, movable }) {
  const name = selection.quote;
  if (!touched.length) return { kicker: "Selected", name, reason: "Add these words as a span." };
  const names = touched.map((each) => `“${each.name}”`).join(" and ");
  if (movable) return { kicker: "Selected", name, reason: `This can be the new extent of ${names}.` };
  return { kicker: "✕ Spans cannot cross", alert: true, name, reason: `This overlaps ${names}.` };
}

function aboutSpan(span, session) {
  const isDate = span.id === session.source.date;
  const follows = session.spans.standing[span.id]?.[1] && span.attributes.temporalFunction === "true";
  const dating = session.source.date
    ? "Its value follows the document's date until you correct it. "
    : "It is unresolved, as the document has no date. ";
  return {
    kicker: `${isDate ? "Document date" : NAMES[span.kind]} ${span.id}, ${standingOf(session, span.id)}`,
    name: span.name,
    reason: isDate ? "" : `${follows ? dating : ""}Select other words to change its extent.`,
  };
}

function aboutAll(session) {
  if (session.team?.readOnly)
    return { kicker: "\u00a0", name: tally(session), reason: "Click a span to see its attributes." };
  if (session.finished)
    return { kicker: "✓ Finished", name: tally(session), reason: "Reopen the document to change it." };
  if (session.pending.length || session.spans.open) return { kicker: "\u00a0", name: "Saving…" };
  const left = session.spans.unreviewed.length;
  return {
    kicker: left ? `${left} unreviewed` : "✓ No span is unreviewed",
    name: tally(session),
    reason: HOW,
  };
}

function tally({ source }) {
  const inText = source.mentions.filter(({ id, repeats }) => id !== source.date && !repeats);
  return Object.keys(NAMES)
    .map((kind) => count(inText.filter((each) => each.kind === kind).length, kind))
    .join(", ");
}

/** Rows of [command, key, label, primary]. A key works only while its button is shown. */
export function actionsFor(session) {
  const { spans, mode, source } = session;
  const { current, unreviewed } = spans;
  if (session.finished)
    return [
      !session.team?.readOnly && ["finish", "", "Reopen"],
      (current || spans.selection) && ["leave", "Esc", "Close"],
    ].filter(Boolean);
  if (spans.selection) {
    const { touched, movable } = spans;
    // The open span may only be the next in the queue, so a habitual Enter must not move it across the page.
    const moving = touched.length
      ? ["Enter", "Change the extent", true]
      : ["H", `Move “${movable?.name}” here`];
    return [
      ...(touched.length ? [] : Object.entries(NAMES).map(([kind, name]) => [`add-${kind}`, name[0], name])),
      movable && ["move", ...moving],
      ["leave", "Esc", "Cancel"],
    ].filter(Boolean);
  }
  if (!current) {
    if (session.pending.length) return [];
    // Not Enter, or one press too many would go on to accept a link that nobody has read.
    return [
      unreviewed.length
        ? ["leave", "Enter", "Check the next", true]
        : ["links", "L", "Go on to the links", true],
    ];
  }
  if (spans.markings) return [...sides(session, spans.markings), ["remove-span", "Del", "Delete"]];
  return [
    ["confirm", "Enter", unreviewed.includes(current) ? "Confirm" : mode === "spans" ? "Next" : "Done", true],
    !session.team?.merge &&
      unreviewed.some((each) => each.sentence === current.sentence) && [
        "confirm-sentence",
        "A",
        "Confirm the sentence",
      ],
    current.kind === "time" && ["value", "V", "Edit the value"],
    current.id !== source.date && ["remove-span", "Del", "Delete"],
    mode === "spans" && ["links", "L", "Go to the links"],
  ].filter(Boolean);
}
