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
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind
from annotator.timeml.markup import COMMENT

_INSTANCE_DEFAULTS = {"tense": "NONE", "aspect": "NONE", "polarity": "POS", "pos": "OTHER"}


def write_document(document: Document, links: Mapping[str, Link]) -> bytes:
    """The file with `links` in place of its own. A key that the file has stands for that link's element.

    With the document's own links and markables, these are the bytes that were read. Only a story that was made
    from plain text and has no DCT always gets one.
    """
    if links == document.links and document.as_read is None and not lacks_dct(document):
        return document.content
    writer = _Writer(document)
    added = [link for key, link in links.items() if key not in document.links]
    for key, old in document.links.items():
        new = links.get(key)
        if new is None:
            writer.delete(key)
        elif new != old and document.link_elements[key].parent is None:
            # A comment may stand outside the root element, but the TLINK that replaces it may not.
            writer.delete(key)
            added.append(new)
        elif new != old:
            writer.change(key, new)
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

    def delete(self, key: str) -> None:
        self.splicer.remove(self.document.link_elements[key])
        self.splicer.remove_confidence(self.document.links[key].id)

    def change(self, key: str, link: Link) -> None:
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

    def finish(self, added: Iterable[Link]) -> bytes:
        lines = [self._render(link) for link in added]
        if lacks_dct(self.document):
            add_unknown_date(self.splicer, self.document.markables)
        self.markables.write()
        self.undeclared |= {key: self.document.mentions[key] for key in self.markables.to_declare}
        instances = [*map(self._instance, self.undeclared.values()), *self.markables.new_instances]
        self.splicer.append(
            [self.splicer.tag("MAKEINSTANCE", instance) for instance in instances], "MAKEINSTANCE"
        )
        self.splicer.append(lines, "TLINK", "MAKEINSTANCE")
        self.markables.write_provenance()
        return self.splicer.result() if self.splicer.changed else self.document.content

    def _render(self, link: Link) -> str:
        if link.relation == "DURING_INV":
            link = link.seen_from(link.target)
        ends = self._ends(link)
        if not is_visible_to_other_tools(link):
            return to_comment(replace(link, id=None))
        origin = {} if link.origin is Origin.FILE else {"origin": origin_attribute(link)}
        return self.splicer.tag("TLINK", {"lid": next(self.lids), "relType": link.relation, **ends, **origin})

    def _ends(self, link: Link) -> dict[str, str]:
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
