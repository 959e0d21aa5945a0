"""`released_adjudications.json` holds model-written logs as the first release stored them. Never remake it."""

import json
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.correction.drafts import load_draft
from annotator.editing import deciding
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit
from annotator.editing.merging import merge
from annotator.editing.span_merging import Work
from annotator.team.assigning import assign
from annotator.team.bulk_adjudication import adjudicate_all
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import pair_of
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.exporting import prepare_exports
from annotator.workspace.assignments import team_status
from annotator.workspace.records import ADJUDICATION
from tests.support.documents import ask, claims, dated, do, parse, story, written
from tests.support.editing import any_edit, selecting, tag

pytestmark = pytest.mark.slow

SOURCE = parse(
    dated(["2024", "2025"], "ei1 BEFORE ei2", "ei3 AFTER t1").replace("</TEXT>", " Rain fell.</TEXT>")
)


def state(review):
    return dict(review.graph.links), dict(review.document.markables)


def sides(dispute):
    return [(len(opinion.people), opinion.relation) for opinion in dispute.opinions]


def id_of(review, words):
    return next(key for key, mention in review.document.mentions.items() if mention.text == words)


def test_one_unrelated_link_makes_one_dispute_and_the_merge_can_be_undone(team):
    number = team.adjudicate_weather()
    before = team.merged(number)
    team.annotate("Ben", number, Action.REOPEN, "ei4 BEFORE t0")
    made = team.decide(number, Action.MERGE)
    after = team.merged(number)
    assert not made.changes and not made.spans and state(after) == state(before)
    assert list(after.disputes) == [("ei4", "t0")] and after.progress.open == 1

    team.decide(number, Action.UNDO)
    assert team.merged(number).merge == before.merge and not team.merged(number).progress.open
    assert team_status(team.workspace.database, number).is_stale
    team.decide(number, Action.REDO)
    assert load_draft(team.workspace, number, ADJUDICATION).merge == after.merge
    assert not team_status(team.workspace.database, number).is_stale


@pytest.mark.parametrize(
    ("first", "second", "asked"),
    [
        ([], ["ei2 INCLUDES ei3"], [(1, "BEFORE"), (1, "INCLUDES"), (0, "SIMULTANEOUS")]),
        ([], ["ei2 BEFORE ei3"], [(2, "BEFORE"), (0, "SIMULTANEOUS")]),
        (["ei1 INCLUDES ei2"], ["ei1 INCLUDES ei2"], [(2, "INCLUDES"), (0, "AFTER")]),
        (["ei3 AFTER t1"], [], [(1, "AFTER"), (1, "NO_RELATION"), (0, "BEFORE")]),
    ],
    ids=["another dispute", "now agreed", "under a changed link", "under an added link"],
)
def test_a_decision_whose_grounds_changed_is_asked_first_beside_the_new_answers(team, first, second, asked):
    number = team.adjudicate_weather()
    team.annotate("Ana", number, Action.REOPEN, *first)
    team.annotate("Ben", number, Action.REOPEN, "ei1 CANNOT_TELL ei4", "ei1 BEFORE t0", *second)
    team.decide(number, Action.MERGE)
    reopened, *others = team.merged(number).disputes.values()
    assert sides(reopened) == asked and [other.reopened for other in others] == [False]

    team.annotate("Ben", number, Action.REOPEN, "ei4 CANNOT_TELL ei5")
    team.decide(number, Action.MERGE)
    assert next(iter(team.merged(number).disputes.values())) == reopened


def test_a_decision_that_everyone_has_come_round_to_is_not_asked_again(team):
    number = team.adjudicate_weather()
    before = state(team.merged(number))
    for name in ("Ana", "Ben"):
        team.do(name, number, Action.REOPEN)
        team.do(name, number, Action.CHANGE_SPAN, span="t1", attributes={"value": "2023"})
        team.annotate(name, number, "ei3 SIMULTANEOUS ei2")
    team.decide(number, Action.MERGE)
    assert state(team.merged(number)) == before and not team.merged(number).progress.open


