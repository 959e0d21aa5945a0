"""Writing and reading what TimeML has no place for.

That is who made a link or a markable, answers that are no relType, the attributes that a scheme adds, and which
values only hold the place of an attribute that TimeML requires.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote, unquote

from annotator.timeml.attributes import REQUIRED
from annotator.timeml.document import Mention
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import OWN, Markable, name_in_xml, own_attributes

_ORIGIN = re.compile(
    rf"tlinker:(?P<origin>{'|'.join(Origin)})(?: model=(?P<model>\S+))?(?: confidence=(?P<p>[01](?:\.\d+)?))?"
)
COMMENT_PREFIX = "tlinker-link "
MARKABLES_PREFIX = "tlinker-spans "
ATTRIBUTES_PREFIX = "tlinker-attributes "
PLACEHOLDERS_PREFIX = "tlinker-placeholders "
_COMPUTED = "computed"
_MAY_BE_PLACEHOLDERS = frozenset(name for names in REQUIRED.values() for name in names)

Placeholders = Mapping[str, Mapping[str, str]]
"""By a markable's id, these are the values that its tags have only so that the file is valid."""


def origin_attribute(link: Link) -> str:
    """A TLINK's `origin`, such as "tlinker:accepted model=linear confidence=0.87"."""
    parts = [f"tlinker:{link.origin}"]
    if link.model:
        parts.append(f"model={quote(link.model, errors='replace')}")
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
    signal = {"signal": link.signal} if link.signal else {}
    return _comment(COMMENT_PREFIX, {**fields, "origin": origin_attribute(link), **signal})


def _comment(prefix: str, record: object) -> str:
    # A comment may not hold two hyphens in a row.
    written = json.dumps(record).replace("--", "-\\u002d")
    return f"<!-- {prefix}{written} -->"


def from_comment(comment: str) -> Link:
    """Read the text of a comment that starts with `COMMENT_PREFIX`.

    Raises:
        ValueError: it has been damaged.
    """
    record = json.loads(comment.strip().removeprefix(COMMENT_PREFIX))
    match record:
        case {"source": str(source), "relation": str(label), "target": str(target), "origin": str(origin)}:
            if label in MEANINGS and isinstance(signal := record.get("signal"), str | None):
                return with_origin(Link(source, label, target, signal=signal), origin)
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
    restored = dict(markables)
    for name, keys in _lists_of_ids(comment, MARKABLES_PREFIX).items():
        for key in restored.keys() & map(str, keys):
            known = restored[key]
            restored[key] = (
                replace(known, computed=True) if name == _COMPUTED else replace(known, origin=Origin(name))
            )
    return restored


def _lists_of_ids(comment: str, prefix: str) -> dict[str, list[object]]:
    record = json.loads(comment.strip().removeprefix(prefix))
    if not isinstance(record, dict) or not all(isinstance(keys, list) for keys in record.values()):
        raise ValueError("not lists of ids")
    return record


def placeholders_comment(placeholders: Placeholders) -> str:
    """Return the comment that lists the ids under each placeholder, such as "class=OCCURRENCE". It may be empty."""
    record: dict[str, list[str]] = {}
    for key, own in sorted(placeholders.items()):
        for name, value in own.items():
            record.setdefault(f"{name}={value}", []).append(key)
    return _comment(PLACEHOLDERS_PREFIX, dict(sorted(record.items()))) if record else ""


def placeholders_in(comment: str, mentions: Mapping[str, Mention]) -> Placeholders:
    """Read what `placeholders_comment` wrote. A value that another tool has since changed is no placeholder.

    Raises:
        ValueError: it has been damaged.
    """
    found: dict[str, dict[str, str]] = {}
    for written, keys in _lists_of_ids(comment, PLACEHOLDERS_PREFIX).items():
        name, _, value = written.partition("=")
        for key in map(str, keys) if name in _MAY_BE_PLACEHOLDERS else ():
            if key in mentions and mentions[key].attributes.get(name) == value:
                found.setdefault(key, {})[name] = value
    return found


def with_placeholders(markables: Mapping[str, Markable], placeholders: Placeholders) -> dict[str, Markable]:
    """Return the markables as their tags have them."""
    return {
        key: replace(span, attributes={**span.attributes, **own}) if (own := placeholders.get(key)) else span
        for key, span in markables.items()
    }


def attributes_comment(markables: Mapping[str, Markable]) -> str:
    """Return the comment that gives each markable's own attributes by its id. It is empty if none has any."""
    record = {
        key: {name.removeprefix(OWN): value for name, value in sorted(own.items())}
        for key, markable in markables.items()
        if (own := own_attributes(markable))
    }
    return _comment(ATTRIBUTES_PREFIX, record) if record else ""


def attributes_in(comment: str) -> dict[str, dict[str, str]] | None:
    """Read the text of a comment that `attributes_comment` wrote. Return None if it has been damaged."""
    try:
        record = json.loads(comment.strip().removeprefix(ATTRIBUTES_PREFIX))
    except (ValueError, RecursionError):
        return None
    is_whole = isinstance(record, dict) and all(
        isinstance(own, dict) and all(_is_text(part) for attribute in own.items() for part in attribute)
        for own in record.values()
    )
    return record if is_whole else None


def with_own_attributes(markable: Markable, given: Mapping[str, str]) -> Markable:
    """Add attributes from a comment. If another tool has since written one in the tag, the tag's value holds."""
    own = {
        OWN + name: value for name, value in given.items() if not name_in_xml(OWN + name, markable.attributes)
    }
    return replace(markable, attributes={**markable.attributes, **own})


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value) and value.isprintable()
