import { anchorLine } from "./anchors.js";
import { confirmDeletion, showDate } from "./dialogs.js";
import { count, el, refill, required } from "./dom.js";
import { linkWords } from "./links.js";
import { markOffTimeline, offTimelineAction, reasonOf } from "./off-timeline.js";
import { renderActions, shownActions } from "./question.js";
import { renderFields } from "./span-fields.js";
import { sideActions, sideLines } from "./team.js";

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
/** @type {Record<string, string | undefined>} */
const KEY_NAMES = { ENTER: "Enter", DELETE: "Del", BACKSPACE: "Del", ESCAPE: "Esc" };
/** @type {Record<string, string>} */
const ARROWS = { ARROWLEFT: "previous", ARROWRIGHT: "following" };
/** @type {Record<string, string | undefined>} These keys work on an open span, and have no button under the card. */
const FIELD_KEYS = { O: "more", C: "anchor", "+": "add-instance" };

/** @param {Session} session @param {string} id */
export function standingOf({ spans, team }, id) {
  const origin = spans.standing[id]?.[0] ?? "file";
  if (team?.merge) return origin === "proposed" ? "disputed" : "settled";
  return origin === "person" && team?.readOnly ? "theirs" : STANDINGS[origin];
}

/**
 * Draw the card, the buttons and the attributes' fields, while a span or a selection is in question.
 * @param {Root} root @param {Session} session @param {TextPane} text @param {Run} run
 */
export function renderSpanCard(root, session, text, run) {
  const { spans } = session;
  const span = spans.selection ? null : spans.current;
  const words = spans.selection ? aboutSelection(spans) : span ? aboutSpan(span, session) : aboutAll(session);
  const links = (span && spans.links) || [];
  const anchor = span && spans.anchorOf(span);
  const card = root.querySelector("#card");
  refill(card, [words, span, links, spans.sides, anchor, span && spans.isComputed(span)], () => [
    el("p", { class: words.alert ? "kicker alert" : "kicker" }, words.kicker),
    el(
      "p",
      { class: "claim" },
      el("span", { class: span || spans.selection ? "side chosen" : "phrase" }, words.phrase),
      span?.attributes.value && el("span", { class: "confidence" }, span.attributes.value),
    ),
    spans.sides
      ? sideLines(session, spans.sides)
      : (span && anchorLine(span, session, run)) ||
        el("p", { class: "reason", title: words.reason }, words.reason),
    span && text.context(span.id),
    links.length > 0 &&
      !spans.sides &&
      el(
        "p",
        { class: "context" },
        links.slice(0, MOST_LINKS).map((link, at) => [at > 0 && " · ", linkWords(link, text)]),
        links.length > MOST_LINKS && ` and ${links.length - MOST_LINKS} more`,
      ),
  ]);
  Object.assign(card.dataset, { source: "", target: "", relation: "", kind: "span", span: span?.id ?? "" });
  renderActions(root, actionsFor(session), run);
  renderFields(root.querySelector("#fields"), span, session, run);
}

/** @param {Spans} spans @returns {CardWords} */
function aboutSelection({ selection, touched, movable }) {
  const phrase = required(selection).quote;
  if (!touched.length) return { kicker: "Selected", phrase, reason: "Add these words as a span." };
  const names = touched.map((span) => `“${span.name}”`).join(" and ");
  if (movable) return { kicker: "Selected", phrase, reason: `This can be the new extent of ${names}.` };
  return { kicker: "✕ Spans cannot cross", alert: true, phrase, reason: `This overlaps ${names}.` };
}

/** @param {Wire.Span} span @param {Session} session @returns {CardWords} */
function aboutSpan(span, session) {
  const isDate = span.id === session.source.date;
  const follows = session.spans.isComputed(span) && span.attributes.temporalFunction === "true";
  const dating = session.source.date
    ? "Its value follows the document's date until you correct it. "
    : "It is unresolved, as the document has no date. ";
  const instances = session.spans.instancesOf(span);
  const which =
    instances.length > 1 ? `, instance ${instances.indexOf(span) + 1} of ${instances.length}` : "";
  const reason = reasonOf(session, span);
  const name = `${isDate ? "Document date" : NAMES[span.kind]} ${span.id}${which}`;
  return {
    kicker: `${name}, ${standingOf(session, span.id)}${reason && `, off the timeline: ${reason}`}`,
    phrase: span.name,
    reason: isDate ? "" : `${follows ? dating : ""}Select other words to change its extent.`,
  };
}

