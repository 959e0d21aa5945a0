"""Lapata & Lascarides' Tables 1 and 3 to 5, which describe the mined pairs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from annotator.markers import paper
from annotator.markers.features import clause_features
from annotator.markers.lexicon import Lexicon
from annotator.markers.pairs import MARKERS, Clause, Example
from annotator.workflows.results import Cell, Plot, Table, percentage

_SIDES = ("main", "subordinate")
_PROPERTIES: dict[str, Callable[[Clause], bool]] = {
    "finite": lambda clause: clause.signature[0] != "0",
    "past": lambda clause: clause.signature[0] == "past",
    "active": lambda clause: "active" in clause.signature,
    "modal": lambda clause: clause.signature[2] != "0",
    "affirmative": lambda clause: "affirmative" in clause.signature,
}
# The paper's tables leave out names, and BLLIP does not tag these three as verbs.
_UNLISTED = frozenset(["PERSON", "ORGANIZATION", "LOCATION", "be", "have", "do"])


def corpus_tables(examples: Sequence[Example], lexicon: Lexicon) -> Iterator[Table]:
    clauses: dict[tuple[str, str], list[Clause]] = {
        (marker, side): [] for marker in MARKERS for side in _SIDES
    }
    for example in examples:
        if example.temporal:
            clauses[example.marker, "main"].append(example.pair.main)
            clauses[example.marker, "subordinate"].append(example.pair.subordinate)
    yield _frequencies(examples)
    groups = [(marker, side) for marker in ("once", "since") for side in _SIDES]
    rows: list[list[Cell]] = [
        [
            name,
            *(
                cell
                for group, theirs in zip(groups, paper.TABLE_3[name], strict=True)
                for cell in (_share(clauses[group], holds), theirs)
            ),
        ]
        for name, holds in _PROPERTIES.items()
    ]
    headings = [
        heading
        for marker, side in groups
        for heading in (f"{marker} {side}", f"paper ({marker} {side[0].upper()})")
    ]
    yield Table("table-3", "Table 3: relative frequency of temporal features", ["feature", *headings], rows)
    for number, classes, theirs in (
        (4, ("V", "V_W", "V_L"), paper.TABLE_4),
        (5, ("N", "N_W", "A"), paper.TABLE_5),
    ):
        cells = [(name, side) for name in classes for side in _SIDES]
        yield Table(
            f"table-{number}",
            f"Table {number}: the most frequent value of {', '.join(classes)}",
            ["marker", *(f"{name} {side}" for name, side in cells)],
            [
                [
                    marker,
                    *(
                        f"{_commonest(clauses[marker, side], name, lexicon)} ({value})"
                        for (name, side), value in zip(cells, theirs[marker].split(), strict=True)
                    ),
                ]
                for marker in MARKERS
            ],
            "The paper's value is in brackets.",
        )


def _frequencies(examples: Sequence[Example]) -> Table:
    kept, dropped = (
        Counter(example.marker for example in examples if example.temporal is wanted)
        for wanted in (True, False)
    )
    total = sum(paper.TABLE_1.values())
    rows: list[list[Cell]] = [
        [
            marker,
            kept[marker],
            percentage(kept[marker] / kept.total()),
            theirs,
            percentage(theirs / total),
            dropped[marker],
        ]
        for marker, theirs in paper.TABLE_1.items()
    ]
    rows.append(["total", kept.total(), None, total, None, dropped.total()])
    headings = ["marker", "pairs", "%", "paper pairs", "paper %", "not temporal"]
    return Table(
        "table-1",
        "Table 1: the mined pairs",
        headings,
        rows,
        "Repeated sentences are counted once.",
        Plot(["%", "paper %"], "% of pairs"),
    )


def _share(clauses: Sequence[Clause], holds: Callable[[Clause], bool]) -> float | None:
    return round(sum(map(holds, clauses)) / len(clauses), 2) if clauses else None


def _commonest(clauses: Sequence[Clause], feature_class: str, lexicon: Lexicon) -> str:
    counts = Counter(
        value
        for clause in clauses
        for word, value in zip(
            *(clause_features(clause, name, lexicon) for name in (feature_class[0], feature_class)),
            strict=True,
        )
        if word not in _UNLISTED
    )
    return counts.most_common(1)[0][0] if counts else "none"
