"""What other tools' names for spans and links mean: common names, a scheme's labels, and the user's own map."""

import datetime
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from annotator.text.dates import Order
from annotator.timeml.attributes import CHOICES
from annotator.timeml.labels import MEANINGS, UNLABELLED
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import LINKS_ONLY, PRESETS, Scheme
from annotator.timeml.subordination import ALINK, OTHER_TYPES, SLINK

TLINK = "TLINK"
ELEMENTS = {Kind.EVENT: "EVENT", Kind.TIME: "TIMEX3", Kind.SIGNAL: "SIGNAL"}


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Reduce a name to what all its spellings share.

    >>> fold("TIME_X3"), fold("isIncluded"), fold("<")
    ('timex3', 'isincluded', '<')
    """
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).casefold() or name.strip()


class SpanType(NamedTuple):
    """A span's name gives its kind, and perhaps an attribute such as a time's type."""

    kind: Kind
    implied: Mapping[str, str] = {}


class LinkType(NamedTuple):
    """A link's name gives its element and its label."""

    element: str
    label: str


_SPANS = {
    **dict.fromkeys("event events eventmention eventtrigger evento".split(), SpanType(Kind.EVENT)),
    **dict.fromkeys(
        "timex3 timex timex2 time timeexpression temporalexpression datetime sectiontime".split(),
        SpanType(Kind.TIME),
    ),
    **dict.fromkeys("signal temporalsignal tsignal".split(), SpanType(Kind.SIGNAL)),
    **dict.fromkeys(
        "dct doctime documenttime creationtime documentcreationtime".split(),
        SpanType(Kind.TIME, {"functionInDocument": "CREATION_TIME"}),
    ),
    **{fold(name): SpanType(Kind.TIME, {"type": name}) for name in ("DATE", "DURATION", "SET")},
    **{fold(name): SpanType(Kind.EVENT, {"class": name}) for name in CHOICES[Kind.EVENT]["class"] or ()},
}
_AMBIGUOUS = ("state", "set")
_SYNONYMS = {
    "BEFORE": "precedes isbefore <",
    "AFTER": "follows isafter >",
    "INCLUDES": "contains include containssubevent consub",
    "IS_INCLUDED": "included includedin isincludedin containedby containedin iscontained iscontainedby",
    "SIMULTANEOUS": "equal equals simul",
    "IBEFORE": "meets immediatelybefore",
    "IAFTER": "metby immediatelyafter",
    "BEGINS": "starts beginsoninv",
    "BEGUN_BY": "startedby beginson",
    "ENDS": "finishes endsoninv",
    "ENDED_BY": "finishedby endson",
    "IDENTITY": "identical",
    "BEFORE-OR-OVERLAP": "beforeoverlap",
    "OVERLAP-OR-AFTER": "overlapafter",
    "allen:overlapped-by": "overlappedby",
    UNLABELLED: "tlink",
}
_LINKS = {
    **{fold(label): LinkType(TLINK, label) for label in MEANINGS},
    **{word: LinkType(TLINK, label) for label, words in _SYNONYMS.items() for word in words.split()},
    **{fold(label): LinkType(element, label) for label, (element, _) in OTHER_TYPES.items()},
}
_OF_THYME = frozenset({"contains", "containedby", "beginson", "endson"})
_PREFIX = re.compile(r"[tsa]link(?=.)")
_NO_TARGET = (
    "“{}” is not EVENT, TIMEX3, SIGNAL or a relation. Map a span's name like Trigger=EVENT, and a link's like "
    "CAUSE_BEFORE=BEFORE."
)


