"""Adjusting a round's tagger, and judging it on the held-out documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from annotator.nlp.tokens import Token
from annotator.relations.analysis import Analysis
from annotator.scoring.evaluation import share
from annotator.tagging.adjustment import RoundTagger, SpanAdjustment
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.model import ScoredText, ScoringTagger, Tagger
from annotator.tagging.round_training import learn_adjustment
from annotator.tagging.starts import as_start
from annotator.tagging.words import covered, parse_body
from annotator.timeml.markables import Kind, Markable
from annotator.workspace.rounds import SpanOutcome


@dataclass(frozen=True, slots=True)
class SpanTrial:
    """A span trial is the result of adjusting a tagger and judging it."""

    adjustment: SpanAdjustment | None
    """This is None if it made the tagger worse."""
    outcome: SpanOutcome
    is_no_worse: bool | None
    """Whether the tagger that the round ends with is as good as the current one. None if nothing tells."""


def lesson_of(analysis: Analysis) -> SpanLesson:
    """Only the sentences without a mention are left to parse."""
    return SpanLesson(analysis.document, parse_body(analysis.document, analysis.sentences))


def try_spans(
    start: Tagger, rival: Tagger, taught: Sequence[SpanLesson], held: Sequence[SpanLesson]
) -> SpanTrial | None:
    """Adjust `start`, and judge it against `rival`. Return None if there is no reviewed span to learn from."""
    taught, held = ([lesson for lesson in lessons if lesson.spans] for lessons in (taught, held))
    if not taught:
        return None
    scorer = as_start(start)
    adjustment = learn_adjustment(scorer, zip(taught, _scored(scorer, taught), strict=True))
    texts = list(_scored(scorer, held))
    before = _f1(held, map(scorer.decide, texts))
    after = _f1(held, map(RoundTagger(scorer, adjustment).decide, map(adjustment.apply, texts)))
    current = (
        before if rival is start else _f1(held, map(as_start(rival).decide, _scored(as_start(rival), held)))
    )
    spans = sum(len(lesson.spans) for lesson in taught)
    if before is None or after is None or current is None:
        return SpanTrial(adjustment, SpanOutcome(spans, None, None, kept=True), None)
    kept = after >= before
    return SpanTrial(
        adjustment if kept else None, SpanOutcome(spans, after, before, kept), max(before, after) >= current
    )


def _scored(tagger: ScoringTagger, lessons: Iterable[SpanLesson]) -> Iterator[ScoredText]:
    return (tagger.score(lesson.document, lesson.parsed, keep=True) for lesson in lessons)


def _f1(lessons: Sequence[SpanLesson], drafts: Iterable[Sequence[Markable]]) -> float | None:
    right = total = 0
    for lesson, draft in zip(lessons, drafts, strict=True):
        wanted = _decisions(lesson.spans)
        found = _decisions(covered(lesson.sentences, (span for span in draft if span.kind in lesson.kinds)))
        right += 2 * len(wanted & found)
        total += len(wanted) + len(found)
    return share(right, total)


def _decisions(spans: Iterable[tuple[Markable, Sequence[Token]]]) -> set[tuple[Token, Token, str]]:
    """Each span's kind, and each event's class."""
    return {
        (tokens[0], tokens[-1], label)
        for span, tokens in spans
        for label in (span.kind, span.attributes.get("class") if span.kind is Kind.EVENT else None)
        if tokens and label
    }
