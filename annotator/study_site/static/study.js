// Keys, the filled gap and the response time. The study works without this script.
const form = document.querySelector("#choice");

if (form) {
  const shownAt = performance.now();
  const options = [...form.elements.marker];
  const gap = form.querySelector(".gap");
  const opensSentence = !/[\p{L}\p{N}]/u.test(gap.previousSibling?.textContent ?? "");

  const fill = () => {
    const marker = form.elements.marker.value;
    gap.textContent = opensSentence ? marker[0].toUpperCase() + marker.slice(1) : marker;
  };

  form.addEventListener("change", fill);
  form.addEventListener("submit", () => {
    if (form.elements.milliseconds)
      form.elements.milliseconds.value = Math.round(performance.now() - shownAt);
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // By position as well, since some keyboards need Shift for digits.
    const digit = /^[1-8]$/.test(event.key) ? event.key : /^Digit([1-8])$/.exec(event.code)?.[1];
    if (digit) {
      options[digit - 1].checked = true;
      options[digit - 1].focus();
      fill();
    } else if (event.key === "Enter" && !event.target.closest("button, a")) {
      event.preventDefault();
      if (!event.repeat) form.requestSubmit();
    }
  });
}