/** @param {Session} session @returns {CardWords} */
function aboutAll(session) {
  if (session.team?.readOnly)
    return { kicker: "\u00a0", phrase: tally(session), reason: "Click a span to see its attributes." };
  if (session.finished)
    return { kicker: "✓ Finished", phrase: tally(session), reason: "Reopen the document to change it." };
  if (session.pending.length || session.spans.open) return { kicker: "\u00a0", phrase: "Saving…" };
  const left = session.spans.unreviewed.length;
  return {
    kicker: left ? `${left} unreviewed` : "✓ No span is unreviewed",
    phrase: tally(session),
    reason: HOW,
  };
}

/** @param {Session} session */
function tally({ source }) {
  const inText = source.mentions.filter(({ id, repeats }) => id !== source.date && !repeats);
  return Object.keys(NAMES)
    .map((kind) => count(inText.filter((span) => span.kind === kind).length, kind))
    .join(", ");
}

/** @param {Session} session @returns {ActionRow[]} */
function actionsFor(session) {
  const { spans, mode, source } = session;
  const { current, unreviewed } = spans;
  if (session.finished)
    return shownActions([
      !session.team?.readOnly && ["finish", "", "Reopen"],
      (current || spans.selection) && ["leave", "Esc", "Close"],
    ]);
  if (spans.selection) {
    const { touched, movable } = spans;
    // The open span may only be the next in the queue, so a habitual Enter must not move it across the page.
    if (touched.length)
      return shownActions([
        movable && ["move", "Enter", "Change the extent", true],
        ["leave", "Esc", "Cancel"],
      ]);
    return shownActions([
      ["add-event", "E", "Event"],
      ["add-time", "T", "Time"],
      ["add-signal", "S", "Signal"],
      movable && ["move", "H", `Move “${movable.name}” here`],
      ["leave", "Esc", "Cancel"],
    ]);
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
  if (spans.sides) return [...sideActions(session, spans.sides), ["remove-span", "Del", "Delete"]];
  return shownActions([
    ["confirm", "Enter", unreviewed.includes(current) ? "Confirm" : mode === "spans" ? "Next" : "Done", true],
    !session.team?.merge &&
      unreviewed.some((request) => request.sentence === current.sentence) && [
        "confirm-sentence",
        "A",
        "Confirm the sentence",
      ],
    offTimelineAction(session, current),
    current.kind === "time" && ["value", "V", "Edit the value"],
    current.id !== source.date && ["remove-span", "Del", "Delete"],
    mode === "spans" && ["links", "L", "Go to the links"],
  ]);
}

/** Return the command that a key has on the span card, if any. @param {string} key @param {Session} session */
export function spanCommandFor(key, session) {
  if (key in ARROWS && !session.spans.selection) return ARROWS[key];
  if (key in FIELD_KEYS && session.spans.current && !session.spans.selection) return FIELD_KEYS[key];
  return actionsFor(session).find(([, shown]) => shown === (KEY_NAMES[key] ?? key))?.[0];
}

/** @param {Session} session @param {HTMLDialogElement} dialog */
export function spanCommands(session, dialog) {
  const { spans } = session;
  return {
    "add-event": () => spans.add("event"),
    "add-time": () => spans.add("time"),
    "add-signal": () => spans.add("signal"),
    move: () => spans.move(),
    confirm: () => spans.confirm(),
    "confirm-sentence": () => spans.confirm(true),
    "remove-span": () => spans.remove(),
    value: () => spans.show(spans.open, "value"),
    more: () => spans.toggleExpanded(),
    anchor: () => spans.showAnchor(),
    "add-instance": () => spans.addInstance(),
    "off-timeline": () => markOffTimeline(dialog, session),
    previous: () => spans.step(-1),
    following: () => spans.step(1),
    links: () => session.ask("review"),
    spans: () => session.ask("spans"),
    edit: () => session.firstPick && spans.show(session.firstPick),
    date: () => showDate(dialog, session),
  };
}

/**
 * Ask about a deletion as soon as the links that would go with it are known.
 * @param {HTMLDialogElement} dialog @param {Session} session @param {TextPane} text
 */
export function askAboutDeletion(dialog, { spans }, text) {
  if (!spans.doomed || !spans.links) return;
  spans.doomed = null;
  const { links, current } = spans;
  confirmDeletion(dialog, required(current), links, text, () => spans.remove(links.map(({ key }) => key)));
}
