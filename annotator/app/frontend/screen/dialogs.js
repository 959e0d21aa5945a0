import { anchoringForm } from "./anchors.js";
import { ARRANGING_KEY_HELP } from "./arranging.js";
import { count, el, fill } from "./dom.js";
import { KEY_HELP, TEAM_KEY_HELP } from "./keys.js";
import { linkWords } from "./links.js";
import { example, intervals } from "./palette.js";

const USUAL_THRESHOLD = 90;
const NOTICE_MS = 5000;

/**
 * Show a message for a while or, if it offers an `action` of [label, function], until it is dealt with.
 * @param {HTMLElement} area @param {string} message @param {[string, () => void] | Absent} action
 */
export function showNotice(area, message, action) {
  if (!action && [...area.children].some((shown) => shown.textContent === message)) return;
  /** @param {() => void} [then] */
  const close = (then) => () => {
    notice.remove();
    then?.();
  };
  const notice = el(
    "div",
    {},
    el("span", {}, message),
    action && [
      el("button", { onclick: close(action[1]) }, action[0]),
      el("button", { onclick: close() }, "Dismiss"),
    ],
  );
  area.append(notice);
  if (!action) setTimeout(close(), NOTICE_MS);
}

/** @param {HTMLDialogElement} dialog @param {Child[]} content */
export function open(dialog, ...content) {
  fill(dialog, content).showModal();
}

/**
 * @param {HTMLDialogElement} dialog @param {string} label @param {(() => void) | null} [action]
 * @param {ElementAttributes} attributes
 */
export function button(dialog, label, action, attributes = {}) {
  const onclick = () => {
    dialog.close();
    action?.();
  };
  return el("button", { ...attributes, onclick }, label);
}

/** @param {HTMLDialogElement} dialog @param {Session} session */
export function showHelp(dialog, session) {
  const choices = session.source.palettes[session.state.algebra];
  const { scheme } = session.source;
  const isUseful = (/** @type {string[]} */ [key]) =>
    !(key === "I" && !scheme.guidelines) && !(key === "X" && scheme.chooser === "list");
  const row = (/** @type {Child[]} */ ...cells) =>
    el(
      "tr",
      {},
      cells.map((cell) => el("td", {}, cell)),
    );
  const relations = choices.map((choice) =>
    row(
      el("kbd", {}, choice.key),
      intervals(choice.picture),
      scheme.ownLabels ? el("b", {}, choice.name) : `A ${choice.phrase} B${choice.inTimeML ? "" : " *"}`,
      [
        (choice.help || scheme.ownLabels) && el("div", {}, choice.help || `A ${choice.phrase} B.`),
        example(choice.example),
      ],
    ),
  );
  const keyRow = (/** @type {string[]} */ [key, meaning]) => row(el("kbd", {}, key), meaning);
  const keys = [...KEY_HELP.filter(isUseful), ...(session.team ? TEAM_KEY_HELP : [])].map(keyRow);
  open(
    dialog,
    el(
      "div",
      { class: "sides" },
      el(
        "div",
        {},
        el("h2", {}, "Relations"),
        el("table", {}, relations),
        !scheme.ownLabels &&
          el(
            "p",
            { class: "faint" },
            "* TimeML has no relType for this. It is exported as a comment that only tlinker reads.",
          ),
        el("h2", {}, "In the timeline"),
        el("table", {}, ARRANGING_KEY_HELP.map(keyRow)),
      ),
      el(
        "div",
        {},
        el("h2", {}, "Other keys"),
        el("table", {}, keys),
        el(
          "p",
          { class: "faint" },
          "Click two mentions to link any pair. Select words to add an event, time or signal; hold Alt to select part of a word.",
        ),
      ),
    ),
    el("div", { class: "buttons" }, button(dialog, "Close")),
  );
  // The browser has scrolled to the button, which has the focus.
  dialog.scrollTop = 0;
}

/** @param {HTMLDialogElement} dialog @param {Session} session */
export function showBulk(dialog, session) {
  const { confidences, fileLinks, setAside, revision: seen } = session.state;
  const bulk = (/** @type {Wire.BulkEdit} */ edit) => session.bulk({ ...edit, seen });
  const unreviewed = session.spans.unreviewed.length;
  const slider = el("input", {
    type: "range",
    min: 0,
    max: 100,
    step: 5,
    value: USUAL_THRESHOLD,
    "aria-label": "Least confidence",
  });
  const chosen = () => {
    const confidence = Number(slider.value);
    const count = confidences.reduce((sum, [percent, many]) => sum + (percent >= confidence ? many : 0), 0);
    return { confidence, count };
  };
  const accept = button(dialog, "", () => bulk({ action: "accept-all", ...chosen() }), { class: "primary" });
  const update = () => {
    const number = chosen().count;
    accept.textContent = `Accept ${count(number, "proposal")} of ${slider.value}% or more`;
    if (session.early) accept.textContent = "The model is still reading. Try again in a moment.";
    accept.disabled = !number;
  };
  slider.addEventListener("input", update);
  slider.addEventListener("keydown", ({ key }) => key === "Enter" && accept.click());
  update();
  open(
    dialog,
    el("h2", {}, "Accept the confident proposals"),
    el(
      "p",
      {},
      "One undo takes them all back. They are recorded as accepted in bulk, not as checked one by one.",
    ),
    slider,
    el("div", { class: "buttons" }, accept, button(dialog, "Cancel")),
    unreviewed > 0 && [
      el("hr"),
      el("h2", {}, "Confirm the machine-made spans"),
      el(
        "div",
        { class: "buttons" },
        button(dialog, `Confirm all ${count(unreviewed, "span")}`, () => bulk({ action: "confirm-all" })),
      ),
    ],
    fileLinks + setAside > 0 && [
      el("hr"),
      el("h2", {}, "Annotate afresh"),
      el(
        "p",
        {},
        "Links that are set aside are neither shown nor exported. You can bring them back at any time, except on pairs that you have answered since.",
      ),
      el(
        "div",
        { class: "buttons" },
        fileLinks > 0 &&
          button(dialog, `Set aside the file's ${count(fileLinks, "link")}`, () =>
            bulk({ action: "set-aside" }),
          ),
        setAside > 0 &&
          button(dialog, `Bring back ${count(setAside, "link")}`, () => bulk({ action: "bring-back" })),
      ),
    ],
  );
}

