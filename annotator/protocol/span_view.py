"""What the correction screen needs for checking events, times and signals."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from annotator.correction.review import Review
from annotator.protocol.link_view import Json, link_view
from annotator.protocol.text_view import text_view
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.subordination import OtherLink, other_links


def text_news(document: Document, held: Mapping[str, Any]) -> Json:
    """The text and the spans' standing, each only if the version that the browser holds is another."""
    standing, stamp = _standing(document)
    return {
        "shape": document.shape,
        "stamp": stamp,
        "text": text_view(document) if held.get("shape") not in (None, document.shape) else None,
        "standing": standing if held.get("stamp") != stamp else None,
    }


@lru_cache(maxsize=8)
def _standing(document: Document) -> tuple[dict[str, tuple[str, bool]], str]:
    """The origin of each span that is not simply the file's, and whether its value follows the date."""
    standing = {
        key: (str(span.origin), span.computed)
        for key, span in document.markables.items()
        if span.origin is not Origin.FILE or span.computed
    }
    return standing, str(hash(tuple(standing.items())))


def span_links(review: Review, span: object) -> Json | None:
    """All that would be deleted with a span."""
    if not isinstance(span, str) or span not in review.document.markables:
        return None
    own = [link_view(review, key, link) for key, link in review.graph.links.items() if span in link.pair]
    others = [other for other in other_links(review.document) if span in (other.source, other.target)]
    return {"id": span, "links": [*own, *(other_link_view(other) for other in others if not other.gone)]}


def other_link_view(link: OtherLink) -> Json:
    return {
        "key": link.key,
        "id": link.element.attributes.get("lid"),
        "source": link.source,
        "target": link.target,
        "phrase": f"{link.element.name} {link.relation}",
        "origin": "from the file",
        "fixed": True,
    }
