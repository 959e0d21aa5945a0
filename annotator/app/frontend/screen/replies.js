import { count, samePair } from "./dom.js";
import { merged } from "./team.js";

const RETRY_MS = 2000;
const IDLE_MS = 10000;
const REPORTS = {
  "accept-all": (changed) => `${count(changed, "proposal")} accepted. U undoes them all.`,
  "confirm-all": (_, spans) => `${count(spans.length, "span")} confirmed. U undoes that.`,
  prefer: (changed, spans) => `${count(changed + spans.length, "change")} made. U undoes them all.`,
  "set-aside": (changed) => `${count(changed, "link")} set aside. U brings them back.`,
  "bring-back": (changed) => `${count(changed, "link")} brought back.`,
};

/** Bring a session up to date with what the server says. `latest` is whether it answers the last message. */
export function receive(session, reply, latest) {
  if (reply.workspace !== session.source.workspace || reply.log !== session.source.log) return undefined;
  const isFirst = !session.state;
  session.error = reply.error;
  if (reply.progress && !session.spans.adopt(reply)) return session.connection.poll(0);
  if (reply.progress) session.state = reply;
  if (reply.text) forgetDeleted(session);
  for (const receipt of reply.receipts) settle(session, receipt);
  if (!session.state) return session.changed();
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
  if (session.error) session.connection.poll(RETRY_MS);
  else if (session.outbox.requests.length || (session.focus && !describes(session, session.focus)))
    session.connection.poll(0);
  else if (reply.estimating) session.connection.poll();
  // This is how an open tab learns that its document was removed, or that the work which it merges has changed.
  else if (!document.hidden) session.connection.poll(IDLE_MS);
  return session.changed();
}

function forgetDeleted(session) {
  const isGone = (id) => id && !session.spans.find(id);
  if (isGone(session.focus?.source) || isGone(session.focus?.target)) session.focus = null;
  if (isGone(session.firstPick)) session.firstPick = null;
}

function settle(session, receipt) {
  const request = session.outbox.settle(receipt.id);
  if (!request) return;
  if (request.document === session.source.id && session.state) session.spans.settled(request, receipt);
  if (receipt.refused) {
    session.trail = [];
    if (!receipt.hasLinks)
      session.notify(
        receipt.refused,
        receipt.overtaken && request.document === session.source.id ? request : null,
      );
  } else if (request.action === "repair" && !session.focus) {
    turnToConflict(session);
  } else if (request.action === "merge" && request.document === session.source.id) {
    merged(session);
  } else if (request.action in REPORTS) {
    session.notify(REPORTS[request.action](receipt.changed, receipt.spans));
  } else if (request.action === "undo" && request.document === session.source.id) {
    undone(session, request, receipt.pair && { source: receipt.pair[0], target: receipt.pair[1] });
  }
}

function turnToConflict(session) {
  if (session.state.conflicts.length && !session.pending.length && !session.finished)
    session.focus = { ...session.state.conflicts[0].links[0], queued: false, seen: session.state.revision };
}

function undone(session, request, pair) {
  if (request.source && !samePair(request, pair)) {
    session.trail = [];
    session.notify("That undid an edit from another tab. Y redoes it.");
  } else if (pair && !session.pending.length && !session.focus && !session.firstPick) {
    session.spans.close();
    session.focus = { ...pair, queued: false, seen: session.state.revision };
  }
}

function describes(session, focus) {
  const described = session.state.focus;
  return ["source", "target", "key"].every((name) => described?.[name] === (focus[name] ?? null));
}

/** Bring the pair on screen up to date with a reply that reflects every request. */
function refresh(session) {
  if (session.state.lastEditTab !== session.outbox.tab) session.trail = [];
  if (session.spans.open && !session.spans.current) session.spans.advance(null);
  if (!session.focus && !session.firstPick) session.advance();
  if (!session.focus || !describes(session, session.focus)) return;
  const { question, links, inferred, why, clashing } = session.state.focus;
  const answeredElsewhere = session.focus.queued && !question && links.some((link) => link.own);
  const superseded = session.focus.queued && !question && session.oneAtATime && !session.switching;
  if (answeredElsewhere || superseded) session.advance();
  else if (!(session.focus.queued && session.estimating))
    Object.assign(session.focus, { question, links, inferred, why, clashing, seen: session.state.revision });
}
