"""One contract for every link model and every tagger: the shipped ones, a toy, and rounds on top of them."""

import shutil
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

import annotator
from annotator.errors import ModelError
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.writer import write_document
from annotator.learning.folders import ModelFolder
from annotator.learning.shipped import shipped_models
from annotator.proposals.evaluation import evaluate
from annotator.proposals.registry import load_estimator
from annotator.relations.adjustment import AdoptedStart, as_start
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import read_corrections
from annotator.relations.estimates import Estimate, likeliest
from annotator.relations.round_training import train_round
from annotator.resources import SAMPLE_CORPUS
from annotator.rounds.retraining import retrain
from annotator.tagging.adjustment import AdoptedTagger
from annotator.tagging.registry import load_tagger
from annotator.tagging.words import parse_body
from annotator.timeml.attributes import CHOICES, attribute_problem
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link, Origin, pair_of
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.retagging import add_markables
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows import annotating
from annotator.workspace.store import Workspace
from tests.support import toy_model
from tests.support.rounds import links, report, write_corpus
from tests.support.tagging import tagged, untagged
from tests.support.toys import install_toys

pytestmark = pytest.mark.slow

NEWS = "The mayor said on Monday that two bridges collapsed. Crews called off the search, with nobody aboard."


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield install_toys(tmp_path_factory.mktemp("toys"), monkeypatch)


@pytest.fixture(
    scope="module",
    params=[
        *shipped_models(),
        "toy",
        "round on compact",
        "round on linear",
        "round on markers",
        "round on toy",
    ],
)
def name(request, toy, tmp_path_factory):
    """What `--model` takes."""
    start = request.param.removeprefix("round on ").replace("toy", str(toy))
    if not request.param.startswith("round on "):
        return start
    folder = tmp_path_factory.mktemp("round")
    retrain(
        Workspace(folder), [write_corpus(folder / "corpus", range(8), links("ei1 BEGINS ei2"))], start=start
    )
    return str(folder / "rounds" / "round-1")


@pytest.fixture
def estimator(name, request):
    if name == "encoder":
        request.getfixturevalue("_extra")
    return load_estimator(name)


@pytest.fixture
def tagger(name, estimator):
    return load_tagger(name)


@pytest.fixture(scope="module")
def analysis():
    return Analysis(annotator.read(SAMPLE_CORPUS / "timebank" / "dairy-takeover.tml"))


@pytest.fixture(scope="module")
def reports():
    return [Analysis(report(number)) for number in range(25)]


def by_pair(estimates):
    found = {pair_of(estimate.source, estimate.target): estimate for estimate in estimates}
    assert len(found) == len(estimates)
    return found


def claims(estimates):
    made = (Link(said.source, likeliest(said.probabilities), said.target) for said in estimates)
    return {link.seen_from(link.pair[0]) for link in made}


def test_a_link_model_chooses_pairs_with_probabilities_and_reasons(estimator, name, analysis):
    estimates = estimator.estimate(analysis)
    assert estimator.name == Path(name).name
    assert by_pair(estimates) and estimates == estimator.estimate(analysis)
    for estimate in estimates:
        assert estimate.chosen and estimate.reason and estimate.source != estimate.target
        assert {estimate.source, estimate.target} <= analysis.nodes.keys()
        assert estimate.probabilities.keys() <= MEANINGS.keys() and min(estimate.probabilities.values()) >= 0
        assert sum(estimate.probabilities.values()) == pytest.approx(1)


def test_a_link_model_answers_what_it_is_asked_from_either_end(estimator, analysis):
    events = [node.id for node in analysis.nodes.values() if node.is_event]
    asked = list(combinations(events[:6], 2))
    alone = by_pair(estimator.estimate(analysis, [*asked, (events[0], "missing")], choose=False))
    assert alone.keys() == {pair_of(*pair) for pair in asked}
    assert alone == by_pair(estimator.estimate(analysis, [pair[::-1] for pair in asked], choose=False))
    together = by_pair(estimator.estimate(analysis, asked))
    assert {pair for pair in together if together[pair].chosen} == by_pair(
        estimator.estimate(analysis)
    ).keys()
    for pair, estimate in alone.items():
        assert together[pair].probabilities == pytest.approx(estimate.probabilities, abs=1e-4)


def test_a_link_model_says_nothing_of_an_empty_document(estimator):
    assert estimator.estimate(Analysis(read_document(b"<TimeML><TEXT></TEXT></TimeML>", "empty.tml"))) == []


def test_a_link_model_is_evaluated_as_its_estimates_alone_would_be(estimator, analysis):
    corrected = [read_corrections(analysis, analysis.document.links, LINKS_ONLY)]
    bare = SimpleNamespace(name="bare", estimate=estimator.estimate)
    assert evaluate(estimator, corrected) == evaluate(bare, corrected)


def test_a_round_on_a_link_model_learns_labels_new_pairs_and_rejections(estimator, reports):
    given = links("ei2 IBEFORE t0", "ei1 NO_RELATION ei2", "ei1 ENDS t1")
    model = train_round(estimator, [read_corrections(taught, given, LINKS_ONLY) for taught in reports[:-1]])
    said = claims(model.estimate(reports[-1]))
    assert {Link("ei2", "IBEFORE", "t0"), Link("ei1", "ENDS", "t1")} <= said
    assert ("ei1", "ei2") not in {link.pair for link in said}


def test_an_adopted_link_model_proposes_what_it_did(estimator, analysis):
    assert claims(AdoptedStart(estimator, "adopted").estimate(analysis)) == claims(
        estimator.estimate(analysis)
    )


