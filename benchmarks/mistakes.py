"""How many planted mistakes stand at the top of the list of likely ones.

Usage: python -m benchmarks.mistakes MODEL [--validation]

Of the documents' links, 3% are changed at random. Half are reversed, and half get another relation. That is either any
of the eleven, or that of another link of the corpus, which is harder to tell from a real one. The model must not have
been trained on the documents. Like cases are counted within these documents alone.
"""

import random
import statistics
import sys
from collections import defaultdict
from dataclasses import replace

from annotator.corpus.cases import cases_of
from annotator.corpus.suspicion import Evidence, Source, rank_suspects
from annotator.correction.background import estimate
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS, TIMEML, inverse
from annotator.timeml.scheme import Scheme
from annotator.workflows.corpus.reading import opinions_on
from benchmarks.splits import development, unseen_documents, validation

SHARE, PLANTINGS = 0.03, 20
RELATIONS = [label for label in TIMEML if label not in ("IDENTITY", "DURING", "DURING_INV")]
SCHEME = Scheme(dates=True)
RANKINGS = {**{source.value: [source] for source in Source}, "All three": list(Source)}


def plant(graphs: list[TemporalGraph], chance: random.Random, is_even: bool) -> dict[tuple[int, str], str]:
    """Choose links and their wrong labels. A link that reads the same both ways is always relabelled."""
    labels = {(at, key): graph.links[key].relation for at, graph in enumerate(graphs) for key in graph.claims}
    planted, offered = {}, RELATIONS if is_even else list(labels.values())
    for place in chance.sample(list(labels), round(SHARE * len(labels))):
        right = labels[place]
        wrong = inverse(right) if chance.random() < 0.5 else right
        while MEANINGS[wrong] == MEANINGS[right]:
            wrong = chance.choice(offered)
        planted[place] = wrong
    return planted


def top_places(corpus: dict[int, Evidence]) -> dict[str, list[tuple[int, str]]]:
    chances = {
        (at, key): said.own for at, evidence in corpus.items() for key, said in evidence.opinions.items()
    }
    ranked = {name: rank_suspects(corpus, sources) for name, sources in RANKINGS.items()}
    return {
        "The model's probability alone": sorted(chances, key=chances.get),
        **{name: [(suspect.place, suspect.case.key) for suspect in own] for name, own in ranked.items()},
    }


def main() -> None:
    model, names = sys.argv[1], validation() if "--validation" in sys.argv else development()
    graphs = [TemporalGraph(document, SCHEME) for document in unseen_documents(model, names)]
    # A model sees the text and the spans, and never the links, so one run serves every planting.
    predictions = [estimate(graph.document, model, SCHEME).prediction for graph in graphs]
    print(
        f"{len(graphs)} documents, {sum(len(graph.claims) for graph in graphs):,} links, {PLANTINGS} plantings each"
    )
    for title, is_even in (
        ("Relabelled with any relation", True),
        ("Relabelled as often as real links", False),
    ):
        shares = defaultdict(list)
        for seed in range(PLANTINGS):
            planted, corpus = plant(graphs, random.Random(seed), is_even), {}
            for at, (graph, prediction) in enumerate(zip(graphs, predictions, strict=True)):
                links = {
                    key: replace(link, relation=planted.get((at, key), link.relation))
                    for key, link in graph.links.items()
                }
                cases = list(cases_of(changed := graph.with_links(links)))
                corpus[at] = Evidence(cases, opinions_on(changed, cases, prediction))
            # A list that is too short counts as misses.
            for name, places in top_places(corpus).items():
                shares[name].append(len(planted.keys() & places[: len(planted)]) / len(planted))
        print(f"{title}: the share of planted links among the first {len(planted)}")
        for name, own in shares.items():
            print(f"  {name:30} {statistics.mean(own):.1%} (standard deviation {statistics.stdev(own):.1%})")


if __name__ == "__main__":
    main()
