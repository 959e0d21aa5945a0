"""Links and conflicts in plain words."""

from collections.abc import Mapping, Sequence

from annotator.algebra.algebras import ALLEN, Algebra
from annotator.algebra.relations import ANYTHING, Relation
from annotator.timeml.document import Document
from annotator.timeml.labels import CANNOT_TELL, MEANINGS, NO_RELATION, label_in
from annotator.timeml.links import Link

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
    NO_RELATION: "has no relation to",
    CANNOT_TELL: "cannot be placed against",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 5) -> str:
    """
    >>> some_of(["a", "b", "c"], 2)
    'a, b and 1 more'
    """
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def mention_name(document: Document, mention: str) -> str:
    """Return a mention's words, or its value or id where it covers no text."""
    found = document.mentions.get(mention)
    return (found.text or found.attributes.get("value") or mention) if found else mention or "(missing)"


def relation_phrase(relation: Relation, algebra: Algebra) -> str | None:
    """What an algebra can say of a relation, if that is one or two of its simple relations."""
    names = algebra.names(relation)
    if len(names) > 2:
        return None
    return " or ".join(PHRASES[label_in(algebra, name)] for name in names)


def link_phrase(label: str, algebra: Algebra = ALLEN, meanings: Mapping[str, Relation] = MEANINGS) -> str:
    """A label in words. In a coarser algebra than the label's own, the words are that algebra's."""
    relation = meanings.get(label, ANYTHING)
    if algebra is not ALLEN and relation != ANYTHING and (name := algebra.simple(relation)):
        return PHRASES[label_in(algebra, name)]
    return PHRASES.get(label, f"has the unknown relation “{label}” to")


def link_in_words(document: Document, link: Link) -> str:
    source, target = (f"“{mention_name(document, end)}” ({end})" for end in (link.source, link.target))
    return f"{source} {link_phrase(link.relation)} {target}"


def date_in_words(document: Document, time: str) -> str:
    return f"“{mention_name(document, time)}” ({time}) has the value {document.mentions[time].attributes['value']}"


def conflict_in_words(links: int, *, dated: bool) -> str:
    claim = "this link cannot hold" if links == 1 else f"these {links} links cannot all hold"
    return claim + (", given the dates" if dated else "")
