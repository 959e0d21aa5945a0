"""Reading Anafora's XML, in THYME's schema or TimeML's, with the text that lies beside it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import PurePosixPath

from annotator.errors import InputError
from annotator.formats.names import safe_name
from annotator.formats.neighbours import Neighbours
from annotator.formats.standoff.companions import (
    file_name,
    neighbour_path,
    read_neighbour,
    read_own,
    start_from_text,
)
from annotator.formats.standoff.naming import element_named, fold
from annotator.formats.standoff.record import MAX_ANNOTATIONS, TOO_MANY, Relation, Span, Standoff
from annotator.formats.standoff.report import shown
from annotator.formats.standoff.trees import Tree, has_element, root_name
from annotator.formats.walking import HEAD_BYTES, Entry
from annotator.timeml.markup import Element

TOOL = "Anafora"
_SOURCES = ("source", "eventinstanceid", "timeid", "eventid")
_TARGETS = (
    "target",
    "relatedtoeventinstance",
    "relatedtotime",
    "subordinatedeventinstance",
    "relatedtoevent",
)
_SPAN = re.compile(r"\s*([0-9]{1,11})\s*,\s*([0-9]{1,11})\s*")
_STATUS = re.compile(r"(?i)(\.(completed|inprogress))?\.xml$")

Properties = dict[str, list[str]]


def is_annotation(_entry: Entry, head: bytes) -> bool:
    return _opens_as_annotation(head)


def is_read_with_another(entry: Entry, head: bytes) -> bool:
    """Whether this is the text of annotation that the batch reads, or the entities that a file of relations repeats."""
    name = file_name(entry)
    if _opens_as_annotation(head):
        return _other_pass(entry.beside, name, "entity", "relation") is not None
    is_text = not name.lower().endswith((".xml", ".tml"))
    return is_text and any(_holds_annotation(entry.beside, other) for other in _files_of(entry.beside, name))


def read_anafora(entry: Entry) -> Iterator[Standoff]:
    """Anafora calls a file DOCUMENT.SCHEMA.ANNOTATOR.STATUS.xml, and a document's name may have dots."""
    name = file_name(entry)
    stems = [name[: dot.start()] for dot in re.finditer(r"\.", name)][::-1] or [name]
    texts = (stem for stem in stems if entry.beside.find(stem) or entry.beside.find(f"{stem}.txt"))
    stem = next(texts, stems[min(3, len(stems) - 1)])
    record = start_from_text(TOOL, entry, [stem, f"{stem}.txt"], re.sub(r"(?i)\.txt$", "", stem))
    files = {name: read_own(entry)}
    if earlier := _other_pass(entry.beside, name, "relation", "entity"):
        files = {earlier: read_neighbour(entry, earlier), **files}
    record.original += tuple(files.items())
    if set(_files_of(entry.beside, stem)) - files.keys():
        # Several people's work on one text, or work in several schemas, goes into a folder for each.
        path = PurePosixPath(record.name)
        record.name = str(path.parent / safe_name(_STATUS.sub("", name[len(stem) :])) / path.name)
    reader = _Reader(record, entry.path)
    for other, content in files.items():
        reader.add(Tree(content, neighbour_path(entry, other)))
    reader.finish()
    yield record


def _opens_as_annotation(head: bytes) -> bool:
    return root_name(head) == "data" and has_element(head, "annotations")


def _holds_annotation(folder: Neighbours, name: str) -> bool:
    if name not in folder.files:
        return False
    with folder.files[name]() as stream:
        return _opens_as_annotation(stream.read(HEAD_BYTES))


def _files_of(folder: Neighbours, text: str) -> list[str]:
    """List the XML files of the batch whose names begin with this text's."""
    return folder.given_as(re.sub(r"(?i)\.txt$", "", text), ".xml")


def _other_pass(folder: Neighbours, name: str, own: str, other: str) -> str | None:
    """Find the same annotator's file of the `other` pass, as Temporal-Entity is to Temporal-Relation."""
    wanted = re.sub(rf"(?i)-{own}(?=\.[^.]+\.[^.]+\.xml$)", f"-{other}", name)
    found = folder.find(wanted) if wanted != name else None
    return found if found in folder.given else None


class _Reader:
    """This collects the annotations of one text by id. A later file's replace an earlier one's."""

    def __init__(self, record: Standoff, path: str) -> None:
        self.record, self.path = record, path
        self.spans: dict[str, Span] = {}
        self.relations: dict[str, tuple[str, Properties]] = {}

    def add(self, tree: Tree) -> None:
        self.record.leave_out("annotations under adjudication", len(tree.children(tree.root, "ADJUDICATION")))
        seen = set()
        for element in tree.children(tree.root, "ANNOTATIONS"):
            key, name = (
                tree.child_text(element, "ID") or f"line {element.line}",
                tree.child_text(element, "TYPE"),
            )
            self.record.leave_out("annotations whose id a later one has too", key in seen)
            seen.add(key)
            properties: Properties = defaultdict(list)
            for child in tree.children(element, "PROPERTIES"):
                if value := tree.text(child):
                    properties[tree.name(child)].append(value)
            if element.name == "ENTITY":
                self.spans[key] = Span(
                    key, name, self._parts(tree, element), _joined(properties), line=element.line
                )
            else:
                self.relations[key] = name, properties

    def _parts(self, tree: Tree, entity: Element) -> list[tuple[int, int]]:
        written = tree.child_text(entity, "SPAN")
        parts = [_SPAN.fullmatch(part) for part in written.split(";") if part.strip()]
        if not all(parts):
            problem = f"the span “{shown(written)}” is not two offsets. Write it like 6,10."
            raise InputError(self.path, problem, line=entity.line)
        return [(int(part[1]), int(part[2])) for part in parts if part]

    def finish(self) -> None:
        first_instances = self._add_instances()
        self.record.spans += self.spans.values()
        for key, (name, properties) in self.relations.items():
            if fold(name) == "makeinstance":
                continue
            sources, targets = (_take(properties, names) for names in (_SOURCES, _TARGETS))
            label, signal = (
                "".join(_take(properties, names)[:1]) for names in (("reltype", "type"), ("signalid",))
            )
            if not (sources or targets):
                self.record.leave_out(f"{name} relations, which have no source and no target")
                continue
            if len(self.record.relations) + len(sources) * len(targets) > MAX_ANNOTATIONS:
                raise InputError(self.path, TOO_MANY)
            for ends in product(sources or [""], targets or [""]):
                source, target = (first_instances.get(end, end) for end in ends)
                link = Relation(source, label or name, target, element_named(name), key=key, signal=signal)
                self.record.relations.append(replace(link, attributes=_joined(properties)))

    def _add_instances(self) -> dict[str, str]:
        """In TimeML's schema, a link points at a MAKEINSTANCE relation. Each takes the place of its event."""
        first_instances: dict[str, str] = {}
        for key, (name, properties) in self.relations.items():
            if fold(name) != "makeinstance":
                continue
            if event := self.spans.get("".join(_take(properties, ("eventid",))[:1])):
                self.spans[key] = replace(event, key=key, attributes=event.attributes | _joined(properties))
                first_instances.setdefault(event.key, key)
            else:
                self.record.leave_out("instances of events that are missing")
        for event_key in first_instances:
            del self.spans[event_key]
        return first_instances


def _take(properties: Properties, names: tuple[str, ...]) -> list[str]:
    """Remove the properties that have these folded names, and return their values."""
    return [value for name in list(properties) if fold(name) in names for value in properties.pop(name)]


def _joined(properties: Properties) -> dict[str, str]:
    return {name: " ".join(values) for name, values in properties.items()}
