"""What a round costs beside parsing its documents, and what one on five documents does to a trained model."""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import random
import tempfile
import time
from pathlib import Path
from statistics import fmean

from annotator.experiments.measures import awareness_of, proposals_of
from annotator.experiments.simulated_project import correct
from annotator.files import write_atomically
from annotator.formats.names import story_name
from annotator.formats.timeml.writer import write_document
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import read_corrections
from annotator.relations.estimates import Estimator
from annotator.relations.examples import Lesson
from annotator.relations.round_training import train_round
from annotator.rounds.retraining import retrain
from annotator.timeml.document import Document
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.training import Recipe, extra_links, read_story_names
from annotator.workspace.store import Workspace
from benchmarks.support import data_folder, documents_in

TIMED, FEW, DRAWS = 100, 5, 8


def scores(model: Estimator, held: list[Analysis]) -> list[float]:
    documents = [analysis.document for analysis in held]
    links = {
        given: [proposals_of(model, analysis, given=given) for analysis in held] for given in (True, False)
    }
    return [100 * awareness_of(documents, proposed, given=given)[0].f1 for given, proposed in links.items()]


def speed(documents: list[Document]) -> None:
    """A real round on exported corrections, timed by the stages that it reports."""
    began: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for document in documents:
            links = correct(document, proposals_of(load_estimator("linear"), Analysis(document))).links
            write_atomically(folder / "corrected" / document.name, write_document(document, links))
        retrain(
            Workspace(folder / "workspace"),
            [folder / "corrected"],
            report=lambda stage, *_: began.setdefault(stage, time.perf_counter()),
        )
        parsing, taken = began["Learning"] - began["Parsing"], time.perf_counter() - began["Learning"]
    print(f"{len(documents)} documents: parsing {parsing:.1f} s; learning, judging and saving {taken:.1f} s")
    print(f"  the round takes {taken / parsing:.2f} times as long as the parse")


def steadiness(analyses: list[Analysis]) -> None:
    """Once with documents that the starting model was trained on, and once with new ones, as users have."""
    names = read_story_names(data_folder() / "links" / "tbaq-dev.txt")
    held = [analysis for analysis in analyses if story_name(analysis.document.name) in names]
    rest = [analysis for analysis in analyses if analysis not in held]
    random.Random(0).shuffle(rest)
    fresh, tables = rest[: FEW * DRAWS], extra_links(data_folder() / "links")
    for title, taught in (("seen", rest), ("unseen", rest[FEW * DRAWS :])):
        model = Recipe(False, 0).train([Lesson(analysis, tables) for analysis in taught])["linear"]
        before = scores(model, held)
        print(
            f"Trained on {len(taught)} documents: given pairs {before[0]:.1f}, chosen pairs {before[1]:.1f}"
        )
        routes = {
            "as corrected proposals": [
                correct(analysis.document, proposals_of(model, analysis)).links for analysis in fresh
            ],
            "as gold files": [analysis.document.links for analysis in fresh],
        }
        for route, links in routes.items():
            corrected = [read_corrections(*both, LINKS_ONLY) for both in zip(fresh, links, strict=True)]
            rounds = (train_round(model, corrected[at::DRAWS]) for at in range(DRAWS))
            changes = zip(
                *(
                    [a - b for a, b in zip(scores(adjusted, held), before, strict=True)]
                    for adjusted in rounds
                ),
                strict=True,
            )
            words = "; ".join(f"mean {fmean(change):+.1f}, worst {min(change):+.1f}" for change in changes)
            print(f"  {DRAWS} rounds on {FEW} {title} documents {route}: {words}")


def main() -> None:
    documents = documents_in(data_folder() / "timeml" / "tbaq-cleaned")
    speed(random.Random(0).sample(documents, TIMED))
    steadiness([Analysis(document) for document in documents])


if __name__ == "__main__":
    main()
