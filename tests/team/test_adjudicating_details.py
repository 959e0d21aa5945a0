"""SLINKs, ALINKs and signals are merged, disputed and merged again."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.editing import deciding
from annotator.editing.details import open_details
from annotator.editing.disputes import Topic
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit
from annotator.editing.merging import merge
from annotator.editing.span_merging import Work
from annotator.team.bulk_adjudication import adjudicate_all
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workspace.records import ADJUDICATION
from tests.support.details import SIGNALLED, SLINK, any_detail, details, others, placed, signals
from tests.support.documents import do, parse, written
from tests.support.editing import any_edit, selecting
from tests.support.protocol import Tab

pytestmark = pytest.mark.slow


@pytest.fixture
def number(team):
    return team.give(SIGNALLED)


def annotate(team, number, first=(), second=()):
    """Each step is a claim to answer, or the fields of a request."""
    for name, steps in (("Ana", first), ("Ben", second)):
        for step in (Action.REOPEN, *steps, Action.FINISH):
            edit = team.do(name, number, **(step if isinstance(step, dict) else {"what": step}))
            assert edit.refusal is None
    team.merged(number)
    team.decide(number, Action.MERGE)
    return team.merged(number)


def asked(team, number):
    questions = Tab(team["Jo"], number, ADJUDICATION).look()["questions"]
    return [said["phrase"] for question in questions for said in question["opinions"]]


def take(team, number, choice):
    detail = team.merged(number).detail_disputes[0]
    ends = {"source": detail.source, "target": detail.target}
    assert team.decide(number, Action.DECIDE_DETAIL, topic=detail.topic, choice=choice, **ends).settles


def exported(team, number):
    return team["Jo"].export(number, ADJUDICATION).timeml().decode(), team.merged(number)


def cited(team, number):
    read = parse(exported(team, number)[0])
    return signals(read, read.links)


def test_what_nobody_changed_is_exported_as_it_came(team, number):
    assert not annotate(team, number).progress.open
    assert exported(team, number)[0] == SIGNALLED


def test_the_same_edits_merge_without_a_question_whatever_the_ids_of_added_spans(team, number):
    draft = Draft(parse(SIGNALLED))
    adding = {
        words: {"what": Action.ADD_SPAN, "kind": Kind.SIGNAL, **selecting(draft, words)}
        for words in ("café", "it")
    }
    shared = [details("ei1 ei2", "ei2 FACTIVE ei1"), details("ei3 ei4"), details("ei1 ei2", signal="")]
    review = annotate(
        team,
        number,
        [*shared, adding["café"], adding["it"], details("ei3 ei4", signal="s5")],
        [*shared, adding["it"], adding["café"], details("ei3 ei4", signal="s4")],
    )
    content = exported(team, number)[0]
    assert not review.progress.open and others(parse(content)) == ["ei2 FACTIVE ei1"]
    assert 'syntax="vp"' in content and cited(team, number) == {(3, 4): "it"}


@pytest.mark.parametrize(("choice", "kept"), [(0, SLINK), (1, "")])
def test_a_disputed_link_blocks_finishing_and_a_decision_can_be_undone(team, number, choice, kept):
    review = annotate(team, number, [], [details("ei1 ei2")])
    assert asked(team, number) == ["SLINK MODAL A → B", "no SLINK or ALINK"]
    assert (review.progress.answered, review.progress.open) == (0, 1)
    assert "1 more dispute" in team.decide(number, Action.FINISH).note
    take(team, number, choice)
    content, review = exported(team, number)
    assert not review.progress.open and content.replace("\n", "") == SIGNALLED.replace(SLINK, kept).replace(
        "\n", ""
    )
    team.decide(number, Action.UNDO)
    assert team.merged(number).progress.open == 1
    team.decide(number, Action.REDO)
    assert exported(team, number)[0] == content and not team.merged(number).progress.open


def test_the_adjudicators_own_answer_decides_too(team, number):
    annotate(team, number, [details("ei1 ei2", "ei2 CONTINUES ei1")], [])
    assert asked(team, number) == ["ALINK CONTINUES B → A", "SLINK MODAL A → B"]
    team.decide(number, **details("ei1 ei2", "ei1 FACTIVE ei2"))
    assert exported(team, number)[0] == SIGNALLED.replace("MODAL", "FACTIVE") and not asked(team, number)


def test_a_signal_is_asked_after_its_relation_and_only_if_there_is_a_link(team, number):
    annotate(team, number, [], ["ei1 AFTER ei2", details("ei1 ei2", signal="s3")])
    assert asked(team, number) == ["is before", "is after"]
    team.decide(number, "ei1 NO_RELATION ei2")
    assert not asked(team, number)
    team.decide(number, "ei1 AFTER ei2")
    assert asked(team, number) == ["Then (it flooded, …)", "later (on. …)"]
    take(team, number, 1)
    assert cited(team, number) == {(1, 2): "later"} and not asked(team, number)


def test_the_signal_of_the_only_person_who_linked_a_pair_comes_with_the_link(team, number):
    annotate(team, number, ["ei4 BEFORE ei5", details("ei4 ei5", signal="s2")], [])
    team.decide(number, "ei4 BEFORE ei5")
    assert cited(team, number)[4, 5] == "Afterwards" and not asked(team, number)


def test_rejecting_a_signals_span_settles_the_links_that_cited_it(team, number):
    annotate(team, number, [], [{"what": Action.DELETE_SPAN, "span": "s1"}])
    assert team.merged(number).progress.open == 2
    team.decide(number, Action.DECIDE_SPAN, span="s1", choice=1)
    content, review = exported(team, number)
    assert not review.progress.open and "s1" not in content


def test_bulk_adjudication_follows_one_person_in_the_details_too(team, number):
    bens = [
        details("ei1 ei2"),
        details("ei2 ei5", "ei5 MODAL ei2"),
        "ei3 AFTER ei4",
        details("ei3 ei4", signal="s2"),
    ]
    annotate(team, number, [details("ei1 ei2", signal="")], bens)
    assert not next(adjudicate_all(team["Jo"])).finished
    assert next(adjudicate_all(team["Jo"], team["Ben"].person)).finished
    assert others(parse(exported(team, number)[0])) == ["ei3 INITIATES ei4", "ei5 MODAL ei2"]
    assert cited(team, number) == {(1, 2): "Then", (3, 4): "Afterwards"}


def test_merging_again_keeps_decisions_and_reopens_those_whose_grounds_changed(team, number):
    annotate(team, number, [], [details("ei1 ei2"), details("ei1 ei2", signal="s3")])
    take(team, number, 1), take(team, number, 1)
    team.decide(number, **details("ei3 ei4", "ei3 TERMINATES ei4"))
    content = exported(team, number)[0]
    annotate(team, number, [details("ei4 ei5", "ei4 MODAL ei5")], [])
    assert asked(team, number) == ["SLINK MODAL A → B", "no SLINK or ALINK"]
    take(team, number, 1)
    assert exported(team, number)[0] == content

    both = [details("ei3 ei4", "ei3 CULMINATES ei4"), details("ei1 ei2")]
    for extra in ([details("ei1 ei2", signal="")], ["ei1 CANNOT_TELL ei5"]):
        review = annotate(team, number, [*both, *extra], both)
        assert [(detail.topic, detail.reopened) for detail in review.detail_disputes] == [
            (Topic.SIGNAL, True),
            (Topic.OTHER_LINKS, True),
        ]
    assert asked(team, number) == ["no signal", "later (on. …)", "later (on. …)"]
    take(team, number, 0)
    assert asked(team, number) == ["ALINK CULMINATES A → B", "ALINK TERMINATES A → B"]


def test_a_span_that_the_adjudicator_gave_an_slink_is_reopened_if_everyone_deletes_it(team, number):
    annotate(team, number)
    team.decide(number, **details("ei1 ei5", "ei1 MODAL ei5"))
    deleting = [{"what": Action.DELETE_SPAN, "span": "ei5"}]
    review = annotate(team, number, deleting, deleting)
    assert [dispute.reopened for dispute in review.span_disputes] == [True]
    assert "ei1 MODAL ei5" in others(review.document)


def test_imported_work_with_other_ids_brings_its_links(team):
    team.bring("Ana", SIGNALLED)
    team.bring("Ben", re.sub(r"\b(ei|s)(?=\d)", r"\g<1>7", SIGNALLED).replace("MODAL", "FACTIVE"))
    assert team.merged(1).progress.open == 1
    assert asked(team, 1) == ["SLINK MODAL A → B", "SLINK FACTIVE A → B"]


def test_a_side_is_not_taken_over_another_tabs_decision(team, number):
    annotate(team, number, [], [details("ei1 ei2")])
    first, second = (Tab(team["Jo"], number, ADJUDICATION) for _ in "12")
    first.look(), second.look()
    fields = {"source": "ei1", "target": "ei2", "topic": "other-links"}
    assert first.codes(first.record("decide-detail", choice=1, **fields)) == [None]
    assert second.codes(second.record("decide-detail", choice=0, **fields)) == ["overtaken"]
    assert first.codes(first.record("decide-detail", choice=2, **fields)) == ["gone"]


def merge_into(adjudication, drafts):
    works = [Work(name, draft.document, draft.links, draft.basis) for name, draft in drafts.items()]
    found, effects = merge(adjudication, works, LINKS_ONLY)
    edit = Edit("merge", Action.MERGE, merge=found, **effects._asdict())
    adjudication.apply(Edit.from_json(json.loads(json.dumps(edit.to_json()))))


def graph_of(draft):
    return TemporalGraph(draft.document, LINKS_ONLY, draft.links)


def work_on(draft, chance, most):
    for _ in range(chance.randrange(most)):
        if chance.random() < 0.7:
            any_detail(draft, chance.choice)
        else:
            any_edit(draft, chance.choice, (Action.ANSWER, Action.DELETE, Action.DELETE_SPAN))


@settings(max_examples=80)
@given(st.randoms(use_true_random=True))
def test_following_one_person_gives_their_details_and_merging_again_never_drops_a_decision(chance):
    source = parse(SIGNALLED)
    drafts, adjudication = {name: Draft(source) for name in ("Ana", "Ben", "Cy")}, Draft(source)
    for draft in drafts.values():
        work_on(draft, chance, 10)
    merge_into(adjudication, drafts)
    effects = deciding.prefer(adjudication, "Ben", graph_of(adjudication))
    adjudication.apply(Edit("prefer", Action.PREFER, **effects._asdict()))
    read, bens = parse(written(adjudication)), drafts["Ben"]
    assert placed(read) == placed(bens.document) and not open_details(
        adjudication.merge, graph_of(adjudication)
    )
    linked = {
        tuple(sorted(map(read.positions.get, link.pair)))
        for link in read.links.values()
        if link.claims_relation
    }
    theirs = signals(bens.document, bens.links)
    assert all(signals(read, read.links).get(pair) == theirs[pair] for pair in linked & theirs.keys())

    work_on(adjudication, chance, 5)
    content, decided = written(adjudication), adjudication.merge.settled
    merge_into(adjudication, drafts)
    read, again = parse(content), parse(written(adjudication))
    assert placed(again) == placed(read) and signals(again, again.links) == signals(read, read.links)

    before = dict(adjudication.other_links)
    work_on(drafts["Ana"], chance, 8)
    merge_into(adjudication, drafts)
    for topic, *pair in decided:
        if topic is Topic.OTHER_LINKS:
            old, new = (
                sorted(link.claim for link in links.values() if [*link.pair] == pair)
                for links in (before, adjudication.other_links)
            )
            assert old == new
    assert not parse(written(adjudication)).warnings
    do(adjudication, Action.UNDO)
    assert adjudication.other_links == before
