"""Adding documents to a workspace. Plain text and untagged TimeML are tagged on the way in."""

import time
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from pathlib import Path, PurePosixPath

from annotator.correction.counting import quick_review
from annotator.correction.drafts import load_draft
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit
from annotator.errors import InputError, ModelError
from annotator.formats.inputs import Tagging
from annotator.formats.names import Names
from annotator.formats.sources import Found, SourceFile
from annotator.formats.timeml.finished import is_marked_finished
from annotator.formats.timeml.plain import is_untagged, missing_kinds, unsought_note
from annotator.formats.timeml.reader import read_document
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.proposals.languages import unlinkable_language, untaggable_language
from annotator.scoring.alignment import have_same_letters
from annotator.timeml.document import NO_DATE, Defect, Document
from annotator.timeml.language import foreign_language, foreign_note
from annotator.timeml.markables import Kind
from annotator.workflows.exporting import Export, try_exports
from annotator.workflows.stored_tagging import LEFT_ALONE, add_spans, added_note, append_edit, may_add_spans
from annotator.workflows.tagging import (
    as_if_read,
    as_one_batch,
    confined_to,
    kinds_to_find,
    tag_document,
    with_date,
)
from annotator.workflows.tagging_ahead import AheadTagger
from annotator.workspace.records import SOLE_ANNOTATOR, Listing
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import DocumentStore, Log, Workspace

# Documents in one transaction: few enough that someone correcting never waits on an import.
_BATCH = 25
# Tagging is slow, and neither the progress shown nor the work saved should lag far behind it.
_BATCH_SECONDS = 0.5
# About as much text as could be tagged in the time that a worker takes to load its models.
_CHARACTERS_WORTH_WORKERS = 75_000
OTHER_DATE = Defect(None, "It keeps the date that it has. You can change that on the document's screen.")
_TWIN = "The workspace has another version of this story, {}. Both are kept."
# A corpus may call every file "text.tml", and each comparison reads a document.
_MOST_COMPARED = 5


class Outcome(StrEnum):
    ADDED = "added"
    PRESENT = "already there"
    RESTORED = "restored"


@dataclass(frozen=True, slots=True)
class Imported:
    """This reports what became of one file that was imported."""

    path: str
    name: str
    id: int
    outcome: Outcome
    conflicts: int
    warnings: tuple[Defect, ...]
    undated: bool = False
    """Whether it was tagged without a date, so that its relative times are unresolved."""
    unsought: bool = False
    """Whether it has no events or no times, and `Tagging.ALL_MISSING` would look for them."""
    twin: str | None = None
    """The name of a document that the workspace already had, of which this is another version."""
    finished: bool = False
    """Whether it was added as finished, because its file says so."""
    spans_added: int = 0
    """How many spans the tagger added to a document that was already there."""
    language: str | None = None
    """The document's language, if the English models are not used on it for that reason."""


@dataclass(frozen=True, slots=True)
class _Ready:
    source: SourceFile
    document: Document
    warnings: tuple[Defect, ...]
    known: Listing | None = None
    undated: bool = False
    unsought: bool = False
    twin: str | None = None
    spans_added: int = 0
    language: str | None = None


def import_documents(
    workspace: Workspace,
    found: Iterable[Found],
    day: date | None = None,
    tagging: Tagging = Tagging.RAW_TEXT,
    *,
    any_language: bool = False,
    workers: int = 1,
) -> Iterator[Imported | InputError]:
    """Store each readable file, and report on it once it is on disk. `day` dates what is tagged without one.

    A file that the workspace already has, under the same file name with the same bytes, is left as it is with
    its corrections. So is the same story, whatever tagged it, and a document's own current export. Anything
    else is a new document, so nothing is ever overwritten.

    A text that is not English is not tagged and gets no proposals. With `any_language` it does, from now on, even
    if the workspace already has it.

    Once tagging has proved slow, that many `workers` tag the remaining stories, each in a process of its own.
    """
    importer = _Importer(workspace, day, tagging, any_language)
    batch: list[_Ready | InputError] = []
    begun = time.monotonic()
    for source, tagged in importer.with_tags(as_one_batch(found), workers):
        try:
            batch.append(source if isinstance(source, InputError) else importer.prepare(source, tagged))
        except InputError as error:
            batch.append(error.kept())
        if len(batch) == _BATCH or time.monotonic() - begun > _BATCH_SECONDS:
            yield from importer.store(batch)
            batch, begun = [], time.monotonic()
    yield from importer.store(batch) if batch else ()


def twins_caution(number: int) -> str:
    stories = "1 story is" if number == 1 else f"{number:,} stories are"
    return (
        f"{stories} now in the workspace in two versions. Remove those that you do not need, under Documents."
    )


