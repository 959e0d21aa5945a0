"""The charts of the Rounds screen."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd
import streamlit as st

from annotator.app.charts import BLUE, GREY, heat_map
from annotator.editing.effort import IDLE_SECONDS
from annotator.rounds.overview import RoundEffort
from annotator.scoring.evaluation import Evaluation
from annotator.workspace.rounds import Round

_OWN, _RIVAL = "new model", "previous"
_MARGIN = 0.05


def progress(rounds: Sequence[Round], work: Mapping[int, RoundEffort]) -> None:
    last = rounds[-1].number if rounds else 0
    accuracy = [
        (made.number, evaluation.accuracy, series, sum(document.held_out for document in made.documents))
        for made in rounds
        for series, evaluation in ((_OWN, made.evaluation), (_RIVAL, made.rival_evaluation))
    ]
    is_listed = bool(rounds and rounds[-1].evaluation.relations and not rounds[-1].evaluation.pairs)
    decisions = (
        "the label of each of the scheme's pairs"
        if is_listed
        else "whether to link a pair, and by which relation"
    )
    charts = [
        (
            "Held-out accuracy",
            "How many of your answers on the held-out documents the model gives itself: "
            f"{decisions}. Those documents grow in number, so compare the two models within a round.",
            accuracy,
            ".0%",
        )
    ]
    measures = {
        "accepted": ("Accepted unchanged", "Of the proposals answered one by one.", ".0%"),
        "corrections": (
            "Corrections per document",
            "Proposals changed or rejected, and links added, changed or deleted by hand.",
            ".1f",
        ),
        "minutes": (
            "Active minutes per document",
            f"From first edit to last, without pauses of more than {IDLE_SECONDS // 60} minutes.",
            ".2~f",
        ),
    }
    for field, (title, method, number_format) in measures.items():
        points = [(number, getattr(effort, field), _OWN, effort.documents) for number, effort in work.items()]
        charts.append(
            (title, f"{method} Over the documents finished with each round's model.", points, number_format)
        )
    for column, (title, method, points, number_format) in zip(
        st.columns(4, gap="medium"), charts, strict=True
    ):
        with column:
            st.markdown(f"**{title}**", help=method)
            _line(
                pd.DataFrame(points, columns=["round", "value", "model", "documents"]).dropna(),
                last,
                number_format,
            )


def _line(frame: pd.DataFrame, last: int, number_format: str) -> None:
    if frame.empty:
        st.caption("Nothing to show yet.")
        return
    series = [_OWN, _RIVAL]
    legend = alt.Legend(orient="top", title=None, offset=2) if _RIVAL in set(frame["model"]) else None
    # A scale that fitted the points would make any difference between two models look large.
    around = [max(0, frame["value"].min() - _MARGIN), min(1, frame["value"].max() + _MARGIN)]
    base = alt.Chart(frame).encode(
        x=alt.X(
            "round:O",
            scale=alt.Scale(domain=list(range(last + 1))),
            axis=alt.Axis(labelAngle=0, labelOverlap=True),
        ),
        y=alt.Y(
            "value:Q",
            title=None,
            axis=alt.Axis(format="~%" if "%" in number_format else "~f", tickCount=4),
            scale=alt.Scale(domain=around) if legend else alt.Scale(zero=True),
        ),
        color=alt.Color("model:N", scale=alt.Scale(domain=series, range=[BLUE, GREY]), legend=legend),
        tooltip=["round", alt.Tooltip("value:Q", format=number_format.replace(".0", ".1")), "documents"],
    )
    shape = alt.Shape("model:N", scale=alt.Scale(domain=series, range=["circle", "diamond"]), legend=legend)
    st.altair_chart(
        base.mark_line() + base.mark_point(filled=True, size=70, opacity=1).encode(shape=shape), height=215
    )


def confusion(evaluation: Evaluation) -> None:
    if evaluation.relation_accuracy is None:
        st.caption("No held-out document has a link yet, so there is no confusion matrix.")
        return
    st.markdown(
        f"**Held-out relations**: {evaluation.relation_accuracy:.0%} of {evaluation.relations:,} right",
        help=(
            "These are the scheme's pairs that you answered yourself, VAGUE included."
            if evaluation.pair_accuracy is None
            else f"Whether to link a pair at all was right for {evaluation.pair_accuracy:.0%} "
            f"of {evaluation.pairs:,} answers."
        ),
    )
    totals = {label: sum(row.values()) for label, row in evaluation.confusion.items()}
    given = sorted(totals, key=lambda label: -totals[label])
    guessed = {label for row in evaluation.confusion.values() for label in row}
    columns = [label for label in given if label in guessed] + sorted(guessed - set(given))
    heat_map(evaluation.confusion, given, columns, "your answer", "the model's")
