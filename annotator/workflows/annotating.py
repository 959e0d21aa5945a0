"""Adding a model's proposals to files in batch: links, and for plain text its events and times first."""

from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from annotator.errors import InputError, OutputError
from annotator.formats.inputs import UNDATED, Dating, Tagging, find_inputs
from annotator.formats.names import story_name
from annotator.formats.output.choice import OutputFormat
from annotator.formats.output.parts import Part
from annotator.formats.output.splits import Split
from annotator.formats.sources import Found, SourceFile, find_files
from annotator.formats.standoff.naming import Naming
from annotator.formats.standoff.report import Tally
from annotator.formats.timeml.plain import missing_kinds
from annotator.formats.timeml.writer import is_visible_to_other_tools, write_document
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.nlp.install import locate_pipeline
from annotator.nlp.tokens import Sentence
from annotator.proposals.decoding import Proposal
from annotator.proposals.labelling import label_listed_pairs
from annotator.proposals.listing import PairList
from annotator.proposals.prediction import predict
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.timeml.answers import arrange_answers
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import UNLABELLED
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count
from annotator.workflows.batches import Batch, Placed
from annotator.workflows.output_paths import Output, writer_for
from annotator.workflows.parallel import in_order
from annotator.workflows.tagging import as_one_batch, confined_to, kinds_to_find, tag_document

# About as much text as a worker could annotate in the time that it takes to load its models.
_BYTES_WORTH_A_WORKER = 75_000
BATCH_SCHEME = Scheme(dates=True)
"""Without a workspace, proposals agree with the values of the time expressions, as they do in a new one."""


@dataclass(frozen=True, slots=True)
class Annotated:
    """The report on one file that has been annotated."""

    path: str
    target: Path
    proposed: int
    unlabelled: int
    """With given pairs, this counts those that the model could not label."""
    conflicts: int
    """These are counted among the file's own links and, if they count, its dates."""
    tagged: Counter[Kind] | None = None
    """What the tagger found, if it was used."""
    undated: bool = False
    """Whether it was tagged without a date, so that its relative times are unresolved."""
    notes: tuple[str, ...] = ()
    unsought: tuple[Kind, ...] = ()
    """The kinds of mention that it lacks, and that `Tagging.ALL_MISSING` would look for."""
    inferred: int = 0
    """How many listed pairs were answered by what the file's own links imply."""
    in_comments: int = 0
    """How many of the new links are in a TimeML file's comments, as their labels are no relTypes."""
    part: Part | None = None
    """Its share of the batch's one file, in a format that has one."""
    name: str = ""
    """Its relative path in the batch."""

    @property
    def story(self) -> str:
        """The name by which a table of pairs knows it."""
        return story_name(self.name)


_Result = tuple[Annotated, bytes | Part] | InputError | OutputError


def propose_links(
    graph: TemporalGraph, estimator: Estimator, analysis: Analysis | None = None
) -> list[Proposal]:
    """New proposals, in text order, for the pairs that have no link of any kind."""
    document = graph.document
    proposals = predict(estimator, analysis or Analysis(document), graph.scheme).propose(graph).proposals
    fresh = (proposal for proposal in proposals if proposal.link.pair not in graph.by_pair)
    return sorted(fresh, key=lambda proposal: reading_order(document, proposal.link))


def reading_order(document: Document, link: Link) -> list[int]:
    """Sorts links by the point at which a reader has met both ends."""
    return sorted(map(document.positions.__getitem__, link.pair), reverse=True)


def label_given_pairs(
    graph: TemporalGraph, estimator: Estimator, analysis: Analysis | None = None
) -> dict[str, Link]:
    """A proposal, by key, in place of each TLINK whose relType is NONE."""
    document = graph.document
    blanks = {
        key: link
        for key, link in graph.links.items()
        if link.relation == UNLABELLED and document.is_sound(link)
    }
    asked = [link.pair for link in blanks.values()]
    prediction = predict(estimator, analysis or Analysis(document), graph.scheme, asked, choose=False)
    labelled = {proposal.link.pair: proposal.link for proposal in prediction.propose(graph).proposals}
    return {
        key: replace(labelled[link.pair].seen_from(link.source), id=link.id)
        for key, link in blanks.items()
        if link.pair in labelled
    }


def complete_links(
    graph: TemporalGraph, estimator: Estimator, analysis: Analysis | None = None
) -> tuple[dict[str, Link], PairList | None]:
    """Return the document's links with the model's, and the pairs if the scheme lists them. Each then has a label."""
    document, analysis = graph.document, analysis or Analysis(graph.document)
    if graph.scheme.pairs.lists:
        labelling = label_listed_pairs(graph, predict(estimator, analysis, graph.scheme))
        return labelling.links, labelling.listed
    proposals = [proposal.link for proposal in propose_links(graph, estimator, analysis)]
    return with_proposals(document, proposals), None


