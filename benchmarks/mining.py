"""Mining against the full spaCy pipeline on the same text, and on two cores against one."""

import gzip
import os
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")

import spacy

from annotator.formats.corpus import corpus_files, read_passages
from annotator.markers.mining import mine
from annotator.nlp.install import locate_pipeline
from benchmarks.support import data_folder, seconds

EVERY = 50
"""One document in this many is taken from each corpus, which keeps their proportions."""
SHARD_CHARACTERS = 100_000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sample, warm_up = Path(scratch, "sample.jsonl"), Path(scratch, "warm-up.jsonl")
        lines = []
        for path in sorted((data_folder() / "text").glob("*.jsonl.gz")):
            with gzip.open(path) as stream:
                lines += islice(stream, 0, None, EVERY)
        sample.write_bytes(b"".join(lines))
        warm_up.write_bytes(b"".join(lines[:20]))
        paragraphs = [
            line for passage in read_passages(corpus_files([sample])[0]) for line in passage.text.split("\n")
        ]
        words = sum(len(paragraph.split()) for paragraph in paragraphs)
        nlp = spacy.load(locate_pipeline())
        full = seconds(lambda: sum(1 for _ in nlp.pipe(paragraphs, batch_size=64)))
        print(f"{words:,} words; full spaCy pipeline: {words / full:,.0f} words a second")
        times = {}
        for jobs in (1, 2):
            # Like the pipeline above, each worker has loaded spaCy before the clock starts.
            mine([warm_up], Path(scratch, f"warm-{jobs}"), jobs=jobs, shard_characters=1)
            folder = Path(scratch, f"pairs-{jobs}")
            times[jobs] = seconds(
                partial(mine, [sample], folder, jobs=jobs, shard_characters=SHARD_CHARACTERS)
            )
        print(
            f"mining on one core: {words / times[1]:,.0f} words a second, {full / times[1]:.2f} times the pipeline"
        )
        print(
            f"mining on two cores: {words / times[2]:,.0f} words a second, {times[1] / times[2]:.2f} times one core"
        )


if __name__ == "__main__":
    main()
