"""The data statement of a release. It states only what the workspace records."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

from annotator.editing.effort import Fate
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count
from annotator.workflows.results import Cell, Table, percentage

_MARKUP = re.compile(r"[\\`*\[\]<>|&#~$!@]|:(?=\S)|(?<=www)\.|(?<!\w)_|_(?!\w)")
_UNRECORDED = (
    "tlinker does not record where the texts come from, their licence, how they were chosen, or who the annotators "
    "are and how they were trained and paid. Add that before you publish."
)


@dataclass(frozen=True, slots=True)
class Statement:
    """A statement describes one release."""

    scheme: Scheme
    contents: Mapping[str, str]
    """This says what each of the release's folders and files holds."""
    selection: Sequence[str]
    statistics: Sequence[Table]
    agreement: Sequence[Table]
    fates: Counter[tuple[str, Fate]]
    """This counts what became of each model's proposals."""
    unfinished: Mapping[str, Sequence[str]]
    """These are the documents to which each shortcoming applies."""

    def as_markdown(self) -> str:
        return "\n\n".join(self._blocks()) + "\n"

    def _blocks(self) -> Iterator[str]:
        yield "# Data statement"
        yield f"tlinker {version('tlinker')} wrote this on {date.today()}, from its workspace's records. {_UNRECORDED}"
        yield "## Contents"
        yield _bullets(f"{name}: {holds}" for name, holds in self.contents.items())
        yield _text(" ".join(self.selection))
        yield "## Scheme"
        yield from self._scheme()
        yield "## Statistics"
        yield from map(_table, self.statistics)
        yield "## Agreement"
        yield from map(_table, self.agreement)
        if not self.agreement:
            yield "No document has been finished by two people, so no agreement has been measured."
        yield "## Models"
        yield (
            _table(_models(self.fates))
            if self.fates
            else "The workspace records no model's proposal for a link."
        )
        yield "The statistics say how many spans were machine-made. Which tagger made them is not recorded."
        yield "## What is unfinished"
        yield (
            _bullets(
                f"{what} ({count(len(names), 'document')}): {', '.join(names)}."
                for what, names in self.unfinished.items()
            )
            or "Every document is finished, and none has a conflict, an open pair or anything unreviewed."
        )

    def _scheme(self) -> Iterator[str]:
        scheme = self.scheme
        dates = "constrain" if scheme.dates else "do not constrain"
        during = "inclusion" if scheme.during_as_inclusion else "SIMULTANEOUS"
        yield _text(
            f"The scheme is {scheme.name}. {scheme.description} The values of dates {dates} the graph. "
            + ("" if scheme.has_own_labels else f"DURING is read as {during}. ")
            + ("The guidelines are in the folder scheme." if scheme.guidelines else "It has no guidelines.")
        )
        if scheme.has_own_labels:
            yield _bullets(f"{choice.name}: A {choice.phrase} B." for choice in scheme.choices)


def _models(fates: Counter[tuple[str, Fate]]) -> Table:
    by_model: dict[str, Counter[Fate]] = defaultdict(Counter)
    for (model, fate), number in sorted(fates.items()):
        by_model[model or "(not named)"][fate] = number
    rows = []
    for model, own in by_model.items():
        answered = own[Fate.UNCHANGED] + own[Fate.CHANGED] + own[Fate.REJECTED]
        share = percentage(own[Fate.UNCHANGED] / answered if answered else None)
        rows.append((model, answered, share, *(own[fate] for fate in Fate)))
    columns = "Model", "Answered one by one", "% of those unchanged", *Fate
    note = (
        "A proposal counts as it was finally left. In an adjudicated document, each annotator's answers count. "
        "Proposals that were shown and never answered are not recorded, and are not in the release."
    )
    return Table("models", "Proposed links", columns, rows, note)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {_text(line)}" for line in lines)


def _cell(cell: Cell) -> str:
    if isinstance(cell, float):
        return str(round(cell, 3))
    return "" if cell is None else f"{cell:,}" if isinstance(cell, int) else _text(cell)


def _table(table: Table) -> str:
    rule = [
        "---" if any(isinstance(row[at], str) for row in table.rows) else "---:"
        for at in range(len(table.columns))
    ]
    rows = [map(_cell, table.columns), rule, *(map(_cell, row) for row in table.rows)]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"### {_text(table.title)}\n\n{grid}\n\n{_text(table.note)}".rstrip()
