"""How far a round carries a model from news to a new field: `python -m benchmarks.clinical MODEL [--tune]`.

E3C's 36 English case reports are cut into six folds. Each is scored after a round on the other five. The method's
constants were chosen with the scores of the first two folds in view, so the other four are also reported apart.
With `--tune`, each round first tunes the encoder, as `tlinker retrain --tune` does.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from annotator.formats.schemes import preset
from annotator.learning.shipped import find_model
from annotator.model_cache import keeping_readings
from annotator.proposals.prediction import predict
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import read_corrections
from annotator.relations.estimates import Estimator
from annotator.relations.round_training import train_round
from annotator.rounds.trial import collection_paused, lesson_of, try_spans
from annotator.tagging.adjustment import RoundTagger, as_start
from annotator.tagging.model import Tagger
from annotator.tagging.registry import load_tagger
from annotator.tagging.words import parse_body
from annotator.timeml.labels import inverse
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import LINKS_ONLY, Scheme
from annotator.tuning.corrections import tune_on_corrections
from benchmarks.case_reports import CaseReport, read_case_report
from benchmarks.support import data_folder

FOLDS, TUNING_FOLDS = 6, 2
THYME = preset("thyme")
MAIN_LABELS = {"BEFORE": "BEFORE", "CONTAINS": "INCLUDES", "SIMULTANEOUS": "SIMULTANEOUS"}
Model = TypeVar("Model")
Counts = tuple[int, int]
"""A score is the first of these over the second."""


@dataclass(frozen=True, eq=False)
class Case:
    report: CaseReport
    analysis: Analysis


def load_cases() -> list[Case]:
    paths = sorted((data_folder() / "formats" / "xmi" / "e3c-english").glob("*.xml"))
    return [Case(report, Analysis(report.document)) for report in map(read_case_report, paths)]


def learn_events(start: Tagger, taught: Sequence[Case]) -> Tagger:
    trial = try_spans(start, start, [lesson_of(case.analysis) for case in taught], [])
    return RoundTagger(as_start(start), trial.adjustment) if trial and trial.adjustment else start


def count_events(tagger: Tagger, case: Case) -> Counts:
    """Count for F1 on exact extents. The text is parsed afresh, so that no tag's edge can cut a word."""
    document = case.report.document
    wanted, found = (
        {(span.start, span.end) for span in spans if span.kind is Kind.EVENT}
        for spans in (document.markables.values(), tagger.tag(document, parse_body(document)))
    )
    return 2 * len(wanted & found), len(wanted) + len(found)


def learn_labels(
    scheme: Scheme, labels: Mapping[str, str], start: Estimator, taught: Sequence[Case]
) -> Estimator:
    return train_round(
        start, [read_corrections(case.analysis, case.report.links(labels), scheme) for case in taught]
    )


def count_labels(scheme: Scheme, labels: Mapping[str, str], model: Estimator, case: Case) -> Counts:
    """Count the links whose pair's likeliest relation is theirs. The model is not told a link's direction."""
    links = case.report.links(labels).values()
    said = {}
    for ranked in predict(model, case.analysis, scheme, [link.pair for link in links], choose=False).ranked:
        source, label, target = ranked.estimate.source, ranked.options[0].label, ranked.estimate.target
        said[source, target], said[target, source] = scheme.meanings[label], scheme.meanings[inverse(label)]
    return sum(said.get((link.source, link.target)) == scheme.meanings[link.relation] for link in links), len(
        links
    )


def split(cases: Sequence[Case], fold: int) -> tuple[list[Case], Sequence[Case]]:
    """Return the cases to learn from, and those to score."""
    held = cases[fold::FOLDS]
    return [case for case in cases if case not in held], held


def tune(model: str, taught: Sequence[Case], target: Path) -> str:
    """Tune a copy of the model on the spans and the three main labels, and return its folder."""
    lessons = [
        (
            read_corrections(case.analysis, case.report.links(MAIN_LABELS), LINKS_ONLY),
            lesson_of(case.analysis),
        )
        for case in taught
    ]
    tune_on_corrections(find_model(model), lessons, target)
    return str(target)


def cross_validate(
    title: str,
    cases: Sequence[Case],
    load: Callable[[str], Model],
    learn: Callable[[Model, Sequence[Case]], Model],
    count: Callable[[Model, Case], Counts],
    *,
    model: str,
    starts: Sequence[str],
) -> None:
    """Score the `model` before a round, and each fold's own start after one."""
    before, after = np.zeros((2, FOLDS, 2), int)
    for fold, start in enumerate(starts):
        taught, held = split(cases, fold)
        for counts, scored in ((before, load(model)), (after, learn(load(start), taught))):
            counts[fold] = np.sum([count(scored, case) for case in held], axis=0)
    print(
        f"{title}: {_score(before)} before a round and {_score(after)} after it. "
        f"On the last four folds: {_score(before[TUNING_FOLDS:])} and {_score(after[TUNING_FOLDS:])}.",
        flush=True,
    )


def _score(counts: NDArray[np.int64]) -> str:
    return f"{100 * counts[:, 0].sum() / counts[:, 1].sum():.1f}"


@collection_paused()
@keeping_readings()
def main(model: str, tuned_in: Path | None) -> None:
    cases = load_cases()
    starts = [
        tune(model, split(cases, fold)[0], tuned_in / str(fold)) if tuned_in else model
        for fold in range(FOLDS)
    ]
    validate = partial(cross_validate, model=model, starts=starts)
    validate("Event F1", cases, load_tagger, learn_events, count_events)
    tasks = [("BEFORE, CONTAINS and SIMULTANEOUS", LINKS_ONLY, MAIN_LABELS)]
    if not tuned_in:
        tasks.append(
            ("all six labels, under thyme", THYME, {choice.name: choice.label for choice in THYME.choices})
        )
    for title, scheme, labels in tasks:
        links = sum(len(case.report.links(labels)) for case in cases)
        learn, count = (partial(step, scheme, labels) for step in (learn_labels, count_labels))
        validate(f"Accuracy on {links:,} links with {title}", cases, load_estimator, learn, count)


if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if word != "--tune"]
    with tempfile.TemporaryDirectory() as scratch:
        main(*names or ["linear"], Path(scratch) if "--tune" in sys.argv else None)
