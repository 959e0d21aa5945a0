"""Agreement between two folders of TimeML, and the report that any two people's agreement is given in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotator.algebra.relations import Relation
from annotator.errors import InputError
from annotator.scoring.bootstrap import FEW_DOCUMENTS
from annotator.scoring.comparison import Comparison, Version, compare
from annotator.scoring.pooling import pool
from annotator.timeml.wording import count, some_of
from annotator.workflows.scoring import SpareFileError, pair_files

Report = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Unpaired:
    """A file that only one side has."""

    path: str
    missing_from: Path

    def __str__(self) -> str:
        return f"{self.path}: {self.missing_from} has no usable file of this name, so it is not counted."


def compare_files(
    first: Path, second: Path, meanings: Mapping[str, Relation]
) -> Iterator[Comparison | Unpaired | InputError]:
    """Files are paired by name, as for scoring."""
    for paired in pair_files(first, second):
        if isinstance(paired, InputError):
            yield Unpaired(paired.path, first) if isinstance(paired, SpareFileError) else paired
            continue
        own, other = paired
        if other is None:
            yield Unpaired(str(first / own.name if first.is_dir() else own.name), second)
        else:
            yield compare(own.name, Version(own, own.links), Version(other, other.links), meanings)


def make_report(
    people: Sequence[str], comparisons: Sequence[Comparison], meanings: Mapping[str, Relation], seed: int = 0
) -> Report:
    """The JSON of `tlinker agreement`."""
    pooled = pool(comparisons, meanings, seed)
    return {"people": list(people), **pooled, "cautions": list(_cautions(people, pooled))}


def _cautions(people: Sequence[str], pooled: Report) -> Iterator[str]:
    documents, labels = pooled["by_document"], pooled["labels"]
    if len(documents) == 1:
        yield "One document gives no interval, and says little about any other."
    elif 1 < len(documents) < FEW_DOCUMENTS:
        yield f"With only {len(documents)} documents the intervals are too narrow. Treat them as rough."
    if documents and not any(document["disputed_spans"] for document in documents):
        yield "Every span is the same in both. If people were given the spans, that shows nothing."
    if labels["inherited"]:
        yield (
            f"On {count(labels['inherited'], 'pair')}, both people have the link from one and the same file. "
            "That counts as agreement, though neither may have looked at it."
        )
    if labels["two_labels"]:
        yield (
            f"On {count(labels['two_labels'], 'pair')}, one person has two different labels. The more precise "
            "counts, or else the one written from the earlier mention."
        )
    for side, person in enumerate(people):
        if names := [document["name"] for document in documents if not document["consistent"][side]]:
            yield f"{person} has a conflict in {some_of(names)}. Its links count as answers, but imply nothing."
    if names := [document["name"] for document in documents if not document["same_text"]]:
        yield f"The two texts differ in {some_of(names)}. Mentions in a passage that one lacks count as disputed."
