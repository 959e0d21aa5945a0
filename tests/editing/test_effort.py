from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.editing.effort import Effort, measure_effort
from tests.support.documents import do, parse, story

OFFER = {"proposed": "BEFORE", "model": "round-2"}


def test_each_pair_counts_once_as_it_was_left_and_breaks_are_left_out():
    draft = Draft(parse(story("ei4 BEFORE ei5", "ei3 BEFORE ei5")))
    do(draft, "ei1 BEFORE ei2", **OFFER)
    do(draft, "ei2 AFTER ei3", **OFFER)
    do(draft, Action.UNDO)
    do(draft, "ei2 BEFORE ei3", **OFFER)
    do(draft, "ei1 NO_RELATION t0", **OFFER)
    do(draft, "ei2 BEFORE t0", **OFFER)
    do(draft, "t0 INCLUDES ei2")
    do(draft, "ei4 BEFORE ei5")
    do(draft, "ei3 INCLUDES ei5")
    do(draft, Action.FINISH)
    times = [0, 10, 20, 30, 4000, 4005, 4010, 4015, 4020, 4030]
    assert measure_effort(list(zip(times, draft.log, strict=True))) == Effort("round-2", 4, 2, 3, 60)
