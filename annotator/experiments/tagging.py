"""The whole pipeline on held-out documents, from plain text and a date: events, times and then links."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from annotator.experiments.proposers import divide
from annotator.formats.stories import Story
from annotator.formats.timeml.plain import as_timeml
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.writer import write_document
from annotator.learning.shipped import LINEAR
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.relations.examples import Lesson
from annotator.scoring.graphs import micro
from annotator.scoring.spans import ATTRIBUTES, RELAXED, STRICT, SpanTally
from annotator.tagging.registry import SHIPPED
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.annotating import propose_links, with_proposals
from annotator.workflows.results import Cell, Table, percentage
from annotator.workflows.scoring import DocumentScore, score_document
from annotator.workflows.tagging import tag_document
from annotator.workflows.training import Recipe, extra_links

_TARGETS = {"event extent": 89.0, "time extent, relaxed": 90.0, "time value": 78.0}
_TEMPEVAL_3 = {
    "event extent": 81.05,
    "time extent, relaxed": 90.32,
    "time value": 77.61,
    "temporal awareness, in file order": 30.98,
}


def tagging_tables(analyses: Sequence[Analysis], links: Path, recipe: Recipe) -> Iterator[Table]:
    """The shipped link models have seen the development documents, so others are trained here.

    They are paired with the linear tagger and the frozen encoder's, which have not seen them.
    """
    tables = extra_links(links)
    train, held = divide([Lesson(analysis, tables) for analysis in analyses], links / "tbaq-dev.txt")
    golds = [lesson.analysis.document for lesson in held]
    columns = {
        name: span_measures(
            [score_document(gold, from_plain_text(gold, str(SHIPPED / name), model)) for gold in golds]
        )
        for name, model in recipe.train(train).items()
    }
    rows: list[list[Cell]] = []
    for name in columns[LINEAR]:
        ours = (percentage(column[name]) for column in columns.values())
        rows.append([name, *ours, _TARGETS.get(name), _TEMPEVAL_3.get(name)])
    yield Table(
        "tagging",
        "F1 from plain text, on the development documents",
        ["measure", *columns, "target", "TempEval-3's best"],
        rows,
        f"The shipped taggers and a link model trained on {len(train)} documents, scored on {len(held)}. "
        "TempEval-3's entries were scored on other and newer documents, so its figures are not directly comparable.",
    )


def from_plain_text(gold: Document, name: str, model: Estimator) -> Document:
    """The file that `annotate` would write, given only the story's words and its day."""
    story = Story(gold.text[slice(*gold.body)], date=day_of(gold))
    tagged, parsed = tag_document(read_document(as_timeml(story), gold.name), name)
    proposals = propose_links(TemporalGraph(tagged, LINKS_ONLY), model, Analysis(tagged, parsed))
    links = with_proposals(tagged, [proposal.link for proposal in proposals])
    return read_document(write_document(tagged, links), gold.name)


def span_measures(scores: Sequence[DocumentScore]) -> Mapping[str, float]:
    events, times = (
        sum((score.spans[kind] for score in scores), SpanTally()) for kind in (Kind.EVENT, Kind.TIME)
    )
    return {
        "event extent": events.score(STRICT).f1,
        **{f"event {name}": events.score(name).f1 for name in ATTRIBUTES[Kind.EVENT]},
        **{f"time extent, {measure}": times.score(measure).f1 for measure in (STRICT, RELAXED)},
        **{f"time {name}": times.score(name).f1 for name in ATTRIBUTES[Kind.TIME]},
        "temporal awareness": micro(score.awareness for score in scores).f1,
        "temporal awareness, in file order": micro(score.in_file_order for score in scores).f1,
    }
