"""`tlinker release`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import WorkspaceFolder
from annotator.cli.output import tell, with_progress
from annotator.cli.output_format import ReviewedOnly, Shares, SplitSeed, chosen_split
from annotator.cli.team import open_as_lead
from annotator.errors import OutputError
from annotator.files import write_atomically
from annotator.formats.output.choice import OutputFormat
from annotator.timeml.wording import count, some_of


def release(
    out: Annotated[Path, typer.Option("--out", metavar="FILE.zip", help="The new archive to write.")],
    workspace: WorkspaceFolder = None,
    to: Annotated[
        list[OutputFormat] | None,
        typer.Option("--to", case_sensitive=False, help="A format. Repeat it for more. By default, TimeML."),
    ] = None,
    finished_only: Annotated[
        bool, typer.Option("--finished-only", help="Leave out the documents that are not finished.")
    ] = False,
    reviewed_only: ReviewedOnly = False,
    split: Shares = None,
    seed: SplitSeed = 0,
) -> None:
    """Write the corpus, its scheme and guidelines, and a data statement, in one zip archive."""
    from annotator.team.publishing import agreement_tables, aliases
    from annotator.workflows.corpus.release import STATEMENT, ReleaseOptions
    from annotator.workflows.exporting import zipped

    if out.exists() or out.suffix.lower() != ".zip":
        raise OutputError(f"{out}: a release needs a new file whose name ends in .zip. Name one.")
    options = ReleaseOptions(
        to or [OutputFormat.TIMEML], finished_only, reviewed_only, chosen_split(split, seed)
    )
    lead = open_as_lead(workspace)
    made, steps = lead.release(options)
    for _ in with_progress(steps, "Gathering", lead.everything().totals().documents):
        pass
    called = aliases(lead)
    write_atomically(out, zipped(made.files(called, agreement_tables(lead))))
    for shortcoming, names in made.unfinished.items():
        tell(f"{shortcoming}: {some_of(names)}.")
    for person in lead.people():
        if person.id in called:
            tell(f"{person.name} is called {called[person.id]}.")
    print(
        f"{count(len(made.exports), 'document')} written to {out}. Complete its {STATEMENT} before you publish."
    )
