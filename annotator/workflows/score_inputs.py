"""Pairing a reference's stories with a system's for scoring. Either side may be TimeML or tables of pairs."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.link_tables import LinkTables, TableRow, TableWarning, find_tables
from annotator.formats.names import story_name
from annotator.formats.sources import SourceFile, find_tallied, read_all
from annotator.formats.standoff.naming import Naming
from annotator.formats.standoff.report import Tally
from annotator.scoring.alignment import align
from annotator.timeml.document import Document
from annotator.timeml.links import Link, has_own_labels
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count, some_of
from annotator.workflows.scoring import pair_documents, sound_links, unknown_relations

Remark = InputError | TableWarning


@dataclass(frozen=True, slots=True)
class Story:
    """A story holds the links that each side gives one text, with the mentions named alike."""

    name: str
    gold: Sequence[Link]
    system: Sequence[Link] | None
    """This is None if the system has no such story."""
    gold_document: Document | None = None
    system_document: Document | None = None
    has_spans: bool = False
    """Whether both sides are documents, whose spans can be scored."""


@dataclass(frozen=True, slots=True)
class _Side:
    path: Path
    documents: list[tuple[SourceFile, Document]]
    tables: LinkTables | None
    """These are given only if the side has no documents to put their rows on."""
    is_partial: bool = False
    """Whether these are only the documents that tables cover."""


def pair_stories(
    gold: Path, system: Path, scheme: Scheme, links: Sequence[Path] = (), conversions: Tally | None = None
) -> Iterator[Story | Remark]:
    """Yield each story of the reference, and whatever could not be used.

    The tables in `links` are the reference's. A table takes the place of the links of the documents on its side.
    Other tools' files are read under the naming of `conversions`, which counts what is not carried over.
    """
    conversions = conversions or Tally(Naming(scheme))
    reference = yield from _read_side(gold, scheme, conversions, links)
    scored = yield from _read_side(system, scheme, conversions)
    if reference.tables:
        yield from _against_table(reference.tables, scored)
    elif scored.tables:
        yield from _table_against(reference, scored.tables)
    else:
        yield from _of_documents(reference, scored)


def _read_side(
    path: Path, scheme: Scheme, conversions: Tally, links: Sequence[Path] = ()
) -> Generator[Remark, None, _Side]:
    tables = find_tables(scheme, [path], links)
    found = list(read_all(find_tallied([path], conversions, tables.taken), scheme))
    if not tables.taken and all(isinstance(result, InputError) for result in found):
        tables = find_tables(scheme, [path], links, in_folders=True)
        found = (
            list(read_all(find_tallied([path], conversions, tables.taken), scheme)) if tables.taken else found
        )
    yield from tables.errors
    yield from (result for result in found if isinstance(result, InputError))
    documents = [result for result in found if not isinstance(result, InputError)]
    if not (tables or links):
        yield from unknown_relations(path, documents, scheme)
        own = [source.name for source, document in documents if has_own_labels(document.links.values())]
        if own and not scheme.has_own_labels:
            advice = "For that scheme's labels and F1, name it with --scheme."
            yield TableWarning(
                str(path), None, f"{some_of(own)}: answers are in a scheme's own labels. {advice}"
            )
        return _Side(path, documents, None)
    if not documents:
        return _Side(path, [], tables)
    placed = [
        (source, tables.place(document)) for source, document in documents if tables.covers(document.name)
    ]
    yield from (warning for _, placement in placed for warning in placement.warnings)
    yield from tables.unmatched()
    if tables and (
        others := [source.name for source, document in documents if not tables.covers(document.name)]
    ):
        yield TableWarning(str(path), None, f"no table has a row for {some_of(others)}. These are left out.")
    return _Side(path, [(source, placement.document) for source, placement in placed], None, is_partial=True)


def _of_documents(gold: _Side, system: _Side) -> Iterator[Story | Remark]:
    spare = []
    for paired in pair_documents(gold.path, system.path, [gold.documents, system.documents]):
        if isinstance(paired, InputError):
            spare.append(paired)
            continue
        own, other = paired
        found = sound_links(other, ids=align(own, other)) if other else None
        yield Story(own.name, sound_links(own), found, own, other, has_spans=True)
    yield from (
        _spare([story_name(error.path) for error in spare], system.path) if gold.is_partial else spare
    )


def _against_table(gold: LinkTables, system: _Side) -> Iterator[Story | Remark]:
    documents = yield from _by_story(system)
    rows = system.tables.by_story if system.tables else {}
    for story, own in gold.by_story.items():
        if document := documents.get(story):
            expected = yield from _placed(gold, document, "Its pair counts as missed.")
            yield Story(story, expected, sound_links(document), system_document=document)
        else:
            expected = yield from _as_written(own)
            yield Story(story, expected, (yield from _as_written(rows[story])) if story in rows else None)
    yield from _spare([story for story in (*documents, *rows) if story not in gold.by_story], system.path)


def _table_against(gold: _Side, system: LinkTables) -> Iterator[Story | Remark]:
    for document in (yield from _by_story(gold)).values():
        found = None
        if system.covers(document.name):
            found = yield from _placed(system, document, "It is a pair that the reference lacks.")
        yield Story(document.name, sound_links(document), found, document)
    yield from system.unmatched() if gold.documents else ()


def _by_story(side: _Side) -> Generator[Remark, None, dict[str, Document]]:
    """A table names a story without its folder, so it cannot tell two files of one name apart."""
    first: dict[str, tuple[SourceFile, Document]] = {}
    for source, document in side.documents:
        other, _ = first.setdefault(story_name(document.name), (source, document))
        if other is not source:
            problem = f"{other.path} has the same name, and a table cannot tell them apart. Remove one."
            yield InputError(source.path, problem)
    return {story: document for story, (_, document) in first.items()}


def _placed(tables: LinkTables, document: Document, consequence: str) -> Generator[Remark, None, list[Link]]:
    """Put a table's rows in the other side's ids. A row that does not fit is kept, and can match nothing."""
    placement = tables.place(document)
    resolved = set(placement.pairs)
    strays = [
        row
        for row in tables.by_story[story_name(document.name)]
        if row.label and (row.written.source, row.written.target) not in resolved and not _is_loop(row)
    ]
    places = {(row.path, row.written.line) for row in strays}
    for warning in placement.warnings:
        if (warning.path, warning.line) in places:
            message = warning.message.replace(", so this row is left out.", ".")
            yield replace(warning, message=f"{message} {consequence}")
        else:
            yield warning
    unmatched = (
        Link(f"unmatched {row.written.source}", row.label or "", f"unmatched {row.written.target}")
        for row in strays
    )
    return [*placement.document.links.values(), *unmatched]


def _as_written(rows: Iterable[TableRow]) -> Generator[Remark, None, list[Link]]:
    links = []
    for row in rows:
        if row.label and not _is_loop(row):
            links.append(Link(row.written.source, row.label, row.written.target))
        else:
            problem = "joins a mention to itself" if row.label else "has no label"
            yield TableWarning(row.path, row.written.line, f"this row {problem}, so it is left out.")
    return links


def _is_loop(row: TableRow) -> bool:
    return row.written.source == row.written.target


def _spare(stories: Sequence[str], system: Path) -> Iterator[Remark]:
    """A table often covers only part of a corpus, so the system's other documents are no error."""
    if stories:
        documents = f"{count(len(stories), 'document')} ({some_of(stories)})"
        yield TableWarning(
            str(system), None, f"not scored, for having no labels in the reference: {documents}."
        )
