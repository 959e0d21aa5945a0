"""Running a model: finding a story's events and times, and proposing links."""

import datetime
import warnings
from dataclasses import replace
from os import PathLike, fspath

from annotator.api.labels import SchemeChoice, load_scheme, named
from annotator.errors import InputError
from annotator.formats.inputs import from_text
from annotator.formats.timeml.plain import is_untagged, missing_kinds, unsought_note
from annotator.formats.timeml.scheme_types import read_in_scheme
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.proposals.own_models import LinkModel, as_estimator
from annotator.proposals.registry import load_estimator
from annotator.relations.estimates import Estimator
from annotator.text.dates import read_date
from annotator.timeml.document import Defect, Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link
from annotator.timeml.scheme import DEFAULT_SCHEME
from annotator.workflows.annotating import complete_links
from annotator.workflows.tagging import as_if_read, tag_document

ModelChoice = str | PathLike[str] | LinkModel
"""The name of a shipped or installed model, a model's folder, or an object of one's own."""


def estimator_for(model: ModelChoice) -> Estimator:
    return load_estimator(fspath(model)) if isinstance(model, str | PathLike) else as_estimator(model)


def tag(
    text: str | Document,
    *,
    date: datetime.date | str | None = None,
    name: str = "story",
    model: str | PathLike[str] = DEFAULT_MODEL,
) -> Document:
    """Return a document with the events, times and signals that a model finds in a story, and with no links.

    Args:
        text: The story, or a document that `read_corpus` made from plain text. One that has spans keeps just those.
        date: The day on which the story was written, if it has no date of its own. Without one, relative times stay
            unresolved. That, and any character that was replaced, is in the document's `warnings`.
        name: The name for a story that is given as a string.
        model: A model's name or folder.

    Raises:
        InputError: the text is empty, or the date does not name one day.
        ModelError: the model or the spaCy pipeline is missing or damaged.

    Examples:
        >>> story = annotator.tag("Crews walked out on Monday.", date="2024-03-05", model="linear")
        >>> story.mentions["ei1"].text, story.mentions["t1"].attributes["value"]
        ('walked', '2024-03-04')
    """
    try:
        day = None if date is None else read_date(str(date))
    except ValueError as error:
        raise InputError(name, str(error)) from None
    if isinstance(text, Document):
        document, notes = text, list[str]()
    elif isinstance(source := from_text(text, name, day), InputError):
        raise source
    else:
        document, notes = source.read(), list(source.notes)
    if is_untagged(document):
        document = replace(as_if_read(tag_document(document, str(model), day)[0]), folder=document.folder)
    elif kinds := missing_kinds(document):
        notes.append(unsought_note(kinds))
    return replace(document, warnings=(*(Defect(None, note) for note in notes), *document.warnings))


def propose(
    document: Document,
    *,
    scheme: SchemeChoice = DEFAULT_SCHEME,
    model: ModelChoice = DEFAULT_MODEL,
    dates: bool = True,
) -> list[Link]:
    """Return new links that agree with the document's and with each other.

    The most confident go first, and a pair gets its next relation if the likeliest would make a conflict.

    Args:
        document: A document that has its events and times. It is not changed.
        scheme: The links are in its labels. If it lists its pairs, each that has no answer gets a link, which is
            inferred if it follows from the document's.
        model: A model's name or folder, or any `LinkModel`.
        dates: Whether the links must also agree with the values of the time expressions, as the app's do.

    Raises:
        InputError: the scheme cannot be loaded, or lists too many pairs.
        ModelError: the model or the spaCy pipeline is missing or damaged, or a `LinkModel` fails.

    Examples:
        >>> story = annotator.tag("Crews walked out on Monday.", date="2024-03-05", model="linear")
        >>> links = annotator.propose(story, model="linear")
        >>> [(link.source, link.relation, link.model) for link in links if link.target == "t1"]
        [('ei1', 'IS_INCLUDED', 'linear')]
    """
    rules = replace(load_scheme(scheme), dates=dates)
    document = read_in_scheme(document, rules)
    links, listed = complete_links(TemporalGraph(document, rules), estimator_for(model))
    if listed and listed.remark:
        warnings.warn(f"{document.name}: {listed.remark}", stacklevel=2)
    return [named(link, rules) for key, link in links.items() if key not in document.links]