def with_proposals(document: Document, proposals: Sequence[Link]) -> dict[str, Link]:
    return {**document.links, **{f"new {at}": link for at, link in enumerate(proposals)}}


@dataclass(frozen=True, slots=True)
class Annotator:
    """An annotator adds proposals to each document. It names its model, so that any process can load it."""

    model: str = DEFAULT_MODEL
    given_pairs: bool = False
    scheme: Scheme = BATCH_SCHEME
    dating: Dating = UNDATED
    tagging: Tagging = Tagging.RAW_TEXT
    to: OutputFormat = OutputFormat.TIMEML

    def batch(
        self, paths: Sequence[Path], folder: Path, split: Split | None = None, naming: Naming | None = None
    ) -> Batch:
        def find(naming: Naming) -> Iterator[Found]:
            if self.given_pairs:
                return find_files(paths, naming=naming)
            return as_one_batch(find_inputs(paths, self.dating, naming=naming))

        return Batch(
            find, Tally(naming or Naming(self.scheme)), folder, writer_for(self.to, self.scheme), split
        )

    def run(
        self, batch: Batch, jobs: int | None = None
    ) -> Generator[Annotated | InputError | OutputError, None, None]:
        """Write each copy, and report on it in the order of the inputs. By default, all cores may be used.

        Raises:
            OutputError: the file that all the documents share cannot be written.
        """
        workers = min(batch.bytes // _BYTES_WORTH_A_WORKER, batch.total)
        if workers > 1:
            from joblib import cpu_count

            workers = min(workers, jobs or cpu_count())
            locate_pipeline()  # so that it is fetched once, and not by every worker
        with closing(in_order(self._attempt, batch, workers, _lost)) as results, batch.output as output:
            yield from (_written(output, result) for result in results)
            output.finish()

    def _attempt(self, placed: Placed) -> _Result:
        if not isinstance(placed, tuple):
            return placed
        try:
            with confined_to(placed[0].path):
                return self._annotate(*placed)
        except InputError as error:
            return error.kept()

    def _annotate(self, source: SourceFile, target: Path) -> tuple[Annotated, bytes | Part]:
        document, estimator = source.read(self.scheme), load_estimator(self.model)
        parsed: list[Sentence] = []
        tagging = Tagging.NOTHING if self.given_pairs else self.tagging
        if kinds := kinds_to_find(source, document, tagging):
            document, parsed = tag_document(document, self.model, self.dating.date, kinds)
        graph = TemporalGraph(document, self.scheme)
        if self.given_pairs:
            links, listed = {**document.links, **label_given_pairs(graph, estimator)}, None
        else:
            links, listed = complete_links(graph, estimator, Analysis(document, parsed))
        new = [link for key, link in links.items() if link != document.links.get(key)]
        unlabelled = sum(link.relation == UNLABELLED for link in links.values()) if self.given_pairs else 0
        found = (
            Counter(span.kind for span in document.markables.values() if not span.reviewed) if kinds else None
        )
        undated = bool(kinds) and document.creation_time is None
        unsought = missing_kinds(document) if tagging is Tagging.RAW_TEXT and not kinds else ()
        report = Annotated(
            source.path,
            target,
            sum(link.origin is Origin.PROPOSED for link in new),
            unlabelled,
            len(graph.conflicts),
            found,
            undated,
            (*source.notes, *_notes(document, links, listed)),
            unsought,
            inferred=sum(link.origin is Origin.INFERRED for link in new),
            name=source.name,
        )
        if writer := writer_for(self.to, self.scheme):
            part = writer.write(
                arrange_answers(document, self.scheme, links, listed.pairs if listed else None)
            )
            return replace(report, part=part), part
        in_comments = sum(not is_visible_to_other_tools(link) for link in new)
        return replace(report, in_comments=in_comments), write_document(document, links)


def _notes(document: Document, links: Mapping[str, Link], listed: PairList | None) -> Iterator[str]:
    if listed and listed.remark:
        yield listed.remark
    if gone := len(document.links.keys() - links.keys()):
        yield f"{count(gone, 'proposed or inferred link')} of an earlier run gave way to the scheme's answers."


def _written(output: Output, result: _Result) -> Annotated | InputError | OutputError:
    if not isinstance(result, tuple):
        return result
    report, content = result
    return output.put(report.name, report.target, content) or report


def _lost(placed: Placed) -> _Result:
    problem = (
        "the process that was annotating it died, perhaps for lack of memory. Split it, or lower --jobs."
    )
    return InputError(placed[0].path, problem) if isinstance(placed, tuple) else placed
