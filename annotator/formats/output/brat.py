"""Writing each document as brat's .txt and .ann files, and the annotation.conf that declares what they use."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count

from annotator.formats.output.json_lines import Record, as_record, on_one_line, usual_date_attributes
from annotator.formats.output.parts import Part, Writer, count_aside
from annotator.timeml.answers import Answers, Aside
from annotator.timeml.attributes import AXIS_CHOICES, CHOICES
from annotator.timeml.labels import label_name
from annotator.timeml.markables import OWN, Kind
from annotator.timeml.pairs import DCT
from annotator.timeml.scheme import Scheme
from annotator.timeml.subordination import OTHER_TYPES

COMMENT_TYPE = "tlinker"
"""A comment of this type holds, as JSON, the fields of a span or a link that brat has no place for."""
_NOT_IN_A_NAME = re.compile("[^A-Za-z0-9_-]")
_LINE_BREAKS = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_ENTITIES = {"EVENT": Kind.EVENT, "TIMEX3": Kind.TIME, "SIGNAL": Kind.SIGNAL, DCT: Kind.TIME}
_MENTIONS = f"EVENT|TIMEX3|{DCT}"
_FLAGS = {
    "temporalFunction": ("false", "true"),
    "functionInDocument": ("NONE", "CREATION_TIME", "PUBLICATION_TIME"),
}


@lru_cache(maxsize=256)
def brat_name(label: str) -> str:
    """Return a label as the name of a relation in brat, which allows few characters.

    >>> brat_name("bruce:before"), brat_name("BEFORE/AFTER(b,m,o,fi,di)")
    ('bruce_before', 'BEFORE')
    """
    return _NOT_IN_A_NAME.sub("_", label_name(label)) or "NONE"


def brat_writer(scheme: Scheme) -> Writer:
    """Return the writer whose annotation.conf offers this scheme's labels and attributes."""
    menus = _menus(scheme)
    return Writer(
        "annotation.conf",
        "text/plain",
        lambda answers: _write(answers, menus),
        "Left out of the brat files",
        b"# tlinker wrote this file, and writes it again with each export. Delete this line to keep your changes.\n",
        assemble=lambda lines: [_configuration(scheme, menus, lines)],
        suffixes=(".ann", ".txt"),
    )


_Menus = dict[tuple[str, str], list[str]]
"""This maps an entity's type and an attribute's name to the values from which a person chooses in brat."""


def _menus(scheme: Scheme) -> _Menus:
    extras = {Kind.EVENT: AXIS_CHOICES, Kind.TIME: _FLAGS}
    return {
        (entity, name.removeprefix(OWN)): [value for value in values if _is_name(value)]
        for entity, kind in _ENTITIES.items()
        for name, values in {
            **CHOICES[kind],
            **extras.get(kind, {}),
            **scheme.attributes.get(kind, {}),
        }.items()
        if values and _is_name(name.removeprefix(OWN))
    }


def _is_name(word: str) -> bool:
    return bool(word) and not _NOT_IN_A_NAME.search(word)


class _AnnFile:
    """This collects the lines of one .ann file. It takes what it writes out of each record, and comments the rest."""

    def __init__(self, text: str, menus: _Menus) -> None:
        self.text, self.menus = text, menus
        self.lines: list[str] = []
        self.entities: dict[str, str] = {}
        """This maps each id by which a link may name a span to brat's id."""
        self.relations: set[str] = set()
        self._spans, self._attributes, self._links, self._comments = (count(1) for _ in range(4))

    def add_span(self, span: Record) -> None:
        entity = self.entities[span["id"]] = f"T{next(self._spans)}"
        kind, fragments = span.pop("type"), _fragments(self.text, span.pop("start"), span.pop("end"))
        offsets = ";".join([f"{start} {end}" for start, end in fragments])
        words = " ".join([self.text[start:end] for start, end in fragments])
        self.lines.append(f"{entity}\t{kind} {offsets}\t{words}\n")
        noted = []
        for name, value in span.pop("attributes").items():
            if value in self.menus.get((kind, name), ()):
                self.lines.append(f"A{next(self._attributes)}\t{name} {entity} {value}\n")
            else:
                noted.append(f"{name}={on_one_line(value)}")
        if noted:
            self._comment("AnnotatorNotes", entity, " ".join(noted))
        self._comment(COMMENT_TYPE, entity, on_one_line(span))

    def add_link(self, link: Record, label: str) -> None:
        relation, name = f"R{next(self._links)}", brat_name(label)
        source, target = self.entities[link.pop("source")], self.entities[link.pop("target")]
        self.relations.add(name)
        self.lines.append(f"{relation}\t{name} Arg1:{source} Arg2:{target}\n")
        del link["relation"]
        link["label"] = label
        self._comment(COMMENT_TYPE, relation, on_one_line(link))

    def _comment(self, kind: str, target: str, comment: str) -> None:
        self.lines.append(f"#{next(self._comments)}\t{kind} {target}\t{comment}\n")


