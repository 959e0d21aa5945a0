"""A document with other events, times and signals than its file has. Its text and its offsets stay the same."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count

from annotator.timeml.anchoring import Anchoring
from annotator.timeml.attributes import ANCHOR, CHOICES, DEFAULTS, TENSES_OF_1_1, Choices, time_references
from annotator.timeml.dialect import fresh_ids
from annotator.timeml.document import NO_DATE, Document, Mention
from annotator.timeml.extents import markup_problem
from annotator.timeml.markables import Kind, Markable, event_of, own_attributes, xml_attributes

_OF_ONE_INSTANCE = ("cardinality", "signalID")


def with_markables(document: Document, markables: Mapping[str, Markable]) -> Document:
    """Nothing is read again: `write_document` writes the difference from the file."""
    source = document.source
    if markables == source.markables and document.edited_other_links is None:
        return with_anchoring(source, document.anchoring)
    ordered = _in_text_order(source, markables)
    ordered |= _without_dangling_references(source, ordered) | _with_distinct_events(source, ordered)
    mentions = {
        key: document.mentions[key]
        if document.markables.get(key) is markable
        else _mention(source, key, markable)
        for key, markable in ordered.items()
        if markable.kind is not Kind.SIGNAL
    }
    # A date that a person added wins over one that is only read from the header, as it does in the export.
    added = (key for key, time in ordered.items() if is_creation_time(time) and key not in source.markables)
    date = mentions.get(next(added, source.creation_time.id if source.creation_time else ""))
    warnings = tuple(warning for warning in source.warnings if not (date and warning == NO_DATE))
    return replace(
        source,
        mentions=mentions,
        markables=ordered,
        creation_time=date,
        warnings=warnings,
        as_read=source,
        edited_other_links=document.edited_other_links,
        anchoring=document.anchoring,
    )


def with_anchoring(document: Document, anchoring: Anchoring) -> Document:
    """Return the document with another anchoring. The values of its times stay as they are."""
    if anchoring is document.anchoring:
        return document
    source = document.source
    is_as_read = document.markables == source.markables and document.edited_other_links is None
    if is_as_read and anchoring is source.anchoring:
        return source
    return replace(document, anchoring=anchoring, as_read=source)


def _in_text_order(source: Document, markables: Mapping[str, Markable]) -> dict[str, Markable]:
    """An event's instances come as they will in the export: the file's, and then those that were added."""
    ranks = {key: rank for rank, key in enumerate(source.markables)}

    def place(key: str) -> tuple[int, int, int, int, str]:
        return markables[key].start, -markables[key].end, ranks.get(key, len(ranks)), len(key), key

    return {key: markables[key] for key in sorted(markables, key=place)}


def _without_dangling_references(source: Document, markables: Mapping[str, Markable]) -> dict[str, Markable]:
    """An adjudicator can reject a time that another one points at. The file's own faults stay as they are."""
    mended = {}
    for key, markable in markables.items():
        if missing := {name: to for name, to in time_references(markable).items() if to not in markables}:
            in_file = time_references(source.markables[key]) if key in source.markables else {}
            gone = [name for name, to in missing.items() if to in source.markables or in_file.get(name) != to]
            kept = {name: value for name, value in markable.attributes.items() if name not in gone}
            is_chosen = markable.anchor_chosen and ANCHOR in kept
            mended[key] = replace(markable, attributes=kept, anchor_chosen=is_chosen)
    return mended


def _with_distinct_events(source: Document, markables: Mapping[str, Markable]) -> dict[str, Markable]:
    """An adjudicator can leave two instances of an event on different words. The added one is then a new event."""
    events = {key: event for key, markable in markables.items() if (event := event_of(markable))}
    holders = {event[0]: event for event in reversed(events.values())}
    holders |= {event[0]: event for key, event in events.items() if key in source.markables}
    strays = {
        key: event
        for key, event in events.items()
        if holders[event[0]] != event and key not in source.markables
    }
    if not strays:
        return {}
    eids = dict(zip(dict.fromkeys(strays.values()), _unused(source, "e", holders), strict=False))
    renamed = {}
    for key, event in strays.items():
        attributes = markables[key].attributes
        ids = {name: eids[event] for name in ("eid", "eventID") if name in attributes}
        renamed[key] = replace(markables[key], attributes={**attributes, **ids})
    return renamed


def add_markables(document: Document, found: Iterable[Markable]) -> Document:
    """Give ids to a tagger's markables and add them, except where the file's own tags are in the way."""
    identify = Identifier(document)
    added = (
        identify(markable)
        for markable in found
        if not any(other.overlaps(markable.start, markable.end) for other in document.markables.values())
        and not markup_problem(document, markable.start, markable.end)
    )
    return with_markables(document, {**document.markables, **dict(added)})


