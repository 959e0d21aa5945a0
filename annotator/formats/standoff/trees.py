"""Stand-off XML as a tree. It is parsed by the scanner of TimeML, and so has the same encodings and limits."""

import re
from collections import defaultdict

from annotator.formats.timeml.scanner import scan
from annotator.timeml.markup import COMMENT, Element

_ROOT = re.compile(
    rb"[^\x21-\x7e]*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?(\w+)",
    re.DOTALL,
)
_NAME = re.compile(rb"<(?:([^\s/>:]+):)?([^\s/>]+)")


def root_name(head: bytes) -> str:
    """Return the name of the root element of a file that opens with these bytes, in lower case and without a prefix."""
    found = _ROOT.match(head.replace(b"\0", b""))
    return found[1].decode().lower() if found else ""


def has_element(head: bytes, *names: str) -> bool:
    return bool(re.search(rf"<(?:{'|'.join(names)})[\s/>]".encode(), head.replace(b"\0", b""), re.IGNORECASE))


class Tree:
    """A tree gives each element's children, name and text. `Element.name` is in capitals."""

    def __init__(self, content: bytes, path: str) -> None:
        self._markup = scan(content, path)
        self._children: dict[Element | None, list[Element]] = defaultdict(list)
        for element in self._markup.elements:
            if element.name != COMMENT:
                self._children[element.parent].append(element)
        self.root = self._children[None][0]

    def children(self, parent: Element, *path: str) -> list[Element]:
        """List an element's children, or those of its descendants along a path of names in capitals."""
        found = self._children.get(parent, [])
        for name in path:
            found = [child for step in found if step.name == name for child in self._children.get(step, ())]
        return found

    def name(self, element: Element) -> str:
        """Return its name as it is written, without a prefix."""
        found = _NAME.match(self._markup.utf8, element.first_byte)
        return found[2].decode() if found else element.name

    def prefix(self, element: Element) -> str:
        found = _NAME.match(self._markup.utf8, element.first_byte)
        return found[1].decode() if found and found[1] else ""

    def text(self, element: Element) -> str:
        return self._markup.text[element.start : element.end].strip()

    def child_text(self, parent: Element, name: str) -> str:
        return next((self.text(child) for child in self.children(parent) if child.name == name), "")
