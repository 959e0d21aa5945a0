"""`tlinker convert` on the 2,452 stories of te3-silver, beside `tlinker check` on the same files.

Each run is a whole process. Memory is constant if a tenth of the stories needs about as much as all of them.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from annotator.files import write_atomically
from annotator.formats.sources import SourceFile, find_files
from annotator.timeml.wording import count
from benchmarks.support import data_folder

FORMATS = ("jsonl", "brat", "timeml", "table", "spacy")


@dataclass
class Cost:
    cpu_seconds: float
    seconds: float
    megabytes: float


def measure(*words: str | Path) -> Cost:
    begun = time.perf_counter()
    command = [sys.executable, "-m", "annotator", *words]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):  # `check` exits with 1 for a conflict.
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - begun, megabytes)


def unpack(folder: Path, step: int) -> int:
    """Write every `step`th story under `folder`, and a tenth of those under its own folder. Return how many."""
    found = find_files([data_folder() / "timeml" / "te3-silver.tar.gz"])
    stories = (source for source in found if isinstance(source, SourceFile))
    written = 0
    for story in (story for at, story in enumerate(stories) if at % step == 0):
        write_atomically(folder / ("rest" if written % 10 else "tenth") / story.name, story.content)
        written += 1
    return written


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--step", type=int, default=1, help="Use only every nth story.")
    parser.add_argument("--to", nargs="+", choices=FORMATS, default=FORMATS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        stories, out = Path(scratch, "stories"), Path(scratch, "out")
        print(count(unpack(stories, options.step), "document"))
        check = measure("check", stories)
        print(f"check: {check.cpu_seconds:.1f} s of CPU ({check.seconds:.1f} s), {check.megabytes:.0f} MB")
        for to in options.to:
            whole = measure("convert", stories, "--to", to, "--out", out / to)
            tenth = measure("convert", stories / "tenth", "--to", to, "--out", out / f"{to}-tenth")
            print(
                f"convert --to {to}: {whole.cpu_seconds:.1f} s of CPU ({whole.seconds:.1f} s), "
                f"{whole.cpu_seconds / check.cpu_seconds:.2f} times check's; "
                f"{whole.megabytes:.0f} MB, and {tenth.megabytes:.0f} MB for a tenth",
                flush=True,
            )


if __name__ == "__main__":
    main()
