import { el } from "./dom.js";

/** @type {Record<Wire.Anchoring, { choice: string, note: string }>} */
const ANCHORINGS = {
  text: { choice: "Whichever the text suggests", note: "" },
  date: { choice: "The document's date, as in news", note: "Read as news" },
  story: { choice: "The story's current time, as in a history", note: "Read as a history" },
};

/**
 * Say which time a span is anchored to, with a button that opens it. Return nothing if it has no anchor.
 * @param {Wire.Span} span @param {Session} session @param {Run} run
 */
export function anchorLine(span, { spans, source }, run) {
  const anchor = spans.anchorOf(span);
  if (!anchor) return undefined;
  const follows = spans.isComputed(span) && span.attributes.temporalFunction === "true";
  return el(
    "p",
    { class: "reason anchor" },
    follows ? "Counted from " : "Anchored to ",
    el(
      "button",
      { class: "quiet", dir: "auto", title: "Go to this time (C)", onclick: () => run("anchor") },
      anchor.id === source.date ? "the document's date" : `“${anchor.name}”`,
    ),
    " ",
    el(
      "span",
      { title: follows && "Its value follows that time until you correct it" },
      anchor.attributes.value,
    ),
  );
}

/** Return the reminder beside the date, which is empty unless someone has overruled the text. @param {Session} session */
export const anchoringNote = ({ state }) => ANCHORINGS[state.anchoring].note;

/**
 * Make the part of the date's dialog in which a person says what the document's times count from.
 * @param {Session} session @param {() => void} onsubmit
 */
export function anchoringForm({ spans }, onsubmit) {
  const choices = Object.entries(ANCHORINGS).map(([value, { choice }]) =>
    el("option", { value, selected: value === spans.anchoring && "" }, choice),
  );
  const select = el("select", { "aria-label": "What times count from" }, choices);
  const node = el(
    "details",
    { id: "anchoring", open: spans.anchoring !== "text" && "" },
    el("summary", {}, "What times count from"),
    el("p", {}, "A time such as “19 July” or “on Monday” takes the parts that it lacks from:"),
    el("form", { method: "dialog", class: "buttons", onsubmit }, select, el("button", {}, "Apply")),
  );
  return { node, chosen: () => /** @type {Wire.Anchoring} */ (select.value) };
}
