import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit, Refusal
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Origin
from tests.support.documents import claims, do, meaning, parse, story, written

UNTIDY = story(
    "ei1 BEFORE ei2", "ei2 AFTER ei1", "ei3 BEFORE ei3", "ei3 SOON t0", "ei1 ENDS ei4", instances=3
)
DOCUMENTS = [
    parse(UNTIDY),
    parse(UNTIDY.replace("\n", "")),
    parse(UNTIDY.replace("\n", "\r\n  ").encode("utf-16")),
    parse(story(instances=0)),
    parse(story("e1 OVERLAP e2", instances=0)),
    parse(story("e1 BEFORE e2", tail='<MAKEINSTANCE eventID="e1" eiid="ei9"/><TLINK/>')),
]
STEPS = [*[Action.ANSWER] * 5, Action.DELETE, Action.UNDO, Action.REDO, Action.SET_ASIDE, Action.BRING_BACK]


def edit_at_random(draft, data):
    for action in data.draw(st.lists(st.sampled_from(STEPS), min_size=1, max_size=10)):
        key = data.draw(st.sampled_from([None, *draft.links]))
        source, target = data.draw(st.permutations(list(draft.document.mentions)))[:2]
        label = data.draw(st.sampled_from(list(MEANINGS)))
        offer = data.draw(st.sampled_from([{}, {"proposed": label, "model": "made up", "confidence": 0.75}]))
        do(draft, action, source=source, relation=label, target=target, key=key, **offer)


@given(st.sampled_from(DOCUMENTS), st.data())
def test_any_edits_read_back_equal_and_undoing_them_restores_the_bytes(document, data):
    # The second round edits an export, with its comments and origins.
    for _ in range(2):
        draft = Draft(document)
        edit_at_random(draft, data)
        again = parse(written(draft))
        assert meaning(again, again.links) == meaning(document, draft.links)
        stored = json.loads(json.dumps([edit.to_json() for edit in draft.log]))
        assert [Edit.from_json(record) for record in stored] == draft.log
        while draft.done:
            do(draft, Action.UNDO)
        assert written(draft) == document.content
        document = again


@pytest.fixture
def draft():
    return Draft(parse(story("ei1 BEFORE ei2", "ei2 BEFORE ei3")))


def test_accepting_credits_the_model_and_relabelling_does_not(draft):
    offer = {"proposed": "BEFORE", "model": "linear", "confidence": 0.9}
    accepted, relabelled = (
        do(draft, claim, **offer).changes[0].after for claim in ("ei3 BEFORE ei4", "ei4 AFTER ei5")
    )
    assert (accepted.origin, accepted.model, accepted.confidence) == (Origin.ACCEPTED, "linear", 0.9)
    assert (relabelled.origin, relabelled.model, relabelled.confidence) == (Origin.PERSON, None, None)


def test_an_answer_settles_every_link_on_its_pair_unless_it_names_one():
    document = parse(story("ei1 BEFORE ei2", "ei2 BEFORE ei1"))
    whole, one, rejected = (Draft(document) for _ in range(3))
    do(whole, "ei1 INCLUDES ei2")
    do(one, "ei1 INCLUDES ei2", key=list(document.links)[1])
    do(rejected, "ei1 NO_RELATION ei2")
    assert claims(whole.links) == ["ei1 INCLUDES ei2", "ei2 IS_INCLUDED ei1"]
    assert claims(one.links) == ["ei1 BEFORE ei2", "ei2 IS_INCLUDED ei1"]
    assert claims(rejected.links) == ["ei1 NO_RELATION ei2"]


def test_redo_repeats_what_was_undone_until_a_new_edit(draft):
    do(draft, "ei4 BEFORE ei5")
    do(draft, Action.UNDO)
    do(draft, Action.REDO)
    assert "ei4 BEFORE ei5" in claims(draft.links)
    do(draft, Action.UNDO)
    do(draft, "ei3 BEFORE ei4")
    assert do(draft, Action.REDO).action is Action.REFUSED


@pytest.mark.parametrize("what", ["ei1 BEFORE ei1", "ei1 BEFORE ei99", "ei1 SOON ei4", Action.UNDO])
def test_an_impossible_request_is_refused_and_changes_nothing(draft, what):
    assert do(draft, what).note
    assert (draft.links, draft.done) == (draft.document.links, [])


def test_links_set_aside_come_back_except_where_answered_since(draft):
    do(draft, "ei4 BEFORE ei5")
    do(draft, Action.SET_ASIDE)
    assert claims(draft.links) == ["ei4 BEFORE ei5"]
    do(draft, "ei2 INCLUDES ei1")
    do(draft, Action.BRING_BACK)
    assert claims(draft.links) == ["ei2 BEFORE ei3", "ei2 INCLUDES ei1", "ei4 BEFORE ei5"]


def test_a_deleted_link_is_not_brought_back(draft):
    do(draft, Action.DELETE, key=next(iter(draft.links)))
    do(draft, Action.SET_ASIDE)
    do(draft, Action.BRING_BACK)
    assert claims(draft.links) == ["ei2 BEFORE ei3"]


def test_a_second_tab_cannot_change_or_undo_what_it_has_not_seen(draft):
    do(draft, "ei3 BEFORE ei4", tab="first", seen=0)
    assert do(draft, "ei4 BEFORE ei3", tab="second", seen=0).refusal is Refusal.OVERTAKEN
    assert do(draft, Action.UNDO, tab="second", seen=0).action is Action.REFUSED
    assert "ei3 BEFORE ei4" in claims(draft.links)
    assert do(draft, "ei4 BEFORE ei5", tab="second", seen=0).changes
    assert do(draft, "ei4 BEFORE ei3", tab="second", seen=draft.revision).changes


def test_a_tab_may_run_ahead_of_its_own_edits(draft):
    for what in ("ei3 BEFORE ei4", "ei3 AFTER ei4", Action.UNDO):
        assert not do(draft, what, tab="only", seen=0).note
    assert "ei3 BEFORE ei4" in claims(draft.links)
