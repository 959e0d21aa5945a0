"""Writing a workspace's documents out: to a folder or for download, in any format, or as a CSV of links."""

import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypedDict, Unpack

from annotator.correction.drafts import load_draft
from annotator.errors import OutputError
from annotator.files import as_unicode, write_atomically
from annotator.formats.names import story_name
from annotator.formats.output.choice import OutputFormat
from annotator.formats.output.parts import Part, Writer
from annotator.formats.output.splits import Split
from annotator.formats.timeml.finished import is_marked_finished, with_finished_mark
from annotator.formats.timeml.writer import is_visible_to_other_tools, write_document
from annotator.timeml.answers import Answers
from annotator.timeml.document import Document
from annotator.timeml.labels import MEANINGS, label_name
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count, some_of
from annotator.workflows.export_links import TooManyLinksError, select_links
from annotator.workflows.originals import original_files
from annotator.workflows.output_paths import Download, Output, writer_for
from annotator.workspace.assignments import TeamStatus, team_statuses
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR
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
    """An export is one owner's version of a document, ready to be written, with what it leaves out."""

    document: Document
    links: Mapping[str, Link]
    answers: Answers
    conflicts: int
    conflicting: frozenset[str]
    inferred: int
    """How many inferred links were added."""
    dropped: int
    """How many of the file's own inferred or proposed links were left out, as edits have outdated them."""
    withheld: int = 0
    """How many inferred or proposed links were left out, as only reviewed ones were wanted."""
    finished: bool = False
    owner: str = SOLE_ANNOTATOR
    remark: str = ""
    """Which of a team's versions this is, and what to know about that."""
    listing_remark: str = ""
    """This says so if the scheme's pairs could not all be listed."""
    is_beside_table: bool = False
    """Whether it has no pairs, because the project's table lacks it and nobody has worked on it."""
    part: Part | None = None
    """Its share of a batch's one file, if it is written to that rather than as TimeML."""
    withheld_spans: int = 0
    """How many machine-made spans were left out, as only reviewed ones were wanted."""

    @property
    def scheme(self) -> Scheme:
        return self.answers.scheme

    @property
    def name(self) -> str:
        return self.document.name

    @property
    def hidden(self) -> int:
        """How many answers only tlinker will read. Under a scheme's own labels, the implied and proposed count too."""
        in_comments = (link for link in self.links.values() if not is_visible_to_other_tools(link))
        return 0 if self.part else sum(link.by_person or self.scheme.has_own_labels for link in in_comments)

    @property
    def unreviewed(self) -> int:
        return sum(not markable.reviewed for markable in self.document.markables.values())

    @property
    def tlinks(self) -> Counter[Origin]:
        """The number of TLINK elements of each origin. They are all that other tools will read as links.

        With a `part`, these are the answers in that.
        """
        if self.part:
            return self.part.written
        return Counter(
            link.origin
            for link in self.links.values()
            if is_visible_to_other_tools(link)
            or link.relation not in MEANINGS  # as a defective TLINK is kept
        )

    def timeml(self) -> bytes:
        content = write_document(self.document, self.links)
        if self.finished == is_marked_finished(self.document.markup):
            return content
        return with_finished_mark(content, self.name, finished=self.finished)

    def cautions(self) -> list[str]:
        """What the user should know before passing the file on."""
        proposed = self.tlinks[Origin.PROPOSED]
        notes = [
            (len(self.remark), self.remark),
            (self.answers.open, f"{count(self.answers.open, 'pair')} of the scheme still open"),
            (self.conflicts, f"it still has {count(self.conflicts, 'conflict')}"),
            (proposed, f"it holds {count(proposed, 'proposed link')} that nobody has reviewed"),
            (self.withheld, f"{count(self.withheld, 'unreviewed link')} left out"),
            (self.withheld_spans, f"{count(self.withheld_spans, 'unreviewed span')} left out"),
            (self.unreviewed, f"{count(self.unreviewed, 'machine-made span')} still unreviewed"),
            (
                self.hidden if self.scheme.tlinks else 0,  # else it is true of every document
                f"other tools will not see {count(self.hidden, 'answer')} that TimeML has no relType for",
            ),
            (
                self.dropped,
                f"{count(self.dropped, 'inferred or proposed link')} that your edits outdated left out",
            ),
        ]
        cautions = [note for number, note in notes if number]
        return [*cautions, self.listing_remark.removesuffix(".")] if self.listing_remark else cautions


