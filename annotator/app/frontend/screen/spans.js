import { count, required } from "./dom.js";
import { AXIS } from "./off-timeline.js";

/**
 * This class holds the event, time or signal that is open, or the words that are selected, and edits them.
 *
 * Like an answer, a confirmation or a deletion moves on at once, without the server.
 */
export class Spans {
  /** @type {string | null} The id of the span that is open. */
  open = null;
  /** @type {SelectedWords | null} */
  selection = null;
  /** @type {string | null} The span whose deletion waits for its links to be shown. */
  doomed = null;
  /** @type {string | null} The field that should take the keyboard. */
  wanted = null;
  /** @type {{ span: string, attributes: Wire.Attributes } | null} A refused change stays in its field. */
  refused = null;
  /** Whether the card shows the fields that are seldom needed. */
  expanded = false;
  /** @type {Wire.Standing} */
  standing = {};
  /** @type {string | undefined} The version of `standing`. */
  stamp;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  /** Whether the card and the keys are about spans rather than links. */
  get active() {
    return Boolean(this.open || this.selection) || (this.session.mode === "spans" && !this.#linking);
  }

  get #linking() {
    return Boolean(this.session.focus || this.session.firstPick);
  }

  get all() {
    return this.session.source.mentions;
  }

  get current() {
    return this.find(this.open);
  }

  /** What the document's times count from, with a change that is on its way. */
  get anchoring() {
    const { pending, state } = this.session;
    return pending.filter((request) => request.anchoring).at(-1)?.anchoring ?? state.anchoring;
  }

  /** Which version of the text and its spans this tab has. */
  get held() {
    return { shape: this.session.source.shape, stamp: this.stamp };
  }

  /** The links of the open span, once the server has listed them. */
  get links() {
    const { span } = this.session.state;
    return span && span.id === this.open && !this.session.pending.length ? span.links : null;
  }

  /** In an adjudication, how each person tagged the words of the open span, if they differ. */
  get sides() {
    return this.selection || !this.open ? undefined : this.session.team?.spanDisputes[this.open];
  }

  /** The spans that the selection touches. */
  get touched() {
    const [start, end] = required(this.selection).extent;
    return this.all.filter((span) => span.start < end && start < span.end && !span.repeats);
  }

  /** The span that the selection could become the extent of. */
  get movable() {
    const { touched } = this;
    const span = touched.length ? touched.length === 1 && touched[0] : this.current;
    return span && span.id !== this.session.source.date ? span : null;
  }

  /** The unreviewed spans are in text order. One whose review is waiting to be saved is left out. */
  get unreviewed() {
    const { pending, finished } = this.session;
    if (finished || pending.some(({ action }) => action === "confirm-all")) return [];
    const handled = new Set();
    for (const { action, keys, span, restores } of pending) {
      for (const id of action === "confirm-spans" || action === "decide-span" ? keys : [span])
        handled.add(id);
      for (const id of restores ?? []) handled.delete(id);
    }
    return this.all.filter(({ id }) => this.standing[id]?.[0] === "proposed" && !handled.has(id));
  }

  /** @param {string | Absent} id */
  find(id) {
    return id ? this.all.find((span) => span.id === id) : undefined;
  }

  /** Whether a time's value is still the rules', and so follows its anchor. @param {Wire.Span} span */
  isComputed({ id }) {
    return Boolean(this.standing[id]?.[1]);
  }

  /** @param {Wire.Span} span */
  anchorOf({ attributes }) {
    return this.find(attributes.anchorTimeID?.trim());
  }

  /** Return a span's attributes, without an anchor that the rules chose. @param {Wire.Span} span */
  stated(span) {
    const isAutomatic = this.isComputed(span) && !this.standing[span.id]?.[2];
    return isAutomatic ? { ...span.attributes, anchorTimeID: "" } : span.attributes;
  }

