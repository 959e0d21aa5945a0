import { count, el, refill } from "./dom.js";
import { offTimelineAction, pairOffTimelineAction, reasonOf } from "./off-timeline.js";
import { aboutDetail, otherLinkActions } from "./other-links.js";
import { sideActions } from "./team.js";

/** @param {string} text */
const sentence = (text) => text && `${text[0].toUpperCase()}${text.slice(1)}.`;

/**
 * Draw the card that shows the pair in question, and the buttons under it.
 * @param {Root} root @param {Session} session @param {TextPane} text @param {Run} run
 */
export function renderQuestion(root, session, text, run) {
  const card = root.querySelector("#card");
  const { focus } = session;
  const words = focus
    ? aboutPair(focus, session.link, Boolean(session.state.predictions))
    : aboutDocument(session);
  const first = focus?.source ?? session.firstPick;
  const [firstOff, secondOff] = [first, focus?.target].map((id) => id && reasonOf(session, text.mention(id)));
  /** @param {string} id @param {string} name @param {string | Absent} off */
  const side = (id, name, off) =>
    el(
      "span",
      { class: `side ${name}`, title: text.mention(id).details, "data-off": off || null },
      text.name(id),
    );
  const several = focus?.links && focus.links.length > 1 && [focus.links, focus.key];
  refill(card, [words, first, focus?.target, several, firstOff, secondOff], () => [
    el("p", { class: words.alert ? "kicker alert" : "kicker", title: words.kicker.trim() }, words.kicker),
    el(
      "p",
      { class: "claim" },
      first && side(first, "a", firstOff),
      el("span", { class: "phrase", title: focus && words.phrase }, words.phrase),
      focus && side(focus.target, "b", secondOff),
      words.confidence &&
        el(
          "span",
          { class: "confidence", title: "The model's probability for this relation" },
          words.confidence,
        ),
    ),
    (!several || focus?.question) &&
      el("p", { class: focus && "reason", title: focus && words.reason }, words.reason),
    several && everyLink(session, focus),
    focus && text.context(focus.source, focus.target),
  ]);
  Object.assign(card.dataset, {
    source: focus?.source ?? "",
    target: focus?.target ?? "",
    relation: session.claim?.relation ?? "",
    span: "",
    kind: focus?.question?.kind ?? (session.link ? "link" : ""),
  });
  renderActions(root, actionsFor(session), run);
}

/**
 * List the links of a pair that has several. A click on one makes the next answer apply to that one alone.
 * @param {Session} session @param {Focus} focus
 */
function everyLink(session, { source, target, key, links = [] }) {
  /** @param {string} label @param {string | undefined} own */
  const choice = (label, own) =>
    el(
      "button",
      { "aria-pressed": String(own === key), onclick: () => session.look({ source, target, key: own }) },
      label,
    );
  return el(
    "p",
    { class: "pair-links" },
    "A relation key changes",
    choice(links.length === 2 ? "both links" : `all ${links.length} links`, undefined),
    "or only",
    links.map((link) => choice(`${link.conflict ? "✕ " : ""}A ${link.phrase} B`, link.key)),
  );
}

/** Leave out the rows whose condition failed. @param {(ActionRow | Absent | "")[]} rows */
export const shownActions = (rows) => rows.filter((row) => Array.isArray(row));

/** @param {Root} root @param {ActionRow[]} actions @param {Run} run */
export function renderActions(root, actions, run) {
  refill(root.querySelector("#actions"), actions, () =>
    actions.map(([command, key, label, primary]) =>
      el(
        "button",
        { class: primary && "primary", "data-action": command, onclick: () => run(command) },
        key && el("kbd", {}, key),
        label,
      ),
    ),
  );
}

/**
 * @param {Focus} focus @param {Wire.Link | undefined} link
 * @param {boolean} namesModel Whether a proposal says whose it is. @returns {CardWords}
 */
