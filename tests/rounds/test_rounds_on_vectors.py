"""Rounds on a start with a tuned encoder: heads on its vectors, its conventions, and its threshold."""

from dataclasses import replace
from functools import cache

import pytest

from annotator.errors import ModelError
from annotator.formats.schemes import preset
from annotator.learning.folders import Manifest, ModelFolder
from annotator.neural import readers
from annotator.proposals.registry import load_estimator
from annotator.relations import features
from annotator.relations.adjustment import Adjustment
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import read_corrections
from annotator.relations.estimates import likeliest, orders_any_pair, suited_to
from annotator.relations.round_training import train_round
from annotator.rounds import retraining
from annotator.rounds.trial import lesson_of, try_spans
from annotator.tagging import features as word_features
from annotator.tagging.adjustment import RoundTagger, SpanAdjustment
from annotator.tagging.registry import load_tagger
from annotator.tagging.words import parse_body
from annotator.timeml.labels import VAGUE
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workspace.store import Workspace
from tests.support.documents import DECLARATION, parse
from tests.support.rounds import REJECTIONS, links, report, write_corpus
from tests.support.vectors import MARKED, UNMARKED, FakeReader, empty_store, fake_models

THYME, MATRES, TIMELINE = map(preset, ("thyme", "matres", "timeline"))
TAUGHT = [*MARKED[:-1], *UNMARKED[:-1]]
UNSEEN = MARKED[-1], UNMARKED[-1]


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    return empty_store(tmp_path, monkeypatch)


@cache
def story(noun, event_class="STATE"):
    """Four times, the noun is an event if it has a class, and so is the verb after it."""
    sentences, instances = [], []
    for at in range(4):
        own = f'<EVENT eid="e{at}" class="{event_class}">{noun}</EVENT>' if event_class else noun
        sentences.append(f'The {own} <EVENT eid="e1{at}" class="OCCURRENCE">appeared</EVENT>.')
        numbers = [f"1{at}", at] if event_class else [f"1{at}"]
        instances += (f'<MAKEINSTANCE eventID="e{number}" eiid="ei{number}"/>' for number in numbers)
    return Analysis(
        parse(f"{DECLARATION}<TimeML><TEXT>{' '.join(sentences)}</TEXT>{''.join(instances)}</TimeML>")
    )


def link_round(start, scheme, if_marked, otherwise):
    corrected = []
    for noun in TAUGHT:
        label = if_marked if noun in MARKED else otherwise
        given = {str(at): Link(f"ei{at}", label, f"ei1{at}", Origin.PERSON) for at in range(4)}
        corrected.append(read_corrections(story(noun), given, scheme))
    return train_round(start, corrected)


def estimate_of(model, noun, scheme=LINKS_ONLY):
    """Return the estimate for the verb and its noun, in that order."""
    return suited_to(model, scheme).estimate(story(noun), [("ei10", "ei0")], choose=False)[0]


def span_round(start, if_marked, otherwise):
    lessons = [lesson_of(story(noun, if_marked if noun in MARKED else otherwise)) for noun in TAUGHT]
    return RoundTagger(start, try_spans(start, start, lessons, []).adjustment)


def class_of(tagger, noun):
    document = story(noun).document
    events = (span for span in tagger.tag(document, parse_body(document)) if span.kind is Kind.EVENT)
    return next(
        (span.attributes["class"] for span in events if document.text[span.start : span.end] == noun), None
    )


def test_what_is_an_event_carries_to_unseen_words_with_like_vectors():
    tagger = span_round(fake_models(FakeReader())[1], "STATE", None)
    assert [class_of(tagger, noun) for noun in UNSEEN] == ["STATE", None]


def test_a_class_carries_to_unseen_words_also_when_a_person_selects_them():
    tagger = span_round(fake_models(FakeReader())[1], "PERCEPTION", "STATE")
    for noun, wanted in zip(UNSEEN, ("PERCEPTION", "STATE"), strict=True):
        document = story(noun).document
        start = document.text.index(noun)
        assert class_of(tagger, noun) == wanted
        assert tagger.describe_event(parse_body(document), start, start + len(noun))["class"] == wanted


def test_a_projects_own_label_carries_to_unseen_words():
    start, overlap = fake_models(FakeReader())[0], THYME.label_named("OVERLAP")
    model = link_round(start, THYME, overlap, THYME.label_named("BEFORE"))
    said = [THYME.translate(likeliest(estimate_of(model, noun, THYME).probabilities)) for noun in UNSEEN]
    assert overlap not in estimate_of(start, UNSEEN[0], THYME).probabilities
    assert said == [overlap, THYME.label_named("AFTER")]


def test_labels_learned_under_one_convention_are_not_applied_under_another():
    start = fake_models(FakeReader())[0]
    model = link_round(start, LINKS_ONLY, "AFTER", "BEFORE")
    assert [likeliest(estimate_of(model, noun).probabilities) for noun in UNSEEN] == ["BEFORE", "AFTER"]
    assert estimate_of(model, UNSEEN[0], MATRES) == estimate_of(start, UNSEEN[0], MATRES)


def test_a_round_under_timeline_keeps_the_starts_doubt_that_a_pair_can_be_ordered():
    start = fake_models(FakeReader())[0]
    model = link_round(start, TIMELINE, "AFTER", "BEFORE")
    before, after = (estimate_of(own, UNSEEN[0], TIMELINE).probabilities for own in (start, model))
    assert orders_any_pair(model) and likeliest(after) == "BEFORE"
    assert after[VAGUE] == pytest.approx(before[VAGUE], abs=0.01) and sum(after.values()) == pytest.approx(1)


