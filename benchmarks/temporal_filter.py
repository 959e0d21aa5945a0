"""The precision of the filter on *as*, *while*, *since* and *once*, on a model-labelled sample.

    python -m benchmarks.temporal_filter build/pairs [--show]

The sentences cannot be shipped, so temporal_filter.tsv names each by a digest. `--show` prints them.
"""

import hashlib
import random
import sys
from pathlib import Path

from annotator.markers.mining import read_mined
from annotator.markers.pairs import GAP, Example
from annotator.markers.splits import split_by_document

FILTERED = ("as", "while", "since", "once")
KEPT, DROPPED = 25, 12
LABELS = Path(__file__).with_suffix(".tsv")


def digest(example: Example) -> str:
    return hashlib.sha256(example.text.encode()).hexdigest()[:12]


def sample(folder: Path) -> list[Example]:
    """From the test documents, which were not looked at while the rules were written."""
    test = split_by_document(read_mined(folder)[0], 0).test
    chosen = []
    for marker in FILTERED:
        for kept, size in ((True, KEPT), (False, DROPPED)):
            group = [each for each in test if (each.marker, each.temporal) == (marker, kept)]
            chosen += random.Random(0).sample(group, min(size, len(group)))
    random.Random(0).shuffle(chosen)
    return chosen


def main() -> None:
    examples = sample(Path(sys.argv[1]))
    if "--show" in sys.argv:
        for each in examples:
            print(digest(each), each.text.replace(GAP, f"[{each.marker}]"))
        return
    temporal = {line.split()[0]: line.split()[1] == "yes" for line in LABELS.read_text().splitlines()[1:]}
    for marker in FILTERED:
        for kept in (True, False):
            marks = [
                temporal[digest(each)] for each in examples if (each.marker, each.temporal) == (marker, kept)
            ]
            print(f"{marker}, {'kept' if kept else 'dropped'}: {sum(marks)} of {len(marks)} temporal")


if __name__ == "__main__":
    main()
