"""The tables of an experiment or a report, and writing them as CSV files and plots."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.files import write_atomically
from annotator.formats.tables import as_csv

Cell = str | int | float | None


@dataclass(frozen=True, slots=True)
class Plot:
    """Some columns drawn against the first: as lines if that holds numbers, else as bars."""

    columns: Sequence[str]
    measure: str


@dataclass(frozen=True, slots=True)
class Table:
    """A table holds results in a form that can be printed, written as CSV or plotted."""

    name: str
    """The stem of its files."""
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    plot: Plot | None = None

    def as_csv(self) -> bytes:
        return as_csv(self.columns, self.rows)


def percentage(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 1)


def write_csv(table: Table, folder: Path) -> None:
    write_atomically(folder / f"{table.name}.csv", table.as_csv())


def write_plot(table: Table, folder: Path) -> None:
    if table.plot:
        write_atomically(folder / f"{table.name}.png", as_plot(table))


def as_plot(table: Table) -> bytes:
    """Draw a table that has a plot, as a PNG."""
    assert table.plot
    import pandas as pd
    from matplotlib.figure import Figure

    frame = pd.DataFrame(table.rows, columns=table.columns).set_index(table.columns[0])
    frame = frame[list(table.plot.columns)].astype(float)
    # Matplotlib reads what stands between two dollar signs as a formula.
    frame = frame.rename(index=_as_text, columns=_as_text)
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    axes = figure.subplots()
    if isinstance(table.rows[0][0], str):
        frame.plot.barh(ax=axes).invert_yaxis()
        axes.set_xlabel(table.plot.measure)
    else:
        frame.plot(ax=axes, style=["o-", "s--", "^:", "d-."][: len(frame.columns)], ylabel=table.plot.measure)
    figure.suptitle(table.title, wrap=True)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=130)
    return picture.getvalue()


def _as_text(label: Cell) -> Cell:
    return label.replace("$", r"\$") if isinstance(label, str) else label
