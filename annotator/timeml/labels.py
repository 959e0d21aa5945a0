"""What a link can say about a pair, and what each such label means in Allen's terms.

A label is a TimeML relType, a relation that TimeML lacks (named like "bruce:before"), one of the two answers that
claim no relation, or a scheme's own. A scheme's own label spells out its name, its converse's name and its meaning,
like "BEFORE/AFTER(b,m,o,fi,di)", so an answer says the same whatever scheme it is later read under.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from annotator.algebra import relations as allen
from annotator.algebra.algebras import ALGEBRAS, ALLEN, BRUCE, TEMPEVAL, Algebra
from annotator.algebra.points import point_form
from annotator.algebra.relations import Relation

NO_RELATION = "NO_RELATION"
CANNOT_TELL = "CANNOT_TELL"
NON_ANSWERS = (NO_RELATION, CANNOT_TELL)
UNLABELLED = "NONE"
VAGUE = "VAGUE"
ALLEN_NAMES = {
    "eq" if name == "=" else name: base for name, base in zip(allen.NAMES, allen.BASE, strict=True)
}
"""These are the names of Allen's relations in a scheme's file and in a scheme's own labels."""
LABEL_NAME = re.compile(r"\w[\w:.+-]{0,39}")
_OWN_LABEL = re.compile(rf"({LABEL_NAME.pattern})(?:/({LABEL_NAME.pattern}))?\(([a-z,]+)\)")

_SIMPLE = {
    "BEFORE": allen.BEFORE,
    "AFTER": allen.AFTER,
    "INCLUDES": allen.CONTAINS,
    "IS_INCLUDED": allen.DURING,
    "SIMULTANEOUS": allen.EQUALS,
    "BEGINS": allen.STARTS,
    "BEGUN_BY": allen.STARTED_BY,
    "ENDS": allen.FINISHES,
    "ENDED_BY": allen.FINISHED_BY,
    "IBEFORE": allen.MEETS,
    "IAFTER": allen.MET_BY,
}
TIMEML: dict[str, Relation] = {
    **_SIMPLE,
    **dict.fromkeys(["IDENTITY", "DURING", "DURING_INV"], allen.EQUALS),
}
_OVERLAP = TEMPEVAL.classes["overlap"] | allen.EQUALS
TEMPEVAL_TYPES: dict[str, Relation] = {
    "OVERLAP": _OVERLAP,
    "OVERLAPS": _OVERLAP,
    "BEFORE-OR-OVERLAP": TEMPEVAL.classes["before"] | _OVERLAP,
    "OVERLAP-OR-AFTER": TEMPEVAL.classes["after"] | _OVERLAP,
}
REL_TYPES = {**TIMEML, **TEMPEVAL_TYPES, VAGUE: allen.ANYTHING, UNLABELLED: allen.ANYTHING}


class _OwnLabel(NamedTuple):
    name: str
    converse: str
    meaning: Relation


def own_label(name: str, converse: str, meaning: Relation) -> str:
    """Spell a scheme's own label as it is stored.

    >>> own_label("EARLIER", "LATER", allen.BEFORE | allen.MEETS), inverse("EARLIER/LATER(b,m)")
    ('EARLIER/LATER(b,m)', 'LATER/EARLIER(mi,bi)')
    """
    members = ",".join(member for member, base in ALLEN_NAMES.items() if base & meaning)
    return f"{name}({members})" if name == converse else f"{name}/{converse}({members})"


@lru_cache(maxsize=1024)
def _read_own(label: str) -> _OwnLabel | None:
    """Return None unless the label is spelled as `own_label` spells it, and the reasoner can hold its meaning."""
    if not (found := _OWN_LABEL.fullmatch(label)):
        return None
    meaning = sum(base for member, base in ALLEN_NAMES.items() if member in found[3].split(","))
    own = _OwnLabel(found[1], found[2] or found[1], meaning)
    try:
        point_form(meaning)
    except ValueError:
        return None
    return own if own_label(*own) == label else None


def label_name(label: str) -> str:
    """Return the name by which people know a label: for a scheme's own, the part before its meaning."""
    return own.name if (own := _read_own(label)) else label


class Meanings(dict[str, Relation]):
    """This maps labels to the Allen relations that they allow. It also knows every scheme's own labels."""

    def __missing__(self, label: str) -> Relation:
        if own := _read_own(label):
            return own.meaning
        raise KeyError(label)

    def __contains__(self, label: object) -> bool:
        return dict.__contains__(self, label) or (isinstance(label, str) and _read_own(label) is not None)

    def get(self, label: str, default: Any = None) -> Any:
        try:
            return self[label]
        except KeyError:
            return default


def label_in(algebra: Algebra, name: str) -> str:
    """The label of an algebra's simple relation: the relType that means just that, if there is one.

    >>> label_in(ALLEN, "during"), label_in(BRUCE, "included")
    ('IS_INCLUDED', 'bruce:included')
    """
    if algebra.name not in ALGEBRAS:
        return name
    relation = algebra.classes[name]
    if relation.bit_count() == 1:
        return _BY_RELATION.get(relation, f"{ALLEN.name}:{ALLEN.simple(relation)}")
    return f"{algebra.name}:{name}"


_BY_RELATION = {relation: label for label, relation in _SIMPLE.items()}
MEANINGS = Meanings(
    {
        **{
            label_in(algebra, name): members
            for algebra in ALGEBRAS.values()
            for name, members in algebra.classes.items()
        },
        **REL_TYPES,
        **dict.fromkeys(NON_ANSWERS, allen.ANYTHING),
    }
)


def label_for(relation: Relation) -> str | None:
    """The label of the most precise simple relation, in any algebra, that `relation` implies."""
    for algebra in (ALLEN, BRUCE, TEMPEVAL):
        if name := algebra.simple(relation):
            return label_in(algebra, name)
    return None


def _inverses() -> dict[str, str]:
    table = {label: label for label, relation in MEANINGS.items() if allen.converse(relation) == relation}
    for label, relation in MEANINGS.items():
        if label not in table:
            family = label.partition(":")[0] if ":" in label else ""
            table[label] = next(
                other
                for other, opposite in MEANINGS.items()
                if opposite == allen.converse(relation) and other.startswith(family)
            )
    return table | {"DURING": "DURING_INV", "DURING_INV": "DURING"}


_INVERSES = _inverses()


def inverse(label: str) -> str:
    """The label that says the same from the other end. An unknown label stays as it is."""
    if label not in _INVERSES and (own := _read_own(label)):
        return own_label(own.converse, own.name, allen.converse(own.meaning))
    return _INVERSES.get(label, label)
