"""Running a round in a workspace. Until its last step, nothing that the workspace uses is touched."""

import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path

from annotator.errors import InputError, ModelError, TlinkerError
from annotator.files import as_unicode
from annotator.learning.folders import SUFFIXES, Manifest, ModelFolder
from annotator.learning.shipped import DEFAULT_MODEL, ROUND, START, TAGGER, TUNED, find_model
from annotator.learning.vector_heads import WITH_HEADS
from annotator.model_cache import keeping_readings
from annotator.proposals.languages import links_only_english
from annotator.proposals.registry import LINK_MODELS, load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import Corrections, read_corrections
from annotator.rounds.material import Corrected, gather
from annotator.rounds.overview import check_current_round
from annotator.rounds.trial import (
    Report,
    Trial,
    collection_paused,
    count_proposed_links,
    is_held_out,
    lesson_of,
    try_round,
    try_spans,
)
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.registry import TAGGERS, load_tagger
from annotator.timeml.wording import count, some_of
from annotator.tuning.corrections import check_tunable, tune_on_corrections
from annotator.workspace.rounds import Round, RoundDocument, Rounds, Verdict, round_number
from annotator.workspace.store import Workspace
from annotator.workspace.stored_files import FileStore

_TUNING = "Tuning the encoder"


@dataclass(frozen=True, slots=True)
class Retrained:
    """The result of a round: its record, and what to tell the person who started it."""

    round: Round
    errors: list[InputError]
    """Files that could not be read. The round went on without them."""
    notes: list[str]


def retrain(
    workspace: Workspace,
    paths: Sequence[Path] = (),
    *,
    start: str | None = None,
    promote: bool = False,
    tune: bool = False,
    names: Mapping[str, str] | None = None,
    any_language: bool = False,
    report: Report = lambda *_: None,
) -> Retrained:
    """Learn from every correction so far, on top of `start` or of whatever the current model began from.

    The result becomes current if it is no worse, or if it is too early to tell and `promote` is set.
    One that halves the proposals never does. With `tune`, the start's encoder is tuned first, which needs PyTorch.
    An English model learns from other languages only with `any_language`, or where someone has insisted on it.
    The caller must hold `jobs.one_round_at_a_time`.
    """
    check_current_round(workspace)
    rounds, settings = Rounds(workspace), workspace.settings()
    start_name, start_model = _starting_point(rounds, start, settings.model)
    rival_model = rounds.locate(settings.model) or start_model
    estimators = load_estimator(start_model), load_estimator(rival_model)
    taggers = load_tagger(start_model), load_tagger(rival_model)
    if tune:
        check_tunable(find_model(start_model))
    report("Reading", 0, 1)
    material = gather(
        workspace, paths, names, any_language=any_language or not links_only_english(start_model)
    )
    if not material.documents:
        advice = "There is nothing to learn from. Finish a document, or give corrected TimeML files."
        raise TlinkerError("\n".join([*map(str, material.errors), *material.notes, advice]))
    corrected: list[Corrections] = []
    lessons: list[SpanLesson] = []
    for source in material.documents:
        report("Parsing", len(corrected), len(material.documents))
        with keeping_readings():
            corrected.append(read_corrections(Analysis(source.document), source.links, settings.scheme))
            lessons.append(lesson_of(corrected[-1].analysis))
    with tempfile.TemporaryDirectory() as scratch:
        tuned = _tuned_copy(start_model, corrected, lessons, Path(scratch), report) if tune else None
        if tuned:
            estimators = load_estimator(str(tuned.path)), estimators[1]
            taggers = load_tagger(str(tuned.path)), taggers[1]
        report("Learning events, times and signals", 0, 1)
        held = [lesson for lesson in lessons if is_held_out(lesson.document)]
        with collection_paused(), keeping_readings():
            spans = try_spans(*taggers, [lesson for lesson in lessons if lesson not in held], held)
            trial = try_round(*estimators, corrected, report, spans)
            proposed_links = count_proposed_links(trial.model, estimators[1], corrected, report)
        report("Saving", 0, 1)
        earlier = rounds.all()
        made = Round(
            earlier[-1].number + 1 if earlier else 1,
            time.time(),
            start_name,
            settings.model,
            trial.evaluation,
            trial.rival_evaluation,
            trial.verdict,
            tuple(sorted(map(_summary, material.documents, corrected, lessons), key=attrgetter("name"))),
            tuple(as_unicode(path.resolve()) for path in paths),
            spans.outcome if spans else None,
            proposed_links,
            spans.proposed if spans else None,
        )
        is_wanted = made.verdict is Verdict.NO_WORSE or (promote and made.verdict is Verdict.TOO_EARLY)
        # Anything under this number is what a round left when it was interrupted.
        rounds.discard_unrecorded(made.number)
        try:
            stored = save_round(
                made, trial, find_model(start_model), rounds.folder / made.name, rounds.store, tuned
            )
        except TlinkerError:
            rounds.discard_unrecorded(made.number)
            raise
    rounds.add(made, promote=is_wanted and not made.halves_proposals, stored=stored)
    notes = [*material.notes, *_unsayable(corrected), *_forgotten(earlier[-1:], made)]
    return Retrained(made, material.errors, notes)


