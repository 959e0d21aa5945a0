"""Agreement between two folders of TimeML, and the report that any two people's agreement is given in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from annotator.errors import InputError
from annotator.formats.link_tables import TableWarning
from annotator.formats.standoff.report import Tally
from annotator.scoring.bootstrap import FEW_DOCUMENTS
from annotator.scoring.comparison import Comparison, Version, compare
from annotator.scoring.naming import is_plain
from annotator.scoring.pooling import pool
from annotator.scoring.scheme_comparison import SchemeComparison, compare_in_scheme
from annotator.scoring.scheme_pooling import pool_in_scheme
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count, some_of
from annotator.workflows.scoring import SpareFileError, pair_files

Report = dict[str, Any]
_MOST_REMARKS = 5


@dataclass(frozen=True, slots=True)
class Unpaired:
    """A file that only one side has."""

    path: str
    missing_from: Path

    def __str__(self) -> str:
        return f"{self.path}: {self.missing_from} has no usable file of this name, so it is not counted."


def compare_versions(name: str, first: Version, second: Version, scheme: Scheme) -> Comparison:
    """Compare two people's versions of a document under a scheme.

    Raises:
        InputError: the scheme lists too many pairs in it.
    """
    if is_plain(scheme):
        return compare(name, first, second, scheme.meanings)
    if scheme.pairs.lists:
        first = _with_list(first, scheme)
        is_alike = (first.document.text, first.document.markables) == (
            second.document.text,
            second.document.markables,
        )
        second = (
            replace(first, document=second.document, links=second.links)
            if is_alike
            else _with_list(second, scheme)
        )
    return compare_in_scheme(name, first, second, scheme)


def _with_list(version: Version, scheme: Scheme) -> Version:
    # This loads spaCy, which other comparisons do not need.
    from annotator.proposals.listing import list_pairs

    listed = list_pairs(version.document, scheme.pairs)
    return replace(version, listed=listed.pairs, remark=listed.remark)


def compare_files(
    first: Path, second: Path, scheme: Scheme, conversions: Tally
) -> Iterator[Comparison | Unpaired | InputError | TableWarning]:
    """Files are paired by name, as for scoring. `conversions` counts what other tools' files lose."""
    for paired in pair_files(first, second, scheme, conversions):
        if not isinstance(paired, tuple):
            yield Unpaired(paired.path, first) if isinstance(paired, SpareFileError) else paired
            continue
        own, other = paired
        if other is None:
            yield Unpaired(str(first / own.name if first.is_dir() else own.name), second)
            continue
        try:
            yield compare_versions(own.name, Version(own, own.links), Version(other, other.links), scheme)
        except InputError as error:
            yield error.kept()


def make_report(
    people: Sequence[str], comparisons: Sequence[Comparison], scheme: Scheme, seed: int = 0
) -> Report:
    """The JSON of `tlinker agreement`."""
    if is_plain(scheme):
        pooled = pool(comparisons, scheme.meanings, seed)
        cautions = list(_cautions(people, pooled))
    else:
        own = [comparison for comparison in comparisons if isinstance(comparison, SchemeComparison)]
        pooled = pool_in_scheme(own, scheme, seed)
        cautions = [*_cautions(people, pooled), *_scheme_cautions(people, own, pooled, scheme)]
    if foreign := sum(comparison.foreign_labels for comparison in comparisons):
        cautions.append(
            f"The labels of {count(foreign, 'pair')} are not compared, because they are another scheme's own. "
            "Choose that scheme to compare them."
        )
    return {"people": list(people), **pooled, "cautions": cautions}


def _scheme_cautions(
    people: Sequence[str], comparisons: Sequence[SchemeComparison], pooled: Report, scheme: Scheme
) -> Iterator[str]:
    for side, person in enumerate(people):
        if names := [comparison.name for comparison in comparisons if comparison.own.unsayable[side]]:
            yield (
                f"{person} has {count(pooled['unsayable_links'][side], 'link')} for which {scheme.name} has no "
                f"label, in {some_of(names)}. Such a link gives its pair no label, but still implies others."
            )
    if listed := pooled.get("listed_pairs"):
        if left_open := listed["open"]["either"]:
            yield f"Not compared: {count(left_open, 'pair')} that one or both left open."
        for person, unlisted in zip(people, listed["unlisted_answers"], strict=True):
            if unlisted:
                yield (
                    f"{person} has labelled {count(unlisted, 'pair')} that the scheme does not list. Such a pair is "
                    "not compared, but its label implies others."
                )
    if remarks := [remark for comparison in comparisons for remark in comparison.own.remarks]:
        yield from remarks[:_MOST_REMARKS]
        if rest := remarks[_MOST_REMARKS:]:
            yield f"The scheme's table does not fit {count(len(rest), 'more document')} either."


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
        rule = (
            "One given in the app counts, or else the first in the file."
            if "listed_pairs" in pooled
            else "The more precise counts, or else the one written from the earlier mention."
        )
        yield f"On {count(labels['two_labels'], 'pair')}, one person has two different labels. {rule}"
    for side, person in enumerate(people):
        if names := [document["name"] for document in documents if not document["consistent"][side]]:
            yield f"{person} has a conflict in {some_of(names)}. Its links count as answers, but imply nothing."
    if names := [document["name"] for document in documents if not document["same_text"]]:
        yield f"The two texts differ in {some_of(names)}. Mentions in a passage that one lacks count as disputed."
