"""Working out again the values that hang on a time, on the document's date or on its anchoring."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from annotator.editing.draft import Draft
from annotator.editing.edits import SpanChange, SpanChanges
from annotator.timeml.attributes import ANCHOR, type_of, type_problem
from annotator.timeml.document import Document
from annotator.timeml.markables import Markable
from annotator.timeml.retagging import with_markables

Readings = Mapping[str, Mapping[str, str]]
"""By id, these are the attributes that the rules give to times."""
Resolver = Callable[[Document], Readings]

_FOLLOWING = ("value", "temporalFunction", ANCHOR)


def with_dependents(draft: Draft, changes: SpanChanges, resolve: Resolver) -> SpanChanges:
    """Add to an edit's changes those of the computed times that it bears on.

    Those are the times that the rules read differently because of the edit, and the times that count from an
    edited one, directly or through others. A value that differs from the rules' reading for another reason stays.
    An earlier version of the rules may have given it, and a person may have checked it since.
    """
    markables = _after(draft, changes)
    if not any(time.computed for time in markables.values()):
        return changes
    after = resolve(with_markables(draft.document, markables))
    differing = {key for key, reading in after.items() if _differ(markables[key].attributes, reading)}
    if not differing:
        return changes
    before = resolve(draft.document)
    read_anew = {key for key, reading in after.items() if _differ(before.get(key, {}), reading)}
    affected = _with_followers({*read_anew, *(change.key for change in changes)}, after) & after.keys()
    staying = {
        key: replace(markables[key], computed=False)
        for key in differing - affected
        if markables[key].attributes.get("value") != after[key]["value"]
    }
    if any(after[key].get(ANCHOR) in staying for key in affected):
        # A time counts from the value that its anchor shows, and not from the one that the rules would give it.
        after = resolve(with_markables(draft.document, markables | staying))
    return _joined(draft, changes, {key: reading for key, reading in after.items() if key in affected})


def with_all_recomputed(
    draft: Draft, document: Document, changes: SpanChanges, resolve: Resolver
) -> SpanChanges:
    """Add to an edit's changes those of every computed time. `document` has the anchoring to read them under."""
    markables = _after(draft, changes)
    if not any(time.computed for time in markables.values()):
        return changes
    return _joined(draft, changes, resolve(with_markables(document, markables)))


def counts_from(markables: Mapping[str, Markable], key: str, anchor: str) -> bool:
    """Whether the value of the time `key` is computed from that of `anchor`, directly or through others."""
    seen = set()
    while key not in seen and key in markables and markables[key].computed:
        seen.add(key)
        key = markables[key].attributes.get(ANCHOR, "").strip()
        if key == anchor:
            return True
    return False


def recomputed_values(changes: SpanChanges) -> list[str]:
    """List the ids of the times whose computed values these changes replace."""
    return [
        change.key
        for change in changes
        if change.before
        and change.after
        and change.before.computed
        and change.after.computed
        and change.before.attributes.get("value") != change.after.attributes.get("value")
    ]


def _after(draft: Draft, changes: SpanChanges) -> dict[str, Markable]:
    markables = dict(draft.markables)
    for change in changes:
        change.apply_to(markables)
    return markables


def _differ(first: Mapping[str, str], second: Mapping[str, str]) -> bool:
    return any(first.get(name) != second.get(name) for name in _FOLLOWING)


def _with_followers(keys: Collection[str], readings: Readings) -> set[str]:
    followers: dict[str, list[str]] = defaultdict(list)
    for key, reading in readings.items():
        followers[reading.get(ANCHOR, "")].append(key)
    found = list(keys)
    for key in found:
        found += followers.pop(key, ())
    return set(found)


def _joined(draft: Draft, changes: SpanChanges, readings: Readings) -> SpanChanges:
    """Each time has one change, and those that were asked for come first."""
    joined = {change.key: change for change in changes}
    for key, reading in readings.items():
        time = joined[key].after if key in joined else draft.markables[key]
        if time and _differ(time.attributes, reading):
            joined[key] = SpanChange(key, draft.markables.get(key), _following(time, reading))
    return tuple(joined.values())


def _following(time: Markable, reading: Mapping[str, str]) -> Markable:
    """The time keeps its origin, and the type and the modifiers that a person may have given it."""
    taken = {name: reading[name] for name in _FOLLOWING if name in reading}
    attributes = {
        name: value
        for name, value in {**time.attributes, **taken}.items()
        if name in taken or name not in _FOLLOWING
    }
    if type_problem(attributes):
        attributes["type"] = type_of(attributes["value"])
    return replace(time, attributes=attributes)
