"""What adding, changing, confirming or deleting an event, time or signal would change in a draft."""

import datetime
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from annotator.editing.changes import delete_links
from annotator.editing.deciding import open_spans
from annotator.editing.draft import Draft
from annotator.editing.edits import Changes, Refusal, RefusedError, SpanChange, SpanChanges
from annotator.editing.recomputing import Readings, counts_from, with_all_recomputed, with_dependents
from annotator.text.sentences import Span
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.attributes import (
    ANCHOR,
    AXIS_CHOICES,
    DEFAULTS,
    REFERENCES,
    TIME_REFERENCES,
    Choices,
    attribute_problem,
    date_attributes,
    stated_references,
    type_of,
    type_problem,
)
from annotator.timeml.document import Document
from annotator.timeml.extents import extent_problem, whole_characters
from annotator.timeml.links import Origin
from annotator.timeml.markables import OWN, Kind, Markable, event_of, name_in_xml, with_own_values
from annotator.timeml.retagging import (
    Identifier,
    choices_in,
    suited_attributes,
    takes_instances,
    with_anchoring,
    with_markables,
)
from annotator.timeml.subordination import other_links

_QUALIFIERS = ("type", "mod", "quant", "freq")
_NORMALISED = (*_QUALIFIERS, "value", "temporalFunction", ANCHOR)
_OF_THE_WORDS = (*_NORMALISED, *TIME_REFERENCES)


class SpanDescriber:
    """A describer gives attributes to the words that a person has chosen. This one has no models and gives none."""

    def describe_event(self, document: Document, extent: Span) -> Mapping[str, str]:
        return {}

    def prepare_times(self, document: Document) -> None:
        """Do now the slow work that `resolve_times` needs for any version of this document."""

    def resolve_times(self, document: Document) -> Readings:
        """Return the attributes of each computed time that can be read, given the date and the other times."""
        return {}


def checked_extent(document: Document, extent: Span, quote: str, own: Collection[str] = ()) -> Span:
    """`quote` is what the person saw selected, which guards against a browser that counts differently."""
    start, end = extent
    if not 0 <= start <= end or document.text[start:end] != quote:
        message = "The selection does not match the document's text. Reload the page and try again."
        raise RefusedError(Refusal.BAD_EXTENT, message)
    start, end = whole_characters(document.text, start, end)
    if problem := extent_problem(document, start, end, own):
        raise RefusedError(Refusal.BAD_EXTENT, problem)
    return start, end


def add(draft: Draft, kind: Kind, extent: Span, quote: str, describer: SpanDescriber) -> SpanChanges:
    document = draft.document
    extent = checked_extent(document, extent, quote)
    description = describer.describe_event(document, extent) if kind is Kind.EVENT else {}
    key, new = _identifier(draft)(Markable(kind, *extent, {**DEFAULTS[kind], **description}, Origin.PERSON))
    if kind is not Kind.TIME:
        return (SpanChange(key, None, new),)
    added = SpanChange(key, None, _normalised(document, key, new, describer))
    return with_dependents(draft, (added,), describer.resolve_times)


def add_instance(draft: Draft, key: str) -> SpanChanges:
    """Give an event a further instance, which starts with the attributes of this one and with no links."""
    event = _instances(draft, key)[key]
    if event.kind is not Kind.EVENT:
        raise RefusedError(Refusal.NOT_AVAILABLE, f"Only an event has instances, and this is a {event.kind}.")
    if not takes_instances(draft.document.source, key, event):
        message = (
            "This file writes the event without a MAKEINSTANCE, so it has no place for a further instance."
        )
        raise RefusedError(Refusal.NOT_AVAILABLE, message)
    if draft.merge and any(key in dispute.ids for dispute in open_spans(draft.merge, draft.markables)):
        raise RefusedError(Refusal.NOT_AVAILABLE, "Decide the dispute about these words first.")
    new_key, new = _identifier(draft).further_instance(replace(event, origin=Origin.PERSON))
    return (SpanChange(new_key, None, new),)