def _fragments(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Cut a span at its line breaks, since the line that quotes it cannot hold them."""
    if text[start:end].isprintable():
        return [(start, end)]
    edges = [start, *(at for found in _LINE_BREAKS.finditer(text, start, end) for at in found.span()), end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _write(answers: Answers, menus: _Menus) -> Part:
    record = as_record(answers, with_sentences=False)
    text, spans = _with_date(record)
    file = _AnnFile(text, menus)
    for span in spans:
        file.add_span(span)
    if "date_id" in record:
        file.entities[DCT] = file.entities[record["date_id"]]
    labels = [link.relation for link in answers.rows.values()]
    labels += [link["relation"] for link in record["links"][len(labels) :]]
    for link, label in zip(record["links"], labels, strict=True):
        file.add_link(link, label)
    left_out = []
    for link in record.get("other_links", ()):
        # A link of another scheme would look like this scheme's namesake.
        reason, _ = link.pop("reason"), link.pop("means", None)
        if reason is Aside.DEFECTIVE and {link["source"], link["target"]} <= file.entities.keys():
            file.add_link(link, link.get("label", link["relation"]))
        else:
            left_out.append(reason)
    return Part(
        record["id"],
        f"{json.dumps(sorted(file.relations))}\n".encode(),
        Counter(link.origin for link in answers.rows.values()),
        count_aside(left_out),
        {".ann": "".join(file.lines).encode(), ".txt": text.encode()},
    )


def _with_date(record: Record) -> tuple[str, list[Record]]:
    """Return the text and its spans. A link can end only at a span, so the date gets a last line of its own.

    brat has no comments on a whole document, so the date also takes what is known of that.
    """
    text, spans, date = record["text"], record["spans"], record.get("date_id")
    if date is None:
        return text, spans
    header: Record = {name: record[name] for name in ("title", "body", "docid", "finished") if name in record}
    if any(span["id"] == date for span in spans):
        return text, [span | {"date": True, **header} if span["id"] == date else span for span in spans]
    usual = usual_date_attributes(record["date"] or "")
    line = " ".join((record.get("date_text") or record["date"] or DCT).split())
    span = {"id": date, "type": DCT, "start": len(text) + 1, "end": len(text) + 1 + len(line)}
    return f"{text}\n{line}", [*spans, span | {"attributes": record.get("date_attributes", usual), **header}]


def _configuration(scheme: Scheme, menus: _Menus, parts: Iterable[bytes]) -> bytes:
    """Each part is a line that lists the relations of one document."""
    used = {name for line in parts for name in json.loads(line)}
    offered = [brat_name(choice.label) for choice in scheme.choices]
    relations = dict.fromkeys([*offered, *sorted(used - OTHER_TYPES.keys()), *OTHER_TYPES])
    sections = {
        "entities": _ENTITIES,
        "relations": [
            *(f"{name}\tArg1:{_MENTIONS}, Arg2:{_MENTIONS}" for name in relations),
            "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        ],
        "events": (),
        "attributes": _declarations(menus),
    }
    return "\n".join(
        "".join(f"{line}\n" for line in (f"[{name}]", *lines)) for name, lines in sections.items()
    ).encode()


def _declarations(menus: _Menus) -> Iterator[str]:
    """brat allows an attribute one declaration, so entities that share a name share its values."""
    entities, values = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for (entity, name), menu in menus.items():
        if menu:
            entities[name].append(entity)
            values[name] += menu
    for name, types in entities.items():
        yield f"{name}\tArg:{'|'.join(types)}, Value:{'|'.join(dict.fromkeys(values[name]))}"
