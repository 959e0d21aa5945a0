"""The powers that mix a network's outputs under `timeline`: `python -m benchmarks.timeline_powers MODEL`.

MODEL was trained without the documents that `benchmarks.splits` lists. Two sources weigh equally: NarrativeTime's
answers, and what follows from the corpus's own links. The first alone would teach its habits with times, and the
second alone has only the pairs that annotators link.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import sys
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from annotator.neural.tasks import ORDERS, Output
from annotator.proposals.registry import load_estimator
from annotator.proposals.sure_links import nearby_pairs
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind, kind_of, orient
from annotator.relations.neural import NeuralEstimator, keeps_timeml, shared_scores
from annotator.relations.pair_model import DocumentPairs
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS, VAGUE
from annotator.timeml.scheme import LINKS_ONLY
from annotator.tuning.annotated import order_of
from benchmarks.neural_settings import best_powers
from benchmarks.splits import timelines_of, unseen_documents, validation

OUTPUTS = (Output.TIMELINE, Output.FOLLOWS, Output.FILES, Output.DENSE)
SAMPLE = 5000


def answers(document: DocumentPairs) -> Iterator[tuple[str, NodePair, str | None]]:
    """Yield each source's order for the pairs that a draft weighs. It is None where the source gives none."""
    nodes, story = document.analysis.nodes, document.analysis.document
    oriented = (orient(nodes[a], nodes[b]) for a, b in nearby_pairs(document.analysis))
    pairs = [pair for pair in oriented if not keeps_timeml(document, pair)]
    closure = TemporalGraph(story, LINKS_ONLY).closure
    yield from (("links", (a, b), order_of(closure.relation(a.id, b.id))) for a, b in pairs)
    for links in timelines_of(story):
        labels = {(link.source, link.target): link.relation for link in links}
        yield from (
            ("timelines", (a, b), order_of(MEANINGS[labels.get((a.id, b.id), VAGUE)])) for a, b in pairs
        )


def main() -> None:
    model = load_estimator(sys.argv[1])
    if not isinstance(model, NeuralEstimator):
        raise SystemExit("Give a model that `tlinker tune` made.")
    examples: dict[PairKind, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for story in unseen_documents(sys.argv[1], validation()):
        document = DocumentPairs(model.features(Analysis(story)))
        told = [(source, pair, order) for source, pair, order in answers(document) if order]
        pairs = [pair for _, pair, _ in told]
        scores = [shared_scores(own, Output.FOLLOWS, model.scores(own, document, pairs)) for own in OUTPUTS]
        for (source, pair, order), own in zip(told, np.stack(scores, axis=1), strict=True):
            examples[kind_of(*pair)][source].append((own, ORDERS.index(order)))
    chance = np.random.default_rng(0)
    for kind, sources in examples.items():
        drawn = [own[at] for own in sources.values() for at in chance.integers(len(own), size=SAMPLE)]
        evidence = np.stack([scores for scores, _ in drawn], axis=1), [truth for _, truth in drawn]
        powers, result = best_powers([evidence])
        print(f"timeline {kind}: {dict(zip(map(str, OUTPUTS), powers, strict=True))}: {result}")


if __name__ == "__main__":
    main()
