import { targetOf } from "./dom.js";

/** @type {Record<string, string>} */
const COMMANDS = {
  ENTER: "accept",
  X: "reject",
  T: "unsure",
  S: "skip",
  DELETE: "remove",
  BACKSPACE: "remove",
  U: "undo",
  Y: "redo",
  N: "conflict",
  G: "panel",
  M: "mode",
  B: "bulk",
  E: "edit",
  H: "off-timeline",
  I: "guidelines",
  L: "other-links",
  ESCAPE: "leave",
  "?": "help",
};

const ABOUT_PAIRS = new Set(["accept", "reject", "unsure", "skip", "remove"]);

const ANYWHERE = new Set(["undo", "redo", "conflict", "panel", "mode", "bulk", "guidelines", "help"]);

const OTHER_SCRIPT = /^(?!\p{sc=Latin})[\p{L}\p{M}]+$/u;
// The Greek and Hebrew layouts have these where English has Q and W.
/** @type {Record<string, string[] | undefined>} */
const STRAY_PUNCTUATION = { KeyQ: [";", "/"], KeyW: ["'"] };

export const KEY_HELP = [
  ["Enter", "Accept the proposal, or keep the link"],
  ["X", "No relation: this pair needs no link"],
  ["T", "Cannot tell from the text"],
  ["S", "Skip until the end"],
  ["Del", "Delete the link"],
  ["U", "Undo (also Ctrl+Z)"],
  ["Y", "Redo (also Ctrl+Shift+Z)"],
  ["N", "Next link in a conflict"],
  ["G", "Next view: graphs, timeline, links, spans"],
  ["M", "Review proposals, or complete the timeline"],
  ["E", "Edit the mention that you clicked"],
  ["H", "Take an event off the timeline, or put it back"],
  ["O", "More fields, while a span is open"],
  ["C", "Go to the time that the open one is counted from"],
  ["+", "Add an instance of the open event"],
  ["← →", "Previous or next span, while one is open"],
  ["L", "SLINKs, ALINKs and the signal of the pair"],
  ["I", "Open or close the project's guidelines"],
  ["B", "Bulk: accept many, or start afresh"],
  ["Esc", "Back to the questions"],
  ["?", "This help"],
];

export const TEAM_KEY_HELP = [
  ["F", "Comment on the pair or the document"],
  ["J K", "In a dispute, take one side or the other"],
];

/** Enter and Esc give the keyboard back to the questions. @param {KeyboardEvent} event */
export function leaveField(event) {
  if (event.key === "Escape" || event.key === "Enter") targetOf(event).blur();
}

/**
 * Name a key in capitals. On a layout without Latin letters, use the letter that has that place in English.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, code }) {
  const place = /^Key([A-Z])$/.exec(code)?.[1];
  return place && (OTHER_SCRIPT.test(key) || STRAY_PUNCTUATION[code]?.includes(key))
    ? place
    : key.toUpperCase();
}

/** On a French keyboard the digits need Shift, so their position counts. @param {KeyboardEvent} event */
export const digitOf = ({ code }) => /^Digit(\d)$/.exec(code)?.[1];

/**
 * Return the command or the relation that a key press asks for, or null if the key is not ours.
 * On the span card, `onCard` gives a key's command, and no key answers for a pair. `inTeam` likewise
 * gives those that only a team has, and `arranging` those of the chronology.
 * @param {KeyboardEvent} event @param {Wire.Choice[]} choices
 * @param {((key: string) => string | undefined) | false} onCard @param {(key: string) => string | null} inTeam
 * @param {Pick<Arranging, "active" | "commandFor">} [arranging]
 */
export function interpret(event, choices, onCard, inTeam, arranging) {
  const [target] = /** @type {Partial<Element>[]} */ (event.composedPath());
  if (event.altKey || event.isComposing || target.matches?.("input, textarea, #fields select")) return null;
  const key = keyOf(event);
  if (event.ctrlKey || event.metaKey) {
    if (key === "Z") return { command: event.shiftKey ? "redo" : "undo" };
    return key === "Y" ? { command: "redo" } : null;
  }
  // Enter and Space belong to a button that was reached with Tab.
  if ((key === "ENTER" || key === " ") && target.matches?.("button")) return null;
  const choice = choices.find((offered) => offered.key === (digitOf(event) ?? key));
  const moving = (arranging?.active || !choice) && arranging?.commandFor(digitOf(event) ?? key);
  if (moving) return { command: moving };
  if (arranging?.active) return ANYWHERE.has(COMMANDS[key]) ? { command: COMMANDS[key] } : null;
  const teamCommand = inTeam(key);
  if (teamCommand) return { command: teamCommand };
  if (onCard) {
    const command = onCard(key) ?? (!ABOUT_PAIRS.has(COMMANDS[key]) && COMMANDS[key]);
    return command ? { command } : null;
  }
  if (key in COMMANDS) return { command: COMMANDS[key] };
  return choice ? { relation: choice.label } : null;
}
