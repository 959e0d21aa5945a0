"""The answers that a person can choose from: TimeML's in each algebra, or a scheme's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from annotator.algebra import relations as allen
from annotator.algebra.algebras import ALLEN, Algebra
from annotator.algebra.relations import Relation
from annotator.timeml.labels import MEANINGS, label_in, label_name

PHRASES = {
    "BEFORE": "is before",
    "AFTER": "is after",
    "INCLUDES": "includes",
    "IS_INCLUDED": "is included in",
    "SIMULTANEOUS": "is simultaneous with",
    "IDENTITY": "is the same event as",
    "DURING": "holds during",
    "DURING_INV": "is the duration of",
    "BEGINS": "begins",
    "BEGUN_BY": "is begun by",
    "ENDS": "ends",
    "ENDED_BY": "is ended by",
    "IBEFORE": "is immediately before",
    "IAFTER": "is immediately after",
    "OVERLAP": "overlaps",
    "OVERLAPS": "overlaps",
    "BEFORE-OR-OVERLAP": "is before or overlaps",
    "OVERLAP-OR-AFTER": "overlaps or is after",
    "VAGUE": "is vaguely related to",
    "NONE": "has an unlabelled link to",
    "allen:overlaps": "overlaps the start of",
    "allen:overlapped-by": "overlaps the end of",
    "bruce:before": "is before",
    "bruce:after": "is after",
    "bruce:includes": "includes",
    "bruce:included": "is included in",
    "tempeval:before": "is before",
    "tempeval:after": "is after",
    "tempeval:overlap": "overlaps",
    "NO_RELATION": "has no relation to",
    "CANNOT_TELL": "cannot be placed against",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelChoice:
    """A choice is one label as people meet it."""

    name: str
    """The name in tables, JSON lines and reports, such as "BEFORE"."""
    label: str
    """What a link stores. See `annotator.timeml.labels`."""
    meaning: Relation
    key: str
    title: str
    """The words on its button."""
    phrase: str
    """The words that stand between A and B."""
    help: str = ""
    example: str = ""
    """A sentence with its mentions marked like "[A left]"."""
    picture: Relation = allen.NOTHING
    """The one Allen relation that is drawn for it, if any."""


@dataclass(frozen=True, eq=False)
class LabelSet(Algebra):
    """A label set is a scheme's own labels as an algebra. Its classes may overlap, and may leave relations out.

    The classes are named by their labels. The label that allows every relation is a choice, but not a class.
    """

    choices: Sequence[LabelChoice]

    @classmethod
    def of(cls, title: str, choices: Sequence[LabelChoice]) -> "LabelSet":
        classes = {choice.label: choice.meaning for choice in choices if choice.meaning != allen.ANYTHING}
        return cls("own", title, classes, tuple(choices))

    def nearest(self, relation: Relation) -> str | None:
        return _nearest(self, relation)

    def simple(self, relation: Relation) -> str | None:
        """The label that `relation` implies, unless a narrower label is still possible."""
        return _simple(self, relation)


@cache
def _nearest(labels: LabelSet, relation: Relation) -> str | None:
    holding = [label for label, meaning in labels.classes.items() if relation and not relation & ~meaning]
    return min(holding, key=lambda label: labels.classes[label].bit_count(), default=None)


@cache
def _simple(labels: LabelSet, relation: Relation) -> str | None:
    if (label := labels.nearest(relation)) is None:
        return None
    widest = labels.classes[label]
    narrower = (meaning for meaning in labels.classes.values() if meaning != widest and not meaning & ~widest)
    return None if any(meaning & relation for meaning in narrower) else label


# A relation has the same key in every algebra, so that switching does not move anyone's fingers.
_BEFORE = "1", "before", "She [A packed] and later [B left]."
_AFTER = "2", "after", "Shares [A fell] after the firm [B warned] investors."
_INCLUDES = "3", "includes", "It [A rained] all through the [B match]."
_INCLUDED = "4", "included in", "The ship [A docked] on [B Monday]."
_TIMEML_CHOICES: Mapping[str, tuple[str, str, str]] = {
    **dict.fromkeys(["BEFORE", "bruce:before", "tempeval:before"], _BEFORE),
    **dict.fromkeys(["AFTER", "bruce:after", "tempeval:after"], _AFTER),
    **dict.fromkeys(["INCLUDES", "bruce:includes"], _INCLUDES),
    **dict.fromkeys(["IS_INCLUDED", "bruce:included"], _INCLUDED),
    "SIMULTANEOUS": ("5", "simultaneous", "The crowd [A stood] while the anthem [B played]."),
    "BEGINS": ("6", "begins", "A [A speech] opened the [B congress]."),
    "BEGUN_BY": ("7", "begun by", "They have [A waited] since [B noon]."),
    "ENDS": ("8", "ends", "A [A vote] closed the [B debate]."),
    "ENDED_BY": ("9", "ended by", "We [A worked] until [B dusk]."),
    "IDENTITY": ("0", "same event", "The dam [A burst]. The [B collapse] flooded a village."),
    "IBEFORE": ("Q", "just before", "The rope [A snapped] and the crate [B dropped]."),
    "IAFTER": ("W", "just after", "The lights [A failed] the instant the fuse [B blew]."),
    "DURING": ("D", "holds during", "He [A taught] for [B three years]."),
    "allen:overlaps": ("O", "overlaps", "His [A illness] ran into the start of the [B tour]."),
    "tempeval:overlap": ("O", "overlap", "Prices [A rose] during the [B strike]."),
    "allen:overlapped-by": ("P", "overlapped by", "The [A clean-up] began before the [B storm] was over."),
}


@cache
def offered_in(algebra: Algebra) -> Sequence[LabelChoice]:
    """Return the answers on offer in an algebra, in the order of their buttons."""
    if isinstance(algebra, LabelSet):
        return algebra.choices
    offered = {label_in(algebra, name) for name in algebra.classes}
    offered |= {"IDENTITY", "DURING"} if algebra is ALLEN else set()
    return tuple(
        LabelChoice(
            name=label_name(label),
            label=label,
            meaning=MEANINGS[label],
            key=key,
            title=title,
            phrase=PHRASES[label],
            example=example,
            picture=allen.OVERLAPS if label == "tempeval:overlap" else typical_member(MEANINGS[label]),
        )
        for label, (key, title, example) in _TIMEML_CHOICES.items()
        if label in offered
    )


def typical_member(meaning: Relation) -> Relation:
    """Return the Allen relation in the middle of a meaning. Of two, it is the one further from equality."""
    places = [place for place, base in enumerate(allen.BASE) if base & meaning]
    mean, equality = sum(places) / len(places), allen.BASE.index(allen.EQUALS)
    return allen.BASE[min(places, key=lambda place: (abs(place - mean), -abs(place - equality)))]
