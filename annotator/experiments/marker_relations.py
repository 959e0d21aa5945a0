"""Lapata & Lascarides' Experiment 3: a model trained on markers, tested on TimeBank's relations."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from annotator.errors import TlinkerError
from annotator.experiments.marker_choice import by_label
from annotator.markers import paper
from annotator.markers.bayes import Form
from annotator.markers.kinds import ModelKind
from annotator.markers.lexicon import Lexicon
from annotator.markers.pairs import MARKERS, ClausePair, Example
from annotator.markers.search import FOLDS
from annotator.markers.splits import Split, split_by_document
from annotator.markers.training import Trainer, columns
from annotator.markers.uses import use_of
from annotator.nlp.tokens import Token
from annotator.relations.analysis import Analysis, Node
from annotator.relations.clauses import clause_pair, main_first
from annotator.scoring.labels import LabelScores, chi_square, score_labels
from annotator.workflows.marker_training import evaluate
from annotator.workflows.results import Cell, Plot, Table, percentage

LABELS = tuple(paper.TABLE_14)
NO_RELATION = "NO-TEMP-REL"
FROM_MARKER = {
    **dict.fromkeys(["after", "before", "once"], ("BEFORE",)),
    **dict.fromkeys(["as", "while"], ("INCLUDES", "SIMULTANEOUS")),
    "when": ("BEFORE", "INCLUDES", "SIMULTANEOUS"),
    "since": ("BEGINS",),
    "until": ("ENDS",),
}
FROM_TIMEML = {
    **dict.fromkeys(["BEFORE", "AFTER", "IBEFORE", "IAFTER"], "BEFORE"),
    **dict.fromkeys(["INCLUDES", "IS_INCLUDED", "DURING", "DURING_INV"], "INCLUDES"),
    **dict.fromkeys(["BEGINS", "BEGUN_BY"], "BEGINS"),
    **dict.fromkeys(["ENDS", "ENDED_BY"], "ENDS"),
    "SIMULTANEOUS": "SIMULTANEOUS",
}
_UNRELATED_SHARE = paper.TABLE_14[NO_RELATION][0] / sum(paper.TABLE_1.values())


def relabel(examples: Sequence[Example], seed: int) -> list[Example]:
    """Share each marker's pairs equally among its relations, and add clauses drawn from different documents."""
    chance = random.Random(seed)
    turns: Counter[str] = Counter()
    relabelled = []
    for example in chance.sample(examples, len(examples)):
        options = FROM_MARKER[example.marker]
        relabelled.append(replace(example, marker=options[turns[example.marker] % len(options)]))
        turns[example.marker] += 1
    has_several_documents = len({example.document for example in examples}) > 1
    while has_several_documents and len(relabelled) < round(len(examples) * (1 + _UNRELATED_SHARE)):
        first, second = chance.sample(examples, 2)
        if first.document != second.document:
            pair = ClausePair(first.pair.main, second.pair.subordinate, second.pair.subordinate_first)
            relabelled.append(Example(first.document, "", NO_RELATION, True, pair))
    return relabelled


def timebank_pairs(analysis: Analysis) -> Iterator[Example]:
    """The linked event pairs of each sentence that has no marker.

    As in the paper, NO-TEMP-REL comes from sentences whose events are in no temporal relation at all, with a time
    or with another sentence's event either. Their neighbouring events make the pairs.
    """
    document = analysis.document
    links: dict[int, dict[tuple[Node, Node], str]] = {}
    related: set[int] = set()
    for link in (link for link in document.links.values() if link.asserted and document.is_sound(link)):
        a, b = analysis.nodes[link.source], analysis.nodes[link.target]
        related.update(node.sentence_number for node in (a, b) if node.is_event)
        if a.is_event and b.is_event and a.sentence is b.sentence:
            links.setdefault(a.sentence_number, {})[main_first(a, b)] = link.relation
    for number, nodes in analysis.by_sentence.items():
        if any(map(_is_connective, analysis.sentences[number])):
            continue
        if number in related:
            labelled = {
                pair: FROM_TIMEML[label]
                for pair, label in links.get(number, {}).items()
                if label in FROM_TIMEML
            }
        else:
            labelled = {
                main_first(a, b): NO_RELATION for a, b in pairwise(node for node in nodes if node.is_event)
            }
        for pair, label in labelled.items():
            yield Example(document.name, "", label, True, clause_pair(*pair)[0])


