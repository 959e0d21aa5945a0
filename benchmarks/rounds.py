"""What a round costs beside annotating its documents, and what small rounds do to a model on news.

Run `python -m benchmarks.rounds [MODEL]`. The default is `linear`. A tuned model must have been trained without the
documents that `benchmarks.splits` lists, or it stops after the speed.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from annotator.experiments.measures import awareness_of, proposals_of
from annotator.experiments.simulated_project import correct
from annotator.files import write_atomically
from annotator.formats.names import story_name
from annotator.formats.timeml.writer import write_document
from annotator.model_cache import keeping_readings
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import read_corrections
from annotator.relations.estimates import Estimator
from annotator.relations.examples import Lesson
from annotator.relations.round_training import train_round
from annotator.timeml.document import Document
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.training import Recipe, extra_links
from benchmarks.splits import development, unseen_documents, validation
from benchmarks.support import data_folder, documents_in

TIMED, FEW, DRAWS = 100, 5, 8
# This runs tlinker with the store in the folder that is its first argument, so the user's own is not involved.
COMMAND = """
import pathlib, runpy, sys
from annotator.model_cache import shared_store
shared_store().folder = pathlib.Path(sys.argv.pop(1))
runpy.run_module("annotator", run_name="__main__")
"""


def scores(model: Estimator, held: list[Analysis]) -> list[float]:
    documents = [analysis.document for analysis in held]
    links = {
        given: [proposals_of(model, analysis, given=given) for analysis in held] for given in (True, False)
    }
    return [100 * awareness_of(documents, proposed, given=given)[0].f1 for given, proposed in links.items()]


def cpu_seconds(cache: Path, *words: object) -> float:
    """Run a command in a process of its own, with its store of vectors under `cache`."""
    used = sum(os.times()[2:4])
    result = subprocess.run(
        [sys.executable, "-c", COMMAND, cache, *map(str, words)], capture_output=True, text=True
    )
    if result.returncode:
        raise SystemExit(result.stderr)
    return sum(os.times()[2:4]) - used


def speed(model: str, documents: list[Document]) -> None:
    """Time `annotate` on the documents' text, and `retrain` on their corrections with an empty and a full store."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for document in documents:
            links = correct(document, proposals_of(load_estimator(model), Analysis(document))).links
            write_atomically(folder / "corrected" / document.name, write_document(document, links))
            text = document.text[slice(*document.body)]
            write_atomically(folder / "plain" / f"{story_name(document.name)}.txt", text.encode())
        run = partial(cpu_seconds, folder / "cache")
        options = "--model", model, "--date", "1998-03-01", "--jobs", 1
        annotating = run("annotate", folder / "plain", "--out", folder / "annotated", *options)
        print(f"Annotating {len(documents)} documents takes {annotating:.1f} s of CPU.")
        for state in ("nothing", "their vectors and parses"):
            taken = run("retrain", folder / "corrected", "--start", model, "--workspace", folder / state)
            print(f"  A round with {state} stored: {taken:.1f} s, or {taken / annotating:.2f} times that")


def small_rounds(model: Estimator, fresh: list[Analysis], held: list[Analysis]) -> None:
    """Report how rounds on five of the `fresh` documents change awareness F1 on the `held` ones."""
    before, draws = scores(model, held), min(DRAWS, len(fresh) // FEW)
    print(f"  Before a round: given pairs {before[0]:.1f}, chosen pairs {before[1]:.1f}")
    routes = {
        "as corrected proposals": [
            correct(analysis.document, proposals_of(model, analysis)).links for analysis in fresh
        ],
        "as gold files": [analysis.document.links for analysis in fresh],
    }
    for route, links in routes.items():
        corrected = [read_corrections(*both, LINKS_ONLY) for both in zip(fresh, links, strict=True)]
        rounds = (train_round(model, corrected[at::draws][:FEW]) for at in range(draws))
        changes = np.array([scores(adjusted, held) for adjusted in rounds]) - before
        words = "; ".join(f"mean {change.mean():+.1f}, worst {change.min():+.1f}" for change in changes.T)
        print(f"  {draws} rounds on {FEW} documents {route}: {words}", flush=True)


def linear_steadiness(analyses: list[Analysis]) -> None:
    """Once with documents that the starting model was trained on, and once with new ones, as users have."""
    names = development()
    held = [analysis for analysis in analyses if story_name(analysis.document.name) in names]
    rest = [analysis for analysis in analyses if analysis not in held]
    random.Random(0).shuffle(rest)
    fresh, tables = rest[: FEW * DRAWS], extra_links(data_folder() / "links")
    for title, taught in (("seen", rest), ("unseen", rest[FEW * DRAWS :])):
        print(f"Trained on {len(taught)} documents, with rounds on {title} ones:")
        model = Recipe(False, 0).train([Lesson(analysis, tables) for analysis in taught])["linear"]
        small_rounds(model, fresh, held)


@keeping_readings()
def tuned_steadiness(name: str) -> None:
    """The rounds learn from the validation documents, and are scored on the development documents."""
    fresh, held = (
        list(map(Analysis, unseen_documents(name, names))) for names in (validation(), development())
    )
    model = load_estimator(name)
    print(f"{name}, with rounds on unseen documents:")
    small_rounds(model, fresh, held)
    corrected = [
        read_corrections(
            analysis, correct(analysis.document, proposals_of(model, analysis)).links, LINKS_ONLY
        )
        for analysis in fresh
    ]
    unaided = fmean(correct(analysis.document, []).corrections for analysis in held)
    for title, own in (
        ("Before a round", model),
        (f"After one on {len(fresh)}", train_round(model, corrected)),
    ):
        proposals = [proposals_of(own, analysis) for analysis in held]
        needed = fmean(
            correct(analysis.document, links).corrections
            for analysis, links in zip(held, proposals, strict=True)
        )
        given, chosen = scores(own, held)
        print(
            f"  {title}: {fmean(map(len, proposals)):.1f} proposals and {needed:.1f} corrections a document, "
            f"{needed / unaided:.0%} of those without proposals; given pairs {given:.1f}, chosen pairs {chosen:.1f}"
        )


def main(model: str = "linear") -> None:
    documents = documents_in(data_folder() / "timeml" / "tbaq-cleaned")
    speed(model, random.Random(0).sample(documents, TIMED))
    if model == "linear":
        linear_steadiness([Analysis(document) for document in documents])
    else:
        tuned_steadiness(model)


if __name__ == "__main__":
    main(*sys.argv[1:])
