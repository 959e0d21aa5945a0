"""Mining a corpus in shards, in parallel, into a folder from which an interrupted run resumes."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from annotator.errors import InputError
from annotator.markers.pairs import Example


def read_examples(folder: Path) -> Iterator[Example]:
    for shard in sorted(folder.glob("shard-*.jsonl.gz")):
        try:
            with gzip.open(shard, "rt", encoding="utf-8") as lines:
                yield from (Example.from_json(json.loads(line)) for line in lines)
        except (OSError, EOFError, ValueError, KeyError, TypeError, zlib.error) as error:
            raise InputError(
                str(shard), f"this shard is damaged ({error}). Delete it and mine again."
            ) from error
