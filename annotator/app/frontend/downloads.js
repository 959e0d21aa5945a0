// Streamlit disables a download button while it makes the file. The focus would then leave the dialog, which would
// no longer hear Esc.
(() => {
  if (window.tlinkerKeepsDialogFocus) return;
  window.tlinkerKeepsDialogFocus = true;

  window.addEventListener(
    "click",
    (event) => {
      const button =
        event.target instanceof Element ? event.target.closest("[data-testid=stDownloadButton]") : null;
      const dialog = button?.closest("[role=dialog]");
      if (dialog instanceof HTMLElement) dialog.focus();
    },
    { capture: true },
  );
})();
