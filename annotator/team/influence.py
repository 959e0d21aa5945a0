"""Comparing a team's finished work with proposals and without."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from annotator.access import Access
from annotator.algebra.relations import ANYTHING
from annotator.correction.drafts import load_draft
from annotator.editing.effort import Effort, measure_effort
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.scoring.bootstrap import FEW_DOCUMENTS
from annotator.scoring.comparison import labels_by_pair
from annotator.scoring.influence import CONDITIONS, DocumentFigures, Matches, WorkFigures, contrast
from annotator.team.agreement import compare_work, finished_documents
from annotator.timeml.document import Document
from annotator.timeml.labels import inverse
from annotator.timeml.links import Pair
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count
from annotator.workflows.comparing import Report
from annotator.workflows.tagging import confined_to
from annotator.workspace.assignments import Assignment
from annotator.workspace.records import Listing
from annotator.workspace.rounds import Rounds, round_number
from annotator.workspace.store import Workspace

_ON_CHOSEN_PAIRS = ("model_pairs", "as_model_on_its_pairs", "as_model_on_its_pairs_interval")
"""These figures are left out if the scheme lists its pairs, since the model then chooses none."""


@dataclass(frozen=True, slots=True)
class _Model:
    path: str
    scheme: Scheme


def influence_of_proposals(access: Access, model: str | None = None, seed: int = 0) -> Report:
    """One model is run on all the work: by default the one whose proposals most of it answered.

    Raises:
        ModelError: the model or the spaCy pipeline is missing or damaged.
    """
    workspace = access.as_adjudicator()
    settings, left_out = workspace.settings(), Counter(imported=0, mismatched=0)
    kept: dict[Listing, dict[Assignment, Effort]] = {}
    located = Rounds(workspace).locate(model or settings.model)
    for document in finished_documents(access):
        if not document.listing.any_language and _is_unread(workspace, document.listing.id, located):
            left_out["not_english"] += 1
            continue
        for assignment in document.status.finished:
            effort = _effort(workspace, document.listing.id, assignment)
            if effort is None:
                left_out["imported"] += 1
            elif bool(effort.model) != assignment.proposals:
                left_out["mismatched"] += 1
            else:
                kept.setdefault(document.listing, {})[assignment] = effort
    used = Counter(effort.model for efforts in kept.values() for effort in efforts.values() if effort.model)
    current = settings.model or DEFAULT_MODEL
    if model is None:
        # A log has only the name of a model's folder.
        model = next((name for name, _ in used.most_common(1) if name != Path(current).name), current)
    judge = _Model(Rounds(workspace).locate(model), settings.scheme)
    report: Report = {
        "model": Path(model).name,
        "models_seen": sorted(used),
        **contrast(
            [_document_figures(workspace, listing, efforts, judge) for listing, efforts in kept.items()], seed
        ),
        "left_out": dict(left_out),
    }
    if settings.scheme.pairs.lists:
        for side in (*CONDITIONS, "difference"):
            report[side] = {key: value for key, value in report[side].items() if key not in _ON_CHOSEN_PAIRS}
    return {**report, "cautions": list(_cautions(report))}


@lru_cache(maxsize=4096)
def _is_unread(workspace: Workspace, number: int, model: str) -> bool:
    """Tell whether the document's language keeps the model from it."""
    from annotator.proposals.languages import unlinkable_language

    return bool(unlinkable_language(load_draft(workspace, number).document, model))


@lru_cache(maxsize=4096)
def _effort(workspace: Workspace, number: int, assignment: Assignment) -> Effort | None:
    with workspace.log(number, owner=assignment.owner) as log:
        edits = log.with_times()
    return None if edits is None else measure_effort(edits)


def _document_figures(
    workspace: Workspace, listing: Listing, efforts: dict[Assignment, Effort], model: _Model
) -> DocumentFigures:
    return DocumentFigures(
        [
            _work_figures(workspace, listing.id, assignment, effort.active_seconds, model)
            for assignment, effort in efforts.items()
        ],
        [
            (first.proposals, comparison.labels)
            for first, second in combinations(efforts, 2)
            if first.proposals == second.proposals
            and (comparison := compare_work(workspace, listing.id, listing.name, first, second, model.scheme))
        ],
    )