def _tuned_copy(
    start: str, corrected: Sequence[Corrections], lessons: Sequence[SpanLesson], scratch: Path, report: Report
) -> ModelFolder | None:
    """Return the start tuned on the documents that are not held out, if there are any."""
    taught = [both for both in zip(corrected, lessons, strict=True) if not is_held_out(both[1].document)]
    if not taught:
        return None
    report(_TUNING, 0, 1)
    with keeping_readings():
        tune_on_corrections(find_model(start), taught, scratch / TUNED, partial(report, _TUNING))
    return ModelFolder(scratch / TUNED)


def _starting_point(rounds: Rounds, wanted: str | None, current: str) -> tuple[str, str]:
    """A name to show, and what to load. Each round starts afresh, or earlier answers would count again and again."""
    model = wanted or current or DEFAULT_MODEL
    if number := round_number(model):
        return rounds.get(number).start, str(rounds.folder_of(number) / START)
    return find_model(model).path.name, model


def _summary(source: Corrected, corrections: Corrections, lesson: SpanLesson) -> RoundDocument:
    links = [answer for answer in corrections.answers.values() if answer.label]
    return RoundDocument(
        source.document.name,
        is_held_out(source.document),
        len(links),
        sum(answer.in_bulk for answer in links),
        len(corrections.answers) - len(links),
        len(corrections.disputed),
        source.path is not None,
        len(lesson.spans),
    )


def save_round(
    made: Round,
    trial: Trial,
    start: ModelFolder,
    target: Path,
    store: FileStore,
    tuned: ModelFolder | None = None,
) -> set[str]:
    """Write a round's model to `target`, and return the digests of the stored files that it refers to."""
    taught = made.taught
    answers = sum(document.links + document.rejections for document in taught)
    method = "tuned and adjusted" if tuned else "adjusted"
    description = f"{made.start}, {method} to {count(answers, 'answer')} in {count(len(taught), 'document')}."
    sources = [*({"name": document.name} for document in taught), *start.manifest().training_data]
    scores = {"held_out_accuracy": made.evaluation.accuracy, **asdict(made.evaluation)}
    folder = ModelFolder(target)
    stored = _copy_start(start, target / START, store)
    settings = trial.model.adjustment.save(folder)
    if trial.spans and trial.spans.adjustment:
        trial.spans.adjustment.save(ModelFolder(target / TAGGER))
    version = trial.model.adjustment.features_version
    if tuned:
        # The start is kept beside its tuned copy, because the next round begins from it again.
        stored |= _copy_start(tuned, target / TUNED, store)
        settings, version = settings | {TUNED: True}, WITH_HEADS
    folder.write_manifest(
        Manifest(ROUND, version, description, sources, "tlinker retrain", 0, settings, scores)
    )
    return stored


def _copy_start(start: ModelFolder, target: Path, store: FileStore) -> set[str]:
    """Copy the starting model. If its folder holds other files too, check that it does not need them."""
    stored = store.copy_model(start, target, _is_from_another_package)
    copied = set(start.files())
    if other := next((path for path in start.path.rglob("*") if path.is_file() and path not in copied), None):
        try:
            load_estimator(str(target))
            load_tagger(str(target))
        except ModelError as error:
            raise ModelError(
                f"{start.path}: a round copies only the {', '.join(SUFFIXES)} files that lie beside a manifest, "
                f"and this model needs others, such as {other.name}. Store it in those formats."
            ) from error
    return stored


def _is_from_another_package(kind: str) -> bool:
    """Such a kind's loader may open the model's files by path, where ours ask the `ModelFolder` for them."""
    return any(kind not in kinds.built_in and kinds.knows(kind) for kinds in (LINK_MODELS, TAGGERS))


def _unsayable(corrected: Sequence[Corrections]) -> list[str]:
    names = [corrections.analysis.document.name for corrections in corrected if corrections.unsayable]
    links = count(sum(corrections.unsayable for corrections in corrected), "link")
    return [f"Left out, for having no label in this scheme: {links} in {some_of(names)}."] if names else []


def _forgotten(earlier: Sequence[Round], made: Round) -> list[str]:
    names = {document.name for document in made.documents}
    return [
        f"Round {last.number} was also given {count(missing, 'file')} that this one was not, "
        f"in {', '.join(last.paths)}."
        for last in earlier
        if (missing := sum(document.from_file and document.name not in names for document in last.documents))
    ]
