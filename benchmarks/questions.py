"""How many questions settle 90% of the definite pairs, with NarrativeTime's annotations giving the answers.

Give `a1` to run on the other annotator's, on which the rule's constants were set. Give `MODEL [validation]` to
compare a tuned model with `linear`, on the documents of `benchmarks.drafts`.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np

from annotator.algebra.algebras import ALLEN
from annotator.algebra.matrices import Orders
from annotator.algebra.relations import ANYTHING
from annotator.formats.names import story_name
from annotator.proposals.offers import offer_answer
from annotator.proposals.prediction import Prediction, predict
from annotator.proposals.question_selection import Knowledge, best_question
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS, VAGUE
from annotator.timeml.links import Link, Pair, pair_of
from annotator.timeml.scheme import LINKS_ONLY
from benchmarks.drafts import Story, linear_without, unseen_stories
from benchmarks.splits import development, validation
from benchmarks.support import data_folder, documents_in

Asker = Callable[[Knowledge], Pair]


def interview(
    document: Document, answers: Sequence[Link], ask: Asker, prediction: Prediction
) -> Counter[str]:
    """Count the questions, also those whose answer is VAGUE, and the answers that the model offers."""
    labels = {(link.source, link.target): link.relation for link in answers}
    mentions = answered_mentions(document, answers)
    gold = np.array([[MEANINGS[labels.get((a, b), VAGUE)] for b in mentions] for a in mentions])
    definite = np.bitwise_count(gold) == 1
    links: dict[str, Link] = {}
    untold: list[Pair] = []
    graph, counts = TemporalGraph(document, LINKS_ONLY, {}), Counter[str]()
    while (Orders(graph.closure, mentions).relations == gold)[definite].mean() < 0.9:
        source, target = pair = ask(Knowledge(graph.closure, list(graph.by_pair), untold))
        answer = Link(source, labels.get(pair, VAGUE), target)
        counts["questions"] += 1
        if offer := offer_answer(graph, pair_of(*pair), prediction):
            counts["offered"] += 1
            counts["accepted"] += graph.meaning(offer.link.seen_from(source)) == graph.meaning(answer)
            counts["percentages"] += round(100 * (offer.link.confidence or 0))
        if graph.meaning(answer) != ANYTHING and graph.meaning(answer) & graph.closure.relation(*pair):
            links[str(len(links))] = answer
            graph = graph.with_links(dict(links))
        else:
            untold.append(pair)
    return counts


def answered_mentions(document: Document, answers: Sequence[Link]) -> list[str]:
    ends = {end for link in answers for end in link.pair}
    return [mention for mention in document.mentions if mention in ends]


def nearest_first(mentions: Sequence[str]) -> Asker:
    places = {mention: at for at, mention in enumerate(mentions)}
    pairs = iter(sorted(combinations(places, 2), key=lambda pair: places[pair[1]] - places[pair[0]]))
    return lambda known: next(pair for pair in pairs if known.closure.relation(*pair).bit_count() > 1)


def by_gain(mentions: Sequence[str]) -> Asker:
    def ask(known: Knowledge) -> Pair:
        question = best_question(known, mentions, ALLEN)
        assert question, "the questions ran out"
        return question.source, question.target

    return ask


def report(
    name: str,
    stories: Sequence[Story],
    model: Estimator | None = None,
    asker: Callable[[Sequence[str]], Asker] = by_gain,
) -> None:
    total = Counter[str]()
    for analysis, timelines in stories:
        document = analysis.document
        prediction = (
            predict(model, analysis, LINKS_ONLY, choose=False).at_any_distance if model else Prediction()
        )
        for answers in timelines:
            total += interview(document, answers, asker(answered_mentions(document, answers)), prediction)
    print(f"  {name}: {total['questions']:,}")
    if offered := total["offered"]:
        print(
            f"    {offered:,} with an answer on offer, at a mean confidence of {total['percentages'] / offered:.0f}%; "
            f"{total['accepted'] / offered:.0%} of those right; "
            f"{total['questions'] - total['accepted']:,} need another key"
        )


def main() -> None:
    name, *options = sys.argv[1:] or ["a2"]
    models: Mapping[str, Estimator]
    if name in ("a1", "a2"):
        documents = documents_in(data_folder() / "timeml" / "narrativetime" / name)
        stories: list[Story] = [
            (Analysis(document), [list(document.links.values())]) for document in documents
        ]
        models = {"`linear`": linear_without({story_name(document.name) for document in documents})}
    else:
        stories = unseen_stories(name, options)
        models = {"`linear`": linear_without(validation() | development()), name: load_estimator(name)}
    print(f"{len(stories)} documents, which no model has seen")
    report("nearest pairs first", stories, asker=nearest_first)
    report("tlinker without a model", stories)
    for label, model in models.items():
        report(f"tlinker with {label}", stories, model)


if __name__ == "__main__":
    main()
