import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Connection } from "../../annotator/app/frontend/screen/connection.js";
import { Channel, openPage } from "./support.js";

const RESEND_MS = 1500;

beforeEach(openPage);

function connect() {
  const [channel, life, view, received] = [new Channel(), new AbortController(), { panel: "near" }, []];
  const receive = (reply, latest) => received.push({ revision: reply.revision, latest });
  const connection = new Connection("/messages", () => ({ ...view }), receive, life.signal);
  return { connection, channel, life, view, received, sent: channel.sent };
}

test("a message that fails is repeated with the newest content, until one is answered", ({ mock }) => {
  const { connection, channel, view, received, sent } = connect();
  connection.send();
  for (const status of [0, 503, 200]) {
    channel.end(status);
    view.panel = `after ${status}`;
    connection.send();
    mock.timers.tick(RESEND_MS - 1);
    assert.notEqual(sent.at(-1).panel, view.panel);
    mock.timers.tick(1);
    assert.equal(sent.at(-1).panel, view.panel);
  }
  channel.answer({ revision: 1 });
  mock.timers.tick(10 * RESEND_MS);
  assert.equal(sent.length, 4);
  assert.deepEqual(received, [{ revision: 1, latest: true }]);
});

test("a slow server is not sent the message again", ({ mock }) => {
  const { connection, sent } = connect();
  connection.send();
  mock.timers.tick(10 * RESEND_MS);
  assert.equal(sent.length, 1);
});

test("a tab that has been signed out is loaded again", ({ mock }) => {
  const { connection, channel, received } = connect();
  globalThis.location = { reload: mock.fn() };
  connection.send();
  channel.end(401);
  assert.equal(location.reload.mock.callCount(), 1);
  assert.deepEqual(received, []);
});

test("what is sent while a message is unanswered follows its answer as one message", () => {
  const { connection, channel, received, sent } = connect();
  for (let press = 0; press < 3; press++) connection.send();
  assert.equal(sent.length, 1);
  channel.answer({ revision: 1 });
  assert.equal(sent.length, 2);
  channel.answer({ revision: 2 });
  assert.equal(sent.length, 2);
  assert.deepEqual(
    received.map(({ latest }) => latest),
    [false, true],
  );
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
  connection.send();
  channel.answer({ revision: 1 });
  sent.length = 0;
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
  channel.answer({ revision: 1 });
  connection.poll(0);
  mock.timers.tick(RESEND_MS);
  assert.equal(sent.length, 1);
  assert.deepEqual(received, []);
});