def tlinks_in_words(tlinks: Counter[Origin], noun: str = "TLINK") -> str:
    """Say how many TLINKs there are, and who stands behind them.

    >>> tlinks_in_words(Counter({Origin.FILE: 2, Origin.PROPOSED: 1}))
    '3 TLINKs: 2 as imported, 1 proposed and not reviewed'
    """
    kinds = {
        "as imported": tlinks[Origin.FILE],
        "chosen or accepted by a person": tlinks[Origin.PERSON] + tlinks[Origin.ACCEPTED],
        "accepted in bulk": tlinks[Origin.BULK],
        "inferred": tlinks[Origin.INFERRED],
        "proposed and not reviewed": tlinks[Origin.PROPOSED],
    }
    parts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items() if number)
    return f"{count(tlinks.total(), noun)}: {parts}" if parts else f"no {noun}s"


def beside_table_remark(names: Sequence[str]) -> str:
    """Say which documents have no answers in the scheme, because they are beside its table of pairs."""
    return (
        f"No pairs are listed for {count(len(names), 'document')} that the scheme's table lacks and nobody has "
        f"worked on: {some_of(names)}."
    )


class UnadjudicatedError(OutputError):
    """Several people have a version of a document, and nobody has decided between them."""

    def __init__(self, name: str, status: TeamStatus) -> None:
        names = " and ".join(assignment.name for assignment in status.begun)
        if status.adjudication:
            problem = "its adjudication is unfinished. Finish it"
        else:
            problem = f"{names} each have a version, and it has not been adjudicated. Adjudicate it"
        super().__init__(f"{name}: {problem}, or export one person's work.")


class ExportOptions(TypedDict, total=False):
    """These options say which links an export holds. Both are off by default."""

    inferred: bool
    """Add the links that follow from the others."""
    reviewed_only: bool
    """Leave out the proposed and inferred links, and the machine-made spans, that no person has confirmed."""


def prepare_exports(
    workspace: Workspace, numbers: Iterable[int], owner: str | None = None, **options: Unpack[ExportOptions]
) -> Iterator[Export]:
    """Do as `try_exports` does, but raise its errors."""
    for export in try_exports(workspace, numbers, owner, **options):
        if isinstance(export, OutputError):
            raise export
        yield export


def try_exports(
    workspace: Workspace,
    numbers: Iterable[int],
    owner: str | None = None,
    *,
    scheme: Scheme | None = None,
    **options: Unpack[ExportOptions],
) -> Iterator[Export | OutputError]:
    """Yield one owner's version of each document: by default the adjudicated one, or else the only one.

    It is in the labels of `scheme`, by default the workspace's.
    """
    numbers = list(numbers)
    own, known = workspace.settings().scheme, team_statuses(workspace.database, numbers)
    for number in numbers:
        status = known.get(number, TeamStatus())
        chosen = status.final if owner is None else owner
        if chosen is None:
            yield UnadjudicatedError(workspace.source(number)[0], status)
            continue
        draft = load_draft(workspace, number, chosen)
        try:
            selected = select_links(draft, own, scheme or own, **options)
        except TooManyLinksError as error:
            yield error
            continue
        yield Export(
            selected.answers.document,
            selected.links,
            selected.answers,
            len(selected.graph.conflicts),
            frozenset(selected.graph.conflicting),
            selected.added,
            selected.outdated,
            selected.withheld,
            draft.finished,
            chosen,
            _remark(status, chosen, owner is None),
            selected.remark,
            selected.is_beside_table,
            withheld_spans=len(draft.document.markables) - len(selected.answers.document.markables),
        )


def _remark(status: TeamStatus, owner: str, is_default: bool) -> str:
    if owner == ADJUDICATION and not status.is_adjudicated:
        return "its adjudication is unfinished"
    if owner == ADJUDICATION and status.is_stale:
        return "the annotators' work has changed since it was adjudicated"
    if is_default and len(status.assignments) > 1 and (theirs := status.of(owner)) and theirs.edited_at:
        return f"this is the work of {theirs.name} alone, as nobody else has begun"
    if not is_default and owner != ADJUDICATION and status.assignments and not status.of(owner):
        return "this version is by someone who is not assigned to it"
    return ""


