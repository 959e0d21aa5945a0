"""The Agreement screen: how far two people agree, where they do not, and how proposals sway them."""

import json
from typing import Any

import pandas as pd
import streamlit as st

from annotator.access import Access
from annotator.algebra.algebras import ALGEBRAS
from annotator.app import rows
from annotator.app.charts import heat_map
from annotator.app.downloads import download, renew_downloads_on_reconnect
from annotator.app.session import access, as_text, go_to_document, show_error
from annotator.errors import TlinkerError
from annotator.scoring.comparison import OWN_LABELS
from annotator.team import agreement_tables as tables
from annotator.team import publishing
from annotator.team.agreement import agreement_between, finished_documents, shared_documents
from annotator.team.influence import influence_of_proposals
from annotator.timeml.wording import count
from annotator.workflows.comparing import Report
from annotator.workflows.results import Table
from annotator.workspace.overviews import Overview
from annotator.workspace.records import ADJUDICATION

_KEPT = "influence of proposals"
_Headline = tuple[str, Report, str, str]
"""A title, the figures, the key of the one to show, and its meaning."""


def show() -> None:
    rows.style_page()
    _between_people()
    _influence()
    renew_downloads_on_reconnect()


def for_release(lead: Access) -> tuple[dict[str, str], list[Table]]:
    """Return what a release calls each annotator, and the tables of their agreement."""
    return publishing.aliases(lead), publishing.agreement_tables(lead)


def _between_people() -> None:
    shared = shared_documents(access())
    if not shared:
        st.info(
            "There is nothing to compare yet. Agreement appears once two people have both finished the same "
            "document. Any that you are still annotating yourself is left out."
        )
        return
    pairs = {f"{first.id} {second.id}": (first, second) for first, second in shared}
    bar = st.container(horizontal=True, vertical_alignment="center")
    chosen = bar.selectbox(
        "People",
        pairs,
        format_func=lambda key: " and ".join(person.name for person in pairs[key]),
        label_visibility="collapsed",
        width=340,
        key="agreement people",
        persist_state="session",
    )
    try:
        with st.spinner("Comparing their work…"):
            report = agreement_between(access(), *pairs[chosen])
    except TlinkerError as error:
        show_error(error)
        return
    bar.markdown(f"{count(report['documents'], 'document')} finished by both", width="stretch")
    with bar.popover("Download"):
        _downloads(report)
    _headlines(report)
    if "listed_pairs" in report:
        st.caption(_pairs_in_words(report["listed_pairs"]))
    if report["cautions"]:
        st.caption("  \n".join(map(as_text, report["cautions"])))
    left, right = st.columns(2, gap="medium")
    with left:
        _confusion(report)
    with right:
        _documents(report, shared[pairs[chosen]])
    with st.expander("All the figures"):
        figures = tables.figures_table(report)
        st.dataframe(
            pd.DataFrame(figures.rows, columns=figures.columns),
            hide_index=True,
            height="content",
            column_config=_formats(figures),
            placeholder="–",
        )
        st.caption(figures.note)


def _pairs_in_words(listed: Report) -> str:
    reasons = {
        "off_timeline": "off the timeline for one or both",
        "open": "left open by one or both",
        "unshared": "on only one person's list",
    }
    parts = [
        f"{listed['answered_by_both']:,} answered by both",
        f"{listed['compared'] - listed['answered_by_both']:,} implied for one or both",
        *(f"{listed[key]['either']:,} {words}" for key, words in reasons.items() if listed[key]["either"]),
    ]
    return f"Of the scheme's {count(listed['listed'], 'pair')}: {', '.join(parts)}."


def _downloads(report: Report) -> None:
    for title, table in (
        ("Figures", tables.figures_table(report)),
        ("Confusion matrix", tables.confusion_table(report)),
        ("Documents", tables.documents_table(report)),
        *([("The scheme's pairs", tables.pairs_table(report))] if "listed_pairs" in report else []),
    ):
        download(f"{title} (CSV)", table.as_csv(), f"{table.name}.csv")
    download("Everything (JSON)", json.dumps(report, indent=2).encode(), "agreement.json")


def _on_listed_pairs(report: Report) -> list[_Headline]:
    labels, own = report["labels"], report["labels"]["answered_by_both"]
    every = f"On the scheme's {count(labels['pairs'], 'pair')} that have an answer from both, implied ones included."
    asked = f"Cohen's kappa on the {count(own['pairs'], 'pair')} that both answered themselves."
    off = "Cohen's kappa on whether each event is on the timeline or off it."
    return [
        ("Labels, kappa", labels, "kappa", f"Cohen's kappa over the scheme's labels. {every}"),
        ("Same label", labels, "observed", every),
        ("Both answered, kappa", own, "kappa", asked),
        *(
            [("Off timeline, kappa", report["off_timeline"], "kappa", off)]
            if tables.uses_off_timeline(report)
            else []
        ),
    ]


