"""Recognising a file as a document that the workspace already has, or as another version of one."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from annotator.formats.timeml.reader import read_document
from annotator.scoring.alignment import have_same_letters
from annotator.timeml.document import Document
from annotator.workflows.exporting import Export, try_exports
from annotator.workspace.records import Listing
from annotator.workspace.store import Workspace

# A corpus may call every file "text.tml", and each comparison reads a document.
_MOST_COMPARED = 5


@dataclass(frozen=True, slots=True)
class Version:
    """A stored document that has the file name and the story of a file that is being imported."""

    listing: Listing
    is_current: bool
    """Whether exporting the stored document would give exactly that file."""


class Versions:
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