def is_creation_time(markable: Markable) -> bool:
    return markable.attributes.get("functionInDocument") == "CREATION_TIME"


def choices_in(document: Document, kind: Kind) -> Choices:
    """TimeML 1.1, which shows in instances that have no part of speech, has fewer tenses too."""
    instances = [instance.attributes for instance in document.markup.named("MAKEINSTANCE")]
    is_old = instances and all(
        "pos" not in instance and instance.get("tense") in TENSES_OF_1_1 for instance in instances
    )
    if kind is not Kind.EVENT or not is_old:
        return CHOICES[kind]
    return {name: values for name, values in CHOICES[kind].items() if name != "pos"} | {
        "tense": TENSES_OF_1_1
    }


def suited_attributes(choices: Choices, attributes: Mapping[str, str]) -> dict[str, str]:
    """Keep those of an event's attributes that a document's dialect has, with a tense that it knows."""
    suited = {name: value for name, value in attributes.items() if name in choices}
    return suited if suited.get("tense") in (choices["tense"] or ()) else suited | {"tense": "NONE"}


class Identifier:
    """Gives new markables the ids, and only the attributes, that suit a document's dialect."""

    def __init__(self, document: Document, used: Iterable[str] = ()) -> None:
        """`used` are further ids that must not come back."""
        events = (markable.attributes.get("eid", "") for markable in document.markables.values())
        taken = [*document.source.markables, *document.markables, *document.former_ids, *events, *used]
        self._ids = {prefix: _unused(document, prefix, taken) for prefix in ("e", "ei", "t", "s")}
        self._choices = choices_in(document, Kind.EVENT)
        self._style = instance_style(document)

    def __call__(self, markable: Markable) -> tuple[str, Markable]:
        attributes = dict(markable.attributes)
        if markable.kind is Kind.EVENT:
            event, instance = next(self._ids["e"]), next(self._ids["ei"])
            key = instance if self._style else event
            ids = {"eid": event, "eventID": event, "eiid": instance}
            ids = {name: ids[name] for name in ("eid", *self._style)}
            attributes = suited_attributes(self._choices, attributes) | own_attributes(markable)
        else:
            prefix = "t" if markable.kind is Kind.TIME else "s"
            key = next(self._ids[prefix])
            ids = {f"{prefix}id": key}
        return key, replace(markable, attributes=ids | attributes)

    def further_instance(self, event: Markable) -> tuple[str, Markable]:
        """Return a copy of an instance, with a new id and with what a MAKEINSTANCE must have."""
        key = next(self._ids["ei"])
        copied = {name: value for name, value in event.attributes.items() if name not in _OF_ONE_INSTANCE}
        required = {} if "eiid" in copied else suited_attributes(self._choices, DEFAULTS[Kind.EVENT])
        required.pop("class", None)
        ids = {"eventID": copied["eid"].strip(), "eiid": key}
        return key, replace(event, attributes=required | copied | ids)


def takes_instances(source: Document, key: str, event: Markable) -> bool:
    """Whether the export could hold a further instance. In some dialects the EVENT tag is itself the instance."""
    if key in source.mentions:
        return key in source.instances or not source.mentions[key].declared
    return "eventID" in event.attributes


def instance_style(document: Document) -> tuple[str, ...]:
    """The ids that an event has besides `eid`: those of a MAKEINSTANCE, an `eiid` on the EVENT, or none."""
    markup = document.markup
    if not markup.named("MAKEINSTANCE"):
        if any("eiid" in event.attributes for event in markup.named("EVENT")):
            return ("eiid",)
        if document.source.dialect.names_events:
            return ()
    return "eventID", "eiid"


def _unused(document: Document, prefix: str, taken: Iterable[str]) -> Iterator[str]:
    pattern = re.compile(rf"{prefix}(\d{{1,18}})")
    first = int(next(fresh_ids(document.markup, prefix)).removeprefix(prefix))
    numbers = [int(found[1]) + 1 for found in map(pattern.fullmatch, taken) if found]
    return (f"{prefix}{number}" for number in count(max([first, *numbers])))


def _mention(source: Document, key: str, markable: Markable) -> Mention:
    text = " ".join(source.text[markable.start : markable.end].split())
    known = source.mentions.get(key)
    if is_creation_time(markable) and (known is None or known.text == known.attributes.get("value")):
        text = markable.attributes["value"]
    declared = known is None or known.declared
    return Mention(key, markable.kind, markable.start, markable.end, text, xml_attributes(markable), declared)
