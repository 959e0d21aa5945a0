"""How a tuned model labels when it orders a whole timeline. Its heads are blank, so only the rules show."""

from dataclasses import replace

import pytest

from annotator.formats.schemes import preset
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import likeliest, orders_any_pair, sameness
from annotator.relations.narration import IN_ORDER, IN_ORDER_ODDS
from annotator.relations.neural import Blend
from tests.support.marked import marked
from tests.support.vectors import FakeReader, empty_store, fake_models

pytestmark = pytest.mark.slow


@pytest.fixture
def model(tmp_path, monkeypatch):
    empty_store(tmp_path, monkeypatch)
    return fake_models(FakeReader())[0]


def said(model, text, pair=("ei1", "ei2"), scheme="timeline"):
    (estimate,) = model.for_scheme(preset(scheme)).estimate(Analysis(marked(text)), [pair], choose=False)
    return estimate


def odds_of_order(estimate):
    return estimate.probabilities["BEFORE"] / estimate.probabilities["AFTER"]


def test_only_the_convention_of_timelines_orders_any_pair(model):
    assert orders_any_pair(model.for_scheme(preset("timeline")))
    assert not orders_any_pair(model.for_scheme(preset("matres"))) and not orders_any_pair(model)


def test_a_network_that_was_not_taught_repeats_has_no_opinion_on_them(model):
    assert sameness(model, Analysis(marked("It [burst]. It [burst].")), [("ei1", "ei2")]) is None


def test_an_event_and_its_own_time_are_labelled_as_in_timeml(model):
    text, pair = "The dam [burst] in {2019}.", ("ei1", "t1")
    own = said(model, text, pair).probabilities
    assert likeliest(own) == "IS_INCLUDED" and own == said(model, text, pair, "timeml").probabilities


def test_the_steps_of_a_narrative_are_likelier_to_be_in_the_order_of_the_text(model):
    estimate = said(model, "The dam [failed]. The town [flooded].")
    assert odds_of_order(estimate) == pytest.approx(IN_ORDER_ODDS) and estimate.reason == IN_ORDER


@pytest.mark.parametrize(
    "text",
    [
        "The dam [failed]. The town [flooded], the mayor [said].",
        "The dam [failed]. The town had [flooded].",
        "The dam [failed] in {2021}. The town [flooded] in {2019}.",
        "The dam [failed] and the town [flooded].",
    ],
    ids=["news", "past perfect", "dated", "one sentence"],
)
def test_elsewhere_the_order_of_the_text_adds_nothing(model, text):
    estimate = said(model, text)
    assert odds_of_order(estimate) == pytest.approx(1) and estimate.reason != IN_ORDER


def test_mixing_in_an_output_without_vague_does_not_make_a_pair_vaguer(model):
    mixed = replace(model, blend=Blend(powers={"timeline": {"timeline": 0.3, "files": 0.5}}))
    text = "The dam [leaks]. The town [floods]."
    assert said(mixed, text).probabilities == pytest.approx(said(model, text).probabilities)