class _Importer:
    def __init__(self, workspace: Workspace, day: date | None, tagging: Tagging, any_language: bool) -> None:
        self.workspace, self.day, self.tagging, self.any_language = workspace, day, tagging, any_language
        self.settings, self.versions = workspace.settings(), _Versions(workspace)
        self.places: dict[int, Path] = {}
        self.has_no_tagger = False
        self.characters_tagged = 0

    @cached_property
    def model(self) -> str:
        return Rounds(self.workspace).locate(self.settings.model) or DEFAULT_MODEL

    def with_tags(self, found: Iterator[Found], workers: int) -> Iterator[tuple[Found, bytes | None]]:
        for source in found:
            yield source, None
            if workers > 1 and self.characters_tagged > _CHARACTERS_WORTH_WORKERS:
                ahead = AheadTagger(self.model, self.day, self.any_language)
                yield from ahead.run(found, self._is_new, workers)

    def _is_new(self, source: SourceFile) -> bool:
        with self.workspace.documents(write=False) as store:
            return not store.with_content(source.identity or source.content)

    def prepare(self, source: SourceFile, tagged_ahead: bytes | None = None) -> _Ready:
        """Do all the slow work, outside the transaction."""
        with confined_to(source.path):
            source = source.to_store(self.settings.scheme)
            document = source.read()
        with self.workspace.documents(write=False) as store:
            known = self._known(store, source)
        version = None if known else self.versions.of(document)
        if version and version.is_current:
            known = version.listing
        if known:
            return self._prepare_known(source, document, known)
        ready = _Ready(source, document, document.warnings)
        kinds = kinds_to_find(source, document, self.tagging)
        if language := self._barring_language(document, tagging=bool(kinds)):
            if kinds and self.day and not document.creation_time:
                document = as_if_read(with_date(document, self.day))
            warnings = tuple(warning for warning in document.warnings if warning != NO_DATE or not kinds)
            ready = _noting_language(_Ready(source, document, warnings), language)
        elif kinds:
            with confined_to(source.path):
                if tagged_ahead:
                    tagged = read_document(tagged_ahead, document.name)
                else:
                    tagged = as_if_read(self._tagged(source, document, kinds))
                    self.characters_tagged += len(document.text)
            warnings = tuple(warning for warning in tagged.warnings if warning != NO_DATE)
            ready = _Ready(source, tagged, warnings, undated=tagged.creation_time is None)
        elif not is_marked_finished(document.markup):
            ready = self._noting_unsought(ready, document)
        notes = (*source.notes, *([_TWIN.format(version.listing.name)] if version else []))
        return replace(
            ready,
            warnings=(*(Defect(None, note) for note in notes), *ready.warnings),
            twin=version.listing.name if version else None,
        )

    def store(self, batch: Iterable[_Ready | InputError]) -> list[Imported | InputError]:
        with self.workspace.documents() as store:
            names = Names(store.names())
            return [
                ready if isinstance(ready, InputError) else self._store(store, names, ready)
                for ready in batch
            ]

    def _prepare_known(self, source: SourceFile, document: Document, known: Listing) -> _Ready:
        """Only a user who asks for what is missing, or for any language, can change a document by importing it."""
        ready = _Ready(source, document, () if is_untagged(document) else document.warnings, known)
        language = not known.any_language and self._barring_language(document, tagging=is_untagged(document))
        if language:
            return _noting_language(ready, language)
        if not missing_kinds(document):
            return ready
        draft = load_draft(self.workspace, known.id)
        stored, wanted_date = draft.document, _date_of(document) or str(self.day)
        if is_untagged(document) and self.day and _date_of(stored) != wanted_date:
            ready = replace(ready, warnings=(OTHER_DATE,))
        was_tagged = stored.content != source.content and not is_untagged(stored)
        if was_tagged or not missing_kinds(stored):
            return ready
        is_insisting = self._insists_on(document) and not known.any_language
        if self.tagging is Tagging.ALL_MISSING or (
            is_insisting and kinds_to_find(source, stored, self.tagging)
        ):
            return self._add_missing(ready, known.id, draft)
        return ready if draft.finished else self._noting_unsought(ready, stored)

    def _add_missing(self, ready: _Ready, number: int, draft: Draft) -> _Ready:
        """Add the spans as one edit, so that the corrections stay and it can be undone."""
        source, before = ready.source, draft.document
        kinds = kinds_to_find(source, before, self.tagging)
        if not kinds or not may_add_spans(self.workspace, number, draft):
            return replace(ready, warnings=(Defect(None, LEFT_ALONE), *ready.warnings))
        tagged = self._tagged(source, before, kinds)
        added = add_spans(self.workspace, number, draft, tagged)
        is_dated_now = tagged.creation_time and not before.creation_time
        others = (
            warning for warning in ready.warnings if warning not in (NO_DATE, OTHER_DATE) or not is_dated_now
        )
        return replace(ready, warnings=(Defect(None, added_note(added)), *others), spans_added=added)

    def _noting_unsought(self, ready: _Ready, document: Document) -> _Ready:
        kinds = missing_kinds(document)
        if not kinds or self.tagging is Tagging.NOTHING:
            return ready
        return replace(ready, warnings=(Defect(None, unsought_note(kinds)), *ready.warnings), unsought=True)

    def _barring_language(self, document: Document, *, tagging: bool) -> str | None:
        """Return the language that keeps the tagger from the document, or the link model if it is not to be tagged."""
        if self.any_language or not foreign_language(document):
            return None
        return (untaggable_language if tagging else unlinkable_language)(document, self.model)

    def _insists_on(self, document: Document) -> bool:
        return self.any_language and bool(foreign_language(document))

    def _tagged(self, source: SourceFile, document: Document, kinds: tuple[Kind, ...]) -> Document:
        if self.has_no_tagger:
            raise InputError(source.path, "it cannot be tagged either, so it was not imported.")
        model = self.model
        try:
            with confined_to(source.path):
                return tag_document(document, model, self.day, kinds)[0]
        except ModelError as error:
            self.has_no_tagger = True
            raise InputError(source.path, f"it cannot be tagged, so it was not imported. {error}") from error

    def _known(self, store: DocumentStore, source: SourceFile) -> Listing | None:
        file_name = PurePosixPath(source.name).name
        alike = store.with_content(source.identity or source.content)
        if not alike and not source.identity:
            alike = store.unedited_export(source.name, source.content)
        place = _place(source)
        for known in sorted(alike, key=lambda listing: not listing.name.endswith(source.name)):
            is_namesake = source.identity or PurePosixPath(known.name).name == file_name
            # Twins that arrive together from different folders are two documents.
            if is_namesake and self.places.setdefault(known.id, place) == place:
                return known
        return None

    def _store(self, store: DocumentStore, names: Names, ready: _Ready) -> Imported:
        source = ready.source
        if known := ready.known or self._known(store, source):
            if known.removed:
                store.set_removed([known.id], False)
            if self._insists_on(ready.document):
                store.set_any_language(known.id, True)
            outcome = Outcome.RESTORED if known.removed else Outcome.PRESENT
            return Imported(
                source.path,
                known.name,
                known.id,
                outcome,
                known.progress.conflicts,
                ready.warnings,
                unsought=ready.unsought,
                spans_added=ready.spans_added,
                language=ready.language,
            )
        name, draft = names.claim(source.name, source.folder), Draft(ready.document)
        progress = quick_review(draft, self.settings).progress
        number = store.add(name, ready.document, source.location, progress, source.identity or source.content)
        store.keep_original(number, source.original)
        if self._insists_on(ready.document):
            store.set_any_language(number, True)
        if is_marked_finished(ready.document.markup):
            log = Log(store.connection, number, SOLE_ANNOTATOR)
            append_edit(log, draft, Edit(uuid.uuid4().hex, Action.FINISH), self.settings)
        self.places[number] = _place(source)
        return Imported(
            source.path,
            name,
            number,
            Outcome.ADDED,
            progress.conflicts,
            ready.warnings,
            ready.undated,
            ready.unsought,
            ready.twin,
            draft.finished,
            language=ready.language,
        )


