"""Lapata & Lascarides' Experiment 1: the mined pairs, and choosing the marker that was taken out of a sentence."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, product

from annotator.errors import TlinkerError
from annotator.markers import paper
from annotator.markers.bayes import BayesModel, Form
from annotator.markers.ensemble import EnsembleModel
from annotator.markers.features import WORDS, clause_features
from annotator.markers.kinds import TITLES, ModelKind
from annotator.markers.lexicon import Lexicon
from annotator.markers.model import MarkerModel
from annotator.markers.pairs import MARKERS, Clause, Example
from annotator.markers.splits import resample, split_by_document
from annotator.markers.training import Trainer
from annotator.scoring.labels import LabelScores, chi_square
from annotator.workflows.marker_training import evaluate
from annotator.workflows.results import Cell, Plot, Table, percentage

_CURVE = (0.02, 0.05, 0.1, 0.25, 0.5, 1.0)
_SIDES = ("main", "subordinate")
_PROPERTIES: dict[str, Callable[[Clause], bool]] = {
    "finite": lambda clause: clause.signature[0] != "0",
    "past": lambda clause: clause.signature[0] == "past",
    "active": lambda clause: "active" in clause.signature,
    "modal": lambda clause: clause.signature[2] != "0",
    "affirmative": lambda clause: "affirmative" in clause.signature,
}
# The paper's tables leave out names, and BLLIP does not tag these three as verbs.
_UNLISTED = frozenset(["PERSON", "ORGANIZATION", "LOCATION", "be", "have", "do"])


def marker_choice_tables(examples: Sequence[Example], lexicon: Lexicon, seed: int) -> Iterator[Table]:
    split = split_by_document(examples, seed)
    trainer = Trainer(split, lexicon, seed, paper.PRIOR)
    test = resample(trainer.temporal.test, paper.TABLE_1, seed)
    if not test:
        raise TlinkerError("No pair fell into the test tenth of the documents. Mine more documents.")
    yield from corpus_tables([*split.train, *split.development, *split.test], lexicon)
    models = {kind: trainer.train(kind) for kind in TITLES}
    scores = {kind: evaluate(model, test) for kind, model in models.items()}
    yield _table_7(trainer, models, scores, len(test))
    yield _significance(scores)
    yield _table_8(trainer)
    yield _table_10(scores)
    yield _learning_curve(trainer, test)


def _features(model: MarkerModel) -> str:
    if isinstance(model, EnsembleModel):
        return f"{len(model.components)} models"
    return " ".join(name for name in model.tables if name != WORDS) if isinstance(model, BayesModel) else ""


def _table_7(
    trainer: Trainer,
    models: Mapping[ModelKind, MarkerModel],
    scores: Mapping[ModelKind, LabelScores],
    tested: int,
) -> Table:
    finite = [example for example in trainer.temporal.test if example.pair.subordinate.signature[0] != "0"]
    harder = [resample(part, paper.TABLE_1, trainer.seed) for part in (finite, trainer.split.test)]
    rows: list[list[Cell]] = []
    for kind, model in models.items():
        accuracy, f_score, features = paper.TABLE_7.get(kind, (None, None, ""))
        others = [
            percentage(evaluate(model, part, any_use=part is harder[1]).accuracy) if part else None
            for part in harder
        ]
        ours = percentage(scores[kind].accuracy), percentage(scores[kind].f_score)
        rows.append([TITLES[kind], _features(model), *ours, *others, features, accuracy, f_score])
    measures = ("features", "accuracy", "F")
    return Table(
        "table-7",
        "Table 7: choosing the marker, on held-out documents",
        ["model", *measures, "finite only", "unfiltered", *(f"paper {name}" for name in measures)],
        rows,
        f"{len(trainer.temporal.train):,} training, {len(trainer.temporal.development):,} development "
        f"and {tested:,} test "
        'pairs, the test pairs resampled to the paper\'s Table 1. "Finite only" is the accuracy without clauses like '
        '"after leaving"; "unfiltered" is the accuracy with the non-temporal uses left in.',
        Plot(["accuracy", "paper accuracy"], "accuracy (%)"),
    )


def _significance(scores: Mapping[ModelKind, LabelScores]) -> Table:
    rows: list[list[Cell]] = []
    for first, second in combinations(scores, 2):
        statistic, p = chi_square(scores[first], scores[second])
        theirs = "yes" if {first, second} <= paper.TABLE_7.keys() else None
        ours = "yes" if p < 0.05 else "no"
        rows.append([TITLES[first], TITLES[second], round(statistic, 1), f"{p:.2g}", ours, theirs])
    return Table(
        "chi-square",
        "Chi-square tests on Table 7's accuracies",
        ["model", "against", "chi-square", "p", "p < 0.05", "paper"],
        rows,
    )


def _table_8(trainer: Trainer) -> Table:
    rows: list[list[Cell]] = []
    for label, marker in enumerate(MARKERS):
        best = [trainer.search(form).best_for(label) for form in Form]
        ours = [(" ".join(trial.classes), percentage(float(trial.recalls[label]))) for trial in best]
        rows.append([marker, *ours[0], *paper.TABLE_8[marker][:2], *ours[1], *paper.TABLE_8[marker][2:]])
    parts = ("features", "accuracy", "paper features", "paper accuracy")
    return Table(
        "table-8",
        "Table 8: the best feature combination for each marker, on the development pairs",
        ["marker", *(f"{form[:4]}. {part}" for form in Form for part in parts)],
        rows,
        f"Each is the best by that marker's F-score of {len(trainer.search(Form.DISJUNCTIVE).trials):,} combinations.",
    )


def by_label(labels: Sequence[str], scores: LabelScores) -> dict[str, list[Cell]]:
    """Each label's accuracy and F-score as percentages, and those of "all"."""
    pairs = zip([*scores.recalls, scores.accuracy], [*scores.f_scores, scores.f_score], strict=True)
    return {label: [*map(percentage, pair)] for label, pair in zip([*labels, "all"], pairs, strict=True)}


