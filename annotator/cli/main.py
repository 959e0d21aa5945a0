"""The entry point: gathers the commands, and turns errors into messages and exit codes."""

import io
import os
import sys
from typing import Annotated

import typer

from annotator.cli import (
    agreement,
    annotate,
    app,
    backup,
    check,
    convert,
    corpus,
    experiment,
    export,
    import_,
    markers,
    release,
    repair,
    rounds,
    score,
    study,
    team,
    timeline,
    train,
    tune,
)
from annotator.cli.options import WithDatabase
from annotator.cli.output import BAD_INPUT, tell
from annotator.errors import TlinkerError

_INTERRUPTED = 130

cli = typer.Typer(
    cls=WithDatabase,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
cli.command()(app.app)
cli.command("import")(import_.import_)
cli.command()(export.export)
cli.command()(convert.convert)
cli.command()(corpus.search)
cli.command()(corpus.stats)
cli.command()(release.release)
cli.command()(backup.backup)
cli.command()(backup.restore)
cli.command()(check.check)
cli.command()(repair.repair)
cli.command()(annotate.annotate)
cli.command()(timeline.timeline)
cli.command()(score.score)
cli.command()(agreement.agreement)
cli.command()(train.train)
cli.command()(train.train_tagger)
cli.command()(tune.tune)
cli.command()(rounds.retrain)
cli.add_typer(team.commands, name="team")
cli.add_typer(rounds.commands, name="rounds")
cli.add_typer(markers.commands, name="markers")
cli.add_typer(study.commands, name="study")
cli.add_typer(experiment.commands, name="experiment")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tlinker {version('tlinker')}")
        raise typer.Exit


@cli.callback()
def _root(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit."),
    ] = False,
) -> None:
    """Annotate time in text: propose TimeML links automatically, correct them by hand."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows pipe cannot encode every document's words.
            stream.reconfigure(errors="backslashreplace")
    try:
        _run()
    except TlinkerError as error:
        tell(error)
    except MemoryError:
        tell("There is not enough memory. Close other programs, or give fewer files or fewer --jobs.")
    except OSError as error:
        tell(
            f"{error.filename or 'A file or the output'}: {error.strerror or error}. "
            "Check the disk's free space and the folder's permissions, and run the command again."
        )
        _drop_unwritten_output()
    sys.exit(BAD_INPUT)


def _run() -> None:
    """Typer always leaves by `SystemExit`."""
    try:
        cli(prog_name="tlinker")
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            tell("Stopped. What was reported as done is saved, and nothing is half-written.")
        # Left to the interpreter's exit, a full disk would cut the output short with hardly a word.
        sys.stdout.flush()
        raise


def _drop_unwritten_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
