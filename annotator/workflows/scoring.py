"""Scoring one set of TimeML files against another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from annotator.algebra.algebras import ALLEN, TEMPEVAL
from annotator.algebra.relations import Constraint, Relation, converse, describe
from annotator.errors import InputError
from annotator.formats.link_tables import TableWarning
from annotator.formats.names import story_name
from annotator.formats.sources import SourceFile, find_tallied, read_all
from annotator.formats.standoff import report
from annotator.scoring.alignment import align
from annotator.scoring.graphs import (
    ScoredGraph,
    Tally,
    awareness_by_relation,
    awareness_in_file_order,
    macro,
    micro,
    strict_and_relaxed,
)
from annotator.scoring.spans import SpanTally, score_spans, summarise_spans
from annotator.timeml.document import Document
from annotator.timeml.labels import MEANINGS, inverse
from annotator.timeml.links import Link
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import LINKS_ONLY, Scheme
from annotator.timeml.wording import count, some_of

MEASURES = ("strict", "relaxed")


@dataclass(frozen=True, slots=True)
class DocumentScore:
    name: str
    by_relation: Mapping[Relation, Tally]
    in_file_order: Tally
    saturated: Mapping[tuple[str, str], Tally]
    """By the name of the algebra and of the measure."""
    gold_consistent: bool
    system_consistent: bool
    missing: bool
    """Whether the system has no such document, which then counts against its recall."""
    spans: Mapping[Kind, SpanTally] = field(default_factory=dict)

    @property
    def awareness(self) -> Tally:
        return sum(self.by_relation.values(), Tally())


def sound_links(
    document: Document, links: Iterable[Link] | None = None, ids: Mapping[str, str] | None = None
) -> list[Link]:
    """The links, by default all the file's, proposed ones too. `ids` renames their ends."""

    def rename(end: str) -> str:
        return end if ids is None else ids.get(end, f"unmatched {end}")

    sound = filter(document.is_sound, document.links.values() if links is None else links)
    return [replace(link, source=rename(link.source), target=rename(link.target)) for link in sound]


def graph_of(links: Iterable[Link], meanings: Mapping[str, Relation] = MEANINGS) -> ScoredGraph:
    return ScoredGraph(Constraint(link.source, meanings[link.relation], link.target) for link in links)


def scored_graph(document: Document, links: Iterable[Link] | None = None) -> ScoredGraph:
    return graph_of(sound_links(document, links))


def score_document(gold: Document, system: Document | None) -> DocumentScore:
    found = graph_of(sound_links(system, ids=align(gold, system)) if system else ())
    return score_graphs(
        gold.name, scored_graph(gold), found, score_spans(gold, system), missing=system is None
    )


def score_graphs(
    name: str, expected: ScoredGraph, found: ScoredGraph, spans: Mapping[Kind, SpanTally], *, missing: bool
) -> DocumentScore:
    saturated = {
        (algebra.name, measure): tally
        for algebra in (ALLEN, TEMPEVAL)
        for measure, tally in zip(MEASURES, strict_and_relaxed(expected, found, algebra), strict=True)
    }
    by_relation = awareness_by_relation(expected, found)
    return DocumentScore(
        name,
        by_relation,
        awareness_in_file_order(expected, found),
        saturated,
        not expected.contradicting,
        not found.contradicting,
        missing,
        spans,
    )


class SpareFileError(InputError):
    """Only the second of two folders has this file."""


def unknown_relations(
    path: Path, documents: Sequence[tuple[SourceFile, Document]], scheme: Scheme
) -> Iterator[TableWarning]:
    """Yield a warning if one side has links that cannot count, because the scheme does not know their relTypes."""
    unknown = [
        (source.name, link.relation)
        for source, document in documents
        for link in document.links.values()
        if link.relation and link.relation not in MEANINGS
    ]
    if unknown:
        names, relations = (some_of(list(dict.fromkeys(column))) for column in zip(*unknown, strict=True))
        yield TableWarning(
            str(path),
            None,
            f"left out, for a relType that the scheme {scheme.name} lacks ({relations}): "
            f"{count(len(unknown), 'link')}, in {names}. Correct it, or name its scheme with --scheme.",
        )


