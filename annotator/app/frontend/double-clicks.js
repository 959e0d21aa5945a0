// The first click of a double click may take its control away, and the second would act on whatever is under the
// pointer by then, which nobody has read. So on every screen the second does nothing.
(() => {
  if (window.tlinkerIgnoresDoubleClicks) return;
  window.tlinkerIgnoresDoubleClicks = true;

  const DOUBLE_CLICK_MS = 500;
  /** @type {{ [pointer: string]: number | undefined }} */
  const SLIP_PIXELS = { mouse: 6, pen: 12, touch: 24 };
  const CONTROLS = "button, a, label, summary, tr, [role=option], [role=menuitem], [role=tab]";
  const FIELDS = "input:not([type=checkbox], [type=radio]), textarea, select";
  const REPEATABLE = "[data-repeatable], [data-testid^=stNumberInputStep], [data-testid=stPagination] button";

  /** @type {{ control?: Element | null, time: number, x: number, y: number } | null} */
  let previous = null;
  let ignoring = false;

  /** @param {PointerEvent} event */
  function press(event) {
    const path = /** @type {Element[]} */ (event.composedPath());
    const control = path[0].matches?.(FIELDS) ? null : path.find((node) => node.matches?.(CONTROLS));
    ignoring =
      previous !== null &&
      event.timeStamp - previous.time < DOUBLE_CLICK_MS &&
      Math.hypot(event.clientX - previous.x, event.clientY - previous.y) <=
        (SLIP_PIXELS[event.pointerType] ?? 0) &&
      !(control === previous.control && control?.matches(REPEATABLE));
    previous =
      control || ignoring ? { control, time: event.timeStamp, x: event.clientX, y: event.clientY } : null;
  }

  /** @param {Event} event */
  function ignore(event) {
    // A download starts with a click that a script makes, some time after the person's own.
    if (!ignoring || !event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "click") ignoring = false;
  }

  function type() {
    previous = null;
    ignoring = false;
  }

  const capture = { capture: true };
  window.addEventListener("pointerdown", press, capture);
  for (const name of ["keydown", "beforeinput"]) window.addEventListener(name, type, capture);
  for (const name of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    window.addEventListener(name, ignore, capture);
})();
