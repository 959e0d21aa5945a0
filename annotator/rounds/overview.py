"""A project's rounds side by side, and choosing or exporting one."""

import io
import time
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from annotator.editing.effort import Effort, measure_effort
from annotator.errors import ModelError, OutputError
from annotator.learning.folders import ModelFolder
from annotator.learning.shipped import DEFAULT_MODEL, find_model, named_models
from annotator.proposals.registry import load_estimator
from annotator.scoring.evaluation import share
from annotator.tagging.registry import load_tagger
from annotator.timeml.wording import count
from annotator.workspace.rounds import (
    ENOUGH_DOCUMENTS,
    Round,
    Rounds,
    SpanOutcome,
    Verdict,
    round_name,
    round_number,
)
from annotator.workspace.store import Workspace

_READABLE_FILE = 0o100644


@dataclass(frozen=True, slots=True)
class RoundEffort:
    """The effort that people spent on the documents that they finished with one round's proposals."""

    documents: int
    accepted: float | None
    """The share of the proposals answered one by one that were accepted unchanged."""
    corrections: float
    minutes: float
    """The corrections and the minutes are means for one document."""


def effort_by_round(workspace: Workspace) -> dict[int, RoundEffort]:
    """Round 0 is any model that is not one of this workspace's rounds. Documents without proposals are left out."""
    known = Rounds(workspace).numbers()
    efforts: dict[int, list[Effort]] = defaultdict(list)
    for effort in map(measure_effort, workspace.finished_logs()):
        if effort.model:
            number = round_number(effort.model)
            efforts[number if number and number in known else 0].append(effort)
    return {
        number: RoundEffort(
            len(own),
            share(sum(effort.accepted for effort in own), sum(effort.offered for effort in own)),
            fmean(effort.corrections for effort in own),
            fmean(effort.active_seconds for effort in own) / 60,
        )
        for number, own in sorted(efforts.items())
    }


def selectable_models(workspace: Workspace) -> list[str]:
    rounds = Rounds(workspace)
    return [*named_models(), *rounds.added_models(), *map(round_name, rounds.numbers())]


def first_model(rounds: Sequence[Round]) -> str:
    """The model that was current before any round."""
    return next((first.rival for first in rounds[:1] if first.rival), DEFAULT_MODEL)


def use_model(workspace: Workspace, model: str) -> None:
    """Make any model current, once it is seen to load. A folder also stays among `selectable_models`."""
    rounds = Rounds(workspace)
    if number := round_number(model):
        rounds.get(number)  # This refuses a round that the workspace has not had.
    _check_loads(rounds, model)
    if number or model in named_models():
        workspace.change_settings(model=model)
    else:
        rounds.add_model(find_model(model).path)


def use_round(workspace: Workspace, number: int) -> str:
    """Make a round's model current, and return its name. Round 0 is the model before them all."""
    rounds = Rounds(workspace)
    name = rounds.get(number).name if number else first_model(rounds.all())
    use_model(workspace, name)
    return name


def check_current_round(workspace: Workspace) -> None:
    """A new round is judged against the current model, so that must still load."""
    if round_number(current := workspace.settings().model):
        try:
            _check_loads(Rounds(workspace), current)
        except ModelError as error:
            raise ModelError(
                f"{error}\nThat is the current model. To retrain without it, first switch to another round, "
                "on the Rounds screen or with `tlinker rounds use 0`."
            ) from error


def missing_model(rounds: Rounds, model: str) -> str:
    """Return a message if this is a round whose folder has been deleted."""
    if round_number(model) and not Path(folder := rounds.locate(model)).is_dir():
        return f"{folder}: the model of {model_title(model)} is missing. Put this folder back to use it."
    return ""


def _check_loads(rounds: Rounds, model: str) -> None:
    if problem := missing_model(rounds, model):
        raise ModelError(problem)
    load_estimator(rounds.locate(model))
    load_tagger(rounds.locate(model))
    if number := round_number(model):
        # A model that was loaded earlier is not read again, and a loader may leave a file until it is needed.
        ModelFolder(rounds.folder_of(number)).check_stored_files()