  /** Return a span's attributes, with the changes that are on their way. @param {Wire.Span} span @returns {Wire.Attributes} */
  values(span) {
    const sent = this.session.pending.filter(
      (request) => request.action === "change-span" && request.span === span.id,
    );
    return Object.assign({}, this.stated(span), ...sent.map((request) => request.attributes));
  }

  /** List the instances of an event, in order. @param {Wire.Span} span */
  instancesOf(span) {
    const alike = this.all.filter(
      ({ kind, start, end }) => kind === span.kind && start === span.start && end === span.end,
    );
    return alike.some(({ repeats }) => repeats) ? alike : [span];
  }

  /** Whether a request that is on its way takes an end of this pair off the timeline. @param {Wire.Ends} pair */
  dropsPair({ source, target }) {
    return this.session.pending.some(
      ({ span, attributes }) => attributes?.[AXIS] && (span === source || span === target),
    );
  }

  /**
   * Take the new text and standing from a reply. Return false if it is about a version that this tab lacks.
   * @param {Wire.State} state
   */
  adopt({ text, standing, shape, stamp }) {
    if (text) Object.assign(this.session.source, text);
    if (standing) Object.assign(this, { standing, stamp });
    return shape === this.session.source.shape && stamp === this.stamp;
  }

  close() {
    Object.assign(this, { open: null, selection: null, doomed: null });
  }

  /** @param {string | null} id @param {string | null} wanted */
  show(id, wanted = null) {
    this.close();
    Object.assign(this, { open: id, wanted });
    this.session.show({ focus: null, firstPick: null });
  }

  /** @param {SelectedWords} selection */
  select(selection) {
    const [start, end] = selection.extent;
    const same = this.all.find((span) => span.start === start && span.end === end);
    if (same) return this.show(same.id);
    this.selection = selection;
    return this.session.show({ focus: null, firstPick: null });
  }

  /** Open the next unreviewed span after `from`, or else the first. @param {Wire.Span | null} from */
  advance(from) {
    const waiting = this.session.mode === "spans" ? this.unreviewed : [];
    this.close();
    const reopened = waiting.find(({ id }) => this.session.team?.merge?.reopenedSpans.includes(id));
    this.open =
      (reopened ?? waiting.find((span) => span.start > (from?.start ?? -1)) ?? waiting[0])?.id ?? null;
  }

  /** @param {number} by */
  step(by) {
    const at = this.all.findIndex(({ id }) => id === this.open);
    const next = this.all[at < 0 ? 0 : at + by];
    if (next) this.show(next.id);
  }

  showAnchor() {
    const anchor = this.anchorOf(required(this.current));
    if (anchor) this.show(anchor.id);
  }

