import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Connection } from "../../annotator/app/frontend/screen/connection.js";
import { Channel, openPage } from "./support.js";

const RESEND_MS = 1500;

beforeEach(openPage);

function connect() {
  const [channel, life, view, received] = [new Channel(7), new AbortController(), { panel: "near" }, []];
  const receive = (reply, latest) => received.push({ revision: reply.revision, latest });
  const connection = new Connection(7, () => ({ ...view }), receive, life.signal);
  return { connection, channel, life, view, received, sent: channel.sent };
}

/** A timer that is set during a tick counts from the end of the tick, so each repeat needs its own. */
function waitForRepeats(number, clock) {
  for (let repeat = 0; repeat < number; repeat++) clock.tick(RESEND_MS);
}

test("an unanswered message is repeated with the same id and the newest content", ({ mock }) => {
  const { connection, view, sent } = connect();
  connection.send();
  view.panel = "links";
  mock.timers.tick(RESEND_MS - 1);
  assert.equal(sent.length, 1);
  mock.timers.tick(1);
  assert.deepEqual(
    sent.map(({ panel }) => panel),
    ["near", "links"],
  );
  assert.equal(sent[1].id, sent[0].id);
  assert.notEqual(sent[1].attempt, sent[0].attempt);
});

test("an answer stops the repeats", ({ mock }) => {
  const { connection, channel, received, sent } = connect();
  connection.send();
  channel.answer({ revision: 1 });
  waitForRepeats(3, mock.timers);
  assert.equal(sent.length, 1);
  assert.deepEqual(received, [{ revision: 1, latest: true }]);
});

test("what is sent while a message is unanswered follows its answer as one message", () => {
  const { connection, channel, received, sent } = connect();
  for (let press = 0; press < 3; press++) connection.send();
  assert.equal(sent.length, 1);
  channel.answer({ revision: 1 });
  assert.equal(sent.length, 2);
  assert.notEqual(sent[1].id, sent[0].id);
  channel.answer({ revision: 2 });
  assert.equal(sent.length, 2);
  assert.deepEqual(
    received.map(({ latest }) => latest),
    [false, true],
  );
});

test("a reply to an older message is passed on, but the repeats continue", ({ mock }) => {
  const { connection, channel, received, sent } = connect();
  connection.send();
  channel.deliver({ answers: "older", revision: 1 });
  waitForRepeats(1, mock.timers);
  assert.deepEqual(received, [{ revision: 1, latest: false }]);
  assert.equal(sent.length, 2);
});

test("a reply is passed on only once", () => {
  const { connection, channel, received } = connect();
  channel.deliver({ revision: 1 });
  connection.listen();
  assert.equal(received.length, 1);
});

test("the channel of another document is neither heard nor used", ({ mock }) => {
  const { connection, channel, received, sent } = connect();
  channel.deliver({ document: 8 });
  connection.send();
  assert.deepEqual([received, sent], [[], []]);
  channel.deliver({ document: 7 });
  waitForRepeats(1, mock.timers);
  assert.equal(sent.length, 1);
});

test("every fourth repeat wakes the page instead", ({ mock }) => {
  const { connection, sent } = connect();
  const sentAtWaking = [];
  window.addEventListener("tlinker-silence", () => sentAtWaking.push(sent.length));
  connection.send();
  waitForRepeats(8, mock.timers);
  assert.deepEqual(sentAtWaking, [4, 7]);
});

test("a poll waits for its delay, and does not hurry an unanswered message", ({ mock }) => {
  const { connection, sent } = connect();
  connection.poll(100);
  mock.timers.tick(99);
  assert.equal(sent.length, 0);
  mock.timers.tick(1);
  assert.equal(sent.length, 1);
  connection.poll(100);
  mock.timers.tick(100);
  assert.equal(sent.length, 1);
});

test("a connection is idle ten seconds after its last reply, unless a message is unanswered", ({ mock }) => {
  const { connection, channel, sent } = connect();
  mock.timers.tick(5000);
  channel.deliver({ revision: 1 });
  mock.timers.tick(9999);
  connection.pollIfIdle();
  assert.equal(sent.length, 0);
  mock.timers.tick(1);
  connection.pollIfIdle();
  connection.pollIfIdle();
  channel.answer({ revision: 1 });
  connection.pollIfIdle();
  assert.equal(sent.length, 1);
});

test("a screen that has closed neither sends nor hears", ({ mock }) => {
  const { connection, channel, life, received, sent } = connect();
  connection.send();
  life.abort();
  waitForRepeats(2, mock.timers);
  channel.answer({ revision: 1 });
  assert.equal(sent.length, 1);
  assert.deepEqual(received, []);
});