def _table_10(scores: Mapping[ModelKind, LabelScores]) -> Table:
    kinds = ModelKind.ENSEMBLE, ModelKind.CONJUNCTIVE_ENSEMBLE, ModelKind.BEST
    disjunctive, conjunctive, logistic = (by_label(MARKERS, scores[kind]) for kind in kinds)
    parts = ("accuracy", "F", "paper accuracy", "paper F")
    headings = [f"{form[:4]}. {part}" for form in Form for part in parts]
    return Table(
        "table-10",
        "Table 10: the ensembles on each marker",
        ["marker", *headings, "logistic accuracy", "logistic F"],
        [
            [marker, *disjunctive[marker], *theirs[:2], *conjunctive[marker], *theirs[2:], *logistic[marker]]
            for marker, theirs in paper.TABLE_10.items()
        ],
        plot=Plot(["disj. F", "disj. paper F", "logistic F"], "F-score"),
    )


def _learning_curve(trainer: Trainer, test: Sequence[Example]) -> Table:
    shuffled = random.Random(trainer.seed).sample(trainer.temporal.train, len(trainer.temporal.train))
    lines = {form.value: (form, trainer.search(form).trials[0].classes) for form in Form}
    lines["words"] = (Form.DISJUNCTIVE, (WORDS,))
    rows: list[list[Cell]] = []
    for size in sorted({max(1, round(share * len(shuffled))) for share in _CURVE}):
        models = (trainer.bayes(*line, shuffled[:size]) for line in lines.values())
        rows.append([size, *(percentage(evaluate(model, test).accuracy) for model in models)])
    return Table(
        "figure-2",
        "Figure 2: accuracy by the number of training pairs",
        ["training pairs", *lines],
        rows,
        plot=Plot(list(lines), "accuracy (%)"),
    )


def corpus_tables(examples: Sequence[Example], lexicon: Lexicon) -> Iterator[Table]:
    clauses: dict[tuple[str, str], list[Clause]] = {
        (marker, side): [] for marker in MARKERS for side in _SIDES
    }
    for example in examples:
        if example.temporal:
            clauses[example.marker, "main"].append(example.pair.main)
            clauses[example.marker, "subordinate"].append(example.pair.subordinate)
    yield _frequencies(examples)
    yield _table_3(clauses)
    for number, classes, theirs in (
        (4, ("V", "V_W", "V_L"), paper.TABLE_4),
        (5, ("N", "N_W", "A"), paper.TABLE_5),
    ):
        cells = [(name, side) for name in classes for side in _SIDES]
        rows: list[list[Cell]] = []
        for marker in MARKERS:
            ours = (_commonest(clauses[marker, side], name, lexicon) for name, side in cells)
            both = zip(ours, theirs[marker].split(), strict=True)
            rows.append([marker, *(f"{own} ({published})" for own, published in both)])
        title = f"Table {number}: the most frequent value of {', '.join(classes)}"
        headings = ["marker", *(f"{name} {side}" for name, side in cells)]
        yield Table(f"table-{number}", title, headings, rows, "The paper's value is in brackets.")


def _table_3(clauses: Mapping[tuple[str, str], Sequence[Clause]]) -> Table:
    headings = ["feature"]
    rows: dict[str, list[Cell]] = {name: [name] for name in _PROPERTIES}
    for column, (marker, side) in enumerate(product(("once", "since"), _SIDES)):
        headings += f"{marker} {side}", f"paper ({marker} {side[0].upper()})"
        for name, holds in _PROPERTIES.items():
            rows[name] += _share(clauses[marker, side], holds), paper.TABLE_3[name][column]
    return Table("table-3", "Table 3: relative frequency of temporal features", headings, list(rows.values()))


def _frequencies(examples: Sequence[Example]) -> Table:
    kept = Counter(example.marker for example in examples if example.temporal)
    dropped = Counter(example.marker for example in examples) - kept
    total = sum(paper.TABLE_1.values())
    rows: list[list[Cell]] = []
    for marker, theirs in paper.TABLE_1.items():
        ours = kept[marker], percentage(kept[marker] / kept.total())
        rows.append([marker, *ours, theirs, percentage(theirs / total), dropped[marker]])
    rows.append(["total", kept.total(), None, total, None, dropped.total()])
    headings = ["marker", "pairs", "%", "paper pairs", "paper %", "not temporal"]
    return Table(
        "table-1",
        "Table 1: the mined pairs",
        headings,
        rows,
        "Repeated sentences are counted once.",
        Plot(["%", "paper %"], "% of pairs"),
    )


def _share(clauses: Sequence[Clause], holds: Callable[[Clause], bool]) -> float | None:
    return round(sum(map(holds, clauses)) / len(clauses), 2) if clauses else None


def _commonest(clauses: Sequence[Clause], feature_class: str, lexicon: Lexicon) -> str:
    counts = Counter(
        value
        for clause in clauses
        for word, value in zip(
            *(clause_features(clause, name, lexicon) for name in (feature_class[0], feature_class)),
            strict=True,
        )
        if word not in _UNLISTED
    )
    return counts.most_common(1)[0][0] if counts else "none"
