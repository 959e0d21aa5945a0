"""Tuning a model's encoder further, on a project's corrections, for a round."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from annotator.errors import ModelError
from annotator.learning.folders import ModelFolder
from annotator.learning.linear import softmax
from annotator.learning.shipped import NEURAL
from annotator.nlp.encoder import require_installed
from annotator.relations.corrections import Corrections, fitting_labels
from annotator.relations.pair_model import DocumentPairs
from annotator.tagging.lessons import SpanLesson
from annotator.tuning import stages
from annotator.tuning.annotated import add_spans
from annotator.tuning.samples import Sample, SampleBuilder
from annotator.tuning.teaching import Teacher

# The start's own opinions are there to be kept, and must not outweigh what people have said.
_ANSWER_WEIGHT = 2.0


def check_tunable(start: ModelFolder) -> None:
    """Raise `ModelError` unless the model has an encoder that can be tuned here."""
    if start.manifest().kind != NEURAL:
        raise ModelError(
            f"{start.path.name} has no tuned encoder of its own, so a round cannot tune it. "
            "Start from a model that has one, or leave out --tune."
        )
    require_installed()


def tune_on_corrections(
    start: ModelFolder,
    taught: Sequence[tuple[Corrections, SpanLesson]],
    target: Path,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> None:
    """Write a copy of `start` whose encoder and heads have learned these answers and spans."""
    import torch

    from annotator.tuning.backbones import reopen_backbone
    from annotator.tuning.fitting import Course
    from annotator.tuning.network import Network

    teacher, manifest = Teacher.load(start), start.manifest()
    samples = [_sample(teacher, corrections, lesson) for corrections, lesson in taught]
    torch.manual_seed(0)
    with start.reading():
        backbone = reopen_backbone(start)
    network = Network(backbone.encoder, backbone.splitter, teacher.vocabulary)
    network.standardise_for(samples)
    network.take_up(teacher.estimator.network.heads)
    with tempfile.TemporaryDirectory() as work:
        course = Course(network, Path(work), 0, "", is_begun=True, progress=progress)
        course.run(stages.ADAPTING_ROUND if manifest.settings["adapter"] else stages.WHOLE_ROUND, samples)
    start.copy_to(target)
    folder = ModelFolder(target)
    backbone.save(folder)
    network.to_heads().save(folder)
    folder.write_manifest(
        replace(manifest, description=f"{manifest.description} A round has tuned it further.")
    )


def _sample(teacher: Teacher, corrections: Corrections, lesson: SpanLesson) -> Sample:
    """The answers teach the output that labels under their scheme. The others are held to what they say now.

    An answer that none of that output's labels fits is left to the round's adjustment, which can add labels.
    """
    model, scheme = teacher.estimator.for_scheme(corrections.scheme), corrections.scheme
    document, output = DocumentPairs(model.features(corrections.analysis)), model.convention
    builder = SampleBuilder(document, teacher.vocabulary)
    add_spans(builder, lesson)
    teacher.add_pairs(builder, document)
    answers = {pair: answer for pair, answer in corrections.answers.items() if answer.label}
    if answers:
        builder.forget(output)
    chances = softmax(model.scores(output, document, list(answers))) + 1e-6
    for row, answer in zip(chances, answers.values(), strict=True):
        # Where several labels fit an answer, they share it as the model now would.
        row *= np.isin(output.labels, fitting_labels(answer.label or "", output.labels, scheme))
        row *= _ANSWER_WEIGHT * answer.weight / (row.sum() or 1)
    builder.pairs(output, answers, chances)
    return builder.build()
