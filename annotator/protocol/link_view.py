"""Links as the correction screen draws them: singly, in conflicts with their repairs, and in chains of reasons."""

from collections.abc import Sequence
from typing import Any

from annotator.correction.review import Review, percent
from annotator.editing.disputes import Topic
from annotator.proposals.repairs import Repair
from annotator.timeml.dates import dates_to_json
from annotator.timeml.links import Link, Origin, OtherLink, Pair, pair_of
from annotator.timeml.signals import signal_of
from annotator.timeml.subordination import joins_two, other_links
from annotator.timeml.wording import exact_phrase, link_phrase

_MOST_LINKS = 40
_MOST_REPAIRS = 8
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


def is_implied(review: Review, link: Link) -> bool:
    """Whether the link is an answer that the scheme has filled in, which is stored nowhere."""
    return review.sheet is not None and review.sheet.implied.get(link.pair) is link


def origin_words(review: Review, link: Link) -> str:
    if is_implied(review, link):
        return "implied"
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
        "implied": is_implied(review, link),
        "conflict": key in review.graph.conflicting,
        "sound": review.document.is_sound(link),
        "signal": signal_of(review.document, key, link),
    }


def span_links(review: Review, span: object) -> Json | None:
    """List the links that would be deleted with a span."""
    if not isinstance(span, str) or span not in review.document.markables:
        return None
    own = [link_view(review, key, link) for key, link in review.graph.links.items() if span in link.pair]
    others = [other for other in other_links(review.document) if span in (other.source, other.target)]
    return {"id": span, "links": [*own, *(other_link_view(review, other) for other in others)]}


def other_link_view(review: Review, link: OtherLink) -> Json:
    origin, merge = ORIGINS[link.origin], review.merge
    if merge:
        origin = "decided" if merge.has_settled(Topic.OTHER_LINKS, link.pair) else "agreed"
    return {
        "key": link.key,
        "id": link.id,
        "source": link.source,
        "target": link.target,
        "kind": link.kind,
        "relation": link.relation,
        "phrase": f"{link.kind} {link.relation}",
        "origin": origin,
        "own": link.origin is not Origin.FILE,
        "sound": joins_two(review.document, link),
    }


def conflicts_view(review: Review, focus: Pair | None, *, with_repairs: bool = True) -> list[Json]:
    """The conflicts that the last edit is part of come first. Repairs are slow to find, so only one has them."""
    edited = {change.key for change in review.last_edit.changes} if review.last_edit else set()
    conflicts = sorted(review.graph.conflicts, key=lambda conflict: edited.isdisjoint(conflict.keys))
    fresh = [conflict for conflict in conflicts if not edited.isdisjoint(conflict.keys)]
    pair = focus and pair_of(*focus)
    in_focus = (conflict for conflict in conflicts if any(link.pair == pair for link in conflict.links))
    mended = next(in_focus, fresh[0] if fresh else None) if with_repairs else None
    repairs = [_repair(review, repair) for repair in review.repairs(mended)[:_MOST_REPAIRS]] if mended else []
    return [
        _chain(review, conflict.keys, conflict.dates)
        | {"fresh": not edited.isdisjoint(conflict.keys), "repairs": repairs if conflict is mended else None}
        for conflict in conflicts
    ]


def why_view(review: Review, source: str, target: str) -> Json:
    chain = review.graph.why(source, target)
    return _chain(review, chain.keys, chain.dates)


def _chain(review: Review, keys: Sequence[str], dates: Sequence[str]) -> Json:
    """The phrases are Allen's exact ones, because a coarser algebra could hide why the links matter."""
    links = {key: review.graph.links[key] for key in keys[:_MOST_LINKS]}
    return {
        "size": len(keys),
        "links": [
            link_view(review, key, link) | {"phrase": exact_phrase(link.relation, review.algebra)}
            for key, link in links.items()
        ],
        "dates": dates_to_json(review.document, dates),
    }


def _repair(review: Review, repair: Repair) -> Json:
    old, new = repair.old, repair.new
    return {
        "remedy": repair.remedy,
        "keys": repair.keys,
        "source": old.source,
        "target": old.target,
        "was": exact_phrase(old.relation, review.algebra),
        "relation": new.relation if new else None,
        "phrase": exact_phrase(new.relation, review.algebra) if new else None,
        "belief": None if repair.belief is None else percent(repair.belief),
        "follows": repair.follows,
        "left": repair.conflicts_left,
    }
