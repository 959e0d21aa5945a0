"""Writing a document with other links and markables, by splicing its bytes. The rest is not touched."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from annotator.formats.timeml.date_writer import add_unknown_date, lacks_dct
from annotator.formats.timeml.markable_writer import MarkableWriter
from annotator.formats.timeml.provenance import origin_attribute, to_comment
from annotator.formats.timeml.splicing import Splicer
from annotator.timeml.dialect import SOURCE_ATTRIBUTES, TARGET_ATTRIBUTES, fresh_ids
from annotator.timeml.document import Document, Mention
from annotator.timeml.labels import REL_TYPES
from annotator.timeml.links import Link, Origin, OtherLink
from annotator.timeml.markables import Kind
from annotator.timeml.markup import COMMENT, Element
from annotator.timeml.signals import signal_of, written_signal
from annotator.timeml.subordination import (
    ALINK,
    SLINK,
    SOURCES,
    TARGETS,
    other_elements,
    other_links,
    other_links_as_read,
)

_INSTANCE_DEFAULTS = {"tense": "NONE", "aspect": "NONE", "polarity": "POS", "pos": "OTHER"}
_SUBORDINATED = {"relatedToEventInstance": "subordinatedEventInstance", "relatedToEvent": "subordinatedEvent"}


def write_document(document: Document, links: Mapping[str, Link]) -> bytes:
    """The file with `links` in place of its own. A key that the file has stands for that link's element.

    The SLINKs and ALINKs are those of `document`. With the file's own links and markables, these are the bytes that
    were read. Only a story that was made from plain text and has no DCT always gets one.
    """
    if links == document.links and document.as_read is None and not lacks_dct(document):
        return document.content
    writer = _Writer(document)

    def as_written(key: str) -> Link:
        return replace(links[key], signal=signal_of(document, key, links[key]))

    added = [as_written(key) for key in links if key not in document.links]
    for key, old in document.links.items():
        new = links.get(key)
        if new is None:
            writer.delete(key)
        elif new == old and (old.signal is None or as_written(key) == old):
            continue
        elif document.link_elements[key].parent is None:
            # A comment may stand outside the root element, but the TLINK that replaces it may not.
            writer.delete(key)
            added.append(as_written(key))
        else:
            writer.change(key, as_written(key), keeps_signal=new.signal is None)
    return writer.finish(added)


def is_visible_to_other_tools(link: Link) -> bool:
    """Whether the link is written as a TLINK rather than as a comment."""
    return link.relation in REL_TYPES


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document, self.markup = document, document.markup
        self.dialect = document.dialect
        self.lids = fresh_ids(self.markup, "l")
        self.splicer = Splicer(self.markup)
        self.markables = MarkableWriter(document, self.splicer)
        self.undeclared: dict[str, Mention] = {}
        self.signals: dict[Element, str | None] = {}

    def delete(self, key: str) -> None:
        self.splicer.remove(self.document.link_elements[key])
        self.splicer.remove_confidence(self.document.links[key].id)

    def change(self, key: str, link: Link, *, keeps_signal: bool) -> None:
        element, old = self.document.link_elements[key], self.document.links[key]
        if element.name == COMMENT or not is_visible_to_other_tools(link):
            self.splicer.replace(element, self._render(link))
            self.splicer.remove_confidence(old.id)
            return
        # TimeML 1.1 has no DURING_INV, but the same claim can always be made from the other end.
        if link.relation == "DURING_INV" and old.relation != link.relation:
            link = link.seen_from(link.target)
        values: dict[str, str | None] = {}
        if (link.source, link.target) != (old.source, old.target):
            values = dict.fromkeys((*SOURCE_ATTRIBUTES, *TARGET_ATTRIBUTES)) | self._ends(link)
        if link.relation != old.relation:
            values["relType"] = link.relation
        if link.origin is not Origin.FILE:
            values["origin"] = origin_attribute(link)
        self.splicer.patch(element, values)
        if not keeps_signal and link.signal != written_signal(self.document, key):
            self.signals[element] = link.signal

    def finish(self, added: Iterable[Link]) -> bytes:
        lines = [self._render(link) for link in added]
        others = self._write_other_links()
        if lacks_dct(self.document):
            add_unknown_date(self.splicer, self.document.markables)
        self.markables.write()
        # This comes later, since deleting a signal clears the signalID of each element that had it in the file.
        for element, signal in self.signals.items():
            self.splicer.patch(element, {"signalID": signal})
        self.undeclared |= {key: self.document.mentions[key] for key in self.markables.to_declare}
        instances = [*map(self._instance, self.undeclared.values()), *self.markables.new_instances]
        self.splicer.append(
            [self.splicer.tag("MAKEINSTANCE", instance) for instance in instances], "MAKEINSTANCE"
        )
        self.splicer.append(lines, "TLINK", "MAKEINSTANCE")
        self.splicer.append(others[SLINK], SLINK, "TLINK", "MAKEINSTANCE")
        self.splicer.append(others[ALINK], ALINK, SLINK, "TLINK", "MAKEINSTANCE")
        self.markables.write_provenance()
        return self.splicer.result() if self.splicer.changed else self.document.content

    def _render(self, link: Link) -> str:
        if link.relation == "DURING_INV":
            link = link.seen_from(link.target)
        ends = self._ends(link)
        if not is_visible_to_other_tools(link):
            return to_comment(replace(link, id=None))
        origin = {} if link.origin is Origin.FILE else {"origin": origin_attribute(link)}
        signal = {"signalID": link.signal} if link.signal else {}
        attributes = {"lid": next(self.lids), "relType": link.relation, **ends, **signal, **origin}
        return self.splicer.tag("TLINK", attributes)

    def _write_other_links(self) -> dict[str, list[str]]:
        """Change and remove the file's SLINKs and ALINKs, and return the elements to add, by name."""
        standing = {link.key: link for link in other_links(self.document)}
        elements = other_elements(self.document)
        for key, old in other_links_as_read(self.document).items():
            new = standing.pop(key, None)
            if new is None:
                self.splicer.remove(elements[key])
                self.splicer.remove_confidence(old.id)
            else:
                self.splicer.patch(elements[key], _other_differences(elements[key], old, new))
        lines: dict[str, list[str]] = {SLINK: [], ALINK: []}
        for link in standing.values():
            # TimeML 1.2.1 allows no `origin` on these elements.
            names = _SUBORDINATED if link.kind == SLINK else {}
            ends = {names.get(name, name): end for name, end in self._ends(link).items()}
            attributes = {"lid": next(self.lids), "relType": link.relation, **ends}
            lines[link.kind].append(self.splicer.tag(link.kind, attributes))
        return lines

    def _ends(self, link: Link | OtherLink) -> dict[str, str]:
        ends = {}
        for side, end in enumerate((link.source, link.target)):
            mention = self.document.mentions[end]
            if not mention.declared:
                self.undeclared[end] = mention
            if mention.kind is Kind.TIME:
                ends[self.dialect.time_ends[side]] = end
                continue
            event = mention.attributes["eid"].strip()
            # An event's id stands for its first instance only.
            by_event = self.dialect.names_events and self._first_instance(event) == end
            ends[self.dialect.event_ends[side]] = event if by_event else end
        return ends

    def _first_instance(self, event: str) -> str | None:
        mentions = self.document.mentions.values()
        return next(
            (mention.id for mention in mentions if mention.attributes.get("eid", "").strip() == event), None
        )

    def _instance(self, mention: Mention) -> dict[str, str]:
        others = self.markup.named("MAKEINSTANCE")
        # Schemas differ on `pos` and `polarity`: one forbids what another requires. Follow the file.
        wanted = {
            name: mention.attributes.get(name, default)
            for name, default in _INSTANCE_DEFAULTS.items()
            if name in ("tense", "aspect") or all(name in other.attributes for other in others)
        }
        tag = self.document.tags[mention.id].attributes
        edited = {
            name: value for name, value in mention.attributes.items() if name not in tag and name != "class"
        }
        return {"eventID": mention.attributes["eid"], "eiid": mention.id, **wanted, **edited}


def _other_differences(element: Element, old: OtherLink, new: OtherLink) -> dict[str, str]:
    """A link keeps its two events, so it is reversed by exchanging the values that the file gives them."""
    values = {"relType": new.relation} if new.relation != old.relation else {}
    if new.source != old.source:
        written = element.attributes
        first, second = (
            next(name for name in names if written.get(name, "").strip()) for names in (SOURCES, TARGETS)
        )
        values |= {first: written[second], second: written[first]}
    return values
