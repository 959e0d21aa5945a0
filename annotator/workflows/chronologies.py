"""Writing the chronology of each file in a batch, straight from plain text if need be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from annotator.chronology.building import Chronology
from annotator.chronology.choice import ReportFormat
from annotator.chronology.evidence import Evidence
from annotator.chronology.reports import Report
from annotator.errors import InputError, OutputError
from annotator.formats.output.json_lines import document_id
from annotator.formats.sources import SourceFile
from annotator.formats.standoff.naming import Naming
from annotator.nlp.phrases import phrases_from_neighbours
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.language import foreign_language, foreign_note
from annotator.timeml.links import Origin
from annotator.workflows.annotating import Annotator, complete_links
from annotator.workflows.tagging import confined_to


@dataclass(frozen=True, slots=True)
class Written:
    """This reports on one chronology."""

    path: str
    target: Path
    events: int
    proposed: int
    """This counts the events whose place rests on a proposal."""
    undated: bool
    notes: tuple[str, ...]


class Chronologies:
    """This is a batch of chronologies. Without `propose`, each rests on its file's asserted links alone."""

    def __init__(
        self,
        annotator: Annotator,
        paths: Sequence[Path],
        folder: Path,
        naming: Naming,
        to: ReportFormat,
        *,
        propose: bool = True,
    ) -> None:
        self._annotator, self._to, self._propose = annotator, to, propose
        self.batch = annotator.batch(paths, folder, naming=naming, rename=self._file_name)

    def _file_name(self, name: str) -> str:
        stem = document_id(name).removesuffix(".tml")
        return str(PurePosixPath(name).with_name(f"{stem}.{self._to}"))

    def __iter__(self) -> Iterator[Written | InputError | OutputError]:
        for placed in self.batch:
            if not isinstance(placed, tuple):
                yield placed
                continue
            try:
                with confined_to(placed[0].path):
                    written, content = self._make(*placed)
                yield self.batch.output.put(placed[0].name, written.target, content) or written
            except InputError as error:
                yield error.kept()

    def _make(self, source: SourceFile, target: Path) -> tuple[Written, bytes]:
        annotator = self._annotator
        document, parsed, kinds, language, may_link = annotator.prepare(source)
        graph = TemporalGraph(document, annotator.scheme)
        is_parsed = annotator.any_language or not foreign_language(document)
        analysis = Analysis(document, parsed) if is_parsed else None
        links = document.links
        if self._propose and may_link:
            links, _ = complete_links(graph, load_estimator(annotator.model), analysis)
        proposals = [
            link for link in links.values() if link.origin is Origin.PROPOSED and document.is_sound(link)
        ]
        proposals.sort(key=lambda link: -(link.confidence or 0))
        chronology = Chronology(Evidence(graph, proposals if self._propose else ()))
        report = Report(chronology, analysis.phrases() if analysis else phrases_from_neighbours(document))
        entries = [entry for group in report.groups for entry in group.entries]
        written = Written(
            source.path,
            target,
            len(entries),
            sum(entry.proposed for entry in entries),
            bool(kinds) and document.creation_time is None,
            (*source.notes, *([foreign_note(language)] if language and self._propose else [])),
        )
        return written, report.write(self._to)
