"""What the correction screen needs to know of the scheme: its labels, attributes and guidelines."""

from collections.abc import Mapping
from typing import Any

from annotator.algebra import relations as allen
from annotator.algebra.algebras import ALGEBRAS, Algebra
from annotator.protocol.guidelines import guidelines_html
from annotator.protocol.link_view import Json
from annotator.timeml.dialect import Dialect
from annotator.timeml.document import Document
from annotator.timeml.label_sets import offered_in
from annotator.timeml.labels import REL_TYPES
from annotator.timeml.markables import Kind
from annotator.timeml.retagging import choices_in
from annotator.timeml.scheme import DEFAULT_SCHEME, Scheme

# Each has A's start and end, then B's, from 0 to 10.
_PICTURES = {
    allen.BEFORE: (0, 4, 6, 10),
    allen.MEETS: (0, 5, 5, 10),
    allen.OVERLAPS: (0, 6, 4, 10),
    allen.DURING: (3, 7, 0, 10),
    allen.STARTS: (0, 4, 0, 10),
    allen.FINISHES: (6, 10, 0, 10),
    allen.EQUALS: (1, 9, 1, 9),
}
_PICTURES |= {allen.converse(relation): (c, d, a, b) for relation, (a, b, c, d) in _PICTURES.items()}


def scheme_view(document: Document, scheme: Scheme) -> Json:
    algebras = [scheme.algebra] if scheme.has_own_labels else ALGEBRAS.values()
    return {
        "scheme": {
            "stamp": _stamp(scheme),
            "definition": str(hash((scheme.name, scheme.definition))),
            "name": scheme.name,
            "isDefault": scheme.name == DEFAULT_SCHEME and not scheme.attributes,
            "chooser": scheme.pairs.chooser,
            "fillsImplied": scheme.pairs.lists and scheme.pairs.fill_implied,
            "ownLabels": scheme.has_own_labels,
            "vague": scheme.name_of(scheme.vague) if scheme.vague in scheme.by_label else None,
            "guidelines": guidelines_html(scheme.guidelines),
        },
        "palettes": {algebra.name: _palette(algebra, document.dialect) for algebra in algebras},
        "choices": {
            kind.value: {**choices_in(document, kind), **scheme.attributes.get(kind, {})} for kind in Kind
        },
    }


def scheme_news(document: Document, scheme: Scheme, held: Mapping[str, Any]) -> Json:
    """Send the scheme again only if a lead has changed it since the browser was given it."""
    return {
        "rules": scheme_view(document, scheme) if held.get("scheme") not in (None, _stamp(scheme)) else None
    }


def _stamp(scheme: Scheme) -> str:
    return str(hash((scheme.name, scheme.definition, scheme.guidelines)))


def _palette(algebra: Algebra, dialect: Dialect) -> list[Json]:
    return [
        {
            "label": dialect.spell(choice.label),
            "key": choice.key,
            "name": choice.title,
            "phrase": choice.phrase,
            "picture": _PICTURES.get(choice.picture),
            "help": choice.help,
            "example": choice.example,
            "inTimeML": dialect.spell(choice.label) in REL_TYPES,
        }
        for choice in offered_in(algebra)
    ]
