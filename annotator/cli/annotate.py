"""`tlinker annotate`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import WORKSPACE_VARIABLE, OutFolder, Paths
from annotator.cli.output import Failures, with_progress
from annotator.timeml.wording import count


def annotate(
    paths: Paths,
    out: OutFolder,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="linear (the default), encoder, markers, or a model's folder."),
    ] = None,
    given_pairs: Annotated[
        bool, typer.Option("--given-pairs", help="Add nothing; label only the TLINKs whose relType is NONE.")
    ] = False,
    workspace: Annotated[
        Path | None,
        typer.Option(metavar="DIR", envvar=WORKSPACE_VARIABLE, help="Use this workspace's current model."),
    ] = None,
) -> None:
    """Copy files with all that they have, and add links marked as proposed."""
    from annotator.proposals.catalogue import DEFAULT_MODEL, load_estimator
    from annotator.workflows.annotating import annotate_files

    during = False
    if workspace:
        from annotator.workflows.opening import open_workspace
        from annotator.workspace.rounds import Rounds

        opened = open_workspace(workspace)
        settings = opened.settings()
        model, during = Rounds(opened).locate(model or settings.model), settings.during_as_inclusion
    estimator = load_estimator(model or DEFAULT_MODEL)
    failures = Failures()
    documents = proposed = 0
    results = annotate_files(paths, out, estimator, given_pairs=given_pairs, during_as_inclusion=during)
    for each in failures.sift(with_progress(results, "Annotating")):
        documents, proposed = documents + 1, proposed + each.proposed
        left = f", {each.unlabelled} left unlabelled" if each.unlabelled else ""
        conflicts = f"; its own links have {count(each.conflicts, 'conflict')}" if each.conflicts else ""
        print(f"{each.target}: {count(each.proposed, 'link')} proposed{left}{conflicts}")
    print(f"{count(proposed, 'link')} proposed by {estimator.name} in {count(documents, 'document')}.")
    failures.exit_if_any()
