"""The Statistics tab."""

import json
from typing import Any

import streamlit as st

from annotator.app.charts import BLUE
from annotator.app.corpus.scope import choose_owner
from annotator.app.downloads import download, renew_downloads_on_reconnect
from annotator.app.session import as_text, table_height
from annotator.timeml.wording import count, some_of
from annotator.workflows.corpus.stored import StoredCorpus
from annotator.workflows.corpus.tables import labels_by_person, statistics_tables
from annotator.workflows.exporting import zipped
from annotator.workflows.results import Table, as_plot


def show(corpus: StoredCorpus) -> None:
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        owner = choose_owner(corpus, "The version that counts", "whose statistics")
    part, waiting = corpus.counted() if owner is None else (corpus.by(owner), [])
    statistics, people = corpus.statistics(part)
    tables = statistics_tables(statistics, dates=corpus.scheme.dates)
    tables[2:2] = [labels_by_person(people)] if len(people) > 1 else []
    with bar:
        st.space("stretch")
        download("Download the tables and plots", lambda: _archive(tables), "statistics.zip")
        download("Download as JSON", lambda: json.dumps(statistics.to_json(), indent=2), "statistics.json")
    if waiting:
        st.info(
            f"Left out: {count(len(waiting), 'document')} that several people have and that are not adjudicated yet: "
            f"{as_text(some_of(waiting, 3))}. Choose a person to count their work."
        )
    for first in range(0, len(tables), 2):
        for column, table in zip(st.columns(2, gap="large"), tables[first : first + 2], strict=False):
            with column:
                _table(table)
    renew_downloads_on_reconnect()


def _archive(tables: list[Table]) -> bytes:
    plots = {f"{table.name}.png": as_plot(table) for table in tables if table.plot}
    return zipped({f"{table.name}.csv": table.as_csv() for table in tables} | plots)


def _table(table: Table) -> None:
    """The percentages are drawn as bars, so each table is its own plot."""
    st.markdown(f"**{table.title}**")
    cells = {title: [row[at] for row in table.rows] for at, title in enumerate(table.columns)}
    shares = [title for title, column in cells.items() if any(isinstance(cell, float) for cell in column)]
    largest = max((cell for title in shares for cell in cells[title] if isinstance(cell, float)), default=100)
    bars = st.column_config.ProgressColumn(
        format="%.1f", max_value=largest or 100, color=BLUE, width="medium"
    )
    formats: dict[str, Any] = {
        title: bars if title in shares else st.column_config.NumberColumn(format="%,d")
        for title in table.columns[1:]
    }
    st.dataframe(cells, hide_index=True, height=table_height(len(table.rows), 560), column_config=formats)
    if table.note:
        st.caption(as_text(table.note))
