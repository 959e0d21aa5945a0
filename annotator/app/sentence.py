"""The "Try a sentence" screen: what a marker model makes of a sentence with a gap."""

from collections.abc import Sequence
from pathlib import Path

import altair as alt
import pandas as pd
import streamlit as st

from annotator.app.charts import BLUE, GREY
from annotator.app.session import as_text, editor, page_width
from annotator.markers.items import with_one_gap
from annotator.markers.mapping import relation_probabilities
from annotator.markers.pairs import GAP, ClausePair
from annotator.markers.wording import evidence_in_words
from annotator.timeml.label_sets import PHRASES
from annotator.workflows.marker_prediction import Choice, MarkerChooser, load_chooser, marker_models

_EXAMPLE = f"The harbour will stay closed {GAP} the storm has passed."
_FEATURES_SHOWN = (7, 3)


def show() -> None:
    page_width(1300)
    st.subheader("Try a sentence", anchor=False)
    typed = st.text_input(
        "A sentence of two clauses, with underscores where the word that joins them was",
        _EXAMPLE,
        max_chars=600,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        names = marker_models(editor().workspace.settings().model)
        name = st.selectbox(
            "Model",
            names,
            format_func=lambda model: f"Model: {Path(model).name}",
            label_visibility="collapsed",
            width=260,
        )
        uniform = st.toggle(
            "Take the eight markers to be equally common",
            help="Otherwise *when* starts well ahead, as it does in text.",
        )
    chooser = load_chooser(name)
    try:
        sentence = with_one_gap(typed)
    except ValueError as error:
        st.info(as_text(str(error)))
    else:
        with st.spinner("Parsing. The first sentence takes a few seconds."):
            (choice,) = chooser.choose([sentence], uniform_prior=uniform)
        if choice.pair is None:
            st.warning(
                "The parser found no two clauses here. Each needs a verb, and one must follow the gap."
            )
        else:
            _result(chooser, sentence, choice, choice.pair)
    st.caption(as_text(chooser.description))


def _result(chooser: MarkerChooser, sentence: str, choice: Choice, pair: ClausePair) -> None:
    before, after = (as_text(side) for side in sentence.split(GAP))
    word = choice.marker.capitalize() if sentence.startswith(GAP) else choice.marker
    st.markdown(f"#### {before} :blue-background[{word}] {after}", anchors=False)
    main, subordinate = (f"**{as_text(clause.verbs[0])}**" for clause in (pair.main, pair.subordinate))
    relations = sorted(relation_probabilities(choice.probabilities).items(), key=lambda item: -item[1])
    readings = ", or ".join(f"{PHRASES[label]} ({chance:.0%})" for label, chance in relations[:2])
    st.markdown(f"Read as time, the main clause's {main} {readings} the subordinate clause's {subordinate}.")
    left, right = st.columns((2, 3), gap="large")
    ranked = sorted(choice.probabilities.items(), key=lambda item: -item[1])
    with left:
        st.markdown("**Probabilities**")
        _bars(ranked, ".0%", (0, 1.1))
    with right:
        markers = [marker for marker, _ in ranked]
        about = st.segmented_control(
            "**Evidence for**",
            markers,
            default=markers[0],
            required=True,
            key=f"about {markers} in {sentence}",
        )
        evidence = evidence_in_words(chooser.model.evidence(pair, about))
        shown = [feature for feature in evidence[: _FEATURES_SHOWN[0]] if feature[1] > 0]
        shown += [feature for feature in evidence[-_FEATURES_SHOWN[1] :] if feature[1] < 0]
        if shown:
            weights = [weight for _, weight in shown]
            _bars(shown, "+.2f", (min(0, *weights) * 1.05, max(0.01, *weights) * 1.2))
            whose = (
                " They are the second model's, as the encoder gives no evidence." if chooser.masked else ""
            )
            st.caption(
                f"Each bar is how much a feature raises or lowers this marker's log-odds against the others.{whose}"
            )
        else:
            st.caption("This model knows none of the sentence's features.")


def _bars(values: Sequence[tuple[str, float]], number_format: str, domain: tuple[float, float]) -> None:
    frame = pd.DataFrame(values, columns=["name", "value"])
    frame["end"] = frame["value"].clip(lower=0)
    # The order is spelled out, since a chart that only gets new data keeps the order of its old rows.
    order = [name for name, _ in values]
    rows = alt.Chart(frame).encode(
        y=alt.Y("name:N", sort=order, title=None, axis=alt.Axis(labelLimit=430, labelFontSize=14))
    )
    bars = rows.mark_bar(size=18, tooltip=False).encode(
        x=alt.X("value:Q", axis=None, scale=alt.Scale(domain=domain)),
        color=alt.when(alt.datum.value > 0).then(alt.value(BLUE)).otherwise(alt.value("#d9822b")),
    )
    figures = rows.mark_text(align="left", dx=5, color=GREY, fontSize=13, tooltip=False).encode(
        x="end:Q", text=alt.Text("value:Q", format=number_format)
    )
    chart = (bars + figures).properties(padding={"right": 30, "bottom": 20})
    st.altair_chart(chart, height=33 * len(values) + 20)
