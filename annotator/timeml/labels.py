"""What a link can say about a pair, and what each such label means in Allen's terms.

A label is a TimeML relType, a relation that TimeML lacks (named like "bruce:before"), or one of the two
answers that claim no relation.
"""

from annotator.algebra import relations as allen
from annotator.algebra.algebras import ALGEBRAS, ALLEN, BRUCE, TEMPEVAL, Algebra
from annotator.algebra.relations import Relation

NO_RELATION = "NO_RELATION"
CANNOT_TELL = "CANNOT_TELL"
NON_ANSWERS = (NO_RELATION, CANNOT_TELL)
UNLABELLED = "NONE"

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
REL_TYPES = {**TIMEML, **TEMPEVAL_TYPES, "VAGUE": allen.ANYTHING, UNLABELLED: allen.ANYTHING}


def label_in(algebra: Algebra, name: str) -> str:
    """The label of an algebra's simple relation: the relType that means just that, if there is one.

    >>> label_in(ALLEN, "during"), label_in(BRUCE, "included")
    ('IS_INCLUDED', 'bruce:included')
    """
    relation = algebra.classes[name]
    if relation.bit_count() == 1:
        return _BY_RELATION.get(relation, f"{ALLEN.name}:{ALLEN.simple(relation)}")
    return f"{algebra.name}:{name}"


_BY_RELATION = {relation: label for label, relation in _SIMPLE.items()}
MEANINGS: dict[str, Relation] = {
    **{
        label_in(algebra, name): members
        for algebra in ALGEBRAS.values()
        for name, members in algebra.classes.items()
    },
    **REL_TYPES,
    **dict.fromkeys(NON_ANSWERS, allen.ANYTHING),
}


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
    return _INVERSES.get(label, label)
