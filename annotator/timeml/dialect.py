"""How a particular file spells its links, so that new ones are spelled the same way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from annotator.timeml.labels import TEMPEVAL_TYPES
from annotator.timeml.markup import Markup

SOURCE_ATTRIBUTES = ("eventInstanceID", "timeID", "eventID", "from")
TARGET_ATTRIBUTES = ("relatedToEventInstance", "relatedToTime", "relatedToEvent", "to")


@dataclass(frozen=True, slots=True)
class Dialect:
    """A dialect is the way in which one file writes its links."""

    event_ends: tuple[str, str]
    """The attributes that name an event as a link's source and as its target."""
    time_ends: tuple[str, str]
    names_events: bool
    """Whether links name events rather than their instances."""
    overlap: str | None
    """The file's word for TempEval's *overlap*, if it is written in TempEval's relations."""

    def spell(self, label: str) -> str:
        """The label to store. A file written in TempEval's relations has relTypes for them."""
        if self.overlap is None:
            return label
        own = {"tempeval:before": "BEFORE", "tempeval:after": "AFTER", "tempeval:overlap": self.overlap}
        return own.get(label, label)


def detect_dialect(markup: Markup) -> Dialect:
    links = [link.attributes for link in markup.named("TLINK")]
    used = {name for attributes in links for name in attributes}
    is_tempeval = markup.root.name == "TEMPEVAL"
    types = {attributes.get("relType", "").strip().upper() for attributes in links}
    coarse = (is_tempeval or types & TEMPEVAL_TYPES.keys()) and not types & {"INCLUDES", "IS_INCLUDED"}
    overlap = ("OVERLAPS" if "OVERLAPS" in types else "OVERLAP") if coarse else None
    events = {event.attributes.get("eid") for event in markup.named("EVENT")}
    events -= {instance.attributes.get("eiid") for instance in markup.named("MAKEINSTANCE")}
    ends = {attributes[name] for attributes in links for name in SOURCE_ATTRIBUTES if name in attributes}
    ends |= {attributes[name] for attributes in links for name in TARGET_ATTRIBUTES if name in attributes}
    named_events = len(ends & events)
    names_events = named_events > len(
        ends - events - {t.attributes.get("tid") for t in markup.named("TIMEX3")}
    )
    times = ("timeID", "relatedToTime")
    if "from" in used:
        return Dialect(
            ("from", "to"), ("from", "to"), names_events or not markup.named("MAKEINSTANCE"), overlap
        )
    if "eventInstanceID" not in used and (used & {"eventID", "relatedToEvent"} or is_tempeval):
        return Dialect(("eventID", "relatedToEvent"), times, True, overlap)
    return Dialect(("eventInstanceID", "relatedToEventInstance"), times, names_events, overlap)


def fresh_ids(markup: Markup, prefix: str) -> Iterator[str]:
    """Ids such as "l8" that nothing in the file has or points at."""
    taken = re.findall(rb"""["']\s*%s(\d{1,18})\s*["']""" % prefix.encode(), markup.utf8)
    return (f"{prefix}{number}" for number in count(max(map(int, taken), default=0) + 1))
