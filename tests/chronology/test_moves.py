"""Moving events in the chronology, and confirming their places."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.chronology.moves import Move
from annotator.correction.arranging import Arrange, chronology_of, plan_for
from annotator.correction.request import Context
from annotator.correction.review import Review
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Refusal
from annotator.editing.effort import measure_effort
from annotator.editing.spans import SpanDescriber
from annotator.formats.schemes import preset
from annotator.timeml.filters import Filters
from annotator.timeml.links import Origin
from annotator.workspace.records import Settings
from tests.chronology.test_what_follows import DOCUMENT, EVENTS, TIMES, worlds
from tests.support.documents import claims, dated, do, parse

ALL = Filters(proposed=True)


def draft_of(*links, values=("1998", "1999", "1998")):
    return Draft(parse(dated(values, *links)))


def review_of(draft, scheme="timeml"):
    return Review(draft, Settings(model="", base=preset(scheme)))


def arrange(draft, *events, scheme="timeml", digest=None, **where):
    review = review_of(draft, scheme)
    request = Arrange(
        move=Move(events=tuple(tuple(one.split("=")) for one in events), **where), digest=digest
    )
    draft.apply(edit := request.to_edit(Context(draft, review.scheme, lambda: review, SpanDescriber())))
    return edit


def test_a_move_under_a_date_takes_the_place_of_the_links_that_it_contradicts_and_is_one_step():
    draft = draft_of("ei1 IS_INCLUDED t1", "ei1 BEFORE ei2", "ei2 IS_INCLUDED t1", "ei1 BEFORE t0")
    before = claims(draft.links)
    plan = plan_for(review_of(draft), Move(events=(("ei1",),), to=(("IS_INCLUDED", "t2"),)), ALL)
    assert claims(plan.giving_way) == ["ei1 BEFORE ei2", "ei1 IS_INCLUDED t1"]
    arrange(draft, "ei1", to=(("IS_INCLUDED", "t2"),), digest=plan.digest)
    assert claims(draft.links) == ["ei1 BEFORE t0", "ei1 IS_INCLUDED t2", "ei2 IS_INCLUDED t1"]
    assert measure_effort([(0, edit) for edit in draft.log]).corrections == 3
    do(draft, Action.UNDO)
    assert claims(draft.links) == before


def test_the_link_goes_to_the_nearest_mention_of_the_date():
    draft = draft_of()
    arrange(draft, "ei1", "ei2", to=(("IS_INCLUDED", "t3"),))
    assert claims(draft.links) == ["ei1 IS_INCLUDED t1", "ei2 IS_INCLUDED t1"]


def test_no_link_is_made_that_already_follows():
    draft = draft_of("ei1 IS_INCLUDED t1", "ei2 IS_INCLUDED t1", "ei1 BEFORE ei2")
    edit = arrange(draft, "ei3", to=(("AFTER", "ei1"), ("BEFORE", "ei2"), ("IS_INCLUDED", "t1")))
    assert [change.after.relation for change in edit.changes] == ["AFTER", "BEFORE"]
    assert arrange(draft, "ei3", to=(("IS_INCLUDED", "t1"),)).refusal is Refusal.NOTHING_TO_DO


def test_events_go_in_the_sequence_chosen_or_become_one():
    draft = draft_of("ei1 BEFORE ei2", "ei4 SIMULTANEOUS ei5")
    arrange(draft, "ei3", "ei2", "ei1", chain="BEFORE")
    arrange(draft, "ei4", "ei5", chain="IDENTITY")
    assert claims(draft.links) == ["ei1 AFTER ei2", "ei3 BEFORE ei2", "ei4 IDENTITY ei5"]


def test_an_entry_moves_with_all_its_mentions_but_one_mention_can_leave_it():
    draft = draft_of("ei1 IDENTITY ei2", "ei2 IS_INCLUDED t1")
    arrange(draft, "ei1=ei2", to=(("IS_INCLUDED", "t2"),))
    assert claims(draft.links) == ["ei1 IDENTITY ei2", "ei1 IS_INCLUDED t2"]
    arrange(draft, "ei2", to=(("IS_INCLUDED", "t1"),))
    assert claims(draft.links) == ["ei1 IS_INCLUDED t2", "ei2 IS_INCLUDED t1"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"to": (("AFTER", "t2"), ("BEFORE", "t1"))}, Refusal.BAD_LINK),
        ({"to": (("SOON", "t1"),)}, Refusal.BAD_LINK),
        ({"to": (("AFTER", "t99"),)}, Refusal.GONE),
        ({"to": (("AFTER", "t1"),), "digest": "of another plan"}, Refusal.OUT_OF_DATE),
        ({"to": (("IS_INCLUDED", "t1"),), "scheme": "matres"}, Refusal.NOT_AVAILABLE),
    ],
)
def test_a_move_that_cannot_be_made_changes_nothing(options, code):
    draft = draft_of()
    assert arrange(draft, "ei1", **options).refusal is code and not draft.links


@pytest.mark.parametrize(("scheme", "name"), [("matres", "BEFORE"), ("dense", "BEFORE"), ("thyme", "BEFORE")])
def test_a_move_uses_the_schemes_own_label(scheme, name):
    draft = draft_of()
    arrange(draft, "ei1", "ei2", chain="BEFORE", scheme=scheme)
    (link,) = draft.links.values()
    assert preset(scheme).by_label[link.relation].name == name


def draft_with(links):
    draft = Draft(DOCUMENT)
    draft.links = {str(at): link for at, link in enumerate(links)}
    return draft


@settings(max_examples=100)
@given(worlds(), st.data())
def test_confirming_a_group_makes_its_places_sure_with_proposals_alone(drawn, data):
    draft = draft_with(drawn[1])
    before = chronology_of(review_of(draft), ALL)
    group = data.draw(st.sampled_from([group for group in (*before.dated, *before.apart) if group.entries]))
    edit = arrange(draft, *(entry.id for entry in group.entries))
    assert bool(edit.changes) == any(entry.proposed for entry in group.entries)
    assert all((c.before.origin, c.after.origin) == (Origin.PROPOSED, Origin.BULK) for c in edit.changes)
    closure = review_of(draft).graph.closure
    assert all(closure.implies(claim) for entry in group.entries for claim in entry.claims)


@settings(max_examples=100)
@given(
    worlds(),
    st.sampled_from(["BEFORE", "AFTER", "IS_INCLUDED", "SIMULTANEOUS"]),
    st.sampled_from([*EVENTS[1:], *TIMES]),
)
def test_a_move_makes_no_conflict_and_touches_only_the_moved_events_links(drawn, relation, target):
    draft = draft_with(drawn[1])
    edit = arrange(draft, "ei1", to=((relation, target),))
    assert edit.refusal in (None, Refusal.NOTHING_TO_DO)
    assert all("ei1" in (change.before or change.after).pair for change in edit.changes)
    assert not review_of(draft).graph.conflicts
