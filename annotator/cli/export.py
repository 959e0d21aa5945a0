"""`tlinker export`."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import typer

from annotator.cli.options import OutFolder, SchemeName, WorkspaceFolder, chosen_scheme
from annotator.cli.output import Failures, tell, with_progress
from annotator.cli.output_format import (
    ReviewedOnly,
    Shares,
    SplitSeed,
    To,
    chosen_split,
    scheme_in,
    tell_of_comments,
)
from annotator.files import write_atomically
from annotator.formats.output.choice import OutputFormat
from annotator.formats.tables import as_csv
from annotator.timeml.links import Origin
from annotator.timeml.wording import count


def export(
    out: OutFolder,
    workspace: WorkspaceFolder = None,
    to: To = OutputFormat.TIMEML,
    scheme: SchemeName = None,
    inferred: Annotated[
        bool, typer.Option("--inferred", help="Add the links that follow from the others.")
    ] = False,
    reviewed_only: ReviewedOnly = False,
    split: Shares = None,
    seed: SplitSeed = 0,
    csv: Annotated[bool, typer.Option("--csv", help="Also write every link to links.csv.")] = False,
    originals: Annotated[
        bool,
        typer.Option("--originals", help="Also write the imported files of other tools, under originals/."),
    ] = False,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="In a team, write this person's own work.")
    ] = None,
) -> None:
    """Write every document of a workspace. As TimeML, an unedited, unfinished one is written byte for byte.

    Answers are in the labels of the workspace's scheme, with those that it implies. --scheme writes them in
    another's labels, and changes nothing in the workspace.
    Of a document that several people have worked on, only the adjudicated version is written.
    """
    from annotator.workflows.exporting import (
        CSV_COLUMNS,
        FolderExport,
        beside_table_remark,
        link_rows,
        tlinks_in_words,
    )
    from annotator.workspace.location import open_workspace
    from annotator.workspace.people import People

    failures = Failures()
    written = in_comments = 0
    tlinks: Counter[Origin] = Counter()
    rows: list[Sequence[str]] = []
    beside_table: list[str] = []
    chosen, sets = chosen_scheme(scheme, dates=True), chosen_split(split, seed)
    opened = open_workspace(workspace)
    rules = scheme_in(opened.settings(), chosen) if scheme else opened.settings().scheme
    owner = People(opened.database).named(person).id if person else None
    exports = FolderExport(
        opened, out, owner, to=to, scheme=rules, split=sets, inferred=inferred, reviewed_only=reviewed_only
    )
    for exported in failures.sift(with_progress(exports, "Exporting")):
        written += 1
        tlinks += exported.tlinks
        in_comments += exported.hidden
        if exported.is_beside_table:
            beside_table.append(exported.name)
        if csv:
            rows += link_rows(exported)
        if cautions := exported.cautions():
            tell(f"{exported.name}: {'; '.join(cautions)}.")
    if not written and not failures.errors:
        tell(f"{opened.place} has no documents. Import some, or name another with --workspace.")
    elif csv:
        write_atomically(out / "links.csv", as_csv(CSV_COLUMNS, rows))
    print(f"{count(written, 'document')} written to {exports.output.where if written else out}.")
    if written:
        held = tlinks_in_words(tlinks, "answer" if exports.output.writer else "TLINK")
        print(f"{'It holds' if written == 1 else 'They hold'} {held}.")
    if originals:
        kept = list(failures.sift(exports.originals()))
        print(f"{count(len(kept), 'original file')} written to {out / 'originals'}.")
    if beside_table:
        tell(beside_table_remark(beside_table))
    for remark in exports.output.remarks():
        tell(remark)
    tell_of_comments(in_comments, rules)
    if tlinks[Origin.PROPOSED]:
        tell("Other tools will read the proposed links like any other. --reviewed-only leaves them out.")
    failures.exit_if_any()
