"""Writing a workspace's documents out: as TimeML, as one zip, or as a table of links."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import OutputError
from annotator.files import as_unicode, write_atomically
from annotator.tables import as_csv as as_csv
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link
from annotator.timeml.wording import count
from annotator.timeml.writer import is_visible_to_other_tools, write_document
from annotator.workflows.correcting import load_draft
from annotator.workspace.store import Workspace

CSV_COLUMNS = (
    "document",
    "id",
    "source",
    "source_text",
    "relation",
    "target",
    "target_text",
    "origin",
    "model",
    "confidence",
    "in_conflict",
)


@dataclass(frozen=True, slots=True)
class Export:
    document: Document
    links: Mapping[str, Link]
    conflicts: int
    conflicting: frozenset[str]
    inferred: int
    """How many inferred links were added."""
    dropped: int
    """How many of the file's own inferred or proposed links were left out, as edits have outdated them."""

    @property
    def name(self) -> str:
        return self.document.name

    @property
    def hidden(self) -> int:
        """How many answers only tlinker will read."""
        in_comments = (link for link in self.links.values() if not is_visible_to_other_tools(link))
        return sum(link.by_person for link in in_comments)

    @property
    def unreviewed(self) -> int:
        return sum(not each.reviewed for each in self.document.markables.values())

    def timeml(self) -> bytes:
        return write_document(self.document, self.links)

    def cautions(self) -> list[str]:
        """What the user should know before passing the file on."""
        notes = [
            (self.conflicts, f"it still has {count(self.conflicts, 'conflict')}"),
            (self.unreviewed, f"{count(self.unreviewed, 'machine-made span')} still unreviewed"),
            (
                self.hidden,
                f"other tools will not see {count(self.hidden, 'answer')} that TimeML has no relType for",
            ),
            (
                self.dropped,
                f"{count(self.dropped, 'inferred or proposed link')} that your edits outdated left out",
            ),
        ]
        return [note for number, note in notes if number]


def prepare_exports(
    workspace: Workspace, numbers: Iterable[int], *, inferred: bool = False
) -> Iterator[Export]:
    """Conflicts are counted as in the app. Inferred links rest on links alone, so that any reader can check them."""
    settings = workspace.settings()
    during = settings.during_as_inclusion
    for number in numbers:
        draft = load_draft(workspace, number)
        graph = TemporalGraph(draft.document, draft.links, during_as_inclusion=during)
        outdated = set(
            graph.outdated() if draft.links != draft.document.links or draft.document.as_read else ()
        )
        links = {key: link for key, link in draft.links.items() if key not in outdated}
        if outdated:
            graph = TemporalGraph(draft.document, links, during_as_inclusion=during)
        extra = {f"inferred {at}": link for at, link in enumerate(graph.inferred_links() if inferred else ())}
        if settings.dates:
            graph = TemporalGraph(draft.document, links, during_as_inclusion=during, dates=True)
        yield Export(
            draft.document,
            links | extra,
            len(graph.conflicts),
            frozenset(graph.conflicting),
            len(extra),
            len(outdated),
        )


def export_to_folder(
    workspace: Workspace, folder: Path, *, inferred: bool = False
) -> Iterator[Export | OutputError]:
    """Write every document under `folder`, except over a file from which one was imported."""
    listings = workspace.listings()
    sources = {each.location for each in (*listings, *workspace.listings(removed=True))}
    for export in prepare_exports(workspace, [each.id for each in listings], inferred=inferred):
        target = folder / export.name
        try:
            if as_unicode(target.resolve()) in sources and target.exists():
                raise OutputError(
                    f"{target}: this file was imported, so it is not overwritten. Choose another folder."
                )
            write_atomically(target, export.timeml())
        except OutputError as error:
            yield error
        else:
            yield export


def as_zip(exports: Iterable[Export]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for export in exports:
            archive.writestr(export.name, export.timeml())
    return buffer.getvalue()


def link_rows(export: Export) -> Iterator[Sequence[str]]:
    """A row of `CSV_COLUMNS` for each link and each other answer."""
    mentions = export.document.mentions
    for key, link in export.links.items():
        source, target = (mentions[end].text if end in mentions else "" for end in (link.source, link.target))
        confidence = "" if link.confidence is None else f"{link.confidence:.2f}"
        ends = link.source, source, link.relation, link.target, target
        conflicting = "yes" if key in export.conflicting else "no"
        yield export.name, link.id or "", *ends, link.origin, link.model or "", confidence, conflicting
