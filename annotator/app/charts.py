"""What the screens' charts share."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd
import streamlit as st

BLUE, GREY = "#3d7fe0", "#808495"


def heat_map(
    counts: Mapping[str, Mapping[str, int]],
    rows: Sequence[str],
    columns: Sequence[str],
    down: str,
    across: str,
) -> None:
    """A confusion matrix. A cell shows its count, and is shaded by its share of the row."""
    frame = pd.DataFrame(
        [
            {"row": row, "column": column, "count": number, "share": number / sum(counts[row].values())}
            for row in counts
            for column, number in counts[row].items()
            if number
        ]
    )
    cells = alt.Chart(frame).encode(
        x=alt.X(
            "column:N",
            scale=alt.Scale(domain=columns),
            title=across,
            axis=alt.Axis(labelAngle=-25, labelOverlap=False),
        ),
        y=alt.Y(
            "row:N",
            scale=alt.Scale(domain=rows),
            title=down,
            # A title that is longer than the rows are high would take its room from them.
            axis=alt.Axis(labelOverlap=False, labelLimit=160, titleLimit=max(90, 19 * len(rows))),
        ),
        tooltip=[
            alt.Tooltip("row", title=down),
            alt.Tooltip("column", title=across),
            "count",
            alt.Tooltip("share", format=".0%"),
        ],
    )
    shades = alt.Color("share:Q", scale=alt.Scale(domain=[0, 1], range=["#e8f0fb", "#5d97e8"]), legend=None)
    chart = cells.mark_rect().encode(color=shades) + cells.mark_text(color="#10151c").encode(text="count:Q")
    # The height is each row's, so that long labels under the columns cannot squeeze the rows.
    st.altair_chart(chart.properties(height=alt.Step(max(22, 96 // max(1, len(rows))))))
