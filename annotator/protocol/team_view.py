"""What the correction screen shows only in a team: whose work it is, disputes and comments."""

from dataclasses import replace

from annotator.access import Access, Permit
from annotator.correction.review import Review
from annotator.editing.disputes import LinkDispute, Merge, Side, SpanDispute
from annotator.editing.verdicts import offered_label
from annotator.protocol.link_view import Json, phrase_for
from annotator.protocol.text_view import differing_details, span_details
from annotator.timeml.labels import CANNOT_TELL, NO_RELATION
from annotator.timeml.links import Link, Pair
from annotator.workspace.people import Role

_NON_ANSWERS = {NO_RELATION: "no relation", CANNOT_TELL: "cannot tell", "VAGUE": "vague"}


def team_view(access: Access, permit: Permit, review: Review) -> Json | None:
    """Someone who works alone gets None."""
    if access.person is None and not permit.status.assignments and not review.merge:
        return None
    names, merge = access.names(permit), review.merge
    name = None if permit.writable else names.get(permit.owner)
    comments: list[tuple[str | None, Pair | None, str]] = [
        *((names[said.owner], said.pair, said.text) for said in access.annotators_comments(permit, review)),
        *((name, pair, text) for pair, text in review.comments.items()),
    ]
    mentions = review.document.mentions
    return {
        "readOnly": not permit.writable,
        "owner": name,
        "canConfigure": access.role is Role.LEAD,
        "proposalsOff": permit.writable and not permit.proposals,
        "names": names if merge is None else {owner: names[owner] for owner in merge.bases},
        "merge": merge and _merge_view(permit, review, merge),
        "spanDisputes": {
            key: [_side(review, side, dispute) for side in dispute.sides]
            for dispute in review.span_disputes
            for key in dispute.ids
        },
        "comments": [
            {"by": author, "pair": pair, "text": text}
            for author, pair, text in comments
            if pair is None or all(end in mentions for end in pair)
        ],
    }


def _merge_view(permit: Permit, review: Review, merge: Merge) -> Json:
    shown = review.document.markables
    return {
        "agreed": merge.agreed,
        "leftOut": merge.left_out,
        "stale": permit.status.is_stale,
        "awaited": [given.name for given in permit.status.assignments if not given.progress.finished],
        "reopenedPairs": [
            *(pair for pair, dispute in review.disputes.items() if dispute.reopened),
            *(detail.pair for detail in review.detail_disputes if detail.reopened),
        ],
        "reopenedSpans": [
            next(key for key in dispute.ids if key in shown and not shown[key].reviewed)
            for dispute in review.span_disputes
            if dispute.reopened
        ],
    }


def opinions_view(review: Review, dispute: LinkDispute, source: str) -> list[Json]:
    """The labels are the scheme's, even if it has been changed since the merge."""
    scheme, shown = review.scheme, []
    for opinion in dispute.opinions:
        link = Link(dispute.source, opinion.relation, dispute.target).seen_from(source)
        if opinion.is_absent:
            phrase = "no answer" if scheme.pairs.lists else "no link"
        else:
            link = replace(link, relation=offered_label(link.relation, scheme))
            is_vague = link.relation == scheme.vague and scheme.vague in scheme.by_label
            words = scheme.name_of(scheme.vague) if is_vague else _NON_ANSWERS.get(link.relation)
            phrase = (words or phrase_for(review, link)) + ("" if opinion.linked else " (implied)")
        shown.append({"people": opinion.people, "relation": link.relation, "phrase": phrase})
    return shown


def _side(review: Review, side: Side, dispute: SpanDispute) -> Json:
    text = review.document.text
    spans = []
    for span in side.markables.values():
        words = " ".join(text[span.start : span.end].split())
        spans.append(
            " · ".join(
                [
                    f"{span.kind} “{words}”",
                    *span_details(span),
                    *differing_details(review.document, span, dispute),
                ]
            )
        )
    return {"people": side.people, "ids": list(side.markables), "words": "; ".join(spans) or "nothing tagged"}
