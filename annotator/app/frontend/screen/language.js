import { el, refill } from "./dom.js";

/** Whether the document's language keeps the workspace's model from proposing links. @param {Session} session */
export const isWithoutModel = ({ state }) => Boolean(state.language?.unlinked);

/**
 * Draw the line that says why a text in another language gets no proposals. A lead can overrule that here.
 * @param {Root} root @param {Session} session
 */
export function renderLanguage(root, session) {
  const { language } = session.state;
  const line = root.querySelector("#language");
  line.hidden = !language;
  if (!language) return;
  const { name, insisted, mayChange } = language;
  const consequence = insisted
    ? "The English models are used on it anyway, so their proposals may be nonsense."
    : "tlinker's models read only English, so they propose nothing.";
  const [command, label] = insisted ? ["stop-models", "Stop using them"] : ["use-models", "Use them anyway"];
  refill(line, language, () => [
    el("span", { class: "words" }, `This text seems to be in ${name}. ${consequence}`),
    mayChange && el("button", { "data-command": command }, label),
  ]);
}
