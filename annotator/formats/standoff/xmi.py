"""Reading UIMA's XMI as INCEpTION and WebAnno write it. No type system is needed, and E3C comes with none."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePosixPath

from annotator.errors import InputError
from annotator.formats.standoff.companions import file_name, read_own
from annotator.formats.standoff.naming import NO_NAMING, element_named, fold
from annotator.formats.standoff.record import Counting, Relation, Span, Standoff
from annotator.formats.standoff.report import shown
from annotator.formats.standoff.trees import Tree, root_name
from annotator.formats.walking import Entry
from annotator.timeml.markup import Element

TOOL = "UIMA XMI"
_STRUCTURE = frozenset(
    "NULL SOFA VIEW FSARRAY DOCUMENTMETADATA DOCUMENTANNOTATION TAGSETDESCRIPTION TAGDESCRIPTION CASMETADATA "
    "LAYERDEFINITION FEATUREDEFINITION".split()
)
_SEGMENTS = frozenset({"TOKEN", "SENTENCE", "PARAGRAPH"})
_GRAMMAR = re.compile(r"/dkpro/core/api/(?:segmentation|lexmorph|syntax|coref)/")
"""The layers in these namespaces hold lemmas, parts of speech and parses. The lemma "time" is no TIMEX3."""
_PROJECT = re.compile(r"exportedproject.*\.json")
_PLACE = frozenset({"sofa", "begin", "end", "Governor", "Dependent"})
_LINK_LABELS = ("reltype", "relation", "relationtype", "label", "value", "type", "role", "dependencytype")
_TYPES = ("label", "tag", "type", "category", "kind")
_DATES = ("doctime", "dct", "documentdate", "documentcreationtime")
# XML 1.1, which INCEpTION offers, allows references to control characters.
_CONTROL = re.compile(rb"&#(?:[1-8]|1[124-9]|2[0-9]|3[01]|x(?:[1-8bcef]|1[0-9a-f]));", re.IGNORECASE)
# Some of Java's serialisers write an emoji as references to its two UTF-16 units, which XML does not allow.
_UNITS = re.compile(rb"&#(5[56][0-9]{3});&#(5[67][0-9]{3});")


def is_xmi(entry: Entry, head: bytes) -> bool:
    return root_name(head) == "xmi" or entry.name.lower().endswith(".xmi")


def spare_part(entry: Entry) -> str | None:
    """Say what this file of a project's export is, if it is not somebody's work in XMI."""
    path = PurePosixPath(entry.name)
    if entry.chosen:
        return None
    if path.suffix == ".ser" and path.parent.parent.name in ("annotation_ser", "curation_ser"):
        return "INCEpTION's own copy. tlinker reads a project that is exported with UIMA CAS XMI too."
    if path.stem == "INITIAL_CAS":
        return "a document as it was before anyone worked on it. Give it by itself to read it."
    if path.parent.name == "source" and any(map(_PROJECT.fullmatch, entry.beside.above)):
        return "a project's document as it was uploaded. Give the folder “source” to read these."
    return "a project's settings, which tlinker does not need." if _PROJECT.fullmatch(path.name) else None


def read_xmi(entry: Entry) -> Iterator[Standoff]:
    content = read_own(entry)
    readable, controls = _CONTROL.subn(b" ", _UNITS.sub(_as_one_character, content))
    tree = Tree(readable, entry.path)
    sofas = [element for element in tree.children(tree.root) if "sofaString" in element.attributes]
    if not sofas:
        raise InputError(entry.path, "this XMI holds no text. Export the document as UIMA CAS XMI.")
    sofa = next((sofa for sofa in sofas if sofa.attributes.get("sofaID") == "_InitialView"), sofas[0])
    path = _named(PurePosixPath(entry.name), tree)
    record = Standoff(
        TOOL, sofa.attributes["sofaString"], counting=Counting.UTF16, id=path.stem, name=str(path)
    )
    record.original = ((file_name(entry), content),)
    record.leave_out("control characters, for which a space stands", controls)
    _Reader(record, tree, entry.path).read(_id(sofa))
    yield record


def _as_one_character(units: re.Match[bytes]) -> bytes:
    high, low = int(units[1]) - 0xD800, int(units[2]) - 0xDC00
    is_pair = 0 <= high < 0x400 and 0 <= low < 0x400
    return b"&#%d;" % (0x10000 + 0x400 * high + low) if is_pair else units[0]


def _id(element: Element) -> str:
    return element.attributes.get("xmi:id", "")


def _named(path: PurePosixPath, tree: Tree) -> PurePosixPath:
    """A project's export has a folder for each document, with a file for each person. That is turned inside out."""
    titles = (element.attributes.get("documentTitle") for element in tree.children(tree.root))
    is_in_project = path.parent.parent.name in ("annotation", "curation") and "." in path.parent.name
    if is_in_project or (path.parent.name and path.parent.name == next(filter(None, titles), None)):
        return path.parent.parent / path.stem / f"{PurePosixPath(path.parent.name).stem}.tml"
    return path.with_name(f"{path.stem.removesuffix('.txt')}.tml")


