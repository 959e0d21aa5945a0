"""Training a round's model, and judging it against the current one on held-out documents."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from annotator.errors import TlinkerError
from annotator.proposals.evaluation import evaluate
from annotator.relations.adjustment import RoundEstimator
from annotator.relations.corrections import Corrections, text_digest
from annotator.relations.estimates import Estimator
from annotator.relations.round_training import train_round
from annotator.rounds.span_trial import SpanTrial
from annotator.scoring.evaluation import Evaluation
from annotator.timeml.document import Document
from annotator.workspace.rounds import ENOUGH_DOCUMENTS, Verdict

HELD_OUT_ONE_IN = 5
Report = Callable[[str, int, int], None]
"""Is told the stage, how much of it is done, and how much there is."""


@dataclass(frozen=True, slots=True)
class Trial:
    model: RoundEstimator
    evaluation: Evaluation
    rival_evaluation: Evaluation
    verdict: Verdict
    spans: SpanTrial | None = None


def is_held_out(document: Document) -> bool:
    """Decided by the story's text alone, so that it is the same in every round, workspace and export."""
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
