import assert from "node:assert/strict";
import { test } from "node:test";
import { toExtent } from "../../annotator/app/frontend/screen/selection.js";

test("a word that is partly selected is taken whole, unless the selection is exact", () => {
  assert.equal(toExtent("They reopened it.", 7, 11, false).quote, "reopened");
  assert.equal(toExtent("They reopened it.", 7, 11, true).quote, "open");
});

test("spaces at the ends are left out, and spaces alone select nothing", () => {
  assert.deepEqual(toExtent("They  left\nearly.", 4, 11, false).extent, [6, 10]);
  assert.equal(toExtent("They  left", 4, 6, false), null);
});

test("the extent counts code points, and the units count UTF-16 units", () => {
  assert.deepEqual(toExtent("🙂 They left.", 8, 12, false), {
    units: [8, 12],
    extent: [7, 11],
    quote: "left",
  });
});

test("a selection in a script without spaces is not extended", () => {
  assert.equal(toExtent("他们昨天离开了", 2, 4, false).quote, "昨天");
});
