"""Training a round's tagger and link model, and judging them against the current ones on held-out documents."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from annotator.errors import TlinkerError
from annotator.nlp.tokens import Token
from annotator.proposals.evaluation import evaluate
from annotator.proposals.prediction import predict
from annotator.relations.adjustment import RoundEstimator
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import Corrections, text_digest
from annotator.relations.estimates import Estimator
from annotator.relations.round_training import train_round
from annotator.scoring.evaluation import Evaluation, share
from annotator.tagging.adjustment import RoundTagger, SpanAdjustment, as_start
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.model import ScoredText, ScoringTagger, Tagger
from annotator.tagging.round_training import learn_adjustment
from annotator.tagging.words import covered, parse_body
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.markables import Kind, Markable
from annotator.workspace.rounds import ENOUGH_DOCUMENTS, ProposalCount, SpanOutcome, Verdict

HELD_OUT_ONE_IN = 5
Report = Callable[[str, int, int], None]
"""This function is told the stage, how much of it is done, and how much there is."""


@dataclass(frozen=True, slots=True)
class SpanTrial:
    """A span trial is the result of adjusting a tagger and judging it."""

    adjustment: SpanAdjustment | None
    """This is None if it made the tagger worse."""
    outcome: SpanOutcome
    is_no_worse: bool | None
    """Whether the tagger that the round ends with is as good as the current one. It is None if nothing tells."""
    proposed: ProposalCount | None = None
    """This counts the spans of those two taggers."""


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
    start_drafts = list(map(scorer.decide, texts))
    adjusted_drafts = list(map(RoundTagger(scorer, adjustment).decide, map(adjustment.apply, texts)))
    rival_drafts = (
        start_drafts if rival is start else list(map(as_start(rival).decide, _scored(as_start(rival), held)))
    )
    before, after, current = (_f1(held, drafts) for drafts in (start_drafts, adjusted_drafts, rival_drafts))
    spans = sum(len(lesson.spans) for lesson in taught)
    if before is None or after is None or current is None:
        return SpanTrial(adjustment, SpanOutcome(spans, None, None, kept=True), None)
    kept = after >= before
    proposed = ProposalCount(
        sum(map(len, adjusted_drafts if kept else start_drafts)), sum(map(len, rival_drafts))
    )
    return SpanTrial(
        adjustment if kept else None,
        SpanOutcome(spans, after, before, kept),
        max(before, after) >= current,
        proposed,
    )


def _scored(tagger: ScoringTagger, lessons: Iterable[SpanLesson]) -> Iterator[ScoredText]:
    return (tagger.score(lesson.document, lesson.parsed, keep=True) for lesson in lessons)


def _f1(lessons: Sequence[SpanLesson], drafts: Iterable[Sequence[Markable]]) -> float | None:
    right = total = 0
    for lesson, draft in zip(lessons, drafts, strict=True):
        wanted = _decisions(lesson.spans)
        found = _decisions(covered(lesson.sentences, (span for span in draft if span.kind in lesson.kinds)))
        # Another tool's event may have no class, and then none is wrong.
        unclassed = {(words[0], words[-1]) for span, words in lesson.spans if words and _lacks_class(span)}
        found = {decision for decision in found if decision[:2] not in unclassed or decision[2] is Kind.EVENT}
        right += 2 * len(wanted & found)
        total += len(wanted) + len(found)
    return share(right, total)


def _lacks_class(span: Markable) -> bool:
    return span.kind is Kind.EVENT and not span.attributes.get("class")


def _decisions(spans: Iterable[tuple[Markable, Sequence[Token]]]) -> set[tuple[Token, Token, str]]:
    """Return each span's kind, and each event's class."""
    return {
        (tokens[0], tokens[-1], label)
        for span, tokens in spans
        for label in (span.kind, span.attributes.get("class") if span.kind is Kind.EVENT else None)
        if tokens and label
    }


@dataclass(frozen=True, slots=True)
class Trial:
    """A trial is a round's new model, with its evaluation beside that of the current model."""

    model: RoundEstimator
    evaluation: Evaluation
    rival_evaluation: Evaluation
    verdict: Verdict
    spans: SpanTrial | None = None


def is_held_out(document: Document) -> bool:
    """The story's text alone decides this, so that it is the same in every round, workspace and export."""
    return int(text_digest(document), 16) % HELD_OUT_ONE_IN == 0


@contextmanager
def collection_paused() -> Iterator[None]:
    """A round makes millions of objects and few cycles. Searching them for garbage would add a third to its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@collection_paused()
def try_round(
    start: Estimator,
    rival: Estimator,
    corrected: Sequence[Corrections],
    report: Report = lambda *_: None,
    spans: SpanTrial | None = None,
) -> Trial:
    """The links give the verdict. Where no held-out document has one, the trial of the `spans` does."""
    held = [corrections for corrections in corrected if is_held_out(corrections.analysis.document)]
    taught = [corrections for corrections in corrected if corrections not in held and corrections.answers]
    if not taught and spans is None:
        raise TlinkerError(
            "There is nothing to learn from yet: each document is either among the fifth that are held out "
            "to judge the rounds, or has no reviewed sentence and no link outside a conflict. "
            "Finish another document, or give more files."
        )
    report("Learning", 0, len(taught))
    model = train_round(start, taught, lambda done: report("Learning", done, len(taught)))
    report("Judging on the held-out documents", 0, 2)
    evaluation = evaluate(model, held)
    report("Judging on the held-out documents", 1, 2)
    rival_evaluation = evaluate(rival, held)
    if evaluation.accuracy is None or rival_evaluation.accuracy is None:
        is_no_worse = spans.is_no_worse if spans else None
    else:
        is_no_worse = evaluation.accuracy >= rival_evaluation.accuracy
    if len(corrected) < ENOUGH_DOCUMENTS or is_no_worse is None:
        verdict = Verdict.TOO_EARLY
    else:
        verdict = Verdict.NO_WORSE if is_no_worse else Verdict.WORSE
    return Trial(model, evaluation, rival_evaluation, verdict, spans)


def count_proposed_links(
    model: Estimator, rival: Estimator, corrected: Sequence[Corrections], report: Report = lambda *_: None
) -> ProposalCount | None:
    """Count the links that each model would propose on the held-out documents, if those had no links yet.

    Accuracy cannot show a model that proposes too little, because it rewards passing over every rejected pair.
    Return None if nothing is held out, or if the scheme lists the pairs, since each then gets a proposal.
    """
    held = [
        corrections
        for corrections in corrected
        if is_held_out(corrections.analysis.document) and not corrections.scheme.pairs.lists
    ]
    counts = [0, 0]
    for done, corrections in enumerate(held):
        report("Counting the proposals", done, len(held))
        analysis, scheme = corrections.analysis, corrections.scheme
        graph = TemporalGraph(analysis.document, scheme, {})
        for side, estimator in enumerate((model, rival)):
            counts[side] += len(predict(estimator, analysis, scheme).propose(graph).proposals)
    return ProposalCount(*counts) if held else None
