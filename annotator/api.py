"""tlinker from Python: read a document or tag a story, check it, propose links, write it."""

import datetime
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from annotator.errors import InputError, OutputError
from annotator.files import read_file, write_atomically
from annotator.formats import schemes
from annotator.formats.inputs import from_text
from annotator.formats.output.choice import OutputFormat, writer_for
from annotator.formats.output.parts import Tally
from annotator.formats.timeml.plain import is_untagged, missing_kinds, unsought_note
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.scheme_types import read_in_scheme
from annotator.formats.timeml.writer import write_document
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.proposals.listing import list_pairs
from annotator.proposals.registry import load_estimator
from annotator.text.dates import read_date
from annotator.timeml.answers import arrange_answers, with_answers
from annotator.timeml.document import Defect, Document
from annotator.timeml.graph import Conflict, TemporalGraph
from annotator.timeml.links import Link
from annotator.timeml.scheme import DEFAULT_SCHEME, Scheme
from annotator.timeml.wording import count
from annotator.workflows.annotating import complete_links, with_proposals
from annotator.workflows.tagging import as_if_read, tag_document

SchemeChoice = str | PathLike[str] | Scheme
"""A preset's name, the path of a project's TOML file, or what `load_scheme` returned."""


def load_scheme(scheme: SchemeChoice) -> Scheme:
    """Return the preset with this name, such as "matres", or the scheme in this TOML file.

    Raises:
        InputError: there is no such scheme, or its file is faulty. The error names the line and the cause.
    """
    if isinstance(scheme, Scheme):
        return scheme
    return schemes.load_scheme(scheme if isinstance(scheme, str) else Path(scheme))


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


def check(
    document: Document,
    *,
    scheme: SchemeChoice = DEFAULT_SCHEME,
    during_as_inclusion: bool = False,
    dates: bool = False,
) -> list[Conflict]:
    """The conflicts among the document's asserted links, which share no link; empty if it is consistent.

    Labels mean what `scheme` says. With `dates`, the values of its time expressions constrain the links too.

    Raises:
        InputError: the scheme cannot be loaded.
    """
    rules = replace(load_scheme(scheme), dates=dates, during_as_inclusion=during_as_inclusion)
    return [
        replace(conflict, links=tuple(_named(link, rules) for link in conflict.links))
        for conflict in TemporalGraph(read_in_scheme(document, rules), rules).conflicts
    ]


def propose(
    document: Document,
    *,
    scheme: SchemeChoice = DEFAULT_SCHEME,
    model: str | PathLike[str] = DEFAULT_MODEL,
    dates: bool = True,
) -> list[Link]:
    """New links that agree with the document's and with each other. `model` is a name or a folder.

    They are in the labels of `scheme`. If it lists its pairs, each that the document has no answer for gets a link,
    which is inferred if it follows from the document's. With `dates`, they also agree with the values of its time
    expressions, as the app's proposals do.

    Raises:
        InputError: the scheme cannot be loaded, or lists too many pairs.
        ModelError: the model or the spaCy pipeline is missing or damaged.
    """
    rules = replace(load_scheme(scheme), dates=dates)
    document = read_in_scheme(document, rules)
    links, listed = complete_links(TemporalGraph(document, rules), load_estimator(str(model)))
    if listed and listed.remark:
        warnings.warn(f"{document.name}: {listed.remark}", stacklevel=2)
    return [_named(link, rules) for key, link in links.items() if key not in document.links]


def write(
    document: Document,
    path: str | PathLike[str],
    *,
    add: Iterable[Link] = (),
    scheme: SchemeChoice = DEFAULT_SCHEME,
    to: str = OutputFormat.TIMEML,
) -> None:
    """Write the document as it was read, with the links in `add`, whose relations are labels of `scheme`.

    `to` is "timeml", "jsonl" or "table". A warning says what the last two do not hold as the scheme's answers.

    Raises:
        InputError: a link to add is unsound, or the scheme cannot be loaded.
        OutputError: the format is unknown, or the file cannot be written.
    """
    if to not in tuple(OutputFormat):
        raise OutputError(f"{path}: “{to}” is no format. Choose one of {', '.join(OutputFormat)}.")
    rules = load_scheme(scheme)
    document = read_in_scheme(document, rules)
    added = [_stored(link, rules) for link in add]
    for link in added:
        if not document.is_sound(link):
            claim = f"{link.source} {rules.name_of(link.relation)} {link.target}"
            problem = f"{claim} does not join two of its mentions by a known relation."
            raise InputError(document.name, problem)
    pairs = [(link.source, link.target) for link in added]
    links = (
        with_answers(document.links, pairs, added) if rules.pairs.lists else with_proposals(document, added)
    )
    if (writer := writer_for(OutputFormat(to), rules)) is None:
        write_atomically(Path(path), write_document(document, links))
        return
    listed = [*list_pairs(document, rules.pairs).pairs, *pairs] if rules.pairs.lists else None
    answers = arrange_answers(document, rules, links, listed)
    part, tally = writer.write(answers), Tally(writer)
    write_atomically(Path(path), writer.opening + part.content)
    tally.include(part)
    unanswered = (
        [f"{part.document} has {count(answers.open, 'pair')} with no answer."] if answers.open else []
    )
    for remark in (*unanswered, *tally.remarks()):
        warnings.warn(remark, stacklevel=2)


@dataclass(frozen=True, slots=True)
class _NamedLink(Link):
    """Its relation is the name of a label. It keeps its scheme, so that it is never written as TimeML's namesake."""

    scheme: Scheme = field(kw_only=True, repr=False, compare=False)

    def seen_from(self, source: str) -> Link:
        return _named(_stored(self, self.scheme).seen_from(source), self.scheme)


def _named(link: Link, scheme: Scheme) -> Link:
    choice = scheme.by_label.get(link.relation)
    if choice is None or choice.name == choice.label:
        return link
    return _NamedLink(**_fields(link, choice.name), scheme=scheme)


def _stored(link: Link, scheme: Scheme) -> Link:
    own = link.scheme if isinstance(link, _NamedLink) else scheme
    label = own.label_named(link.relation) if own.has_own_labels else None
    return Link(**_fields(link, label or link.relation))


def _fields(link: Link, relation: str) -> dict[str, Any]:
    return {part.name: getattr(link, part.name) for part in fields(Link)} | {"relation": relation}
