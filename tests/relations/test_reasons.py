"""A reason speaks for the relation that is proposed, in words."""

import re

import pytest

import annotator
from annotator.markers.mapping import RELATIONS
from annotator.proposals.decoding import decode, rank
from annotator.proposals.registry import load_estimator
from annotator.relations.adjustment import Adjustment, RoundEstimator
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import USUAL, Estimate
from annotator.relations.reasons import explain
from annotator.resources import SAMPLE_CORPUS
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS
from annotator.timeml.scheme import LINKS_ONLY, Scheme
from tests.support.documents import parse, story

CODES = re.compile(r"[A-Z]{4,}|_|ing-form|en-form")


@pytest.fixture(scope="module")
def nodes():
    return Analysis(parse(story())).nodes


@pytest.mark.parametrize(
    ("feature", "target", "fits", "contradicts", "words"),
    [
        ("marker=before|0.2", "ei2", "BEFORE", "SIMULTANEOUS", "reads like “opened before flooded”"),
        ("2 opener=after", "ei2", "AFTER", "BEFORE", "the text says “after … flooded”"),
        ("near signal 1=after", "ei2", "BEFORE", "AFTER", "the text says “after … opened”"),
        ("2 opener=in", "ei2", "IS_INCLUDED", "AFTER", "“flooded” comes with “in”"),
        ("2 adverb=later", "ei2", "BEFORE", "AFTER", "“flooded” comes with “later”"),
        ("calendar=before", "ei2", "BEFORE", "INCLUDES", "their dates compare that way"),
        ("calendar=equals", "ei2", "SIMULTANEOUS", "AFTER", "their dates are the same"),
        ("same=word VV", "ei2", "IDENTITY", "BEFORE", "the same word is used twice"),
        ("forms=past|future", "ei2", "BEFORE", "AFTER", "“opened” is past, “flooded” is future"),
        ("1 anchor=before", "t0", "BEFORE", "INCLUDES", "“opened” is dated earlier than the document"),
        ("1 form=future perfect", "t0", "AFTER", "BEFORE", "“opened” is future perfect"),
    ],
)
def test_a_cue_is_given_only_for_a_relation_that_it_supports(
    nodes, feature, target, fits, contradicts, words
):
    evidence = [(feature, 2.0), ("1 lemma=open", 0.1)]
    assert explain(evidence, nodes["ei1"], fits, nodes[target]) == words
    assert explain(evidence, nodes["ei1"], contradicts, nodes[target]) == "usual for “opened”"


@pytest.mark.slow
@pytest.mark.parametrize("model", ["linear", "markers"])
def test_no_reason_in_the_sample_corpus_names_a_marker_of_another_relation_or_a_code(model):
    guessed = 0
    for document in map(annotator.read, sorted(SAMPLE_CORPUS.rglob("*.tml"))):
        ranked = rank(load_estimator(model).estimate(Analysis(document)))
        for proposal in decode(TemporalGraph(document, LINKS_ONLY, {}), ranked, model).proposals:
            assert not CODES.search(re.sub("“.*?”", "", proposal.reason))
            if found := re.fullmatch(rf"reads like “.* ({'|'.join(RELATIONS)}) .*”", proposal.reason):
                guessed += 1
                assert MEANINGS[proposal.link.relation] in map(MEANINGS.get, RELATIONS[found[1]])
    assert guessed


def reason_for(probabilities, *claims, reading=LINKS_ONLY):
    ranked = rank([Estimate("ei1", "ei2", probabilities, "the model's own", chosen=True)], reading)
    (proposal,) = decode(TemporalGraph(parse(story(*claims)), LINKS_ONLY), ranked, "test").proposals
    return proposal.link.relation, proposal.reason


def test_a_fallback_says_in_words_what_was_likelier():
    assert reason_for({"IS_INCLUDED": 0.6, "BEFORE": 0.4}, "ei1 BEGINS ei3", "ei2 ENDS ei3") == (
        "BEFORE",
        "the likelier reading, that “opened” is included in “flooded”, would contradict other links or proposals",
    )


def test_a_fallback_does_not_name_a_relation_that_a_coarser_algebra_words_like_its_own():
    assert reason_for({"IS_INCLUDED": 0.6, "BEGINS": 0.4}, "ei1 BEGINS ei3", "ei2 BEGINS ei3") == (
        "BEGINS",
        "a close relation was likelier, but would contradict other links or proposals",
    )


def test_a_reason_is_not_carried_over_to_a_label_that_another_reading_of_during_puts_first():
    chances = {"BEFORE": 0.4, "DURING": 0.25, "IS_INCLUDED": 0.35}
    assert reason_for(chances) == ("BEFORE", "the model's own")
    assert reason_for(chances, reading=Scheme(dates=False, during_as_inclusion=True)) == (
        "IS_INCLUDED",
        USUAL,
    )


def test_a_signal_that_people_read_in_their_own_way_is_said_to_be():
    document = annotator.read(SAMPLE_CORPUS / "timebank" / "ferry-strike.tml")
    ids = {mention.text: key for key, mention in document.mentions.items()}
    linear = load_estimator("linear")
    taught = RoundEstimator(linear, Adjustment({}, {}, {"before": ["INCLUDES"]}, frozenset()), "round")
    usual, reread = (
        model.estimate(Analysis(document), [(ids["negotiated"], ids["offered"])], choose=False)[0].reason
        for model in (linear, taught)
    )
    assert usual == "the text says “before … offered”"
    assert reread == f"{usual}, which earlier corrections have read this way"
