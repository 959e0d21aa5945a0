"""Reading TLINKs whose relTypes are a scheme's labels, as a person or another tool may write them."""

from collections.abc import Mapping
from dataclasses import replace

from annotator.formats.timeml.reader import unknown_type, written_type
from annotator.timeml.document import Document
from annotator.timeml.labels import REL_TYPES, UNLABELLED
from annotator.timeml.markup import COMMENT
from annotator.timeml.scheme import Scheme


def read_in_scheme(document: Document, scheme: Scheme) -> Document:
    """Give the TLINKs the scheme's labels, if the file is written in them. Otherwise return the same document.

    It is written in them if one of its relTypes is a label that TimeML lacks, such as MATRES's EQUAL. It also is
    if all its relTypes are labels, and TimeML's meaning of one does not lie within the scheme's.
    """
    if not scheme.has_own_labels:
        return document
    types = {
        key: written_type(element)
        for key, element in document.link_elements.items()
        if element.name != COMMENT
    }
    labels = {name: scheme.label_named(name) for name in set(types.values()) - {UNLABELLED}}
    if not _are_the_schemes(labels, scheme):
        return document
    relabelled = {
        key: link
        for key, name in types.items()
        if (label := labels.get(name))
        and REL_TYPES.get(name) != scheme.meanings[label]
        and document.is_sound(link := replace(document.links[key], relation=label))
    }
    mended = {unknown_type(document.link_elements[key]) for key in relabelled}
    warnings = tuple(warning for warning in document.warnings if warning not in mended)
    return replace(document, links={**document.links, **relabelled}, warnings=warnings)


def _are_the_schemes(labels: Mapping[str, str | None], scheme: Scheme) -> bool:
    """`labels` maps each relType of a file to the scheme's label of that name, if it has one."""
    meanings = {name: scheme.meanings[label] for name, label in labels.items() if label}
    if meanings.keys() - REL_TYPES.keys():
        return True
    return len(meanings) == len(labels) and any(
        scheme.meanings[name] & ~meaning for name, meaning in meanings.items()
    )
