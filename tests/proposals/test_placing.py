from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.algebra.closure import Closure
from annotator.correction.review import Review
from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.formats.schemes import preset, read_scheme
from annotator.proposals.placing import MOST_TRIES
from annotator.proposals.prediction import predict
from annotator.proposals.registry import load_estimator
from annotator.proposals.repeats import PRECISION
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimate
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import pair_of
from annotator.timeml.markables import AXIS
from annotator.workflows.annotating import propose_links
from annotator.workspace.records import Settings
from tests.support.documents import do, tlink
from tests.support.marked import marked
from tests.support.toy_model import TextOrder

pytestmark = pytest.mark.slow

TIMELINE = preset("timeline")
THREE = "The dam [burst]. The town [flooded]. The school [closed]."
SIX = f"{THREE} The army [arrived]. The river [fell]. The shops [opened]."
NEWS = (
    "The tank [exploded] in {2019}, and the town [burned] after the alarm [failed]. The mayor [said] that the "
    "[explosion] had [shocked] her. The council will [meet] to [discuss] the [repairs]."
)


@dataclass
class Told:
    """It has each mention before the later ones and the date, unless `said` has a pair's probabilities."""

    said: dict = field(default_factory=dict)
    name: str = "told"

    def estimate(self, analysis, asked=(), *, choose=True):
        def turn(mention):
            return mention == "t0", analysis.document.positions[mention]

        pairs = dict.fromkeys(tuple(sorted(pair, key=turn)) for pair in asked)
        return [Estimate(*pair, self.said.get(pair, {"BEFORE": 0.8}), "a cue", False) for pair in pairs]


@cache
def analysed(text, **options):
    return Analysis(marked(text, **options))


class Work:
    def __init__(self, text, model=None, scheme=TIMELINE, **options):
        analysis, self.settings = analysed(text, **options), Settings(base=scheme)
        self.prediction = predict(model or Told(), analysis, self.settings.scheme)
        self.draft = Draft(analysis.document)
        self.review = Review(self.draft, self.settings, self.prediction)

    def do(self, what, **given):
        do(self.draft, what, **given)
        self.review = Review(self.draft, self.settings, self.prediction, self.review)

    def take_off(self, event):
        document = self.draft.document
        span = replace(document.markables[event], attributes={AXIS: "hypothetical"})
        self.draft = Draft(replace(document, markables={**document.markables, event: span}))
        self.review = Review(self.draft, self.settings, self.prediction)

    @property
    def asked(self):
        return {" ".join(pair) for pair in self.review.proposals}

    def on(self, first, second):
        return self.review.proposals[pair_of(first, second)]

    def is_connected(self):
        graph, document = self.review.graph, self.review.document
        joined = nx.Graph([*self.review.proposals, *(graph.links[key].pair for key in graph.claims)])
        joined.add_edges_from((fact.source, fact.target) for fact in graph.facts)
        events = {key for key in document.mentions if key.startswith("ei")} - document.off_timeline
        return any(events <= part for part in nx.connected_components(joined))


def test_sentences_are_linked_and_only_the_link_to_the_date_that_implies_the_others_is_proposed():
    work = Work(THREE)
    assert work.asked == {"ei1 ei2", "ei2 ei3", "ei3 t0"}
    assert work.on("ei1", "ei2").reason == "this places “flooded” against an earlier sentence"
    assert work.on("ei3", "t0").reason == "nothing else places “closed” against the document's date; a cue"
    assert work.on("ei1", "ei2").link.confidence == 0.8


def test_a_link_to_the_date_comes_back_when_its_premise_is_rejected_and_goes_when_that_is_undone():
    work = Work(THREE)
    work.do("ei3 NO_RELATION t0")
    assert work.asked == {"ei1 ei2", "ei2 ei3", "ei2 t0"}
    work.do(Action.UNDO)
    assert work.asked == {"ei1 ei2", "ei2 ei3", "ei3 t0"}


def test_the_values_of_times_imply_a_link_to_the_date_only_where_they_count():
    model = Told({("ei1", "t1"): {"IS_INCLUDED": 0.9}})
    work = Work("The dam [burst] in {2019}.", model)
    assert work.asked == {"ei1 t1"}
    assert work.on("ei1", "t1").reason.startswith("this anchors “burst” to its time")
    graph = TemporalGraph(work.draft.document, replace(TIMELINE, dates=False))
    assert {proposal.link.pair for proposal in propose_links(graph, model)} == {("ei1", "t1"), ("ei1", "t0")}


def test_an_events_own_time_outweighs_a_surer_guess_that_contradicts_it():
    model = Told({("ei1", "t1"): {"IS_INCLUDED": 0.6}, ("ei1", "t0"): {"BEFORE": 0.95}})
    work = Work("The dam would have [opened] in {2030}.", model)
    assert work.asked == {"ei1 t1"}


def test_of_simultaneous_events_the_surest_link_to_the_date_stays():
    same = {pair: {"SIMULTANEOUS": 0.7} for pair in combinations(("ei1", "ei2", "ei3"), 2)}
    work = Work(THREE, Told(same | {("ei2", "t0"): {"BEFORE": 0.95}}))
    assert work.asked == {"ei1 ei2", "ei2 ei3", "ei2 t0"}


@pytest.mark.parametrize("answer", ["NO_RELATION", "CANNOT_TELL"])
def test_after_an_answer_that_places_nothing_another_way_is_proposed(answer):
    work = Work(THREE)
    work.do(f"ei2 {answer} ei3")
    assert work.on("ei1", "ei3").reason == "this is another way to place “closed”"
    assert work.is_connected()


