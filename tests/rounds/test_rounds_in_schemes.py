import time
from dataclasses import replace

import pytest

from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.formats.schemes import preset, read_scheme
from annotator.proposals.evaluation import evaluate
from annotator.proposals.prediction import predict
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import fitting_labels, read_corrections
from annotator.relations.round_training import train_round
from annotator.rounds.jobs import Launcher
from annotator.rounds.overview import effort_by_round
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import TIMEML
from annotator.timeml.links import Origin
from annotator.timeml.markables import AXIS
from annotator.timeml.retagging import with_markables
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Workspace
from tests.support.documents import ask, store
from tests.support.rounds import links, report, write_corpus

pytestmark = pytest.mark.slow

MATRES, DENSE = preset("matres"), preset("dense")
LISTED_TIMEML = read_scheme('extends = "timeml"\n[pairs]\nsentences = 1\n', "listed.toml")


@pytest.fixture(scope="module")
def analyses():
    return [Analysis(report(number)) for number in range(41)]


def stored(scheme, claim):
    source, name, target = claim.split()
    return f"{source} {scheme.label_named(name) or name} {target}"


def corrections(analysis, scheme, *claims, **options):
    return read_corrections(analysis, links(*(stored(scheme, claim) for claim in claims), **options), scheme)


def proposed(model, analysis, scheme, source, target):
    (opinion,) = predict(model, analysis, scheme, [(source, target)], choose=False).ranked
    assert opinion.estimate.source == source
    return opinion.options[0].label


def test_an_answer_allows_the_models_labels_that_fall_within_it():
    def fitting(scheme, name):
        return set(fitting_labels(scheme.label_named(name), list(TIMEML), scheme))

    assert fitting(MATRES, "BEFORE") == {"BEFORE", "IBEFORE", "INCLUDES", "ENDED_BY"}
    assert fitting(DENSE, "BEFORE") == {"BEFORE", "IBEFORE"}
    assert fitting(DENSE, "SIMULTANEOUS") == {"SIMULTANEOUS", "IDENTITY", "DURING", "DURING_INV"}
    assert fitting(MATRES, "VAGUE") == fitting(preset("tempeval"), "BEFORE-OR-OVERLAP") == set()


@pytest.mark.parametrize("start", ["linear", "markers"])
@pytest.mark.parametrize(
    ("scheme", "claim"),
    [
        (MATRES, "ei2 EQUAL ei1"),
        (MATRES, "ei2 VAGUE ei1"),
        (DENSE, "ei2 VAGUE t0"),
        (DENSE, "ei1 INCLUDES t1"),
        (preset("tempeval"), "ei2 OVERLAP-OR-AFTER t0"),
        (preset("thyme"), "ei1 BEGINS-ON t1"),
        (preset("thyme"), "ei2 OVERLAP ei1"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_any_of_a_schemes_labels_can_be_learned(analyses, start, scheme, claim):
    (*taught, new), (source, label, target) = analyses, stored(scheme, claim).split()
    model = load_estimator(start)
    if start == "linear":
        assert proposed(model, new, scheme, source, target) != label
    model = train_round(model, [corrections(analysis, scheme, claim) for analysis in taught])
    assert proposed(model, new, scheme, source, target) == label
    assert bool(model.adjustment.choosers) is not scheme.pairs.lists
    evaluation = evaluate(model, [corrections(new, scheme, claim)])
    assert (evaluation.relations, evaluation.relations_right) == (1, 1)
    assert evaluation.confusion.keys() <= {choice.name for choice in scheme.choices}


def test_a_label_that_a_round_brought_in_is_not_proposed_under_timeml(analyses):
    *taught, new = analyses
    model = train_round(load_estimator("linear"), [corrections(own, DENSE, "ei2 VAGUE t0") for own in taught])
    proposals = predict(model, new, LINKS_ONLY, [("ei2", "t0")], choose=False).propose(
        TemporalGraph(new.document, LINKS_ONLY)
    )
    assert [proposal.link.relation in TIMEML for proposal in proposals.proposals] == [True]


def test_cannot_tell_is_learned_where_timemls_labels_are_given_to_listed_pairs(analyses):
    *taught, new = (corrections(analysis, LISTED_TIMEML, "ei2 CANNOT_TELL t0") for analysis in analyses)
    evaluation = evaluate(train_round(load_estimator("linear"), taught), [new])
    assert evaluation.confusion == {"VAGUE": {"VAGUE": 1}}


def test_implied_and_unsayable_links_and_those_off_the_timeline_teach_nothing(analyses):
    given = links("ei1 IBEFORE ei2", "ei2 OVERLAP t0") | links("ei1 BEFORE t0", origin=Origin.INFERRED)
    read = read_corrections(analyses[0], given, MATRES)
    assert ([MATRES.name_of(answer.label) for answer in read.answers.values()], read.unsayable) == (
        ["AFTER"],
        1,
    )
    document = analyses[0].document
    negated = replace(
        document.markables["ei1"], attributes={**document.markables["ei1"].attributes, AXIS: "negated"}
    )
    off = Analysis(with_markables(document, {**document.markables, "ei1": negated}))
    assert not read_corrections(off, given, MATRES).answers


def test_the_trial_counts_the_listed_pairs_in_their_direction_and_no_choice_of_pairs(analyses):
    answered = corrections(analyses[0], MATRES, "ei2 BEFORE ei1", "ei1 EQUAL t1")
    evaluation = evaluate(load_estimator("linear"), [answered])
    assert (evaluation.pairs, evaluation.confusion, evaluation.accuracy) == (0, {"AFTER": {"BEFORE": 1}}, 0)


def test_the_apps_round_runs_under_the_workspaces_scheme(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.update_scheme(lambda _: MATRES)
    given = links(stored(MATRES, "ei1 VAGUE ei2"), "ei1 OVERLAP t0")
    launcher = Launcher(workspace)
    launcher.launch([write_corpus(tmp_path / "corpus", range(40), given)])
    while (status := launcher.status()).stage:
        time.sleep(0.1)
    assert "no label in this scheme: 40 links" in status.notes[0]
    (made,) = Rounds(workspace).all()
    assert (made.evaluation.accuracy, made.rival_evaluation.accuracy) == (1, 0)
    assert (list(made.evaluation.confusion), workspace.settings().model) == (["VAGUE"], made.name)
    model = load_estimator(Rounds(workspace).locate(made.name))
    assert proposed(model, Analysis(report(99)), MATRES, "ei2", "ei1") == MATRES.vague


def test_acceptance_is_counted_in_the_schemes_labels(tmp_path):
    editor = Editor(Workspace(tmp_path / "workspace"))
    editor.workspace.update_scheme(lambda _: MATRES)
    before = MATRES.label_named("BEFORE")
    offers = (before, before), (MATRES.vague, "CANNOT_TELL"), (before, "CANNOT_TELL"), (MATRES.vague, before)
    for number, (offered, answer) in enumerate(offers):
        document = store(editor.workspace, report(number).content.decode(), f"report-{number}.tml")
        editor.submit(
            document, [ask(f"ei1 {answer} ei2", proposed=offered, model="linear"), ask(Action.FINISH)]
        )
    effort = effort_by_round(editor.workspace)[0]
    assert (effort.documents, effort.accepted, effort.corrections) == (4, 0.5, 0.5)
