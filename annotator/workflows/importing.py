"""Adding documents to a workspace. Plain text and untagged TimeML are tagged on the way in."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from pathlib import Path, PurePosixPath

from annotator.editing.draft import Draft
from annotator.errors import InputError, ModelError
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.timeml.document import NO_DATE, Defect, Document
from annotator.timeml.names import Names
from annotator.timeml.plain import is_untagged
from annotator.timeml.sources import Found, SourceFile
from annotator.workflows.drafting import confined_to, tagged_copy
from annotator.workflows.drafts import load_draft
from annotator.workflows.review import Review
from annotator.workspace.records import Listing
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Shelf, Workspace

# Documents in one transaction: few enough that someone correcting never waits on an import.
_BATCH = 25
# Tagging is slow, and neither the progress shown nor the work saved should lag far behind it.
_BATCH_SECONDS = 0.5
OTHER_DATE = Defect(None, "It keeps the date that it has. You can change that on the document's screen.")


class Outcome(StrEnum):
    ADDED = "added"
    PRESENT = "already there"
    RESTORED = "restored"


@dataclass(frozen=True, slots=True)
class Imported:
    path: str
    name: str
    id: int
    outcome: Outcome
    conflicts: int
    warnings: tuple[Defect, ...]
    undated: bool = False
    """Whether it was tagged without a date, so that its relative times are unresolved."""


@dataclass(frozen=True, slots=True)
class _Ready:
    source: SourceFile
    document: Document
    warnings: tuple[Defect, ...]
    undated: bool = False


def import_documents(
    workspace: Workspace, found: Iterable[Found], day: date | None = None
) -> Iterator[Imported | InputError]:
    """Store each readable file, and report on it once it is on disk. `day` dates what is tagged without one.

    A file that the workspace already has, under the same file name with the same bytes, is left as it is with
    its corrections. So is the same story, whatever tagged it. Anything else is a new document, so nothing is
    ever overwritten.
    """
    importer = _Importer(workspace, day)
    batch: list[_Ready | InputError] = []
    begun = time.monotonic()
    for each in found:
        try:
            batch.append(each if isinstance(each, InputError) else importer.prepare(each))
        except InputError as error:
            batch.append(error.kept())
        if len(batch) == _BATCH or time.monotonic() - begun > _BATCH_SECONDS:
            yield from importer.store(batch)
            batch, begun = [], time.monotonic()
    yield from importer.store(batch) if batch else ()


class _Importer:
    def __init__(self, workspace: Workspace, day: date | None) -> None:
        self.workspace, self.day, self.settings = workspace, day, workspace.settings()
        self.places: dict[int, Path] = {}
        self.has_no_tagger = False

    def prepare(self, source: SourceFile) -> _Ready:
        """All that is slow, which is done outside the transaction."""
        document = source.read()
        if not is_untagged(document):
            return _Ready(source, document, document.warnings)
        notes = tuple(Defect(None, note) for note in source.notes)
        with self.workspace.shelf(write=False) as shelf:
            known = self._known(shelf, source)
        if known:
            is_other = self.day and _date_of(load_draft(self.workspace, known.id).document) != (
                _date_of(document) or str(self.day)
            )
            return _Ready(source, document, (OTHER_DATE,) if is_other else ())
        draft = self._tagged(source, document)
        warnings = (*notes, *(each for each in draft.warnings if each != NO_DATE))
        return _Ready(source, draft, warnings, undated=draft.creation_time is None)

    def store(self, batch: Iterable[_Ready | InputError]) -> list[Imported | InputError]:
        with self.workspace.shelf() as shelf:
            names = Names(shelf.names())
            return [
                each if isinstance(each, InputError) else self._store(shelf, names, each) for each in batch
            ]

    def _tagged(self, source: SourceFile, document: Document) -> Document:
        if self.has_no_tagger:
            raise InputError(source.path, "it cannot be tagged either, so it was not imported.")
        model = Rounds(self.workspace).locate(self.settings.model) or DEFAULT_MODEL
        try:
            with confined_to(source.path):
                return tagged_copy(document, model, self.day)
        except ModelError as error:
            self.has_no_tagger = True
            raise InputError(source.path, f"it cannot be tagged, so it was not imported. {error}") from error

    def _known(self, shelf: Shelf, source: SourceFile) -> Listing | None:
        file_name = PurePosixPath(source.name).name
        alike = shelf.with_content(source.identity or source.content)
        if not alike and not source.identity:
            alike = shelf.unedited_export(source.name, source.content)
        place = _place(source)
        for known in sorted(alike, key=lambda each: not each.name.endswith(source.name)):
            is_namesake = source.identity or PurePosixPath(known.name).name == file_name
            # Twins that arrive together from different folders are two documents.
            if is_namesake and self.places.setdefault(known.id, place) == place:
                return known
        return None

    def _store(self, shelf: Shelf, names: Names, ready: _Ready) -> Imported:
        source = ready.source
        if known := self._known(shelf, source):
            if known.removed:
                shelf.set_removed([known.id], False)
            outcome = Outcome.RESTORED if known.removed else Outcome.PRESENT
            return Imported(
                source.path, known.name, known.id, outcome, known.progress.conflicts, ready.warnings
            )
        name = names.claim(source.name, source.folder)
        progress = Review(Draft(ready.document), self.settings).progress
        number = shelf.add(name, ready.document, source.location, progress, source.identity or source.content)
        self.places[number] = _place(source)
        return Imported(
            source.path, name, number, Outcome.ADDED, progress.conflicts, ready.warnings, ready.undated
        )


def _place(source: SourceFile) -> Path:
    return Path(source.path).parent.resolve()


def _date_of(document: Document) -> str | None:
    return document.creation_time.attributes.get("value") if document.creation_time else None