/** Finish at once, or first say what is left. @param {HTMLDialogElement} dialog @param {Session} session */
export function confirmFinish(dialog, session) {
  const { conflicts, progress, sheet } = session.state;
  if (session.estimating && session.source.scheme.chooser === "list")
    return session.notify("The scheme's pairs are still being listed. Finish when they are there.");
  if (session.early)
    return session.notify("The model is still reading. Finish when the questions have been counted.");
  if (session.team?.merge && progress.open)
    return session.notify(
      `${count(progress.open, "dispute")} to decide first. B decides them at once, for one person.`,
    );
  const unreviewed = session.spans.unreviewed.length;
  const left = [
    sheet ? sheet.open && count(sheet.open, "open pair") : progress.open && count(progress.open, "question"),
    conflicts.length && count(conflicts.length, "conflict"),
    unreviewed && count(unreviewed, "unreviewed span"),
  ].filter((words) => words !== 0);
  if (!left.length) return session.setFinished(true);
  return open(
    dialog,
    el("h2", {}, "Finish this document?"),
    el(
      "p",
      {},
      `It still has ${new Intl.ListFormat("en-GB").format(left)}. ${sheet ? "An open pair is left out of the export" : "Proposals that you have not answered are not exported"}${unreviewed ? ", and the spans count as confirmed" : ""}. You can reopen it later.`,
    ),
    el(
      "div",
      { class: "buttons" },
      button(dialog, "Finish anyway", () => session.setFinished(true), { class: "primary" }),
      button(dialog, "Keep working"),
    ),
  );
}

/**
 * @param {HTMLDialogElement} dialog @param {Wire.Span} span @param {Wire.AnyLink[]} links @param {TextPane} text
 * @param {() => void} remove
 */
export function confirmDeletion(dialog, span, links, text, remove) {
  open(
    dialog,
    el("h2", {}, `Delete “${span.name}”?`),
    el(
      "p",
      {},
      `${links.length === 1 ? "This link goes" : `These ${links.length} links go`} with it. Undo brings everything back.`,
    ),
    el(
      "ul",
      {},
      links.map((link) =>
        el("li", {}, linkWords(link, text), el("small", { class: "faint" }, ` · ${link.origin}`)),
      ),
    ),
    el(
      "div",
      { class: "buttons" },
      button(dialog, `Delete it and ${count(links.length, "link")}`, remove, { class: "primary" }),
      button(dialog, "Keep it", null, { autofocus: "" }),
    ),
  );
}

/** @param {HTMLDialogElement} dialog @param {Session} session */
export function showDate(dialog, session) {
  const { source, spans } = session;
  const input = el("input", {
    type: "text",
    required: "",
    placeholder: "YYYY-MM-DD",
    value: source.dateValue,
    pattern: "\\s*\\d{4}-\\d\\d-\\d\\d.*",
    title: "Like 2024-03-05",
    "aria-label": "The document's date",
  });
  // Either button saves both fields, so that nothing that was entered is lost.
  const save = (/** @type {boolean} */ withDate) => {
    if (withDate) spans.setDate(input.value.trim());
    spans.setAnchoring(anchoring.chosen());
  };
  const onsubmit = () => save(true);
  const anchoring = anchoringForm(session, () => save(!["", source.dateValue].includes(input.value.trim())));
  open(
    dialog,
    el("h2", {}, "The document's date"),
    el(
      "p",
      {},
      "Relative times such as “yesterday” are worked out again. A value that you corrected, or that came in a TimeML file, stays.",
    ),
    el(
      "form",
      { method: "dialog", class: "buttons", onsubmit },
      input,
      el("button", { class: "primary" }, "Set the date"),
      button(dialog, "Cancel", null, { type: "button" }),
    ),
    anchoring.node,
  );
  input.select();
}

/**
 * Say what a model needs before anything is downloaded.
 * @param {HTMLDialogElement} dialog @param {Wire.Caution} caution @param {() => void} use
 */
export function confirmModel(dialog, { message, usable }, use) {
  open(
    dialog,
    el("h2", {}, usable ? "Download the encoder?" : "The encoder is not installed"),
    el("p", {}, message),
    el(
      "div",
      { class: "buttons" },
      usable && button(dialog, "Download and use it", use, { class: "primary" }),
      button(dialog, usable ? "Cancel" : "Close"),
    ),
  );
}
