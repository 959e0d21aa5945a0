"""What the correction screen shows only in a team: whose work it is, disputes and comments."""

from annotator.app.link_view import Json, phrase_for
from annotator.app.text_view import span_details
from annotator.editing.disputes import LinkDispute, Marking, SpanDispute
from annotator.timeml.labels import CANNOT_TELL, NO_RELATION
from annotator.timeml.links import Link
from annotator.timeml.markables import Markable
from annotator.workflows.review import Review
from annotator.workflows.team.access import Access, Seat
from annotator.workspace.people import Role

_NON_ANSWERS = {NO_RELATION: "no relation", CANNOT_TELL: "cannot tell", "VAGUE": "vague"}


def team_view(access: Access, seat: Seat, review: Review) -> Json | None:
    """None for someone who works alone."""
    if access.person is None and not seat.standing.assignments and not review.merge:
        return None
    names, merge = access.names(seat), review.merge
    owner = names.get(seat.log) if not seat.writable else None
    comments = [(None, pair, text) for pair, text in review.comments.items()]
    mentions = review.document.mentions
    return {
        "readOnly": not seat.writable,
        "owner": owner,
        "canConfigure": access.role is Role.LEAD,
        "proposalsOff": seat.writable and not seat.proposals,
        "names": names if merge is None else {person: names[person] for person in merge.bases},
        "merge": merge
        and {"agreed": merge.agreed, "leftOut": merge.left_out, "stale": seat.standing.is_stale},
        "spanDisputes": {
            key: [_marking(review, each, dispute) for each in dispute.markings]
            for dispute in review.span_disputes
            for key in dispute.ids
        },
        "comments": [
            {"by": owner if person is None else names[person], "pair": pair, "text": text}
            for person, pair, text in (*(merge.comments if merge else ()), *comments)
            if pair is None or all(end in mentions for end in pair)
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