def move(draft: Draft, key: str, extent: Span, quote: str, describer: SpanDescriber) -> SpanChanges:
    """All the instances of an event move together, and keep their links.

    A span that keeps some of its words keeps what a person or the file has said of it. One that moves to other
    words is described afresh, as a new one would be.
    """
    document, siblings = draft.document, _instances(draft, key)
    if document.creation_time and key == document.creation_time.id:
        message = "The document's date stays where it is. You can change its value."
        raise RefusedError(Refusal.NOT_AVAILABLE, message)
    start, end = checked_extent(document, extent, quote, siblings)
    old = siblings[key]
    # An empty tag has no words, so whichever it is given are the ones that it was about.
    is_elsewhere = old.start < old.end and not old.overlaps(start, end)
    moved = {
        own: replace(markable, start=start, end=end, origin=Origin.PERSON)
        for own, markable in siblings.items()
    }
    if old.kind is Kind.EVENT and is_elsewhere:
        moved = _described_afresh(document, moved, describer.describe_event(document, (start, end)))
    elif old.kind is Kind.TIME and is_elsewhere:
        blank = _with(moved[key], {name: DEFAULTS[Kind.TIME].get(name, "") for name in _OF_THE_WORDS})
        moved[key] = _normalised(document, key, blank, describer)
    elif old.computed or old.attributes.get("value") == DEFAULTS[Kind.TIME]["value"]:
        reread = _normalised(document, key, moved[key], describer)
        moved[key] = _with_fitting_type(_with(reread, _corrections(document, key, describer)))
    changes = tuple(SpanChange(own, siblings[own], new) for own, new in moved.items())
    return with_dependents(draft, changes, describer.resolve_times) if old.kind is Kind.TIME else changes


def set_attributes(
    draft: Draft,
    key: str,
    values: Mapping[str, str],
    describer: SpanDescriber,
    own_choices: Mapping[Kind, Choices] | None = None,
) -> SpanChanges:
    """An empty value removes the attribute. A time's new value brings its type along, if the old does not fit.

    A corrected value is no longer counted from the anchor that the rules chose, so that anchor is removed.
    `own_choices` are the attributes that the scheme adds. One that it no longer has can only be removed.
    """
    siblings, date = _instances(draft, key), draft.document.creation_time
    old = siblings.pop(key)
    removed = {name: ("",) for name in old.attributes if name.startswith(OWN) and values.get(name) == ""}
    values = _checked_values(values, {**_editable(draft, old.kind, own_choices or {}), **removed})
    _check_references(draft, key, values)
    new, is_date = _with(old, values), date is not None and key == date.id
    if ANCHOR in values:
        new = replace(new, anchor_chosen=new.computed and bool(values[ANCHOR]))
    if "value" in values:
        new = _with(new if "type" in values else _with_fitting_type(new), {ANCHOR: _stated_anchor(new)})
        new = replace(new, computed=False, anchor_chosen=False)
    if values.keys() & {"type", "value"} and (
        problem := type_problem(new.attributes, is_document_date=is_date)
    ):
        raise RefusedError(Refusal.BAD_VALUE, problem)
    if is_date:
        return _redate(draft, key, new, describer)
    if old.kind is Kind.TIME and values.keys() & ({ANCHOR} if new.computed else {"type", "value"}):
        return with_dependents(draft, (SpanChange(key, old, new),), describer.resolve_times)
    # What is written on the EVENT holds for each of its instances.
    tag = draft.document.tag_of(key)
    on_tag = {"class": "", **(tag.attributes if tag else {})}
    shared = {name: value for name, value in values.items() if name in on_tag or name_in_xml(name, on_tag)}
    others = (
        SpanChange(sibling, other, _with(other, shared)) for sibling, other in siblings.items() if shared
    )
    return SpanChange(key, old, new), *others


