"""Streaming the documents of an unannotated corpus: plain text and JSON lines, gzipped or not."""

import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import InputError


@dataclass(frozen=True, slots=True)
class Passage:
    """A document, or a part of a long one."""

    document: str
    text: str


def corpus_files(paths: Sequence[Path]) -> list[Path]:
    """The files under `paths`, in a fixed order."""
    for path in paths:
        if not path.exists():
            raise InputError(str(path), "there is no such file or folder.")
    return [
        file
        for path in paths
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file.is_file()
    ]


def read_passages(files: Sequence[Path]) -> Iterator[Passage]:
    for file in files:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                record = json.loads(line)
                yield Passage(str(record.get("id", f"{file.name}/{number}")), record["text"])