def test_a_repair_and_a_deleted_link_stay(team):
    number = team.give(story("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei1", "ei4 BEFORE ei5"))
    team.annotate("Ana", number), team.annotate("Ben", number)
    keys = list(team.merged(number).graph.links)
    team.decide(number, Action.REPAIR, source="ei3", relation="AFTER", target="ei1", keys=(keys[2],))
    team.decide(number, Action.DELETE, key=keys[3])
    for claim in ("ei4 CANNOT_TELL t0", "ei5 CANNOT_TELL t0"):
        team.annotate("Ben", number, Action.REOPEN, claim)
        team.decide(number, Action.MERGE)
    links = claims(team.merged(number).graph.links)
    assert (
        links[:3] == ["ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 AFTER ei1"] and "ei4 BEFORE ei5" not in links
    )


def test_a_span_that_everyone_deleted_is_asked_about_if_the_adjudicator_linked_it(team):
    number = team.adjudicate_weather()
    team.decide(number, Action.REOPEN)
    team.decide(number, "ei4 BEFORE t0")
    for name in ("Ana", "Ben"):
        team.do(name, number, Action.REOPEN)
        team.do(name, number, Action.DELETE_SPAN, span="ei4")
        team.annotate(name, number)
    team.decide(number, Action.MERGE)
    review = team.merged(number)
    (dispute,) = review.span_disputes
    assert [(len(side.people), list(side.markables)) for side in dispute.sides] == [(2, []), (0, ["ei4"])]
    assert "ei4 BEFORE t0" in claims(review.graph.links)


def test_an_agreed_link_comes_back_with_its_deleted_span(team):
    number = team.give(story("ei4 BEFORE ei5"))
    team.annotate("Ana", number), team.annotate("Ben", number)
    team.decide(number, Action.DELETE_SPAN, span="ei4", keys=tuple(team.merged(number).graph.links))
    team.do("Ben", number, Action.CHANGE_SPAN, span="ei4", attributes={"class": "STATE"})
    team.annotate("Ben", number)
    team.decide(number, Action.MERGE)
    (dispute,) = team.merged(number).span_disputes
    assert [len(side.markables) for side in dispute.sides] == [1, 1, 0]
    team.decide(number, Action.DECIDE_SPAN, span="ei4", choice=1)
    assert claims(team.merged(number).graph.links) == ["ei4 BEFORE ei5"]


def test_an_added_span_keeps_its_id_and_its_links_when_its_extent_changes(team):
    number = team.adjudicate_weather()
    before, draft = team.merged(number), load_draft(team.workspace, number)
    for name in ("Ana", "Ben"):
        team.do(name, number, Action.REOPEN)
        team.do(name, number, Action.MOVE_SPAN, span="ei6", **selecting(draft, "Rain fell"))
        team.do(name, number, Action.ADD_SPAN, kind=Kind.EVENT, **selecting(draft, "café"))
        team.annotate(name, number)
    team.decide(number, Action.MERGE)
    after = team.merged(number)
    assert id_of(after, "Rain fell") == id_of(before, "fell") and after.graph.links == before.graph.links
    assert id_of(after, "café") not in before.document.mentions and not after.progress.open


def test_a_third_annotator_who_brings_no_new_answer_reopens_nothing(team):
    number = team.give(story())
    team.annotate("Ana", number, "ei1 BEFORE ei2"), team.annotate("Ben", number, "ei1 AFTER ei2")
    team.merged(number), team.decide(number, "ei1 BEFORE ei2")
    assign(team["Lea"], [number], [team["Lea"].person])
    team.annotate("Lea", number, "ei1 BEFORE ei2")
    (settled,) = adjudicate_all(team["Lea"])
    assert settled.finished and not settled.notes


def test_a_span_added_during_a_dispute_takes_no_id_from_one_of_its_sides():
    drafts = {"Ana": Draft(SOURCE), "Ben": Draft(SOURCE)}
    (
        tag(drafts["Ana"], "event", "Rain fell"),
        tag(drafts["Ben"], "event", "Rain"),
        tag(drafts["Ben"], "event", "fell"),
    )
    adjudication = Draft(SOURCE)
    merge_into(adjudication, drafts)
    tag(adjudication, "event", "café")
    do(adjudication, Action.DECIDE_SPAN, span="ei6", choice=1)
    assert {"café", "Rain", "fell"} <= {
        mention.text for mention in parse(written(adjudication)).mentions.values()
    }