def set_date(draft: Draft, value: str, describer: SpanDescriber) -> SpanChanges:
    """Date the document, or date it anew."""
    try:
        day = datetime.date.fromisoformat(value[:10])
    except ValueError:
        raise RefusedError(Refusal.BAD_VALUE, f"“{value}” is not a date. Write it like 2024-03-05.") from None
    if date := draft.document.creation_time:
        return set_attributes(draft, date.id, {"value": value}, describer)
    attributes = date_attributes(day) | _checked_values(
        {"value": value}, choices_in(draft.document, Kind.TIME)
    )
    key, new = _identifier(draft)(Markable(Kind.TIME, 0, 0, attributes, Origin.PERSON))
    return _redate(draft, key, new, describer)


def set_anchoring(draft: Draft, anchoring: Anchoring, describer: SpanDescriber) -> SpanChanges:
    """Return the changes to the computed times if the document gets this anchoring."""
    if anchoring is draft.anchoring:
        raise RefusedError(Refusal.NOTHING_TO_DO, "The document's times are already counted in that way.")
    return with_all_recomputed(draft, with_anchoring(draft.document, anchoring), (), describer.resolve_times)


def confirm(draft: Draft, keys: Iterable[str], origin: Origin) -> SpanChanges:
    waiting = {key: span for key in keys if (span := draft.markables.get(key)) and not span.reviewed}
    return tuple(SpanChange(key, old, replace(old, origin=origin)) for key, old in waiting.items())


def attached(draft: Draft, key: str) -> list[str]:
    """The keys of the links, answers, SLINKs and ALINKs that would be deleted with a markable."""
    others = (other for other in other_links(draft.document) if key in (other.source, other.target))
    return [
        *(link_key for link_key, link in draft.links.items() if key in link.pair),
        *(other.key for other in others),
    ]


def delete(
    draft: Draft, key: str, shown: Collection[str], describer: SpanDescriber
) -> tuple[Changes, SpanChanges]:
    """`shown` are the links that the person has agreed to lose."""
    old, date = _instances(draft, key)[key], draft.document.creation_time
    if date and key == date.id:
        message = "The document's date cannot be deleted. You can change its value."
        raise RefusedError(Refusal.NOT_AVAILABLE, message)
    going = attached(draft, key)
    if not set(going) <= set(shown):
        message = "Links would go with it that you have not been shown, so it is not deleted."
        raise RefusedError(Refusal.HAS_LINKS, message)
    spans = [SpanChange(key, old, None)]
    for other_key, other in draft.markables.items():
        dangling = [name for name in REFERENCES if other.attributes.get(name, "").strip() == key]
        if dangling and other_key != key:
            freed = replace(_with(other, dict.fromkeys(dangling, "")), origin=other.origin)
            spans.append(SpanChange(other_key, other, freed))
    if old.kind is not Kind.TIME:
        return delete_links(draft, going), tuple(spans)
    return delete_links(draft, going), with_dependents(draft, tuple(spans), describer.resolve_times)


def _instances(draft: Draft, key: str) -> dict[str, Markable]:
    """A markable and, for an event, the other instances."""
    if key not in draft.markables:
        raise RefusedError(Refusal.GONE, "That event, time or signal is no longer there.")
    event = event_of(draft.markables[key])
    return {
        instance: markable
        for instance, markable in draft.markables.items()
        if instance == key or (event and event_of(markable) == event)
    }


def _identifier(draft: Draft) -> Identifier:
    return Identifier(draft.document, draft.used_ids())


def _editable(draft: Draft, kind: Kind, own_choices: Mapping[Kind, Choices]) -> Choices:
    further = {Kind.EVENT: AXIS_CHOICES, Kind.TIME: dict.fromkeys(TIME_REFERENCES)}
    return {**choices_in(draft.document, kind), **own_choices.get(kind, {}), **further.get(kind, {})}


