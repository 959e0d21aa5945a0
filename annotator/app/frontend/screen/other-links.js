import { button, open } from "./dialogs.js";
import { isolated } from "./direction.js";
import { el, fill, samePair, targetOf } from "./dom.js";

const MOST_NAME_LETTERS = 24;

/** Whether L takes the third side of the dispute on screen, as its button says. @param {Session} session */
export const hasThirdSide = ({ focus }) => (focus?.question?.opinions?.length ?? 0) > 2;

/**
 * Return the buttons under a pair's card that edit its SLINKs, its ALINKs and its link's signal.
 * A question from the queue has none, unless the person has used them there.
 * @param {Session} session @returns {ActionRow[]}
 */
export function otherLinkActions(session) {
  const { focus } = session;
  if (!focus?.details) return [];
  const { others, types, signal, signals } = focus.details;
  const isWanted = focus.queued
    ? focus.question?.topic || (!session.team?.merge && others.some((link) => link.own))
    : types.length || others.length || signals?.length;
  if (!isWanted) return [];
  const has = others[0]?.kind ?? (signal && "Signal");
  const label = focus.question?.topic
    ? "Another answer"
    : has
      ? `✓ ${has}`
      : types.length
        ? "SLINK…"
        : "Signal…";
  return [["other-links", hasThirdSide(session) ? "" : "L", label]];
}

/** Return the card's words for a dispute about such things. @param {Wire.Question} question @returns {CardWords} */
export function aboutDetail({ topic, skipped, phrase }) {
  const about = topic === "signal" ? "the link's signal" : "SLINKs and ALINKs";
  return {
    kicker: `Dispute about ${about}${skipped ? ", skipped earlier" : ""}`,
    phrase: phrase ?? "and",
    reason: "Take a side, or give another answer. The pair's relation stays as it is.",
  };
}

/** This dialog edits the SLINKs, the ALINKs and the signal of the pair on screen. One undo takes back all it saves. */
export class OtherLinks {
  /** @type {Wire.Ends | null} The pair whose details have not yet come from the server. */
  #awaited = null;

  /** @param {HTMLDialogElement} dialog @param {Session} session @param {TextPane} text */
  constructor(dialog, session, text) {
    this.dialog = dialog;
    this.session = session;
    this.text = text;
  }

  /** The dialog opens at once, so that the next keys cannot answer the question behind it. */
  show() {
    const { session } = this;
    if (session.finished) return session.refuse();
    if (!session.focus) return session.notify("No pair is on screen. Click two mentions first.");
    this.#awaited = { source: session.focus.source, target: session.focus.target };
    open(this.dialog, el("p", { id: "awaited" }, "Waiting for the server…"));
    return this.render();
  }

