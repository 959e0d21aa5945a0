"""A model's probabilities, read in a scheme's labels and on its pairs."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from annotator.correction.review import Review
from annotator.editing.draft import Draft
from annotator.formats.schemes import preset, read_scheme
from annotator.proposals.prediction import predict
from annotator.relations.estimates import USUAL, Estimate
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.markables import AXIS
from annotator.timeml.retagging import with_markables
from annotator.workspace.records import Settings
from tests.support.documents import parse, story

STARTS = read_scheme('extends = "matres"\n[pairs]\nevents = "all"\nsentences = 2\n', "ours.toml")


class Model:
    """It says the same of every pair, read from its later end, and thinks none worth a link."""

    name = "made-up"

    def __init__(self, chosen=(), **probabilities):
        self.chosen, self.probabilities = chosen, probabilities

    def estimate(self, analysis, asked=(), *, choose=True):
        pairs = [*asked, *(self.chosen if choose else ())]
        return [
            Estimate(max(pair), min(pair), self.probabilities, "its own", pair in self.chosen)
            for pair in pairs
        ]


def proposals(model, scheme, document):
    prediction = predict(model, SimpleNamespace(document=document), scheme)
    return {
        (proposal.link.source, proposal.link.target): (
            scheme.name_of(proposal.link.relation),
            pytest.approx(proposal.link.confidence),
            proposal.reason,
        )
        for proposal in prediction.propose(TemporalGraph(document, scheme)).proposals
    }


def test_every_listed_pair_gets_the_label_whose_relations_are_likeliest_together():
    found = proposals(Model(BEFORE=0.4, AFTER=0.25, IS_INCLUDED=0.3, BEGINS=0.05), STARTS, parse(story()))
    assert len(found) == 7 and found["ei1", "ei3"] == ("BEFORE", 0.55, USUAL)
    found = proposals(Model(AFTER=0.6, IS_INCLUDED=0.3, BEGINS=0.1), STARTS, parse(story()))
    assert found["ei1", "ei3"] == ("BEFORE", 0.9, "its own")


def test_a_pair_whose_likely_labels_are_all_ruled_out_still_gets_one_that_fits():
    asking = replace(STARTS, pairs=replace(STARTS.pairs, fill_implied=False))
    document = parse(story("ei1 BEGINS ei2", "ei2 SIMULTANEOUS ei3"))
    assert proposals(Model(AFTER=1.0), asking, document)["ei1", "ei3"][:2] == ("EQUAL", 0)
    assert ("ei1", "ei3") not in proposals(Model(AFTER=1.0), STARTS, document)


def test_a_relation_that_no_label_holds_is_proposed_as_vague():
    found = proposals(Model(**{"allen:overlaps": 0.7, "AFTER": 0.3}), preset("dense"), parse(story()))
    assert found["ei1", "ei2"][:2] == ("VAGUE", 0.7)


def test_where_the_model_chooses_it_proposes_the_narrowest_label_and_nothing_off_the_timeline():
    model, document = (
        Model([("ei1", "ei2"), ("ei3", "ei4")], INCLUDES=0.5, ENDED_BY=0.2, AFTER=0.3),
        parse(story()),
    )
    assert proposals(model, preset("thyme"), document)["ei2", "ei1"] == ("CONTAINS", 0.7, "its own")
    generic = replace(document.markables["ei1"], attributes={"eid": "e1", AXIS: "generic"})
    document = with_markables(document, {**document.markables, "ei1": generic})
    assert list(proposals(model, preset("thyme"), document)) == [("ei4", "ei3")]
    assert not any("ei1" in pair for pair in proposals(model, STARTS, document))


@pytest.mark.parametrize(("likely", "partner"), [("AFTER", "ei4"), ("BEFORE", "ei1")])
def test_the_pair_whose_likely_answer_settles_the_others_is_the_only_one_queued(likely, partner):
    scheme = read_scheme('extends = "matres"\n[pairs]\nevents = "all"\nsentences = "all"\n', "ours.toml")
    document = parse(story("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei4"))
    prediction = predict(Model(**{likely: 1.0}), SimpleNamespace(document=document), scheme)
    review = Review(Draft(document), Settings(base=scheme), prediction)
    assert [link.pair for link in review.open_proposals] == [(partner, "ei5")]
    assert review.progress.open == 4
