"""`tlinker timeline`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.chronology.choice import ReportFormat
from annotator.cli.options import (
    AnchoringChoice,
    AnyLanguage,
    DayFirst,
    ModelName,
    NameMap,
    Paths,
    SchemeName,
    StoryDate,
    Tag,
    chosen_scheme,
    dating,
    naming,
    tagging,
)
from annotator.cli.output import Failures, tell, tell_conversions, tell_undated, with_progress
from annotator.timeml.wording import count


def timeline(
    paths: Paths,
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write to.")] = Path(
        "timelines"
    ),
    to: Annotated[ReportFormat, typer.Option(help="The format to write.")] = ReportFormat.HTML,
    date: StoryDate = None,
    propose: Annotated[
        bool, typer.Option(help="Let a model place the events that the file's own links leave open.")
    ] = True,
    model: ModelName = None,
    scheme: SchemeName = None,
    names: NameMap = None,
    day_first: DayFirst = None,
    anchoring: AnchoringChoice = None,
    tag: Tag = None,
    any_language: AnyLanguage = False,
) -> None:
    """Write each document's chronology: its events under their dates. Plain text gets events and times first.

    Places that rest on proposals are marked. The scheme is timeline unless you give another.
    """
    from annotator.learning.shipped import DEFAULT_MODEL
    from annotator.workflows.annotating import Annotator
    from annotator.workflows.chronologies import Chronologies

    rules = chosen_scheme(scheme or "timeline", dates=True)
    annotator = Annotator(
        model or DEFAULT_MODEL,
        scheme=rules,
        dating=dating(date, day_first),
        tagging=tagging(tag),
        any_language=any_language,
        anchoring=anchoring,
    )
    chronologies = Chronologies(annotator, paths, out, naming(rules, names), to, propose=propose)
    failures, undated = Failures(), 0
    for written in failures.sift(
        with_progress(iter(chronologies), "Placing events", chronologies.batch.total)
    ):
        print(f"{written.target}: {count(written.events, 'event')}, {written.proposed:,} placed by proposals")
        undated += written.undated
        for note in written.notes:
            tell(f"{written.path}: {note}")
    tell_conversions(chronologies.batch.conversions)
    tell_undated(undated, "Give --date, or a date column.")
    failures.exit_if_any()