def _check_references(draft: Draft, key: str, values: Mapping[str, str]) -> None:
    for name in TIME_REFERENCES:
        if not (target := values.get(name)):
            continue
        if target == key:
            raise RefusedError(Refusal.BAD_VALUE, f"A time cannot be its own {name}. Choose another time.")
        if target not in draft.markables or draft.markables[target].kind is not Kind.TIME:
            message = f"The {name} must be a time of this document, and “{target}” is not one."
            raise RefusedError(Refusal.BAD_VALUE, message)
        if name == ANCHOR and draft.markables[key].computed and counts_from(draft.markables, target, key):
            message = "That time is counted from this one. Correct its value first, or choose another anchor."
            raise RefusedError(Refusal.BAD_VALUE, message)


def _checked_values(values: Mapping[str, str], choices: Choices) -> dict[str, str]:
    tidy = {
        name: value.strip().upper() if name in ("value", "freq") else value.strip()
        for name, value in values.items()
    }
    for name, value in tidy.items():
        if problem := attribute_problem(name, value, choices):
            raise RefusedError(Refusal.BAD_VALUE, problem)
    return tidy


def _with(markable: Markable, values: Mapping[str, str]) -> Markable:
    own = {name: value for name, value in values.items() if name.startswith(OWN)}
    merged = {**markable.attributes, **values}
    attributes = {name: value for name, value in merged.items() if value or name not in values}
    is_chosen = markable.anchor_chosen and ANCHOR in attributes
    return replace(
        markable, attributes=with_own_values(attributes, own), origin=Origin.PERSON, anchor_chosen=is_chosen
    )


def _stated_anchor(time: Markable) -> str:
    return stated_references(time).get(ANCHOR, "")


def _as_computed(time: Markable) -> Markable:
    return replace(time, computed=True, anchor_chosen=bool(_stated_anchor(time)))


def _reading(
    document: Document, key: str, time: Markable, describer: SpanDescriber
) -> Mapping[str, str] | None:
    """Return the attributes that the rules give to a time's words, whoever gave it the value that it has."""
    return describer.resolve_times(
        with_markables(document, {**document.markables, key: _as_computed(time)})
    ).get(key)


def _normalised(document: Document, key: str, time: Markable, describer: SpanDescriber) -> Markable:
    found = _reading(document, key, time, describer)
    if found is None:
        return time
    kept = {name: value for name, value in time.attributes.items() if name not in _NORMALISED}
    return replace(_as_computed(time), attributes={**kept, **found})


def _with_fitting_type(time: Markable) -> Markable:
    return _with(time, {"type": type_of(time.attributes["value"])}) if type_problem(time.attributes) else time


def _corrections(document: Document, key: str, describer: SpanDescriber) -> dict[str, str]:
    """The attributes in which a time differs from the normaliser's reading of its words. Empty means removed."""
    own = document.markables[key].attributes
    found = _reading(document, key, document.markables[key], describer) or DEFAULTS[Kind.TIME]
    return {name: own.get(name, "") for name in _QUALIFIERS if own.get(name) != found.get(name)}


def _described_afresh(
    document: Document, instances: Mapping[str, Markable], description: Mapping[str, str]
) -> dict[str, Markable]:
    """An attribute that tells an event's instances apart stays as it is."""
    fresh = suited_attributes(choices_in(document, Kind.EVENT), {**DEFAULTS[Kind.EVENT], **description})
    shared = {
        name: fresh.get(name, "")
        for name in choices_in(document, Kind.EVENT)
        if len({instance.attributes.get(name) for instance in instances.values()} - {None}) <= 1
    }
    return {key: _with(instance, shared) for key, instance in instances.items()}


def _redate(draft: Draft, key: str, date: Markable, describer: SpanDescriber) -> SpanChanges:
    """The new date, and each value that follows it and that nobody has corrected."""
    change = SpanChange(key, draft.markables.get(key), date)
    return with_all_recomputed(draft, draft.document, (change,), describer.resolve_times)
