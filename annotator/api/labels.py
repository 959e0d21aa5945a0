"""Schemes, and turning the links that a caller sees into those that a document stores, and back."""

from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from annotator.errors import InputError
from annotator.formats import schemes
from annotator.timeml.document import Document, Mention
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link, Origin
from annotator.timeml.pairs import DCT
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import some_of

SchemeChoice = str | PathLike[str] | Scheme
"""A preset's name, the path of a project's TOML file, or what `load_scheme` returned."""


def load_scheme(scheme: SchemeChoice) -> Scheme:
    """Return a preset, or the scheme that a project's TOML file defines.

    Args:
        scheme: "timeml", "timeline", "matres", "dense", "tempeval", "thyme", or the path of a file.

    Raises:
        InputError: there is no such scheme, or its file is faulty. The error names the line and the cause.

    Examples:
        >>> annotator.load_scheme("matres").name
        'matres'
    """
    if isinstance(scheme, Scheme):
        return scheme
    return schemes.load_scheme(scheme if isinstance(scheme, str) else Path(scheme))


@dataclass(frozen=True, slots=True, repr=False)
class _NamedLink(Link):
    """Its relation is the name of a label. It keeps its scheme, so that it is never written as TimeML's namesake."""

    scheme: Scheme = field(kw_only=True, compare=False)

    def __repr__(self) -> str:
        return repr(Link(**_fields(self)))

    def seen_from(self, source: str) -> Link:
        return named(stored(self, self.scheme).seen_from(source), self.scheme)


def named(link: Link, scheme: Scheme) -> Link:
    """Return a stored link with its relation as the scheme names it."""
    choice = scheme.by_label.get(link.relation)
    if choice is None or choice.name == choice.label:
        return link
    return _NamedLink(**_fields(link, relation=choice.name), scheme=scheme)


def stored(link: Link, scheme: Scheme) -> Link:
    """Return a caller's link with its relation as a document stores it."""
    own = link.scheme if isinstance(link, _NamedLink) else scheme
    label = own.label_named(link.relation) if own.has_own_labels else None
    return Link(**_fields(link, relation=label or link.relation))


def _fields(link: Link, **changed: str) -> dict[str, Any]:
    return {part.name: getattr(link, part.name) for part in fields(Link)} | changed


def mention_id(document: Document, mention: str | Mention) -> str:
    """Return the id of a mention, or of the document's date for "DCT". Raise `InputError` if it is unknown."""
    key = mention.id if isinstance(mention, Mention) else mention
    if key in document.mentions:
        return key
    if key == DCT:
        if document.creation_time is None:
            raise InputError(document.name, f"it has no date for {DCT} to name.")
        return document.creation_time.id
    if key in document.first_instances:
        advice = f"That is an event's id. Give its instance's, which is {document.first_instances[key]}."
    else:
        advice = (
            f"Its mentions are {some_of(list(document.mentions))}." if document.mentions else "It has none."
        )
    raise InputError(document.name, f"it has no mention {key!r}. {advice}")


def sound_link(document: Document, link: Link, scheme: Scheme) -> Link:
    """Return a caller's link as the document would store it. Raise `InputError` if it cannot."""
    claim = f"{link.source} {link.relation} {link.target}"
    source, target = (mention_id(document, end) for end in (link.source, link.target))
    link = replace(stored(link, scheme), source=source, target=target)
    if source == target:
        problem = "joins a mention to itself."
    elif link.relation not in MEANINGS:
        labels = ", ".join(choice.name for choice in scheme.choices)
        problem = f"has an unknown relation. The scheme {scheme.name} has {labels}."
    elif link.origin not in tuple(Origin):
        problem = f"has the origin {link.origin!r}. Choose one of {', '.join(Origin)}."
    elif link.confidence is not None and not 0 <= link.confidence <= 1:
        problem = f"has the confidence {link.confidence}. Give one from 0 to 1."
    else:
        return replace(link, origin=Origin(link.origin))
    raise InputError(document.name, f"{claim} {problem}")