def pair_files(
    gold: Path, system: Path, scheme: Scheme, conversions: report.Tally
) -> Iterator[tuple[Document, Document | None] | InputError | TableWarning]:
    """Read both sides, and pair their documents as `pair_documents` does."""
    sides: list[list[tuple[SourceFile, Document]]] = []
    for path in (gold, system):
        found = list(read_all(find_tallied([path], conversions), scheme))
        yield from (result for result in found if isinstance(result, InputError))
        sides.append([result for result in found if not isinstance(result, InputError)])
        yield from unknown_relations(path, sides[-1], scheme)
    yield from pair_documents(gold, system, sides)


def pair_documents(
    gold: Path, system: Path, sides: Sequence[Sequence[tuple[SourceFile, Document]]]
) -> Iterator[tuple[Document, Document | None] | SpareFileError]:
    """Each gold document with the system's of the same name, extensions aside, or None if there is none.

    Folders count only where a side has two files of one name. Two single files are paired whatever their names.
    """
    if [len(side) for side in sides] == [1, 1] and gold.is_file() and system.is_file():
        yield sides[0][0][1], sides[1][0][1]
        return
    repeated = {
        name
        for side in sides
        for name, n in Counter(story_name(source.name) for source, _ in side).items()
        if n > 1
    }

    def key(source: SourceFile) -> str:
        name = story_name(source.name)
        return f"{PurePosixPath(source.name).parent}/{name}" if name in repeated else name

    exact = {source.name: (source, document) for source, document in sides[1]}
    matched = {source.name: exact.pop(source.name) for source, _ in sides[0] if source.name in exact}
    waiting = {key(partner[0]): partner for partner in exact.values()}
    for source, document in sides[0]:
        partner = matched.get(source.name) or waiting.pop(key(source), None)
        yield document, partner[1] if partner else None
    for source, _ in waiting.values() if sides[0] else ():
        yield SpareFileError(
            source.path, f"{gold} has no file of this name, so it is not scored. Rename or remove it."
        )


def summarise(scores: Sequence[DocumentScore], scheme: Scheme = LINKS_ONLY) -> dict[str, Any]:
    """Give the scores as JSON. Awareness is micro-averaged; the paper's measures are given both ways.

    Those are in TimeML's algebras, so they are left out if the scheme has its own labels.
    """
    in_algebras = not scheme.has_own_labels

    def measures(algebra: str) -> dict[str, Any]:
        tallies = {measure: [score.saturated[algebra, measure] for score in scores] for measure in MEASURES}
        return {measure: macro(counted).to_json() for measure, counted in tallies.items()} | {
            f"{measure}_micro": micro(counted).to_json() for measure, counted in tallies.items()
        }

    by_relation: dict[Relation, Tally] = defaultdict(Tally)
    for relation, tally in (item for score in scores for item in score.by_relation.items()):
        by_relation[relation] += tally
    return {
        "awareness": micro(score.awareness for score in scores).to_json(),
        "awareness_in_file_order": micro(score.in_file_order for score in scores).to_json(),
        **({**measures(ALLEN.name), "tempeval": measures(TEMPEVAL.name)} if in_algebras else {}),
        "relations": {
            _relation_name(relation, scheme): tally.score.to_json()
            | {"gold": tally.gold, "system": tally.system}
            for relation, tally in sorted(by_relation.items(), key=lambda item: -item[1].gold)
        },
        **summarise_spans([score.spans for score in scores]),
        "documents": [
            {
                "name": score.name,
                "awareness": score.awareness.score.to_json(),
                **{
                    measure: score.saturated[ALLEN.name, measure].score.to_json()
                    for measure in MEASURES
                    if in_algebras
                },
                "gold_consistent": score.gold_consistent,
                "system_consistent": score.system_consistent,
                "missing": score.missing,
            }
            for score in scores
        ],
    }


def _relation_name(relation: Relation, scheme: Scheme) -> str:
    own = scheme.algebra.classes if scheme.has_own_labels else {}
    labels = (label for label in (*own, *MEANINGS) if scheme.meanings[label] == relation)
    if (label := next(labels, None)) is None:
        return describe(relation)
    name = scheme.name_of(label)
    return name if converse(relation) == relation else f"{name} / {scheme.name_of(inverse(label))}"
