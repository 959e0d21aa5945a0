"""Scoring events, times and signals as TempEval-3's tasks A and B do (UzZaman et al. 2013)."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from annotator.scoring.alignment import Placer, have_same_letters, placers
from annotator.scoring.evaluation import share
from annotator.scoring.graphs import Score, Tally
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind, Markable

ATTRIBUTES = {
    Kind.TIME: ("type", "value"),
    Kind.EVENT: ("class", "tense", "aspect", "polarity", "modality", "pos"),
    Kind.SIGNAL: (),
}
STRICT, RELAXED = "strict", "relaxed"

_PLACEHOLDER = "\0"
"""This stands for the value of an attribute that a file has only to be valid."""

_Placed = tuple[Markable, set[int]]


@dataclass(frozen=True, slots=True)
class SpanTally:
    gold: int = 0
    system: int = 0
    matches: Counter[str] = field(default_factory=Counter)
    """The STRICT and RELAXED matches, and by attribute the relaxed matches that agree on it."""
    gold_placeholders: Counter[str] = field(default_factory=Counter)
    """By attribute, the gold spans that have only a placeholder for it, and so are not scored on it."""
    unscored: Counter[str] = field(default_factory=Counter)
    """These are those of them that have a match."""
    uncompared: Counter[str] = field(default_factory=Counter)
    """By attribute, the matches in which either side has a placeholder."""

    def __add__(self, other: "SpanTally") -> "SpanTally":
        return SpanTally(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))

    def score(self, measure: str) -> Score:
        system, gold = self.system - self.unscored[measure], self.gold - self.gold_placeholders[measure]
        return Tally(self.matches[measure], system, self.matches[measure], gold).score


def score_spans(gold: Document, system: Document | None) -> dict[Kind, SpanTally]:
    """The two texts may differ in white space and in passages, such as a header, that only one of them has."""
    if system is None:
        return {kind: _unmatched(list(_counted(gold, kind)), 0) for kind in ATTRIBUTES}
    place_gold, place_system = _placers(gold, system)
    # A system file may have no TEXT element, and then its tags in the gold file's header are not errors.
    outside = place_gold(0, len(gold.text)) - place_gold(*gold.body)
    tallies = {}
    for kind, attributes in ATTRIBUTES.items():
        expected = [(span, place_gold(span.start, span.end)) for span in _counted(gold, kind)]
        found = [(span, place_system(span.start, span.end)) for span in _counted(system, kind)]
        found = [(span, places) for span, places in found if not places <= outside]
        tally = tallies[kind] = _unmatched([span for span, _ in expected], len(found))
        for theirs, own, is_exact in _match(expected, found):
            tally.matches.update([RELAXED, *[STRICT] * is_exact])
            tally.matches.update(
                name for name in attributes if _value(own, name) == _value(theirs, name) != _PLACEHOLDER
            )
            tally.unscored.update(_placeholders(theirs))
            tally.uncompared.update({*_placeholders(theirs), *_placeholders(own)})
    return tallies


def _unmatched(gold: Sequence[Markable], system: int) -> SpanTally:
    placeholders = Counter(name for span in gold for name in _placeholders(span))
    return SpanTally(len(gold), system, gold_placeholders=placeholders)


def _placeholders(span: Markable) -> list[str]:
    return [name for name, value in span.attributes.items() if value == _PLACEHOLDER]


def summarise_spans(documents: Sequence[Mapping[Kind, SpanTally]]) -> dict[str, Any]:
    """Pooled over documents, as JSON. Few corpora mark signals, and one that does not says nothing about them."""
    summary: dict[str, Any] = {}
    for kind, attributes in ATTRIBUTES.items():
        total = sum((document[kind] for document in documents if kind in document), SpanTally())
        scores = {
            "gold": total.gold,
            "system": total.system,
            **{measure: total.score(measure).to_json() for measure in (STRICT, RELAXED)},
            "attributes": {
                name: {
                    **total.score(name).to_json(),
                    "accuracy": share(total.matches[name], total.matches[RELAXED] - total.unscored[name]),
                }
                for name in attributes
                if not 0 < total.gold == total.gold_placeholders[name]
            },
        }
        summary[f"{kind}s"] = scores if total.gold or kind is not Kind.SIGNAL else None
    return summary


def _placers(gold: Document, system: Document) -> tuple[Placer, Placer]:
    """Two bodies with the same letters are compared letter by letter, whatever the headers hold."""
    bodies = [" " * document.body[0] + document.text[slice(*document.body)] for document in (gold, system)]
    return placers(*bodies) if have_same_letters(*bodies) else placers(gold.text, system.text)


def _counted(document: Document, kind: Kind) -> Iterator[Markable]:
    start, end = document.body
    seen = set()
    for key, span in document.markables.items():
        is_date = document.creation_time is not None and key == document.creation_time.id
        is_inside = start <= span.start and span.end <= end and document.text[span.start : span.end].strip()
        tag = span.start, span.end, span.attributes.get("eid")
        if span.kind is kind and is_inside and not is_date and tag not in seen:
            seen.add(tag)
            placeholders = dict.fromkeys(document.placeholders.get(key, ()), _PLACEHOLDER)
            yield replace(span, attributes={**placeholders, **span.attributes}) if placeholders else span


def _match(
    expected: Sequence[_Placed], found: Sequence[_Placed]
) -> Iterator[tuple[Markable, Markable, bool]]:
    """One to one: equal extents first, then overlapping ones in text order."""
    at_place: dict[int, list[int]] = {}
    for number, (_, places) in enumerate(expected):
        for place in places:
            at_place.setdefault(place, []).append(number)
    options = {
        (places != expected[theirs][1], theirs, own)
        for own, (_, places) in enumerate(found)
        for place in places
        for theirs in at_place.get(place, ())
    }
    taken_gold, taken_system = set(), set()
    for differs, theirs, own in sorted(options):
        if theirs not in taken_gold and own not in taken_system:
            taken_gold.add(theirs)
            taken_system.add(own)
            yield expected[theirs][0], found[own][0], not differs


def _value(markable: Markable, name: str) -> str:
    return markable.attributes.get(name, "").strip().upper() or ("POS" if name == "polarity" else "NONE")
