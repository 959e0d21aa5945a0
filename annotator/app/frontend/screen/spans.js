import { count } from "./dom.js";

/**
 * The event, time or signal that is open, or the words that are selected, and what can be done with them.
 *
 * Like an answer, a confirmation or a deletion moves on at once, without the server.
 */
export class Spans {
  constructor(session) {
    this.session = session;
    /** An id. */
    this.open = null;
    /** { extent, quote, units } */
    this.selection = null;
    /** The span whose deletion waits for its links to be shown. */
    this.doomed = null;
    /** The field that should take the keyboard. */
    this.wanted = null;
    /** A change of attributes that the server refused, whose text stays in its field to be mended. */
    this.refused = null;
    /** By id, the origin of each span that is not the file's, and whether its value follows the date. */
    this.standing = {};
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
  get markings() {
    return this.selection ? undefined : this.session.team?.spanDisputes[this.open];
  }

  /** The spans that the selection touches. */
  get touched() {
    const [start, end] = this.selection.extent;
    return this.all.filter((span) => span.start < end && start < span.end && !span.repeats);
  }

  /** The span that the selection could become the extent of. */
  get movable() {
    const { touched } = this;
    const span = touched.length ? touched.length === 1 && touched[0] : this.current;
    return span && span.id !== this.session.source.date ? span : null;
  }

  /** In text order, without those whose review is on its way. */
  get unreviewed() {
    const { pending, finished } = this.session;
    if (finished || pending.some(({ action }) => action === "confirm-all")) return [];
    const handled = new Set();
    for (const { action, keys, span, restores } of pending) {
      for (const id of ["confirm-spans", "decide-span"].includes(action) ? keys : [span]) handled.add(id);
      for (const id of restores ?? []) handled.delete(id);
    }
    return this.all.filter(({ id }) => this.standing[id]?.[0] === "proposed" && !handled.has(id));
  }

  find(id) {
    return id ? this.all.find((span) => span.id === id) : undefined;
  }

  /** Take in a reply's news. False if it is about a version of the text that this tab has yet to be sent. */
  adopt({ text, standing, shape, stamp }) {
    if (text) Object.assign(this.session.source, text);
    if (standing) Object.assign(this, { standing, stamp });
    return shape === this.session.source.shape && stamp === this.stamp;
  }

  close() {
    Object.assign(this, { open: null, selection: null, doomed: null });
  }

  show(id, wanted = null) {
    this.close();
    Object.assign(this, { open: id, wanted });
    this.session.show({ focus: null, firstPick: null });
  }

  select(selection) {
    const [start, end] = selection.extent;
    const same = this.all.find((span) => span.start === start && span.end === end);
    if (same) return this.show(same.id);
    this.selection = selection;
    return this.session.show({ focus: null, firstPick: null });
  }

  /** Open the next unreviewed span after `from`, or else the first. */
  advance(from) {
    const waiting = this.session.mode === "spans" ? this.unreviewed : [];
    this.close();
    const reopened = waiting.find(({ id }) => this.session.team?.merge?.reopenedSpans.includes(id));
    this.open =
      (reopened ?? waiting.find((span) => span.start > (from?.start ?? -1)) ?? waiting[0])?.id ?? null;
  }

  step(by) {
    const at = this.all.indexOf(this.current);
    const next = this.all[at < 0 ? 0 : at + by];
    if (next) this.show(next.id);
  }

  add(kind) {
    const { extent, quote } = this.selection;
    if (this.#send({ action: "add-span", kind, extent, quote }, null)) this.show(null);
  }

  move() {
    const { extent, quote } = this.selection;
    const { id, kind, attributes } = this.movable;
    const afresh = !this.touched.length && kind !== "signal";
    if (this.#send({ action: "move-span", span: id, extent, quote, afresh, type: attributes.type }, id))
      this.show(id);
  }

  change(span, attributes) {
    const type = attributes.type ?? this.find(span).attributes.type;
    if (this.#send({ action: "change-span", span, attributes, type }, span)) this.session.show({});
  }

  setDate(value) {
    if (this.#send({ action: "set-date", attributes: { value } }, null)) this.session.show({});
  }

  confirm(wholeSentence = false) {
    const { current } = this;
    const keys = this.unreviewed
      .filter((span) => (wholeSentence ? span.sentence === current.sentence : span === current))
      .map(({ id }) => id);
    if (!keys.length || this.#send({ action: "confirm-spans", keys }, current.id))
      this.session.leave(current);
  }

  decide(choice) {
    const { current, markings } = this;
    const keys = markings.flatMap(({ ids }) => ids);
    if (this.#send({ action: "decide-span", span: current.id, choice, keys }, current.id))
      this.session.leave(current);
  }

  /** The server refuses unless `keys` name every link that would go too. */
  remove(keys = []) {
    const { current } = this;
    if (!keys.length && this.links?.length) {
      this.doomed = current.id;
      this.session.changed();
    } else if (this.#send({ action: "delete-span", span: current.id, keys }, current.id)) {
      this.session.leave(current);
    }
  }

  /** Follow up a request now that it is on disk, or has been refused. */
  settled(request, receipt) {
    const { session } = this;
    const idle = !session.pending.length && !this.selection && !this.#linking;
    const span = this.find(receipt.spans?.[0]);
    if (receipt.hasLinks) {
      this.show(request.span);
      this.doomed = request.span;
    } else if (receipt.refused && request.action === "change-span" && !receipt.overtaken) {
      this.refused = request;
      if (!this.selection) this.show(request.span, Object.keys(request.attributes)[0]);
    } else if (span && span.id === session.source.date) {
      if (receipt.spans.length > 1 && request.attributes)
        session.notify(`${count(receipt.spans.length - 1, "relative value")} recomputed.`);
    } else if (request.afresh && span) {
      session.notify(`Its attributes are now those of “${span.name}”. U undoes the move.`);
    } else if (request.type && span && request.type !== span.attributes.type) {
      session.notify(`The type is now ${span.attributes.type}, to fit the value.`);
    } else if (request.action === "add-span" && span && idle && !this.open) {
      this.show(span.id, span.attributes.value?.includes("X") ? "value" : null);
    } else if (["undo", "redo"].includes(request.action) && span && idle && !this.current) {
      this.show(span.id);
    }
  }

  #send(fields, about) {
    this.refused = null;
    const restores = fields.action === "delete-span" ? [about] : (fields.keys ?? [about]);
    return this.session.editSpan(fields, about && { span: about, restores });
  }
}
