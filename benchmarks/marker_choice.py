"""Each shipped marker chooser under a uniform prior, on held-out news sentences that it has not seen.

python -m benchmarks.marker_choice build/pairs
"""

import sys
from pathlib import Path

from annotator.markers.mining import read_mined
from annotator.markers.pairs import MARKERS
from annotator.markers.splits import resample, split_by_document
from annotator.workflows.marker_prediction import load_chooser, marker_models


def main() -> None:
    test = split_by_document(read_mined(Path(sys.argv[1]))[0], 0).test
    # Wikipedia is in the encoder's pretraining text.
    items = resample(
        [each for each in test if not each.document.startswith("wikipedia")], dict.fromkeys(MARKERS, 1), 0
    )
    print(f"{len(items)} sentences, as many for each marker, non-temporal uses included")
    for name in marker_models(""):
        choices = load_chooser(name).choose([each.text for each in items], uniform_prior=True)
        right = sum(choice.marker == item.marker for choice, item in zip(choices, items, strict=True))
        print(f"{name}: {right / len(items):.1%}")


if __name__ == "__main__":
    main()
