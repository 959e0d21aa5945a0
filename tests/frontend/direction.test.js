import assert from "node:assert/strict";
import { test } from "node:test";
import { directionOf, withQuotesIsolated } from "../../annotator/app/frontend/screen/direction.js";

test("a paragraph runs as most of its words do, whatever it opens with", () => {
  assert.equal(directionOf("BBC דיווח כי הנמל נסגר."), "rtl");
  assert.equal(directionOf("שלום was all that he said."), "ltr");
  assert.equal(directionOf("2024"), "ltr");
});

test("only quoted words that run from right to left are isolated", () => {
  assert.equal(withQuotesIsolated("“left” and “غادرت”: 2"), "“left” and “\u2067غادرت\u2069”: 2");
});
