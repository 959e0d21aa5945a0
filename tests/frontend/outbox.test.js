import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Outbox } from "../../annotator/app/frontend/screen/outbox.js";
import { openPage } from "./support.js";

beforeEach(openPage);

test("a request is stored under its workspace and its id", () => {
  const request = new Outbox("work").add({ action: "undo", document: 7 });
  assert.deepEqual({ ...localStorage }, { [`tlinker/work/${request.id}`]: JSON.stringify(request) });
});

test("the next tab has the waiting requests in the order in which they were made", () => {
  const first = new Outbox("work");
  const made = ["skip", "undo", "redo"].map((action) => first.add({ action }));
  // A browser lists its storage in any order.
  for (const [key, value] of Object.entries(localStorage).reverse()) {
    localStorage.removeItem(key);
    localStorage.setItem(key, value);
  }
  const next = new Outbox("work");
  assert.deepEqual(next.requests, made);
  assert.notEqual(next.tab, first.tab);
});

test("a new request comes last even if the clock has been put back", () => {
  localStorage.setItem("tlinker/work/old", JSON.stringify({ id: "old", at: Date.now() + 60000 }));
  const request = new Outbox("work").add({ action: "undo" });
  assert.deepEqual(
    new Outbox("work").requests.map(({ id }) => id),
    ["old", request.id],
  );
});

test("a request that is added again gets a new id, so the server does not take it for a repeat", () => {
  const outbox = new Outbox("work");
  const request = outbox.add({ action: "undo" });
  assert.notEqual(outbox.add(request).id, request.id);
});

test("the requests of another workspace are left alone", () => {
  const request = new Outbox("workshop").add({ action: "undo" });
  assert.deepEqual(new Outbox("work").requests, []);
  assert.deepEqual(new Outbox("workshop").requests, [request]);
});

test("a settled request is returned once, and only that one is forgotten", () => {
  const outbox = new Outbox("work");
  const [settled, waiting] = [outbox.add({ action: "undo" }), outbox.add({ action: "redo" })];
  assert.equal(outbox.settle(settled.id), settled);
  assert.equal(outbox.settle(settled.id), undefined);
  assert.deepEqual(outbox.requests, [waiting]);
  assert.deepEqual(new Outbox("work").requests, [waiting]);
});

test("when storage is full, a request stays in the tab and the outbox says so", (context) => {
  const outbox = new Outbox("work");
  assert.equal(outbox.mirrored, true);
  context.mock.method(localStorage, "setItem", () => {
    throw new DOMException("The storage is full.", "QuotaExceededError");
  });
  const request = outbox.add({ action: "undo" });
  assert.deepEqual(outbox.requests, [request]);
  assert.equal(outbox.mirrored, false);
});

test("a damaged entry does not hide the others", () => {
  localStorage.setItem("tlinker/work/damaged", '{"action": "un');
  const request = new Outbox("work").add({ action: "undo" });
  assert.deepEqual(new Outbox("work").requests, [request]);
});
