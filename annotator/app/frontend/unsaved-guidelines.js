// The server hears what was typed into the guidelines only when their field is left, and keeps it only in memory.
(() => {
  const page = document.documentElement.dataset;
  if (page.guardsGuidelines) return;
  page.guardsGuidelines = "true";

  const FIELD = ".st-key-guidelines-editor textarea";
  /** @type {HTMLElement | null} */
  let typedIn = null;

  window.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLElement && target.matches(FIELD)) typedIn = target;
  });
  window.addEventListener("focusout", ({ target }) => {
    if (target === typedIn) typedIn = null;
  });
  // The browser's Back button takes the field away without leaving it.
  window.addEventListener("popstate", () => typedIn?.blur(), { capture: true });
  window.addEventListener("beforeunload", (event) => {
    if (typedIn?.isConnected || document.querySelector(".st-key-guidelines-unsaved")) event.preventDefault();
  });
})();
