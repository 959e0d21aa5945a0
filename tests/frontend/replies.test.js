import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Outbox } from "../../annotator/app/frontend/screen/outbox.js";
import { mention, openPage, openTab, proposal, state } from "./support.js";

beforeEach(openPage);

function openDocument(fields) {
  const tab = openTab();
  tab.channel.deliver(state(fields));
  return tab;
}

const pairOnScreen = ({ focus }) => focus && [focus.source, focus.target];

/** Make the receipt for the oldest waiting request. */
function receipt({ outbox }, fields = {}) {
  return { id: outbox.requests[0].id, code: null, refused: "", pair: null, changed: 1, spans: [], ...fields };
}

/** Make what the server says about the first pair. */
function firstPair(fields = {}) {
  const question = proposal("e1", "e2");
  return { source: "e1", target: "e2", key: null, question, links: [], clashing: [], ...fields };
}

test("the first reply puts the first question on screen", () => {
  assert.deepEqual(pairOnScreen(openDocument().session), ["e1", "e2"]);
});

test("a document opens at its conflict", () => {
  const { session } = openDocument({ conflicts: [{ links: [{ source: "e2", target: "e3", key: "l1" }] }] });
  assert.deepEqual(pairOnScreen(session), ["e2", "e3"]);
});

test("a new document opens at its first unreviewed span", () => {
  const { session } = openDocument({ standing: { e2: ["proposed", false], e4: ["proposed", false] } });
  assert.deepEqual([session.mode, session.spans.open, session.focus], ["spans", "e2", null]);
});

test("early questions can be answered while the model reads on, but not in another mode", () => {
  const { session } = openDocument({ estimating: true, early: true });
  assert.deepEqual([session.focus.source, session.estimating], ["e1", true]);
  session.accept();
  assert.equal(session.focus.source, "e3");
  session.ask("complete");
  assert.deepEqual(session.questions, []);
});

test("an error before the first picture is followed by another try", ({ mock }) => {
  const { session, channel } = openTab();
  session.connection.send();
  channel.answer({ error: "The database cannot be reached." });
  mock.timers.tick(2000);
  channel.answer(state());
  assert.deepEqual([channel.sent.length, session.ready, session.error], [2, true, null]);
});

test("an answer moves on at once, and is sent again until it has a receipt", ({ mock }) => {
  const { session, channel, notices } = openDocument();
  session.accept();
  assert.deepEqual(pairOnScreen(session), ["e3", "e4"]);
  channel.answer(state());
  mock.timers.tick(0);
  const [first, second] = channel.sent.map(({ requests }) => requests);
  assert.deepEqual(
    first.map(({ action, source, relation, seen }) => [action, source, relation, seen]),
    [["answer", "e1", "BEFORE", 0]],
  );
  assert.deepEqual(second, first);
  channel.answer(state({ revision: 1, questions: [proposal("e3", "e4")], receipts: [receipt(session)] }));
  assert.deepEqual([session.pending, Object.keys(localStorage), notices], [[], [], []]);
});

test("a reply updates the question on screen, but does not swap it for another", () => {
  const { session, channel } = openDocument();
  const question = { ...proposal("e1", "e2"), relation: "AFTER" };
  channel.deliver(
    state({ revision: 3, questions: [proposal("e3", "e4"), question], focus: firstPair({ question }) }),
  );
  assert.deepEqual(
    [pairOnScreen(session), session.claim.relation, session.focus.seen],
    [["e1", "e2"], "AFTER", 3],
  );
});

test("an answer names the revision that was on screen, which may not be the newest", () => {
  const { session, channel } = openDocument();
  channel.deliver(state({ revision: 3 }));
  session.accept();
  assert.equal(session.pending[0].seen, 0);
});

test("a question that was answered in another tab gives way to the next", () => {
  const { session, channel } = openDocument();
  const focus = firstPair({ question: null, links: [{ own: true }] });
  channel.deliver(state({ revision: 1, questions: [proposal("e3", "e4")], focus }));
  assert.deepEqual(pairOnScreen(session), ["e3", "e4"]);
});

