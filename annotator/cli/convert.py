"""`tlinker convert`."""

from functools import partial

from annotator.cli.options import (
    DayFirst,
    Json,
    NameMap,
    OutFolder,
    Paths,
    SchemeName,
    StoryDate,
    chosen_scheme,
    dating,
    naming,
)
from annotator.cli.output import Failures, print_json, tell, tell_conversions, with_progress
from annotator.cli.output_format import ReviewedOnly, Shares, SplitSeed, To, chosen_split
from annotator.cli.tables import LinkFiles, tell_warnings
from annotator.formats.inputs import find_inputs
from annotator.formats.link_tables import find_tables
from annotator.formats.output.choice import OutputFormat
from annotator.formats.sources import SourceFile
from annotator.formats.standoff.report import Tally
from annotator.timeml.wording import count


def convert(
    paths: Paths,
    out: OutFolder,
    to: To = OutputFormat.TIMEML,
    names: NameMap = None,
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
    from annotator.workflows.batches import Batch
    from annotator.workflows.converting import Converter

    rules, sets = chosen_scheme(scheme, dates=False), chosen_split(split, seed)
    conversions = Tally(naming(rules, names))
    failures, tables = Failures(), find_tables(rules, paths, links or ())
    failures.add(tables.errors)
    if not tables:  # If the only table was refused, the files' own links are not what was asked for.
        failures.exit_if_any()
    converter = Converter(to, rules, reviewed_only=reviewed_only)
    find = partial(find_inputs, paths, dating(date, day_first), tables.taken)
    batch = Batch(find, conversions, out, converter.writer, sets, tables)
    written = 0
    for result in failures.sift(with_progress(converter.run(batch, tables), "Converting", batch.total)):
        if isinstance(result, SourceFile):
            written += 1
            tell_warnings(f"{result.path}: {note}" for note in result.notes)
        else:
            tell(result)
    if tables and not written:
        failures.add([tables.without_documents("Give the documents as well as the table.")])
    remarks = (
        [*batch.output.remarks(), *converter.remarks(), *map(str, tables.unmatched())] if written else []
    )
    if json:
        errors = [{"path": getattr(error, "path", None), "message": str(error)} for error in failures.errors]
        losses = {"not_carried_over": conversions.to_json(), "remarks": remarks}
        print_json({"documents": written, **losses, "errors": errors})
    else:
        print(f"{count(written, 'document')} written to {batch.output.where if written else out}.")
        tell_conversions(conversions)
        tell_warnings(remarks)
    failures.exit_if_any()
