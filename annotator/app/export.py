"""The export dialog, for one document or many."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import streamlit as st

from annotator.app.downloads import download, keep_focus_in_dialog, renew_downloads_on_reconnect
from annotator.app.session import access, as_text
from annotator.drawing.export import FORMATS, drawing
from annotator.errors import OutputError, TlinkerError
from annotator.formats.names import story_name
from annotator.formats.output.choice import OutputFormat, comments_remark
from annotator.formats.output.parts import Tally, Writer
from annotator.formats.output.splits import Split, read_shares
from annotator.formats.tables import as_csv
from annotator.timeml.filters import Filters
from annotator.timeml.links import Origin
from annotator.timeml.wording import count, some_of
from annotator.workflows.exporting import (
    CSV_COLUMNS,
    Export,
    ExportOptions,
    as_files,
    as_zip,
    beside_table_remark,
    link_rows,
    tlinks_in_words,
    with_parts,
)
from annotator.workflows.output_paths import writer_for

FORMAT_NAMES = {
    OutputFormat.TIMEML: "TimeML",
    OutputFormat.JSONL: "JSON lines",
    OutputFormat.TABLE: "Table of pairs",
    OutputFormat.BRAT: "brat",
    OutputFormat.SPACY: "spaCy",
}
_DOWNLOAD_NAMES = FORMAT_NAMES | {
    OutputFormat.TABLE: "the table",
    OutputFormat.BRAT: "brat files",
    OutputFormat.SPACY: "the DocBin",
}
_MOST_REMARKS = 3


@st.dialog("Export")
def export_dialog(
    numbers: Sequence[int], view: Mapping[str, Any] | None = None, owner: str | None = None
) -> None:
    """The correction screen gives its `view`, whose filters the pictures follow, and the `owner` of its log."""
    options = export_options()
    found: Sequence[Export | TlinkerError]
    with st.spinner(f"Checking {count(len(numbers), 'document')}…", show_time=True):
        try:
            found = (
                list(access().exports(numbers, **options))
                if owner is None
                else [access().export(numbers[0], owner, **options)]
            )
        except OutputError as error:
            found = [error]
    exports = [result for result in found if isinstance(result, Export)]
    for reason in dict.fromkeys(type(result) for result in found if not isinstance(result, Export)):
        waiting = [result for result in found if isinstance(result, reason)]
        more = f" The same goes for {count(len(waiting) - 1, 'other document')}." if len(waiting) > 1 else ""
        st.warning(as_text(f"Left out: {waiting[0]}{more}"))
    if exports:
        offer_exports(exports, "tlinker-export.zip")
    if exports and len(numbers) == 1:
        _pictures(numbers[0], exports[0].owner, PurePosixPath(exports[0].name).stem, view or {})


def export_options() -> ExportOptions:
    """Ask which links to write, and return the answers as keywords for `Access.export`."""
    return {
        "reviewed_only": st.checkbox(
            "Reviewed links and spans only",
            help="Leave out the proposed and inferred links, and the machine-made spans, that nobody has confirmed.",
        ),
        "inferred": st.checkbox(
            "Add the links that follow from the others", help='Each is marked origin="tlinker:inferred".'
        ),
    }


def offer_exports(exports: Sequence[Export], zip_name: str) -> None:
    """Ask for the format, say what the files hold in it, and offer them for download."""
    renew_downloads_on_reconnect()
    keep_focus_in_dialog()
    to = st.radio("Format", FORMAT_NAMES, format_func=FORMAT_NAMES.__getitem__, horizontal=True)
    writer = writer_for(to, exports[0].scheme) if exports else None
    exports = with_parts(exports, writer) if writer else exports
    split, is_sound = ask_for_split(exports) if len(exports) > 1 else (None, True)
    _summarise(exports, writer)
    single = PurePosixPath(exports[0].name) if len(exports) == 1 else None
    with st.container(horizontal=True):
        if writer and not (writer.suffixes or split):
            download(
                f"Download {_DOWNLOAD_NAMES[to]}",
                lambda: as_files(exports, writer)[writer.file_name],
                f"{single.stem}{PurePosixPath(writer.file_name).suffix}" if single else writer.file_name,
                mime=writer.media_type,
                type="primary",
                disabled=not is_sound,
            )
        elif single and not writer:
            download(
                "Download TimeML", exports[0].timeml, single.name, mime="application/xml", type="primary"
            )
        else:
            download(
                f"Download a zip of {_DOWNLOAD_NAMES[to]}",
                lambda: as_zip(exports, writer, split),
                f"{single.stem}.zip" if single else zip_name,
                type="primary",
                disabled=not (exports and is_sound),
            )
        download(
            "Download the links as CSV",
            lambda: as_csv(CSV_COLUMNS, (row for export in exports for row in link_rows(export))),
            f"{single.stem}-links.csv" if single else "links.csv",
            disabled=not exports,
        )


def ask_for_split(exports: Sequence[Export] = ()) -> tuple[Split | None, bool]:
    """Return the split that is wanted, if any, and whether what was typed can be used."""
    if not st.checkbox("Split into sets for training and testing", help="Each set gets a folder in the zip."):
        return None, True
    left, right = st.columns(2)
    shares = left.text_input("Percentages for train, dev and test", "80/10/10")
    seed = right.number_input("Seed", min_value=0, value=0)
    try:
        split = Split(read_shares(shares), seed)
    except ValueError as error:
        st.error(as_text(str(error)))
        return None, False
    if sets := split.sets_of(export.name for export in exports):
        st.caption(" ".join(split.remarks(Counter(sets[story_name(export.name)] for export in exports))))
    return split, True


def _pictures(number: int, owner: str, stem: str, view: Mapping[str, Any]) -> None:
    _, review, _ = access().review(number, owner)
    st.caption("The timeline and the whole graph, as they are filtered:")
    for title, panel, formats in (
        ("Timeline", "timeline", ("html", "svg", "csv", "json")),
        ("Bars", "bars", ("html", "svg")),
        ("Graph", "whole", ("html", "svg", "graphml")),
    ):
        with st.container(horizontal=True):
            for extension in formats:
                name, media_type = FORMATS[extension]
                filters = Filters.from_view(view, "whole" if panel == "whole" else "timeline")
                draw = partial(drawing, review, panel, replace(filters, word=""), extension)
                download(f"{title} as {name}", draw, f"{stem}-{title.lower()}.{extension}", mime=media_type)


def _summarise(exports: Sequence[Export], writer: Writer | None) -> None:
    tlinks = sum((export.tlinks for export in exports), Counter[Origin]())
    st.write(
        f"{count(len(exports), 'document')} with {tlinks_in_words(tlinks, 'answer' if writer else 'TLINK')}."
    )
    if proposed := tlinks[Origin.PROPOSED]:
        st.warning(
            f"Nobody has reviewed {count(proposed, 'proposed link')} that came with the import. Other tools will "
            "read such links like any other. Tick “Reviewed links and spans only” to leave them out."
        )
    if withheld := sum(export.withheld for export in exports):
        st.info(f"Left out: {count(withheld, 'proposed or inferred link')} that nobody has reviewed.")
    if spans := sum(export.withheld_spans for export in exports):
        st.info(f"Left out: {count(spans, 'machine-made span')} that nobody has reviewed.")
    if inconsistent := [export for export in exports if export.conflicts]:
        conflicts = sum(export.conflicts for export in inconsistent)
        names = as_text(some_of([export.name for export in inconsistent]))
        st.warning(f"Still to be resolved: {count(conflicts, 'conflict')}, in {names}.")
    for remark, many in Counter(export.remark for export in exports if export.remark).items():
        st.warning(as_text(f"For {count(many, 'document')}, {remark}."))
    _summarise_pairs(exports, writer)
    if unreviewed := sum(export.unreviewed for export in exports):
        listed = "" if writer else ", and listed in a comment that only tlinker reads"
        st.info(
            f"Still unreviewed: {count(unreviewed, 'machine-made span')}. They are exported like the others{listed}."
        )
    if (hidden := sum(export.hidden for export in exports)) and not exports[0].scheme.tlinks:
        st.info(
            as_text(f"{comments_remark(hidden, exports[0].scheme)} For other tools, choose another format.")
        )
    elif hidden:
        st.info(
            f"Other tools will not see {count(hidden, 'answer')} that TimeML has no relType for, "
            "such as “no relation”. tlinker reads them back from comments in the file."
        )
    if dropped := sum(export.dropped for export in exports):
        st.info(
            f"Left out: {count(dropped, 'inferred or proposed link')} of the imported file that your edits outdated."
        )
    st.caption("The proposals that the model makes here are exported only once you accept them.")


def _summarise_pairs(exports: Sequence[Export], writer: Writer | None) -> None:
    """Say which of the scheme's pairs have no answer, and what the format cannot hold."""
    if unfinished := [export for export in exports if export.answers.open]:
        pairs = count(sum(export.answers.open for export in unfinished), "pair")
        st.warning(as_text(f"Still open: {pairs}, in {some_of([export.name for export in unfinished])}."))
    if beside := [export.name for export in exports if export.is_beside_table]:
        st.info(as_text(beside_table_remark(beside)))
    remarks = [f"{export.name}: {export.listing_remark}" for export in exports if export.listing_remark]
    for remark in remarks[:_MOST_REMARKS]:
        st.warning(as_text(remark))
    if more := len(remarks[_MOST_REMARKS:]):
        st.warning(f"The scheme's pairs do not fit {count(more, 'other document')} either.")
    if writer:
        tally = Tally(writer)
        for part in filter(None, (export.part for export in exports)):
            tally.include(part)
        for remark in tally.remarks():
            st.info(as_text(remark))
