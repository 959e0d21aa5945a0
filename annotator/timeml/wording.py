"""Links and conflicts in plain words."""

from collections.abc import Mapping, Sequence

from annotator.algebra.algebras import ALLEN, Algebra
from annotator.algebra.closure import allowed_by_orders
from annotator.algebra.relations import ANYTHING, Relation
from annotator.timeml.document import Document
from annotator.timeml.label_sets import PHRASES, LabelSet
from annotator.timeml.labels import ALLEN_NAMES, MEANINGS, label_in, label_name
from annotator.timeml.links import Link

_ANY_ORDER = 7
_BY_MEANING = {
    **{MEANINGS[label]: phrase for label, phrase in reversed(PHRASES.items())},
    **{
        allowed_by_orders(*(order if slot == end else _ANY_ORDER for slot in range(4))): f"{verb} {word}"
        for end, verb in ((0, "starts"), (3, "ends"))
        for order, word in ((1, "before"), (2, "with"), (4, "after"))
    },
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
    simple = algebra.simple(relation)
    names = (simple,) if simple else algebra.names(relation)
    if len(names) > 2 or relation & ~algebra.coarsen(relation) or relation == ANYTHING:
        return None
    return " or ".join(exact_phrase(label_in(algebra, name), algebra) for name in names)


def exact_phrase(label: str, algebra: Algebra = ALLEN) -> str:
    """Say just what a label says. A scheme's own label has its words from `algebra`, or else from its meaning.

    >>> exact_phrase("SOONER/LATER(b,m,o,fi,di)"), exact_phrase("SOONER/LATER(b,m,o)")
    ('starts before', 'SOONER (b, m or o)')
    """
    own = algebra.choices if isinstance(algebra, LabelSet) else ()
    if phrase := next((choice.phrase for choice in own if choice.label == label), None) or PHRASES.get(label):
        return phrase
    if label not in MEANINGS:
        return f"has the unknown relation “{label}” to"
    *others, last = (name for name, base in ALLEN_NAMES.items() if base & MEANINGS[label])
    return _BY_MEANING.get(MEANINGS[label]) or f"{label_name(label)} ({', '.join(others)} or {last})"


def link_phrase(label: str, algebra: Algebra = ALLEN, meanings: Mapping[str, Relation] = MEANINGS) -> str:
    """A label in words. In a coarser algebra than the label's own, the words are that algebra's."""
    relation = meanings.get(label, ANYTHING)
    is_coarsened = algebra is not ALLEN and relation != ANYTHING and label not in algebra.classes
    name = algebra.nearest(relation) if is_coarsened else None
    return exact_phrase(label_in(algebra, name) if name else label, algebra)


def link_in_words(document: Document, link: Link, algebra: Algebra = ALLEN) -> str:
    source, target = (f"“{mention_name(document, end)}” ({end})" for end in (link.source, link.target))
    return f"{source} {exact_phrase(link.relation, algebra)} {target}"


def date_in_words(document: Document, time: str) -> str:
    return f"“{mention_name(document, time)}” ({time}) has the value {document.mentions[time].attributes['value']}"


def conflict_in_words(links: int, *, dated: bool) -> str:
    claim = "this link cannot hold" if links == 1 else f"these {links} links cannot all hold"
    return claim + (", given the dates" if dated else "")