function aboutPair(focus, link, namesModel) {
  const { question, links, inferred } = focus;
  const model = namesModel && question && "model" in question && question.model;
  const proposal = model ? `Proposal by ${model}` : "Proposal";
  const again = question?.skipped ? ", skipped earlier" : "";
  // A listed pair that has a link is open if none of the scheme's labels says the same.
  const replaces = link && focus.listed ? `. Your answer replaces “A ${link.phrase} B” (${link.origin})` : "";
  if (question?.kind === "proposal") return aboutProposal(`${proposal}${again}${replaces}`, question);
  if (question?.kind === "dispute") {
    if (question.topic) return aboutDetail(question);
    const view = question.rival
      ? ` The model is ${question.confidence}% sure that A ${question.rival} B.`
      : "";
    const reason = `Take a side, or choose another relation.${view}`;
    return { kicker: `Dispute${again}`, phrase: "?", reason };
  }
  if (question?.kind === "pair")
    return { kicker: `Open pair${again}${replaces}`, phrase: "?", reason: "Choose how A stands to B." };
  if (question?.kind === "probe") {
    const gain = question.most && `Your answer could settle up to ${count(question.most, "other pair")}`;
    const unlisted = focus.listed === false ? ". The scheme does not list this pair" : "";
    if (question.relation !== undefined)
      return aboutProposal(`${proposal}${again}${unlisted}${gain ? `. ${gain}` : ""}`, question);
    const reason = `${gain || "Choose how A stands to B"}.`;
    return { kicker: `Not yet settled${again}${unlisted}`, phrase: "?", reason };
  }
  if (link?.conflict) {
    const reason = "Give it another relation or delete it, or choose another link of the conflict.";
    return { kicker: `✕ In a conflict: ${link.origin}`, alert: true, phrase: link.phrase, reason };
  }
  if (question) {
    const reason = `The model is ${question.confidence}% sure that A ${question.rival} B: ${question.reason}.`;
    return {
      kicker: `⚑ The model disagrees with this link from the file${again}`,
      phrase: question.phrase,
      reason,
    };
  }
  if (link)
    return {
      kicker: sentence(link.origin).slice(0, -1),
      phrase: link.phrase,
      reason: "Choose a relation to change it.",
    };
  if (inferred?.relation && focus.listed)
    return {
      kicker: "Implied",
      phrase: inferred.phrase,
      reason:
        "This is filled in for as long as it follows from other answers. Choose a label to overrule it.",
    };
  if (inferred)
    return {
      kicker: "Inferred",
      phrase: inferred.phrase,
      reason: inferred.relation
        ? "This follows from the other links, so it needs none of its own."
        : "The other links leave these two possible.",
    };
  if (focus.why && !focus.queued)
    return {
      kicker: "Partly inferred",
      phrase: "?",
      reason: "The other links rule out the relations marked ✕.",
    };
  if (focus.queued && focus.listed === false)
    return { kicker: "No longer asked", phrase: "?", reason: "The scheme does not list this pair now." };
  if (focus.queued) {
    const reason = "The model's relation no longer fits your links. Choose one yourself, or go on.";
    return { kicker: "Proposal withdrawn", phrase: "?", reason };
  }
  return {
    kicker: links ? "New link" : "\u00a0",
    phrase: "?",
    reason: `${focus.listed === false ? "The scheme does not list this pair. " : links ? "Nothing follows for this pair. " : ""}Choose how A stands to B.`,
  };
}

/** @param {string} kicker @param {Wire.Proposed} proposed @returns {CardWords} */
function aboutProposal(kicker, { phrase, confidence, reason }) {
  return { kicker, phrase, confidence: confidence !== null && `${confidence}%`, reason: sentence(reason) };
}

/** @param {Session} session @returns {CardWords} */
function aboutDocument(session) {
  const { modelProblem, model, conflicts, progress, sheet, predictions } = session.state;
  const byHand = "Click any two mentions to link them.";
  const work = sheet
    ? `${sheet.open ? `${sheet.answered + sheet.implied} of ` : ""}${count(sheet.answered + sheet.implied + sheet.open, "pair")}`
    : count(progress.links, "link");
  if (session.firstPick)
    return {
      kicker: "New link",
      phrase: "…",
      reason: "Now click the second mention, in the text or in the graph.",
    };
  if (session.team?.readOnly)
    return {
      kicker: progress.finished ? "✓ Finished" : "Not finished",
      phrase: work,
      reason: "Click a link, or two mentions, to see how they stand.",
    };
  if (session.finished)
    return {
      kicker: "✓ Finished",
      phrase: work,
      reason: "Reopen the document to change it.",
    };
  if (session.pending.length) return { kicker: "\u00a0", phrase: "Saving…" };
  if (session.switching) return { kicker: "\u00a0", phrase: "Choosing a question…" };
  if (session.estimating)
    return {
      kicker: model ? "Proposals" : "Pairs",
      phrase: "Reading the document…",
      reason: `${session.state.modelCautions[model]?.message ?? "The first one takes a few seconds longer."} ${byHand}`,
    };
  if (modelProblem && !sheet && session.source.scheme.chooser === "list" && !session.team?.merge)
    return {
      kicker: "✕ No pairs",
      alert: true,
      phrase: "The scheme's pairs could not be listed",
      reason: modelProblem,
    };
  if (modelProblem && !session.team?.merge)
    return { kicker: "✕ No proposals", alert: true, phrase: "The model could not run", reason: modelProblem };
  if (session.team?.merge && session.spans.unreviewed.length)
    return { kicker: "No disputed links left", phrase: `${count(progress.open, "disputed span")} to decide` };
  if (conflicts.length)
    return {
      kicker: "No questions left",
      phrase: `${count(conflicts.length, "conflict")} to resolve`,
      reason: byHand,
    };
  if (!session.source.mentions.length)
    return {
      kicker: "Nothing to link",
      phrase: "This file marks no events or times",
      reason: "Select words in the text to add one.",
    };
  if (sheet && !session.team?.merge && session.mode === "review") return aboutSheet(sheet);
  return {
    kicker: session.team?.merge
      ? "No disputes left"
      : model || predictions || session.mode === "complete"
        ? "No questions left"
        : "Proposals are off",
    phrase: `${work}, no conflicts`,
    reason: canGoOn(session) ? `Other pairs may still be open. ${byHand}` : byHand,
  };
}

