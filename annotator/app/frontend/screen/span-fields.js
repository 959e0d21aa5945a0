import { el, refill, required } from "./dom.js";
import { AXIS, REASONS } from "./off-timeline.js";

/** @typedef {[value: string, label: string]} Option */
/** @typedef {{ name: string, label: string, options: Option[] | null }} Field Without options, it is free text. */

/** This stands before the name of each attribute that a scheme adds. */
const OWN = "@";
/** @type {Record<string, string | undefined>} */
const LABELS = { pos: "Part of speech", quant: "Quantifier", freq: "Frequency", mod: "Modifier" };
const REFERENCES = { anchorTimeID: "Anchor time", beginPoint: "Begin point", endPoint: "End point" };
const MORE = {
  event: "Off the timeline, and further instances",
  time: "Anchor time, begin point and end point",
};

/** @param {string} name */
export const plainName = (name) => (name.startsWith(OWN) ? name.slice(OWN.length) : name);

/** A file may hold one of the scheme's attributes as ordinary XML. @param {Wire.Attributes} values @param {string} name */
export function attributeValue(values, name) {
  const held = (name === AXIS ? [name] : [name, plainName(name)]).find((own) => Object.hasOwn(values, own));
  return held ? values[held] : "";
}

/**
 * Draw a field for each attribute of the open span. A change is saved as soon as it is made.
 * @param {HTMLElement} node @param {Wire.Span | null | undefined} span @param {Session} session @param {Run} run
 */
export function renderFields(node, span, session, run) {
  const { spans, finished } = session;
  const fields = span
    ? [...usualFields(span, session), ...(spans.expanded ? rareFields(span, session) : [])]
    : [];
  const hasInstances = span?.kind === "event" && spans.expanded && !finished;
  refill(node, [span?.id, fields, spans.expanded, hasInstances], () => [
    span && fields.map((shown) => field(span.id, shown, spans)),
    hasInstances && instanceButton(span, run),
    span &&
      span.kind !== "signal" &&
      el(
        "button",
        {
          class: "quiet more",
          title: `${MORE[span.kind]} (O)`,
          "aria-expanded": String(spans.expanded),
          onclick: () => run("more"),
        },
        spans.expanded ? "Less" : "More",
      ),
  ]);
  if (!span) return;
  const values = spans.values(span);
  for (const input of [...node.querySelectorAll("input"), ...node.querySelectorAll("select")]) {
    const value = attributeValue(values, input.name);
    input.disabled = finished;
    // The file may have a value that is not on offer, or none.
    if (input instanceof HTMLSelectElement && ![...input.options].some((option) => option.value === value))
      input.prepend(el("option", { value, disabled: "" }, value || "not given"));
    const refused = spans.refused?.span === span.id ? spans.refused.attributes[input.name] : undefined;
    input.ariaInvalid = String(refused !== undefined);
    if (!input.matches("input:focus") && input.value !== (refused ?? value)) input.value = refused ?? value;
    if (input.name === spans.wanted) {
      spans.wanted = null;
      input.focus();
      if (input instanceof HTMLInputElement) input.select();
    }
  }
}

/** @param {string[]} values @returns {Option[]} */
const optionsFor = (values) => values.map((value) => [value, value || "none"]);

/**
 * List TimeML's attributes, the scheme's, and those of an earlier scheme, which can only be cleared.
 * @param {Wire.Span} span @param {Session} session @returns {Field[]}
 */
function usualFields({ kind, attributes }, { source }) {
  const choices = source.choices[kind];
  const former = Object.keys(attributes).filter(
    (name) => name.startsWith(OWN) && name !== AXIS && !(name in choices),
  );
  return [
    ...Object.entries(choices).map(([name, values]) => ({
      name,
      label: name.startsWith(OWN)
        ? plainName(name)
        : (LABELS[name] ?? `${name[0].toUpperCase()}${name.slice(1)}`),
      options: values && optionsFor(values),
    })),
    ...former.map((name) => ({
      name,
      label: `${plainName(name)} (not in this scheme)`,
      options: optionsFor([attributes[name], ""]),
    })),
  ];
}

/** List the fields that "More" shows. @param {Wire.Span} span @param {Session} session @returns {Field[]} */
function rareFields(span, { source, spans }) {
  if (span.kind === "signal") return [];
  if (span.kind === "event")
    return [{ name: AXIS, label: "Off the timeline", options: optionsFor(["", ...REASONS]) }];
  /** @type {Option[]} */
  const times = source.mentions
    .filter(({ id, kind }) => kind === "time" && id !== span.id)
    .map(({ id, name, attributes }) => [
      id,
      [id === source.date ? "Document date" : name, attributes.value, id].filter(Boolean).join(" · "),
    ]);
  return Object.entries(REFERENCES).map(([name, label]) => ({
    name,
    label,
    options: [["", name === "anchorTimeID" && spans.isComputed(span) ? "automatic" : "none"], ...times],
  }));
}

/** @param {Wire.Span} span @param {Run} run */
function instanceButton({ single }, run) {
  const title = single
    ? "This file writes the event without a MAKEINSTANCE, so it has no place for a further instance."
    : "For words that tell of two happenings, as in “He taught on Monday and on Tuesday”";
  return el(
    "button",
    { class: "instance", title, disabled: single && "", onclick: () => run("add-instance") },
    el("kbd", {}, "+"),
    "Add an instance",
  );
}

/** @param {string} id @param {Field} shown @param {Spans} spans */
function field(id, { name, label, options }, spans) {
  let clicked = false;
  const onchange = () => {
    // The keys belong to the card, unless it was they that brought the focus here.
    if (clicked) input.blur();
    clicked = false;
    spans.change(id, { [name]: input.value });
  };
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
    if (key === "Escape") {
      input.value = attributeValue(spans.stated(required(spans.find(id))), name);
      input.ariaInvalid = "false";
      spans.refused = null;
    }
    if (key === "Escape" || (key === "Enter" && !options)) input.blur();
  };
  const onmousedown = () => {
    clicked = true;
  };
  const input = options
    ? el(
        "select",
        { name, onchange, onkeydown, onmousedown },
        options.map(([value, words]) => el("option", { value }, words)),
      )
    : el("input", { name, type: "text", spellcheck: "false", autocomplete: "off", onchange, onkeydown });
  return el("label", {}, el("span", { title: label }, label), input);
}