def test_an_event_that_cannot_be_placed_is_tried_a_few_times_and_against_the_date():
    work, tried = Work(SIX), []
    while work.review.questions:
        link = work.review.questions[0].link
        tried += [link.pair] if "ei4" in link.pair else []
        work.do(f"{link.source} {'CANNOT_TELL' if 'ei4' in link.pair else link.relation} {link.target}")
    assert MOST_TRIES <= len(tried) <= MOST_TRIES + 1
    assert ("ei4", "t0") in tried
    closure = work.review.graph.closure
    assert all(
        closure.relation(*pair).bit_count() == 1
        for pair in combinations(("ei1", "ei2", "ei3", "ei5", "ei6"), 2)
    )


def test_a_pair_that_the_links_settle_is_not_asked_even_if_the_file_proposes_it():
    work = Work(THREE, tail=tlink("ei2 BEFORE ei3", 1, ' origin="tlinker:proposed"'))
    assert work.on("ei2", "ei3").reason == "proposed in the imported file"
    work.do("ei2 BEFORE t0")
    work.do("ei3 AFTER t0")
    assert work.asked == {"ei1 ei2"}


def test_events_off_the_timeline_are_not_asked_about_and_the_rest_are_joined_across_them():
    work = Work(SIX, dated=False)
    for event in ("ei2", "ei3", "ei4"):
        work.take_off(event)
    assert work.asked == {"ei1 ei5", "ei5 ei6"}
    assert work.on("ei1", "ei5").reason == "nothing else connects “burst” to the rest"


def test_a_repeat_is_proposed_as_identity_at_the_precision_of_the_rule():
    work = Work("The tank [exploded]. The town [burned]. The [explosion] was loud.")
    proposal = work.on("ei1", "ei3")
    assert (proposal.link.relation, proposal.link.confidence) == ("IDENTITY", PRECISION)
    assert proposal.reason == "“explosion” seems to mention the event “exploded” again"


def test_a_repeat_that_the_links_rule_out_is_not_proposed_as_one():
    work = Work("The tank [exploded]. The [explosion] was loud.")
    work.do("ei1 INCLUDES t0")
    work.do("ei2 IS_INCLUDED t0")
    assert work.asked == set()


def test_other_events_are_at_most_simultaneous():
    work = Work(THREE, Told({("ei1", "ei2"): {"IDENTITY": 0.6, "SIMULTANEOUS": 0.1, "BEFORE": 0.3}}))
    link = work.on("ei1", "ei2").link
    assert (link.relation, link.confidence) == ("SIMULTANEOUS", pytest.approx(0.7))


def test_a_fallback_waits_until_links_and_not_only_proposals_rule_out_the_likeliest_relation():
    said = {("ei1", "t0"): {"INCLUDES": 0.9}, ("ei1", "ei2"): {"AFTER": 0.7, "INCLUDES": 0.3}}
    work = Work("The dam [leaks]. The town [floods].", Told(said | {("ei2", "t0"): {"INCLUDES": 0.9}}))
    assert work.asked == {"ei1 t0", "ei2 t0"}
    work.do("ei1 INCLUDES t0")
    work.do("ei2 INCLUDES t0")
    link = work.on("ei1", "ei2").link
    assert (link.relation, link.confidence) == ("INCLUDES", 0.3)


def test_a_scheme_with_its_own_labels_is_placed_in_those():
    scheme = read_scheme('extends = "matres"\n[pairs]\nchoose = "timeline"\n', "mine.toml")
    work = Work(THREE, Told({("ei1", "ei2"): {"VAGUE": 0.6, "BEFORE": 0.4}}), scheme)
    assert work.asked == {"ei1 ei2", "ei2 ei3", "ei3 t0"}
    link = work.on("ei1", "ei2").link
    assert (link.relation, link.confidence) == (scheme.label_named("BEFORE"), 0.4)
    work.do(f"ei2 {scheme.vague} ei3")
    assert "ei1 ei3" in work.asked


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("model", ["linear", "markers", "toy"])
def test_any_model_connects_every_event(model, dated):
    work = Work(NEWS, TextOrder("toy", 0.8) if model == "toy" else load_estimator(model), dated=dated)
    assert work.is_connected()
    assert all(proposal.reason for proposal in work.review.proposals.values())


@pytest.mark.parametrize("text", ["Nothing here.", "It was {2019}."])
def test_a_document_without_events_has_no_questions(text):
    assert Work(text).review.questions == []


LABELS = st.sampled_from(["BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", "IBEFORE", "BEGINS"])


@settings(max_examples=60, deadline=None)
@given(st.data())
def test_whatever_is_answered_proposals_fit_connect_and_hold_no_implied_link_to_the_date(data):
    mentions = [*list(analysed(NEWS).document.mentions)[1:], "t0"]
    said = {pair: {data.draw(LABELS): 0.3, data.draw(LABELS): 0.6} for pair in combinations(mentions, 2)}
    work, all_placed = Work(NEWS, Told(said)), True
    while work.review.questions:
        graph, links = work.review.graph, [proposal.link for proposal in work.review.proposals.values()]
        Closure([*graph.trusted, *map(graph.constraint, links)])
        assert work.is_connected() or not all_placed
        for link in links:
            assert graph.closure.relation(*link.pair).bit_count() > 1
            if "t0" in link.pair:
                others = (graph.constraint(other) for other in links if other is not link)
                assert not Closure([*graph.trusted, *others]).implies(graph.constraint(link))
        link = data.draw(st.sampled_from(links))
        answer = data.draw(st.sampled_from([link.relation, link.relation, "CANNOT_TELL"]))
        all_placed &= answer != "CANNOT_TELL"
        work.do(f"{link.source} {answer} {link.target}")
