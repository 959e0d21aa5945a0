import pytest

from annotator.proposals.decoding import decode, rank
from annotator.proposals.evaluation import evaluate
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import read_corrections
from annotator.relations.round_training import train_round
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Origin
from annotator.timeml.scheme import LINKS_ONLY, Scheme
from tests.support.rounds import links, report


@pytest.fixture(scope="module")
def analyses():
    return [Analysis(report(number)) for number in range(25)]


def taught(analyses, given, start="linear"):
    return train_round(
        load_estimator(start), [read_corrections(analysis, given, LINKS_ONLY) for analysis in analyses]
    )


def view(model, analysis, source, target):
    (estimate,) = (
        found
        for found in model.estimate(analysis, [(source, target)])
        if (found.source, found.target) == (source, target)
    )
    return estimate


def likeliest(estimate):
    return max(estimate.probabilities, key=estimate.probabilities.get)


def answers(analysis, given):
    found = read_corrections(analysis, given, LINKS_ONLY).answers
    return {(a.id, b.id): answer.label for (a, b), answer in found.items()}


@pytest.mark.parametrize(
    "claim", ["ei2 IBEFORE t0", "ei1 DURING t1", "ei1 BEGINS t1", "ei2 allen:overlaps ei1"]
)
@pytest.mark.parametrize("start", ["linear", "markers"])
def test_a_convention_is_learned_though_its_relation_is_rare_or_goes_against_a_signal(analyses, claim, start):
    source, relation, target = claim.split()
    assert likeliest(view(load_estimator("linear"), analyses[-1], source, target)) != relation
    learned = view(taught(analyses[:-1], links(claim), start), analyses[-1], source, target)
    assert (likeliest(learned), learned.chosen) == (relation, True)


def test_one_odd_document_does_not_overturn_the_model(analyses):
    model = taught(analyses[:1], links("ei2 AFTER t0", "ei1 AFTER t0"))
    assert likeliest(view(model, analyses[-1], "ei1", "t0")) == "BEFORE"


@pytest.mark.parametrize("rejected", ["ei2 NO_RELATION ei1", "ei1 CANNOT_TELL t1"])
def test_rejections_stop_such_pairs_being_proposed(analyses, rejected):
    source, _, target = rejected.split()
    assert view(load_estimator("linear"), analyses[-1], source, target).chosen
    model = taught(analyses[:-1], links(rejected, "ei2 BEFORE t0"))
    assert not view(model, analyses[-1], source, target).chosen


def test_proposals_that_nobody_answered_go_on_being_made(analyses):
    model = taught(analyses[:-1], links("ei2 BEFORE t0"))
    assert view(model, analyses[-1], "ei2", "ei1").chosen


def test_only_asserted_links_outside_conflicts_are_answers(analyses):
    given = {
        **links("ei1 BEFORE ei2", "ei2 BEFORE t0", "t0 BEFORE ei1", "t0 AFTER t1", origin=Origin.FILE),
        **links("ei1 IS_INCLUDED t1", origin=Origin.PROPOSED),
        **links("t1 BEFORE ei2", origin=Origin.INFERRED),
    }
    assert answers(analyses[0], given) == {("t1", "t0"): "BEFORE"}
    assert answers(analyses[0], links("ei1 VAGUE t0", "ei2 NONE t0")) == {("ei1", "t0"): None}


def test_links_accepted_in_bulk_teach_less_and_judge_nothing(analyses):
    chances = [
        view(taught(analyses[:1], given), analyses[-1], "ei2", "t0").probabilities["AFTER"]
        for given in (
            links("ei1 BEFORE t1"),
            links("ei2 AFTER t0", origin=Origin.BULK),
            links("ei2 AFTER t0"),
        )
    ]
    assert chances[0] < chances[1] < chances[2]
    bulk = read_corrections(analyses[0], links("ei2 AFTER t0", origin=Origin.BULK), LINKS_ONLY)
    assert evaluate(load_estimator("linear"), [bulk]).accuracy is None


def test_a_coarse_answer_teaches_the_relations_that_it_covers(analyses):
    model = taught(analyses[:-1], links("ei2 bruce:after t0"))
    assert likeliest(view(model, analyses[-1], "ei2", "t0")) in ("AFTER", "IAFTER")


def test_a_learned_during_is_decoded_as_the_project_reads_it(analyses):
    model, unseen = taught(analyses[:-1], links("ei1 DURING t1")), analyses[-1]
    graph = TemporalGraph(unseen.document, Scheme(dates=False, during_as_inclusion=True))
    decoding = decode(graph, rank(model.estimate(unseen), graph.scheme), "")
    assert decoding.closure.relation("ei1", "t1") == graph.meanings["IS_INCLUDED"]


def test_marks_count_choices_and_relations(analyses):
    corrected = [read_corrections(analyses[0], links("ei1 BEGINS t1", "ei2 NO_RELATION ei1"), LINKS_ONLY)]
    evaluation = evaluate(load_estimator("linear"), corrected)
    assert (evaluation.pairs, evaluation.pairs_right, evaluation.relations, evaluation.relations_right) == (
        2,
        1,
        1,
        0,
    )
    assert evaluation.confusion == {"BEGINS": {"IS_INCLUDED": 1}}
    assert evaluate(load_estimator("markers"), corrected).confusion == {"BEGINS": {"(none)": 1}}
