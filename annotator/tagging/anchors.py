"""Reading a document's times together, so that each computed one can name the time that it counts from."""

from collections.abc import Sequence
from dataclasses import replace

from annotator.nlp.tokens import Sentence
from annotator.tagging.times import read_times
from annotator.timeml.attributes import ANCHOR, DEFAULTS, stated_references
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.retagging import with_markables

_UNKNOWN = ("", DEFAULTS[Kind.TIME]["value"])


def read_computed_times(document: Document, sentences: Sequence[Sentence]) -> dict[str, dict[str, str]]:
    """Return, by id, the attributes that the rules give each computed time whose words they can read.

    They include the `anchorTimeID`. Values that a person or the file gave are taken as they stand, and so are
    anchors that a person chose.
    """
    date = document.creation_time.id if document.creation_time else None
    chosen = {
        key: anchor
        for key, time in document.markables.items()
        if time.anchor_chosen and (anchor := stated_references(time).get(ANCHOR))
    }
    times = {
        key: time
        for key, time in document.markables.items()
        if key != date and time.kind is Kind.TIME and (_takes_part(time) or key in chosen.values())
    }
    ids, places = list(times), {key: place for place, key in enumerate(times)}
    readings = read_times(
        document.text,
        sentences,
        [(time.start, time.end) for time in times.values()],
        day_of(document),
        document.anchoring,
        settled={places[key]: _value(time) for key, time in times.items() if not time.computed},
        anchors={
            places[key]: places.get(anchor)
            for key, anchor in chosen.items()
            if key in places and (anchor in places or anchor == date)
        },
    )
    found = {}
    for (key, time), reading in zip(times.items(), readings, strict=True):
        if reading and time.computed:
            own = ids[reading.anchor] if reading.anchor is not None else date if reading.from_date else None
            anchor = chosen.get(key, own)
            found[key] = {**reading.attributes, **({ANCHOR: anchor} if anchor else {})}
    return found


def with_anchors(tagged: Document, untagged: Document, sentences: Sequence[Sentence]) -> Document:
    """Give the times that a tagger has added their anchors, which had no ids while it was finding them."""
    added = {
        key: time for key, time in tagged.markables.items() if time.computed and key not in untagged.markables
    }
    readings = read_computed_times(tagged, sentences) if added else {}
    anchored = {
        key: replace(time, attributes={"tid": key, **readings[key]})
        for key, time in added.items()
        if key in readings
    }
    return with_markables(tagged, {**tagged.markables, **anchored}) if anchored else tagged


def _takes_part(time: Markable) -> bool:
    """The rules count nothing from an empty tag, from a set, or from a time that is still waiting for its value."""
    is_known = _value(time) not in _UNKNOWN and time.attributes.get("type", "").strip().upper() != "SET"
    return time.start < time.end and (time.computed or is_known)


def _value(time: Markable) -> str:
    return time.attributes.get("value", "").strip().upper()
