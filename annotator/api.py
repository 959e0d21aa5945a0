"""tlinker from Python: read a document or tag a story, check it, propose links, write it."""

import datetime
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from annotator.errors import InputError
from annotator.files import read_file, write_atomically
from annotator.formats.inputs import from_text
from annotator.formats.timeml.plain import is_untagged, missing_kinds, unsought_note
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.writer import write_document
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.proposals.registry import load_estimator
from annotator.text.dates import read_date
from annotator.timeml.document import Defect, Document
from annotator.timeml.graph import Conflict, TemporalGraph
from annotator.timeml.links import Link
from annotator.timeml.scheme import Scheme
from annotator.workflows.annotating import propose_links, with_proposals
from annotator.workflows.tagging import as_if_read, tag_document


def read(path: str | PathLike[str]) -> Document:
    """Read one TimeML file. Its defects are in the result's `warnings`.

    Raises:
        InputError: the file is missing, or is not inline TimeML.
    """
    return read_document(read_file(Path(path)), Path(path).name, path=str(path))


def tag(
    text: str,
    *,
    date: datetime.date | str | None = None,
    name: str = "story",
    model: str | PathLike[str] = DEFAULT_MODEL,
) -> Document:
    """A document made from plain text, with the events, times and signals that the model finds and no links.

    Without a `date`, relative times stay unresolved. That, and any character replaced, is in its `warnings`.

    Raises:
        InputError: the text is empty, or the date does not name one day.
        ModelError: the model or the spaCy pipeline is missing or damaged.
    """
    try:
        day = None if date is None else read_date(str(date))
    except ValueError as error:
        raise InputError(name, str(error)) from None
    source = from_text(text, name, day)
    if isinstance(source, InputError):
        raise source
    document, notes = source.read(), source.notes
    if is_untagged(document):
        document = as_if_read(tag_document(document, str(model), day)[0])
    elif kinds := missing_kinds(document):
        notes = (*notes, unsought_note(kinds))
    return replace(document, warnings=(*(Defect(None, note) for note in notes), *document.warnings))


def check(document: Document, *, during_as_inclusion: bool = False, dates: bool = False) -> list[Conflict]:
    """The conflicts among the document's asserted links, which share no link; empty if it is consistent.

    With `dates`, the values of its time expressions constrain the links too.
    """
    return TemporalGraph(document, Scheme(dates=dates, during_as_inclusion=during_as_inclusion)).conflicts


def propose(
    document: Document, *, model: str | PathLike[str] = DEFAULT_MODEL, dates: bool = True
) -> list[Link]:
    """New links that agree with the document's and with each other. `model` is a name or a folder.

    With `dates`, they also agree with the values of its time expressions, as the app's proposals do.

    Raises:
        ModelError: the model or the spaCy pipeline is missing or damaged.
    """
    graph = TemporalGraph(document, Scheme(dates=dates))
    return [proposal.link for proposal in propose_links(graph, load_estimator(str(model)))]


def write(document: Document, path: str | PathLike[str], *, add: Iterable[Link] = ()) -> None:
    """Write the document as it was read, with the links in `add`.

    Raises:
        InputError: a link to add is unsound.
        OutputError: the file cannot be written.
    """
    added = list(add)
    for link in added:
        if not document.is_sound(link):
            claim = f"{link.source} {link.relation} {link.target}"
            problem = f"{claim} does not join two of its mentions by a known relation."
            raise InputError(document.name, problem)
    write_atomically(Path(path), write_document(document, with_proposals(document, added)))
