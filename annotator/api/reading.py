"""Reading documents: one TimeML file, or all that a path or a workspace holds."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path

from annotator.api.changing import rewritten
from annotator.api.labels import SchemeChoice, load_scheme
from annotator.errors import InputError, TlinkerError
from annotator.files import read_file
from annotator.formats.inputs import find_inputs
from annotator.formats.link_tables import LinkTables, TableWarning, find_tables
from annotator.formats.names import Names
from annotator.formats.sources import Found, read_all, watched
from annotator.formats.standoff.naming import Naming
from annotator.formats.standoff.report import Tally, describe_losses
from annotator.formats.timeml.reader import read_document
from annotator.formats.walking import PassedOver
from annotator.timeml.document import Defect, Document
from annotator.timeml.scheme import DEFAULT_SCHEME
from annotator.timeml.wording import count, some_of

AnyPath = str | PathLike[str]
Corpus = Document | Iterable[Document] | AnyPath
"""One document, several, or a path for `read_corpus`."""
USED_UP = "What `read_corpus` returns can be used only once, so make a list of it to use it again."
_Found = Document | TlinkerError | str
"""A string is a remark for the user."""
_HOUSEKEEPING = re.compile(r"\.|__MACOSX|read[-_ ]?me|licen[cs]e|copying|\w+\.conf$", re.IGNORECASE)


def read(path: AnyPath) -> Document:
    """Return the document in one TimeML file. `read_corpus` reads folders, archives and the other formats.

    A defect, such as a link to a mention that does not exist, is listed in the document's `warnings`.

    Raises:
        InputError: the file is missing, or is not inline TimeML.

    Examples:
        >>> document = annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml")
        >>> document.mentions["ei4"].text, len(document.links)
        ('struck', 40)
    """
    return read_document(read_file(Path(path)), Path(path).name, path=str(path))


def read_corpus(
    path: AnyPath,
    *,
    scheme: SchemeChoice = DEFAULT_SCHEME,
    map: Mapping[str, str] | None = None,
    links: AnyPath | Iterable[AnyPath] = (),
    person: str | None = None,
    skip_errors: bool = False,
) -> Iterator[Document]:
    """Yield the documents of a file, a folder, an archive or a workspace, one at a time.

    Files may be in any format that `tlinker import` reads. Nothing is tagged, so plain text has no mentions until
    it is given to `tag`. A workspace's documents come with all their edits, as `tlinker export` writes them. After
    the last document, a `UserWarning` tells of anything that was passed over or left out.

    Args:
        path: A folder is searched with its subfolders. A document has its file's `name`, and its `folder` there.
        scheme: The scheme in whose labels tables and other tools' files are read. A workspace uses its own.
        map: Our name for each name of another tool that is not recognised, such as {"Action": "EVENT"}.
        links: One or more tables of labelled pairs, such as MATRES's, to take the place of the files' own TLINKs.
        person: In a team's workspace, whose work to read. By default it is the adjudicated version, or the only one.
        skip_errors: Whether a document that cannot be read gives a warning rather than an error.

    Raises:
        InputError: the path holds no document, one cannot be read, or the map is faulty.
        WorkspaceError: the workspace cannot be opened.
        TlinkerError: it has no such person, or a document has several versions and has not been adjudicated.

    Examples:
        >>> documents = list(annotator.read_corpus(annotator.SAMPLE_CORPUS))
        >>> len(documents), documents[0].folder, documents[0].name
        (14, 'aquaint', 'airline-outage.tml')
    """
    place = Path(path).expanduser()
    tables = [Path(table).expanduser() for table in ([links] if isinstance(links, str | PathLike) else links)]
    if _is_workspace(place):
        if map or tables:
            raise InputError(
                str(path), "this is a workspace, and `map` and `links` are for files. Leave them out."
            )
        found = _in_workspace(place, person)
    elif person is not None:
        raise InputError(str(path), "this is not a workspace, so it has no people. Leave out `person`.")
    else:
        try:
            found = _in_files(place, Naming.of(load_scheme(scheme), map or {}), tables)
        except ValueError as error:
            raise InputError("map", str(error)) from None
    return _sifted(found, skip_errors)


def documents_of(corpus: Corpus, scheme: SchemeChoice = DEFAULT_SCHEME) -> Iterator[Document]:
    if isinstance(corpus, str | PathLike):
        corpus = read_corpus(corpus, scheme=scheme)
    for document in [corpus] if isinstance(corpus, Document) else corpus:
        if not isinstance(document, Document):
            raise TypeError(f"Expected documents, such as `read_corpus` yields, but one is {document!r:.80}.")
        yield document


def _sifted(results: Iterable[_Found], skip_errors: bool) -> Iterator[Document]:
    passed_over: list[str] = []
    is_empty = True
    failure: TlinkerError | None = None
    for result in results:
        if isinstance(result, Document):
            is_empty = False
            yield result
        elif isinstance(result, PassedOver):
            passed_over += [] if _HOUSEKEEPING.match(Path(result.path).name) else [str(result)]
        elif isinstance(result, str):
            warnings.warn(result, stacklevel=2)
        elif skip_errors:
            failure = result
            warnings.warn(f"Skipped {result}", stacklevel=2)
        else:
            _tell_passed_over(passed_over)
            raise result
    _tell_passed_over(passed_over)
    if failure and is_empty:
        raise failure


def _tell_passed_over(reasons: list[str]) -> None:
    if reasons:
        more = [f"Likewise {count(len(reasons) - 5, 'more file')}."] if reasons[5:] else []
        warnings.warn("\n".join([*reasons[:5], *more]), stacklevel=3)


def _in_files(path: Path, naming: Naming, links: list[Path]) -> Iterator[_Found]:
    tables, conversions = find_tables(naming.scheme, [path], links), Tally(naming)
    yield from tables.errors
    if not tables and any(not isinstance(error, PassedOver) for error in tables.errors):
        return  # The files' own links are not what was asked for.
    documents = _read(watched(find_inputs([path], tables=tables.taken, naming=naming), conversions))
    yield from _with_rows(documents, tables) if tables else documents
    if lines := conversions.lines(flags=False):
        advice = ['To keep a name that is not known, give a map such as {"Action": "EVENT"}.']
        yield "\n".join([f"{path}:", *lines, *(advice if conversions.unknown() else ())])


def _read(sources: Iterable[Found]) -> Iterator[Document | InputError]:
    names = Names()
    for found in read_all(sources):
        if isinstance(found, InputError):
            yield found
        else:
            source, document = found
            losses = describe_losses(source.conversion.left_out) if source.conversion else []
            notes = [*source.notes, *(f"Not carried over: {loss}" for loss in losses)]
            yield _in_corpus(document, names.claim(source.name, source.folder), notes)


def _with_rows(documents: Iterable[Document | InputError], tables: LinkTables) -> Iterator[_Found]:
    uncovered: list[str] = []
    faults: list[TableWarning] = []
    is_any_covered = False
    for document in documents:
        if isinstance(document, InputError):
            yield document
        elif tables.covers(document.name):
            placement, is_any_covered = tables.place(document), True
            faults += placement.warnings
            yield rewritten(document, placement.document.links)
        else:
            uncovered.append(document.name)
    if not is_any_covered:
        yield tables.without_documents("Give the documents' folder as the path, and the table as `links`.")
        return
    yield from map(str, (*faults, *tables.unmatched()))
    if uncovered:
        yield f"Left out: {count(len(uncovered), 'document')} that no table has rows for: {some_of(uncovered)}."


def _in_corpus(document: Document, path: str, notes: Iterable[str]) -> Document:
    folder, _, name = path.rpartition("/")
    told = (*(Defect(None, note) for note in notes), *document.warnings)
    return replace(document, name=name, folder=folder, warnings=told)


def named_by_path(document: Document) -> Document:
    """Put a document's folder back into its name, which is how the workflows tell two of one name apart."""
    if not document.folder:
        return document
    return replace(document, name=f"{document.folder}/{document.name}", folder="")


def _is_workspace(path: Path) -> bool:
    from annotator.workspace.database import SIGNPOST
    from annotator.workspace.sqlite import FILE_NAME

    return any(os.path.isfile(path / name) for name in (FILE_NAME, SIGNPOST))  # noqa: PTH113


def _in_workspace(folder: Path, person: str | None) -> Iterator[_Found]:
    from annotator.workflows.exporting import Export, try_exports
    from annotator.workspace.database import SIGNPOST
    from annotator.workspace.location import database_url
    from annotator.workspace.people import People
    from annotator.workspace.records import SOLE_ANNOTATOR
    from annotator.workspace.store import Workspace

    # A database that the environment names must not be read in place of another workspace's own file.
    with closing(Workspace(folder, database_url() if (folder / SIGNPOST).exists() else None)) as workspace:
        owner = None if person is None else People(workspace.database).named(person).id
        numbers = [listing.id for listing in workspace.listings(owner=owner or SOLE_ANNOTATOR)]
        if not numbers:
            yield f"{folder} has no documents{f' of {person}' if person else ''}."
        for export in try_exports(workspace, numbers, owner):
            if isinstance(export, Export):
                yield _in_corpus(read_document(export.timeml(), export.name), export.name, export.cautions())
            else:
                yield export
