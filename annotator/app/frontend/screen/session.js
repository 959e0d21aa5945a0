import { Arranging } from "./arranging.js";
import { Connection } from "./connection.js";
import { pairKey, required, samePair } from "./dom.js";
import { defaultFilters } from "./filters.js";
import { Outbox } from "./outbox.js";
import { receive } from "./replies.js";
import { Spans } from "./spans.js";

const MOST_REQUESTS_SENT = 200;
const NOT_THE_RELATION = "This dispute is not about the pair's relation, so that key did nothing.";
const NO_PAIR = "No pair is on screen, so that key did nothing.";
const TOO_EARLY = "The next pair was not on screen yet, so that key did nothing.";
const FINISHED = "This document is finished. Reopen it to change it.";

/**
 * Whether an edit may have settled other pairs than the server foresaw. "Cannot tell" does so by ending a conflict.
 * @param {Wire.Request} request @param {Wire.State} state
 */
function maySettleOthers({ action, relation, proposed }, { conflicts }) {
  if (action === "answer") return relation === "CANNOT_TELL" ? conflicts.length > 0 : relation !== proposed;
  return !["skip", "comment", "set-details"].includes(action);
}

/**
 * A session holds what the person is looking at and what they have asked for, in one tab.
 *
 * A key acts on the pair on screen and moves on at once, without the server. A reply may update what is said
 * about that pair, but never swaps it for another while it is still a question.
 */
export class Session {
  /** @type {Wire.State | null} The last reply that showed the document. */
  lastState = null;
  /** @type {string | null} The error in the last reply. */
  error = null;
  /** Whether the last reply said that the document can no longer be seen, until the page has been told. */
  isClosed = false;
  /** @type {Focus | null} */
  focus = null;
  /** @type {string | null} The mention that was clicked first, until the second is clicked. */
  firstPick = null;
  /** @type {Wire.Mode} */
  mode = "review";
  /** @type {Wire.Panel} */
  panel = "near";
  /** @type {Wire.Panel} The panel that the guidelines were opened over. */
  covered = "near";
  search = "";
  filters = defaultFilters();
  /** @type {Wire.Repair | null} The repair that is being pointed at. */
  preview = null;
  /** @type {Wire.Settings | null} The settings that the server has not yet confirmed. */
  settings = null;
  /** @type {(Place | null)[]} What each undoable request was about, so that undo can go back without waiting. */
  trail = [];
  /** @type {{ stamp?: string, table: Wire.Phrases }} */
  phrases = { table: {} };

  /**
   * @param {Wire.Document} source @param {() => void} changed
   * @param {(message: string, overtaken?: Wire.Request | null) => void} notify @param {AbortSignal} signal
   */
  constructor(source, changed, notify, signal) {
    this.source = source;
    this.changed = changed;
    this.notify = notify;
    this.outbox = new Outbox(source.workspace);
    this.spans = new Spans(this);
    this.arranging = new Arranging(this);
    this.connection = new Connection(
      source.address,
      () => this.#message(),
      (...reply) => receive(this, ...reply),
      signal,
    );
  }

  /** Whether a reply has shown the document yet. Until then, `state` cannot be read. */
  get ready() {
    return this.lastState !== null;
  }

  get state() {
    return required(this.lastState);
  }

  /** The requests about this document that have no receipt yet. */
  get pending() {
    return this.outbox.requests.filter(
      (request) => request.document === this.source.id && (request.log ?? "") === this.source.log,
    );
  }

  /** The team is null for someone who works alone. */
  get team() {
    return this.state.team;
  }

  /** Whether nothing can be changed for now. */
  get finished() {
    if (this.team?.readOnly) return true;
    const last = this.pending.findLast((request) => request.action !== "comment");
    return last ? last.action === "finish" : this.state.progress.finished;
  }

  /** Whether the chosen model has still to give its questions, or some of them. */
  get estimating() {
    return (this.state.estimating && !this.team?.merge) || this.#isChangingModel;
  }

  /** Whether there are questions to begin with meanwhile. */
  get early() {
    return this.state.early && this.mode === "review" && !this.#isChangingModel;
  }

