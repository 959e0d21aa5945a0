"""Comparing two versions of a corpus: a system's with a reference, or one person's with another's."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotator.api.labels import SchemeChoice, load_scheme
from annotator.api.reading import USED_UP, Corpus, documents_of, named_by_path
from annotator.errors import InputError
from annotator.formats.sources import SourceFile
from annotator.formats.timeml.scheme_types import read_in_scheme
from annotator.scoring.alignment import align
from annotator.scoring.comparison import Version
from annotator.timeml.document import Document
from annotator.timeml.links import has_own_labels
from annotator.timeml.scheme import DEFAULT_SCHEME, Scheme
from annotator.timeml.wording import some_of
from annotator.workflows.comparing import compare_versions, make_report
from annotator.workflows.scheme_scoring import score_story, summarise_stories
from annotator.workflows.score_inputs import Story
from annotator.workflows.scoring import pair_documents, sound_links, unknown_relations

_Paired = tuple[Document, Document | None]


def score(gold: Corpus, system: Corpus, *, scheme: SchemeChoice = DEFAULT_SCHEME) -> dict[str, Any]:
    """Score a system's spans and links against a reference, and return what `tlinker score --json` prints.

    Documents are paired by name, whatever their extensions, and two single documents are paired whatever their
    names. One that the system lacks counts as missed, and one that only it has is left out. A `UserWarning` tells
    of each. Proposed links count like any other.

    Args:
        gold: The reference, as one document, several, or a path for `read_corpus`.
        system: What is scored, in any of the same forms.
        scheme: Links are scored by its customary measure. TimeML's is temporal awareness (UzZaman and Allen, 2011).

    Raises:
        InputError: a side cannot be read or is empty, or the two have no name in common.

    Examples:
        >>> gold = annotator.read(annotator.SAMPLE_CORPUS / "timebank/coastal-storm.tml")
        >>> system = annotator.without_links(gold, list(gold.links.values())[:10])
        >>> awareness = annotator.score(gold, system)["awareness"]
        >>> awareness["precision"], round(awareness["recall"], 2)
        (1.0, 0.77)
    """
    rules = replace(load_scheme(scheme), dates=False)
    pairs = _paired({"gold": gold, "system": system}, rules, "so their spans and links count as missed")
    if not rules.has_own_labels and any(
        d and has_own_labels(d.links.values()) for pair in pairs for d in pair
    ):
        warnings.warn(
            "Some links are in a scheme's own labels. For its labels and F1, name it.", stacklevel=2
        )
    stories = (
        Story(
            own.name,
            sound_links(own),
            sound_links(other, ids=align(own, other)) if other else None,
            own,
            other,
            has_spans=True,
        )
        for own, other in pairs
    )
    return summarise_stories([score_story(story, rules) for story in stories], rules)


def agreement(
    first: Corpus,
    second: Corpus,
    *,
    scheme: SchemeChoice = DEFAULT_SCHEME,
    dates: bool = False,
    during_as_inclusion: bool = False,
    seed: int = 0,
) -> dict[str, Any]:
    """Measure how far two people agree, and return the report that `tlinker agreement --json` prints.

    Documents are paired as for `score`. One that only one side has is left out, with a `UserWarning`. Only asserted
    links count. The report's "cautions" say what to know before quoting a figure.

    Args:
        first: One person's work, as one document, several, or a path for `read_corpus`.
        second: The other person's work.
        scheme: The scheme in whose labels they are compared.
        dates: Whether the values of the time expressions fill in the pairs that the scheme lists, as in the app.
        during_as_inclusion: Whether DURING is read as IS_INCLUDED rather than as SIMULTANEOUS.
        seed: The seed for resampling the documents, which gives the intervals.

    Raises:
        InputError: a side cannot be read or is empty, or the two have no name in common.

    Examples:
        >>> first = annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml")
        >>> second = annotator.with_links(first, [annotator.Link("ei4", "SIMULTANEOUS", "ei5")])
        >>> labels = annotator.agreement(first, second)["labels"]
        >>> labels["pairs"], labels["observed"], round(labels["kappa"], 2)
        (40, 0.975, 0.97)
    """
    rules = replace(load_scheme(scheme), dates=dates, during_as_inclusion=during_as_inclusion)
    sides = {"first": first, "second": second}
    comparisons = [
        compare_versions(own.name, Version(own, own.links), Version(other, other.links), rules)
        for own, other in _paired(sides, rules, "so they are left out")
        if other
    ]
    return make_report(list(sides), comparisons, rules, seed)


def _paired(corpora: dict[str, Corpus], scheme: Scheme, consequence: str) -> list[_Paired]:
    """Return each document of the first corpus with its partner, and warn of those that have none."""
    sides = [list(_sources(role, corpus, scheme)) for role, corpus in corpora.items()]
    first, second = corpora
    remarks: list[str] = []
    for role, side in zip(corpora, sides, strict=True):
        if not side:
            raise InputError(role, f"there is no document to compare. {USED_UP}")
        remarks += map(str, unknown_relations(Path(role), side, scheme))
    if [len(side) for side in sides] == [1, 1]:
        pairs: list[_Paired] = [(sides[0][0][1], sides[1][0][1])]
    else:
        results = pair_documents(Path(first), Path(second), sides)
        pairs = [result for result in results if isinstance(result, tuple)]
    partners = {other for _, other in pairs if other}
    if not partners:
        examples = " and ".join(side[0][1].name for side in sides)
        raise InputError(
            f"{first} and {second}", f"no documents have the same name. Theirs are like {examples}."
        )
    if missing := [own.name for own, other in pairs if other is None]:
        remarks.append(f"Documents that `{second}` lacks, {consequence}: {some_of(missing)}.")
    if spare := [document.name for _, document in sides[1] if document not in partners]:
        remarks.append(f"Documents that `{first}` lacks, so they are left out: {some_of(spare)}.")
    for remark in remarks:
        warnings.warn(remark, stacklevel=3)
    return pairs


def _sources(role: str, corpus: Corpus, scheme: Scheme) -> Iterator[tuple[SourceFile, Document]]:
    names = set()
    for document in map(named_by_path, documents_of(corpus, scheme)):
        if document.name in names:
            raise InputError(
                role, f"two documents are called {document.name}, so they cannot be paired by name."
            )
        names.add(document.name)
        yield SourceFile(document.name, document.name, document.content), read_in_scheme(document, scheme)
