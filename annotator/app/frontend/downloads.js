// Streamlit disables a download button while it makes the file. The focus would then leave the dialog, which would
// no longer hear Esc.
(() => {
  if (window.tlinkerKeepsDialogFocus) return;
  window.tlinkerKeepsDialogFocus = true;

  window.addEventListener(
    "click",
    (event) => {
      event.target.closest?.("[data-testid=stDownloadButton]")?.closest("[role=dialog]")?.focus();
    },
    { capture: true },
  );
})();