class FolderExport:
    """A folder export writes every document, or all of one person's, as it is iterated.

    It never writes over a file from which a document was imported. It raises an OutputError if a file that the
    documents share cannot be written.
    """

    def __init__(
        self,
        workspace: Workspace,
        folder: Path,
        owner: str | None = None,
        *,
        to: OutputFormat = OutputFormat.TIMEML,
        scheme: Scheme | None = None,
        split: Split | None = None,
        **options: Unpack[ExportOptions],
    ) -> None:
        self._workspace = workspace
        scheme, self._sources = scheme or workspace.settings().scheme, workspace.locations()
        listings, writer = workspace.listings(owner=owner or SOLE_ANNOTATOR), writer_for(to, scheme)
        if writer:
            place = _place_in_table(scheme)
            listings = sorted(listings, key=lambda listing: place(listing.name))
        numbers = [listing.id for listing in listings]
        self._exports = try_exports(workspace, numbers, owner, scheme=scheme, **options)
        self.output = Output(folder, writer, (listing.name for listing in listings), split, self._refusal)

    def __iter__(self) -> Iterator[Export | OutputError]:
        with self.output:
            for export in self._exports:
                yield _put(self.output, export) if isinstance(export, Export) else export
            self.output.finish()

    def originals(self) -> Iterator[Path | OutputError]:
        """Write the files of other formats that were imported, under `originals`, and yield each one's path."""
        for name, content in original_files(self._workspace, self._workspace.converted()):
            path = self.output.folder / "originals" / name
            if not (error := self._refusal(path)):
                write_atomically(path, content)
            yield error or path

    def _refusal(self, path: Path) -> OutputError | None:
        if as_unicode(path.resolve()) in self._sources and path.exists():
            return OutputError(
                f"{path}: this file was imported, so it is not overwritten. Choose another folder."
            )
        return None


def _put(output: Output, export: Export) -> Export | OutputError:
    if isinstance(target := output.place(export.name), OutputError):
        return target
    if output.writer and not export.part:
        export = replace(export, part=output.writer.write(export.answers))
    return output.put(export.name, target, export.part or export.timeml()) or export


def _place_in_table(scheme: Scheme) -> Callable[[str], int]:
    """In one file, documents come in the order of the project's table of pairs. Those that it lacks come last."""
    places = {story: place for place, story in enumerate(scheme.pairs.table)}
    return lambda name: places.get(story_name(name), len(places))


def with_parts(exports: Sequence[Export], writer: Writer) -> list[Export]:
    """Give each of some exports under one scheme its `part`, and put them in the order in which they are written."""
    place = _place_in_table(exports[0].scheme)
    ordered = sorted(exports, key=lambda export: place(export.name))
    return [replace(export, part=writer.write(export.answers)) for export in ordered]


def as_files(
    exports: Sequence[Export], writer: Writer | None = None, split: Split | None = None
) -> dict[str, bytes]:
    """Return what a `FolderExport` would write, by relative path."""
    with Download(writer, (export.name for export in exports), split) as download:
        for export in exports:
            _put(download, export)
        download.finish()
    return download.files


def as_zip(exports: Sequence[Export], writer: Writer | None = None, split: Split | None = None) -> bytes:
    return zipped(as_files(exports, writer, split))


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def link_rows(export: Export) -> Iterator[Sequence[str]]:
    """A row of `CSV_COLUMNS` for each link and each other answer."""
    mentions = export.document.mentions
    for key, link in export.links.items():
        source, target = (mentions[end].text if end in mentions else "" for end in (link.source, link.target))
        confidence = "" if link.confidence is None else f"{link.confidence:.2f}"
        ends = link.source, source, _relation(export.scheme, link.relation), link.target, target
        conflicting = "yes" if key in export.conflicting else "no"
        yield export.name, link.id or "", *ends, link.origin, link.model or "", confidence, conflicting


def _relation(scheme: Scheme, label: str) -> str:
    """Another scheme's label can have the name of one of this scheme's, and another meaning."""
    is_foreign = label not in scheme.by_label and (scheme.has_own_labels or label_name(label) != label)
    return (
        f"{label_name(label)} (another scheme's)"
        if is_foreign and scheme.label_named(label_name(label))
        else scheme.name_of(label)
    )
