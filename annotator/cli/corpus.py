"""`tlinker search` and `tlinker stats`, on files or on a workspace."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.options import (
    Dates,
    DuringAsInclusion,
    Json,
    NameMap,
    SchemeName,
    WorkspaceFolder,
    chosen_scheme,
    naming,
)
from annotator.cli.output import Failures, print_json, print_table, tell, tell_conversions, with_progress
from annotator.errors import InputError
from annotator.formats.output.json_lines import document_id
from annotator.formats.sources import find_tallied, read_all
from annotator.formats.standoff.report import Tally
from annotator.formats.timeml.finished import is_marked_finished
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Origin
from annotator.timeml.scheme import Scheme
from annotator.timeml.subordination import OTHER_TYPES
from annotator.timeml.wording import count, some_of

if TYPE_CHECKING:
    from annotator.corpus.hits import Hit
    from annotator.corpus.queries import Query
    from annotator.workflows.corpus.stored import StoredCorpus


class _Kind(StrEnum):
    EVENT = "event"
    TIME = "time"
    DATE = "date"
    SIGNAL = "signal"


_Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        help="Files, folders, or .zip or .tar.gz archives. Without any, the workspace.", readable=False
    ),
]
_Person = Annotated[
    str | None,
    typer.Option("--annotator", metavar="NAME", help="In a team's workspace, only this person's work."),
]
_PANEL, _OTHER_PANEL = "The span, or one end of the link", "The link's other end"


def _about(panel: str, words: str, metavar: str | None = None) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(help=words, metavar=metavar, rich_help_panel=panel)
    return option


def search(
    paths: _Paths = None,
    relation: Annotated[
        str, typer.Option(metavar="R", help="A relation. B AFTER A is found as A BEFORE B, and is shown so.")
    ] = "",
    as_written: Annotated[
        bool,
        typer.Option("--as-written", help="Match links only in the direction in which they are written."),
    ] = False,
    spans: Annotated[
        bool, typer.Option("--spans", help="Find events, times and signals, and not links.")
    ] = False,
    word: Annotated[str, _about(_PANEL, "Words that it has. Quotation marks make a phrase.")] = "",
    lemma: Annotated[str, _about(_PANEL, "An English word in any of its forms.")] = "",
    kind: Annotated[_Kind | None, _about(_PANEL, "Its kind. `date` is the document's date.")] = None,
    attribute: Annotated[list[str] | None, _about(_PANEL, "Like class=REPORTING.", "NAME=VALUE")] = None,
    other_word: Annotated[str, _about(_OTHER_PANEL, "As --word.")] = "",
    other_lemma: Annotated[str, _about(_OTHER_PANEL, "As --lemma.")] = "",
    other_kind: Annotated[_Kind | None, _about(_OTHER_PANEL, "As --kind.")] = None,
    other_attribute: Annotated[
        list[str] | None, _about(_OTHER_PANEL, "As --attribute.", "NAME=VALUE")
    ] = None,
    signal: Annotated[str, typer.Option(help="The words of the link's signal.")] = "",
    origin: Annotated[Origin | None, typer.Option(help="Who made it.")] = None,
    in_conflict: Annotated[bool, typer.Option("--in-conflict", help="Only what is in a conflict.")] = False,
    text: Annotated[
        str, typer.Option(help="Only in documents that have these words or quoted phrases.")
    ] = "",
    annotator: _Person = None,
    json: Json = False,
    workspace: WorkspaceFolder = None,
    scheme: SchemeName = None,
    dates: Dates = False,
    during_as_inclusion: DuringAsInclusion = False,
    names: NameMap = None,
) -> None:
    """Find links, or spans, in files or in a workspace, and show each in its sentences."""
    from annotator.corpus.queries import End, Query

    source = End(word, lemma, kind or "", tuple(attribute or ()))
    target = End(other_word, other_lemma, other_kind or "", tuple(other_attribute or ()))
    if spans and (relation or signal or as_written or target != End()):
        raise typer.BadParameter("a span has no relation, signal or other end.", param_hint="--spans")
    query = Query(spans, relation, as_written, source, target, signal, origin or "", in_conflict, text)
    failures, records, documents, total = Failures(), [], set(), 0
    if paths:
        rules = _scheme_for_files(scheme, dates, during_as_inclusion, annotator)
        hits = _hits_in_files(query, _graphs(paths, rules, names, failures))
    else:
        corpus = _stored(workspace, annotator, bool(scheme or dates or during_as_inclusion or names))
        described = corpus.read_hits(corpus.search(query).found())
        rules, hits = corpus.scheme, ((at.version.name, at.version.whose, hit) for at, hit in described)
    for path, whose, hit in hits:
        total += 1
        documents.add(path)
        if json:
            place = {"document": document_id(hit.document.name), "path": path}
            records.append(place | ({"annotator": whose} if whose else {}) | hit.to_json())
        else:
            print(f"{path}{f' ({whose})' * bool(whose)}: {_in_words(hit)}")
    known = relation.strip().upper() in (*MEANINGS, *OTHER_TYPES) or rules.label_named(relation)
    if relation and not (total or known):
        offered = ", ".join(choice.name for choice in rules.choices)
        failures.add(
            [InputError("--relation", f"no link has {relation}, and the scheme's relations are {offered}.")]
        )
    if json:
        print_json({"hits": records, "errors": list(map(str, failures.errors))})
    else:
        print(f"{count(total, 'span' if spans else 'link')} in {count(len(documents), 'document')}.")
    failures.exit_if_any()


def stats(
    paths: _Paths = None,
    annotator: _Person = None,
    json: Json = False,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Also write each table here, as CSV and as a plot."),
    ] = None,
    workspace: WorkspaceFolder = None,
    scheme: SchemeName = None,
    dates: Dates = False,
    during_as_inclusion: DuringAsInclusion = False,
    names: NameMap = None,
) -> None:
    """Count the documents, words, spans, links and conflicts of files or of a workspace.

    In a team's workspace, each document counts once, in the version that `export` would write.
    """
    from annotator.corpus.counting import Statistics
    from annotator.workflows.corpus.reading import counts_of
    from annotator.workflows.corpus.tables import labels_by_person, statistics_tables
    from annotator.workflows.results import write_csv, write_plot

    failures, people, waiting = Failures(), dict[str, Statistics](), list[str]()
    if paths:
        rules = _scheme_for_files(scheme, dates, during_as_inclusion, annotator)
        graphs = (graph for _, graph in _graphs(paths, rules, names, failures))
        statistics = Statistics.of(
            counts_of(g, finished=is_marked_finished(g.document.markup)) for g in graphs
        )
    else:
        corpus = _stored(workspace, annotator, bool(scheme or dates or during_as_inclusion or names))
        counted, waiting = (corpus, waiting) if annotator else corpus.counted()
        rules, (statistics, people) = corpus.scheme, corpus.statistics(counted)
    tables = statistics_tables(statistics, dates=rules.dates) + ([labels_by_person(people)] if people else [])
    if waiting:
        tell(
            f"Left out until they are adjudicated: {some_of(waiting)}. --annotator counts one person's work."
        )
    for table in tables:
        if out:
            write_csv(table, out)
            write_plot(table, out)
        if not json:
            print_table(table)
    if json:
        team = {"annotators": {name: own.to_json() for name, own in people.items()}, "left_out": waiting}
        print_json(
            statistics.to_json() | (team if people else {}) | {"errors": list(map(str, failures.errors))}
        )
    failures.exit_if_any()


def _scheme_for_files(
    name: str | None, dates: bool, during_as_inclusion: bool, annotator: str | None
) -> Scheme:
    if annotator:
        raise typer.BadParameter(
            "files have no annotators. Give no paths, to use the workspace.", param_hint="--annotator"
        )
    return chosen_scheme(name, dates=dates, during_as_inclusion=during_as_inclusion)


def _graphs(
    paths: list[Path], scheme: Scheme, names: list[str] | None, failures: Failures
) -> Iterator[tuple[str, TemporalGraph]]:
    conversions = Tally(naming(scheme, names))
    for source, document in failures.sift(
        with_progress(read_all(find_tallied(paths, conversions), scheme), "Reading")
    ):
        yield source.path, TemporalGraph(document, scheme)
    tell_conversions(conversions)


def _hits_in_files(
    query: "Query", graphs: Iterator[tuple[str, TemporalGraph]]
) -> Iterator[tuple[str, str, "Hit"]]:
    from annotator.nlp.inflection import forms_of
    from annotator.workflows.corpus.reading import hits_in

    matcher = query.matcher(forms_of)
    for path, graph in graphs:
        if query.allows_text(graph.document.name, graph.document.text):
            yield from ((path, "", hit) for hit in hits_in(graph, matcher))


def _stored(workspace: Path | None, annotator: str | None, has_flags_for_files: bool) -> "StoredCorpus":
    from annotator.cli.team import open_as_lead
    from annotator.workspace.people import People

    if has_flags_for_files:
        raise typer.BadParameter(
            "--scheme, --dates, --during-as-inclusion and --map are for files. A workspace is read as its settings say."
        )
    corpus = open_as_lead(workspace).corpus()
    if not corpus.versions:
        tell(f"{corpus.workspace.place} has no documents. Give some paths, or name another with --workspace.")
    if annotator:
        corpus = corpus.by(People(corpus.workspace.database).named(annotator).id)
    due, steps = corpus.refresh()
    for _ in with_progress(steps, "Indexing", due) if due else ():
        pass
    return corpus


def _in_words(hit: "Hit") -> str:
    ends = [f"“{hit.words(end)}” ({end})" for end in (hit.source, hit.target) if end]
    sentences = "".join(f"[{piece.words}]" if piece.role else piece.words for piece in hit.pieces())
    return f"{f' {hit.relation} '.join(ends)}\n    {sentences}"