def _noting_language(ready: _Ready, language: str) -> _Ready:
    return replace(ready, warnings=(Defect(None, foreign_note(language)), *ready.warnings), language=language)


def _place(source: SourceFile) -> Path:
    return Path(source.path).parent.resolve()


def _date_of(document: Document) -> str | None:
    return document.creation_time.attributes.get("value") if document.creation_time else None


@dataclass(frozen=True, slots=True)
class Version:
    """A stored document that has the file name and the story of a file that is being imported."""

    listing: Listing
    is_current: bool
    """Whether exporting the stored document would give exactly that file."""


class _Versions:
    """The documents that a workspace had when an import began, by file name."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._by_file_name: dict[str, list[Listing]] = defaultdict(list)
        for listing in (*workspace.listings(), *workspace.listings(removed=True)):
            self._by_file_name[PurePosixPath(listing.name).name].append(listing)

    def of(self, document: Document) -> Version | None:
        """Find the document that this one was exported from, or else one with the same story."""
        namesakes = self._by_file_name.get(PurePosixPath(document.name).name, [])
        nearest = sorted(namesakes, key=lambda listing: not f"/{document.name}".endswith(f"/{listing.name}"))
        alike = [listing for listing in nearest[:_MOST_COMPARED] if self._has_story(listing, document)]
        for listing in alike:
            (export,) = try_exports(self._workspace, [listing.id])
            if isinstance(export, Export) and export.timeml() == document.content:
                return Version(listing, is_current=True)
        return next((Version(listing, is_current=False) for listing in alike if not listing.removed), None)

    def _has_story(self, listing: Listing, document: Document) -> bool:
        name, content = self._workspace.source(listing.id)
        stored = read_document(content, name)
        return have_same_letters(stored.text[slice(*stored.body)], document.text[slice(*document.body)])
