"""A model's figures on documents that it has not learned from: `python -m benchmarks.held_out MODEL [validation]`.

MODEL is a folder that was trained with `--hold-out`. The documents are the 51 for development, or the 29 on which
settings are chosen.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from annotator.experiments.measures import awareness_of, calibration, proposals_of
from annotator.experiments.simulated_project import correct
from annotator.experiments.tagging import from_plain_text, span_measures
from annotator.formats.names import story_name
from annotator.formats.pair_tables import pairs_by_story
from annotator.formats.schemes import preset
from annotator.proposals.prediction import predict
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.scoring.pair_labels import label_tally
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import Scheme
from annotator.workflows.annotating import complete_links
from annotator.workflows.scoring import score_document
from annotator.workspace.records import Settings
from benchmarks.schemes import answer_all, first_question, gold_of, rows_of
from benchmarks.splits import development, unseen_documents, validation


def listing(name: str) -> Scheme:
    """Return a preset with its corpus's own pairs."""
    scheme = preset(name)
    return replace(scheme, pairs=replace(scheme.pairs, rules={}, table=pairs_by_story(rows_of(name))))


def table_f1(model: Estimator, analyses: Sequence[Analysis], name: str) -> str:
    """Label the corpus's pairs as `annotate --scheme` does, on documents without their links."""
    scheme, rows, confusion = listing(name), rows_of(name), Counter[tuple[str, str]]()
    for analysis in analyses:
        document = analysis.document
        gold = gold_of(document, [row for row in rows if row.story == story_name(document.name)], scheme)
        links, _ = complete_links(TemporalGraph(document, scheme, {}), model, analysis)
        confusion.update((gold[link.source, link.target], link.relation) for link in links.values())
    tally = label_tally(confusion, without=scheme.vague if name == "matres" else None)
    return f"{100 * tally.score.f1:.1f} on {confusion.total():,} pairs"


def other_keys(model: Estimator, analyses: Sequence[Analysis]) -> str:
    scheme, rows, counts = listing("matres"), rows_of("matres"), Counter[str]()
    for analysis in analyses:
        document = analysis.document
        gold = gold_of(document, [row for row in rows if row.story == story_name(document.name)], scheme)
        prediction = predict(model, analysis, scheme)
        counts += answer_all(document, Settings(base=scheme), prediction, gold, first_question)
    wrong = counts["asked"] - counts["accepted"]
    return f"{wrong:,} of {counts['asked']:,} questions ({wrong / counts['asked']:.1%}), for {counts['pairs']:,} pairs"


def main() -> None:
    name = sys.argv[1]
    documents = unseen_documents(name, validation() if "validation" in sys.argv[2:] else development())
    model, analyses = load_estimator(name), list(map(Analysis, documents))
    print(f"{len(documents)} documents")
    for task, given in (("Labelling given pairs", True), ("Choosing and labelling", False)):
        links = [proposals_of(model, analysis, given=given) for analysis in analyses]
        reduced, in_order = awareness_of(documents, links, given=given)
        error = calibration(documents, links).error
        print(
            f"{task}: {100 * reduced.f1:.1f} ({100 * in_order.f1:.1f} in file order), calibration {error:.3f}"
        )
    aided = fmean(outcome.corrections for outcome in map(correct, documents, links))
    unaided = fmean(correct(document, []).corrections for document in documents)
    print(f"Corrections for each document: {aided:.1f}, and {unaided:.1f} with no proposals")
    print(f"MATRES F1: {table_f1(model, analyses, 'matres')}")
    print(f"  A key other than Enter: {other_keys(model, analyses)}")
    print(f"TimeBank-Dense F1: {table_f1(model, analyses, 'dense')}", flush=True)
    scores = [score_document(gold, from_plain_text(gold, name, model)) for gold in documents]
    print("From plain text:", *(f"{key} {100 * f1:.1f};" for key, f1 in span_measures(scores).items()))


if __name__ == "__main__":
    main()
