"""Scoring by the measure that is customary for a scheme."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from annotator.scoring.naming import is_plain, reported_name
from annotator.scoring.pair_labels import LabelScore, customary_tally, score_pair_labels, summarise_labels
from annotator.scoring.spans import SpanTally, score_spans, summarise_spans
from annotator.timeml.labels import UNLABELLED
from annotator.timeml.links import Link
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import Measure, Scheme
from annotator.timeml.wording import count, some_of
from annotator.workflows.score_inputs import Story
from annotator.workflows.scoring import DocumentScore, graph_of, score_graphs, summarise

_SIDES = "reference", "system"


@dataclass(frozen=True, slots=True)
class StoryScore:
    """A story's score holds either its labels' counts or its graphs', as the scheme's measure needs."""

    name: str
    missing: bool
    counts: LabelScore | DocumentScore
    spans: dict[Kind, SpanTally] | None
    """This is None if either side is a table."""
    unsayable: tuple[int, int]
    """The reference, and the system, has this many links for which the scheme has no label."""
    off_timeline: int = 0
    """This many of the reference's pairs are left out, because it takes one of their ends off the timeline."""


def score_story(story: Story, scheme: Scheme) -> StoryScore:
    gold, system, missing = story.gold, story.system or (), story.system is None
    document = story.gold_document
    spans = score_spans(document, story.system_document) if document and story.has_spans else None
    by_labels = scheme.measure is not Measure.AWARENESS
    off = document.off_timeline if document and by_labels else frozenset()
    left_out = {link.pair for link in gold if not off.isdisjoint(link.pair)}
    gold = [link for link in gold if link.pair not in left_out]
    counts: LabelScore | DocumentScore
    if by_labels:
        counts = score_pair_labels(gold, system, scheme)
    else:
        expected, found = (graph_of(_translated(links, scheme), scheme.meanings) for links in (gold, system))
        counts = score_graphs(story.name, expected, found, spans or {}, missing=missing)
    is_strict = by_labels or scheme.has_own_labels
    unsayable = (_unsayable(gold, scheme), _unsayable(system, scheme)) if is_strict else (0, 0)
    return StoryScore(story.name, missing, counts, spans, unsayable, len(left_out))


def _translated(links: Sequence[Link], scheme: Scheme) -> Sequence[Link]:
    """A link for which the scheme has no label keeps its own meaning."""
    if not scheme.has_own_labels:
        return links
    return [replace(link, relation=scheme.translate(link.relation) or link.relation) for link in links]


def _unsayable(links: Sequence[Link], scheme: Scheme) -> int:
    return sum(link.relation != UNLABELLED and scheme.translate(link.relation) is None for link in links)


def summarise_stories(scores: Sequence[StoryScore], scheme: Scheme) -> dict[str, Any]:
    """The JSON of `tlinker score`. Under any scheme but TimeML's, it opens with the customary measure."""
    if scheme.measure is Measure.AWARENESS:
        summary = summarise(
            [score.counts for score in scores if isinstance(score.counts, DocumentScore)], scheme
        )
        summary = summary if is_plain(scheme) else {**summary["awareness"], **summary}
    else:
        summary = _by_labels(scores, scheme)
    if any(score.spans is None for score in scores):
        summary |= dict.fromkeys(summarise_spans([]))
    if is_plain(scheme) and scheme.measure is Measure.AWARENESS:
        return summary
    return {
        "scheme": scheme.name,
        "measure": scheme.measure.value,
        **summary,
        "cautions": list(_cautions(scores, scheme)),
    }


def _by_labels(scores: Sequence[StoryScore], scheme: Scheme) -> dict[str, Any]:
    labelled = [(score, score.counts) for score in scores if isinstance(score.counts, LabelScore)]
    return {
        "vague": reported_name(scheme.vague, scheme),
        **summarise_labels([counts for _, counts in labelled], scheme),
        **summarise_spans([score.spans or {} for score in scores]),
        "documents": [
            {
                "name": score.name,
                **customary_tally(counts.confusion, scheme).score.to_json(),
                "pairs": counts.confusion.total(),
                "system_consistent": counts.system_consistent,
                "missing": score.missing,
            }
            for score, counts in labelled
        ],
    }


def _cautions(scores: Sequence[StoryScore], scheme: Scheme) -> Iterator[str]:
    labelled = [(score.name, score.counts) for score in scores if isinstance(score.counts, LabelScore)]
    treatments = ("are left out", "give their pairs no label, but still imply others")
    for side, who in enumerate(_SIDES):
        if names := [score.name for score in scores if score.unsayable[side]]:
            links = count(sum(score.unsayable[side] for score in scores), "link")
            treatment = treatments[side] if labelled else "keep their own meanings"
            yield (
                f"The {who} has {links} for which {scheme.name} has no label, in {some_of(names)}. "
                f"Such links {treatment}."
            )
        if names := [name for name, counts in labelled if counts.relabelled[side]]:
            pairs = count(sum(counts.relabelled[side] for _, counts in labelled), "pair")
            yield (
                f"The {who} gives different labels to {pairs}, in {some_of(names)}. A person's label counts before "
                "the file's, and that before a proposal; then the first."
            )
    if left_out := sum(score.off_timeline for score in scores):
        yield f"Left out: {count(left_out, 'pair')} with an event that the reference takes off the timeline."
    if names := [name for name, counts in labelled if not counts.system_consistent]:
        yield f"The system has a conflict in {some_of(names)}. The links in a conflict count, but imply nothing."
