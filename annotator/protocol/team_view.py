"""What the correction screen shows only in a team: whose work it is, disputes and comments."""

from annotator.access import Access, Seat
from annotator.correction.review import Review
from annotator.editing.disputes import LinkDispute, Marking, Merge, SpanDispute
from annotator.protocol.link_view import Json, phrase_for
from annotator.protocol.text_view import span_details
from annotator.timeml.labels import CANNOT_TELL, NO_RELATION
from annotator.timeml.links import Link
from annotator.timeml.markables import Markable
from annotator.workspace.people import Role

_NON_ANSWERS = {NO_RELATION: "no relation", CANNOT_TELL: "cannot tell", "VAGUE": "vague"}


def team_view(access: Access, seat: Seat, review: Review) -> Json | None:
    """None for someone who works alone."""
    if access.person is None and not seat.standing.assignments and not review.merge:
        return None
    names, merge = access.names(seat), review.merge
    owner = names.get(seat.log) if not seat.writable else None
    comments = [
        (names[said.person], said.pair, said.text) for said in access.annotators_comments(seat, review)
    ]
    mentions = review.document.mentions
    return {
        "readOnly": not seat.writable,
        "owner": owner,
        "canConfigure": access.role is Role.LEAD,
        "proposalsOff": seat.writable and not seat.proposals,
        "names": names if merge is None else {person: names[person] for person in merge.bases},
        "merge": merge and _merge_view(seat, review, merge),
        "spanDisputes": {
            key: [_marking(review, each, dispute) for each in dispute.markings]
            for dispute in review.span_disputes
            for key in dispute.ids
        },
        "comments": [
            {"by": author, "pair": pair, "text": text}
            for author, pair, text in (*comments, *((owner, *own) for own in review.comments.items()))
            if pair is None or all(end in mentions for end in pair)
        ],
    }


def _merge_view(seat: Seat, review: Review, merge: Merge) -> Json:
    shown = review.document.markables
    return {
        "agreed": merge.agreed,
        "leftOut": merge.left_out,
        "stale": seat.standing.is_stale,
        "awaited": [work.name for work in seat.standing.assignments if not work.progress.finished],
        "reopenedPairs": [pair for pair, dispute in review.disputes.items() if dispute.reopened],
        "reopenedSpans": [
            next(key for key in dispute.ids if key in shown and not shown[key].reviewed)
            for dispute in review.span_disputes
            if dispute.reopened
        ],
    }


def opinions_view(review: Review, dispute: LinkDispute, source: str) -> list[Json]:
    shown = []
    for opinion in dispute.opinions:
        link = Link(dispute.source, opinion.relation, dispute.target).seen_from(source)
        phrase = _NON_ANSWERS.get(link.relation) or phrase_for(review, link)
        if not opinion.linked:
            phrase = "no link" if link.relation == NO_RELATION else f"{phrase} (implied)"
        shown.append({"people": opinion.people, "relation": link.relation, "phrase": phrase})
    return shown


def _marking(review: Review, marking: Marking, dispute: SpanDispute) -> Json:
    text = review.document.text
    spans = (
        " · ".join(
            [
                f"{each.kind} “{' '.join(text[each.start : each.end].split())}”",
                *span_details(each),
                *_others(each, dispute),
            ]
        )
        for each in marking.markables.values()
    )
    return {
        "people": marking.people,
        "ids": list(marking.markables),
        "words": "; ".join(spans) or "nothing tagged",
    }


def _others(markable: Markable, dispute: SpanDispute) -> list[str]:
    """The attributes that are not usually shown, where it is on them that people differ."""
    rivals = [
        one for each in dispute.markings for one in each.markables.values() if one.kind is markable.kind
    ]
    return [
        f"{name} {markable.attributes.get(name, 'none')}"
        for name in ("pos", "quant", "freq")
        if len({each.attributes.get(name) for each in rivals}) > 1
    ]
