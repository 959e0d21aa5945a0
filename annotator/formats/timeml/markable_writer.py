"""Writing the difference between a document's events, times and signals and those of its file."""

from collections.abc import Mapping
from html import escape

from annotator.formats.timeml.date_writer import add_date
from annotator.formats.timeml.provenance import MARKABLES_PREFIX, markables_comment
from annotator.formats.timeml.scanner import Offsets, Place
from annotator.formats.timeml.splicing import Splicer, set_attributes
from annotator.timeml.attributes import REFERENCES
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.markup import COMMENT, Element
from annotator.timeml.retagging import is_creation_time
from annotator.timeml.subordination import other_links

_NAMES = {Kind.EVENT: "EVENT", Kind.TIME: "TIMEX3", Kind.SIGNAL: "SIGNAL"}
_OF_INSTANCE = ("eventID", "eiid", "tense", "aspect", "polarity", "pos", "modality")


class MarkableWriter:
    """Adds, changes and removes the tags of markables until the file agrees with the document."""

    def __init__(self, document: Document, splicer: Splicer) -> None:
        self.document, self.source, self.splicer = document, document.source, splicer
        self.markup = document.markup
        self.new_instances: list[dict[str, str]] = []
        self.to_declare: list[str] = []
        """Changed events whose instance is only reserved."""
        self._wraps: list[tuple[Markable, str, str]] = []

    def write(self) -> None:
        old, new = self.source.markables, self.document.markables
        self._delete([key for key in old if key not in new])
        changed_tags: set[Element] = set()
        for key, markable in new.items():
            if key not in old:
                self._add(markable)
            elif markable != old[key]:
                self._change(key, old[key], markable, changed_tags)
        self._wrap()

    def write_provenance(self) -> None:
        comment = markables_comment(self.document.markables)
        if comment == markables_comment(self.source.markables):
            return
        for element in self.markup.named(COMMENT):
            if element.attributes["text"].lstrip().startswith(MARKABLES_PREFIX):
                self.splicer.remove(element)
        self.splicer.append([comment] if comment else [])

    def _delete(self, keys: list[str]) -> None:
        if not keys:
            return
        source, splicer = self.source, self.splicer
        kept = {source.tags[key] for key in self.document.markables if key in source.tags}
        for key in keys:
            splicer.remove_confidence(key)
            if key in source.instances:
                splicer.remove(source.instances[key])
            if (tag := source.tags[key]) not in kept:
                kept.add(tag)
                splicer.unwrap(tag)
                splicer.remove_confidence(tag.attributes.get("eid"))
        for link in other_links(self.document):
            if link.gone:
                splicer.remove(link.element)
                splicer.remove_confidence(link.element.attributes.get("lid"))
        deleted = set(keys)
        for element in self.markup.elements:
            dangling = (name for name in REFERENCES if element.attributes.get(name, "").strip() in deleted)
            splicer.patch(element, dict.fromkeys(dangling))

    def _add(self, markable: Markable) -> None:
        attributes, name = dict(markable.attributes), _NAMES[markable.kind]
        if "eventID" in attributes:
            self.new_instances.append(
                {
                    attribute: attributes.pop(attribute)
                    for attribute in _OF_INSTANCE
                    if attribute in attributes
                }
            )
        opening, closing = self.splicer.tag(name, attributes, ">"), f"</{self.splicer.prefix}{name}>"
        if is_creation_time(markable):
            add_date(self.splicer, attributes)
        else:
            self._wraps.append((markable, opening, closing))

    def _change(self, key: str, old: Markable, new: Markable, changed_tags: set[Element]) -> None:
        tag, instance = self.source.tags[key], self.source.instances.get(key)
        is_reserved = key in self.source.mentions and not self.source.mentions[key].declared
        if is_reserved:
            self.to_declare.append(key)
        own: dict[str, str | None] = {}
        for name, value in _differences(old.attributes, new.attributes).items():
            belongs = name in _OF_INSTANCE or bool(instance and name in instance.attributes)
            if instance and belongs:
                self.splicer.patch(instance, {name: value})
            if name in tag.attributes or not (belongs and (instance or is_reserved)):
                own[name] = value
        if (new.start, new.end) == (old.start, old.end):
            self.splicer.patch(tag, own)
            self._restate_date(key, tag)
        elif tag not in changed_tags:
            changed_tags.add(tag)
            self.splicer.unwrap(tag)
            opening = set_attributes(self.splicer.start_tag(tag).decode(), own).removesuffix(">")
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


def _differences(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str | None]:
    return {name: new.get(name) for name in {**old, **new} if old.get(name) != new.get(name)}
