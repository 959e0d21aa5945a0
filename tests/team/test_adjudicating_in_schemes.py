"""Adjudication in a scheme's own labels and on its list of pairs."""

import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.editing import deciding
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit
from annotator.editing.merging import merge
from annotator.editing.span_merging import Work
from annotator.formats.schemes import preset
from annotator.team.bulk_adjudication import adjudicate_all
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.markables import AXIS
from annotator.timeml.sheet import Sheet
from annotator.workspace.records import ADJUDICATION
from tests.support.documents import MENTIONS, do, parse, story
from tests.support.protocol import Tab

pytestmark = pytest.mark.slow

VERBS = story().replace('aspect="NONE"', 'aspect="NONE" pos="VERB"').replace(".\nThe café", " and it")
"""All five events are verbs in one sentence, so that `matres` and `dense` list each pair of them."""


class Project:
    """Ana and Ben have one document, under a preset. Labels go by their names."""

    def __init__(self, team, name, content=VERBS):
        team["Lea"].change_scheme(preset(name))
        self.team, self.scheme, self.number = team, preset(name), team.give(content)

    def stored(self, claim):
        source, name, target = claim.split()
        return f"{source} {self.scheme.label_named(name) or name} {target}"

    def annotate(self, first, second):
        for name, claims in (("Ana", first), ("Ben", second)):
            self.team.annotate(name, self.number, Action.REOPEN, *map(self.stored, claims))
        return self

    def take_off(self, name, event):
        edit = self.team.do(name, self.number, Action.CHANGE_SPAN, span=event, attributes={AXIS: "generic"})
        assert edit.spans

    def decide(self, what, **fields):
        return self.team.decide(
            self.number, what if isinstance(what, Action) else self.stored(what), **fields
        )

    @property
    def review(self):
        self.team.merged(self.number)
        return self.team.editor.review(self.number, owner=ADJUDICATION, wait=True)[0]

    def look(self, **view):
        assert self.review
        return Tab(self.team["Jo"], self.number, ADJUDICATION).look(**view)

    def disputes(self):
        shown = {" ".join(pair): self.look(focus=pair)["focus"]["question"] for pair in self.review.disputes}
        return {pair: [said["phrase"] for said in question["opinions"]] for pair, question in shown.items()}

    def named(self, links):
        return sorted(
            f"{link.source} {self.scheme.name_of(link.relation)} {link.target}" for link in links.values()
        )


@pytest.mark.parametrize("name", ["dense", "matres"])
def test_an_implied_answer_agrees_with_a_given_one_and_two_implied_ones_stay_implied(team, name):
    chain = ["ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei4"]
    project = Project(team, name).annotate([*chain, "ei3 AFTER ei1"], chain)
    review = project.review
    assert not review.disputes and project.named(review.graph.links) == sorted([*chain, "ei1 BEFORE ei3"])
    assert project.named(review.sheet.implied) == ["ei1 BEFORE ei4", "ei2 BEFORE ei4"]


def test_disputes_are_worded_in_matres_and_never_show_a_stored_spelling(team):
    project = Project(team, "matres").annotate(
        ["ei1 BEFORE ei2", "ei2 EQUAL ei3", "ei4 VAGUE ei5", "ei3 CANNOT_TELL ei5"],
        ["ei1 BEFORE ei2", "ei1 AFTER ei3", "ei4 BEFORE ei5", "ei3 VAGUE ei5", "ei1 VAGUE ei4"],
    )
    assert project.disputes() == {
        "ei1 ei3": ["starts before (implied)", "starts after"],
        "ei2 ei3": ["starts with", "starts after (implied)"],
        "ei1 ei4": ["no answer", "VAGUE"],
        "ei4 ei5": ["VAGUE", "starts before"],
    }
    assert project.named(project.review.graph.links) == ["ei1 BEFORE ei2", "ei3 VAGUE ei5"]
    (question,) = project.look()["questions"]
    assert {said["relation"] for said in question["opinions"]} <= project.scheme.by_label.keys()
    assert not project.look(panel="links", search="fi,di")["links"]["rows"]


