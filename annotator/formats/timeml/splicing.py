"""Changing some of a file's elements, and leaving every other byte as it is."""

import re
from collections.abc import Mapping, Sequence
from html import escape

from annotator.timeml.markup import COMMENT, Element, Markup

_TAG = re.compile(rb"""<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>""")
_ATTRIBUTE = re.compile(r"""(\s+)([^\s=]+)(\s*=\s*)("[^"]*"|'[^']*')""")
_REST_OF_LINE = re.compile(rb"[ \t]*(?=[\r\n])")
_LINE_OPENING = re.compile(rb"(?:\r\n|\r|\n)([ \t]*)\Z")
_NEWLINE = re.compile(rb"\r\n|\r|\n")

Values = Mapping[str, str | None]
"""Attributes to set or, with None, to remove."""


class Splicer:
    """Collects changes to a file's bytes. Insertions at one place come out in the order in which they were made."""

    def __init__(self, markup: Markup) -> None:
        self.markup = markup
        self.newline = found[0].decode() if (found := _NEWLINE.search(markup.utf8)) else "\n"
        self.prefix = "".join(self.start_tag(markup.root)[1:].decode().split()[0].rpartition(":")[:2])
        self._splices: list[tuple[int, int, bytes]] = []
        self._patches: dict[Element, dict[str, str | None]] = {}
        self._gone: set[Element] = set()

    @property
    def changed(self) -> bool:
        return bool(self._splices or self._patches)

    def result(self) -> bytes:
        splices = list(self._splices)
        for element in self._patches.keys() - self._gone:
            tag = self.start_tag(element)
            patched = set_attributes(tag.decode(), self._patches[element]).encode()
            splices.append((element.first_byte, element.first_byte + len(tag), patched))
        pieces, at = [], 0
        for start, end, replacement in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [self.markup.utf8[at:start], replacement]
            at = max(at, end)
        text = self.markup.mark + b"".join([*pieces, self.markup.utf8[at:]]).decode()
        return text.encode(self.markup.codec, "xmlcharrefreplace")

    def start_tag(self, element: Element) -> bytes:
        tag = _TAG.match(self.markup.utf8, element.first_byte)
        assert tag is not None
        return tag[0]

    def byte_span(self, element: Element) -> tuple[int, int]:
        if element.name == COMMENT:
            return element.first_byte, self.markup.utf8.index(b"-->", element.first_byte + 4) + 3
        tag = self.start_tag(element)
        if tag.endswith(b"/>"):
            return element.first_byte, element.first_byte + len(tag)
        return element.first_byte, self.markup.utf8.index(b">", element.closing_byte) + 1

    def splice(self, start: int, end: int, replacement: str) -> None:
        self._splices.append((start, end, replacement.encode()))

    def patch(self, element: Element, values: Values) -> None:
        if values:
            self._patches.setdefault(element, {}).update(values)

    def replace(self, element: Element, replacement: str) -> None:
        self._gone.add(element)
        self.splice(*self.byte_span(element), replacement)

    def remove(self, element: Element) -> None:
        """Remove an element, and its line if it has one to itself."""
        self._gone.add(element)
        start, end = self.byte_span(element)
        opening, rest = self._line_around(start, end)
        self.splice(*((opening.start(), rest.end()) if opening and rest else (start, end)), "")

    def unwrap(self, element: Element) -> None:
        """Remove an element's tags, and keep what is between them."""
        self._gone.add(element)
        start, end = self.byte_span(element)
        opened = start + len(self.start_tag(element))
        self.splice(start, opened, "")
        if opened < end:
            self.splice(element.closing_byte, end, "")

    def remove_confidence(self, identifier: str | None) -> None:
        """A CONFIDENCE left pointing at something deleted would make the file invalid."""
        for element in self.markup.named("CONFIDENCE"):
            if identifier and element.attributes.get("tagID") == identifier:
                self.remove(element)

    def append(self, lines: Sequence[str], *after: str) -> None:
        """Put lines after the last top-level element of the first name that has any, or else at the end."""
        if not lines:
            return
        root = self.markup.root
        for name in after:
            if siblings := [element for element in self.markup.named(name) if element.parent is root]:
                start, end = self.byte_span(siblings[-1])
                opening, rest = self._line_around(start, end)
                lead = self.newline + (opening[1].decode() if opening else "")
                at = rest.end() if rest else end
                self.splice(at, at, "".join(lead + line for line in lines))
                return
        self.splice(root.closing_byte, root.closing_byte, "".join(line + self.newline for line in lines))

    def prepend(self, parent: Element, markup: str) -> None:
        """Put markup at the start of an element, which may be an empty tag."""
        tag = self.start_tag(parent).decode()
        opened = parent.first_byte + len(tag.encode())
        if tag.endswith("/>"):
            self.splice(opened - 2, opened, f">{markup}</{tag[1:-2].split()[0]}>")
        else:
            self.splice(opened, opened, markup)

    def element(self, name: str, attributes: Mapping[str, str], content: str) -> str:
        return f"{self.tag(name, attributes, '>')}{content}</{self.prefix}{name}>"

    def tag(self, name: str, attributes: Mapping[str, str], ending: str = "/>") -> str:
        return f"<{self.prefix}{name}{''.join(f' {k}={_quoted(v)}' for k, v in attributes.items())}{ending}"

    def _line_around(self, start: int, end: int) -> tuple[re.Match[bytes] | None, re.Match[bytes] | None]:
        utf8 = self.markup.utf8
        return _LINE_OPENING.search(utf8, max(0, start - 200), start), _REST_OF_LINE.match(utf8, end)


def set_attributes(tag: str, values: Values) -> str:
    """Change a start tag, keeping its spacing and the order of its attributes."""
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


def _quoted(value: str) -> str:
    return f'"{escape(value)}"'
