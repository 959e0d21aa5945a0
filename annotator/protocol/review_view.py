"""A review as the JSON that the correction screen draws."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache
from itertools import islice

from annotator.algebra.algebras import Algebra
from annotator.algebra.conflicts import MAX_CONFLICTS
from annotator.algebra.relations import ANYTHING, converse
from annotator.correction.questions import OpenPair, Question
from annotator.correction.review import Review, percent
from annotator.drawing.picture import picture
from annotator.editing.clashes import clashing_labels
from annotator.editing.details import citing_links
from annotator.editing.disputes import Detail, LinkDispute, Topic
from annotator.proposals.decoding import Proposal, Ranked
from annotator.proposals.doubts import Doubt
from annotator.proposals.question_selection import BestQuestion
from annotator.protocol.detail_view import details_view, versions_view
from annotator.protocol.link_table import link_table
from annotator.protocol.link_view import (
    Json,
    conflicts_view,
    link_view,
    phrase_for,
    why_view,
)
from annotator.protocol.team_view import opinions_view
from annotator.timeml.dialect import Dialect
from annotator.timeml.filters import Filters
from annotator.timeml.labels import label_in
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.wording import exact_phrase, link_phrase, relation_phrase

QUESTIONS_AHEAD = 50


def review_view(
    review: Review,
    focus: Pair | None,
    *,
    panel: str,
    search: str,
    completing: bool = False,
    filters: Filters | None = None,
    key: str | None = None,
    hurried: bool = False,
) -> Json:
    """With no focus, the picture is of the first question, which the browser is about to show.

    `key` names one of the links of the pair in focus, if the person has chosen one. A `hurried` view leaves out
    the repairs and the answers that would clash, which the browser then asks for.

    When `completing` the timeline or adjudicating there is one question at a time, as its answer may settle the next.
    """
    if completing:
        best = review.best_question
        questions = [_best_question(review, best, best.source)] if best else []
    elif review.detail_disputes and not review.disputes:
        detail = review.detail_disputes[0]
        questions = [_detail(review, detail, _first(review, detail.pair))]
    elif review.disputes or review.span_disputes or (review.merge and not review.sheet):
        disputes = islice(review.disputes.values(), 1)
        questions = [_dispute(review, dispute, _first(review, dispute.pair)) for dispute in disputes]
    else:
        ahead = review.questions[:QUESTIONS_AHEAD]
        questions = [_question(review, question, question.link.source) for question in ahead]
    if not focus and questions:
        focus = questions[0]["source"], questions[0]["target"]
    elif not focus and (conflicts := review.graph.conflicts):
        focus = conflicts[0].links[0].source, conflicts[0].links[0].target
    about = _focus(review, *focus, key, completing, hurried) if focus else None
    grounds = about["why"]["links"] if about and about["why"] else []
    chain = [link[end] for link in grounds for end in ("source", "target")]
    confidences = Counter(percent(link.confidence or 0) for link in review.open_proposals)
    return {
        "revision": review.revision,
        "progress": asdict(review.progress) | {"open": _open(review)},
        "sheet": _sheet(review),
        "algebra": review.algebra.name,
        "canUndo": review.last_edit is not None,
        "lastEditTab": review.last_edit.tab if review.last_edit else None,
        "canRedo": review.can_redo,
        "fileLinks": sum(review.document.links.get(key) is link for key, link in review.graph.links.items()),
        "setAside": review.set_aside,
        "confidences": [] if review.is_early else sorted(confidences.items()),
        "early": review.is_early,
        "questions": questions,
        "settled": int(100 * review.settled) if completing else None,
        "conflicts": conflicts_view(review, focus, with_repairs=not hurried),
        "hurried": hurried,
        "conflictLimit": MAX_CONFLICTS if review.graph.truncated else None,
        "focus": about,
        "picture": picture(review, focus, whole=panel == "whole", filters=filters, chain=chain)
        if panel in ("near", "whole")
        else None,
        "links": link_table(review, search) if panel == "links" else None,
    }


def _open(review: Review) -> int:
    """Until a model has looked at the document, only the file's own proposals are known to be open."""
    return len(review.questions) if review.progress.open is None else review.progress.open


def _sheet(review: Review) -> Json | None:
    if review.is_early or not (review.sheet and review.prediction.listed):
        return None
    sheet, listed = review.sheet, review.prediction.listed
    return {
        "answered": len(sheet.answered),
        "implied": len(sheet.implied),
        "open": len(sheet.open),
        "off": len(listed.pairs) - len(sheet.pairs),
        "doubts": len(review.doubts),
        "remark": listed.remark,
    }


def _asking(review: Review, pair: Pair, source: str, ranked: Ranked | None) -> Json:
    """These are the fields that every kind of question has. `source` is the end that it is asked from."""
    return {
        "source": source,
        "target": pair[1] if source == pair[0] else pair[0],
        "chances": _chances(ranked, source, review.algebra, review.document.dialect) if ranked else {},
        "skipped": review.was_skipped(*pair),
    }


