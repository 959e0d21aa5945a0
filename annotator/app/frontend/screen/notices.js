import { el } from "./dom.js";

const SHOWN_MS = 5000;

/** Show a message for a while or, if it offers an `action` of [label, function], until it is dealt with. */
export function showNotice(area, message, action) {
  if (!action && [...area.children].some((each) => each.textContent === message)) return;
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
  if (!action) setTimeout(close(), SHOWN_MS);
}