/** @param {NonNullable<Wire.State["sheet"]>} sheet @returns {CardWords} */
function aboutSheet({ answered, implied, off, remark }) {
  const leftOut = off ? ` Events that are off the timeline account for ${count(off, "more pair")}.` : "";
  if (!answered && !implied)
    return { kicker: "Nothing to label", phrase: "The scheme lists no pairs here", reason: remark + leftOut };
  return {
    kicker: "No open pairs left",
    phrase: `${count(answered + implied, "pair")}, no conflicts`,
    reason: `${answered} answered and ${implied} implied. The Links tab lists them all.${leftOut}`,
  };
}

/** Where a model chooses the pairs, its last question leaves much of the timeline open. @param {Session} session */
function canGoOn({ mode, team, source }) {
  return mode === "review" && !team?.merge && source.scheme.chooser !== "list" && source.mentions.length > 1;
}

/** @param {Session} session @returns {ActionRow[]} */
function actionsFor(session) {
  const { focus, link, state } = session;
  if (session.team?.readOnly) return [["export", "", "Export"]];
  if (session.finished)
    return [
      ["next", "", "Next document", true],
      ["export", "", "Export"],
      ["finish", "", "Reopen"],
    ];
  if (session.firstPick)
    return shownActions([
      ["edit", "E", "Edit this span instead"],
      !session.team?.merge && offTimelineAction(session, session.spans.find(session.firstPick)),
      ["leave", "Esc", "Cancel"],
    ]);
  if (!focus) {
    if (session.estimating || session.switching || session.pending.length) return [];
    if (session.team?.merge && session.spans.unreviewed.length)
      return [["spans", "", "Go to the spans", true]];
    if (state.modelProblem && !session.team?.merge) return [["retry", "", "Try again"]];
    if (state.conflicts.length) return [["conflict", "N", "Go to a conflict", true]];
    return shownActions([
      canGoOn(session) && ["mode", "M", "Complete the timeline", true],
      ["finish", "", "Finish", !canGoOn(session)],
    ]);
  }
  const { chooser, vague } = session.source.scheme;
  const isAboutRelation = !focus.question?.topic;
  const isProposal = focus.question?.kind === "proposal" || focus.question?.kind === "probe";
  return shownActions([
    ...sideActions(
      session,
      focus.question?.opinions ?? [],
      ({ phrase, relation }) => `: ${phrase}${focus.clashing?.includes(relation) ? " ✕" : ""}`,
    ),
    session.claim?.relation && ["accept", "Enter", link && !isProposal ? "Keep" : "Accept", true],
    !session.claim?.relation && focus.queued && !focus.question && ["accept", "Enter", "Go on", true],
    isAboutRelation && chooser !== "list" && ["reject", "X", "No relation"],
    isAboutRelation && ["unsure", "T", vague ? `Cannot tell: ${vague}` : "Cannot tell"],
    (focus.question || focus.queued) && ["skip", "S", "Skip"],
    isAboutRelation && link && ["remove", "Del", "Delete link"],
    pairOffTimelineAction(session),
    ...otherLinkActions(session),
    !focus.queued && ["leave", "Esc", "Back to the questions"],
  ]);
}