def rejecting_round(start, documents):
    """People keep the link to the time and to the date, and reject the rest."""
    given = {key: link for key, link in REJECTIONS.items() if key.endswith("ei2") or key.startswith("ei2")}
    given |= links("ei1 IS_INCLUDED t1", "ei1 BEFORE t0")
    return train_round(
        start, [read_corrections(Analysis(report(at)), given, LINKS_ONLY) for at in range(documents)]
    )


def test_rejections_raise_the_threshold_once_ten_documents_have_some():
    start = fake_models(FakeReader())[0]
    # Under so low a threshold, the round's other lessons do not remove the rejected pairs.
    start = replace(start, tuning=replace(start.tuning, threshold=1e-4))
    assert rejecting_round(start, 9).policy.threshold == start.policy.threshold
    model = rejecting_round(start, 10)
    chosen = {(own.source, own.target) for own in model.estimate(Analysis(report(11))) if own.chosen}
    assert model.policy.threshold > start.policy.threshold and {("ei1", "t1"), ("ei1", "t0")} <= chosen


def saved(adjustment, path):
    folder = ModelFolder(path)
    settings = adjustment.save(folder)
    folder.write_manifest(Manifest("round", adjustment.features_version, "", [], "", 0, settings))
    return folder


def test_a_saved_round_says_the_same_and_is_refused_by_versions_without_heads(tmp_path):
    link_model, tagger = fake_models(FakeReader())
    model, spans = link_round(link_model, LINKS_ONLY, "AFTER", "BEFORE"), span_round(tagger, "STATE", None)
    folder, span_folder = (
        saved(replace(model.adjustment, threshold=0.3), tmp_path),
        ModelFolder(tmp_path / "tagger"),
    )
    spans.adjustment.save(span_folder)
    loaded = replace(model, adjustment=Adjustment.load(folder))
    before, after = (estimate_of(own, UNSEEN[0]).probabilities for own in (model, loaded))
    assert after == pytest.approx(before, abs=1e-3) and loaded.policy.threshold == 0.3
    assert class_of(RoundTagger(tagger, SpanAdjustment.load(span_folder)), UNSEEN[0]) == "STATE"
    for own, version in ((folder, features.FEATURES_VERSION), (span_folder, word_features.FEATURES_VERSION)):
        with pytest.raises(ModelError, match="a newer tlinker made this"):
            own.manifest(version)


def test_a_round_on_a_start_without_vectors_is_written_as_it_always_was(tmp_path):
    folder = saved(rejecting_round(load_estimator("linear"), 10).adjustment, tmp_path)
    span_round(load_tagger("linear"), "STATE", None).adjustment.save(ModelFolder(tmp_path / "tagger"))
    assert set(folder.manifest(1).settings) == {"choose", "label", "reread", "unwanted"}
    assert set(ModelFolder(tmp_path / "tagger").manifest(1).settings) == {"shifts"}


def test_a_head_for_another_encoder_is_a_clear_error():
    model = link_round(fake_models(FakeReader())[0], LINKS_ONLY, "AFTER", "BEFORE")
    heads = {name: replace(head, weights=head.weights[1:]) for name, head in model.adjustment.heads.items()}
    with pytest.raises(ModelError, match="another encoder"):
        estimate_of(replace(model, adjustment=replace(model.adjustment, heads=heads)), UNSEEN[0])


@pytest.mark.parametrize("can_store", [True, False])
def test_a_round_encodes_each_document_once_and_the_next_round_none(tmp_path, monkeypatch, store, can_store):
    monkeypatch.setattr(readers, "_KEPT_WINDOWS", 1)
    if not can_store:
        store.folder.write_text("A file is in the way.")
    corpus, runs = write_corpus(tmp_path / "corpus", range(8), links("ei1 BEFORE ei2")), []
    for number in range(2):
        start, rival = FakeReader(), FakeReader()
        for name, models in zip(
            ("load_estimator", "load_tagger"),
            zip(*map(fake_models, (start, rival)), strict=True),
            strict=True,
        ):
            monkeypatch.setattr(retraining, name, lambda _, left=list(models): left.pop())
        retraining.retrain(Workspace(tmp_path / f"work-{number}"), [corpus], start="linear")
        runs.append(len(start.runs) + len(rival.runs))
    assert runs == [8, 0 if can_store else 8]


@pytest.mark.slow
def test_a_round_on_a_tuned_model_is_saved_loaded_and_started_from(tmp_path, tiny_model):
    corpus = write_corpus(tmp_path / "corpus", range(8), links("ei1 AFTER ei2"))
    start = tiny_model
    for name in ("first", "second"):
        retraining.retrain(Workspace(tmp_path / name), [corpus], start=str(start))
        start = tmp_path / name / "rounds" / "round-1"
        analysis = Analysis(report(9))
        said = load_estimator(str(start)).estimate(analysis, [("ei2", "ei1")], choose=False)[0]
        assert likeliest(said.probabilities) == ("BEFORE" if said.source == "ei2" else "AFTER")
        assert load_tagger(str(start)).tag(analysis.document, parse_body(analysis.document))
