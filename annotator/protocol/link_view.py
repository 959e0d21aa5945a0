"""A link as the JSON that the correction screen draws."""

from typing import Any

from annotator.correction.review import Review
from annotator.timeml.links import Link, Origin
from annotator.timeml.wording import link_phrase

ORIGINS = {
    Origin.FILE: "from the file",
    Origin.PERSON: "your answer",
    Origin.ACCEPTED: "accepted",
    Origin.BULK: "accepted in bulk",
    Origin.PROPOSED: "proposed in the file",
    Origin.INFERRED: "inferred in the file",
}

Json = dict[str, Any]


def phrase_for(review: Review, link: Link) -> str:
    return link_phrase(link.relation, review.algebra, review.graph.meanings)


def origin_words(review: Review, link: Link) -> str:
    if review.merge is None:
        return ORIGINS[link.origin]
    if link.pair in review.merge.by_pair or link.pair in review.touched:
        return "decided in bulk" if link.origin is Origin.BULK else "decided"
    return "agreed"


def link_view(review: Review, key: str, link: Link) -> Json:
    return {
        "key": key,
        "id": link.id,
        "source": link.source,
        "target": link.target,
        "relation": link.relation,
        "phrase": phrase_for(review, link),
        "origin": origin_words(review, link),
        "own": link.by_person,
        "conflict": key in review.graph.conflicting,
        "sound": review.document.is_sound(link),
    }
