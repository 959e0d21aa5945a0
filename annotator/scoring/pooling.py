"""Two people's agreement over many documents, as JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from annotator.algebra.algebras import ALGEBRAS, Algebra
from annotator.algebra.relations import Relation
from annotator.scoring.bootstrap import Bootstrap, Confusion, agreed
from annotator.scoring.comparison import Comparison, Overlap
from annotator.scoring.graphs import Tally
from annotator.scoring.marks import share
from annotator.scoring.spans import ATTRIBUTES, RELAXED, STRICT, SpanTally
from annotator.timeml.labels import MEANINGS

VAGUE = "VAGUE"


def pool(
    comparisons: Sequence[Comparison], meanings: Mapping[str, Relation] = MEANINGS, seed: int = 0
) -> dict[str, Any]:
    """Counts are added up over the documents, so a long one weighs more. An undefined figure is None."""
    documents = sorted(comparisons, key=lambda each: each.name)
    sample, labels = Bootstrap(len(documents), seed), [each.labels for each in documents]
    return {
        "documents": len(documents),
        "labels": {
            **_labels(sample, labels),
            "two_labels": sum(each.two_labels for each in documents),
            "inherited": sum(each.inherited for each in documents),
            "without_vague": _labels(sample, [_without_vague(each) for each in labels]),
            "algebras": {
                name: _labels(sample, [in_algebra(each, algebra, meanings) for each in labels])
                for name, algebra in ALGEBRAS.items()
            },
        },
        "pairs": {
            **_overlap(sample, [each.pairs for each in documents]),
            "refused": sum(each.refused for each in documents),
            "on_shared_mentions": _overlap(sample, [each.pairs_on_shared_mentions for each in documents]),
        },
        "closures": {
            **{
                name: _overlap(sample, [_settled(each.closures[name]) for each in documents])
                for name in ALGEBRAS
            },
            "awareness": _awareness(sample, [each.awareness for each in documents]),
        },
        "spans": {
            f"{kind}s": _spans(sample, [each.spans[kind] for each in documents], attributes)
            for kind, attributes in ATTRIBUTES.items()
        },
        "by_document": [
            _document(each)
            for each in sorted(documents, key=lambda each: -each.disputed_pairs - each.disputed_spans)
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


def _without_vague(labels: Confusion) -> Confusion:
    return Counter({cell: number for cell, number in labels.items() if VAGUE not in cell})


def _labels(sample: Bootstrap, confusions: Sequence[Confusion]) -> dict[str, Any]:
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
        "first": sum(each.first for each in overlaps),
        "second": sum(each.second for each in overlaps),
        "both": sum(each.both for each in overlaps),
        **sample.ratio([(2 * each.both, each.first + each.second) for each in overlaps]).to_json("f1"),
    }


def _settled(strict: Tally) -> Overlap:
    return Overlap(strict.gold, strict.system, round(strict.gold_credit))


def _awareness(sample: Bootstrap, tallies: Sequence[Tally]) -> dict[str, Any]:
    first = sample.ratio([(each.gold_credit, each.gold) for each in tallies])
    second = sample.ratio([(each.system_credit, each.system) for each in tallies])
    total = sum(tallies, Tally())
    return {"first": total.gold, "second": total.system, **sample.f1(first, second).to_json("f1")}


def _spans(sample: Bootstrap, tallies: Sequence[SpanTally], attributes: Sequence[str]) -> dict[str, Any]:
    extents = {
        measure: _overlap(
            sample, [Overlap(each.gold, each.system, each.matches[measure]) for each in tallies]
        )
        for measure in (STRICT, RELAXED)
    }
    shares = {
        name: sample.ratio([(each.matches[name], each.matches[RELAXED]) for each in tallies])
        for name in attributes
    }
    return {**extents, "attributes": {name: each.to_json("observed") for name, each in shares.items()}}


def _document(each: Comparison) -> dict[str, Any]:
    return {
        "name": each.name,
        "disputed_pairs": each.disputed_pairs,
        "linked_pairs": each.pairs.either,
        "disputed_spans": each.disputed_spans,
        "labelled_pairs": each.labels.total(),
        "observed": share(agreed(each.labels), each.labels.total()),
        "kappa": Bootstrap(1).kappa([each.labels]).to_json("kappa")["kappa"],
        "consistent": list(each.consistent),
        "same_text": each.same_text,
    }