def _on_linked_pairs(report: Report) -> list[_Headline]:
    labels, pairs = report["labels"], count(report["labels"]["pairs"], "pair")
    if tables.own_labels(report):
        key, names, both = OWN_LABELS, "the scheme's labels", f"On the {pairs} that both labelled."
        implied = "The scheme's labels"
    else:
        key, names = access().as_adjudicator().settings().algebra, "relTypes"
        both, implied = (
            f"On the {pairs} that both linked, VAGUE included.",
            f"The {ALGEBRAS[key].title} relations",
        )
    return [
        ("Labels, kappa", labels, "kappa", f"Cohen's kappa over {names}. {both}"),
        ("Same label", labels, "observed", both),
        (
            "Pairs linked, F1",
            report["pairs"],
            "f1",
            "Whether they linked the same pairs, whatever the label.",
        ),
        ("Closures, F1", report["closures"][key], "f1", f"{implied} that each one's links imply."),
    ]


def _headlines(report: Report) -> None:
    spans, extents = report["spans"], "Spans that both marked with just the same extent."
    headlines = (
        *(_on_listed_pairs(report) if "listed_pairs" in report else _on_linked_pairs(report)),
        ("Events, F1", spans["events"]["strict"], "f1", extents),
        ("Times, F1", spans["times"]["strict"], "f1", extents),
    )
    for column, (title, figures, key, meaning) in zip(st.columns(len(headlines)), headlines, strict=True):
        value, interval = figures[key], figures[f"{key}_interval"]
        with column.container(border=True, gap=None):
            st.metric(title, None if value is None else f"{value:z.2f}", help=meaning)
            missing = "Undefined" if value is None else "No interval"
            st.caption(f"95%: {tables.interval_in_words(interval)}" if interval else missing)


def _confusion(report: Report) -> None:
    views = tables.label_views(report)
    st.markdown("**Who said what**")
    view = next(iter(views))
    if len(views) > 1:
        view = st.segmented_control(
            "Read the labels as",
            views,
            default=view,
            required=True,
            label_visibility="collapsed",
            key=f"agreement view {' '.join(views)}",
            persist_state="session",
        )
    figures = views[view]
    if not figures["pairs"]:
        st.info("There is no pair that both of them labelled.")
        return
    names = tables.categories(figures["confusion"], tables.own_labels(report))
    heat_map(figures["confusion"], names, names, *report["people"])
    direction = "as the scheme lists it" if "listed_pairs" in report else "from its earlier mention"
    st.caption(
        f"Kappa {tables.with_interval(figures, 'kappa')} on {count(figures['pairs'], 'pair')}, each read "
        f"{direction}. Shading is the share of the row."
    )


def _documents(report: Report, documents: list[Overview]) -> None:
    st.markdown("**Most disputed documents.** Choose one to adjudicate it.")
    ready = {
        document.listing.id
        for document in documents
        if document.status.is_ready or document.status.adjudication
    }
    columns = {"Document": 4, "Disputed pairs": 2.2, "Spans": 1, "Kappa": 1}
    for entry, (name, pairs, spans, kappa) in rows.table(report["by_document"], columns, "disputed", size=7):
        is_ready = entry["number"] in ready
        name.button(
            f"**{as_text(entry['name'])}**",
            key=f"adjudicate {entry['number']}",
            type="tertiary",
            disabled=not is_ready,
            help=None if is_ready else "Someone else has yet to finish it.",
            on_click=go_to_document,
            args=(entry["number"], ADJUDICATION),
        )
        pairs.text(f"{entry['disputed_pairs']:,} of {entry[tables.disputable(report)[0]]:,}")
        spans.text(f"{entry['disputed_spans']:,}")
        kappa.text("–" if entry["kappa"] is None else f"{entry['kappa']:z.2f}")


def _formats(table: Table) -> dict[str, Any]:
    forms = {float: "%.2f", int: "%,d"}
    return {
        name: st.column_config.NumberColumn(format=forms[type(cell)])
        for row in table.rows
        for name, cell in zip(table.columns, row, strict=True)
        if type(cell) in forms
    }


def _influence() -> None:
    """The model runs only on request. Its result is kept for as long as the work and the scheme stay the same."""
    finished = [(document.listing.id, document.status.finished) for document in finished_documents(access())]
    if not finished:
        return
    now = finished, access().as_adjudicator().settings().scheme
    st.markdown("**Proposals on against off**")
    basis, report = st.session_state.get(_KEPT, (None, None))
    if basis != now:
        offer = st.empty()
        with offer.container(horizontal=True, vertical_alignment="center"):
            is_wanted = st.button("Compare", key="compare conditions")
            st.caption("How much time proposals save, and how far they sway people. This runs the model.")
        if not is_wanted:
            return
        offer.empty()
        try:
            with st.spinner("Running the model on the finished documents…", show_time=True):
                report = influence_of_proposals(access())
        except TlinkerError as error:
            show_error(error)
            return
        st.session_state[_KEPT] = now, report
    if not report["on"]["documents"] + report["off"]["documents"]:
        st.info(
            "There is no timed work to compare yet. Assign some documents with proposals and some without, "
            "and come back when they are finished."
        )
        for caution in report["cautions"][1:]:
            st.caption(as_text(caution))
        return
    if report["cautions"]:
        st.warning("  \n".join(map(as_text, report["cautions"])))
    table = tables.influence_table(report)
    st.dataframe(pd.DataFrame(table.rows, columns=table.columns), hide_index=True, height="content")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(as_text(f"In brackets, 95% intervals. The model is {report['model']}."), width="stretch")
        download("Download CSV", tables.influence_figures(report).as_csv(), "proposals.csv")
        download("Download JSON", json.dumps(report, indent=2).encode(), "proposals.json")
