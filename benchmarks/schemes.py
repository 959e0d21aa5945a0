"""How many of a scheme's pairs are asked when its corpus gives the answers, and how well its rules list them.

MATRES answers on the development documents. Give `train` to run on the others, on which the order was designed.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import gc
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from annotator.correction.link_requests import Answer
from annotator.correction.request import Context
from annotator.correction.review import Review
from annotator.editing.spans import SpanDescriber
from annotator.formats.names import story_name
from annotator.formats.pair_tables import PairRow, pairs_by_story, read_rows
from annotator.formats.schemes import preset
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.proposals.listing import list_pairs
from annotator.proposals.prediction import Prediction, predict
from annotator.proposals.registry import load_estimator
from annotator.protocol.review_view import review_view
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.relations.examples import Lesson
from annotator.timeml.document import Document
from annotator.timeml.labels import inverse
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.pairs import mention_ids, pairs_from_table
from annotator.timeml.scheme import PRESETS, Scheme
from annotator.workflows.training import Recipe, extra_links
from annotator.workspace.records import Settings
from benchmarks.support import afresh, data_folder, documents_in, spread

TABLES = {"matres": ("matres-timebank.txt", "matres-aquaint.txt"), "dense": ("TimebankDense.T3.txt",)}
Gold = dict[Pair, str]
"""This holds each pair's label, in both directions."""


def rows_of(name: str) -> list[PairRow]:
    paths = [data_folder() / "links" / file for file in TABLES[name]]
    return [
        row for path in paths for row in read_rows(path.read_text(), path.name) if isinstance(row, PairRow)
    ]


def gold_of(document: Document, rows: Sequence[PairRow], scheme: Scheme) -> Gold:
    ids, gold = mention_ids(document), {}
    for row in rows:
        if row.source in ids and row.target in ids and (label := scheme.label_named(row.relation)):
            source, target = ids[row.source], ids[row.target]
            gold |= {(source, target): label, (target, source): inverse(label)}
    return gold


def first_question(review: Review) -> Pair:
    return review.questions[0].link.source, review.questions[0].link.target


def nearest_first(review: Review) -> Pair:
    places = review.document.positions
    assert review.sheet
    return min(review.sheet.open.values(), key=lambda pair: abs(places[pair[0]] - places[pair[1]]))


def answer_all(
    document: Document, settings: Settings, prediction: Prediction, gold: Gold, ask: Callable[[Review], Pair]
) -> Counter[str]:
    """Annotate a document afresh as the app would, until no pair is open."""
    draft, counts = afresh(document), Counter[str]()
    review = Review(draft, settings, prediction)
    while review.sheet and review.sheet.open:
        source, target = pair = ask(review)
        proposal = review.proposals.get(pair_of(*pair))
        counts["accepted"] += bool(proposal and proposal.link.seen_from(source).relation == gold[pair])
        context = Context(draft, settings.scheme, lambda known=review: known, SpanDescriber())
        draft.apply(Answer(source=source, relation=gold[pair], target=target).to_edit(context))
        review = Review(draft, settings, prediction, review)
    assert review.sheet
    counts.update(pairs=len(review.sheet.pairs), asked=len(review.sheet.answered))
    counts["differing"] = sum(
        link.relation != gold[link.source, link.target] for link in review.sheet.implied.values()
    )
    return counts


def report_coverage(documents: Mapping[str, Document], name: str) -> None:
    counts = Counter[str]()
    for story, rows in pairs_by_story(rows_of(name)).items():
        theirs = {pair_of(*pair) for pair in pairs_from_table(documents[story], rows)[0]}
        ours = {pair_of(*pair) for pair in list_pairs(documents[story], preset(name).pairs).pairs}
        counts.update(theirs=len(theirs), ours=len(ours), both=len(theirs & ours))
    print(
        f"`{name}` lists {counts['ours']:,} pairs, with {counts['both']:,} of the corpus's {counts['theirs']:,} "
        f"({counts['both'] / counts['theirs']:.1%})"
    )


def key_presses(document: Document, scheme: Scheme, model: Estimator) -> list[float]:
    """Return the server's milliseconds for each of 40 answers, of which every fourth is not the proposal."""
    draft, settings = afresh(document), Settings(base=scheme)
    prediction, review, times = predict(model, Analysis(document), scheme), None, []
    for turn in range(41):
        start = time.process_time()
        review = Review(draft, settings, prediction, review)
        question = review_view(review, None, panel="near", search="")["questions"][0]
        times.append(1000 * (time.process_time() - start))
        relation = question["relation"] if turn % 4 else inverse(question["relation"])
        answer = Answer(source=question["source"], relation=relation, target=question["target"])
        draft.apply(answer.to_edit(Context(draft, scheme, lambda known=review: known, SpanDescriber())))
    return times[1:]


def main() -> None:
    documents = {
        story_name(document.name): document
        for document in documents_in(data_folder() / "timeml" / "tbaq-cleaned")
    }
    development = set(map(story_name, (data_folder() / "links" / "tbaq-dev.txt").read_text().split()))
    rows = defaultdict(list)
    for row in rows_of("matres"):
        if (row.story in development) != ("train" in sys.argv):
            rows[row.story].append(row)
    scheme = preset("matres")
    scheme = replace(scheme, pairs=replace(scheme.pairs, table=pairs_by_story(rows_of("matres"))))
    tables = extra_links(data_folder() / "links")
    lessons = [
        Lesson(Analysis(document), tables)
        for story, document in documents.items()
        if story not in development
    ]
    model = Recipe(False, 0).train(lessons, choose=False)["linear"]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for story in rows:
        document, settings = documents[story], Settings(base=scheme)
        gold, unaided = (
            gold_of(document, rows[story], scheme),
            Prediction(listed=list_pairs(document, scheme.pairs)),
        )
        for order, prediction, ask in (
            ("nearest pairs first", unaided, nearest_first),
            ("tlinker without a model", unaided, first_question),
            ("tlinker with `linear`", predict(model, Analysis(document), scheme), first_question),
        ):
            totals[order].update(answer_all(document, settings, prediction, gold, ask))
    print(f"MATRES answers on {len(rows)} documents; `linear` is trained on {len(lessons)}")
    for order, counts in totals.items():
        print(
            f"  {order}: {counts['asked']:,} of {counts['pairs']:,} asked ({counts['asked'] / counts['pairs']:.1%}), "
            f"{counts['accepted']:,} proposals right, {counts['differing']} filled-in answers differ"
        )
    for name in TABLES:
        report_coverage(documents, name)
    gc.freeze()  # as the app does
    largest = max(documents.values(), key=lambda document: len(document.mentions))
    print(f"The server's time for an answer, on {len(largest.mentions)} mentions")
    for name in PRESETS:
        print(f"  {name}: {spread(key_presses(largest, preset(name), load_estimator(DEFAULT_MODEL)))}")


if __name__ == "__main__":
    main()
