"""Turning a stand-off document into TimeML, in the layout of TempEval-3."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from annotator.errors import InputError
from annotator.formats.standoff.attributes import MAX_ATTRIBUTES, OF_INSTANCE
from annotator.formats.standoff.marking import Ids, Marked, mark_spans
from annotator.formats.standoff.naming import (
    ELEMENTS,
    NO_NAMING,
    TLINK,
    LinkType,
    Naming,
    fold,
    is_respelling,
    is_thymes,
)
from annotator.formats.standoff.record import MAX_ANNOTATIONS, TOO_MANY, Loss, Lost, Relation, Standoff
from annotator.formats.standoff.report import Conversion
from annotator.formats.stories import MAX_STORY_CHARACTERS, TOO_LONG, Story
from annotator.formats.timeml.finished import FINISHED_COMMENT
from annotator.formats.timeml.plain import as_content, replaced_characters, replacement_notes
from annotator.formats.timeml.provenance import (
    attributes_comment,
    markables_comment,
    origin_attribute,
    to_comment,
)
from annotator.timeml.dialect import SOURCE_ATTRIBUTES, TARGET_ATTRIBUTES
from annotator.timeml.labels import MEANINGS, REL_TYPES, label_name
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind, Markable, xml_attributes
from annotator.timeml.pairs import DCT
from annotator.timeml.segments import FROM_PLAIN_TEXT
from annotator.timeml.subordination import ALINK, SLINK, TARGETS

_IN_VALUE = str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_TARGETS = {
    TLINK: "relatedToEventInstance",
    SLINK: "subordinatedEventInstance",
    ALINK: "relatedToEventInstance",
}
_XML_NAME = re.compile(r"(?!xml)[A-Za-z_][A-Za-z0-9_.-]*")
_WRITTEN = frozenset({"lid", "relType", *SOURCE_ATTRIBUTES, *TARGET_ATTRIBUTES, *TARGETS})
_LINK_ATTRIBUTES = ("syntax", "magnitude", "changed")


def convert(record: Standoff, naming: Naming = NO_NAMING, path: str = "") -> tuple[bytes, Conversion]:
    """Return the document's TimeML, and what became of its annotation. Notes for the user are added to `record`.

    The TEXT element holds exactly the record's text, apart from characters that XML cannot hold.

    Raises:
        InputError: the document is past a limit, or its spans do not fit its text. The error calls it `path`.
    """
    if len(record.text) > MAX_STORY_CHARACTERS:
        raise InputError(path, TOO_LONG, line=record.line)
    if len(record.spans) + len(record.relations) > MAX_ANNOTATIONS:
        raise InputError(path, TOO_MANY, line=record.line)
    if not record.text.strip():
        raise InputError(path, "it has no text. Give it some, or delete it.", line=record.line)
    marked = mark_spans(record, naming, path)
    linker = _Linker(record, naming, marked)
    links = [line for relation in record.relations if (line := linker.write(relation))]
    everything = {**dict([marked.date] if marked.date else []), **marked.markables}
    replaced = replaced_characters(record.text)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<TimeML>",
        "" if record.wrapped else f"<!-- {FROM_PLAIN_TEXT} -->",
        f"<DOCID>{as_content(record.docid or record.id)}</DOCID>",
        _date_element(*marked.date, record.date_text) if marked.date else "",
        f"<TITLE>{as_content(record.title)}</TITLE>" if record.title else "",
        f"<!-- tlinker-replaced {json.dumps(replaced)} -->" if replaced else "",
        f"<TEXT>{''.join(_inline(record.text, marked.markables))}</TEXT>",
        *(_instance(key, event) for key, event in everything.items() if event.kind is Kind.EVENT),
        *links,
        markables_comment(everything),
        attributes_comment(everything),
        FINISHED_COMMENT if record.finished else "",
        "</TimeML>\n",
    ]
    record.notes += replacement_notes(Story(record.text))
    names = {name for span in record.spans for name in (span.name, span.layer)} | {
        relation.name for relation in record.relations
    }
    return "\n".join(filter(None, lines)).encode(), Conversion(
        record.tool,
        record.left_out,
        marked.renamed + linker.renamed,
        frozenset(fold(name) for name in names if naming.maps(name)),
        record.original,
        _examples(record),
        record.assumed,
        annotated=bool(record.spans),
        in_thyme=any(is_thymes(name) and not naming.maps(name) for name, _ in linker.renamed),
    )


def _examples(record: Standoff) -> dict[Loss, str]:
    if not any(loss.kind is not Lost.OTHER for loss in record.left_out):
        return {}
    spans = {span.key: span for span in record.spans if span.parts}

    def words(key: str) -> str:
        span = spans.get(key)
        return (span.quote or record.text[slice(*span.parts[0])])[:40] if span else "…"

    found = {Loss(Lost.SPAN, span.name): (span.key,) for span in reversed(spans.values())}
    links = {Loss(Lost.LINK, link.name): (link.source, link.target) for link in reversed(record.relations)}
    ends = (found | links).items()
    return {loss: " → ".join(map(words, keys)) for loss, keys in ends if loss in record.left_out}


def _tag(name: str, attributes: Mapping[str, str], end: str = "/>") -> str:
    written = "".join(
        f' {key}="{as_content(value).translate(_IN_VALUE)}"' for key, value in attributes.items()
    )
    return f"<{name}{written}{end}"


def _opening(key: str, markable: Markable) -> str:
    attributes = xml_attributes(markable)
    if markable.kind is Kind.EVENT:
        return _tag("EVENT", {name: attributes[name] for name in attributes if name not in OF_INSTANCE}, ">")
    own_id = "tid" if markable.kind is Kind.TIME else "sid"
    return _tag(ELEMENTS[markable.kind], {own_id: key, **attributes}, ">")


def _date_element(key: str, date: Markable, words: str) -> str:
    return f"<DCT>{_opening(key, date)}{as_content(words or date.attributes.get('value', ''))}</TIMEX3></DCT>"


def _instance(key: str, event: Markable) -> str:
    own = {name: value for name, value in event.attributes.items() if name in OF_INSTANCE}
    return _tag("MAKEINSTANCE", {"eventID": event.attributes["eid"], "eiid": key, **own})


def _inline(text: str, markables: Mapping[str, Markable]) -> Iterator[str]:
    """Yield the text with its tags. The markables are in text order, and none crosses another."""
    at, events = 0, set[str]()
    opened: list[Markable] = []
    for key, markable in (*markables.items(), ("", Markable(Kind.SIGNAL, len(text), len(text), {}))):
        if markable.kind is Kind.EVENT:
            if markable.attributes["eid"] in events:
                continue
            events.add(markable.attributes["eid"])
        while opened and opened[-1].end <= markable.start:
            inner = opened.pop()
            yield f"{as_content(text[at : inner.end])}</{ELEMENTS[inner.kind]}>"
            at = inner.end
        yield as_content(text[at : markable.start]) + (_opening(key, markable) if key else "")
        at = markable.start
        opened.append(markable)


class _Linker:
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
        return _tag(element, {name: value for name, value in attributes.items() if value})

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
