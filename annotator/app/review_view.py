"""A review as the JSON that the correction screen draws."""

from collections import Counter
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from annotator.algebra.algebras import Algebra
from annotator.algebra.conflicts import MAX_CONFLICTS
from annotator.algebra.relations import converse
from annotator.app.picture import picture
from annotator.proposals.decoding import Proposal, Ranked
from annotator.timeml.dialect import Dialect
from annotator.timeml.labels import label_in
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.wording import link_phrase, mention_name, relation_phrase
from annotator.workflows.review import Question, Review, percent

QUESTIONS_AHEAD = 50
MOST_ROWS = 300
_MOST_LINKS_IN_CONFLICT = 40
_ORIGINS = {
    Origin.FILE: "from the file",
    Origin.PERSON: "your answer",
    Origin.ACCEPTED: "accepted",
    Origin.BULK: "accepted in bulk",
    Origin.PROPOSED: "proposed in the file",
    Origin.INFERRED: "inferred in the file",
}

Json = dict[str, Any]


def review_view(review: Review, focus: Pair | None, *, panel: str, search: str) -> Json:
    """With no focus, the picture is of the first question, which the browser is about to show."""
    focus = focus or _first_pair(review)
    confidences = Counter(percent(link.confidence or 0) for link in review.open_proposals)
    return {
        "revision": review.revision,
        "progress": asdict(review.progress) | {"open": len(review.questions)},
        "algebra": review.algebra.name,
        "canUndo": review.last_edit is not None,
        "lastEditTab": review.last_edit.tab if review.last_edit else None,
        "canRedo": review.can_redo,
        "fileLinks": sum(review.document.links.get(key) is link for key, link in review.graph.links.items()),
        "setAside": review.set_aside,
        "confidences": sorted(confidences.items()),
        "questions": [
            _question(review, each, each.link.source) for each in review.questions[:QUESTIONS_AHEAD]
        ],
        "conflicts": _conflicts(review),
        "conflictLimit": MAX_CONFLICTS if review.graph.truncated else None,
        "focus": _focus(review, *focus) if focus else None,
        "picture": picture(review, focus, whole=panel == "whole") if panel in ("near", "whole") else None,
        "links": _table(review, search) if panel == "links" else None,
    }


def _first_pair(review: Review) -> Pair | None:
    links = [each.link for each in review.questions[:1]] or [each.links[0] for each in review.graph.conflicts]
    return (links[0].source, links[0].target) if links else None


def _phrase(review: Review, link: Link) -> str:
    return link_phrase(link.relation, review.algebra, review.graph.meanings)


def _link(review: Review, key: str, link: Link) -> Json:
    return {
        "key": key,
        "id": link.id,
        "source": link.source,
        "target": link.target,
        "relation": link.relation,
        "phrase": _phrase(review, link),
        "origin": _ORIGINS[link.origin],
        "own": link.by_person,
        "conflict": key in review.graph.conflicting,
        "sound": review.document.is_sound(link),
    }


def _question(review: Review, question: Question, source: str) -> Json:
    link = question.link.seen_from(source)
    chances = (
        _chances(question.ranked, source, review.algebra, review.document.dialect) if question.ranked else {}
    )
    shared = {
        "source": link.source,
        "target": link.target,
        "relation": link.relation,
        "phrase": _phrase(review, link),
        "chances": chances,
        "skipped": review.was_skipped(*link.pair),
    }
    if isinstance(question, Proposal):
        confidence = None if link.confidence is None else percent(link.confidence)
        return shared | {
            "kind": "proposal",
            "confidence": confidence,
            "reason": question.reason,
            "model": link.model,
        }
    rival = max(chances, key=chances.__getitem__)
    return shared | {
        "kind": "doubt",
        "rival": link_phrase(rival, review.algebra),
        "confidence": chances[rival],
        "reason": question.ranked.estimate.reason,
    }


@lru_cache(maxsize=1024)
def _chances(ranked: Ranked, source: str, algebra: Algebra, dialect: Dialect) -> dict[str, int]:
    """The percentage for each relation of the algebra in view that has 5% or more."""
    totals: dict[str, float] = {}
    for option in ranked.options:
        if option.probability < 0.002:
            break
        relation = option.constraint.relation
        name = algebra.simple(relation if source == ranked.estimate.source else converse(relation))
        if name:
            totals[name] = totals.get(name, 0.0) + option.probability
    return {dialect.spell(label_in(algebra, name)): percent(p) for name, p in totals.items() if p >= 0.05}


def _focus(review: Review, source: str, target: str) -> Json:
    pair = pair_of(source, target)
    question: Question | None = review.proposals.get(pair) or review.doubts.get(pair)
    links = review.graph.asserted_on(source, target)
    follows = review.graph.closure.relation(source, target)
    name, phrase = review.algebra.simple(follows), relation_phrase(follows, review.algebra)
    label = review.document.dialect.spell(label_in(review.algebra, name)) if name else None
    return {
        "source": source,
        "target": target,
        "question": _question(review, question, source) if question else None,
        "links": [_link(review, key, link.seen_from(source)) for key, link in links.items()],
        "inferred": {"relation": label, "phrase": phrase} if phrase else None,
    }


def _conflicts(review: Review) -> list[Json]:
    """Those that the last edit had a part in come first. Words are exact, or the clash could vanish in them."""
    edited = {change.key for change in review.last_edit.changes} if review.last_edit else set()
    return [
        {
            "size": len(conflict.keys),
            "fresh": not edited.isdisjoint(conflict.keys),
            "links": [
                _link(review, key, link) | {"phrase": link_phrase(link.relation)}
                for key, link in list(zip(conflict.keys, conflict.links, strict=True))[
                    :_MOST_LINKS_IN_CONFLICT
                ]
            ],
        }
        for conflict in sorted(review.graph.conflicts, key=lambda each: edited.isdisjoint(each.keys))
    ]


def _table(review: Review, search: str) -> Json:
    document, words = review.document, search.casefold().split()

    def matches(link: Link) -> bool:
        names = (mention_name(document, end) for end in link.pair)
        text = " ".join(
            [*names, *link.pair, link.id or "", link.relation, _phrase(review, link), _ORIGINS[link.origin]]
        )
        return all(word in text.casefold() for word in words)

    found = [(key, link) for key, link in review.graph.links.items() if not words or matches(link)]
    found.sort(key=lambda item: max(document.positions.get(end, -1) for end in item[1].pair))
    return {"total": len(found), "rows": [_link(review, *item) for item in found[:MOST_ROWS]]}
