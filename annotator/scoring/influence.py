"""Work done with proposals against work done without: what they save, and how far they sway people."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from annotator.scoring.bootstrap import Bootstrap, Confusion, Figure

CONDITIONS = {"on": True, "off": False}


@dataclass(frozen=True, slots=True)
class Matches:
    """Of the pairs that a person labelled, those where the label is the model's likeliest."""

    same: int = 0
    pairs: int = 0


@dataclass(frozen=True, slots=True)
class WorkFigures:
    """These are the figures of one person's finished work on one document."""

    proposals: bool
    mentions: int
    active_seconds: float
    answers: int
    on_all_pairs: Matches
    on_model_pairs: Matches
    """On the pairs that the model would itself have linked."""


@dataclass(frozen=True, slots=True)
class DocumentFigures:
    """These are the figures of everyone's work on one document."""

    works: Sequence[WorkFigures]
    labels: Sequence[tuple[bool, Confusion]]
    """For every two people who worked in the same condition: whether they had proposals, and their labels."""


def contrast(documents: Sequence[DocumentFigures], seed: int = 0) -> dict[str, Any]:
    """Each condition's figures, and those with proposals less those without, as JSON."""
    sample = Bootstrap(len(documents), seed)
    (on, on_counts), (off, off_counts) = (
        _condition(sample, documents, condition) for condition in CONDITIONS.values()
    )
    return {
        "on": on_counts | _as_json(on),
        "off": off_counts | _as_json(off),
        "difference": _as_json({name: on[name] - off[name] for name in on}),
    }


def _condition(
    sample: Bootstrap, documents: Sequence[DocumentFigures], proposals: bool
) -> tuple[dict[str, Figure], dict[str, int]]:
    works = [[work for work in document.works if work.proposals == proposals] for document in documents]
    labels = [
        sum((confusion for had, confusion in document.labels if had == proposals), Counter[tuple[str, str]]())
        for document in documents
    ]

    def ratio(part: Callable[[WorkFigures], float], whole: Callable[[WorkFigures], float]) -> Figure:
        return sample.ratio([(sum(map(part, own)), sum(map(whole, own))) for own in works])

    figures = {
        "minutes": ratio(lambda work: work.active_seconds / 60, lambda work: work.mentions / 100),
        "answers": ratio(lambda work: work.answers, lambda work: work.mentions / 100),
        "kappa": sample.kappa(labels),
        "observed": sample.observed(labels),
        "as_model": ratio(lambda work: work.on_all_pairs.same, lambda work: work.on_all_pairs.pairs),
        "as_model_on_its_pairs": ratio(
            lambda work: work.on_model_pairs.same, lambda work: work.on_model_pairs.pairs
        ),
    }
    everyone = [work for document in works for work in document]
    counts = {
        "documents": sum(map(bool, works)),
        "mentions": sum(work.mentions for work in everyone),
        "compared_documents": sum(map(bool, labels)),
        "compared_pairs": sum(confusion.total() for confusion in labels),
        "labelled_pairs": sum(work.on_all_pairs.pairs for work in everyone),
        "model_pairs": sum(work.on_model_pairs.pairs for work in everyone),
    }
    return figures, counts


def _as_json(figures: dict[str, Figure]) -> dict[str, Any]:
    return {key: value for name, figure in figures.items() for key, value in figure.to_json(name).items()}
