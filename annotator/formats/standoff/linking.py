"""A stand-off document's relations as TimeML's links."""

import re
from collections import Counter
from itertools import islice

from annotator.formats.standoff.attributes import MAX_ATTRIBUTES
from annotator.formats.standoff.marking import Ids, Marked
from annotator.formats.standoff.naming import TLINK, LinkType, Naming, is_respelling
from annotator.formats.standoff.record import Lost, Relation, Standoff
from annotator.formats.timeml.plain import as_tag
from annotator.formats.timeml.provenance import origin_attribute, to_comment
from annotator.timeml.dialect import SOURCE_ATTRIBUTES, TARGET_ATTRIBUTES
from annotator.timeml.labels import MEANINGS, REL_TYPES, label_name
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind
from annotator.timeml.pairs import DCT
from annotator.timeml.subordination import ALINK, SLINK, TARGETS

_TARGETS = {
    TLINK: "relatedToEventInstance",
    SLINK: "subordinatedEventInstance",
    ALINK: "relatedToEventInstance",
}
_XML_NAME = re.compile(r"(?!xml)[A-Za-z_][A-Za-z0-9_.-]*")
_WRITTEN = frozenset({"lid", "relType", *SOURCE_ATTRIBUTES, *TARGET_ATTRIBUTES, *TARGETS})
_LINK_ATTRIBUTES = ("syntax", "magnitude", "changed")


class Linker:
    """This writes a document's links, and counts in its record those that it cannot."""

    def __init__(self, record: Standoff, naming: Naming, marked: Marked) -> None:
        self.record, self.naming, self.ids = record, naming, marked.ids
        self.kinds = {key: markable.kind for key, markable in marked.markables.items()}
        self.kinds |= {marked.date[0]: Kind.TIME} if marked.date else {}
        self.keys = {span.key for span in record.spans}
        names = {relation.name for relation in record.relations}
        scheme = naming.scheme_of(record.scheme, names)
        self.types = {name: naming.link_type(name, scheme) for name in names}
        self.lids = Ids(relation.key for relation in record.relations if record.verbatim)
        self.renamed = Counter[tuple[str, str]]()

    def write(self, relation: Relation) -> str | None:
        link_type = self._type_of(relation)
        if link_type is None:
            self.record.leave_out(relation.name or "(no name)", kind=Lost.LINK)
            return None
        element, label = link_type
        source, target = (self.ids.get(end, end) for end in (relation.source, relation.target))
        if not relation.defective and (obstacle := self._obstacle(relation, element)):
            self.record.leave_out(obstacle)
            return None
        if (
            not relation.label
            and not relation.defective
            and not is_respelling(relation.name, label_name(label))
        ):
            self.renamed[relation.name, label_name(label)] += 1
        made = relation.made
        link = Link(
            source, label, target, made.origin, made.model, made.confidence, signal=self._signal(relation)
        )
        if element == TLINK and label in MEANINGS and label not in REL_TYPES:
            return to_comment(link)
        is_time = [self.kinds.get(end) is Kind.TIME for end in (source, target)]
        attributes = {
            "lid": self.lids.take("l", relation.key, relation.key),
            "relType": label,
            "timeID" if is_time[0] and element == TLINK else "eventInstanceID": source,
            "relatedToTime" if is_time[1] and element == TLINK else _TARGETS[element]: target,
            "signalID": link.signal or "",
            "origin": origin_attribute(link) if element == TLINK and link.origin is not Origin.FILE else "",
        }
        for name, value in islice(relation.attributes.items(), MAX_ATTRIBUTES):
            if self._keeps(name, value) and not attributes.get(name):
                attributes[name] = self.ids.get(value, value) if name == "magnitude" else value
            elif value.strip():
                self.record.leave_out(f"values of the links' attribute {name}")
        self.record.leave_out(
            f"attributes beyond the first {MAX_ATTRIBUTES}", max(0, len(relation.attributes) - MAX_ATTRIBUTES)
        )
        return as_tag(element, {name: value for name, value in attributes.items() if value})

    def _keeps(self, name: str, value: str) -> bool:
        """Another tool's link keeps the attributes that TimeML has. One that tlinker wrote keeps all that it had."""
        if not self.record.verbatim:
            return name in _LINK_ATTRIBUTES
        is_ours = name in _WRITTEN or (name == "origin" and value.strip().startswith("tlinker:"))
        return bool(_XML_NAME.fullmatch(name)) and not is_ours

    def _type_of(self, relation: Relation) -> LinkType | None:
        if (
            relation.label in MEANINGS
            and relation.element in ("", TLINK)
            and not self.naming.maps(relation.name)
        ):
            return LinkType(TLINK, relation.label)
        known = self.types[relation.name]
        if known and (relation.element in ("", known.element) or self.naming.maps(relation.name)):
            return known
        # TimeML 1.1 has SLINKs of a type that later editions dropped.
        is_kept = relation.defective or (self.record.verbatim and relation.element in (SLINK, ALINK))
        return LinkType(relation.element or TLINK, relation.label or relation.name) if is_kept else None

    def _obstacle(self, relation: Relation, element: str) -> str | None:
        for end in (relation.source, relation.target):
            if end in self.keys and end not in self.ids:
                return "links to spans that were not carried over"
            if end not in self.ids:
                return (
                    "links to the date of an undated document" if end == DCT else "links with a missing end"
                )
            if self.kinds[self.ids[end]] is Kind.SIGNAL:
                return "links that end on a signal"
            if element != TLINK and self.kinds[self.ids[end]] is Kind.TIME and not self.record.verbatim:
                return f"{element}s that end on a time"
        if element != TLINK and relation.made.origin in (Origin.PROPOSED, Origin.INFERRED):
            return f"proposed {element}s, which tlinker would take for facts"
        return None

    def _signal(self, relation: Relation) -> str | None:
        signal = self.ids.get(relation.signal, "")
        if self.kinds.get(signal) is Kind.SIGNAL:
            return signal
        self.record.leave_out("links' references to signals that are missing", bool(relation.signal))
        return None
