/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();

/**
 * Show the scheme's guidelines in their tab, which exists only if there are any.
 * @param {Root} root @param {Session} session
 */
export function renderGuidelines(root, { source }) {
  const [node, html] = [root.querySelector("#guidelines"), source.scheme.guidelines];
  root.querySelector("[data-panel=guidelines]").hidden = !html;
  if (drawn.get(node) === html) return;
  drawn.set(node, html);
  // The server has made this from Markdown, with any HTML in it escaped.
  node.innerHTML = html;
}

/** Open the guidelines beside the text, or go back to the view that they covered. @param {Session} session */
export function toggleGuidelines(session) {
  if (session.panel === "guidelines") return session.show({ panel: session.covered });
  if (!session.source.scheme.guidelines)
    return session.notify(
      "This project has no guidelines. A lead can write them under Scheme, in Documents.",
    );
  session.covered = session.panel;
  return session.show({ panel: "guidelines" });
}