  get #isChangingModel() {
    const { model, mix, anyLanguage } = this.settings ?? {};
    return (model ?? mix ?? anyLanguage) !== undefined;
  }

  /** Whether the questions of the chosen mode are still to come. */
  get switching() {
    return (this.mode === "complete") !== (this.state.settled !== null);
  }

  get oneAtATime() {
    return this.mode === "complete" || Boolean(this.team?.merge);
  }

  /**
   * Whether the next question depends on an edit that the server has not yet seen. With one question at a time, any
   * edit may settle it. A sheet's queue holds only the pairs that stay open if its proposals are accepted.
   */
  get awaitsNextPair() {
    if (this.oneAtATime) return this.pending.length > 0;
    return (
      this.source.scheme.fillsImplied && this.pending.some((request) => maySettleOthers(request, this.state))
    );
  }

  /** The questions that have no answer on its way. */
  get questions() {
    if ((this.estimating && !this.early) || this.switching || this.mode === "spans") return [];
    if (this.awaitsNextPair) return [];
    const handled = new Set();
    for (const request of this.pending) {
      if (request.source && request.action !== "set-details")
        handled[request.action === "undo" ? "delete" : "add"](pairKey(request));
    }
    return this.state.questions.filter(
      (question) => !handled.has(pairKey(question)) && !this.spans.dropsPair(question),
    );
  }

  /** The asserted link that Enter would keep and Delete would remove. */
  get link() {
    const links = this.focus?.links ?? [];
    return links.find(({ key }) => key === (this.focus?.key ?? this.focus?.question?.key)) ?? links.at(0);
  }

  /**
   * What is said of the pair on screen, and what Enter would assert.
   * @returns {{ relation?: string | null, phrase?: string, key?: string } | null | undefined}
   */
  get claim() {
    return this.focus?.question ?? this.link ?? this.focus?.inferred;
  }

  /** Without the `key` of one link, the answer is for every link of the pair. @param {string} relation */
  answer(relation, key = this.focus?.key) {
    if (this.finished) return this.refuse();
    if (!this.focus) return this.notify(this.awaitsNextPair ? TOO_EARLY : NO_PAIR);
    const { source, target, question } = this.focus;
    if (question?.topic && this.focus.queued) return this.notify(NOT_THE_RELATION);
    const offer = question?.kind === "proposal" || question?.kind === "probe" ? question : null;
    const { relation: proposed, model, confidence, signal } = offer ?? {};
    const { link } = this;
    const isKept = link?.relation === relation;
    const changed = isKept ? undefined : link ? `Changed from “${link.phrase}”` : "Just added";
    return this.#edit(
      { action: "answer", source, target, key, relation, proposed, model, confidence, signal },
      { changed },
    );
  }

  /** Make a move in the chronology. @param {Wire.Edit} fields */
  arrange(fields) {
    this.focus = null;
    this.#edit(fields, { about: null, stay: true });
  }

  /**
   * Change the SLINKs and ALINKs of a pair, or its signal, and stay on it.
   * @param {Wire.Ends & { claims?: Wire.Claim[], signal?: string }} details @param {number} seen
   */
  setDetails(details, seen) {
    if (this.finished) return this.refuse();
    return this.#edit({ action: "set-details", ...details, seen }, { stay: true });
  }

  /** Take a side in the dispute on screen. @param {number} choice */
  takeSide(choice) {
    const question = this.focus?.question;
    const opinion = question?.opinions?.[choice];
    if (!opinion) return this.notify("No dispute with that side is on screen, so that key did nothing.");
    const { source, target, topic } = question;
    if (!topic) return this.answer(opinion.relation);
    return this.finished
      ? this.refuse()
      : this.#edit({ action: "decide-detail", source, target, topic, choice });
  }

  accept() {
    if (this.focus?.changed) this.leave();
    else if (this.claim?.relation) this.answer(this.claim.relation, this.claim.key);
    else if (this.focus?.queued && !this.focus.question) this.leave();
    else if (this.focus)
      this.notify("There is nothing to accept for this pair. Choose a relation, or skip it.");
    else if (this.awaitsNextPair) this.notify(TOO_EARLY);
  }

  skip() {
    if (!this.focus || this.finished) return;
    if (this.focus.question)
      this.#edit({ action: "skip", source: this.focus.source, target: this.focus.target });
    else this.leave();
  }

  /** @param {Wire.AnyLink} [link] */
  remove(link = this.link) {
    if (!link || this.finished) return;
    if (link === this.link && this.focus?.queued && this.focus.question?.topic) {
      this.notify(NOT_THE_RELATION);
      return;
    }
    const ends = link.sound ? { source: link.source, target: link.target } : {};
    const elsewhere = !samePair(link, this.focus);
    const about = link.kind ? { source: link.source, target: link.target } : link;
    this.#edit(
      { action: "delete", key: link.key, ...ends },
      {
        about: link.sound ? about : null,
        stay: elsewhere || Boolean(link.kind),
        changed: `Deleted “${link.phrase}”`,
      },
    );
  }

  /** @param {Wire.Repair} repair */
  repair({ keys, source, target, relation }) {
    const about = { source, target, seen: this.state.revision };
    this.#edit({ action: "repair", keys, source, target, relation }, { about, stay: true });
    this.focus = null;
    this.changed();
  }

  /** @param {Wire.Mode} mode */
  ask(mode) {
    const panel = mode === "spans" ? mode : this.panel === "spans" ? "near" : this.panel;
    Object.assign(this, { mode, panel });
    this.arranging.close();
    this.leave();
  }

  /**
   * `back` says where undo should return to. Return false if the document is finished.
   * @param {Wire.Edit} fields @param {Place | null} back
   */
  editSpan(fields, back) {
    if (this.finished) {
      this.refuse();
      return false;
    }
    this.trail.push(back);
    this.#request(fields);
    return true;
  }

  /**
   * `fields` may say which revision was `seen`, as a dialog's counts can be older than the screen behind it.
   * @param {Wire.Edit} fields
   */
  bulk(fields) {
    if (this.finished) return this.refuse();
    this.#edit(fields, { about: null, stay: true });
    this.focus = null;
    this.spans.close();
    return this.changed();
  }

  undo() {
    if (this.finished || !(this.state.canUndo || this.pending.length)) return;
    const back = this.trail.pop();
    this.arranging.done = "";
    this.#request({ action: "undo", source: back?.source, target: back?.target, restores: back?.restores });
    this.firstPick = null;
    this.focus = back?.source === undefined ? null : back;
    this.spans.close();
    this.spans.open = back?.span ?? null;
    this.#update();
  }

  redo() {
    if (this.finished || !(this.state.canRedo || this.pending.length)) return;
    this.trail.push(null);
    this.#request({ action: "redo" });
    this.focus = null;
    this.spans.close();
    this.#update();
  }

  /** @param {Wire.Pair | null} about @param {string} comment */
  comment(about, comment) {
    this.#request({ action: "comment", about, comment });
    this.#update();
  }

  /** @param {boolean} finished */
  setFinished(finished) {
    this.#request({ action: finished ? "finish" : "reopen" });
    this.leave();
  }

  /** Send again an answer that another tab had overtaken. @param {Wire.Request} request */
  insist(request) {
    this.trail.push(null);
    this.#request({ ...request, seen: null });
    this.#update();
  }

  /** @param {string} mention */
  pick(mention) {
    const first = this.firstPick;
    const isSignal = this.spans.find(mention)?.kind === "signal";
    if (this.arranging.active && this.arranging.isShown && !isSignal)
      return this.arranging.set({ cursor: { mention } });
    this.arranging.close();
    if (this.mode === "spans" || isSignal) return this.spans.show(mention);
    this.spans.close();
    if (first && first !== mention) return this.look({ source: first, target: mention });
    if (first) return this.leave();
    this.firstPick = mention;
    this.focus = null;
    return this.changed();
  }

  /** @param {Wire.Ends & { key?: string }} pair */
  look({ source, target, key }) {
    this.arranging.close();
    this.firstPick = null;
    this.spans.close();
    this.focus = { source, target, key, queued: false, seen: this.state.revision };
    this.#update();
  }

  /** Go back to the questions: for spans, to the first after `from`. @param {Wire.Span | null} from */
  leave(from = null) {
    this.spans.advance(from);
    this.advance();
    this.#update();
  }

  /** @param {Partial<Pick<Session, "focus" | "firstPick" | "panel" | "search" | "settings">>} fields */
  show(fields) {
    Object.assign(this, fields);
    this.#update();
  }

  /**
   * A question leads on to the next. A pair that the person chose stays on screen, and says how it was `changed`.
   * @param {Wire.Edit} fields
   * @param {{ about?: (Wire.Ends & Partial<Focus>) | null, stay?: boolean, changed?: string }} options
   */
  #edit(fields, { about = this.focus, stay = false, changed } = {}) {
    const { focus } = this;
    this.trail.push(about && { ...about, queued: Boolean(about.queued), changed: undefined });
    this.#request({ seen: about?.seen ?? this.state.revision, ...fields });
    if (!stay && changed && focus && !focus.queued) {
      const key = fields.action === "delete" ? undefined : focus.key;
      Object.assign(focus, { changed, key, question: null, why: null });
    } else if (!stay) this.advance();
    else if (focus) focus.why = null;
    this.#update();
  }

  /** Say why nothing can be changed. */
  refuse() {
    this.notify(this.team?.readOnly ? "You can read this work, but not change it." : FINISHED);
  }

  /** @param {Wire.Edit} fields */
  #request(fields) {
    this.outbox.add({ seen: this.state.revision, ...fields, document: this.source.id, log: this.source.log });
  }

  /** Put the next question on screen. */
  advance() {
    const [question] = this.finished || this.spans.open || this.spans.selection ? [] : this.questions;
    this.firstPick = null;
    this.focus = question
      ? {
          source: question.source,
          target: question.target,
          question,
          queued: true,
          seen: this.state.revision,
        }
      : null;
  }

  #update() {
    this.connection.send();
    this.changed();
  }

  /** @returns {Wire.Message} */
  #message() {
    return {
      workspace: this.source.workspace,
      document: this.source.id,
      log: this.source.log,
      requests: this.outbox.requests.slice(0, MOST_REQUESTS_SENT),
      settings: this.settings,
      held: {
        ...this.spans.held,
        scheme: this.source.scheme.stamp,
        phrases: this.phrases.stamp,
        chronology: this.arranging.stamp,
      },
      view: this.view,
    };
  }

  /** What the server is asked to describe. @returns {Wire.View} */
  get view() {
    return {
      focus: this.focus && [this.focus.source, this.focus.target],
      key: this.focus?.key,
      span: this.spans.open,
      panel: this.panel,
      search: this.search,
      mode: this.mode,
      filters: this.filters,
      bars: this.arranging.bars,
      move: this.arranging.active ? this.arranging.move : undefined,
    };
  }
}
