"""Reading the XML of CAT, the Content Annotation Tool, in which MEANTIME and Causal-TimeBank come."""

from collections.abc import Iterator
from itertools import product
from pathlib import PurePosixPath

from annotator.errors import InputError
from annotator.formats.standoff.companions import file_name, read_own
from annotator.formats.standoff.naming import element_named, fold
from annotator.formats.standoff.record import MAX_ANNOTATIONS, TOO_MANY, Extent, Relation, Span, Standoff
from annotator.formats.standoff.trees import Tree, has_element, root_name
from annotator.formats.walking import Entry
from annotator.timeml.markup import Element

TOOL = "CAT"
_IDS = ("m_id", "t_id", "r_id", "id")


def is_cat(_entry: Entry, head: bytes) -> bool:
    return root_name(head) == "document" and has_element(head, "token", "markables")


def read_cat(entry: Entry) -> Iterator[Standoff]:
    """CAT keeps only tokens. The text has a space between each two, and a line for each sentence."""
    content = read_own(entry)
    tree, path = Tree(content, entry.path), PurePosixPath(entry.name)
    text, tokens = _text(tree)
    stem = path.stem.removesuffix(".txt")
    record = Standoff(TOOL, text, id=stem, name=str(path.with_name(f"{stem}.tml")))
    record.original = ((file_name(entry), content),)
    for markable in tree.children(tree.root, "MARKABLES"):
        anchors = [_id(anchor) for anchor in tree.children(markable) if anchor.name == "TOKEN_ANCHOR"]
        if all(anchor in tokens for anchor in anchors):
            parts = [tokens[anchor] for anchor in anchors]
            span = Span(_id(markable), tree.name(markable), parts, _attributes(markable), line=markable.line)
            record.spans.append(span)
        else:
            record.leave_out("markables whose tokens are missing")
    for relation in tree.children(tree.root, "RELATIONS"):
        for link in _links(tree, relation):
            record.relations.append(link)
            if len(record.relations) > MAX_ANNOTATIONS:
                raise InputError(entry.path, TOO_MANY)
    yield record


def _id(element: Element) -> str:
    return next((element.attributes[name].strip() for name in _IDS if name in element.attributes), "")


def _attributes(element: Element) -> dict[str, str]:
    return {name: value for name, value in element.attributes.items() if name not in _IDS}


def _text(tree: Tree) -> tuple[str, dict[str, Extent]]:
    pieces: list[str] = []
    extents: dict[str, Extent] = {}
    length, sentence = 0, None
    for token in (element for element in tree.children(tree.root) if element.name == "TOKEN"):
        gap = "" if not pieces else " " if token.attributes.get("sentence") == sentence else "\n"
        pieces.append(gap + tree.text(token))
        extents[_id(token)] = length + len(gap), length + len(pieces[-1])
        length, sentence = length + len(pieces[-1]), token.attributes.get("sentence")
    return "".join(pieces), extents


def _links(tree: Tree, relation: Element) -> Iterator[Relation]:
    """A relation may have several sources or targets. Only a TLINK, an SLINK or an ALINK is named by its type."""
    name, attributes = tree.name(relation), _attributes(relation)
    element, named = element_named(name), {fold(name): name for name in attributes}
    label = attributes.pop(named.get("reltype", ""), "").strip() if element else ""
    signal = attributes.pop(named.get("signalid", ""), "").strip()
    sources, targets = (
        [_id(end) for end in tree.children(relation) if end.name == side] or [""]
        for side in ("SOURCE", "TARGET")
    )
    for source, target in product(sources, targets):
        yield Relation(
            source, label or name, target, element, key=_id(relation), signal=signal, attributes=attributes
        )
