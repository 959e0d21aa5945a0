// Keys, the filled gap and the response time. The study works without this script.
const form = document.querySelector("#choice");
const gap = form?.querySelector(".gap");

if (form instanceof HTMLFormElement && gap) {
  const shownAt = performance.now();
  const markers = /** @type {RadioNodeList} */ (form.elements.namedItem("marker"));
  const opensSentence = !/[\p{L}\p{N}]/u.test(gap.previousSibling?.textContent ?? "");

  const fill = () => {
    const marker = markers.value;
    gap.textContent = opensSentence ? marker[0].toUpperCase() + marker.slice(1) : marker;
  };

  form.addEventListener("change", fill);
  form.addEventListener("submit", () => {
    const timing = form.elements.namedItem("milliseconds");
    if (timing instanceof HTMLInputElement) timing.value = String(Math.round(performance.now() - shownAt));
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // By position as well, since some keyboards need Shift for digits.
    const digit = /^[1-8]$/.test(event.key) ? event.key : /^Digit([1-8])$/.exec(event.code)?.[1];
    if (digit) {
      const option = markers[Number(digit) - 1];
      option.checked = true;
      option.focus();
      fill();
    } else if (event.key === "Enter" && !(/** @type {Element} */ (event.target).closest("button, a"))) {
      event.preventDefault();
      if (!event.repeat) form.requestSubmit();
    }
  });
}