def _is_connective(token: Token) -> bool:
    """*As* and *once* count only where they join clauses, since they are mostly something else."""
    return use_of(token) is not None if token.word in ("as", "once") else token.word in MARKERS


def marker_relation_tables(
    examples: Sequence[Example], analyses: Sequence[Analysis], lexicon: Lexicon, seed: int
) -> Iterator[Table]:
    split = split_by_document(examples, seed).temporal()
    test = [example for analysis in analyses for example in timebank_pairs(analysis)]
    if len({example.document for example in test}) < FOLDS:
        raise TlinkerError(f"This needs at least {FOLDS} TimeML documents with two events in a sentence.")
    components = Trainer(split, lexicon, seed, paper.PRIOR).search(Form.DISJUNCTIVE).components()
    mined = Split(relabel([*split.train, *split.test], seed), relabel(split.development, seed))
    trained = Counter(example.marker for example in (*mined.train, *mined.development))
    tested = Counter(example.marker for example in test)
    words = {label: " ".join(word for word in MARKERS if label in FROM_MARKER[word]) for label in LABELS}
    yield Table(
        "table-14",
        "Table 14: markers mapped to coarse TimeML relations",
        ["relation", "markers", "training", "test", "paper training", "paper test"],
        [[label, words[label], trained[label], tested[label], *paper.TABLE_14[label]] for label in LABELS],
    )
    trainer = Trainer(mined, lexicon, seed, labels=LABELS)
    baselines = [trainer.train(kind) for kind in (ModelKind.MAJORITY, ModelKind.WORDS)]
    scores = [
        evaluate(model, test)
        for model in (*baselines, trainer.search(Form.DISJUNCTIVE).ensemble(seed, components))
    ]
    scores.append(_trained_on_timebank(test, components, lexicon, seed))
    yield _table_15(scores)
    from_markers, from_timebank = (by_label(LABELS, trained) for trained in scores[2:])
    parts = ("accuracy", "F", "paper accuracy", "paper F")
    yield Table(
        "table-16",
        "Table 16: the ensemble on each relation, by what it was trained on",
        ["relation", *(f"{source} {part}" for source in ("markers", "TimeBank") for part in parts)],
        [
            [label, *from_markers[label], *theirs[:2], *from_timebank[label], *theirs[2:]]
            for label, theirs in paper.TABLE_16.items()
        ],
    )


def _table_15(scores: Sequence[LabelScores]) -> Table:
    names = (
        "Majority baseline",
        "Word-based baseline",
        "Ensemble, trained on markers",
        "Ensemble, trained on TimeBank",
    )
    rows: list[list[Cell]] = [
        [
            name,
            percentage(own.accuracy),
            percentage(own.f_score),
            *(f"{chi_square(own, scores[other])[1]:.2g}" if other < at else None for other in (0, 1)),
            *theirs,
        ]
        for at, (name, own, theirs) in enumerate(zip(names, scores, paper.TABLE_15, strict=True))
    ]
    return Table(
        "table-15",
        "Table 15: relations between events of one sentence that has no marker",
        ["model", "accuracy", "F", "p against majority", "p against words", "paper accuracy", "paper F"],
        rows,
        f"The last row is from {FOLDS}-fold cross-validation by document.",
        Plot(["accuracy", "paper accuracy"], "accuracy (%)"),
    )


def _trained_on_timebank(
    examples: Sequence[Example], components: Sequence[tuple[str, ...]], lexicon: Lexicon, seed: int
) -> LabelScores:
    """Of the documents outside a fold, two thirds train the components and one third the tree."""
    documents = sorted({example.document for example in examples})
    random.Random(seed).shuffle(documents)
    folds = np.array([documents.index(example.document) % FOLDS for example in examples])
    chosen = np.zeros(len(examples), dtype=int)
    for fold in range(FOLDS):
        turn = (folds - fold) % FOLDS
        train, development, held = (
            [examples[at] for at in np.flatnonzero(part).tolist()]
            for part in (turn > 3, (turn > 0) & (turn <= 3), turn == 0)
        )
        trainer = Trainer(Split(train, development), lexicon, seed, labels=LABELS)
        model = trainer.search(Form.DISJUNCTIVE).ensemble(seed, components)
        chosen[turn == 0] = model.probabilities([example.pair for example in held]).argmax(axis=1)
    return score_labels(columns(examples, LABELS)[1], chosen.tolist(), len(LABELS))
