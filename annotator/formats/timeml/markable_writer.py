"""Writing the difference between a document's events, times and signals and those of its file."""

from collections.abc import Mapping
from html import escape

from annotator.formats.timeml.date_writer import add_date
from annotator.formats.timeml.provenance import (
    ATTRIBUTES_PREFIX,
    MARKABLES_PREFIX,
    PLACEHOLDERS_PREFIX,
    attributes_comment,
    attributes_in,
    markables_comment,
    placeholders_comment,
    with_placeholders,
)
from annotator.formats.timeml.scanner import Offsets, Place
from annotator.formats.timeml.splicing import Splicer, Values, set_attributes
from annotator.timeml.attributes import REFERENCES, placeholders_for
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind, Markable, event_of, xml_attributes
from annotator.timeml.markup import COMMENT, Element
from annotator.timeml.retagging import choices_in, is_creation_time

_NAMES = {Kind.EVENT: "EVENT", Kind.TIME: "TIMEX3", Kind.SIGNAL: "SIGNAL"}
_OF_INSTANCE = ("eventID", "eiid", "tense", "aspect", "polarity", "pos", "modality")


class MarkableWriter:
    """Adds, changes and removes the tags of markables until the file agrees with the document."""

    def __init__(self, document: Document, splicer: Splicer) -> None:
        self.document, self.source, self.splicer = document, document.source, splicer
        self.markup = document.markup
        self.new_instances: list[dict[str, str]] = []
        self.to_declare: list[str] = []
        """The events whose instance is only reserved, and that have changed or have got a further instance."""
        self._placeholders = _placeholders(document)
        self._old = with_placeholders(self.source.markables, self.source.placeholders)
        self._moved: set[Element] = set()
        self._new_events: set[object] = set()
        self._wraps: list[tuple[Markable, str, str]] = []

    def write(self) -> None:
        old, new = self._old, with_placeholders(self.document.markables, self._placeholders)
        self._delete([key for key in old if key not in new])
        for key, markable in new.items():
            if key in old:
                if markable != old[key]:
                    self._change(key, old[key], markable)
            elif tag := self.document.tag_of(key):
                self._add_instance(markable, tag)
            else:
                self._add(markable)
        self._wrap()

    def write_provenance(self) -> None:
        """Bring our comments on the markables up to date. Attributes in a damaged comment are not thrown away."""
        versions = self.source.markables, self.document.markables
        for prefix, (before, comment) in (
            (MARKABLES_PREFIX, map(markables_comment, versions)),
            (ATTRIBUTES_PREFIX, map(attributes_comment, versions)),
            (PLACEHOLDERS_PREFIX, map(placeholders_comment, (self.source.placeholders, self._placeholders))),
        ):
            if comment == before:
                continue
            for element in self.markup.named(COMMENT):
                text = element.attributes["text"].lstrip()
                if text.startswith(prefix) and (
                    prefix != ATTRIBUTES_PREFIX or attributes_in(text) is not None
                ):
                    self.splicer.remove(element)
            self.splicer.append([comment] if comment else [])

    def _delete(self, keys: list[str]) -> None:
        if not keys:
            return
        source, splicer = self.source, self.splicer
        kept = {self.document.tag_of(key) for key in self.document.markables}
        for key in keys:
            splicer.remove_confidence(key)
            if key in source.instances:
                splicer.remove(source.instances[key])
            if (tag := source.tags[key]) not in kept:
                kept.add(tag)
                splicer.unwrap(tag)
                splicer.remove_confidence(tag.attributes.get("eid"))
        deleted = set(keys)
        for element in self.markup.elements:
            dangling = (name for name in REFERENCES if element.attributes.get(name, "").strip() in deleted)
            splicer.patch(element, dict.fromkeys(dangling))

    def _add(self, markable: Markable) -> None:
        attributes, name = dict(xml_attributes(markable)), _NAMES[markable.kind]
        if "eventID" in attributes:
            self.new_instances.append(
                {
                    attribute: attributes.pop(attribute)
                    for attribute in _OF_INSTANCE
                    if attribute in attributes
                }
            )
        if event := event_of(markable):
            if event in self._new_events:
                return
            self._new_events.add(event)
        opening, closing = self.splicer.tag(name, attributes, ">"), f"</{self.splicer.prefix}{name}>"
        if is_creation_time(markable):
            add_date(self.splicer, attributes)
        else:
            self._wraps.append((markable, opening, closing))

    def _add_instance(self, instance: Markable, tag: Element) -> None:
        """Write a further instance of one of the file's events."""
        attributes, first = (
            xml_attributes(instance),
            self.source.first_instances[tag.attributes["eid"].strip()],
        )
        on_tag = {"class", *tag.attributes}
        own = {
            name: value for name, value in attributes.items() if name in _OF_INSTANCE or name not in on_tag
        }
        self.new_instances.append({"eventID": own["eventID"], "eiid": own["eiid"], **own})
        if first in self.document.markables and not self.source.mentions[first].declared:
            self.to_declare.append(first)
        if not any(self.source.tags.get(key) is tag for key in self.document.markables):
            # The file's instances are all deleted, so no other one brings the tag up to date.
            old = self._old[first]
            changed = _differences(xml_attributes(old), attributes)
            values = {name: changed[name] for name in changed if name in on_tag and name != "eiid"}
            self._change_tag(tag, old, instance, values)

    def _change(self, key: str, old: Markable, new: Markable) -> None:
        tag, instance = self.source.tags[key], self.source.instances.get(key)
        is_reserved = key in self.source.mentions and not self.source.mentions[key].declared
        if is_reserved:
            self.to_declare.append(key)
        own: dict[str, str | None] = {}
        for name, value in _differences(xml_attributes(old), xml_attributes(new)).items():
            belongs = name in _OF_INSTANCE or bool(instance and name in instance.attributes)
            if instance and belongs:
                self.splicer.patch(instance, {name: value})
            if name in tag.attributes or not (belongs and (instance or is_reserved)):
                own[name] = value
        self._change_tag(tag, old, new, own)
        if (new.start, new.end) == (old.start, old.end):
            self._restate_date(key, tag)

    def _change_tag(self, tag: Element, old: Markable, new: Markable, values: Values) -> None:
        if (new.start, new.end) == (old.start, old.end):
            self.splicer.patch(tag, values)
        elif tag not in self._moved:
            self._moved.add(tag)
            self.splicer.unwrap(tag)
            opening = set_attributes(self.splicer.start_tag(tag).decode(), values).removesuffix(">")
            opening = opening.removesuffix("/")
            self._wraps.append((new, f"{opening}>", f"</{opening[1:].split()[0]}>"))

    def _restate_date(self, key: str, tag: Element) -> None:
        """A date whose text was its value still is."""
        mention = self.document.mentions.get(key)
        if mention and mention.text != self.source.mentions[key].text:
            opened = tag.first_byte + len(self.splicer.start_tag(tag))
            self.splicer.splice(opened, tag.closing_byte, escape(mention.text))

    def _wrap(self) -> None:
        if not self._wraps:
            return
        offsets = Offsets(self.markup)
        others = [element for element in self.markup.elements if element.start < element.end]
        for markable, opening, closing in sorted(self._wraps, key=lambda wrap: wrap[0].start):
            start, end = markable.start, markable.end
            first, last = offsets.before(start), offsets.after(end)
            # An element at either edge, such as a name's ENAMEX, goes inside.
            for element in others:
                if element.start == start and element.end < end and element.first_byte < first.byte:
                    first = Place(element.first_byte)
                elif element.end == end and element.start > start and element.closing_byte >= last.byte:
                    last = Place(self.splicer.byte_span(element)[1])
            self.splicer.splice(first.byte, first.byte, first.hold(opening))
            self.splicer.splice(last.byte, last.byte, last.hold(closing))


def _placeholders(document: Document) -> dict[str, Mapping[str, str]]:
    """Return the values that keep the file valid. What one of its own spans always lacked stays missing."""
    source, found = document.source, dict[str, Mapping[str, str]]()
    for key, markable in document.markables.items():
        old, before = source.markables.get(key), source.placeholders.get(key, {})
        if markable is old or markable == old:
            found[key] = before
        elif lacking := placeholders_for(markable):
            needed = {**old.attributes, **before} if old else choices_in(document, markable.kind)
            found[key] = {name: value for name, value in lacking.items() if name in needed}
    return found


def _differences(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str | None]:
    return {name: new.get(name) for name in {**old, **new} if old.get(name) != new.get(name)}
