"""The Rounds screen: retraining, and what each round has brought."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

from annotator.app import round_charts
from annotator.app.downloads import renew_downloads_on_reconnect
from annotator.app.session import (
    access,
    as_text,
    discreet,
    editor,
    launcher,
    local_time,
    page_width,
    show_error,
    table_height,
    typed_path,
)
from annotator.errors import TlinkerError
from annotator.learning.shipped import named_models
from annotator.proposals.registry import model_cautions
from annotator.rounds import overview
from annotator.rounds.jobs import INTERRUPTED
from annotator.rounds.material import finished_documents
from annotator.timeml.wording import count
from annotator.workspace.rounds import ENOUGH_DOCUMENTS, Round, Rounds, Verdict

_PROBLEM = "round problem"
_NOTES_SHOWN = 5


def show() -> None:
    page_width(1500)
    workspace = editor().workspace
    status = launcher().status()
    rounds, current = Rounds(workspace).all(), workspace.settings().model
    _heading(rounds, current, running=bool(status.stage))
    if status.stage:
        _progress()
    elif problem := st.session_state.pop(_PROBLEM, ""):
        show_error(problem)
    elif status.problem:
        opening = "" if status.problem == INTERRUPTED else "The last round failed, and changed nothing.\n"
        show_error(opening + status.problem)
    if not status.stage:
        for note in status.notes[:_NOTES_SHOWN]:
            st.warning(as_text(discreet(note)))
        if rest := status.notes[_NOTES_SHOWN:]:
            st.expander(count(len(rest), "other message")).text(discreet("\n".join(rest)))
    if rounds:
        _details(rounds, current)
    else:
        st.info(
            "No round has been run. Correct and finish some documents, then retrain: the model learns from your "
            "spans, links and rejections while you go on correcting. A fifth of the documents are held out to "
            f"judge it, and from {ENOUGH_DOCUMENTS} on it takes over if it is no worse, unless it halves the proposals."
        )
    work = overview.effort_by_round(workspace)
    if rounds or work:
        round_charts.progress(rounds, work)


def _heading(rounds: Sequence[Round], current: str, *, running: bool) -> None:
    finished = finished_documents(editor().workspace)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Rounds", anchor=False, width="content")
        model = (
            f"The current model is **{as_text(overview.model_title(current))}**"
            if current
            else "No model is in use"
        )
        st.markdown(f"{model}. {count(finished, 'document')} finished.", width="stretch")
        with st.popover("Options"):
            ready = [name for name in named_models() if name not in model_cautions()]
            start = st.selectbox(
                "Start from",
                [None, *ready, *Rounds(editor().workspace).added_models()],
                format_func=lambda name: (
                    overview.model_title(name or "") or "What the current model started from"
                ),
                help="Each round adds all the corrections so far to this model. "
                "The marker models have seen no annotated link.",
            )
            paths = _other_files(rounds[-1].paths if rounds else ())
        if st.button("Retrain", type="primary", disabled=running):
            try:
                launcher().launch(paths, start)
            except TlinkerError as error:
                st.session_state[_PROBLEM] = str(error)
            st.rerun()


def _other_files(earlier: Sequence[str]) -> list[Path]:
    if not access().may_use_paths:
        st.caption("To learn from other TimeML too, upload it on the Team screen, under Import work.")
        if earlier:
            st.warning(
                "The last round also read files on the server. One that is started here leaves them out."
            )
        return []
    typed = st.text_area(
        "Corrected TimeML to learn from too: a path on this computer on each line", "\n".join(earlier)
    )
    return [typed_path(line) for line in typed.splitlines() if line.strip()]


@st.fragment(run_every=1)
def _progress() -> None:
    status = launcher().status()
    if not status.stage:
        st.rerun()
    counted = f" {status.done:,} of {status.total:,}" if status.total > 2 else ""
    st.progress(
        status.done / max(1, status.total), f"{status.stage}{counted}… You can go on correcting meanwhile."
    )


def _use(number: int) -> None:
    try:
        overview.use_round(editor().workspace, number)
    except TlinkerError as error:
        st.session_state[_PROBLEM] = str(error)


def _details(rounds: Sequence[Round], current: str) -> None:
    first = overview.first_model(rounds)
    by_number = {earlier.number: earlier for earlier in rounds}
    names = {0: first, **{earlier.number: earlier.name for earlier in rounds}}
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            number = st.selectbox(
                "Round",
                list(reversed(names)),
                format_func=lambda option: (
                    f"Round {option}" if option else f"Round 0: {overview.model_title(first)}"
                ),
                label_visibility="collapsed",
                width=220,
                key=f"round of {len(rounds)}",
            )
            made = by_number.get(number)
            if missing := overview.missing_model(Rounds(editor().workspace), names[number]):
                st.markdown(f":red[{as_text(discreet(missing))}]", width="stretch")
            elif names[number] == current:
                st.markdown(":green[✓ In use]", width="stretch")
            else:
                undecided = (
                    made is rounds[-1] and made.verdict is Verdict.TOO_EARLY and not made.halves_proposals
                )
                st.button(
                    "Use this model",
                    type="primary" if undecided else "secondary",
                    on_click=_use,
                    args=(number,),
                )
                st.space("stretch")
            if made:
                st.caption(local_time(made.made_at), width="content")
                st.download_button(
                    "Download the model",
                    partial(overview.round_as_zip, editor().workspace, number),
                    f"{made.name}.zip",
                    "application/zip",
                    on_click="ignore",
                    disabled=bool(missing),
                    help="Unpack it, and give the folder to `--model` anywhere.",
                )
        renew_downloads_on_reconnect()
        if made is None:
            st.markdown("The model from before the first round.")
            return
        st.markdown(as_text(discreet(overview.outcome_in_words(made))))
        if halving := overview.halving_in_words(made):
            st.warning(as_text(discreet(halving)))
        confusion, documents = st.columns(2, gap="large")
        with confusion:
            round_charts.confusion(made.evaluation)
        with documents:
            _documents(made)


def _documents(made: Round) -> None:
    rows = [
        {
            "Document": discreet(document.name) if document.from_file else document.name,
            "Use": ("held out" if document.held_out else "learned from")
            + (", file" if document.from_file else ""),
            "Links": document.links,
            "In bulk": document.in_bulk,
            "Rejections": document.rejections,
            "In conflict": document.in_conflict,
            **({"Spans": document.spans} if made.spans else {}),
        }
        for document in made.documents
    ]
    st.markdown(
        "**Its documents**", help="Links accepted in bulk count for less. Those in a conflict are left out."
    )
    st.dataframe(pd.DataFrame(rows), hide_index=True, height=table_height(len(rows), 250))
