"""Writing a workspace's documents out: as TimeML, as one zip, or as a table of links."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from annotator.editing.draft import Draft
from annotator.errors import OutputError
from annotator.files import as_unicode, write_atomically
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link
from annotator.timeml.wording import count
from annotator.timeml.writer import is_visible_to_other_tools, write_document
from annotator.workflows.drafts import load_draft
from annotator.workspace.assignments import Standing, standings
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR, Settings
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
    log: str = SOLE_ANNOTATOR
    remark: str = ""
    """Which of a team's versions this is, and what to know about that."""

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
            (len(self.remark), self.remark),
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


class UnadjudicatedError(OutputError):
    """Several people have a version of a document, and nobody has decided between them."""

    def __init__(self, name: str, standing: Standing) -> None:
        names = " and ".join(each.name for each in standing.begun)
        state = "its adjudication is unfinished" if standing.adjudication else "it has not been adjudicated"
        super().__init__(
            f"{name}: {names} each have a version, and {state}. Adjudicate it, or export one person's work."
        )


def prepare_exports(
    workspace: Workspace, numbers: Iterable[int], *, inferred: bool = False, person: str | None = None
) -> Iterator[Export]:
    """As `try_exports`, raising its errors."""
    for each in try_exports(workspace, numbers, inferred=inferred, person=person):
        if isinstance(each, UnadjudicatedError):
            raise each
        yield each


def try_exports(
    workspace: Workspace, numbers: Iterable[int], *, inferred: bool = False, person: str | None = None
) -> Iterator[Export | UnadjudicatedError]:
    """One person's version of each document; by default the adjudicated one, or else the only one."""
    numbers = list(numbers)
    settings, known = workspace.settings(), standings(workspace.database, numbers)
    for number in numbers:
        standing = known.get(number, Standing())
        log = standing.final if person is None else person
        if log is None:
            yield UnadjudicatedError(workspace.source(number)[0], standing)
        else:
            export = _prepare(load_draft(workspace, number, log), settings, inferred)
            yield replace(export, log=log, remark=_remark(standing, log, person is None))


def _prepare(draft: Draft, settings: Settings, inferred: bool) -> Export:
    """Conflicts are counted as in the app. Inferred links rest on links alone, so that any reader can check them."""
    document, during = draft.document, settings.during_as_inclusion
    undated = cache(lambda: TemporalGraph(document, draft.links, during_as_inclusion=during))
    is_edited = draft.links != document.links or document.as_read
    has_unasserted = not all(link.asserted for link in draft.links.values())
    outdated = set(undated().outdated() if is_edited and has_unasserted else ())
    links = {key: link for key, link in draft.links.items() if key not in outdated}
    found = (undated().with_links(links) if outdated else undated()).inferred_links() if inferred else ()
    extra = {f"inferred {at}": link for at, link in enumerate(found)}
    graph = TemporalGraph(document, links, during_as_inclusion=during, dates=settings.dates)
    return Export(
        document, links | extra, len(graph.conflicts), frozenset(graph.conflicting), len(extra), len(outdated)
    )


def _remark(standing: Standing, log: str, is_default: bool) -> str:
    if log == ADJUDICATION and not standing.is_adjudicated:
        return "its adjudication is unfinished"
    if log == ADJUDICATION and standing.is_stale:
        return "the annotators' work has changed since it was adjudicated"
    if is_default and len(standing.assignments) > 1 and (theirs := standing.of(log)) and theirs.edited_at:
        return f"this is the work of {theirs.name} alone, as nobody else has begun"
    return ""


def export_to_folder(
    workspace: Workspace, folder: Path, *, inferred: bool = False, person: str | None = None
) -> Iterator[Export | OutputError]:
    """Write every document, or all of one person's, under `folder`, except over a file from which one was imported."""
    sources = workspace.locations()
    numbers = [each.id for each in workspace.listings(person=person or SOLE_ANNOTATOR)]
    for export in try_exports(workspace, numbers, inferred=inferred, person=person):
        if isinstance(export, UnadjudicatedError):
            yield export
            continue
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
