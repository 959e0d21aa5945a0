import { el, refill } from "./dom.js";

const LABELS = { pos: "Part of speech", quant: "Quantifier", freq: "Frequency", mod: "Modifier" };

/** A field for each attribute of the open span. A change is saved as soon as it is made. */
export function renderFields(node, span, { spans, pending, finished, source }) {
  const choices = span ? Object.entries(source.choices[span.kind]) : [];
  refill(node, [span?.id, choices], () =>
    choices.map(([name, values]) => field(span.id, name, values, spans)),
  );
  if (!span) return;
  const sent = pending.filter((each) => each.action === "change-span" && each.span === span.id);
  const values = Object.assign({}, span.attributes, ...sent.map((each) => each.attributes));
  for (const input of node.querySelectorAll("[name]")) {
    const value = values[input.name] ?? "";
    input.disabled = finished;
    // The file may have a value that is not on offer, or none.
    if (input.options && ![...input.options].some((option) => option.value === value))
      input.prepend(el("option", { value, disabled: "" }, value || "not given"));
    const refused = spans.refused?.span === span.id ? spans.refused.attributes[input.name] : undefined;
    input.ariaInvalid = String(refused !== undefined);
    if (!input.matches("input:focus") && input.value !== (refused ?? value)) input.value = refused ?? value;
    if (input.name === spans.wanted) {
      spans.wanted = null;
      input.focus();
      input.select?.();
    }
  }
}

function field(id, name, values, spans) {
  const onchange = ({ target }) => {
    // The keys belong to the card, unless it was they that brought the focus here.
    if (values && target.clicked) target.blur();
    target.clicked = false;
    spans.change(id, { [name]: target.value });
  };
  const onkeydown = ({ key, target }) => {
    if (key === "Escape") {
      target.value = spans.find(id).attributes[name] ?? "";
      target.ariaInvalid = "false";
      spans.refused = null;
    }
    if (key === "Escape" || (key === "Enter" && !values)) target.blur();
  };
  const onmousedown = ({ target }) => Object.assign(target, { clicked: true });
  const option = (value) => el("option", { value }, value || "none");
  return el(
    "label",
    {},
    LABELS[name] ?? `${name[0].toUpperCase()}${name.slice(1)}`,
    values
      ? el("select", { name, onchange, onkeydown, onmousedown }, values.map(option))
      : el("input", { name, type: "text", spellcheck: "false", autocomplete: "off", onchange, onkeydown }),
  );
}
