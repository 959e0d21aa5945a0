"""Writing and reading what TimeML has no place for: who made a link, and answers that are no relType."""

import json
import re
from dataclasses import replace
from urllib.parse import quote, unquote

from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link, Origin

_ORIGIN = re.compile(
    rf"tlinker:(?P<origin>{'|'.join(Origin)})(?: model=(?P<model>\S+))?(?: confidence=(?P<p>[01](?:\.\d+)?))?"
)
COMMENT_PREFIX = "tlinker-link "


def origin_attribute(link: Link) -> str:
    """A TLINK's `origin`, such as "tlinker:accepted model=linear confidence=0.87"."""
    parts = [f"tlinker:{link.origin}"]
    if link.model:
        parts.append(f"model={quote(link.model)}")
    if link.confidence is not None:
        parts.append(f"confidence={link.confidence:.2f}")
    return " ".join(parts)


def with_origin(link: Link, attribute: str) -> Link:
    """Restore what `origin_attribute` wrote. Any other tool's value means that the file asserts the link."""
    found = _ORIGIN.fullmatch(attribute.strip()) if attribute else None
    if found is None:
        return link
    return replace(
        link,
        origin=Origin(found["origin"]),
        model=unquote(found["model"]) if found["model"] else None,
        confidence=float(found["p"]) if found["p"] else None,
    )


def to_comment(link: Link) -> str:
    fields = {"source": link.source, "relation": link.relation, "target": link.target}
    # A comment may not hold two hyphens in a row.
    record = json.dumps({**fields, "origin": origin_attribute(link)}).replace("--", "-\\u002d")
    return f"<!-- {COMMENT_PREFIX}{record} -->"


def from_comment(comment: str) -> Link:
    """Read the text of a comment that starts with `COMMENT_PREFIX`.

    Raises:
        ValueError: it has been damaged.
    """
    match json.loads(comment.strip().removeprefix(COMMENT_PREFIX)):
        case {"source": str(source), "relation": str(label), "target": str(target), "origin": str(origin)}:
            if label in MEANINGS:
                return with_origin(Link(source, label, target), origin)
    raise ValueError("not a link")
