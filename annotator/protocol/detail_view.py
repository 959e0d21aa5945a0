"""A pair's SLINKs, ALINKs and signal, as the dialog that edits them and the card that disputes them show them."""

from annotator.correction.review import Review
from annotator.editing.details import cited, citing_links, signal_in
from annotator.editing.disputes import Detail, Topic, Version
from annotator.protocol.link_view import Json, other_link_view
from annotator.timeml.document import Document
from annotator.timeml.links import pair_of
from annotator.timeml.markables import Kind
from annotator.timeml.signals import signals_near
from annotator.timeml.subordination import other_links, types_in

_WORDS_AROUND = 2


def details_view(review: Review, source: str, target: str) -> Json:
    """`types` is empty unless both ends are events, and `signals` is None unless the pair has a link to cite one."""
    document, pair = review.document, pair_of(source, target)
    links = citing_links(review.graph.asserted_on(source, target))
    signal = cited(document, links)
    offered = dict.fromkeys([*signals_near(document, pair), *filter(None, [signal])]) if links else {}
    joins_events = all(document.mentions[end].kind is Kind.EVENT for end in pair)
    return {
        "others": [other_link_view(review, link) for link in other_links(document) if link.pair == pair],
        "types": [
            {"kind": kind, "relation": relation, "meaning": meaning}
            for relation, (kind, meaning) in types_in(document).items()
            if joins_events
        ],
        "signal": signal,
        "signals": [{"id": key, "words": _signal_words(document, key)} for key in offered] if links else None,
    }


def versions_view(review: Review, detail: Detail, source: str) -> list[Json]:
    """`source` is the end that the card calls A."""
    return [
        {"people": version.people, "relation": "", "phrase": _version_words(review, detail, version, source)}
        for version in detail.versions
    ]


def _version_words(review: Review, detail: Detail, version: Version, source: str) -> str:
    if detail.topic is Topic.SIGNAL:
        signal = signal_in(review.document, version)
        return _signal_words(review.document, signal) if signal else "no signal"
    said = (
        f"{claim.kind} {claim.relation} {'A → B' if claim.source == source else 'B → A'}"
        for claim in version.claims
    )
    return ", ".join(said) or "no SLINK or ALINK"


def _signal_words(document: Document, key: str) -> str:
    """Quote a signal with the words that follow it, since a sentence can have the same signal twice."""
    span, text = document.markables[key], document.text
    end = max(span.end, document.sentences[document.sentence_at(span.start)][1])
    following = text[span.end : end].split()[:_WORDS_AROUND]
    words = " ".join(text[span.start : span.end].split()) or key
    return f"{words} ({' '.join(following)} …)" if following else words