@lru_cache(maxsize=4096)
def _work_figures(
    workspace: Workspace, number: int, assignment: Assignment, seconds: float, model: _Model
) -> WorkFigures:
    """Only the person's own answers count, and not the links that came in the file."""
    draft, scheme = load_draft(workspace, number, assignment.owner), model.scheme
    document, meanings = draft.document, scheme.meanings
    own = (link for link in draft.links.values() if link.by_person and document.is_sound(link))
    answers = labels_by_pair(own, document.positions, meanings)
    claims = {pair: labels[0] for pair, labels in answers.items() if _is_label(labels[0], scheme)}
    verdicts = [
        (_is_same(claims[pair], label, scheme), chosen)
        for pair, label, chosen in _likeliest(document, list(claims), model)
        if pair in claims
    ]
    proposed = [same for same, chosen in verdicts if chosen]
    return WorkFigures(
        assignment.proposals,
        len(document.mentions),
        seconds,
        len(answers),
        Matches(sum(same for same, _ in verdicts), len(verdicts)),
        Matches(sum(proposed), len(proposed)),
    )


def _is_label(answer: str, scheme: Scheme) -> bool:
    """VAGUE is a label only if the scheme lists its pairs."""
    if (scheme.has_own_labels or scheme.pairs.lists) and scheme.translate(answer) is None:
        return False
    return scheme.pairs.lists or scheme.meanings[answer] != ANYTHING


def _is_same(answer: str, likeliest: str, scheme: Scheme) -> bool:
    """An answer in a coarser algebra is the model's if it covers the model's label. A scheme's own must be the same."""
    if scheme.has_own_labels or scheme.pairs.lists:
        return scheme.translate(answer) == scheme.translate(likeliest)
    return not scheme.meanings[likeliest] & ~scheme.meanings[answer]


def _likeliest(document: Document, pairs: list[Pair], model: _Model) -> Iterator[tuple[Pair, str, bool]]:
    """Each pair in text order, the model's label for it, and whether the model would have linked it."""
    # These load spaCy, which a comparison of people does not need.
    from annotator.proposals.prediction import predict
    from annotator.proposals.registry import load_estimator
    from annotator.relations.analysis import Analysis

    choose = not model.scheme.pairs.lists
    with confined_to(document.name):
        ranked = (
            predict(load_estimator(model.path), Analysis(document), model.scheme, pairs, choose=choose).ranked
            if pairs
            else []
        )
    for ranking in ranked:
        source, label = ranking.estimate.source, ranking.options[0].label
        pair = document.in_text_order(source, ranking.estimate.target)
        yield pair, label if pair[0] == source else inverse(label), ranking.estimate.chosen


def _cautions(report: Report) -> Iterator[str]:
    on, off = (report[name] for name in CONDITIONS)
    if min(on["documents"], off["documents"]) < FEW_DOCUMENTS:
        yield (
            f"Too few documents to conclude anything: {on['documents']:,} with proposals and {off['documents']:,} "
            f"without. Aim for {FEW_DOCUMENTS} or more of each; with fewer, the intervals are too narrow."
        )
    elif min(on["compared_documents"], off["compared_documents"]) < FEW_DOCUMENTS:
        yield (
            f"Agreement rests on too few documents that two people labelled: {on['compared_documents']:,} with "
            f"proposals and {off['compared_documents']:,} without."
        )
    if imported := report["left_out"]["imported"]:
        yield f"Left out: {count(imported, 'imported annotation')}, with no timing and no known condition."
    if mismatched := report["left_out"]["mismatched"]:
        yield (
            f"Left out: {count(mismatched, 'annotation')} in which no proposal was answered though they are on, "
            "or some were though they are now off."
        )
    if foreign := report["left_out"].get("not_english"):
        yield f"Left out: {count(foreign, 'document')} not in English, in which the model proposes nothing."
    if others := [name for name in report["models_seen"] if name != report["model"]]:
        yield f"The labels are compared with {report['model']}, but people saw proposals from {', '.join(others)}."
    if round_number(report["model"]):
        yield f"{report['model']} may have learned from these answers, and would then match more of them."
