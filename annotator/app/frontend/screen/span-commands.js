import { confirmDeletion, showDate } from "./dialogs.js";
import { actionsFor } from "./span-card.js";

const KEY_NAMES = { ENTER: "Enter", DELETE: "Del", BACKSPACE: "Del", ESCAPE: "Esc" };
const ARROWS = { ARROWLEFT: "previous", ARROWRIGHT: "following" };

/** The command that a key has on the span card, if any. */
export function spanCommandFor(key, session) {
  if (key in ARROWS && !session.spans.selection) return ARROWS[key];
  return actionsFor(session).find(([, shown]) => shown === (KEY_NAMES[key] ?? key))?.[0];
}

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
    previous: () => spans.step(-1),
    following: () => spans.step(1),
    links: () => session.ask("review"),
    spans: () => session.ask("spans"),
    edit: () => session.firstPick && spans.show(session.firstPick),
    date: () => showDate(dialog, session),
  };
}

/** Ask about a deletion as soon as the links that would go with it are known. */
export function askAboutDeletion(dialog, { spans }, text) {
  if (!spans.doomed || !spans.links) return;
  spans.doomed = null;
  const { links, current } = spans;
  confirmDeletion(dialog, current, links, text, () => spans.remove(links.map(({ key }) => key)));
}
