"""How many questions settle 90% of the definite pairs, with NarrativeTime's annotations giving the answers.

Give `a1` to run on the other annotator's, on which the rule's constants were set.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import sys
from collections.abc import Callable
from itertools import combinations

import numpy as np

from annotator.algebra.algebras import ALLEN
from annotator.algebra.closure import Closure
from annotator.algebra.matrices import Orders
from annotator.algebra.relations import ANYTHING, Constraint
from annotator.formats.names import story_name
from annotator.proposals.prediction import Prediction, predict
from annotator.proposals.question_selection import Knowledge, best_question
from annotator.relations.analysis import Analysis
from annotator.relations.examples import Lesson
from annotator.timeml.document import Document
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Pair
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.training import Recipe, extra_links
from benchmarks.support import data_folder, documents_in

Asker = Callable[[Knowledge], Pair]


def questions(document: Document, ask: Asker) -> int:
    """Every question counts, also one whose answer is VAGUE."""
    mentions = list(document.mentions)
    answers = {(link.source, link.target): MEANINGS[link.relation] for link in document.links.values()}
    gold = np.array([[answers.get((a, b), ANYTHING) for b in mentions] for a in mentions])
    definite = np.bitwise_count(gold) == 1
    linked: list[Pair] = []
    untold: list[Pair] = []
    known = Knowledge(Closure(), linked, untold)
    while (Orders(known.closure, mentions).relations == gold)[definite].mean() < 0.9:
        source, target = pair = ask(known)
        (untold if answers[pair] == ANYTHING else linked).append(pair)
        known.closure.add(Constraint(source, answers[pair], target))
    return len(linked) + len(untold)


def nearest_first(document: Document) -> Asker:
    places = document.positions
    pairs = iter(sorted(combinations(places, 2), key=lambda pair: places[pair[1]] - places[pair[0]]))
    return lambda known: next(pair for pair in pairs if known.closure.relation(*pair).bit_count() > 1)


def by_gain(document: Document, prediction: Prediction) -> Asker:
    def ask(known: Knowledge) -> Pair:
        question = best_question(known, list(document.mentions), ALLEN, prediction)
        assert question, "the questions ran out"
        return question.source, question.target

    return ask


def main() -> None:
    documents = documents_in(
        data_folder() / "timeml" / "narrativetime" / (sys.argv[1] if sys.argv[1:] else "a2")
    )
    print(f"{len(documents)} documents")
    print(
        f"  nearest pairs first: {sum(questions(document, nearest_first(document)) for document in documents):,}"
    )
    unaided = sum(questions(document, by_gain(document, Prediction())) for document in documents)
    print(f"  tlinker without a model: {unaided:,}")
    names, tables = (
        {story_name(document.name) for document in documents},
        extra_links(data_folder() / "links"),
    )
    others = [
        document
        for document in documents_in(data_folder() / "timeml" / "tbaq-cleaned")
        if story_name(document.name) not in names
    ]
    model = Recipe(False, 0).train([Lesson(Analysis(other), tables) for other in others], choose=False)[
        "linear"
    ]
    asked = sum(
        questions(document, by_gain(document, predict(model, Analysis(document), LINKS_ONLY, choose=False)))
        for document in documents
    )
    print(f"  tlinker with `linear`, trained on {len(others)} other documents: {asked:,}")


if __name__ == "__main__":
    main()
