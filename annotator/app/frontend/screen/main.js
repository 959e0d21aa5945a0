import { confirmFinish, confirmModel, showBulk, showHelp, showNotice } from "./dialogs.js";
import { el, findAll, refill, targetOf } from "./dom.js";
import { renderFilters } from "./filters.js";
import { Graph } from "./graph.js";
import { renderGuidelines, toggleGuidelines } from "./guidelines.js";
import { renderHeader, renderSaved } from "./header.js";
import { Walk } from "./hits.js";
import { interpret, leaveField } from "./keys.js";
import { renderLanguage } from "./language.js";
import { isInFocus, renderLinks } from "./links.js";
import { markOffTimeline } from "./off-timeline.js";
import { OtherLinks } from "./other-links.js";
import { renderPalette } from "./palette.js";
import { mainAction, renderQuestion } from "./question.js";
import { renderConflicts, renderWhy } from "./reasoning.js";
import { Remembered } from "./remembering.js";
import { Session } from "./session.js";
import { askAboutDeletion, renderSpanCard, spanCommandFor, spanCommands } from "./span-card.js";
import { renderSpanTable } from "./span-table.js";
import { renderTeam, showPreference, teamCommandFor, teamCommands } from "./team.js";
import { TextPane } from "./text.js";
import { Timeline } from "./timeline.js";

/** @type {Wire.Panel[]} */
const PANELS = ["near", "whole", "timeline", "links", "spans"];
const REPEATABLE = new Set([
  "undo",
  "redo",
  "previous",
  "following",
  "up",
  "down",
  "heading-up",
  "heading-down",
]);
// Someone who accepts question after question must not run on past the last one.
const PAUSE_MS = 700;
const TICK_MS = 500;

const hasPageDialog = () => Boolean(document.querySelector("[role=dialog]"));

/** @param {Root} root @param {Wire.Document} source */
export function start(root, source) {
  return new Screen(root, { ...source });
}

/** The screen turns keys and clicks into calls on its session, and draws itself again when the session changes. */
class Screen {
  /** @type {(() => void) | null} What to do once every edit is saved. */
  waiting = null;
  /** @type {string | null} The last error that was shown. */
  reported = null;
  /** When Enter was last pressed on the card. */
  acceptedAt = -PAUSE_MS;

  /** @param {Root} root @param {Wire.Document} source */
  constructor(root, source) {
    this.root = root;
    this.life = new AbortController();
    this.session = new Session(
      source,
      () => this.render(),
      (...notice) => this.notify(...notice),
      this.life.signal,
    );
    this.text = new TextPane(
      root,
      source,
      (mention, adding) => this.session.ready && this.pick(mention, adding),
      (selection) => this.session.ready && this.session.spans.select(selection),
    );
    this.graph = new Graph(root, this.session);
    this.timeline = new Timeline(root, this.session, this.text);
    this.walk = new Walk(root, this.session);
    this.remembered = new Remembered(this.session);
    this.otherLinks = new OtherLinks(this.find("#dialog"), this.session, this.text);
    Object.assign(this.find("#name"), { textContent: source.name.split("/").at(-1), title: source.name });
    this.listen();
    this.session.connection.send();
  }

  /** @template {keyof ScreenParts} Selector @param {Selector} selector */
  find(selector) {
    return this.root.querySelector(selector);
  }

  /** @param {string} mention @param {boolean} adding Whether to select it for a move in the chronology. */
  pick(mention, adding) {
    const { session } = this;
    if (adding && session.spans.find(mention)?.kind === "event")
      session.arranging.toggle([[mention]], { mention });
    else session.pick(mention);
  }

  /** @param {Wire.Hit | null} hit */
  follow(hit) {
    if (this.walk.follow(hit)) this.render();
  }

  accept() {
    const { session } = this;
    const hasPaused = performance.now() - this.acceptedAt > PAUSE_MS;
    this.acceptedAt = performance.now();
    const onward = !session.focus && mainAction(session);
    if (!onward) session.accept();
    else if (hasPaused) this.run(onward);
  }