  /** @param {Wire.Kind} kind */
  add(kind) {
    const { extent, quote } = required(this.selection);
    if (this.#send({ action: "add-span", kind, extent, quote }, null)) this.show(null);
  }

  move() {
    const { extent, quote } = required(this.selection);
    const { id, kind, attributes } = required(this.movable);
    const afresh = !this.touched.length && kind !== "signal";
    if (this.#send({ action: "move-span", span: id, extent, quote, afresh, type: attributes.type }, id))
      this.show(id);
  }

  /** @param {string} span @param {Wire.Attributes} attributes */
  change(span, attributes) {
    const type = attributes.type ?? required(this.find(span)).attributes.type;
    if (this.#send({ action: "change-span", span, attributes, type }, span)) this.session.show({});
  }

  /**
   * Take an end of a pair off the timeline or, with no `reason`, put it back. The queue goes on without that pair.
   * @param {string} span @param {string} reason @param {Focus} pair
   */
  changeFromPair(span, reason, pair) {
    const { session } = this;
    /** @type {Wire.Edit} */
    const edit = {
      action: "change-span",
      span,
      attributes: { [AXIS]: reason },
      about: [pair.source, pair.target],
    };
    if (!session.editSpan(edit, { ...pair })) return;
    if (reason && pair.queued) session.leave();
    else session.show({});
  }

  addInstance() {
    const { id } = required(this.current);
    if (this.#send({ action: "add-instance", span: id }, id)) this.session.show({});
  }

  toggleExpanded() {
    this.expanded = !this.expanded;
    this.session.changed();
  }

  /** @param {string} value */
  setDate(value) {
    if (this.#send({ action: "set-date", attributes: { value } }, null)) this.session.show({});
  }

  /** @param {Wire.Anchoring} anchoring */
  setAnchoring(anchoring) {
    if (anchoring === this.anchoring) return;
    if (this.#send({ action: "set-anchoring", anchoring }, null)) this.session.show({});
  }

  confirm(wholeSentence = false) {
    const current = required(this.current);
    const keys = this.unreviewed
      .filter((span) => (wholeSentence ? span.sentence === current.sentence : span === current))
      .map(({ id }) => id);
    if (!keys.length || this.#send({ action: "confirm-spans", keys }, current.id))
      this.session.leave(current);
  }

  /** @param {number} choice */
  decide(choice) {
    const current = required(this.current);
    const keys = required(this.sides).flatMap(({ ids }) => ids);
    if (this.#send({ action: "decide-span", span: current.id, choice, keys }, current.id))
      this.session.leave(current);
  }

  /** The server refuses unless `keys` name every link that would go too. @param {string[]} keys */
  remove(keys = []) {
    const current = required(this.current);
    if (!keys.length && this.links?.length) {
      this.doomed = current.id;
      this.session.changed();
    } else if (this.#send({ action: "delete-span", span: current.id, keys }, current.id)) {
      this.session.leave(current);
    }
  }

  /**
   * Follow up a request now that it is on disk, or has been refused.
   * @param {Wire.Request} request @param {Wire.Receipt} receipt
   */
  settled(request, receipt) {
    const { session } = this;
    const idle = !session.pending.length && !this.selection && !this.#linking;
    const ids = receipt.spans ?? [];
    const span = this.find(ids[0]);
    const recomputed = (receipt.recomputed ?? []).filter((id) => id !== request.span);
    if (recomputed.length || (request.anchoring && !receipt.code))
      session.notify(`${count(recomputed.length, "relative value")} recomputed.`);
    if (receipt.code === "has-links" && request.span) {
      this.show(request.span);
      this.doomed = request.span;
    } else if (request.action === "change-span" && request.about) {
      const reason = request.attributes[AXIS];
      if (span && reason) session.notify(`“${span.name}” is off the timeline as ${reason}. U undoes that.`);
    } else if (receipt.code && receipt.code !== "overtaken" && request.action === "change-span") {
      this.refused = request;
      if (!this.selection) this.show(request.span, Object.keys(request.attributes)[0]);
    } else if (request.afresh && span) {
      session.notify(`Its attributes are now those of “${span.name}”. U undoes the move.`);
    } else if (
      request.type &&
      span &&
      span.id !== session.source.date &&
      request.type !== span.attributes.type
    ) {
      session.notify(`The type is now ${span.attributes.type}, to fit the value.`);
    } else if (request.action === "add-span" && span && idle && !this.open) {
      this.show(span.id, span.attributes.value?.includes("X") ? "value" : null);
    } else if (request.action === "add-instance" && span && idle && this.open === request.span) {
      this.show(span.id);
    } else if (["undo", "redo"].includes(request.action) && span && idle && !this.current && !receipt.pair) {
      if (span.id !== session.source.date) this.show(span.id);
    }
  }

  /** @param {Wire.Edit} fields @param {string | null} about */
  #send(fields, about) {
    this.refused = null;
    if (!about) return this.session.editSpan(fields, null);
    const restores = fields.action === "delete-span" ? [about] : (fields.keys ?? [about]);
    return this.session.editSpan(fields, { span: about, restores });
  }
}
