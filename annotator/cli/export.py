"""`tlinker export`."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import typer

from annotator.cli.options import OutFolder, WorkspaceFolder
from annotator.cli.output import Failures, tell, with_progress
from annotator.files import write_atomically
from annotator.formats.tables import as_csv
from annotator.timeml.links import Origin
from annotator.timeml.wording import count


def export(
    out: OutFolder,
    workspace: WorkspaceFolder = None,
    inferred: Annotated[
        bool, typer.Option("--inferred", help="Add the links that follow from the others.")
    ] = False,
    reviewed_only: Annotated[
        bool,
        typer.Option(
            "--reviewed-only",
            help="Leave out imported files' proposed and inferred links that nobody has reviewed.",
        ),
    ] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Also write every link to links.csv.")] = False,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="In a team, write this person's own work.")
    ] = None,
) -> None:
    """Write every document of a workspace as TimeML. An unedited, unfinished one is written byte for byte.

    Of a document that several people have worked on, only the adjudicated version is written.
    """
    from annotator.workflows.exporting import CSV_COLUMNS, export_to_folder, link_rows, tlinks_in_words
    from annotator.workspace.location import open_workspace
    from annotator.workspace.people import People

    failures = Failures()
    written = 0
    tlinks: Counter[Origin] = Counter()
    rows: list[Sequence[str]] = []
    opened = open_workspace(workspace)
    owner = People(opened.database).named(person).id if person else None
    exports = export_to_folder(opened, out, owner, inferred=inferred, reviewed_only=reviewed_only)
    for exported in failures.sift(with_progress(exports, "Exporting")):
        written += 1
        tlinks += exported.tlinks
        if csv:
            rows += link_rows(exported)
        if cautions := exported.cautions():
            tell(f"{exported.name}: {'; '.join(cautions)}.")
    if not written and not failures.errors:
        tell(f"{opened.place} has no documents. Import some, or name another with --workspace.")
    elif csv:
        write_atomically(out / "links.csv", as_csv(CSV_COLUMNS, rows))
    print(f"{count(written, 'document')} written to {out}.")
    if written:
        print(f"{'It holds' if written == 1 else 'They hold'} {tlinks_in_words(tlinks)}.")
    if tlinks[Origin.PROPOSED]:
        tell("Other tools will read the proposed links like any other. --reviewed-only leaves them out.")
    failures.exit_if_any()
