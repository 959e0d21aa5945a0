"""Reading brat's stand-off format: an .ann file, and the .txt beside it."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.standoff.companions import file_name, read_own, start_from_text
from annotator.formats.standoff.fields import FieldError, attributes_of, extent_of, provenance_of, text_of
from annotator.formats.standoff.naming import element_named, fold
from annotator.formats.standoff.record import MAX_ANNOTATIONS, Relation, Span, Standoff
from annotator.formats.standoff.report import shown
from annotator.formats.walking import Entry
from annotator.timeml.attributes import TIME_REFERENCES, is_valid_value
from annotator.timeml.labels import label_name
from annotator.timeml.pairs import DCT

TOOL = "brat"
MAX_LINES = 10 * MAX_ANNOTATIONS
_LONGEST_QUOTE = 2000
_OURS = "tlinker"
"""A comment of this type holds, as JSON, what tlinker wrote that brat has no place for."""
_OFFSETS = r"[0-9]{1,11} +[0-9]{1,11}"
_LINES = {
    "T": re.compile(rf"(\S+)\s++([^\t]{{1,200}}?) ++({_OFFSETS}(?: *; *{_OFFSETS})*+)(?:\s(.*))?"),
    "E": re.compile(r"(\S+)\s+[^\s:]+:(\S+)((?:\s+[^\s:]+:\S+)*+)\s*"),
    "R": re.compile(r"(\S+)\s+(\S+)\s+([^\s:]+):(\S+)\s+[^\s:]+:(\S+)(?:\s.*)?"),
    "*": re.compile(r"(\S+)\s+(\S+)((?:\s+\S+)++)\s*"),
    "A": re.compile(r"(\S+)\s+(\S+)\s+(\S+)(?:\s(.*))?"),
    "#": re.compile(r"(\S+)\s+(\S+)\s+(\S+)(?:\s(.*))?"),
    "N": re.compile(r".*"),
}
_NOTED = re.compile(r"""(?<![^\s,;])([^\s=,;"]+)\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^\s,;]+)""")
_REFERENCES = {fold(name): name for name in TIME_REFERENCES}


def is_annotation(entry: Entry, _head: bytes) -> bool:
    return entry.name.lower().endswith(".ann")


def is_its_text(entry: Entry, _head: bytes) -> bool:
    """Whether this is the text of an .ann file that the batch reads."""
    path = PurePosixPath(entry.name)
    return path.suffix.lower() == ".txt" and any(
        len(name) == len(path.name) for name in entry.beside.given_as(path.stem, ".ann")
    )


def read_brat(entry: Entry) -> Iterator[Standoff]:
    stem = PurePosixPath(entry.name).stem
    record = start_from_text(TOOL, entry, [f"{stem}.txt", stem], stem)
    content = read_own(entry)
    record.original += ((file_name(entry), content),)
    _Reader(record, entry.path).read(to_text(content))
    yield record


class _Reader:
    def __init__(self, record: Standoff, path: str) -> None:
        self.record, self.path = record, path
        self.spans: dict[str, Span] = {}
        """This holds each span under its own id, and under that of the event which it triggers."""
        self.relations: dict[str, Relation] = {}
        self.triggers: set[str] = set()

    def read(self, annotation: str) -> None:
        """A line may refer to a later one, so the lines are taken kind by kind."""
        lines = self._lines(annotation)
        steps = {
            "T": self._span,
            "E": self._event,
            "R": self._relation,
            "*": self._equivalence,
            "A": self._attribute,
            "#": self._note,
        }
        for kind, step in steps.items():
            for number, parts in lines[kind]:
                try:
                    step(number, *parts)  # type: ignore[operator]
                except FieldError as error:
                    raise InputError(self.path, str(error), line=number) from None
        self.record.leave_out("normalisations", len(lines["N"]))
        for relation in self.record.relations:
            relation.source, relation.target = self._key(relation.source), self._key(relation.target)
        self._restore_references()

    def _lines(self, annotation: str) -> dict[str, list[tuple[int, list[str]]]]:
        if max(annotation.count("\n"), annotation.count("\r")) > MAX_LINES:
            raise InputError(self.path, f"it has more than the limit of {MAX_LINES:,} lines. Split it.")
        lines: dict[str, list[tuple[int, list[str]]]] = {kind: [] for kind in _LINES}
        cut_short: list[str] = []
        for number, line in enumerate(re.split(r"\r\n?|\n", annotation), 1):
            line = line.lstrip()
            kind = line[:1].upper().replace("M", "A")
            found = re.match(r"[A-Za-z#*][^\s\d]*\d|[#*]\s|\S+\t", line) and kind in _LINES
            if found and (whole := _LINES[kind].fullmatch(line)):
                parts = list(whole.groups(""))
                lines[kind].append((number, parts))
                cut_short = parts if kind == "T" else []
            elif (
                cut_short
                and line
                and len(cut_short[3]) < _LONGEST_QUOTE
                and line.strip() in self._words(cut_short[2])
            ):
                cut_short[3] += f"\n{line}"  # Scripts quote a span with its line breaks.
            elif line and kind != "#":
                problem = (
                    f"“{shown(line)}” is not a line of brat's format. Write a span like T1, a tab, “EVENT 6 10”, "
                    "a tab and its words, or delete the line."
                )
                raise InputError(self.path, problem, line=number)
        return lines

    def _words(self, offsets: str) -> str:
        edges = re.findall("[0-9]+", offsets)
        return self.record.text[int(edges[0]) : min(int(edges[-1]), int(edges[0]) + _LONGEST_QUOTE)]

    def _key(self, identifier: str) -> str:
        return self.spans[identifier].key if identifier in self.spans else identifier

    def _add(self, span: Span) -> None:
        self.spans.setdefault(span.key, span)
        self.record.spans.append(span)

    def _span(self, number: int, key: str, name: str, offsets: str, quote: str) -> None:
        edges = list(map(int, re.findall("[0-9]+", offsets)))
        parts = list(zip(edges[::2], edges[1::2], strict=True))
        self._add(Span(key, name, parts, quote=quote or None, line=number))

    def _event(self, number: int, key: str, trigger: str, arguments: str) -> None:
        """A second event on one trigger is a further instance. Each argument is a link that is named by its role."""
        if trigger not in self.spans:
            self.record.leave_out("events whose trigger is missing")
        elif trigger in self.triggers:
            self._add(replace(self.spans[trigger], key=key, attributes={}, line=number))
        else:
            self.triggers.add(trigger)
            self.spans[key] = self.spans[trigger]
        for argument in arguments.split():
            role, _, target = argument.rpartition(":")
            role = role if fold(role).startswith("arg") else role.rstrip("0123456789")
            self.record.relations.append(Relation(key, role, target))

    def _relation(self, _number: int, key: str, name: str, role: str, first: str, second: str) -> None:
        source, target = (second, first) if fold(role) in ("arg2", "target") else (first, second)
        if fold(name) in _REFERENCES and source in self.spans:
            self.spans[source].attributes[_REFERENCES[fold(name)]] = self._key(target)
        else:
            self.relations[key] = Relation(source, name, target, key=key)
            self.record.relations.append(self.relations[key])

    def _equivalence(self, _number: int, _key: str, name: str, members: str) -> None:
        self.record.relations += (
            Relation(first, name, second) for first, second in pairwise(members.split())
        )

    def _attribute(self, _number: int, _key: str, name: str, holder: str, value: str) -> None:
        self._set(holder, {name: value.strip() or "true"})

    def _set(self, holder: str, attributes: dict[str, str]) -> None:
        if holder in self.spans:
            self.spans[holder].attributes |= attributes
        elif relation := self.relations.get(holder):
            for name, value in attributes.items():
                if fold(name) in ("reltype", "type") and element_named(relation.name):
                    relation.element, relation.name = element_named(relation.name), value
                else:
                    relation.attributes[name] = value
        else:
            self.record.leave_out("attributes and notes that belong to no span or link")

    def _note(self, _number: int, _key: str, kind: str, holder: str, note: str) -> None:
        """A note may hold attributes, like value="P25Y", or only a time's value. Other words are a comment."""
        if kind == _OURS:
            self._restore(holder, note)
            return
        attributes = {name: _unquoted(value) for name, value in _NOTED.findall(note)}
        if rest := _NOTED.sub("", note).strip(" \t,;"):
            is_value = holder in self.spans and "tim" in fold(self.spans[holder].name)
            value = _unquoted(rest)
            attributes.setdefault(
                *(("value", value) if is_value and is_valid_value(value) else ("comment", rest))
            )
        self._set(holder, attributes)

    def _restore(self, holder: str, comment: str) -> None:
        """Take back what tlinker wrote. A link that somebody has relabelled in brat is no longer its model's."""
        try:
            fields: Any = json.loads(comment)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise FieldError("this tlinker comment is damaged. Delete the line.")
        self.record.verbatim = True
        if span := self.spans.get(holder):
            span.id, span.eid, span.made = (
                text_of(fields, "id"),
                text_of(fields, "eid"),
                provenance_of(fields),
            )
            span.computed = fields.get("computed") is True
            if fields.get("date") is True or span.name == DCT:
                self.record.date_key, self.record.finished = span.key, fields.get("finished") is True
                self.record.body = extent_of(fields, "body")
                self.record.title, self.record.docid = text_of(fields, "title"), text_of(fields, "docid")
        elif relation := self.relations.get(holder):
            relation.key, relation.signal = text_of(fields, "id"), text_of(fields, "signal")
            relation.attributes |= attributes_of(fields)
            label = text_of(fields, "label")
            if fold(label_name(label) or "NONE") == fold(relation.name):
                relation.label, relation.made = label, provenance_of(fields)
                relation.element, relation.defective = element_named(text_of(fields, "type")), True

    def _restore_references(self) -> None:
        """tlinker names signals and times by their TimeML ids, and writes a date outside the text as a last line."""
        record = self.record
        keys = {span.id: span.key for span in record.spans if span.id}
        for relation in record.relations:
            relation.signal = keys.get(relation.signal, relation.signal)
            relation.defective &= relation.source in self.spans and relation.target in self.spans
        date = self.spans.get(record.date_key)
        if date and date.name == DCT and date.quote:
            last_line = re.search(rf"\r?\n{re.escape(date.quote)}\s*\Z", record.text)
            if last_line and len(date.parts) == 1:
                # A CR before that line is the text's own, unless all the line ends were changed since.
                start = date.parts[0][0] - 1
                record.text = record.text[
                    : start if record.text[start:].strip() == date.quote else last_line.start()
                ]
                record.date_text, date.parts, date.quote = date.quote, [], None


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] != value[-1] or value[0] not in "\"'":
        return value
    try:
        return str(json.loads(value))
    except ValueError:
        return value[1:-1]
