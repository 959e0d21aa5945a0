"""How many planted mistakes stand at the top of the list of likely ones.

Usage: python -m benchmarks.mistakes MODEL [--validation]

Of the documents' links, 3% are changed at random. Half are reversed, and half get the label of another link of the
corpus, so that a planted label is as common as a real one. The model must not have been trained on the documents.
Like cases are counted within these documents alone.
"""

import random
import statistics
import sys
from dataclasses import replace

from annotator.corpus.cases import cases_of
from annotator.corpus.suspicion import Evidence, Source, rank_suspects
from annotator.correction.background import estimate
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS, inverse
from annotator.timeml.scheme import Scheme
from annotator.workflows.corpus.reading import opinions_on
from benchmarks.splits import development, unseen_documents, validation

SHARE, PLANTINGS = 0.03, 40
SCHEME = Scheme(dates=True)
RANKINGS = {**{source.value: [source] for source in Source}, "All three": list(Source)}


def plant(graphs: list[TemporalGraph], chance: random.Random) -> dict[tuple[int, str], str]:
    """Choose links and their wrong labels. A link that reads the same both ways is always relabelled."""
    labels = {(at, key): graph.links[key].relation for at, graph in enumerate(graphs) for key in graph.claims}
    planted = {}
    for place in chance.sample(list(labels), round(SHARE * len(labels))):
        right = labels[place]
        wrong = inverse(right) if chance.random() < 0.5 else right
        while MEANINGS[wrong] == MEANINGS[right]:
            wrong = chance.choice(list(labels.values()))
        planted[place] = wrong
    return planted


def plantings(model: str, names: set[str]) -> list[tuple[dict[int, Evidence], set[tuple[int, str]]]]:
    graphs = [TemporalGraph(document, SCHEME) for document in unseen_documents(model, names)]
    # A model sees the text and the spans, and never the links, so one run serves every planting.
    predictions = [estimate(graph.document, model, SCHEME).prediction for graph in graphs]
    made = []
    for seed in range(PLANTINGS):
        planted, corpus = plant(graphs, random.Random(seed)), {}
        for at, (graph, prediction) in enumerate(zip(graphs, predictions, strict=True)):
            links = {
                key: replace(link, relation=planted.get((at, key), link.relation))
                for key, link in graph.links.items()
            }
            cases = list(cases_of(changed := graph.with_links(links)))
            corpus[at] = Evidence(cases, opinions_on(changed, cases, prediction))
        made.append((corpus, set(planted)))
    return made


def precision(corpus: dict[int, Evidence], planted: set[tuple[int, str]], sources: list[Source]) -> float:
    """Return the share of planted links among as many as were planted. A list that is too short counts as misses."""
    top = rank_suspects(corpus, sources)[: len(planted)]
    return sum((suspect.place, suspect.case.key) in planted for suspect in top) / len(planted)


def main() -> None:
    made = plantings(sys.argv[1], validation() if "--validation" in sys.argv else development())
    corpus, planted = made[0]
    links = sum(len(evidence.cases) for evidence in corpus.values())
    print(
        f"{len(corpus)} documents, {links:,} links, {len(planted)} planted; the mean of {PLANTINGS} plantings"
    )
    for name, sources in RANKINGS.items():
        shares = [precision(*planting, sources) for planting in made]
        print(f"{name:22} {statistics.mean(shares):.1%} (standard deviation {statistics.stdev(shares):.1%})")


if __name__ == "__main__":
    main()