def test_a_side_is_not_taken_in_a_tab_that_has_not_seen_the_new_merge(team):
    number = team.adjudicate_weather()
    seen = team.merged(number).revision
    team.annotate("Ben", number, Action.REOPEN, "ei4 BEFORE t0")
    team.decide(number, Action.MERGE, tab="other")
    for action in (Action.DECIDE_SPAN, Action.PREFER):
        edit = team.decide(number, action, span="t1", person=team["Ana"].id, seen=seen, tab="mine")
        assert edit.action is Action.REFUSED and "Another tab" in edit.note


@pytest.mark.parametrize("history", ["merged once", "merged twice"])
def test_a_released_log_is_merged_again_without_loss(team, history):
    text = (Path(__file__).parent / "released_adjudications.json").read_text(encoding="utf-8")
    for name in ("Ana", "Ben", "Jo"):
        text = text.replace(f"<{name}>", team[name].id)
    stored = json.loads(text)
    number = team.give(stored["content"])
    for name, records in stored[history].items():
        with team.workspace.log(
            number, write=True, owner=name if name == ADJUDICATION else team[name].id
        ) as log:
            for position, record in enumerate(records):
                log.append(Edit.from_json(record), position)
    before = load_draft(team.workspace, number, ADJUDICATION)
    team.annotate("Ana", number, Action.REOPEN)
    team.annotate("Ben", number, Action.REOPEN, "ei4 BEFORE t0")
    team.decide(number, Action.MERGE)
    after = team.merged(number)
    assert state(after) == (before.links, before.markables) and list(after.disputes) == [("ei4", "t0")]

    team.annotate("Ben", number, Action.REOPEN, "ei2 BEFORE ei3")
    team.do("Ana", number, Action.REOPEN)
    team.do("Ana", number, Action.ADD_SPAN, kind=Kind.EVENT, **selecting(before, "rose"))
    team.annotate("Ana", number)
    team.decide(number, Action.MERGE)
    review = team.merged(number)
    assert sides(review.disputes["ei2", "ei3"]) == [(2, "BEFORE"), (0, "INCLUDES")]
    assert [dispute.reopened for dispute in review.span_disputes] == [True]
    team.decide(number, Action.PREFER, person=team["Ben"].id)
    team.decide(number, Action.FINISH)
    read = parse(next(prepare_exports(team.workspace, [number])).timeml())
    assert [mention.text for mention in read.mentions.values()][-3:] == ["fell", "winds", "rose"]
    assert not read.warnings


def merge_into(adjudication, drafts):
    """The edit goes through JSON, as it does in a workspace."""
    works = [Work(name, draft.document, draft.links, draft.basis) for name, draft in drafts.items()]
    found, effects = merge(adjudication, works, LINKS_ONLY)
    edit = Edit(ask(Action.MERGE).id, Action.MERGE, merge=found, **effects._asdict())
    adjudication.apply(Edit.from_json(json.loads(json.dumps(edit.to_json()))))
    return edit


def annotate(draft, choose, edits):
    for _ in range(edits):
        if choose([True, False]):
            any_edit(draft, choose)
        else:
            answer_anything(draft, choose, list(draft.document.mentions))
    do(draft, Action.FINISH)


def answer_anything(draft, choose, mentions):
    relation = choose(["BEFORE", "AFTER", "INCLUDES", "NO_RELATION"])
    do(draft, f"{choose(mentions)} {relation} {choose(mentions)}")


def adjudicate(draft, choose, edits):
    for _ in range(edits):
        links, spans = open_disputes(draft)
        if spans and choose([True, False]):
            dispute = choose(spans)
            do(draft, Action.DECIDE_SPAN, span=dispute.ids[0], choice=choose(range(len(dispute.sides))))
        elif links and choose([True, False]):
            dispute = choose(links)
            do(draft, f"{dispute.source} {choose(dispute.opinions).relation} {dispute.target}")
        elif choose([True, False]):
            answer_anything(draft, choose, list(draft.document.mentions))
        else:
            in_force = draft.merge
            if any_edit(draft, choose).action is Action.UNDO and draft.merge is not in_force:
                do(draft, Action.REDO)
    do(draft, Action.REOPEN)


def open_disputes(draft):
    graph = TemporalGraph(draft.document, LINKS_ONLY, draft.links)
    return deciding.open_links(draft.merge, graph), deciding.open_spans(draft.merge, draft.markables)


def labels(links, pair):
    return {link.seen_from(pair[0]).relation for link in links.values() if link.pair == pair}