def test_vague_against_a_label_is_asked_even_where_the_agreed_answers_imply_the_label(team):
    chain = ["ei1 BEFORE ei2", "ei2 BEFORE ei3"]
    project = Project(team, "dense").annotate([*chain, "ei1 VAGUE ei3"], chain)
    assert project.disputes() == {"ei1 ei3": ["VAGUE", "is before (implied)"]}


def test_so_is_a_wider_label_than_the_agreed_answers_imply(team):
    chain = ["ei1 BEFORE ei2", "ei2 BEFORE ei3"]
    project = Project(team, "tempeval").annotate([*chain, "ei1 BEFORE-OR-OVERLAP ei3"], chain)
    assert project.disputes() == {"ei1 ei3": ["is before or overlaps", "is before (implied)"]}


def test_a_decision_fills_in_the_disputed_pairs_that_it_implies(team):
    project = Project(team, "dense").annotate(
        ["ei1 BEFORE ei2", "ei2 VAGUE ei3", "ei1 VAGUE ei3"], ["ei1 BEFORE ei2", "ei2 BEFORE ei3"]
    )
    assert len(project.disputes()) == 2
    project.decide("ei2 BEFORE ei3")
    assert not project.disputes() and project.named(project.review.sheet.implied) == ["ei1 BEFORE ei3"]


def test_open_pairs_are_offered_after_the_disputes_and_do_not_block_finishing(team):
    project = Project(team, "dense").annotate(["ei1 BEFORE ei2"], [])
    assert [question["kind"] for question in project.look()["questions"]] == ["dispute"]
    project.decide("ei1 NO_RELATION ei2")
    shown = project.look()
    assert not project.review.graph.links and shown["sheet"]["open"] == len(shown["questions"]) == 15
    assert project.decide(Action.FINISH).action is Action.FINISH
    project.decide(Action.UNDO)
    assert list(project.disputes()) == ["ei1 ei2"]


def test_leaving_a_pair_open_is_a_decision_that_merging_again_keeps_or_reopens(team):
    project = Project(team, "dense").annotate(["ei1 BEFORE ei2"], [])
    assert project.disputes() and project.decide("ei1 NO_RELATION ei2").settles
    project.annotate(["ei4 VAGUE ei5"], ["ei4 VAGUE ei5"]).decide(Action.MERGE)
    assert not project.disputes()
    project.annotate([], ["ei1 BEFORE ei2"]).decide(Action.MERGE)
    assert (
        project.disputes() == {"ei1 ei2": ["is before", "no answer"]} and project.review.merge.reopened == 1
    )
    project.decide("ei1 NO_RELATION ei2")
    project.annotate(["ei3 VAGUE ei5"], ["ei3 VAGUE ei5"]).decide(Action.MERGE)
    assert not project.disputes() and not project.review.graph.asserted_on("ei1", "ei2")


@pytest.mark.parametrize(("side", "asked"), [(0, {}), (1, {"ei1 ei2": ["no answer", "is before"]})])
def test_whoever_took_an_event_off_the_timeline_has_no_answers_for_it(team, side, asked):
    project = Project(team, "dense")
    team.do("Ana", project.number, "ei1 BEFORE ei2")
    project.take_off("Ana", "ei1")
    project.annotate([], ["ei1 BEFORE ei2"])
    assert len(project.review.span_disputes) == 1 and not project.look()["questions"]
    project.decide(Action.DECIDE_SPAN, span="ei1", choice=side)
    assert project.disputes() == asked and not project.review.graph.links


def test_the_files_links_stay_if_everyone_kept_them_on_an_event_off_the_timeline(team):
    project = Project(team, "dense", story("ei1 BEFORE ei2"))
    project.take_off("Ana", "ei1"), project.take_off("Ben", "ei1")
    review = project.annotate(["ei1 BEFORE t0"], ["ei1 AFTER t0"]).review
    assert review.graph.links == review.document.links and not review.progress.open


