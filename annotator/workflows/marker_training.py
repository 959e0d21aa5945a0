"""Training a marker model from mined pairs, and scoring it on the pairs that were held out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from annotator.learning.folders import Manifest, ModelFolder
from annotator.learning.linear import Floats
from annotator.markers import paper
from annotator.markers.features import FEATURES_VERSION
from annotator.markers.kinds import TITLES, ModelKind
from annotator.markers.lexicon import CREDITS, Lexicon
from annotator.markers.mining import read_mined
from annotator.markers.model import MarkerModel
from annotator.markers.pairs import Example
from annotator.markers.splits import resample, split_by_document
from annotator.markers.storage import save_marker_model
from annotator.markers.training import Trainer, columns
from annotator.scoring.labels import LabelScores, score_labels
from annotator.workflows.credits import describe_sources, is_stand_in


def evaluate(
    model: MarkerModel, examples: Sequence[Example], *, prior: Floats | None = None, any_use: bool = False
) -> LabelScores:
    pairs, truth = columns(examples, model.labels)
    chosen = model.probabilities(pairs, prior=prior, any_use=any_use).argmax(axis=1)
    return score_labels(truth, chosen.tolist(), len(model.labels))


def train_marker_model(
    mined: Path, kind: ModelKind, lexicon: Lexicon, folder: Path, seed: int, command: str
) -> Manifest:
    examples, sources = read_mined(mined)
    trainer = Trainer(split_by_document(examples, seed), lexicon, seed)
    model = trainer.train(kind, calibrated=True)
    learned = len(trainer.temporal.train) + len(trainer.temporal.development)
    corpus = (
        "news, essays and Wikipedia, which stand in for the paper's BLLIP corpus"
        if is_stand_in(sources)
        else ", ".join(sources)
    )
    manifest = Manifest(
        kind=model.kind,
        features_version=FEATURES_VERSION,
        description=f"{TITLES[kind]}, trained on {learned:,} temporal clause pairs mined from {corpus}.",
        training_data=[*describe_sources(sources), *CREDITS],
        command=command,
        seed=seed,
        settings=save_marker_model(model, ModelFolder(folder)),
        scores=_held_out_scores(model, trainer.temporal.test, seed),
    )
    ModelFolder(folder).write_manifest(manifest)
    return manifest


def _held_out_scores(model: MarkerModel, test: Sequence[Example], seed: int) -> dict[str, Any]:
    if not test:
        return {}
    resampled = resample(test, paper.TABLE_1, seed)
    return {
        "held_out_pairs": len(test),
        "accuracy": round(evaluate(model, test).accuracy, 4),
        "accuracy_on_the_papers_distribution": round(
            evaluate(model, resampled, prior=paper.PRIOR).accuracy, 4
        ),
    }
