"""Writing a document with another set of links, by splicing its bytes. What was not edited is not touched."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from html import escape

from annotator.timeml.dialect import SOURCE_ATTRIBUTES, TARGET_ATTRIBUTES, fresh_ids
from annotator.timeml.document import Document, Kind, Mention
from annotator.timeml.labels import REL_TYPES
from annotator.timeml.links import Link, Origin
from annotator.timeml.markup import COMMENT, Element
from annotator.timeml.provenance import origin_attribute, to_comment

_ATTRIBUTE = re.compile(r"""(\s+)([^\s=]+)(\s*=\s*)("[^"]*"|'[^']*')""")
_REST_OF_LINE = re.compile(rb"[ \t]*(?=[\r\n])")
_LINE_OPENING = re.compile(rb"(?:\r\n|\r|\n)([ \t]*)\Z")
_NEWLINE = re.compile(rb"\r\n|\r|\n")
_INSTANCE_DEFAULTS = {"tense": "NONE", "aspect": "NONE", "polarity": "POS", "pos": "OTHER"}


def write_document(document: Document, links: Mapping[str, Link]) -> bytes:
    """The file with `links` in place of its own. A key that the file has stands for that link's element.

    With the document's own links, these are the bytes that were read.
    """
    if links == document.links:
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
    writer.append(added)
    return writer.result()


def is_visible_to_other_tools(link: Link) -> bool:
    """Whether the link is written as a TLINK rather than as a comment."""
    return link.relation in REL_TYPES


def _quoted(value: str) -> str:
    return f'"{escape(value)}"'


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document, self.markup = document, document.markup
        self.dialect = document.dialect
        self.lids = fresh_ids(self.markup, "l")
        self.splices: list[tuple[int, int, bytes]] = []
        self.undeclared: dict[str, Mention] = {}
        self.prefix = "".join(
            self.markup.start_tag(self.markup.root)[1:].decode().split()[0].rpartition(":")[:2]
        )

    def result(self) -> bytes:
        if not self.splices:
            return self.document.content
        pieces, at = [], 0
        for start, end, replacement in sorted(self.splices, key=lambda splice: splice[:2]):
            pieces += [self.markup.utf8[at:start], replacement]
            at = max(at, end)
        return self.markup.encoding.encode(b"".join([*pieces, self.markup.utf8[at:]]))

    def delete(self, key: str) -> None:
        self._remove(self.document.link_elements[key])
        self._remove_confidence(key)

    def change(self, key: str, link: Link) -> None:
        element = self.document.link_elements[key]
        if element.name == COMMENT or not is_visible_to_other_tools(link):
            self.splices.append((*self.markup.byte_span(element), self._render(link).encode()))
            self._remove_confidence(key)
            return
        old = self.document.links[key]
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
        tag = self.markup.start_tag(element)
        patched = _set_attributes(tag.decode(), values).encode()
        self.splices.append((element.first_byte, element.first_byte + len(tag), patched))

    def append(self, links: Iterable[Link]) -> None:
        lines = [self._render(link) for link in links]
        self._insert([self._instance(mention) for mention in self.undeclared.values()], "MAKEINSTANCE")
        self._insert(lines, "TLINK", "MAKEINSTANCE")

    def _insert(self, lines: list[str], *after: str) -> None:
        """Put lines after the last top-level element of the first name that has any, or else at the end."""
        if not lines:
            return
        utf8, root = self.markup.utf8, self.markup.root
        newline = found[0] if (found := _NEWLINE.search(utf8)) else b"\n"
        for name in after:
            if siblings := [each for each in self.markup.named(name) if each.parent is root]:
                start, end = self.markup.byte_span(siblings[-1])
                opening, rest = self._line_around(start, end)
                lead = newline + (opening[1] if opening else b"")
                at = rest.end() if rest else end
                self.splices.append((at, at, b"".join(lead + line.encode() for line in lines)))
                return
        at = root.closing_byte
        self.splices.append((at, at, b"".join(line.encode() + newline for line in lines)))

    def _line_around(self, start: int, end: int) -> tuple[re.Match[bytes] | None, re.Match[bytes] | None]:
        utf8 = self.markup.utf8
        return _LINE_OPENING.search(utf8, max(0, start - 200), start), _REST_OF_LINE.match(utf8, end)

    def _remove(self, element: Element) -> None:
        start, end = self.markup.byte_span(element)
        opening, rest = self._line_around(start, end)
        self.splices.append((opening.start(), rest.end(), b"") if opening and rest else (start, end, b""))

    def _remove_confidence(self, key: str) -> None:
        """A CONFIDENCE left pointing at a deleted link would make the file invalid."""
        lid = self.document.links[key].id
        for element in self.markup.named("CONFIDENCE"):
            if lid and element.attributes.get("tagID") == lid:
                self._remove(element)

    def _render(self, link: Link) -> str:
        if link.relation == "DURING_INV":
            link = link.seen_from(link.target)
        ends = self._ends(link)
        if not is_visible_to_other_tools(link):
            return to_comment(replace(link, id=None))
        origin = {} if link.origin is Origin.FILE else {"origin": origin_attribute(link)}
        return self._tag("TLINK", {"lid": next(self.lids), "relType": link.relation, **ends, **origin})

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
        return next((each.id for each in mentions if each.attributes.get("eid", "").strip() == event), None)

    def _instance(self, mention: Mention) -> str:
        others = self.markup.named("MAKEINSTANCE")
        # Schemas differ on `pos` and `polarity`: one forbids what another requires. Follow the file.
        wanted = {
            name: mention.attributes.get(name, default)
            for name, default in _INSTANCE_DEFAULTS.items()
            if name in ("tense", "aspect") or all(name in other.attributes for other in others)
        }
        return self._tag("MAKEINSTANCE", {"eventID": mention.attributes["eid"], "eiid": mention.id, **wanted})

    def _tag(self, name: str, attributes: Mapping[str, str]) -> str:
        return f"<{self.prefix}{name} {' '.join(f'{k}={_quoted(v)}' for k, v in attributes.items())}/>"


def _set_attributes(tag: str, values: Mapping[str, str | None]) -> str:
    """Set attributes of a start tag, or with None remove them, keeping its spacing and their order."""
    pending = dict(values)

    def substitute(found: re.Match[str]) -> str:
        space, name, equals, _ = found.groups()
        if name not in pending:
            return found[0]
        value = pending.pop(name)
        return "" if value is None else f"{space}{name}{equals}{_quoted(value)}"

    tag = _ATTRIBUTE.sub(substitute, tag)
    end = len(tag.removesuffix(">").removesuffix("/").rstrip())
    added = "".join(f" {name}={_quoted(value)}" for name, value in pending.items() if value is not None)
    return tag[:end] + added + tag[end:]