def _model_of(workspace: Workspace, number: int) -> ModelFolder:
    rounds = Rounds(workspace)
    _check_loads(rounds, rounds.get(number).name)
    return ModelFolder(rounds.folder_of(number))


def export_round(workspace: Workspace, number: int, target: Path) -> None:
    if target.is_file() or (target.is_dir() and any(target.iterdir())):
        raise OutputError(f"{target}: this is not an empty folder, so it is left alone. Choose a new one.")
    _model_of(workspace, number).copy_to(target)


def round_as_zip(workspace: Workspace, number: int) -> bytes:
    folder, buffer = _model_of(workspace, number), io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in folder.contents():
            member = zipfile.ZipInfo((folder.path.name / path).as_posix(), time.localtime()[:6])
            member.external_attr = _READABLE_FILE << 16
            archive.writestr(member, content, archive.compression)
    return buffer.getvalue()


def model_title(model: str) -> str:
    number = round_number(model)
    return f"round {number}" if number else Path(model).name


def outcome_in_words(made: Round) -> str:
    """Say what a round learned from and how it fared, but not which model is current."""
    taught, held = made.taught, len(made.documents) - len(made.taught)
    links = sum(document.links for document in taught)
    rejections = sum(document.rejections for document in taught)
    learned = (
        f"Round {made.number} learned from {count(links, 'link')} and {count(rejections, 'rejection')} "
        f"in {count(len(taught), 'document')}, starting from {made.start}."
    )
    rival = model_title(made.rival) or made.start
    tagger = _spans_in_words(made.spans) if made.spans else ""
    verdict = {
        Verdict.NO_WORSE: "It is no worse.",
        Verdict.WORSE: "It is worse.",
        Verdict.TOO_EARLY: f"With fewer than {ENOUGH_DOCUMENTS} documents in all, it is too early to tell.",
    }[made.verdict]
    if made.evaluation.accuracy is not None and made.rival_evaluation.accuracy is not None:
        return (
            f"{learned} On {count(held, 'held-out document')} its accuracy is {made.evaluation.accuracy:.1%}, "
            f"against {made.rival_evaluation.accuracy:.1%} for {rival}. {verdict}{tagger}"
        )
    if made.spans and made.spans.f1 is not None:
        return f"{learned}{tagger} No held-out document has a link, so the spans judge it against {rival}. {verdict}"
    return f"{learned}{tagger} No held-out document has an answer, so it is too early to tell whether it is better."


def halving_in_words(made: Round) -> str:
    """Say with both counts that a round halves the proposals, or return nothing if it does not."""
    rival = model_title(made.rival) or made.start
    falls = [
        f"{count(counted.new, noun)} where {rival} proposes {counted.rival:,}"
        for noun, counted in (("link", made.proposed_links), ("span", made.proposed_spans))
        if counted and counted.is_halved
    ]
    if not falls:
        return ""
    return (
        f"On the held-out documents, round {made.number} proposes {', and '.join(falls)}. "
        "That is half as many or fewer, so it takes over only if you choose it."
    )


def account_of(made: Round) -> str:
    """Return a round's outcome, followed by the warning if it halves the proposals."""
    return f"{outcome_in_words(made)} {halving_in_words(made)}".rstrip()


def _spans_in_words(spans: SpanOutcome) -> str:
    learned = f" Its tagger learned from {count(spans.learned_from, 'span')}"
    if spans.f1 is None or spans.start_f1 is None:
        return f"{learned}."
    result = f"{learned}, which took held-out span F1 from {spans.start_f1:.1%} to {spans.f1:.1%}"
    return f"{result}." if spans.kept else f"{result}, so the starting tagger is kept."


def round_as_json(made: Round, current: str) -> dict[str, Any]:
    accuracies = {"accuracy": made.evaluation.accuracy, "rival_accuracy": made.rival_evaluation.accuracy}
    return {
        "current": current == made.name,
        **accuracies,
        "halves_proposals": made.halves_proposals,
        **made.to_json(),
    }
