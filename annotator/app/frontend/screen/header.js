import { count, el, refill } from "./dom.js";

const TASKS = { model: "Review the proposals", timeline: "Place the events", list: "Label the pairs" };
const STUCK_MS = 3000;

/** @param {Root} root @param {Session} session */
export function renderHeader(root, session) {
  /** @template {keyof ScreenParts} Selector @param {Selector} selector */
  const find = (selector) => root.querySelector(selector);
  const { progress, conflicts, conflictLimit, canUndo, canRedo, model, models, algebra } = session.state;
  const { estimating, team } = session;
  const total = progress.answered + progress.open;
  const { settled, sheet, predictions } = session.state;
  const { scheme } = session.source;
  const done = team?.merge ? "decided" : sheet ? "pairs" : "answered";
  const [value, max, words] =
    settled === null
      ? [
          estimating ? 0 : progress.answered,
          total || 1,
          `${progress.answered}${estimating ? "" : ` of ${total}`} ${done}`,
        ]
      : [settled, 100, `${settled}% of pairs settled`];
  Object.assign(find("#progress progress"), { max, value });
  Object.assign(find("#progress span"), {
    textContent: words,
    title: sheet ? `${sheet.answered} answered, ${sheet.implied} implied, ${sheet.open} open` : "",
  });
  Object.assign(find("#scheme"), {
    textContent: scheme.name,
    title: `The project's scheme: ${scheme.name}`,
    hidden: scheme.isDefault,
  });
  find("#algebra").hidden = scheme.ownLabels;
  const conflictWords = `✕ ${count(conflicts.length, "conflict")}${conflictLimit ? " or more" : ""}`;
  Object.assign(find("#conflict-count"), {
    textContent: conflicts.length ? conflictWords : "No conflicts",
    disabled: !conflicts.length,
  });
  const unreviewed = session.spans.unreviewed.length;
  Object.assign(find("#unreviewed"), {
    hidden: !unreviewed,
    textContent: `${count(unreviewed, "span")} ${team?.merge ? "disputed" : "unreviewed"}`,
  });
  Object.assign(find("#unfit"), {
    hidden: !predictions?.unfit,
    textContent: `${count(predictions?.unfit ?? 0, "contradictory prediction")} held back`,
  });
  find("[data-command=date]").disabled = session.finished;
  find("#undo").disabled = session.finished || !(canUndo || session.pending.length);
  find("#redo").disabled = session.finished || !canRedo;
  find("[data-command=bulk]").disabled = session.finished;
  find("#finish").textContent = session.finished ? "Reopen" : "Finish";
  find("#finish").disabled = Boolean(team?.readOnly);
  find("#model").disabled = Boolean(team && (!team.canConfigure || team.proposalsOff || team.readOnly));
  find("#algebra").disabled = Boolean(team && !team.canConfigure);
  const reviewing = find("#mode [value=review]");
  const task = team?.merge ? "Decide the disputes" : TASKS[scheme.chooser];
  if (reviewing.text !== task) reviewing.text = task;
  refill(find("#model"), [models, predictions?.model], () =>
    models.map((name) => el("option", { value: name }, modelWords(name, predictions?.model))),
  );
  find("#model").value = session.settings?.mix === false ? "" : (session.settings?.model ?? model);
  find("#algebra").value = session.settings?.algebra ?? algebra;
}

/** @param {string} name @param {string | undefined} theirs The model whose predictions came in the file. */
function modelWords(name, theirs) {
  const short = theirs?.replace(/^(.{14}).{2,}$/u, "$1…");
  const names = [short, name.split(/[\\/]/).at(-1)].filter(Boolean);
  return names.length ? `Model: ${names.join(" + ")}` : "No proposals";
}

/** "Saved" appears only when every request has its receipt. @param {HTMLElement} node @param {Session} session */
export function renderSaved(node, { outbox, error }) {
  const waiting = outbox.requests;
  const stuck = error || (waiting.length && Date.now() - waiting[0].at > STUCK_MS);
  const where = outbox.mirrored ? "kept in this browser" : "keep this tab open";
  const state = waiting.length ? (stuck ? "stuck" : "saving") : "saved";
  node.dataset.state = state;
  node.textContent = {
    saved: "✓ Saved",
    saving: "Saving…",
    stuck: `${count(waiting.length, "edit")} not saved yet, ${where}`,
  }[state];
}
