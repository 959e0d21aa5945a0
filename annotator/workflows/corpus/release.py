"""A release: the corpus in the chosen formats, with its scheme, its guidelines and a data statement, in one archive."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from annotator.corpus.counting import Counts, Statistics
from annotator.correction.drafts import load_draft
from annotator.editing.effort import Fate, fates_of_proposals
from annotator.errors import OutputError, TlinkerError
from annotator.formats.names import safe_name
from annotator.formats.output.choice import OutputFormat
from annotator.formats.output.parts import Tally
from annotator.formats.output.splits import Split
from annotator.formats.scheme_bundles import write_bundle
from annotator.timeml.links import Origin
from annotator.timeml.wording import count
from annotator.workflows.corpus.reading import counts_of, graph_of
from annotator.workflows.corpus.statement import Statement
from annotator.workflows.corpus.stored import StoredCorpus, Version
from annotator.workflows.corpus.tables import labels_by_person, statistics_tables
from annotator.workflows.exporting import Export, UnadjudicatedError, as_files, with_parts
from annotator.workflows.output_paths import writer_for
from annotator.workflows.results import Table
from annotator.workspace.assignments import team_statuses
from annotator.workspace.records import ADJUDICATION

STATEMENT = "DATA-STATEMENT.md"


@dataclass(frozen=True, slots=True)
class ReleaseOptions:
    """These options say what a release holds."""

    formats: Sequence[OutputFormat] = (OutputFormat.TIMEML,)
    finished_only: bool = False
    reviewed_only: bool = False
    split: Split | None = None


@dataclass
class Release:
    """A release is filled by `gather`, and then written by `files`."""

    corpus: StoredCorpus
    options: ReleaseOptions
    exports: list[Export] = field(default_factory=list)
    unfinished: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _counts: list[Counts] = field(default_factory=list)
    _by_person: dict[str, list[Counts]] = field(default_factory=lambda: defaultdict(list))
    _fates: Counter[tuple[str, Fate]] = field(default_factory=Counter)

    def gather(self, exports: Iterable[tuple[tuple[int, str], Export | TlinkerError]]) -> Iterator[int]:
        """Take each document's number and name with its export, or the reason why it has none. Yield the count."""
        annotated: dict[int, list[Version]] = defaultdict(list)
        statuses = team_statuses(self.corpus.workspace.database)
        for version in self.corpus.versions:
            annotated[version.number] += [version] if version.author else []
        for done, ((number, name), export) in enumerate(exports, 1):
            if isinstance(export, UnadjudicatedError):
                self.unfinished["Left out, because their versions have not been adjudicated"].append(name)
            elif not isinstance(export, Export):
                self.unfinished[
                    "Left out, because whoever made this release is still annotating them"
                ].append(name)
            elif self.options.finished_only and not export.finished:
                self.unfinished["Left out, because they are not finished"].append(name)
            else:
                self._include(number, export, annotated[number])
                if export.owner == ADJUDICATION and statuses[number].is_stale:
                    self.unfinished["Changed by an annotator since they were adjudicated"].append(name)
            yield done

    def _include(self, number: int, export: Export, annotated: Sequence[Version]) -> None:
        workspace, scheme = self.corpus.workspace, self.corpus.scheme
        self.exports.append(export)
        self._counts.append(
            counts_of(graph_of(export.document, export.links, scheme), finished=export.finished)
        )
        for owner in [version.owner for version in annotated] or [export.owner]:
            draft = load_draft(workspace, number, owner)
            self._fates += fates_of_proposals(draft)
            if annotated:
                graph = graph_of(draft.document, draft.links, scheme)
                self._by_person[owner].append(counts_of(graph, finished=draft.finished))
        shortcomings = {
            "Not finished": not export.finished,
            "With conflicts": export.conflicts,
            "With pairs of the scheme still open": export.answers.open,
            "With pairs that could not be listed": export.listing_remark,
            "With proposed links that nobody has reviewed": any(
                link.origin is Origin.PROPOSED for link in export.links.values()
            ),
            "With machine-made spans that nobody has reviewed": export.unreviewed,
        }
        for shortcoming in filter(shortcomings.get, shortcomings):
            self.unfinished[shortcoming].append(export.name)

    def files(self, aliases: Mapping[str, str], agreement: Sequence[Table]) -> dict[str, bytes]:
        """Return every file by its path. `aliases` gives, by id, what each person is called in public.

        Raises:
            OutputError: no document is left to release.
        """
        if not self.exports:
            reasons = "".join(f" {why}: {len(names):,}." for why, names in self.unfinished.items())
            raise OutputError(f"There is no document to release.{reasons}")
        scheme, statistics = self.corpus.scheme, Statistics.of(self._counts)
        files, contents = dict[str, bytes](), dict[str, str]()
        for to in dict.fromkeys(self.options.formats):
            written, contents[f"{to}/"] = self._in_format(to)
            files |= {f"{to}/{name}": content for name, content in written.items()}
        bundle = write_bundle(scheme)
        for name, content in filter(None, (bundle.definition, bundle.guidelines, bundle.table)):
            files[f"scheme/{safe_name(name)}"] = content
        contents |= {"scheme/": "The scheme, as tlinker reads it.", "statistics.json": "The figures below."}
        tables = statistics_tables(statistics, dates=scheme.dates)
        people = {
            alias: Statistics.of(self._by_person[key])
            for key, alias in aliases.items()
            if key in self._by_person
        }
        tables += [labels_by_person(people)] if people else []
        statement = Statement(
            scheme, contents, self._selection(), tables, agreement, self._fates, self.unfinished
        )
        figures = json.dumps(statistics.to_json(), indent=2, ensure_ascii=False)
        return {STATEMENT: statement.as_markdown().encode(), "statistics.json": figures.encode(), **files}

    def _in_format(self, to: OutputFormat) -> tuple[dict[str, bytes], str]:
        """Return the corpus's files in one format, and say what that format cannot hold."""
        exports, remarks = self.exports, []
        if writer := writer_for(to, exports[0].scheme):
            exports, tally = with_parts(exports, writer), Tally(writer)
            for part in filter(None, (export.part for export in exports)):
                tally.include(part)
            remarks = tally.remarks()
        elif hidden := sum(export.hidden for export in exports):
            remarks = [f"Answers that are not TLINKs are in comments that only tlinker reads: {hidden:,}."]
        holds = " ".join([f"{count(len(exports), 'document')}.", *remarks])
        return as_files(exports, writer, self.options.split), holds

    def _selection(self) -> list[str]:
        adjudicated = sum(export.owner == ADJUDICATION for export in self.exports)
        sentences = [
            f"Of the documents, {adjudicated:,} were adjudicated from several people's work."
        ] * bool(adjudicated)
        if self.options.reviewed_only:
            links, spans = (
                sum(getattr(e, name) for e in self.exports) for name in ("withheld", "withheld_spans")
            )
            sentences.append(
                f"What nobody confirmed is left out: {count(links, 'link')} and {count(spans, 'span')}."
            )
        if split := self.options.split:
            sentences += split.remarks(
                Counter(split.sets_of(export.name for export in self.exports).values())
            )
        return sentences