test("a pair leaves the screen when one of its mentions is deleted", () => {
  const { session, channel } = openDocument();
  const text = { shape: "second", mentions: [mention("e1", 0), mention("e3", 20), mention("e4", 30)] };
  channel.deliver(state({ shape: "second", text, questions: [proposal("e3", "e4")] }));
  assert.deepEqual(pairOnScreen(session), ["e3", "e4"]);
});

test("a reply about a text that the tab does not have is put aside, and the tab asks again", ({ mock }) => {
  const { session, channel } = openDocument({ focus: firstPair() });
  channel.deliver(state({ revision: 1, shape: "second" }));
  mock.timers.tick(0);
  assert.equal(session.state.revision, 0);
  assert.deepEqual(
    channel.sent.map(({ held }) => held.shape),
    ["first"],
  );
});

test("a refusal is shown, and the request is not sent again", () => {
  const { session, channel, notices } = openDocument();
  session.accept();
  const receipts = [{ id: session.pending[0].id, code: "forbidden", refused: "That was not saved." }];
  channel.answer(state({ receipts, lastEditTab: session.outbox.tab }));
  assert.deepEqual(notices, [{ message: "That was not saved.", overtaken: null }]);
  assert.deepEqual([session.pending, session.trail], [[], []]);
});

test("an answer that another tab overtook can be sent again to overwrite it", () => {
  const { session, channel, notices } = openDocument();
  session.answer("AFTER");
  channel.answer(state({ receipts: [receipt(session, { refused: "It has changed.", code: "overtaken" })] }));
  session.insist(notices[0].overtaken);
  const [{ source, relation, seen }] = channel.sent.at(-1).requests;
  assert.deepEqual([source, relation, seen], ["e1", "AFTER", null]);
});

test("a span that has links is opened again to confirm its deletion, with no notice", () => {
  const { session, channel, notices } = openDocument();
  session.spans.show("e2");
  session.spans.remove();
  channel.answer(state({ receipts: [receipt(session, { refused: "It has links.", code: "has-links" })] }));
  assert.deepEqual([session.spans.open, session.spans.doomed, notices], ["e2", "e2", []]);
});

test("a refused value stays in its field", () => {
  const { session, channel } = openDocument();
  session.spans.change("e2", { value: "soon" });
  channel.answer(
    state({ receipts: [receipt(session, { refused: "That is not a value.", code: "bad-value" })] }),
  );
  const { open, wanted, refused } = session.spans;
  assert.deepEqual([open, wanted, refused.attributes], ["e2", "value", { value: "soon" }]);
});

test("a bulk edit is reported once, even if its receipt comes twice", () => {
  const { session, channel, notices } = openDocument();
  session.bulk({ action: "accept-all", confidence: 50, count: 2 });
  const receipts = [receipt(session, { changed: 2 })];
  channel.answer(state({ receipts }));
  channel.deliver(state({ receipts }));
  assert.deepEqual(
    notices.map(({ message }) => message),
    ["2 proposals accepted. U undoes them all."],
  );
});

test("an undo says so if it took back an edit from another tab", () => {
  const { session, channel, notices } = openDocument();
  session.accept();
  channel.answer(state({ canUndo: true, lastEditTab: session.outbox.tab, receipts: [receipt(session)] }));
  session.undo();
  assert.deepEqual(pairOnScreen(session), ["e1", "e2"]);
  channel.answer(state({ receipts: [receipt(session, { pair: ["e3", "e4"] })] }));
  assert.match(notices[0].message, /undid an edit from another tab/);
});

test("after an error the edit is kept, and is sent again two seconds later", ({ mock }) => {
  const { session, channel } = openDocument();
  session.accept();
  channel.answer({ error: "The database cannot be reached." });
  assert.equal(session.error, "The database cannot be reached.");
  mock.timers.tick(1999);
  assert.equal(channel.sent.length, 1);
  mock.timers.tick(1);
  assert.deepEqual(channel.sent[1].requests, channel.sent[0].requests);
});

