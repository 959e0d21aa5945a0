"""`tlinker convert`."""

from pathlib import Path

from annotator.cli.options import (
    DayFirst,
    Json,
    OutFolder,
    Paths,
    SchemeName,
    StoryDate,
    chosen_scheme,
    dating,
)
from annotator.cli.output import Failures, print_json, tell, with_progress
from annotator.cli.output_format import ReviewedOnly, Shares, SplitSeed, To, chosen_split
from annotator.cli.tables import LinkFiles, tell_warnings
from annotator.formats.inputs import find_inputs
from annotator.formats.link_tables import TableWarning, find_tables
from annotator.formats.output.choice import OutputFormat
from annotator.timeml.wording import count


def convert(
    paths: Paths,
    out: OutFolder,
    to: To = OutputFormat.TIMEML,
    scheme: SchemeName = None,
    links: LinkFiles = None,
    reviewed_only: ReviewedOnly = False,
    split: Shares = None,
    seed: SplitSeed = 0,
    date: StoryDate = None,
    day_first: DayFirst = None,
    json: Json = False,
) -> None:
    """Rewrite files in another format, and report what was not carried over. Nothing is tagged or proposed.

    It needs no workspace and no model. With a table of pairs, its rows are written in place of the files' TLINKs.
    """
    from annotator.workflows.converting import Converter
    from annotator.workflows.output_paths import Batch

    rules, sets, dates = (
        chosen_scheme(scheme, dates=False),
        chosen_split(split, seed),
        dating(date, day_first),
    )
    failures, tables = Failures(), find_tables(rules, paths, links or ())
    failures.add(tables.errors)
    if not tables:  # If the only table was refused, the files' own links are not what was asked for.
        failures.exit_if_any()
    converter = Converter(to, rules, reviewed_only=reviewed_only)
    batch = Batch(
        lambda: find_inputs(paths, dates, tables.taken), out, converter.writer, sets, map(Path, tables.taken)
    )
    written = 0
    for result in failures.sift(with_progress(converter.run(batch, tables), "Converting", batch.total)):
        if isinstance(result, TableWarning):
            tell(result)
        else:
            written += 1
            tell_warnings(f"{result.path}: {note}" for note in result.notes)
    if tables and not written:
        failures.add([tables.without_documents("Give the documents as well as the table.")])
    remarks = (
        [*batch.output.remarks(), *converter.remarks(), *map(str, tables.unmatched())] if written else []
    )
    if json:
        print_json({"documents": written, "remarks": remarks, "errors": list(map(str, failures.errors))})
    else:
        print(f"{count(written, 'document')} written to {batch.output.where if written else out}.")
        tell_warnings(remarks)
    failures.exit_if_any()