@dataclass(frozen=True)
class Naming:
    """A naming holds what the user has said about how other tools' files are to be read."""

    scheme: Scheme = LINKS_ONLY
    """A document that is written in this scheme's labels keeps them."""
    names: Mapping[str, str] = field(default_factory=dict)
    """This maps a name in the files, in any spelling, to a name that is known."""
    date: datetime.date | None = None
    """Documents that have no date of their own get this one."""
    order: Order | None = None
    """This is used for a date that could have the day or the month first."""

    @classmethod
    def of(cls, scheme: Scheme, names: Mapping[str, str] | Iterable[str] = ()) -> "Naming":
        """Check a map, which may be given as strings like "CAUSE_BEFORE=BEFORE".

        Raises:
            ValueError: an entry is malformed, maps to nothing that is known, or contradicts another.
        """
        pairs = names.items() if isinstance(names, Mapping) else map(_split, names)
        checked: dict[str, tuple[str, str]] = {}
        for old, new in pairs:
            if fold(new) not in _SPANS and not _link_type(new, _own_labels(scheme)):
                raise ValueError(_NO_TARGET.format(new))
            if fold((other := checked.setdefault(fold(old), (old, new)))[1]) != fold(new):
                raise ValueError(f"“{old}” is mapped to both {other[1]} and {new}. Keep one of them.")
        return cls(scheme, dict(checked.values()))

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {fold(old): new for old, new in self.names.items()}

    def maps(self, name: str) -> bool:
        return fold(name) in self._folded

    def span_type(self, name: str, others: Iterable[str] = ()) -> SpanType | None:
        """Say what a span's name means in a document that has these `others`.

        A "state" may be Texas, so it is an event only beside another of TimeML's classes. So it is with a "set".
        """
        if mapped := _SPANS.get(fold(self._folded.get(fold(name), ""))):
            return mapped
        known = _SPANS.get(fold(name))
        if known and fold(name) in _AMBIGUOUS:
            siblings = (_SPANS.get(fold(other)) for other in others if fold(other) not in _AMBIGUOUS)
            return (
                known
                if any(other and other.implied.keys() == known.implied.keys() for other in siblings)
                else None
            )
        return known

    def scheme_of(self, declared: str, names: Collection[str]) -> Scheme:
        """Decide whose labels a document's links have: the `declared` scheme's, the user's scheme's, or TimeML's.

        They are the user's scheme's if one of them is a label that TimeML lacks, or if all are its labels.
        """
        from annotator.formats.schemes import preset

        if declared and declared.lower() != self.scheme.name.lower() and declared.lower() in PRESETS:
            return preset(declared.lower())
        own = _own_labels(self.scheme)
        words = {_bare(self._link_name(name)) for name in names}
        if declared or any(word in own and word not in map(fold, MEANINGS) for word in words):
            return self.scheme
        common = (word for word in words - own.keys() if word in _LINKS)
        is_timeml = any(_LINKS[word].element == TLINK and _LINKS[word].label != UNLABELLED for word in common)
        return LINKS_ONLY if is_timeml else self.scheme

    def link_type(self, name: str, scheme: Scheme) -> LinkType | None:
        """Say what a link's name means in a document that has the labels of `scheme`."""
        own = _own_labels(scheme)
        if self.maps(name):
            own = {**_own_labels(self.scheme), **own}
        return _link_type(self._link_name(name), own)

    def _link_name(self, name: str) -> str:
        new = self._folded.get(fold(name))
        return new if new and _link_type(new, _own_labels(self.scheme)) else name


NO_NAMING = Naming()


def link_targets(scheme: Scheme) -> list[str]:
    """List the names that the app offers for a link whose own name is not known."""
    return [*(choice.name for choice in scheme.choices), *OTHER_TYPES]


def is_thymes(name: str) -> bool:
    """Whether this is one of the labels that show a file to be in THYME's."""
    return _bare(name) in _OF_THYME


def is_respelling(name: str, known: str) -> bool:
    return _bare(name) == fold(known)


def element_named(name: str) -> str:
    """Return TLINK, SLINK or ALINK if that is what the name says, and otherwise nothing."""
    return next((element for element in (TLINK, SLINK, ALINK) if fold(element) == fold(name)), "")


def _split(entry: str) -> tuple[str, str]:
    old, _, new = entry.rpartition("=")
    if not old.strip() or not new.strip():
        raise ValueError(f"“{entry}” is not FROM=TO. Write it like CAUSE_BEFORE=BEFORE.")
    return old.strip(), new.strip()


def _bare(name: str) -> str:
    return _PREFIX.sub("", fold(name), 1) if _PREFIX.match(fold(name)) else fold(name)


def _own_labels(scheme: Scheme) -> dict[str, str]:
    return {fold(choice.name): choice.label for choice in scheme.choices} if scheme.has_own_labels else {}


def _link_type(name: str, own: Mapping[str, str]) -> LinkType | None:
    if label := own.get(fold(name)) or own.get(_bare(name)):
        return LinkType(TLINK, label)
    return _LINKS.get(_bare(name)) or (LinkType(TLINK, name) if name in MEANINGS else None)
