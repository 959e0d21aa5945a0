"""Two people's agreement under a scheme over many documents, as JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from annotator.scoring.bootstrap import Bootstrap, Confusion
from annotator.scoring.naming import reported_name
from annotator.scoring.pooling import label_agreement, pool
from annotator.scoring.scheme_comparison import (
    EITHER,
    FIRST,
    NO_VALUE,
    OFF_TIMELINE,
    OPEN,
    SECOND,
    UNSHARED,
    ListedPairs,
    SchemeComparison,
)
from annotator.timeml.markables import OWN
from annotator.timeml.scheme import Scheme

ON, OFF = "on", "off"


def pool_in_scheme(comparisons: Sequence[SchemeComparison], scheme: Scheme, seed: int = 0) -> dict[str, Any]:
    """Pool as `pool` does, add the scheme's own figures, and leave out those that mean nothing under it."""
    counts = [document.own for document in sorted(comparisons, key=lambda document: document.name)]
    sample, vague = Bootstrap(len(counts), seed), reported_name(scheme.vague, scheme)
    pooled = pool(comparisons, scheme.meanings, seed, own_labels=scheme.has_own_labels, vague=vague)
    if scheme.pairs.lists:
        listed = [own.listed for own in counts if own.listed]
        del pooled["pairs"]
        for document in pooled["by_document"]:
            del document["linked_pairs"]
        pooled["labels"]["answered_by_both"] = label_agreement(sample, [pairs.answered for pairs in listed])
        pooled["listed_pairs"] = _listed_pairs(listed)
    axes = [own.axes for own in counts]
    return {
        "scheme": {
            "name": scheme.name,
            "labels": [choice.name for choice in scheme.choices] if scheme.has_own_labels else None,
            "vague": vague,
        },
        **pooled,
        "unsayable_links": [sum(own.unsayable[side] for own in counts) for side in (0, 1)],
        "off_timeline": {
            **_on_spans(sample, [_on_or_off(confusion) for confusion in axes]),
            "reasons": _on_spans(sample, [_given_by_both(confusion) for confusion in axes]),
        },
        "attributes": {
            f"{kind}s": {
                name: _attribute(sample, [own.attributes[kind, name] for own in counts])
                for name in (attribute.removeprefix(OWN) for attribute in attributes)
            }
            for kind, attributes in scheme.attributes.items()
        },
    }


def _listed_pairs(documents: Sequence[ListedPairs]) -> dict[str, Any]:
    left_out = sum((pairs.left_out for pairs in documents), Counter[tuple[str, str]]())
    reasons = {
        reason: {side: left_out[reason, side] for side in (FIRST, SECOND, EITHER)}
        for reason in (UNSHARED, OFF_TIMELINE, OPEN)
    }
    compared = sum(pairs.labels.total() for pairs in documents)
    return {
        "listed": compared + sum(sides[EITHER] for sides in reasons.values()),
        "compared": compared,
        "answered_by_both": sum(pairs.answered.total() for pairs in documents),
        **reasons,
        "unlisted_answers": [sum(pairs.unlisted[side] for pairs in documents) for side in (0, 1)],
    }


def _on_spans(sample: Bootstrap, confusions: Sequence[Confusion]) -> dict[str, Any]:
    figures = label_agreement(sample, confusions)
    return {"spans": figures.pop("pairs"), **figures}


def _attribute(sample: Bootstrap, confusions: Sequence[Confusion]) -> dict[str, Any]:
    given = [_given_by_both(confusion) for confusion in confusions]
    return {**_on_spans(sample, confusions), "given_by_both": _on_spans(sample, given)}


def _on_or_off(axes: Confusion) -> Confusion:
    merged: Confusion = Counter()
    for (first, second), number in axes.items():
        merged[ON if first == NO_VALUE else OFF, ON if second == NO_VALUE else OFF] += number
    return merged


def _given_by_both(values: Confusion) -> Confusion:
    return Counter({cell: number for cell, number in values.items() if NO_VALUE not in cell})
