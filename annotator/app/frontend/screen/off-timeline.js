import { button, open } from "./dialogs.js";
import { el, findAll } from "./dom.js";
import { digitOf, keyOf } from "./keys.js";

/** An event that has this attribute is off the timeline. Its value is one of the `REASONS`. */
export const AXIS = "@axis";
export const REASONS = ["hypothetical", "negated", "generic", "intended"];

/** Return why an event is off the timeline, or "" if it is on it. @param {Session} session @param {Wire.Span} span */
export const reasonOf = ({ spans }, span) => spans.values(span)[AXIS] ?? "";

/** The default scheme shows no suggestions. @param {Session} session @param {Wire.Span} span */
function suggestionFor(session, span) {
  return !session.source.scheme.isDefault && !reasonOf(session, span) && span.suggested;
}

/**
 * Return what H makes of an event. The suggested reason comes first, and after the last the event is put back.
 * @param {Session} session @param {Wire.Span} span
 */
function nextReason(session, span) {
  const order = ["", ...new Set([span.suggested ?? REASONS[0], ...REASONS])];
  return order[order.indexOf(reasonOf(session, span)) + 1] ?? "";
}

/** List the events of the pair on screen, each with its letter. @param {Session} session */
function eventsOfPair({ focus, spans }) {
  return Object.entries({ A: focus?.source, B: focus?.target }).flatMap(([side, id]) => {
    const span = spans.find(id);
    return span?.kind === "event" ? [{ side, span }] : [];
  });
}

/**
 * Make the button for H on a card about one span. The default scheme has it only for an event that is off.
 * @param {Session} session @param {Wire.Span | undefined} span @returns {ActionRow | false}
 */
export function offTimelineAction(session, span) {
  if (span?.kind !== "event") return false;
  const [next, suggested] = [nextReason(session, span), suggestionFor(session, span)];
  if (reasonOf(session, span)) return ["off-timeline", "H", next ? `Make it ${next}` : "Put it back"];
  if (session.source.scheme.isDefault) return false;
  return ["off-timeline", "H", suggested ? `Off: ${suggested}?` : "Off the timeline"];
}

/**
 * Make the button for H on a pair's card. In an adjudication that key takes a side instead.
 * @param {Session} session @returns {ActionRow | false}
 */
export function pairOffTimelineAction(session) {
  const events = eventsOfPair(session);
  if (!events.length || session.source.scheme.isDefault || session.team?.merge) return false;
  const likely = events.find(({ span }) => suggestionFor(session, span));
  if (!likely && !session.focus?.queued) return false;
  return ["off-timeline", "H", likely ? `${likely.side} ${likely.span.suggested}?` : "Off timeline"];
}

/** Carry out H on whichever card is shown. @param {HTMLDialogElement} dialog @param {Session} session */
export function markOffTimeline(dialog, session) {
  const { spans } = session;
  if (spans.selection) return;
  const span = spans.current ?? spans.find(session.firstPick);
  if (session.finished) session.notify("This document is finished, or not yours to change.");
  else if (span?.kind === "event") spans.change(span.id, { [AXIS]: nextReason(session, span) });
  else if (!span && eventsOfPair(session).length) askWhichEvent(dialog, session);
  else session.notify("Only an event can be taken off the timeline. Click one, and press H.");
}

/**
 * Let one more key choose A or B, and the reason.
 * @param {HTMLDialogElement} dialog @param {Session} session
 */
function askWhichEvent(dialog, session) {
  const { focus, spans } = session;
  if (!focus) return;
  const events = eventsOfPair(session);
  const likely =
    events.find(({ span }) => reasonOf(session, span) || suggestionFor(session, span)) ?? events[0];
  const rows = events.map(({ side, span }) => {
    const now = reasonOf(session, span);
    const usual = now ? "" : suggestionFor(session, span) || REASONS[0];
    const choices = [...REASONS, ...(now ? [""] : [])].map((reason, at) => {
      const digit = reason && String(at + 1 + (side === "B" ? REASONS.length : 0));
      const isFirst = reason === usual && span === likely.span;
      const keys = [digit, reason === usual && side, isFirst && "H"].filter((key) => key);
      const choice = button(
        dialog,
        reason || "put it back",
        () => spans.changeFromPair(span.id, reason, focus),
        {
          "data-keys": keys.join(" "),
          class: isFirst && "primary",
          autofocus: isFirst && "",
          disabled: Boolean(now) && reason === now && "",
        },
      );
      choice.prepend(...keys.filter((key) => key !== "H").map((key) => el("kbd", {}, key)));
      return choice;
    });
    const note = now
      ? `now ${now}`
      : suggestionFor(session, span) && `its attributes suggest: ${span.suggested}`;
    return [
      el(
        "p",
        {},
        el("span", { class: `side ${side.toLowerCase()}` }, span.name),
        " ",
        el("span", { class: "faint" }, note),
      ),
      el("div", { class: "reasons" }, choices),
    ];
  });
  const chooser = el(
    "div",
    { id: "off-timeline", tabindex: -1, onkeydown: pressChoice },
    el("h2", {}, "Off the timeline"),
    rows,
    el(
      "p",
      { class: "faint" },
      "H again takes the highlighted choice. The event's links stay, but its pairs are not asked.",
    ),
    el("div", { class: "buttons" }, button(dialog, "Cancel")),
  );
  open(dialog, chooser);
}

/** @param {KeyboardEvent} event */
function pressChoice(event) {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = digitOf(event) ?? keyOf(event);
  const choices = findAll(/** @type {HTMLElement} */ (event.currentTarget), "[data-keys]");
  const choice = [...choices].find(({ dataset }) => dataset.keys?.split(" ").includes(key));
  if (!choice) return;
  event.preventDefault();
  choice.click();
}