  render() {
    const { session, dialog } = this;
    if (!dialog.open || !dialog.querySelector("#awaited")) this.#awaited = null;
    if (!this.#awaited) return;
    const described = session.state.focus;
    if (!samePair(this.#awaited, session.focus)) dialog.close();
    else if (described && samePair(described, this.#awaited) && !session.pending.length)
      this.#edit(this.#awaited, described.details);
  }

  /** @param {Wire.Ends} pair @param {Wire.Details} details */
  #edit(pair, { others, types, signal, signals }) {
    const { dialog, session } = this;
    const seen = session.state.revision;
    const rows = [...others, ...(types.length ? [null] : [])].map((link) =>
      this.#row(link ?? pair, link, types, others.length > 0),
    );
    const choice = el(
      "select",
      { "aria-label": "Signal" },
      el("option", { value: "" }, "No signal"),
      signals?.map(({ id, words }) => el("option", { value: id, selected: id === signal }, words)),
    );
    const said = () => rows.flatMap((row) => row.claims());
    const before = JSON.stringify(said());
    const save = () => {
      const isDisputed = (/** @type {Wire.Topic} */ topic) => session.focus?.question?.topic === topic;
      const claims = JSON.stringify(said()) !== before || isDisputed("other-links") ? said() : undefined;
      const cited = signals && (choice.value !== (signal ?? "") || isDisputed("signal"));
      if (claims || cited)
        session.setDetails({ ...pair, claims, signal: cited ? choice.value : undefined }, seen);
    };
    const canSave = rows.length > 0 || Boolean(signals?.length);
    const saveButton = canSave && button(dialog, "Save", save, { class: "primary" });
    const saveOnEnter = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !saveButton || !targetOf(event).matches("select")) return;
      event.preventDefault();
      saveButton.click();
    };
    const side = (/** @type {string} */ id, /** @type {string} */ name) =>
      el("span", { class: `side ${name}` }, this.#name(id));
    fill(
      dialog,
      el(
        "div",
        { id: "other-links", onkeydown: saveOnEnter },
        el("h2", {}, side(pair.source, "a"), " and ", side(pair.target, "b")),
        el("h3", {}, "SLINKs and ALINKs"),
        rows.length ? rows.map((row) => row.node) : faint("These join two events."),
        el("h3", {}, "The signal of the relation"),
        !signals && faint("Give the pair a relation first."),
        signals &&
          !signals.length &&
          faint("None is marked near here. Select its word in the text to add it."),
        Boolean(signals?.length) && choice,
        canSave && faint("Type a first letter to choose. Tab moves on, and Enter saves."),
        el("div", { class: "buttons" }, saveButton, button(dialog, canSave ? "Cancel" : "Close")),
      ),
    );
    /** @type {HTMLElement | null} */
    const first = dialog.querySelector("select, button");
    (session.focus?.question?.topic === "signal" && choice.isConnected ? choice : first)?.focus();
  }

  /**
   * Make the controls for one link, or for a new one. A relType that TimeML lacks is offered where the file has it.
   * @param {Wire.Ends} ends @param {Wire.OtherLink | null} link @param {Wire.OtherType[]} types
   * @param {boolean} hasOthers
   */
  #row({ source, target }, link, types, hasOthers) {
    const isOwn = (/** @type {Wire.OtherType} */ type) =>
      type.kind === link?.kind && type.relation === link.relation;
    const offered = link && !types.some(isOwn) ? [{ ...link, meaning: "as in the file" }, ...types] : types;
    let ends = [source, target];
    const options = offered.map((type, at) => el("option", { value: at, selected: isOwn(type) }));
    const select = el(
      "select",
      { "aria-label": link ? "Type of link" : "New link" },
      el("option", { value: "" }, link ? "Delete this link" : hasOthers ? "Add another…" : "Add one…"),
      [...new Set(offered.map((type) => type.kind))].map((kind) =>
        el(
          "optgroup",
          { label: kind },
          options.filter((_, at) => offered[at].kind === kind),
        ),
      ),
    );
    const reverse = el("button", { disabled: !types.length }, "Reverse");
    const direction = el("span", { class: "faint" });
    const draw = () => {
      const names = { A: this.#name(ends[0]), B: this.#name(ends[1]) };
      offered.forEach(({ relation, meaning }, at) => {
        const words = meaning.replace(/\b[AB]\b/g, (end) => `“${end === "A" ? names.A : names.B}”`);
        options[at].textContent = `${relation}: ${words}`;
      });
      direction.textContent = `${names.A} → ${names.B}`;
    };
    reverse.addEventListener("click", () => {
      ends = ends.toReversed();
      draw();
      select.focus();
    });
    draw();
    /** @returns {Wire.Claim[]} */
    const claims = () => {
      const type = select.value && offered[Number(select.value)];
      return type ? [[type.kind, ends[0], type.relation, ends[1]]] : [];
    };
    return { node: el("p", { class: "other-link" }, select, direction, reverse), claims };
  }

  /** @param {string} id */
  #name(id) {
    const letters = [...this.text.name(id)];
    const isLong = letters.length > MOST_NAME_LETTERS;
    return isolated(isLong ? `${letters.slice(0, MOST_NAME_LETTERS - 1).join("")}…` : letters.join(""));
  }
}

/** @param {string} words */
const faint = (words) => el("p", { class: "faint" }, words);