def test_an_adopted_model_keeps_its_far_pairs_and_reasons_and_shares_out_coarse_labels(analysis):
    first, *_, last = (node.id for node in analysis.nodes.values() if node.is_event)
    said = [Estimate(last, first, {"AFTER": 0.6, "bruce:before": 0.4}, "my own", chosen=True)]
    (estimate,) = as_start(SimpleNamespace(name="far", estimate=lambda *_, choose: said)).estimate(analysis)
    assert (estimate.source, estimate.target, estimate.reason) == (first, last, "my own")
    chances = {label: chance for label, chance in estimate.probabilities.items() if chance}
    assert chances == pytest.approx({"BEFORE": 0.6, "AFTER": 0.2, "IAFTER": 0.2})


@pytest.mark.parametrize("text", [NEWS, NEWS.partition(" Crews")[0], ""], ids=["news", "sentence", "empty"])
def test_a_tagger_gives_valid_unreviewed_spans_in_order_also_when_adopted(tagger, text):
    document = untagged(text)
    sentences = parse_body(document)
    spans = tagger.tag(document, sentences)
    assert {span.kind for span in spans} == set(Kind if text else ())
    assert all(first.end <= second.start for first, second in pairwise(spans))
    assert not any(span.reviewed for span in spans)
    adopted = AdoptedTagger(tagger)
    assert adopted.tag(document, sentences) == spans
    # A tuned encoder reads a selection in its sentence alone, so a close call between classes may go the other way.
    free = {"class": None} if len(sentences) > 1 else {}
    for event in (span for span in spans if span.kind is Kind.EVENT):
        assert not any(attribute_problem(*named, CHOICES[Kind.EVENT]) for named in event.attributes.items())
        for describer in (tagger, adopted):
            described = describer.describe_event(sentences, event.start, event.end)
            assert described | free == event.attributes | free


def test_a_round_on_the_toy_tagger_learns_spans_and_keeps_the_rest(run, toy, tmp_path):
    for number in range(24):
        text = f"The tram stopped on Monday, {number + 2} riders said. Fog lay there at first light."
        document = untagged(text)
        spans = {words: replace(span, origin=Origin.ACCEPTED) for words, span in tagged(text, toy).items()}
        del spans["said"], spans["on"]
        spans["stopped"] = replace(spans["stopped"], attributes={"class": "PERCEPTION"})
        for words, kind, attributes in [
            ("Fog", Kind.EVENT, {"class": "STATE"}),
            ("first light", Kind.TIME, {"type": "TIME", "value": "XXXX-XX-XXTMO"}),
        ]:
            start = document.text.index(words)
            spans[words] = Markable(kind, start, start + len(words), attributes, Origin.PERSON)
        (tmp_path / f"{number}.tml").write_bytes(write_document(add_markables(document, spans.values()), {}))
    result = run("retrain", *tmp_path.glob("*.tml"), "--workspace", tmp_path / "work", "--start", toy)
    assert "to 100.0%" in result.out
    text = "A ferry stopped on Friday at first light, police said. Fog rose with nobody aboard."
    found = tagged(text, tmp_path / "work" / "rounds" / "round-1")
    assert list(found) == ["stopped", "Friday", "first light", "Fog", "aboard"]
    assert found["stopped"].attributes == {"class": "PERCEPTION", "tense": "PAST"}


@pytest.mark.slow
def test_the_toy_is_one_small_file_and_annotates_also_in_workers(run, toy, tmp_path, monkeypatch):
    assert len(Path(toy_model.__file__).read_text().splitlines()) < 40
    monkeypatch.setattr(annotating, "_BYTES_WORTH_A_WORKER", 1)
    corpus = write_corpus(tmp_path / "corpus", range(2), {})
    (corpus / "plain.txt").write_text("The ship docked and the crew rested.")
    result = run("annotate", corpus, "--out", tmp_path / "out", "--model", toy, "--jobs", 2)
    assert "3 links proposed by toy in 3 documents" in result.out
    for path in (tmp_path / "out").iterdir():
        (link,) = annotator.read(path).links.values()
        assert (link.relation, link.model, link.confidence) == ("BEFORE", "toy", 0.8)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kind": "unheard-of"}, "its kind is “unheard-of”. Install the package"),
        ({"kind": "tests.support.toy_model:load"}, "not a link model that tlinker can read"),
        ({"kind": "broken"}, "no_such_module:load, cannot be imported"),
        ({"kind": ["text-order"]}, "damaged or incomplete"),
        ({"settings": {}}, "damaged or incomplete"),
    ],
)
def test_a_folder_that_nothing_installed_can_read_is_refused_with_the_cause(toy, tmp_path, changes, message):
    ModelFolder(tmp_path).write_manifest(replace(ModelFolder(toy).manifest(), **changes))
    with pytest.raises(ModelError, match=message):
        load_estimator(str(tmp_path))


def test_a_round_copies_weights_and_refuses_a_start_that_needs_other_files(run, toy, tmp_path, monkeypatch):
    start = shutil.copytree(toy, tmp_path / "start")
    for file in ("weights.onnx", "notes.txt"):
        (start / file).write_text("kept")
    words = ("retrain", write_corpus(tmp_path / "c", range(5), links("ei1 BEFORE ei2")), "--start", start)
    assert run(*words, "--workspace", tmp_path / "a").code == 0
    assert (tmp_path / "a" / "rounds" / "round-1" / "start" / "weights.onnx").read_text() == "kept"

    load = toy_model.load
    monkeypatch.setattr(
        toy_model, "load", lambda folder: (folder.path / "notes.txt").read_text() and load(folder)
    )
    assert "such as notes.txt" in run(*words, "--workspace", tmp_path / "b").err
    assert not (tmp_path / "b" / "rounds" / "round-1").exists()