def _rival(review: Review, chances: Mapping[str, int]) -> Json:
    best = max(chances, key=chances.__getitem__, default=None)
    return {"rival": best and link_phrase(best, review.algebra), "confidence": best and chances[best]}


def _question(review: Review, question: Question, source: str) -> Json:
    link = question.link.seen_from(source)
    if isinstance(question, OpenPair):
        return _asking(review, link.pair, source, None) | {"kind": "pair"}
    shared = _asking(review, link.pair, source, question.ranked)
    shared |= {"relation": link.relation, "phrase": phrase_for(review, link)}
    if isinstance(question, Proposal):
        confidence = None if link.confidence is None else percent(link.confidence)
        return shared | {
            "kind": "proposal",
            "confidence": confidence,
            "reason": question.reason,
            "model": link.model,
            "signal": link.signal,
        }
    doubt = {"kind": "doubt", "key": question.key, "reason": question.ranked.estimate.reason}
    return shared | doubt | _rival(review, shared["chances"])


def _best_question(review: Review, best: BestQuestion, source: str) -> Json:
    """It has the fields of a proposal too, if there is an answer to offer."""
    pair = pair_of(best.source, best.target)
    if review.offer:
        shared = _question(review, review.offer, source)
    else:
        shared = _asking(review, pair, source, review.prediction.at_any_distance.about([pair]).get(pair))
    return shared | {"kind": "probe", "most": best.most}


def _first(review: Review, pair: Pair) -> str:
    """The earlier in the text, but never the document's date."""
    first, second = review.document.in_text_order(*pair)
    return second if review.document.mentions[first] is review.document.creation_time else first


def _dispute(review: Review, dispute: LinkDispute, source: str) -> Json:
    """It has no relation for Enter to accept, since neither person's answer is the default."""
    shared = _asking(review, dispute.pair, source, review.prediction.about([dispute.pair]).get(dispute.pair))
    opinions = opinions_view(review, dispute, source)
    return shared | {"kind": "dispute", "opinions": opinions} | _rival(review, shared["chances"])


def _detail(review: Review, detail: Detail, source: str) -> Json:
    """A dispute about a signal shows the link that the signal would belong to."""
    shown = _asking(review, detail.pair, source, None)
    shown |= {"kind": "dispute", "topic": detail.topic, "opinions": versions_view(review, detail, source)}
    if detail.topic is Topic.SIGNAL:
        link = next(iter(citing_links(review.graph.asserted_on(*detail.pair)).values()))
        shown["phrase"] = phrase_for(review, link.seen_from(source))
    return shown


@lru_cache(maxsize=1024)
def _chances(ranked: Ranked, source: str, algebra: Algebra, dialect: Dialect) -> dict[str, int]:
    """The percentage for each relation of the algebra in view that has 5% or more."""
    totals: dict[str, float] = {}
    for option in ranked.options:
        if option.probability < 0.002:
            break
        relation = option.constraint.relation
        name = algebra.nearest(relation if source == ranked.estimate.source else converse(relation))
        if name:
            totals[name] = totals.get(name, 0.0) + option.probability
    return {dialect.spell(label_in(algebra, name)): percent(p) for name, p in totals.items() if p >= 0.05}


def _focus(
    review: Review, source: str, target: str, key: str | None, completing: bool, hurried: bool
) -> Json:
    pair, question = pair_of(source, target), None
    found = review.question_on(pair)
    detail = next((disputed for disputed in review.detail_disputes if disputed.pair == pair), None)
    if not completing and pair in review.disputes:
        question = _dispute(review, review.disputes[pair], source)
    elif not completing and detail:
        question = _detail(review, detail, source)
    elif not completing and found and (not isinstance(found, Doubt) or key in (None, found.key)):
        question = _question(review, found, source)
    elif completing and (best := review.best_question) and pair_of(best.source, best.target) == pair:
        question = _best_question(review, best, source)
    links = review.graph.asserted_on(source, target)
    follows = review.graph.closure.relation(source, target)
    spell, implied = review.document.dialect.spell, review.scheme.implied(follows)
    phrase = exact_phrase(implied, review.algebra) if implied else relation_phrase(follows, review.algebra)
    offered = [spell(choice.label) for choice in review.scheme.choices]
    offered += [
        opinion["relation"] for opinion in (question or {}).get("opinions", ()) if opinion["relation"]
    ]
    return {
        "source": source,
        "target": target,
        "key": key,
        "clashing": [] if hurried else _clashing(review, source, target, tuple(offered), key),
        "why": why_view(review, source, target) if follows != ANYTHING and not (links or question) else None,
        "question": question,
        "links": [link_view(review, own, link.seen_from(source)) for own, link in links.items()],
        "inferred": {"relation": implied and spell(implied), "phrase": phrase} if phrase else None,
        "details": details_view(review, source, target),
        "listed": pair in review.sheet.pairs if review.sheet and not review.is_early else None,
    }


@lru_cache(maxsize=8)
def _clashing(
    review: Review, source: str, target: str, labels: tuple[str, ...], key: str | None
) -> list[str]:
    return clashing_labels(review.graph, source, target, labels, key)