for (const action of ["repair", "merge", "undo"]) {
  test(`the receipt for ${action} from an earlier visit can come before the document does`, () => {
    new Outbox("work").add({ action, document: 7, log: "" });
    const { session, channel } = openTab();
    const receipts = [receipt(session, { pair: ["e1", "e2"] })];
    channel.deliver({ receipts, error: "The database cannot be reached." });
    channel.deliver(state());
    assert.deepEqual([session.pending, pairOnScreen(session)], [[], ["e1", "e2"]]);
  });
}

test("while the model runs, the tab asks again after a moment", ({ mock }) => {
  const { channel } = openDocument({ focus: firstPair(), estimating: true });
  mock.timers.tick(79);
  assert.equal(channel.sent.length, 0);
  mock.timers.tick(1);
  assert.equal(channel.sent.length, 1);
  channel.answer(state({ focus: firstPair(), estimating: true, early: true }));
  mock.timers.tick(249);
  assert.equal(channel.sent.length, 1);
  mock.timers.tick(1);
  assert.equal(channel.sent.length, 2);
});

test("a reply that leaves nothing to wait for starts no poll", ({ mock }) => {
  const { channel } = openDocument({ focus: firstPair() });
  mock.timers.tick(60000);
  assert.deepEqual(channel.sent, []);
});

test("a new scheme is announced and asks its own question, but new guidelines disturb nothing", () => {
  const { session, channel, notices } = openDocument();
  const questions = [proposal("e3", "e4")];
  channel.deliver(state({ questions, rules: { scheme: { stamp: "second", guidelines: "Read twice." } } }));
  assert.deepEqual([notices, pairOnScreen(session)], [[], ["e1", "e2"]]);
  channel.deliver(state({ questions, rules: { scheme: { definition: "other", name: "thyme" } } }));
  assert.match(notices[0].message, /is now “thyme”/);
  assert.deepEqual(pairOnScreen(session), ["e3", "e4"]);
});

test("where answers are implied, one that makes a conflict stays on screen until it is kept", () => {
  const { session, channel } = openDocument();
  session.source.scheme.fillsImplied = true;
  const link = { source: "e1", target: "e2", key: "l1", relation: "AFTER", conflict: true };
  const after = {
    questions: [proposal("e3", "e4")],
    conflicts: [{ fresh: true, links: [link] }],
    focus: firstPair({ question: null, links: [link] }),
  };
  session.answer("AFTER");
  channel.answer(state({ ...after, lastEditTab: session.outbox.tab, receipts: [receipt(session)] }));
  assert.deepEqual(pairOnScreen(session), ["e1", "e2"]);
  session.accept();
  channel.answer(state({ ...after, receipts: [receipt(session)] }));
  assert.deepEqual(pairOnScreen(session), ["e3", "e4"]);
});

test("a key that comes while the next question waits for the server says that it did nothing", () => {
  const { session, notices } = openDocument();
  session.source.scheme.fillsImplied = true;
  session.answer("AFTER");
  session.accept();
  session.answer("BEFORE");
  assert.equal(session.pending.length, 1);
  assert.equal(notices.filter(({ message }) => message.includes("not on screen yet")).length, 2);
});

test("Enter accepts the answer offered for the timeline, and a second Enter waits for the next pair", () => {
  const { session, channel, notices } = openDocument();
  session.ask("complete");
  channel.answer(state({ settled: 0, questions: [{ ...proposal("e1", "e4"), kind: "probe", most: 2 }] }));
  session.accept();
  session.accept();
  const [{ relation, proposed, model, confidence }, ...others] = session.pending;
  assert.deepEqual([relation, proposed, model, confidence, others], ["BEFORE", "BEFORE", "linear", 80, []]);
  assert.match(notices.at(-1).message, /not on screen yet/);
});
