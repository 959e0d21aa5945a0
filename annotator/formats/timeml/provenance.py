"""Writing and reading what TimeML has no place for: who made a link or a markable, and answers that are no relType."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote, unquote

from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Markable

_ORIGIN = re.compile(
    rf"tlinker:(?P<origin>{'|'.join(Origin)})(?: model=(?P<model>\S+))?(?: confidence=(?P<p>[01](?:\.\d+)?))?"
)
COMMENT_PREFIX = "tlinker-link "
MARKABLES_PREFIX = "tlinker-spans "
_COMPUTED = "computed"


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
    return _comment(COMMENT_PREFIX, {**fields, "origin": origin_attribute(link)})


def _comment(prefix: str, record: object) -> str:
    # A comment may not hold two hyphens in a row.
    written = json.dumps(record).replace("--", "-\\u002d")
    return f"<!-- {prefix}{written} -->"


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


def markables_comment(markables: Mapping[str, Markable]) -> str:
    """Lists the ids of each origin, and the times whose values are computed. Empty if all are the file's."""
    record: dict[str, list[str]] = {}
    for key, markable in markables.items():
        if markable.origin is not Origin.FILE:
            record.setdefault(markable.origin, []).append(key)
        if markable.computed:
            record.setdefault(_COMPUTED, []).append(key)
    return _comment(MARKABLES_PREFIX, record) if record else ""


def with_markable_origins(markables: Mapping[str, Markable], comment: str) -> dict[str, Markable]:
    """Restore what `markables_comment` wrote. Ids that another tool has since removed are passed over.

    Raises:
        ValueError: it has been damaged.
    """
    record = json.loads(comment.strip().removeprefix(MARKABLES_PREFIX))
    if not isinstance(record, dict) or not all(isinstance(keys, list) for keys in record.values()):
        raise ValueError("not lists of ids")
    restored = dict(markables)
    for name, keys in record.items():
        for key in restored.keys() & map(str, keys):
            known = restored[key]
            restored[key] = (
                replace(known, computed=True) if name == _COMPUTED else replace(known, origin=Origin(name))
            )
    return restored
