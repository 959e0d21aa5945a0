import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { otherLinkActions } from "../../annotator/app/frontend/screen/other-links.js";
import { teamCommandFor } from "../../annotator/app/frontend/screen/team.js";
import { openPage, openTab, proposal, state } from "./support.js";

beforeEach(openPage);

const PAIR = { source: "e1", target: "e2" };
const DETAILS = { others: [], types: [{ kind: "SLINK" }], signal: null, signals: null };

function openAt(question, fields = {}) {
  const tab = openTab();
  const focus = { ...PAIR, key: null, question, links: [], clashing: [], details: DETAILS };
  tab.channel.deliver(state({ questions: [question], focus, ...fields }));
  return tab;
}

test("accepting a proposal sends the signal that it cites", () => {
  const { session } = openAt({ ...proposal("e1", "e2"), signal: "s1" });
  session.accept();
  assert.equal(session.pending[0].signal, "s1");
});

test("an SLINK is saved without leaving the question, which is still to be answered", () => {
  const { session } = openAt(proposal("e1", "e2"));
  session.setDetails({ ...PAIR, claims: [["SLINK", "e1", "MODAL", "e2"]] }, 0);
  assert.deepEqual([session.focus.question.kind, session.questions.length], ["proposal", 1]);
});

test("the button is on a pair that the person chose, and not on a queued proposal", () => {
  const { session } = openAt(proposal("e1", "e2"));
  assert.deepEqual(otherLinkActions(session), []);
  session.focus.queued = false;
  assert.deepEqual(otherLinkActions(session), [["other-links", "L", "SLINK…"]]);
});

for (const [sides, command] of [
  [2, null],
  [3, "take-2"],
]) {
  test(`in a dispute with ${sides} sides, L ${command ? "takes the third" : "is left to the dialog"}`, () => {
    const question = { ...PAIR, kind: "dispute", topic: "signal", opinions: Array(sides).fill({}) };
    const { session } = openAt(question, { team: { merge: {} } });
    assert.equal(teamCommandFor("L", session), command);
  });
}
