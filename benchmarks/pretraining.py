"""What pre-training on free labels adds to a small model: `python -m benchmarks.pretraining PAIRS [CASE...]`.

PAIRS is a folder from `tlinker markers mine`. A case is like `markers:20`: the free labels, which are `none`, `markers`
or `dates` (with the markers), and the number of annotated documents. Checkpoints are kept in `build/pretraining`.
"""

import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from annotator.formats.names import story_name
from annotator.learning.folders import ModelFolder
from annotator.neural.tasks import Output
from annotator.relations.analysis import Analysis
from annotator.relations.examples import Lesson, Source
from annotator.relations.neural import load_neural
from annotator.relations.pair_model import DocumentPairs
from annotator.timeml.labels import MEANINGS
from annotator.workflows.tuning import Corpus, Plan, Training
from benchmarks.splits import development
from benchmarks.support import ROOT, data_folder, documents_in

PAIRS, DATED_WORDS = 15_000, 800_000
EPOCHS = {0: 0, 20: 10, 205: 5}


def accuracies(folder: Path, held: Sequence[Lesson]) -> str:
    """The network labels the linked pairs alone, since the regressions beside it need annotated documents."""
    model, right, total = load_neural(ModelFolder(folder)), Counter[str](), Counter[str]()
    for lesson in held:
        gold = lesson.labels[Source.FILES]
        scores = model.scores(Output.FILES, DocumentPairs(model.features(lesson.analysis)), list(gold))
        for ((a, b), label), best in zip(gold.items(), scores.argmax(axis=1), strict=True):
            groups = {"all pairs": True, "events": b.is_event}
            groups["events of one sentence"] = b.is_event and a.sentence is b.sentence
            for group in filter(groups.get, groups):
                total[group] += 1
                right[group] += MEANINGS[Output.FILES.labels[best]] == MEANINGS[label]
    return "; ".join(f"{group} {100 * right[group] / size:.1f} of {size:,}" for group, size in total.items())


def main() -> None:
    data, names, work = data_folder(), development(), ROOT / "build" / "pretraining"
    documents = documents_in(data / "timeml" / "tbaq-cleaned")
    held = [Lesson(Analysis(document), {}) for document in documents if story_name(document.name) in names]
    training = [document for document in documents if story_name(document.name) not in names]
    random.Random(0).shuffle(training)
    none = Plan(work=work)
    markers = replace(none, pairs=Path(sys.argv[1]), most_pairs=PAIRS)
    dates = replace(markers, dated={data / "text" / "wikipedia.jsonl.gz": DATED_WORDS})
    plans = {"none": none, "markers": markers, "dates": dates}
    # The cues are counted without their labels. With the same ones, all cases can share one pre-training.
    vocabulary, free = Training(Corpus(training), none, print).vocabulary, {}
    for case in sys.argv[2:] or [f"{name}:{size}" for name, size in product(plans, EPOCHS)][1:]:
        name, size = case.split(":")
        corpus = Corpus(training[: int(size) or 20], links=data / "links", held_out=names)
        run = Training(corpus, replace(plans[name], epochs=EPOCHS[int(size)]), print)
        run.vocabulary = vocabulary
        run.free_samples = free[name] = free.get(name) or run.free_samples
        run.write(ModelFolder(work / f"{name}-{size}"), "benchmarks.pretraining")
        print(f"{name}, {size} documents: {accuracies(work / f'{name}-{size}', held)}", flush=True)


if __name__ == "__main__":
    main()
