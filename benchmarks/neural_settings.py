"""The settings that join a tuned network with the regressions: `python -m benchmarks.neural_settings MODEL`.

MODEL was trained without the documents that `benchmarks.splits` lists. The settings are those that suit its 29
validation documents best, and they stand in `annotator.tuning.stages`. See also `timeline_powers`.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from annotator.experiments.measures import awareness_of, proposals_of
from annotator.experiments.simulated_project import correct
from annotator.learning.linear import Floats
from annotator.neural.tasks import Output
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, kind_of
from annotator.relations.examples import Lesson, Source
from annotator.relations.neural import NeuralEstimator
from annotator.relations.pair_model import DocumentPairs
from annotator.tagging.events import Task
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.neural import NeuralTagger, SpanBlend
from annotator.tagging.registry import load_tagger
from annotator.tagging.words import parse_body
from annotator.workflows.training import extra_links
from benchmarks.splits import unseen_documents, validation
from benchmarks.support import data_folder

Evidence = tuple[Floats, Sequence[int]]
"""Scores by source, pair and label, and the true label of each pair."""


def best_powers(evidence: Sequence[Evidence]) -> tuple[list[float], str]:
    """Return the factor on each source's scores that makes the true labels likeliest, and how good the result is."""
    total = sum(len(truth) for _, truth in evidence)

    def loss(powers: Floats) -> float:
        logs = ((log_softmax(np.tensordot(powers, scores, 1), axis=1), truth) for scores, truth in evidence)
        return -sum(own[np.arange(len(truth)), truth].sum() for own, truth in logs) / total

    def accuracy(powers: Floats) -> float:
        return (
            sum((np.tensordot(powers, scores, 1).argmax(1) == truth).sum() for scores, truth in evidence)
            / total
        )

    sources = len(evidence[0][0])
    found = minimize(loss, np.full(sources, 0.3), bounds=[(0, 2)] * sources)
    alone = ", ".join(f"{accuracy(powers):.1%}" for powers in np.eye(sources))
    return found.x.round(2).tolist(), f"{accuracy(found.x):.1%} of {total:,} right; each alone {alone}"


def own_labels(
    model: NeuralEstimator, document: DocumentPairs, labels: Mapping[NodePair, str]
) -> list[Evidence]:
    evidence = []
    for kind, labeller in model.labellers.items():
        if pairs := [
            pair for pair, label in labels.items() if kind_of(*pair) is kind and label in labeller.labels
        ]:
            columns = [Output.FILES.labels.index(label) for label in labeller.labels]
            linear = labeller.scores(document.for_labels(kind, pairs).rows)
            scores = np.stack([linear, model.scores(Output.FILES, document, pairs)[:, columns]])
            evidence.append((scores, [labeller.labels.index(labels[pair]) for pair in pairs]))
    return evidence


def choose_powers(model: NeuralEstimator, lessons: Sequence[Lesson]) -> NeuralEstimator:
    documents = [(DocumentPairs(model.features(lesson.analysis)), lesson) for lesson in lessons]
    (linear, head), result = best_powers(
        [own for pairs, lesson in documents for own in own_labels(model, pairs, lesson.labels[Source.FILES])]
    )
    print(f"linear_weight={linear}, head_weight={head}: {result}")
    for source in (Source.MATRES, Source.DENSE):
        output = Output(source)
        given = ((pairs, lesson.labels[source]) for pairs, lesson in documents if lesson.labels[source])
        (power,), result = best_powers(
            [
                (
                    model.scores(output, pairs, list(labels))[None],
                    list(map(output.labels.index, labels.values())),
                )
                for pairs, labels in given
            ]
        )
        print(f"{output} has the power {power}: {result}")
    return replace(model, tuning=replace(model.tuning, linear_weight=linear, head_weight=head))


def choose_threshold(model: NeuralEstimator, analyses: Sequence[Analysis]) -> None:
    documents = [analysis.document for analysis in analyses]
    print("choice, implied_worth, threshold: awareness (in file order), corrections")
    for choice, implied, threshold in product((0.6, 1.0), (0.2,), (0.15, 0.2, 0.26, 0.33)):
        tuning = replace(model.tuning, implied_worth=implied, threshold=threshold)
        variant = replace(model, tuning=tuning, blend=replace(model.blend, choice=choice))
        links = [proposals_of(variant, analysis) for analysis in analyses]
        reduced, in_order = (100 * score.f1 for score in awareness_of(documents, links, given=False))
        corrections = np.mean([outcome.corrections for outcome in map(correct, documents, links)])
        print(
            f"  {choice}, {implied}, {threshold}: {reduced:.1f} ({in_order:.1f}), {corrections:.1f}",
            flush=True,
        )


def choose_span_blend(tagger: NeuralTagger, analyses: Sequence[Analysis]) -> None:
    margins, truth = [], []
    for analysis in analyses:
        lesson = SpanLesson(analysis.document, parse_body(analysis.document, analysis.sentences))
        events = {word.head: event is not None for word, event in lesson.words()}
        texts = [
            replace(tagger, blend=SpanBlend(share, 0)).score(lesson.document, lesson.parsed)
            for share in (0, 1)
        ]
        kept = [at for at, word in enumerate(texts[0].words) if word.head in events]
        margins.append([text.scores[Task.EXTENTS][kept] @ [-1, 1] for text in texts])
        truth += (events[texts[0].words[at].head] for at in kept)
    linear, network = np.hstack(margins)
    print("share, leaning: F1 of events among the words that could be one")
    for share in (0.4, 0.6, 0.8, 1.0):
        found = {
            leaning: share * (network + leaning) + (1 - share) * linear > 0 for leaning in (-0.5, 0, 0.5, 1)
        }
        scores = {
            leaning: 200 * (own & truth).sum() / (own.sum() + sum(truth)) for leaning, own in found.items()
        }
        print(" ", *(f"{share}, {leaning}: {f1:.1f};" for leaning, f1 in scores.items()))


def main() -> None:
    name, tables = sys.argv[1], extra_links(data_folder() / "links")
    model, tagger = load_estimator(name), load_tagger(name)
    if not isinstance(model, NeuralEstimator) or not isinstance(tagger, NeuralTagger):
        raise SystemExit("Give a model that `tlinker tune` made.")
    analyses = list(map(Analysis, unseen_documents(name, validation())))
    model = choose_powers(model, [Lesson(analysis, tables) for analysis in analyses])
    choose_span_blend(tagger, analyses)
    choose_threshold(model, analyses)


if __name__ == "__main__":
    main()
