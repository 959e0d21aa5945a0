"""Printing results, progress and errors, and the exit code that they add up to."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from annotator.errors import TlinkerError
from annotator.formats.standoff.report import Tally
from annotator.formats.timeml.plain import undated_caution, unsought_caution
from annotator.formats.walking import PassedOver
from annotator.progress import watching
from annotator.text.commands import command_line
from annotator.timeml.language import foreign_caution

if TYPE_CHECKING:
    from annotator.workflows.results import Table

CONFLICT, BAD_INPUT = 1, 2
T = TypeVar("T")


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(table: "Table") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid

    grid = Grid(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for at, heading in enumerate(table.columns):
        is_text = any(isinstance(row[at], str) for row in table.rows)
        grid.add_column(
            heading.replace(" ", "\n") if not is_text else heading, justify="left" if is_text else "right"
        )
    for row in table.rows:
        grid.add_row(
            *("" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
        )
    # Never narrower than the table: a figure cut short would be a wrong figure.
    console = Console(markup=False, highlight=False, emoji=False, width=400)
    console.print(table.title, style="bold")
    console.print(grid)
    print(f"{table.note}\n" if table.note else "", flush=True)


def tell(message: object) -> None:
    """Say something that is not the result."""
    print(message, file=sys.stderr)


def tell_undated(number: int, remedy: str) -> None:
    if number:
        tell(f"{undated_caution(number)} {remedy}")


def tell_unsought(number: int) -> None:
    if number:
        tell(f"{unsought_caution(number)} Run this again with --tag to add them.")


def tell_foreign(languages: list[str]) -> None:
    if languages:
        tell(f"{foreign_caution(languages)} Run this again with --any-language to use them anyway.")


def tell_conversions(tally: Tally) -> None:
    """Say what reading other tools' files renamed, and what it did not carry over."""
    for line in tally.lines():
        tell(line)


def tell_dates_left_out() -> None:
    """To a person, who would wonder why the app counts more conflicts."""
    if sys.stderr.isatty():
        tell("The app also counts conflicts with the values of dates. Add --dates to do so here.")


def with_progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Show a running count on a terminal, with the steps within a long item, and nothing in a pipe."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = description, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.fields[step]}"
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(description, total=total, step="")
        with watching(lambda step: bar.update(task, step=step)):
            yield from bar.track(items, total, task_id=task)


def this_command() -> str:
    """The command line for a manifest, with paths cut to their names so that it says nothing of the machine."""
    # A database's URL may hold a password.
    words = (re.sub(r"[\w+]+://.*", "URL", word) for word in sys.argv[1:])
    return command_line(["tlinker", *(Path(word).name or word for word in words)])


class Failures:
    """Reports a batch's errors as they come, and ends the command with code 2 if there were any.

    Files that were passed over are reported too, but they are not errors.
    """

    def __init__(self) -> None:
        self.errors: list[TlinkerError] = []
        self.passed_over: list[PassedOver] = []

    def sift(self, results: Iterable[T | TlinkerError]) -> Iterator[T]:
        for result in results:
            if isinstance(result, PassedOver):
                tell(result)
                self.passed_over.append(result)
            elif isinstance(result, TlinkerError):
                tell(result)
                self.errors.append(result)
            else:
                yield result

    def add(self, errors: Iterable[TlinkerError]) -> None:
        """Report errors that came with no results."""
        list(self.sift(errors))

    def exit_if_any(self) -> None:
        if self.errors:
            raise typer.Exit(BAD_INPUT)
