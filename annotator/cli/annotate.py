"""`tlinker annotate`."""

import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.options import (
    WORKSPACE_VARIABLE,
    DayFirst,
    Jobs,
    NameMap,
    OutFolder,
    Paths,
    SchemeName,
    StoryDate,
    Tag,
    chosen_scheme,
    dating,
    naming,
    tagging,
)
from annotator.cli.output import Failures, tell, tell_conversions, tell_undated, tell_unsought, with_progress
from annotator.cli.output_format import Shares, SplitSeed, To, chosen_split, scheme_in, tell_of_comments
from annotator.formats.output.choice import OutputFormat
from annotator.formats.timeml.plain import unsought_note
from annotator.resources import DATABASE_VARIABLE
from annotator.timeml.markables import Kind
from annotator.timeml.wording import count, some_of

if TYPE_CHECKING:
    from annotator.workflows.annotating import Annotated as Report


def annotate(
    paths: Paths,
    out: OutFolder,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="compact (the default), encoder, another model's name, or a folder."
        ),
    ] = None,
    given_pairs: Annotated[
        bool, typer.Option("--given-pairs", help="Add nothing; label only the TLINKs whose relType is NONE.")
    ] = False,
    scheme: SchemeName = None,
    names: NameMap = None,
    to: To = OutputFormat.TIMEML,
    split: Shares = None,
    seed: SplitSeed = 0,
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            envvar=WORKSPACE_VARIABLE,
            help="Use this workspace's current model and its scheme.",
        ),
    ] = None,
    date: StoryDate = None,
    day_first: DayFirst = None,
    tag: Tag = None,
    jobs: Jobs = None,
) -> None:
    """Copy files with all that they have, and add links marked as proposed. Plain text gets events and times first.

    Under a scheme that lists its pairs, such as matres, every pair gets a label.
    """
    from annotator.learning.shipped import DEFAULT_MODEL
    from annotator.proposals.registry import load_estimator
    from annotator.workflows.annotating import Annotator

    rules, sets = chosen_scheme(scheme, dates=True), chosen_split(split, seed)
    if workspace or os.environ.get(DATABASE_VARIABLE):
        from annotator.workspace.location import open_workspace
        from annotator.workspace.rounds import Rounds

        opened = open_workspace(workspace)
        settings = opened.settings()
        model = Rounds(opened).locate(model or settings.model)
        rules = scheme_in(settings, rules) if scheme else settings.scheme
    annotator = Annotator(
        model or DEFAULT_MODEL, given_pairs, rules, dating(date, day_first), tagging(tag), to
    )
    name = load_estimator(annotator.model).name
    batch, failures = annotator.batch(paths, out, sets, naming(rules, names)), Failures()
    documents = proposed = undated = unsought = in_comments = 0
    unmet = dict.fromkeys(() if given_pairs or rules.pairs.rules else rules.pairs.table)
    with closing(annotator.run(batch, jobs)) as results:
        for report in failures.sift(with_progress(results, "Annotating", batch.total)):
            documents, proposed, undated = documents + 1, proposed + report.proposed, undated + report.undated
            unsought += bool(report.unsought)
            in_comments += report.in_comments
            unmet.pop(report.story, None)
            _report(report)
    print(f"{count(proposed, 'link')} proposed by {name} in {count(documents, 'document')}.")
    if batch.output.writer and documents:
        print(f"Written to {batch.output.where}.")
    tell_conversions(batch.conversions)
    for remark in batch.output.remarks():
        tell(remark)
    if unmet:
        tell(
            f"The scheme's table also has pairs for {count(len(unmet), 'name')} that no input has: {some_of([*unmet])}."
        )
    tell_of_comments(in_comments, rules)
    tell_undated(undated, "Give --date, or a date column.")
    tell_unsought(unsought)
    failures.exit_if_any()


def _report(report: "Report") -> None:
    found = "" if report.tagged is None else "".join(f"{count(report.tagged[kind], kind)}, " for kind in Kind)
    left = f", {report.unlabelled} left unlabelled" if report.unlabelled else ""
    conflicts = f"; its own links have {count(report.conflicts, 'conflict')}" if report.conflicts else ""
    inferred = f", {report.inferred:,} inferred" if report.inferred else ""
    place = report.path if report.part else report.target
    print(f"{place}: {found}{count(report.proposed, 'link')} proposed{inferred}{left}{conflicts}")
    for note in (*report.notes, *([unsought_note(report.unsought)] if report.unsought else [])):
        tell(f"{report.path}: {note}")
