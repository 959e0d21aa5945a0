"""Adding documents to a workspace."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path, PurePosixPath

from annotator.editing.draft import Draft
from annotator.errors import InputError
from annotator.timeml.document import Defect, Document
from annotator.timeml.names import Names
from annotator.timeml.sources import Found, SourceFile, read_all
from annotator.workflows.review import Review
from annotator.workspace.records import Settings
from annotator.workspace.store import Shelf, Workspace

# Documents in one transaction: few enough that someone correcting never waits on an import.
_BATCH = 25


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


def import_documents(workspace: Workspace, found: Iterable[Found]) -> Iterator[Imported | InputError]:
    """Store each readable file, and report on it once it is on disk.

    A file that the workspace already has, under the same file name with the same bytes, is left as it is with
    its corrections. One with other bytes is a new document, so nothing is ever overwritten.
    """
    settings = workspace.settings()
    added: dict[int, Path] = {}
    documents = read_all(found)
    while batch := list(islice(documents, _BATCH)):
        with workspace.shelf() as shelf:
            names = Names(shelf.names())
            reports = [
                each if isinstance(each, InputError) else _store(shelf, names, added, settings, *each)
                for each in batch
            ]
        yield from reports


def _store(
    shelf: Shelf,
    names: Names,
    added: dict[int, Path],
    settings: Settings,
    source: SourceFile,
    document: Document,
) -> Imported:
    file_name = PurePosixPath(source.name).name
    place = Path(source.path).parent.resolve()
    for known in sorted(
        shelf.with_content(source.content), key=lambda each: not each.name.endswith(source.name)
    ):
        # Twins that arrive together from different folders are two documents.
        if PurePosixPath(known.name).name == file_name and added.setdefault(known.id, place) == place:
            if known.removed:
                shelf.set_removed([known.id], False)
            outcome = Outcome.RESTORED if known.removed else Outcome.PRESENT
            return Imported(
                source.path, known.name, known.id, outcome, known.progress.conflicts, document.warnings
            )
    name = names.claim(source.name, source.folder)
    progress = Review(Draft(document), settings).progress
    number = shelf.add(name, document, source.location, progress)
    added[number] = place
    return Imported(source.path, name, number, Outcome.ADDED, progress.conflicts, document.warnings)
