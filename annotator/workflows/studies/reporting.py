"""A study's report: who is in it, what the model chose, and the figures."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from annotator.errors import ModelError
from annotator.markers.items import Item
from annotator.scoring.agreement import Agreement, landis_koch
from annotator.study.analysis import COMPATIBLE, Analysis, analyse, read_compatible
from annotator.study.exclusions import FASTEST_SECONDS, Excluded, Exclusion, exclude
from annotator.study.participants import Participant
from annotator.workflows.marker_prediction import MarkerChooser, load_chooser
from annotator.workflows.studies.making import PAPERS_MODEL


@dataclass(frozen=True, slots=True)
class Options:
    model: str = PAPERS_MODEL
    uniform_prior: bool = False
    exclusions: frozenset[Exclusion] = frozenset()
    fastest: float = FASTEST_SECONDS
    compatible: str = COMPATIBLE
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Report:
    """A report holds a study's figures, and says who and which model they come from."""

    title: str
    source: str
    options: Options
    answering: int
    participants: int
    """This counts those who answered and are not excluded."""
    exclusions: dict[Exclusion, Excluded]
    model_description: str
    model_problem: str
    """Why the model's rows are empty, if they are."""
    analysis: Analysis

    def to_json(self) -> dict[str, Any]:
        def rows(agreements: dict[str, Agreement]) -> dict[str, Any]:
            return {
                name: asdict(agreement) | {"label": landis_koch(agreement.kappa)}
                for name, agreement in agreements.items()
            }

        analysis = self.analysis
        return {
            "participants": self.participants,
            **rows(analysis.strict),
            "lenient": rows(analysis.lenient),
            "fleiss_kappa": analysis.fleiss_kappa,
            "krippendorff_alpha": analysis.krippendorff_alpha,
            "model": Path(self.options.model).name,
            "exclusions": {reason: asdict(excluded) for reason, excluded in self.exclusions.items()},
            "between_participants": analysis.between_participants,
            "against_gold": analysis.against_gold,
            "markers": {marker: asdict(group) for marker, group in analysis.markers.items()},
            "items": [
                {
                    "id": result.item.id,
                    "gold": result.item.gold,
                    "model": result.model,
                    "choices": result.choices,
                }
                | asdict(result.figures)
                for result in analysis.items
            ],
        }


def make_report(
    title: str, source: str, items: Sequence[Item], participants: Sequence[Participant], options: Options
) -> Report:
    """The participants' figures are given even if the model cannot be run."""
    compatible = read_compatible(options.compatible)
    kept, exclusions = exclude(participants, options.exclusions, options.fastest)
    choices: Sequence[str | None]
    try:
        chooser = load_chooser(options.model)
        choices = _choices(chooser, tuple(item.text for item in items), options.uniform_prior)
        description, problem = chooser.description, ""
    except ModelError as error:
        choices, description, problem = [None] * len(items), "", str(error)
    analysis = analyse(items, kept, choices, compatible, options.seed)
    return Report(
        title, source, options, len(participants), len(kept), exclusions, description, problem, analysis
    )


@lru_cache(maxsize=8)
def _choices(chooser: MarkerChooser, sentences: tuple[str, ...], uniform_prior: bool) -> list[str]:
    return [choice.marker for choice in chooser.choose(sentences, uniform_prior=uniform_prior)]
