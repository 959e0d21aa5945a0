import { count, endsOf, required, samePair } from "./dom.js";
import { merged } from "./team.js";

const RETRY_MS = 2000;
// The first question is waited for, so it is asked for more often than what is still to come after it.
const EAGER_MS = 80;
/** @type {Record<string, (changed: number, spans: string[]) => string>} */
const REPORTS = {
  "accept-all": (changed) => `${count(changed, "proposal")} accepted. U undoes them all.`,
  "confirm-all": (_, spans) => `${count(spans.length, "span")} confirmed. U undoes that.`,
  prefer: (changed, spans) => `${count(changed + spans.length, "change")} made. U undoes them all.`,
  "set-aside": (changed) => `${count(changed, "link")} set aside. U brings them back.`,
  "bring-back": (changed) => `${count(changed, "link")} brought back.`,
};

/**
 * Bring a session up to date with what the server says. `latest` is whether it answers the last message.
 * @param {Session} session @param {Wire.Reply} reply @param {boolean} latest
 */
export function receive(session, reply, latest) {
  const isFirst = !session.ready;
  session.error = reply.error;
  session.isClosed = Boolean(reply.closed);
  if (reply.notice) session.notify(reply.notice);
  if (reply.progress && !session.spans.adopt(reply)) return session.connection.poll(0);
  if (reply.progress) session.lastState = reply;
  if (reply.phrases?.table) session.phrases = { stamp: reply.phrases.stamp, table: reply.phrases.table };
  const isBehind = reply.timeline && !session.arranging.adopt(reply.timeline);
  if (reply.rules) followScheme(session, reply.rules);
  if (session.panel === "guidelines" && !session.source.scheme.guidelines) session.panel = session.covered;
  if (reply.text) forgetDeleted(session);
  for (const receipt of reply.receipts) settle(session, receipt);
  if (session.error) session.connection.poll(RETRY_MS);
  if (!session.ready) return session.changed();
  if (latest && !reply.error) session.settings = null;
  if (isFirst) turnToConflict(session);
  if (
    isFirst &&
    !session.focus &&
    (session.team?.merge || !session.state.progress.answered) &&
    session.spans.unreviewed.length
  )
    session.ask("spans");
  if (!session.pending.length) refresh(session);
  else if (!session.focus && !session.firstPick && session.pending.every((request) => request.source))
    session.advance();
  if (session.error) return session.changed();
  if (
    session.outbox.requests.length ||
    reply.hurried ||
    (session.focus && !describes(session, session.focus))
  )
    session.connection.poll(0);
  else if (isBehind || (reply.timeline?.chronology && session.arranging.move && !session.arranging.preview))
    session.connection.poll(0);
  else if (reply.estimating || reply.phrases?.pending)
    session.connection.poll(session.focus || session.spans.active ? undefined : EAGER_MS);
  return session.changed();
}

/**
 * Under other labels or pairs the same keys give other answers, so say so, and drop the old scheme's question.
 * @param {Session} session @param {Wire.Rules} rules
 */
function followScheme(session, rules) {
  const isSame = rules.scheme.definition === session.source.scheme.definition;
  Object.assign(session.source, rules);
  if (isSame) return;
  session.focus = null;
  session.trail = [];
  session.notify(
    `The scheme has changed, and is now “${rules.scheme.name}”. Check the keys before you go on.`,
  );
}

/** @param {Session} session */
function forgetDeleted(session) {
  const isGone = (/** @type {string | Absent} */ id) => id && !session.spans.find(id);
  if (isGone(session.focus?.source) || isGone(session.focus?.target)) session.focus = null;
  if (isGone(session.firstPick)) session.firstPick = null;
}

/** @param {Session} session @param {Wire.Receipt} receipt */
function settle(session, receipt) {
  const request = session.outbox.settle(receipt.id);
  if (!request) return;
  const isHere = request.document === session.source.id;
  if (isHere && session.ready) session.spans.settled(request, receipt);
  if (receipt.code) {
    session.trail = [];
    session.arranging.done = "";
    if (receipt.code !== "has-links")
      session.notify(receipt.refused, receipt.code === "overtaken" && isHere ? request : null);
  } else if (request.action in REPORTS) {
    session.notify(REPORTS[request.action](receipt.changed ?? 0, receipt.spans ?? []));
  } else if (session.ready) {
    // A request from an earlier visit can be confirmed before any reply has shown the document.
    if (request.action === "repair" && !session.focus && isHere) repaired(session, request);
    if (request.action === "answer" && isHere) stayInConflict(session, request);
    if (request.action === "merge" && isHere) merged(session);
    if (request.action === "undo" && isHere) undone(session, request, receipt.pair && endsOf(receipt.pair));
  }
}

/** @param {Session} session */
function turnToConflict(session) {
  if (session.state.conflicts.length && !session.pending.length && !session.finished)
    session.focus = { ...session.state.conflicts[0].links[0], queued: false, seen: session.state.revision };
}

/** Go on to the next conflict, or else stay on the pair. @param {Session} session @param {Wire.Ends} pair */
function repaired(session, { source, target }) {
  turnToConflict(session);
  if (!session.focus && !session.pending.length)
    session.focus = { source, target, queued: false, seen: session.state.revision, changed: "Repaired" };
}

/**
 * A conflict reopens the pairs that its links implied. Rather than ask those, show the answer that made it.
 * @param {Session} session @param {Wire.Request} request
 */
function stayInConflict(session, request) {
  const isBusy = session.focus || session.firstPick || session.spans.active || session.pending.length;
  if (isBusy || !session.source.scheme.fillsImplied) return;
  const links = session.state.conflicts.flatMap((conflict) => (conflict.fresh ? conflict.links : []));
  const answered = session.trail.at(-1);
  if (answered?.source === undefined || answered.links?.some((link) => link.conflict)) return;
  const { source, target } = answered;
  if (samePair(answered, request) && links.some((link) => samePair(link, request)))
    session.focus = { source, target, queued: false, seen: session.state.revision };
}

/** @param {Session} session @param {Wire.Request} request @param {Wire.Ends | Absent} pair */
function undone(session, request, pair) {
  if (request.source && !samePair(request, pair)) {
    session.trail = [];
    session.notify("That undid an edit from another tab. Y redoes it.");
  } else if (pair && !session.pending.length && !session.focus && !session.firstPick) {
    session.spans.close();
    session.focus = { ...pair, queued: false, seen: session.state.revision };
  }
}

/** @param {Session} session @param {Focus} focus */
function describes(session, focus) {
  const described = session.state.focus;
  return (
    described?.source === focus.source &&
    described.target === focus.target &&
    described.key === (focus.key ?? null)
  );
}

/** Bring the pair on screen up to date with a reply that reflects every request. @param {Session} session */
function refresh(session) {
  if (session.state.lastEditTab !== session.outbox.tab) session.trail = [];
  if (session.spans.open && !session.spans.current) session.spans.advance(null);
  if (!session.focus && !session.firstPick) session.advance();
  if (!session.focus || !describes(session, session.focus)) return;
  const { source, target, key, ...known } = required(session.state.focus);
  const { question, links } = known;
  const answeredElsewhere = session.focus.queued && !question && links.some((link) => link.own);
  const superseded = session.focus.queued && !question && session.oneAtATime && !session.switching;
  if (answeredElsewhere || superseded) session.advance();
  else if (!(session.focus.queued && session.estimating) || (session.early && question))
    Object.assign(session.focus, known, { seen: session.state.revision });
}