@pytest.mark.parametrize(
    ("name", "label", "phrase"), [("matres", "BEFORE", "starts before"), ("thyme", "CONTAINS", "contains")]
)
def test_the_files_timeml_links_count_under_the_schemes_labels(team, name, label, phrase):
    content = story("ei1 INCLUDES ei2", "ei3 INCLUDES ei4", "ei5 INCLUDES t0")
    project = Project(team, name, content).annotate([f"ei1 {label} ei2", "ei3 AFTER ei4"], [])
    assert project.named(project.review.graph.links) == [f"ei1 {label} ei2", "ei5 INCLUDES t0"]
    assert project.disputes()["ei3 ei4"][1] == phrase
    project.decide(Action.PREFER, person=team["Ben"].id)
    assert f"ei3 {label} ei4" in project.named(project.review.graph.links)


def test_thyme_merges_by_its_own_meanings(team):
    project = Project(team, "thyme").annotate(
        ["ei1 CONTAINS ei2", "ei2 CONTAINS ei3", "ei1 OVERLAP ei3", "ei4 OVERLAP ei5", "ei2 BEFORE t0"],
        ["ei2 CONTAINED-BY ei1", "ei2 CONTAINS ei3", "ei4 CONTAINS ei5", "ei3 AFTER t0"],
    )
    assert project.named(project.review.graph.links) == [
        "ei1 CONTAINS ei2",
        "ei1 OVERLAP ei3",
        "ei2 CONTAINS ei3",
    ]
    assert project.disputes() == {
        "ei2 t0": ["is before", "no link"],
        "ei3 t0": ["is before (implied)", "is after"],
        "ei4 ei5": ["overlaps", "contains"],
    }


def test_bulk_adjudication_follows_one_person_and_says_what_is_still_open(team):
    project = Project(team, "dense").annotate(["ei1 VAGUE ei2"], ["ei1 BEFORE ei2", "ei4 BEFORE ei5"])
    (report,) = adjudicate_all(team["Jo"], team["Ana"].person)
    assert report.finished and report.followed == 2 and report.notes == ("14 listed pairs with no answer",)
    assert project.named(project.review.graph.links) == ["ei1 VAGUE ei2"]


@settings(max_examples=60)
@given(st.sampled_from(["dense", "matres", "tempeval"]), st.randoms(use_true_random=True))
def test_following_one_person_gives_the_label_that_they_gave_to_every_pair(name, chance):
    scheme, source, listed = preset(name), parse(VERBS), list(combinations(MENTIONS, 2))

    def sheet(draft):
        return Sheet(TemporalGraph(draft.document, scheme, draft.links), listed)

    drafts = {owner: Draft(source) for owner in ("Ana", "Ben")}
    for draft in drafts.values():
        for first, second in chance.sample(listed, chance.randrange(len(listed))):
            do(draft, f"{first} {chance.choice(scheme.choices).label} {second}", scheme=scheme)
            if TemporalGraph(source, scheme, draft.links).conflicts:
                do(draft, Action.UNDO)
    adjudication = Draft(source)
    found, effects = merge(
        adjudication, [Work(owner, source, own.links) for owner, own in drafts.items()], scheme
    )
    edit = Edit("merge", Action.MERGE, merge=found, **effects._asdict())
    adjudication.apply(Edit.from_json(json.loads(json.dumps(edit.to_json()))))
    assert adjudication.merge == found
    effects = deciding.prefer(adjudication, "Ana", TemporalGraph(source, scheme, adjudication.links))
    adjudication.apply(Edit("prefer", Action.PREFER, **effects._asdict()))
    ours, theirs = (
        {link.pair: link.relation for link in sheet(draft).links()} for draft in (adjudication, drafts["Ana"])
    )
    assert ours == theirs
    assert not deciding.open_links(adjudication.merge, TemporalGraph(source, scheme, adjudication.links))
