"""`tlinker annotate` on 1,000 news stories in plain text, beside spaCy's own parse of the same text.

Each side is a whole process, from its start to its exit, and both get the same number of cores.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil
from joblib import cpu_count

from annotator.nlp.install import locate_pipeline
from benchmarks.support import data_folder

STORIES = 1000
# As quick as the default of 256 texts, and it shares 1,000 of them evenly between processes.
SPACY_BATCH = 16
SPACY = f"""
import json, sys, spacy
texts = (json.loads(line)["text"] for line in open(sys.argv[2], encoding="utf-8"))
for _ in spacy.load(sys.argv[1]).pipe(texts, n_process=int(sys.argv[3]), batch_size={SPACY_BATCH}):
    pass
"""


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the resident memory of all its processes together."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.megabytes:.0f} MB"


def stories() -> list[str]:
    """Every fourth is from Wikinews, whose stories are long, and the rest are Reuters' short ones."""
    sources = {}
    for name in ("wikinews", "reuters21578"):
        with gzip.open(data_folder() / "text" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            sources[name] = list(islice(lines, STORIES))
    return [sources["reuters21578"][at] if at % 4 else sources["wikinews"][at // 4] for at in range(STORIES)]


def cost_of(*words: object) -> Cost:
    start, used, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    process = psutil.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL, env=environment)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"The command failed with code {process.returncode}.")
    return Cost(time.perf_counter() - start, sum(os.times()[2:4]) - used, peak / 2**20)


def annotating(table: Path, jobs: int) -> Cost:
    out = table.with_suffix(f".{jobs}")
    return cost_of("-m", "annotator", "annotate", table, "--out", out, "--date", "2019-01-04", "--jobs", jobs)


def main() -> None:
    lines = stories()
    print(f"{len(lines):,} stories, {sum(len(json.loads(each)['text'].split()) for each in lines):,} words")
    with tempfile.TemporaryDirectory() as folder:
        whole, tenth = Path(folder, "whole.jsonl"), Path(folder, "tenth.jsonl")
        whole.write_text("".join(lines), encoding="utf-8")
        tenth.write_text("".join(lines[: STORIES // 10]), encoding="utf-8")
        for jobs in sorted({1, cpu_count()}):
            parsing, ours = cost_of("-c", SPACY, locate_pipeline(), whole, jobs), annotating(whole, jobs)
            print(
                f"Processes: {jobs}\n  spaCy: {parsing}\n  annotate: {ours}\n"
                f"  {ours.seconds / parsing.seconds:.2f} times spaCy's time "
                f"({ours.cpu_seconds / parsing.cpu_seconds:.2f} times its CPU)\n"
                f"  annotate, the first {STORIES // 10}: {annotating(tenth, jobs)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
