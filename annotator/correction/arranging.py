"""A review's chronology, and the request that changes it."""

from functools import lru_cache, partial

from annotator.chronology.building import Chronology
from annotator.chronology.evidence import Evidence
from annotator.chronology.moves import Move, Plan, plan_confirming, plan_move
from annotator.correction.request import AboutDocument, Context, request_for
from annotator.correction.review import Review
from annotator.editing import changes
from annotator.editing.edits import Action, Edit, Refusal, RefusedError
from annotator.timeml.filters import Filters

_EVERYTHING = Filters(proposed=True)


def evidence_of(review: Review, filters: Filters) -> Evidence:
    return _evidence(review, Filters(file=filters.file, own=filters.own, proposed=filters.proposed))


@lru_cache(maxsize=4)
def _evidence(review: Review, filters: Filters) -> Evidence:
    proposals = [proposal.link for proposal in review.proposals.values()] if filters.proposed else []
    return Evidence(review.graph, proposals, filters.admits)


@lru_cache(maxsize=4)
def chronology_of(review: Review, filters: Filters) -> Chronology:
    return Chronology(evidence_of(review, filters), partial(filters.in_range, review.document))


def plan_for(review: Review, move: Move, filters: Filters) -> Plan:
    """Say what a move in the chronology with these filters would do, or raise a RefusedError."""
    if review.merge:
        raise RefusedError(Refusal.NOT_AVAILABLE, "In an adjudication, links are decided pair by pair.")
    if move.confirms:
        return plan_confirming(chronology_of(review, filters), move)
    return plan_move(evidence_of(review, _EVERYTHING), move)


@request_for(Action.ARRANGE)
class Arrange(AboutDocument):
    needs_proposals = True
    move: Move
    filters: Filters = _EVERYTHING
    digest: str | None = None
    """This is the digest of the plan that the person was shown."""

    def _carry_out(self, context: Context) -> Edit:
        draft, plan = context.draft, plan_for(context.review(), self.move, self.filters)
        if self.digest not in (None, plan.digest):
            message = "The links have changed since that was previewed, so nothing was done."
            raise RefusedError(Refusal.OUT_OF_DATE, message)
        if not plan.made:
            raise RefusedError(Refusal.NOTHING_TO_DO, "That already follows from the links.")
        if self.move.confirms:
            return self._edit(changes.accept_all(draft, plan.made))
        answered = {link.pair for link in plan.made}
        gone = changes.delete_links(
            draft, [key for key, link in plan.giving_way.items() if link.pair not in answered]
        )
        return self._edit((*gone, *(change for link in plan.made for change in changes.answer(draft, link))))
