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
class Sitting:
    """One person's finished work on one document."""

    proposals: bool
    mentions: int
    active_seconds: float
    answers: int
    on_all_pairs: Matches
    on_model_pairs: Matches
    """On the pairs that the model would itself have linked."""


@dataclass(frozen=True, slots=True)
class Worked:
    """One document."""

    sittings: Sequence[Sitting]
    labels: Sequence[tuple[bool, Confusion]]
    """For every two people who worked in the same condition: whether they had proposals, and their labels."""


def contrast(documents: Sequence[Worked], seed: int = 0) -> dict[str, Any]:
    """Each condition's figures, and those with proposals less those without, as JSON."""
    sample = Bootstrap(len(documents), seed)
    (on, on_counts), (off, off_counts) = (_condition(sample, documents, each) for each in CONDITIONS.values())
    return {
        "on": on_counts | _as_json(on),
        "off": off_counts | _as_json(off),
        "difference": _as_json({name: on[name] - off[name] for name in on}),
    }


def _condition(
    sample: Bootstrap, documents: Sequence[Worked], proposals: bool
) -> tuple[dict[str, Figure], dict[str, int]]:
    sittings = [[each for each in document.sittings if each.proposals == proposals] for document in documents]
    labels = [
        sum((each for had, each in document.labels if had == proposals), Counter[tuple[str, str]]())
        for document in documents
    ]

    def ratio(part: Callable[[Sitting], float], whole: Callable[[Sitting], float]) -> Figure:
        return sample.ratio([(sum(map(part, each)), sum(map(whole, each))) for each in sittings])

    figures = {
        "minutes": ratio(lambda each: each.active_seconds / 60, lambda each: each.mentions / 100),
        "answers": ratio(lambda each: each.answers, lambda each: each.mentions / 100),
        "kappa": sample.kappa(labels),
        "observed": sample.observed(labels),
        "as_model": ratio(lambda each: each.on_all_pairs.same, lambda each: each.on_all_pairs.pairs),
        "as_model_on_its_pairs": ratio(
            lambda each: each.on_model_pairs.same, lambda each: each.on_model_pairs.pairs
        ),
    }
    everyone = [each for document in sittings for each in document]
    counts = {
        "documents": sum(map(bool, sittings)),
        "mentions": sum(each.mentions for each in everyone),
        "compared_documents": sum(map(bool, labels)),
        "compared_pairs": sum(each.total() for each in labels),
        "labelled_pairs": sum(each.on_all_pairs.pairs for each in everyone),
        "model_pairs": sum(each.on_model_pairs.pairs for each in everyone),
    }
    return figures, counts


def _as_json(figures: dict[str, Figure]) -> dict[str, Any]:
    return {key: value for name, each in figures.items() for key, value in each.to_json(name).items()}