  listen() {
    const { root, session } = this;
    const { signal } = this.life;
    // A clicked button must not take the focus, or Enter would press it again instead of accepting.
    root.addEventListener("mousedown", (event) => {
      if (!targetOf(event).closest("button") || targetOf(event).closest("dialog")) return;
      event.preventDefault();
      root.getRootNode().activeElement?.blur();
    });
    root.addEventListener("click", (event) => {
      const { command, panel } = targetOf(event).closest("button")?.dataset ?? {};
      if (command) this.run(command);
      if (panel === "guidelines") session.panel === panel || toggleGuidelines(session);
      else if (panel) session.show({ panel: /** @type {Wire.Panel} */ (panel) });
    });
    for (const select of [this.find("#model"), this.find("#algebra")]) {
      select.addEventListener("change", () => {
        select.blur();
        const { id: name, value } = select;
        // Beside another model's predictions, the menu's empty value means those alone.
        const isMixing = name === "model" && session.state.predictions;
        const wanted = isMixing ? { mix: Boolean(value), model: value || undefined } : { [name]: value };
        const change = () =>
          session.show({
            settings: { ...session.settings, ...wanted },
            ...(name === "model" && { focus: null }),
          });
        const caution = name === "model" && session.state.modelCautions[value];
        if (!caution) return change();
        this.render();
        return confirmModel(this.find("#dialog"), caution, change);
      });
    }
    const [mode, search] = [this.find("#mode"), this.find("#search")];
    mode.addEventListener("change", () => {
      mode.blur();
      if (session.ready) session.ask(/** @type {Wire.Mode} */ (mode.value));
    });
    search.addEventListener("input", () => session.show({ search: search.value }));
    search.addEventListener("keydown", leaveField);
    window.addEventListener("keydown", (event) => this.press(event), { signal, capture: true });
    window.addEventListener("tlinker-library", () => this.render(), { signal });
    window.addEventListener("focus", () => session.connection.send(), { signal });
    window.addEventListener(
      "beforeunload",
      (event) => !session.outbox.mirrored && session.pending.length && event.preventDefault(),
      { signal },
    );
    const timer = setInterval(() => (root.isConnected ? this.tick() : this.life.abort()), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { session } = this;
    const covered = this.find("#dialog").open || hasPageDialog();
    if (!this.root.isConnected || !session.ready || covered) return;
    const meaning = interpret(
      event,
      session.source.palettes[session.state.algebra],
      session.spans.active && ((key) => spanCommandFor(key, session)),
      (key) => teamCommandFor(key, session) ?? this.walk.commandFor(key),
      session.arranging,
    );
    if (!meaning) return;
    event.preventDefault();
    event.stopPropagation();
    // A key held down would answer questions that nobody has read.
    if (event.repeat && !(meaning.command && REPEATABLE.has(meaning.command))) return;
    if (meaning.relation) session.answer(meaning.relation);
    else if (meaning.command) this.run(meaning.command);
  }

  /** @param {string} command */
  run(command) {
    const { session } = this;
    const dialog = this.find("#dialog");
    /** @type {Commands} */
    const commands = {
      ...spanCommands(session, dialog),
      ...teamCommands(session, dialog, this.text),
      ...session.arranging.commands(() => markOffTimeline(dialog, session)),
      accept: () => this.accept(),
      reject: () =>
        session.source.scheme.chooser === "list"
          ? this.notify("In this scheme every pair gets a label. T says that you cannot tell.")
          : session.answer("NO_RELATION"),
      unsure: () => session.answer("CANNOT_TELL"),
      skip: () => session.skip(),
      remove: () => session.remove(),
      "other-links": () => this.otherLinks.show(),
      "next-hit": () => this.walk.move(1),
      "previous-hit": () => this.walk.move(-1),
      undo: () => session.undo(),
      redo: () => session.redo(),
      leave: () => session.leave(),
      retry: () => session.show({ settings: { retry: true } }),
      "use-models": () => session.show({ focus: null, settings: { ...session.settings, anyLanguage: true } }),
      "stop-models": () =>
        session.show({ focus: null, settings: { ...session.settings, anyLanguage: false } }),
      panel: () => session.show({ panel: PANELS[(PANELS.indexOf(session.panel) + 1) % PANELS.length] }),
      mode: () => session.ask(session.mode === "review" ? "complete" : "review"),
      guidelines: () => toggleGuidelines(session),
      help: () => showHelp(dialog, session),
      bulk: () =>
        session.finished ||
        this.onceSaved(() => (session.team?.merge ? showPreference : showBulk)(dialog, session)),
      finish: () =>
        session.finished ? session.setFinished(false) : this.onceSaved(() => confirmFinish(dialog, session)),
      conflict: () => {
        const links = session.state.conflicts.flatMap((conflict) => conflict.links);
        if (links.length)
          session.look(links[(links.findIndex((link) => isInFocus(link, session)) + 1) % links.length]);
      },
    };
    const local = commands[command];
    if (!local) this.onceSaved(() => this.root.command(command, session.view));
    else if (session.ready) local();
  }

  /** An export or a count must include the keys that were pressed just before it. @param {() => void} action */
  onceSaved(action) {
    this.waiting = action;
    if (this.find("#saved").dataset.state === "stuck")
      this.notify("That will follow once your edits are saved.");
    this.render();
  }

  /** @param {string} message @param {Wire.Request | null} [request] */
  notify(message, request) {
    const ends = request && (request.span ? [request.span] : [request.source, request.target]);
    const about = ends && `${ends.map((id) => `“${this.text.name(id ?? "")}”`).join(" and ")}: `;
    showNotice(
      this.find("#notices"),
      `${about ?? ""}${message}`,
      request && ["Use mine instead", () => this.session.insist(request)],
    );
  }

  tick() {
    renderSaved(this.find("#saved"), this.session);
    this.graph.checkTheme();
    this.walk.ask();
    if (this.session.ready && !document.hidden) this.session.connection.pollIfIdle();
  }

  render() {
    const { root, session, text } = this;
    renderSaved(this.find("#saved"), session);
    if (session.error && session.error !== this.reported) this.notify(session.error);
    this.reported = session.error;
    if (session.isClosed) root.command("close");
    session.isClosed = false;
    if (session.ready) {
      this.remembered.update();
      if (this.walk.arrive()) return;
      this.walk.render();
      const { focus, firstPick, panel, state, spans, source, arranging } = session;
      text.phrases = session.phrases;
      text.update();
      root.dataset.ready = String(!session.estimating && !state.phrases.pending);
      renderHeader(root, session);
      (spans.active ? renderSpanCard : renderQuestion)(root, session, text, (command) => this.run(command));
      this.find("#palette").hidden = spans.active;
      this.find("#fields").hidden = !spans.active;
      renderPalette(this.find("#palette"), session);
      renderConflicts(this.find("#conflicts"), session, text);
      renderWhy(this.find("#why"), session, text);
      renderTeam(root, session, text);
      renderLanguage(root, session);
      renderFilters(this.find("#filters"), session, () => this.graph.findNext());
      this.find("#mode").value = session.mode;
      const inConflict = state.conflicts.flatMap(({ links }) =>
        links.flatMap((link) => [link.source, link.target]),
      );
      if (arranging.active)
        text.render(null, undefined, inConflict, arranging.cursor?.mention, arranging.selected.flat());
      else text.render(focus?.source ?? firstPick, focus?.target, inConflict, spans.current?.id, []);
      text.renderStanding(spans.standing);
      text.renderSelection(spans.selection);
      const warnings = [...source.warnings, state.sheet?.remark].filter(Boolean);
      if (refill(this.find("#warnings"), warnings, () => warnings.map((warning) => el("li", {}, warning))))
        Object.assign(this.find("[data-panel=warnings]"), {
          textContent: `Warnings (${warnings.length})`,
          hidden: !warnings.length,
        });
      for (const tab of findAll(root, "[data-panel]")) tab.ariaSelected = String(tab.dataset.panel === panel);
      const shown = panel === "near" || panel === "whole" ? "graph" : panel;
      for (const view of findAll(root, "#panel > *")) view.hidden = view.id !== shown;
      this.find("#legend").hidden = shown !== "graph";
      renderLinks(this.find("#rows"), session, text);
      renderGuidelines(root, session);
      renderSpanTable(this.find("#spans"), session);
      askAboutDeletion(this.find("#dialog"), session, text);
      this.otherLinks.render();
      this.graph.render();
      this.timeline.render();
    }
    if (this.waiting && !session.pending.length) {
      const action = this.waiting;
      this.waiting = null;
      action();
    }
  }
}
