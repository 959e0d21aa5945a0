"""Streaming an unannotated corpus: Penn-style trees, JSON lines or plain text, loose, gzipped or in archives."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, dropwhile, islice
from pathlib import Path, PurePosixPath

from annotator.errors import InputError
from annotator.formats.encoding import read_lines
from annotator.formats.walking import UNREADABLE, Entry, PassedOver, cause_of, list_files, unpack

# No passage is much longer than this, whatever the files are like, which is what keeps memory constant.
_PASSAGE_CHARACTERS = 20_000
_LINE_CHARACTERS = 20_000_000
_NOT_CORPUS = re.compile(r"(^|/)(docs?/|0?readme|licen[cs]e|copyright)", re.IGNORECASE)
_TREE_OPENING = re.compile(r"\s*\(\s*([A-Z][\w=#-]*\s*)?\(")
_ROOT = re.compile(r"\((\s*\(|\s*$|(S1|ROOT|TOP)\b)")
_BRACKET = re.compile(r"[()]")
_PAPER = "{}: passed over, as its name or its folder suggests notes on the corpus."
_OTHER = "{}: passed over, as it is not trees, JSON lines or text in a .txt file."

Note = Callable[[str], None]
"""It is called with a message for each file that is passed over."""


class Content(StrEnum):
    """What the text of a passage holds."""

    TEXT = "text"
    """Each line is a paragraph."""
    TREES = "trees"
    """Each line is a bracketed tree."""
    BROKEN_RECORD = "broken record"
    UNREADABLE = "unreadable"
    """The rest of a file cannot be read, and the text says why."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A document, or a part of a long one."""

    document: str
    content: Content
    text: str


def corpus_files(
    paths: Sequence[Path], *, outside: Path | None = None, note: Note = lambda _: None
) -> list[Entry]:
    """List the files under `paths` in a fixed order, leaving out documentation and the folder `outside`."""
    files = []
    for given in map(list_files, paths):
        for entry in given.entries:
            is_in_folder = entry.path != given.path
            if is_in_folder and outside and Path(entry.path).resolve().is_relative_to(outside.resolve()):
                continue
            if isinstance(entry, InputError):
                if not is_in_folder:
                    raise entry
                note(str(entry))
            elif is_in_folder and _NOT_CORPUS.search(entry.name):
                note(_PAPER.format(entry.name))
            else:
                files.append(entry)
    return files


def read_passages(file: Entry, note: Note = lambda _: None) -> Iterator[Passage]:
    """Read one of `corpus_files` in a single pass, since a compressed archive is slow to go back in."""
    for entry in unpack(file):
        if isinstance(entry, PassedOver):
            note(str(entry))
        elif isinstance(entry, InputError):
            yield Passage(file.name, Content.UNREADABLE, str(entry))
        elif entry.path == file.path:
            yield from _read(entry, entry.name, note)
        # Documents are split into training and test by name, so a member's name is the one in its archive.
        elif _NOT_CORPUS.search(name := entry.path.removeprefix(f"{file.path}/")):
            note(_PAPER.format(name))
        else:
            yield from _read(entry, name.removesuffix(".gz"), note)


def _read(entry: Entry, name: str, note: Note) -> Iterator[Passage]:
    try:
        with entry.open() as stream:
            yield from _passages(name, read_lines(stream, _LINE_CHARACTERS), note, named=entry.chosen)
    except UNREADABLE as error:
        yield Passage(
            name, Content.UNREADABLE, f"{entry.path}: it cannot be read to its end ({cause_of(error)})."
        )


def _passages(name: str, lines: Iterator[str], note: Note, *, named: bool) -> Iterator[Passage]:
    # The Penn Treebank opens its files with a notice, each line of which starts with "*x*".
    opening = list(islice(dropwhile(lambda line: not line.strip() or line.startswith("*x*"), lines), 3))
    head, lines = "".join(opening)[:4096], chain(opening, lines)
    if name.lower().endswith((".jsonl", ".ndjson", ".json")):
        yield from _records(name, lines)
    elif _TREE_OPENING.match(head):
        yield from _batches(name, Content.TREES, split_trees(lines))
    elif "\0" in head and named:
        yield Passage(name, Content.UNREADABLE, f"{name}: this is not text, JSON lines or trees.")
    elif "\0" in head or not (named or PurePosixPath(name).suffix.lower() in (".txt", ".text")):
        note(_OTHER.format(name))
    else:
        for part, passage in enumerate(_batches(name, Content.TEXT, _paragraphs(lines))):
            # One long file must still give documents to split by.
            yield Passage(f"{name}#{part}" if part else name, Content.TEXT, passage.text)


def _batches(document: str, content: Content, units: Iterable[str]) -> Iterator[Passage]:
    batch: list[str] = []
    size = 0
    for unit in units:
        batch.append(unit)
        size += len(unit)
        if size > _PASSAGE_CHARACTERS:
            yield Passage(document, content, "\n".join(batch))
            batch, size = [], 0
    if batch:
        yield Passage(document, content, "\n".join(batch))


def _records(name: str, lines: Iterable[str]) -> Iterator[Passage]:
    for number, line in enumerate(filter(str.strip, lines), 1):
        try:
            record = json.loads(line)
            document, paragraphs = f"{name}/{record.get('id', number)}", record["text"].splitlines()
        except (ValueError, KeyError, AttributeError, RecursionError):
            yield Passage(name, Content.BROKEN_RECORD, "")
        else:
            yield from _batches(document, Content.TEXT, paragraphs)


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Join the lines of text that was wrapped. A blank line ends a paragraph; the sentence splitter does the rest."""
    paragraph = ""
    for line in lines:
        paragraph = f"{paragraph} {line.strip()}".strip()
        if paragraph and (not line.strip() or len(paragraph) > _PASSAGE_CHARACTERS):
            yield paragraph
            paragraph = ""
    if paragraph:
        yield paragraph


def split_trees(lines: Iterable[str]) -> Iterator[str]:
    """Put each top-level bracket on one line. A root in the first column ends a tree that was left open."""
    parts: list[str] = []
    depth = size = 0
    for line in lines:
        if parts and ((_ROOT.match(line) and size > 2) or size > _PASSAGE_CHARACTERS * 5):
            yield " ".join(" ".join(parts).split())
            parts, depth, size = [], 0, 0
        start = 0
        if depth <= line.count(")"):
            for bracket in _BRACKET.finditer(line):
                if bracket[0] == "(":
                    start = start if depth else bracket.start()
                    depth += 1
                elif depth:
                    depth -= 1
                    if not depth:
                        yield " ".join(" ".join([*parts, line[start : bracket.end()]]).split())
                        parts, size = [], 0
        else:
            depth += line.count("(") - line.count(")")
        if depth:
            parts.append(line[start:])
            size += len(line.strip())
    if parts:
        yield " ".join(" ".join(parts).split())