def asked(draft):
    links, spans = open_disputes(draft)
    return {dispute.pair for dispute in links if len(dispute.opinions) > 1}, {
        frozenset(dispute.ids) for dispute in spans
    }


def adjudications(choose):
    """Three times over: people's drafts, an adjudication of them, and what that held just after its last merge."""
    drafts = {name: Draft(SOURCE) for name in ("Ana", "Ben", "Cy")[: choose([2, 3])]}
    for draft in drafts.values():
        annotate(draft, choose, choose(range(16)))
    adjudication = Draft(SOURCE)
    merge_into(adjudication, drafts)
    for _ in range(3):
        merged = dict(adjudication.links), dict(adjudication.markables)
        adjudicate(adjudication, choose, choose(range(14)))
        yield drafts, adjudication, merged


def change_anything(drafts, choose):
    for _ in range(choose([1, 2])):
        annotate(choose(list(drafts.values())), choose, choose(range(1, 12)))


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_an_unrelated_answer_changes_nothing_else_and_reopens_nothing(chance):
    for drafts, adjudication, _ in adjudications(chance.choice):
        links, spans, questions = dict(adjudication.links), dict(adjudication.markables), asked(adjudication)
        used_here = {link.pair for link in links.values()}
        used = used_here | {link.pair for draft in drafts.values() for link in draft.links.values()}
        # A span that Ben has moved to other words may stand for another one in the merge.
        bens = drafts["Ben"].markables
        unmoved = [key for key, old in SOURCE.markables.items() if bens.get(key, old).start == old.start]
        free = {pair_of(*ends) for ends in combinations(unmoved, 2)} - used - {*adjudication.merge.by_pair}
        source, target = min(free)
        # An agreed link that was held back for a reopened span may now go in as well.
        held = {
            dispute.pair for dispute in adjudication.merge.links if len(dispute.opinions) == 1
        } - used_here
        do(drafts["Ben"], f"{source} CANNOT_TELL {target}")
        do(drafts["Ben"], Action.FINISH)
        merge_into(adjudication, drafts)
        assert {
            key: link
            for key, link in adjudication.links.items()
            if link.pair not in {(source, target), *held}
        } == links
        assert adjudication.markables == spans and asked(adjudication) == questions
        change_anything(drafts, chance.choice)
        merge_into(adjudication, drafts)


@settings(max_examples=100)
@given(st.randoms(use_true_random=True))
def test_whatever_people_change_the_adjudicators_work_is_kept_or_reopened_and_undo_restores_it(chance):
    own_links, own_spans = {}, {}
    for drafts, adjudication, (merged_links, merged_spans) in adjudications(chance.choice):
        links, spans, old = dict(adjudication.links), dict(adjudication.markables), adjudication.merge
        own_links = {
            key: link
            for key, link in links.items()
            if merged_links.get(key) != link or own_links.get(key) == link
        }
        own_spans = {
            key: span
            for key, span in spans.items()
            if merged_spans.get(key) != span or own_spans.get(key) == span
        }
        change_anything(drafts, chance.choice)
        merge_into(adjudication, drafts)
        new = adjudication.merge

        for key, link in own_links.items():
            if adjudication.links.get(key) != link:
                earlier = {side.relation for side in new.by_pair[link.pair].opinions if not side.people}
                assert earlier == labels(links, link.pair)
        for key, span in own_spans.items():
            if span.reviewed and adjudication.markables.get(key) != span:
                assert new.by_span[key].reopened and new.by_span[key].sides[-1].markables[key] == span
        for key in merged_spans.keys() - spans.keys():
            assert key not in adjudication.markables or new.by_span[key].reopened
        for key, link in merged_links.items():
            if (
                key not in old.overridden_links
                and not labels(links, link.pair)
                and {*link.pair} <= spans.keys()
            ):
                assert labels(adjudication.links, link.pair) == set()

        assert all(span.reviewed or key in new.by_span for key, span in adjudication.markables.items())
        assert all(map(adjudication.document.is_sound, adjudication.links.values()))
        read = parse(written(adjudication))
        assert len(read.markables) == len(adjudication.markables) and not read.warnings

        undone = Draft(SOURCE, adjudication.log)
        do(undone, Action.UNDO)
        assert (undone.links, undone.markables, undone.merge) == (links, spans, old)
