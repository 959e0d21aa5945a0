"""Our own proposers on held-out documents: awareness, calibration, decoding order, and TimeBank-Dense."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from annotator.algebra.relations import Constraint
from annotator.errors import TlinkerError
from annotator.experiments.denis_muller import Story
from annotator.experiments.measures import awareness_of, calibration, prediction_for, proposed_links
from annotator.formats.names import story_name
from annotator.proposals.decoding import Ranked
from annotator.proposals.prediction import Prediction, predict
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.relations.examples import Lesson, Source
from annotator.timeml.document import Document
from annotator.timeml.labels import MEANINGS
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.results import Cell, Plot, Table, percentage
from annotator.workflows.training import Recipe, extra_links, read_story_names

_CAEVO = 50.7


def divide(lessons: Sequence[Lesson], listed: Path) -> tuple[list[Lesson], list[Lesson]]:
    names = read_story_names(listed)
    held = [lesson for lesson in lessons if story_name(lesson.analysis.document.name) in names]
    if not held:
        raise TlinkerError(f"{listed}: none of these documents is in the corpus.")
    return [lesson for lesson in lessons if lesson not in held], held


def proposer_tables(analyses: Sequence[Analysis], links: Path, recipe: Recipe) -> Iterator[Table]:
    tables = extra_links(links)
    lessons = [Lesson(analysis, tables) for analysis in analyses]
    train, held = divide(lessons, links / "tbaq-dev.txt")
    models = recipe.train(train)
    plain = replace(recipe, with_encoder=False)
    ablated = {
        "linear without the marker model": plain.train(train, choose=False, use_markers=False),
        "linear without TimeBank-Dense and MATRES": plain.train(
            [Lesson(lesson.analysis, {}) for lesson in train], choose=False
        ),
    }
    choosers = models["linear"].choosers
    variants = {name: replace(trained["linear"], choosers=choosers) for name, trained in ablated.items()}
    yield from _development_tables(models, variants, [lesson.analysis for lesson in held], len(train))
    train, held = divide(lessons, links / "timebank-dense-test.txt")
    dense = recipe.train(train, source=Source.DENSE, choose=False)
    yield Table(
        "timebank-dense",
        "TimeBank-Dense: micro-F1 over its six labels, on its test documents",
        ["model", "micro-F1"],
        [
            *([name, percentage(_dense_accuracy(model, held))] for name, model in dense.items()),
            ["CAEVO (published)", _CAEVO],
        ],
        "Trained to follow TimeBank-Dense's conventions. "
        "Every pair gets a label, VAGUE included, so F1 equals accuracy.",
    )


def _in_reading_order(document: Document, prediction: Prediction, given: bool) -> Prediction:
    def places(ranked: Ranked) -> list[int]:
        return sorted(document.positions[end] for end in (ranked.estimate.source, ranked.estimate.target))

    return Prediction(prediction.model, sorted(prediction.ranked, key=places), given_pairs=given)


def _development_tables(
    models: Mapping[str, Estimator], variants: Mapping[str, Estimator], held: Sequence[Analysis], trained: int
) -> Iterator[Table]:
    documents = [analysis.document for analysis in held]
    rows: list[list[Cell]] = []
    bins: list[list[Cell]] = []
    for name, model in {**models, **variants}.items():
        estimates = {
            given: [prediction_for(model, analysis, given=given) for analysis in held]
            for given in (True, False)
        }
        orders = {name: estimates}
        if name in models:
            reordered = {
                given: [_in_reading_order(*both, given) for both in zip(documents, predictions, strict=True)]
                for given, predictions in estimates.items()
            }
            orders[f"{name}, decoded in reading order"] = reordered
        for title, tasks in orders.items():
            cells: list[Cell] = [title]
            for given, predictions in tasks.items():
                links = list(map(proposed_links, documents, predictions))
                score, lenient = awareness_of(documents, links, given=given)
                measured = calibration(documents, links)
                cells += map(percentage, (score.precision, score.recall, score.f1, lenient.f1))
                cells.append(round(measured.error, 3))
            rows.append(cells)
            if title in models:
                bins += (
                    [name, size, percentage(mean), percentage(accuracy)]
                    for size, mean, accuracy in measured.bins
                )
                unsettled = round((1 - measured.judged) * sum(map(len, links)))
                bins.append([f"{name}: not settled by the reference", unsettled, None, None])
    parts = ("P", "R", "F1", "file-order F1", "calibration error")
    yield Table(
        "awareness",
        "Temporal awareness on the development documents",
        ["model", *(f"{task} {part}" for task in ("given", "chosen") for part in parts)],
        rows,
        f"Trained on {trained} documents and scored on {len(held)}. "
        "The model labels the pairs that are given, or chooses its own.",
        Plot(["given F1", "chosen F1"], "F1"),
    )
    yield Table(
        "calibration",
        "Confidence against accuracy, for the pairs that the model chooses",
        ["model", "proposals", "confidence", "accuracy"],
        bins,
    )


def _dense_accuracy(model: Estimator, held: Sequence[Lesson]) -> float:
    outcomes = []
    for lesson in held:
        gold = list(lesson.tables[Source.DENSE].links(lesson.analysis.document))
        estimates = model.estimate(lesson.analysis, [link.pair for link in gold], choose=False)
        chosen = {
            (estimate.source, estimate.target): max(
                estimate.probabilities, key=estimate.probabilities.__getitem__
            )
            for estimate in estimates
        }
        outcomes += [
            any(
                chosen.get((way.source, way.target)) == way.relation for way in map(link.seen_from, link.pair)
            )
            for link in gold
        ]
    return sum(outcomes) / max(1, len(outcomes))


def cross_validated(
    stories: Sequence[Story], folds: Sequence[int], recipe: Recipe
) -> dict[str, list[list[Constraint]]]:
    """Our models' decoded relations for each story's linked event pairs, to stand in Denis & Muller's tables.

    They learn from every kind of link in the other folds, but decode the event pairs alone, as the paper does.
    """
    lessons = [Lesson(Analysis(story.document), {}) for story in stories]
    trained = {
        fold: recipe.train(
            [lesson for lesson, own in zip(lessons, folds, strict=True) if own != fold], choose=False
        )
        for fold in set(folds)
    }
    predictions: dict[str, list[list[Constraint]]] = {}
    for story, lesson, fold in zip(stories, lessons, folds, strict=True):
        for name, model in trained[fold].items():
            links = proposed_links(
                story.document, predict(model, lesson.analysis, LINKS_ONLY, story.pairs, choose=False)
            )
            forward = (link.seen_from(story.document.in_text_order(*link.pair)[0]) for link in links)
            predictions.setdefault(f"tlinker {name}", []).append(
                [Constraint(link.source, MEANINGS[link.relation], link.target) for link in forward]
            )
    return predictions
