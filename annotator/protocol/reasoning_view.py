"""What the reasoner has to say, as JSON: conflicts with their repairs, and the chain behind an inferred relation."""

from collections.abc import Sequence

from annotator.correction.review import Review, percent
from annotator.proposals.repairs import Repair
from annotator.protocol.link_view import Json, link_view
from annotator.timeml.dates import dates_to_json
from annotator.timeml.graph import Conflict
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.wording import link_phrase

_MOST_LINKS = 40
_MOST_REPAIRS = 8


def conflicts_view(review: Review, focus: Pair | None) -> list[Json]:
    """Those that the last edit had a part in come first. Only one has its repairs: they take some working out."""
    edited = {change.key for change in review.last_edit.changes} if review.last_edit else set()
    conflicts = sorted(review.graph.conflicts, key=lambda conflict: edited.isdisjoint(conflict.keys))
    in_focus = (
        conflict
        for conflict in conflicts
        if focus and any(link.pair == pair_of(*focus) for link in conflict.links)
    )
    fresh = (conflict for conflict in conflicts if not edited.isdisjoint(conflict.keys))
    mended: Conflict | None = next(in_focus, None) or next(fresh, None)
    return [
        {
            **_chain(review, conflict.keys, conflict.dates),
            "fresh": not edited.isdisjoint(conflict.keys),
            "repairs": list(map(_repair, review.repairs(conflict)[:_MOST_REPAIRS]))
            if conflict is mended
            else None,
        }
        for conflict in conflicts
    ]


def why_view(review: Review, source: str, target: str) -> Json:
    chain = review.graph.why(source, target)
    return _chain(review, chain.keys, chain.dates)


def _chain(review: Review, keys: Sequence[str], dates: Sequence[str]) -> Json:
    """Words are exact, or the point could vanish in them."""
    links = {key: review.graph.links[key] for key in keys[:_MOST_LINKS]}
    return {
        "size": len(keys),
        "links": [
            link_view(review, key, link) | {"phrase": link_phrase(link.relation)}
            for key, link in links.items()
        ],
        "dates": dates_to_json(review.document, dates),
    }


def _repair(repair: Repair) -> Json:
    old, new = repair.old, repair.new
    return {
        "remedy": repair.remedy,
        "keys": repair.keys,
        "source": old.source,
        "target": old.target,
        "was": link_phrase(old.relation),
        "relation": new.relation if new else None,
        "phrase": link_phrase(new.relation) if new else None,
        "belief": None if repair.belief is None else percent(repair.belief),
        "follows": repair.follows,
        "left": repair.conflicts_left,
    }
