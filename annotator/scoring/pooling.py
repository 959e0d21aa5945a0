"""Two people's agreement over many documents, as JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from annotator.algebra.algebras import ALGEBRAS, Algebra
from annotator.algebra.relations import Relation
from annotator.scoring.bootstrap import Bootstrap, Confusion, agreed
from annotator.scoring.comparison import OWN_LABELS, Comparison, Overlap
from annotator.scoring.evaluation import share
from annotator.scoring.graphs import Tally
from annotator.scoring.spans import ATTRIBUTES, RELAXED, STRICT, SpanTally
from annotator.timeml.labels import MEANINGS, VAGUE


def pool(
    comparisons: Sequence[Comparison],
    meanings: Mapping[str, Relation] = MEANINGS,
    seed: int = 0,
    *,
    own_labels: bool = False,
    vague: str = VAGUE,
) -> dict[str, Any]:
    """Counts are added up over the documents, so a long one weighs more. An undefined figure is None.

    A scheme's `own_labels` are not read in TimeML's algebras. `vague` is the name of the label that claims nothing.
    """
    documents = sorted(comparisons, key=lambda document: document.name)
    sample, labels = Bootstrap(len(documents), seed), [document.labels for document in documents]
    algebras = {
        name: label_agreement(sample, [in_algebra(confusion, algebra, meanings) for confusion in labels])
        for name, algebra in ({} if own_labels else ALGEBRAS).items()
    }
    return {
        "documents": len(documents),
        "labels": {
            **label_agreement(sample, labels),
            "two_labels": sum(document.two_labels for document in documents),
            "inherited": sum(document.inherited for document in documents),
            "without_vague": label_agreement(sample, [_without(vague, confusion) for confusion in labels]),
            **({"algebras": algebras} if algebras else {}),
        },
        "pairs": {
            **_overlap(sample, [document.pairs for document in documents]),
            "refused": sum(document.refused for document in documents),
            "on_shared_mentions": _overlap(
                sample, [document.pairs_on_shared_mentions for document in documents]
            ),
        },
        "closures": {
            **{
                name: _overlap(sample, [_settled(document.closures[name]) for document in documents])
                for name in algebras or [OWN_LABELS]
            },
            "awareness": _awareness(sample, [document.awareness for document in documents]),
        },
        "spans": {
            f"{kind}s": _spans(sample, [document.spans[kind] for document in documents], attributes)
            for kind, attributes in ATTRIBUTES.items()
        },
        "by_document": [
            _document(comparison)
            for comparison in sorted(
                documents, key=lambda document: -document.disputed_pairs - document.disputed_spans
            )
        ],
    }


def in_algebra(labels: Confusion, algebra: Algebra, meanings: Mapping[str, Relation] = MEANINGS) -> Confusion:
    """A label that leaves several of the algebra's relations open is a category of its own.

    >>> in_algebra(Counter({("IBEFORE", "OVERLAP"): 1}), ALGEBRAS["tempeval"])
    Counter({('before', 'overlap or equals'): 1})
    """

    # Where the list of relations would be long, the widest label with that list stands for it.
    by_width = sorted(meanings, key=lambda label: (label != VAGUE, -meanings[label].bit_count()))
    wide = {algebra.coarsen(meanings[label]): label for label in reversed(by_width)}

    def category(label: str) -> str:
        names = algebra.names(meanings[label])
        return " or ".join(names) if len(names) <= 2 else wide[algebra.coarsen(meanings[label])]

    converted: Confusion = Counter()
    for (first, second), number in labels.items():
        converted[category(first), category(second)] += number
    return converted


def _without(label: str, labels: Confusion) -> Confusion:
    return Counter({cell: number for cell, number in labels.items() if label not in cell})


def label_agreement(sample: Bootstrap, confusions: Sequence[Confusion]) -> dict[str, Any]:
    """Give the share that is the same, Cohen's kappa and the matrix, from each document's confusion."""
    total = sum(confusions, Confusion())
    matrix: dict[str, dict[str, int]] = {}
    for (first, second), number in sorted(total.items()):
        matrix.setdefault(first, {})[second] = number
    return {
        "pairs": total.total(),
        **sample.observed(confusions).to_json("observed"),
        **sample.kappa(confusions).to_json("kappa"),
        "confusion": matrix,
    }


def _overlap(sample: Bootstrap, overlaps: Sequence[Overlap]) -> dict[str, Any]:
    return {
        "first": sum(overlap.first for overlap in overlaps),
        "second": sum(overlap.second for overlap in overlaps),
        "both": sum(overlap.both for overlap in overlaps),
        **sample.ratio([(2 * overlap.both, overlap.first + overlap.second) for overlap in overlaps]).to_json(
            "f1"
        ),
    }


def _settled(strict: Tally) -> Overlap:
    return Overlap(strict.gold, strict.system, round(strict.gold_credit))


def _awareness(sample: Bootstrap, tallies: Sequence[Tally]) -> dict[str, Any]:
    first = sample.ratio([(tally.gold_credit, tally.gold) for tally in tallies])
    second = sample.ratio([(tally.system_credit, tally.system) for tally in tallies])
    total = sum(tallies, Tally())
    return {"first": total.gold, "second": total.system, **sample.f1(first, second).to_json("f1")}


def _spans(sample: Bootstrap, tallies: Sequence[SpanTally], attributes: Sequence[str]) -> dict[str, Any]:
    extents = {
        measure: _overlap(
            sample, [Overlap(tally.gold, tally.system, tally.matches[measure]) for tally in tallies]
        )
        for measure in (STRICT, RELAXED)
    }
    shares = {
        name: sample.ratio(
            [(tally.matches[name], tally.matches[RELAXED] - tally.uncompared[name]) for tally in tallies]
        )
        for name in attributes
    }
    return {**extents, "attributes": {name: share.to_json("observed") for name, share in shares.items()}}


def _document(comparison: Comparison) -> dict[str, Any]:
    return {
        "name": comparison.name,
        "disputed_pairs": comparison.disputed_pairs,
        "linked_pairs": comparison.pairs.either,
        "disputed_spans": comparison.disputed_spans,
        "labelled_pairs": comparison.labels.total(),
        "observed": share(agreed(comparison.labels), comparison.labels.total()),
        "kappa": Bootstrap(1).kappa([comparison.labels]).to_json("kappa")["kappa"],
        "consistent": list(comparison.consistent),
        "same_text": comparison.same_text,
    }
