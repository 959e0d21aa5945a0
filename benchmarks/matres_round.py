"""A round under `matres`, with MATRES's labels as the answers on the training documents.

The round holds out one document in five, as it always does, and is measured on those.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from annotator.files import write_atomically
from annotator.formats.encoding import to_text
from annotator.formats.names import story_name
from annotator.formats.pair_tables import PairRow, pairs_by_story, read_rows
from annotator.formats.schemes import preset
from annotator.formats.timeml.writer import write_document
from annotator.rounds.retraining import retrain
from annotator.scoring.evaluation import Evaluation
from annotator.scoring.pair_labels import label_tally
from annotator.timeml.labels import VAGUE
from annotator.timeml.links import Link, Origin
from annotator.workflows.training import read_story_names
from annotator.workspace.store import Workspace
from benchmarks.support import data_folder, documents_in

MATRES = preset("matres")


def write_answers(corpus: Path, rows: list[PairRow], folder: Path) -> None:
    """Write each document with MATRES's labels in place of its own links."""
    for document in documents_in(corpus):
        story = story_name(document.name)
        links = [
            Link(row.source, MATRES.label_named(row.relation) or "", row.target, Origin.PERSON)
            for row in rows
            if row.story == story
        ]
        if answers := {" ".join(link.pair): link for link in links if document.is_sound(link)}:
            write_atomically(folder / f"{story}.tml", write_document(document, answers))


def in_words(evaluation: Evaluation) -> str:
    confusion = Counter(
        {(given, guess): times for given, row in evaluation.confusion.items() for guess, times in row.items()}
    )
    f1 = label_tally(confusion, without=VAGUE).score.f1
    return f"accuracy {100 * (evaluation.accuracy or 0):.1f}, F1 {100 * f1:.1f}"


def main() -> None:
    data = data_folder()
    development = read_story_names(data / "links" / "tbaq-dev.txt")
    rows = [
        row
        for table in sorted((data / "links").glob("matres-*.txt"))
        for row in read_rows(to_text(table.read_bytes()), str(table))
        if isinstance(row, PairRow) and row.story not in development
    ]
    scheme = replace(MATRES, pairs=replace(MATRES.pairs, table=pairs_by_story(rows)))
    with tempfile.TemporaryDirectory() as scratch:
        answers = Path(scratch, "answers")
        write_answers(data / "timeml" / "tbaq-cleaned", rows, answers)
        for start in ("markers", "linear"):
            workspace = Workspace(Path(scratch, start))
            workspace.update_scheme(lambda _: scheme)
            workspace.change_settings(model=start)
            made = retrain(workspace, [answers]).round
            taught = sum(document.links for document in made.taught)
            print(
                f"{start}: {taught:,} answers in {len(made.taught)} documents, judged on "
                f"{made.evaluation.relations:,} in {len(made.documents) - len(made.taught)}. "
                f"Before: {in_words(made.rival_evaluation)}. After: {in_words(made.evaluation)}. {made.verdict}."
            )


if __name__ == "__main__":
    main()
