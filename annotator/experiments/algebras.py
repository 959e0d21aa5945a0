"""Denis & Muller's Tables 2 and 3, by 5-fold cross-validation."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from statistics import fmean

from joblib import Parallel, delayed

from annotator.algebra.algebras import ALGEBRAS, ALLEN, TEMPEVAL, Algebra
from annotator.algebra.points import is_consistent
from annotator.algebra.relations import Constraint, Relation
from annotator.errors import TlinkerError
from annotator.experiments import denis_muller
from annotator.experiments.denis_muller import SET_UPS, SetUp, Story
from annotator.relations.standoff import LinkTable
from annotator.scoring.graphs import ScoredGraph, macro, micro, strict_and_relaxed
from annotator.timeml.document import Document
from annotator.timeml.links import Pair
from annotator.workflows.results import Cell, Plot, Table, percentage

FOLDS = 5
# The paper reports one set-up for each classifier, the one that did best for its authors (its section 6.2).
_PAPER_TABLE_2 = {
    ("allen", SetUp(bethard=False, saturated=False)): (47.0, 48.9),
    ("bruce", SetUp(bethard=False, saturated=False)): (None, 49.3),
    ("tempeval", SetUp(bethard=True, saturated=False)): (None, 54.0),
}
# F1, relaxed then strict, in Allen's terms and then in TempEval's.
_PAPER_TABLE_3 = {
    "Allen": (51.5, 52.7, 55.5, 53.6),
    "Bruce": (42.1, 25.9, 57.3, 53.8),
    "TempEval": (36.5, 21.2, 48.2, 29.1),
    "Allen NRO": (51.3, 59.9, 65.3, 51.8),
    "Bruce NRO": (49.5, 21.2, 68.5, 52.9),
    "TempEval NRO": (36.5, 21.2, 48.2, 29.1),
}

Predictions = list[list[Constraint]]
"""Each story has a relation for its linked event pairs."""
Proposer = Callable[[Sequence[Story], Sequence[int]], Mapping[str, Predictions]]
"""It takes the stories and their folds, and returns cross-validated predictions of our own models."""


def algebra_tables(
    documents: Sequence[Document], bethard: LinkTable, seed: int, proposer: Proposer | None = None
) -> Iterator[Table]:
    stories = [Story(document, bethard) for document in documents]
    if sum(bool(story.gold) for story in stories) < FOLDS:
        raise TlinkerError(f"This needs at least {FOLDS} documents with links between events.")
    folds = [0] * len(stories)
    shuffled = random.Random(seed).sample(range(len(stories)), len(stories))
    for turn, at in enumerate(sorted(shuffled, key=lambda at: not stories[at].gold)):
        folds[at] = turn % FOLDS
    yield Table(
        "corpus",
        "The corpus",
        ["count", "ours", "paper"],
        [
            ["documents", len(stories), 259],
            ["event-event links", sum(story.annotated for story in stories), 6139],
            ["of which usable", sum(len(story.gold) for story in stories), None],
            ["inconsistent documents", sum(not story.consistent for story in stories), 54],
            ["documents in Table 3", sum(story.consistent for story in stories), 197],
            ["Bethard links", sum(len(story.bethard) for story in stories), None],
        ],
    )
    systems = [
        (name, set_up) for name in ALGEBRAS for set_up in SET_UPS if bethard.by_story or not set_up.bethard
    ]
    results = Parallel(-1)(delayed(_cross_validate)(stories, folds, *system) for system in systems)
    rankings = dict(zip(systems, results, strict=True))
    plain = {
        system: [denis_muller.decode_plainly(ranking) for ranking in ranked]
        for system, ranked in rankings.items()
    }
    ours = proposer(stories, folds) if proposer else {}
    yield _table_2(stories, plain, ours)
    reported = {}
    for name, set_up in _PAPER_TABLE_2:
        if (name, set_up) in rankings:
            reported[ALGEBRAS[name].title] = name, set_up
        else:
            # Under another title, so that the paper's figure does not stand beside a set-up that it did not use.
            reported[f"{ALGEBRAS[name].title} without Bethard"] = name, replace(set_up, bethard=False)
    graphs = {title: plain[system] for title, system in reported.items()}
    graphs |= {
        f"{title} NRO": list(map(denis_muller.decode_in_reading_order, rankings[system]))
        for title, system in reported.items()
    }
    yield from _table_3(stories, {**graphs, **ours})


def _cross_validate(
    stories: Sequence[Story], folds: Sequence[int], name: str, set_up: SetUp
) -> list[dict[Pair, list[Relation]]]:
    algebra = ALGEBRAS[name]
    by_fold: list[Counter[tuple[tuple[str, ...], str]]] = [Counter() for _ in range(FOLDS)]
    for story, fold in zip(stories, folds, strict=True):
        by_fold[fold].update(denis_muller.instances(story, algebra, set_up))
    classifiers = [
        denis_muller.train_classifier(sum(by_fold[:fold] + by_fold[fold + 1 :], Counter()))
        for fold in range(FOLDS)
    ]
    return [
        denis_muller.rank_relations(story, classifiers[fold], algebra)
        for story, fold in zip(stories, folds, strict=True)
    ]


def _accuracy(
    stories: Sequence[Story], predictions: Predictions, algebra: Algebra, *, consistent_only: bool
) -> tuple[float, float]:
    """The mean over documents, and the share of all links."""
    by_story = []
    for story, predicted in zip(stories, predictions, strict=True):
        chosen = {(guess.source, guess.target): algebra.names(guess.relation) for guess in predicted}
        if story.gold and (story.consistent or not consistent_only):
            right = [
                chosen.get((gold.source, gold.target)) == algebra.names(gold.relation) for gold in story.gold
            ]
            by_story.append(right)
    return fmean([*map(fmean, by_story)] or [0]), fmean([*chain(*by_story)] or [0])


def _table_2(
    stories: Sequence[Story], plain: Mapping[tuple[str, SetUp], Predictions], ours: Mapping[str, Predictions]
) -> Table:
    def row(title: str, predictions: Predictions, in_allen: bool, paper: Sequence[Cell]) -> list[Cell]:
        cells: list[Cell] = [title]
        for algebra, theirs in zip((ALLEN, TEMPEVAL), paper, strict=True):
            (consistent, _), (everything, pooled) = (
                _accuracy(stories, predictions, algebra, consistent_only=only) for only in (True, False)
            )
            shown = in_allen or algebra is TEMPEVAL
            cells += map(percentage, (consistent, everything, pooled)) if shown else [None] * 3
            cells.append(theirs)
        return cells

    rows = [
        row(
            f"{ALGEBRAS[name].title}, {set_up}",
            predictions,
            name == ALLEN.name,
            _PAPER_TABLE_2.get((name, set_up), (None, None)),
        )
        for (name, set_up), predictions in plain.items()
    ]
    rows += [row(title, predictions, True, (None, None)) for title, predictions in ours.items()]
    parts = ("consistent", "all", "all micro", "paper")
    return Table(
        "table-2",
        "Table 2: accuracy on event-event links",
        ["classifier", *(f"{terms} {part}" for terms in ("Allen", "TempEval") for part in parts)],
        rows,
        "Means over the consistent documents and over all of them. The paper's figure stands beside the set-up "
        "that it reports, which Table 3 uses too.",
        Plot(["TempEval consistent", "TempEval paper"], "accuracy (%)"),
    )


def _table_3(stories: Sequence[Story], systems: Mapping[str, Predictions]) -> Iterator[Table]:
    gold = {at: ScoredGraph(story.gold) for at, story in enumerate(stories) if story.consistent}
    # As in the paper, a graph that cannot be saturated is ignored, which costs recall only.
    found = {
        title: [ScoredGraph(predictions[at] if is_consistent(predictions[at]) else []) for at in gold]
        for title, predictions in systems.items()
    }
    for position, algebra in enumerate((ALLEN, TEMPEVAL)):
        rows: list[list[Cell]] = []
        for title, graphs in found.items():
            strict, relaxed = zip(
                *(strict_and_relaxed(*sides, algebra) for sides in zip(gold.values(), graphs, strict=True)),
                strict=True,
            )
            cells: list[Cell] = [title]
            for offset, tallies in enumerate((relaxed, strict)):
                mean = macro(tallies)
                cells += map(percentage, (mean.recall, mean.precision, mean.f1, micro(tallies).f1))
                cells.append(
                    _PAPER_TABLE_3[title][2 * position + offset] if title in _PAPER_TABLE_3 else None
                )
            rows.append([*cells, sum(not is_consistent(systems[title][at]) for at in gold)])
        parts = ("R", "P", "F1", "micro F1", "paper F1")
        headings = (f"{measure} {part}" for measure in ("relaxed", "strict") for part in parts)
        yield Table(
            f"table-3-{algebra.name}",
            f"Table 3: saturated event-event graphs, in {algebra.title} terms",
            ["system", *headings, "inconsistent"],
            rows,
            "NRO is decoding in natural reading order, which backs off to keep the graph consistent.",
            Plot(["strict F1", "strict paper F1", "relaxed F1", "relaxed paper F1"], "F1"),
        )