class _Reader:
    def __init__(self, record: Standoff, tree: Tree, path: str) -> None:
        self.record, self.tree, self.path = record, tree, path
        self.by_id = {_id(element): element for element in tree.children(tree.root)}
        self.used_slots: set[Element] = set()
        declared = tree.root.attributes.items()
        self.grammar = {name.removeprefix("xmlns:") for name, address in declared if _GRAMMAR.search(address)}

    def read(self, sofa: str) -> None:
        others = []
        for element in self.tree.children(self.tree.root):
            given = element.attributes
            if element.name in _STRUCTURE:
                continue
            if given.get("sofa", sofa) != sofa:
                self.record.leave_out("annotations of other views")
            elif element.name in _SEGMENTS:
                self.record.leave_out("tokens, sentences and paragraphs, which tlinker finds anew")
            elif self.tree.prefix(element) in self.grammar:
                self.record.leave_out("lemmas, parts of speech and other grammatical annotations")
            elif "Governor" in given or "Dependent" in given:
                self._relation(element)
            elif self._take_date(element):
                continue
            elif "end" in given:
                self._span(element)
            else:
                others.append(element)
        for element in (element for element in others if element not in self.used_slots):
            self.record.leave_out(f"{self.tree.name(element)} structures")

    def _features(self, element: Element) -> dict[str, str]:
        """A feature that holds several strings is written as child elements."""
        features = {
            name: value
            for name, value in element.attributes.items()
            if name not in _PLACE and ":" not in name
        }
        for child in self.tree.children(element):
            name = self.tree.name(child)
            features[name] = f"{features.get(name, '')} {self.tree.text(child)}".strip()
        return {name: value for name, value in features.items() if value}

    def _take_date(self, element: Element) -> bool:
        """Read the date from a layer of metadata, which covers no words."""
        features = self._features(element)
        dates = [value for name, value in features.items() if fold(name) in _DATES]
        covers_words = element.attributes.get("begin", "0") != element.attributes.get("end", "0")
        if element.name != "METADATA" and (covers_words or not dates):
            return False
        self.record.date = self.record.date or "".join(dates[:1])
        self.record.leave_out("fields of the document's metadata", len(features) - len(dates[:1]))
        return True

    def _relation(self, element: Element) -> None:
        features, layer = self._features(element), self.tree.name(element)
        named = {fold(name): name for name in features}
        feature = next((named[name] for name in _LINK_LABELS if name in named), None)
        if feature is None:
            known = (name for name, value in features.items() if NO_NAMING.link_type(value, NO_NAMING.scheme))
            feature = next(known, next(iter(features)) if len(features) == 1 else "")
        source, target = (element.attributes.get(end, "") for end in ("Governor", "Dependent"))
        name = features.pop(feature, layer)
        link = Relation(source, name, target, element_named(layer), key=_id(element), attributes=features)
        self.record.relations.append(link)

    def _span(self, element: Element) -> None:
        """A layer such as EVENT names its spans. In any other, a span is named by its label if it has one.

        A layer that a project defined may call its label something like EntityType, which counts if its value is known.
        """
        offsets = [element.attributes.get(edge, "0") for edge in ("begin", "end")]
        if not all(re.fullmatch("-?[0-9]{1,11}", offset) for offset in offsets):
            problem = (
                f"a span runs from “{shown(offsets[0])}” to “{shown(offsets[1])}”. Make both whole numbers."
            )
            raise InputError(self.path, problem, line=element.line)
        features, layer = self._features(element), self.tree.name(element)
        for name in list(features):
            if slots := self._slots(name, features[name]):
                del features[name]
                self._add_slots(_id(element), name, slots)
        labels = chain(
            (name for name in features if fold(name) == "label"),
            (
                name
                for name in features
                if fold(name).endswith(_TYPES) and NO_NAMING.span_type(features[name])
            ),
            (name for name in features if fold(name) == "value"),
        )
        label = next(labels, "")
        name = layer if NO_NAMING.span_type(layer) else features.pop(label, layer)
        extent = int(offsets[0]), int(offsets[1])
        self.record.spans.append(Span(_id(element), name, [extent], features, layer=layer, line=element.line))

    def _slots(self, feature: str, value: str) -> list[Element]:
        """Return the slots that a feature lists. Their type is named after it, which tells them from numbers."""
        if (array := self.by_id.get(value)) and array.name == "FSARRAY":
            value = array.attributes.get("elements", "")
        slots = [self.by_id.get(identifier) for identifier in value.split()]
        found = [
            slot
            for slot in slots
            if slot and fold(feature) in fold(slot.name) and "end" not in slot.attributes
        ]
        return found if len(found) == len(slots) else []

    def _add_slots(self, source: str, feature: str, slots: list[Element]) -> None:
        self.used_slots.update(slots)
        for slot in slots:
            role, target = slot.attributes.get("role", "").strip(), slot.attributes.get("target", "")
            self.record.relations.append(Relation(source, role or feature, target, key=_id(slot)))
