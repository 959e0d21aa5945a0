"""The timeline scheme with a model that has learned to order any pair, and to tell which mentions are one event."""

from dataclasses import dataclass, field
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.algebra.closure import Closure
from annotator.proposals.repeats import PRECISION
from annotator.relations.adjustment import Adjustment, RoundEstimator
from annotator.relations.estimates import orders_any_pair, sameness
from tests.proposals.test_placing import LABELS, NEWS, SIX, THREE, Told, Work, analysed

pytestmark = pytest.mark.slow

UNSURE = {"BEFORE": 0.2, "VAGUE": 0.8}
SAID = "The mayor [said] so."


@dataclass
class Reader(Told):
    """It is `Told`, but says that its probabilities hold at any distance, and has the chances of being `same`."""

    same: dict = field(default_factory=dict)
    orders_any_pair: bool = True

    def sameness(self, analysis, pairs):
        return [self.same.get(pair, 0.0) for pair in pairs]


def identities(work):
    links = (proposal.link for proposal in work.review.proposals.values())
    return {" ".join(link.pair): link.confidence for link in links if link.relation == "IDENTITY"}


def test_sure_links_that_follow_from_others_are_not_asked():
    assert Work(SIX, Reader()).asked == {"ei1 ei2", "ei2 ei3", "ei3 ei4", "ei4 ei5", "ei5 ei6", "ei6 t0"}


def test_an_event_is_placed_by_the_partners_that_the_model_is_sure_of():
    work = Work(THREE, Reader({("ei2", "ei3"): UNSURE}), dated=False)
    assert work.asked == {"ei1 ei2", "ei1 ei3"}
    assert work.on("ei1", "ei3").reason == "this places “closed” against an earlier sentence; a cue"


def test_of_links_that_cannot_all_hold_the_least_sure_is_left_out():
    work = Work(THREE, Reader({("ei1", "ei3"): {"AFTER": 0.9}, ("ei2", "ei3"): {"BEFORE": 0.6}}), dated=False)
    assert work.asked == {"ei1 ei2", "ei1 ei3"}


def test_an_event_that_the_model_cannot_place_gets_its_least_doubtful_link():
    said = {("ei1", "ei3"): {"AFTER": 0.25, "VAGUE": 0.75}, ("ei2", "ei3"): UNSURE}
    work = Work(THREE, Reader(said), dated=False)
    assert work.asked == {"ei1 ei2", "ei1 ei3"}
    assert work.on("ei1", "ei3").link.confidence == 0.25


def test_after_cannot_tell_the_next_surest_partner_is_proposed():
    work = Work(SIX, Reader({("ei3", "ei6"): {"BEFORE": 0.9}}), dated=False)
    work.do("ei5 CANNOT_TELL ei6")
    assert work.on("ei3", "ei6").reason.startswith("this is another way to place “opened”")


def test_a_main_events_link_to_the_date_comes_back_when_its_premise_is_rejected():
    work = Work(THREE, Reader())
    work.do("ei3 NO_RELATION t0")
    assert "ei2 t0" in work.asked


def test_an_events_own_time_outweighs_surer_guesses():
    said = {("ei1", "t1"): {"IS_INCLUDED": 0.5}, ("ei2", "t2"): {"IS_INCLUDED": 0.5}}
    work = Work("The dam [burst] in {2021}. The town [flooded] in {2019}.", Reader(said), dated=False)
    assert work.asked == {"ei1 t1", "ei2 t2"}


def test_only_news_sets_an_event_against_the_date_of_another_sentence():
    said = {("ei1", "t1"): {"IS_INCLUDED": 0.9}, ("t1", "ei2"): {"INCLUDES": 0.9}}
    for verb, is_asked in (("said", True), ("left", False)):
        work = Work(f"The dam [burst] in {{2019}}. The mayor [{verb}].", Reader(said), dated=False)
        assert ("ei2 t1" in work.asked) is is_asked


def test_a_repeat_in_other_words_is_proposed_at_the_models_confidence():
    model = Reader({("ei1", "ei3"): {"SIMULTANEOUS": 0.4}}, same={("ei1", "ei3"): 0.7})
    work = Work("The tank [exploded]. The town [burned]. The [blast] was loud.", model)
    assert identities(work) == {"ei1 ei3": 0.7}
    assert work.on("ei1", "ei3").reason == "“blast” seems to mention the event “exploded” again"


@pytest.mark.parametrize("orders", [True, False])
@pytest.mark.parametrize(("chance", "found"), [(0.05, {}), (0.5, {"ei1 ei2": 0.8})])
def test_the_rule_strengthens_the_models_belief_in_a_repeat_but_cannot_overrule_it(chance, found, orders):
    model = Reader(same={("ei1", "ei2"): chance}, orders_any_pair=orders)
    assert identities(Work("The tank [exploded]. The [explosion] was loud.", model)) == found


def test_a_model_that_has_not_learned_repeats_keeps_the_rule():
    model = Reader()
    model.sameness = lambda *_: None
    assert identities(Work("The tank [exploded]. The [explosion] was loud.", model)) == {"ei1 ei2": PRECISION}


@pytest.mark.parametrize(
    "text",
    [
        "The mayor [said] that it was safe. The mayor [said] that it was cheap.",
        "The [battle] of Leeds was short. The [battle] of York was long.",
        "The [explosion] broke windows. Another [explosion] broke doors.",
        "The bridge [closed] in {2019}. The bridge [closed] in {2021}.",
    ],
)
def test_remarks_and_events_with_other_names_or_dates_are_not_repeats_whatever_the_model_says(text):
    assert identities(Work(text, Reader(same={("ei1", "ei2"): 0.99}))) == {}


def test_a_repeat_lies_far_back_only_in_news():
    text, model = (
        f"The [attack] was short. {THREE} The [attack] was over.",
        Reader(same={("ei1", "ei5"): 0.9}),
    )
    assert identities(Work(text, model)) == {}
    assert list(identities(Work(f"{text} {SAID}", model))) == ["ei1 ei5"]


def test_a_round_orders_pairs_and_finds_repeats_as_its_start_does():
    later = RoundEstimator(Reader(same={("ei1", "ei2"): 0.6}), Adjustment({}, {}, {}, frozenset()), "round-1")
    assert orders_any_pair(later) and sameness(later, analysed(THREE), [("ei1", "ei2")]) == [0.6]


@pytest.mark.parametrize("text", ["Nothing here.", "It was {2019}."])
def test_a_document_without_events_has_no_questions(text):
    assert Work(text, Reader()).review.questions == []


@settings(max_examples=40, deadline=None)
@given(st.data())
def test_whatever_is_answered_proposals_fit_and_connect(data):
    mentions, chances = [*list(analysed(NEWS).document.mentions)[1:], "t0"], st.sampled_from([0.2, 0.4, 0.7])
    work = Work(
        NEWS, Reader({pair: {data.draw(LABELS): data.draw(chances)} for pair in combinations(mentions, 2)})
    )
    while work.review.questions:
        graph, links = work.review.graph, [proposal.link for proposal in work.review.proposals.values()]
        Closure([*graph.trusted, *map(graph.constraint, links)])
        assert work.is_connected()
        link = data.draw(st.sampled_from(links))
        work.do(f"{link.source} {link.relation} {link.target}")
