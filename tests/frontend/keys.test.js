import assert from "node:assert/strict";
import { test } from "node:test";
import { interpret } from "../../annotator/app/frontend/screen/keys.js";

const CHOICES = [
  { key: "1", label: "BEFORE" },
  { key: "Q", label: "IBEFORE" },
];

/** Interpret a key press while an element with the name `on` has the focus. */
function press(key, code, { on = "article", onCard = false, inTeam = () => null, ...modifiers } = {}) {
  const target = { matches: (selectors) => selectors.split(", ").includes(on) };
  return interpret({ key, code, composedPath: () => [target], ...modifiers }, CHOICES, onCard, inTeam);
}

test("a key gives a command, a relation or nothing", () => {
  assert.deepEqual(press("x", "KeyX"), { command: "reject" });
  assert.deepEqual(press("q", "KeyQ"), { relation: "IBEFORE" });
  assert.equal(press("z", "KeyZ"), null);
});

test("a Latin layout goes by the letter, and a digit goes by its place", () => {
  assert.deepEqual(press("q", "KeyA"), { relation: "IBEFORE" });
  assert.deepEqual(press("&", "Digit1"), { relation: "BEFORE" });
});

test("a layout without Latin letters goes by the place", () => {
  assert.deepEqual(press("ч", "KeyX"), { command: "reject" });
  assert.deepEqual(press(";", "KeyQ"), { relation: "IBEFORE" });
});

test("of the browser's shortcuts, only undo and redo are taken", () => {
  assert.deepEqual(press("z", "KeyZ", { ctrlKey: true }), { command: "undo" });
  assert.deepEqual(press("Z", "KeyZ", { metaKey: true, shiftKey: true }), { command: "redo" });
  assert.equal(press("1", "Digit1", { ctrlKey: true }), null);
  assert.equal(press("x", "KeyX", { altKey: true }), null);
});

test("a field keeps every key, and a button keeps Enter", () => {
  assert.equal(press("x", "KeyX", { on: "textarea" }), null);
  assert.equal(press("Enter", "Enter", { on: "button" }), null);
  assert.deepEqual(press("x", "KeyX", { on: "button" }), { command: "reject" });
});

test("on the span card no key answers for a pair", () => {
  const onCard = (key) => ({ T: "add-time" })[key];
  assert.deepEqual(press("t", "KeyT", { onCard }), { command: "add-time" });
  assert.deepEqual(press("u", "KeyU", { onCard }), { command: "undo" });
  assert.equal(press("x", "KeyX", { onCard }), null);
  assert.equal(press("1", "Digit1", { onCard }), null);
});
