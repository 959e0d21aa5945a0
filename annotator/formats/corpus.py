"""Streaming an unannotated corpus: Penn-style trees, JSON lines or plain text, loose, gzipped or in archives."""

import gzip
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, dropwhile, islice
from pathlib import Path, PurePosixPath
from typing import IO

from annotator.errors import InputError
from annotator.formats.archives import ARCHIVE_SUFFIXES, UNREADABLE, cause_of

# No passage is much longer than this, whatever the files are like, which is what keeps memory constant.
_PASSAGE_CHARACTERS = 20_000
_LINE_CHARACTERS = 20_000_000
_NOT_CORPUS = re.compile(r"(^|/)(\.|__MACOSX/|docs?/|0?readme|licen[cs]e|copyright)", re.IGNORECASE)
_TREE_OPENING = re.compile(r"\s*\(\s*([A-Z][\w=#-]*\s*)?\(")
_ROOT = re.compile(r"\((\s*\(|\s*$|(S1|ROOT|TOP)\b)")
_BRACKET = re.compile(r"[()]")
_PAPER = "{}: passed over, as it is hidden, or its name or its folder suggests notes on the corpus."
_OTHER = "{}: passed over, as it is not trees, JSON lines or text in a .txt file."

Note = Callable[[str], None]
"""It is called with a message for each file that is passed over."""


class Content(StrEnum):
    TEXT = "text"
    """One paragraph on each line."""
    TREES = "trees"
    """One bracketed tree on each line."""
    BROKEN_RECORD = "broken record"
    UNREADABLE = "unreadable"
    """The rest of a file. The text says why."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A document, or a part of a long one."""

    document: str
    content: Content
    text: str


@dataclass(frozen=True, slots=True)
class CorpusFile:
    path: Path
    name: str
    named: bool
    """Whether the user named it, rather than its folder."""


def corpus_files(
    paths: Sequence[Path], *, outside: Path | None = None, note: Note = lambda _: None
) -> list[CorpusFile]:
    """The files under `paths`, in a fixed order, leaving out documentation and the folder `outside`."""
    files = []
    for path in paths:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                name = file.relative_to(path).as_posix()
                is_output = outside is not None and file.resolve().is_relative_to(outside.resolve())
                if file.is_dir() or is_output:
                    continue
                if _NOT_CORPUS.search(name):
                    note(_PAPER.format(name))
                elif not file.is_file():
                    note(_OTHER.format(name))
                else:
                    files.append(CorpusFile(file, name, named=False))
        elif path.exists():
            files.append(CorpusFile(path, path.name, named=True))
        else:
            raise InputError(str(path), "there is no such file or folder. Check the path.")
    return files


def read_passages(file: CorpusFile, note: Note = lambda _: None) -> Iterator[Passage]:
    try:
        with file.path.open("rb") as stream:
            if file.name.lower().endswith(ARCHIVE_SUFFIXES):
                for name, member in _members(file.name, stream):
                    if _NOT_CORPUS.search(name.removeprefix("./")):
                        note(_PAPER.format(name))
                    else:
                        yield from _passages(name, member, note, named=False)
            else:
                yield from _passages(file.name, stream, note, named=file.named)
    except UNREADABLE as error:
        cause = cause_of(error)
        yield Passage(file.name, Content.UNREADABLE, f"{file.path}: it cannot be read to its end ({cause}).")


def _members(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(stream) as archive:
            for member in archive.infolist():
                if not member.is_dir():
                    yield member.filename, archive.open(member)
        return
    with tarfile.open(fileobj=stream) as tar:
        while info := tar.next():
            if info.isfile() and (content := tar.extractfile(info)):
                yield info.name, content


def _passages(name: str, stream: IO[bytes], note: Note, *, named: bool) -> Iterator[Passage]:
    lines = _lines(gzip.GzipFile(fileobj=stream) if name.endswith(".gz") else stream)  # type: ignore[arg-type]
    name = name.removesuffix(".gz")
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


def _lines(stream: IO[bytes]) -> Iterator[str]:
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    encoding = "utf-16" if buffered.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    text = io.TextIOWrapper(buffered, encoding, errors="replace")
    return iter(lambda: text.readline(_LINE_CHARACTERS), "")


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
    """Each top-level bracket on one line. A root in the first column ends a tree that was left open."""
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
