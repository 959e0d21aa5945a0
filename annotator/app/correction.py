"""The correction screen. The browser draws it; this mounts it and passes messages."""

import logging
from contextlib import nullcontext, suppress
from typing import Any

import streamlit as st

from annotator.app import components
from annotator.app.corpus.walks import current_stop
from annotator.app.export import export_dialog
from annotator.app.session import access, as_text, discreet, go_to_document
from annotator.errors import AccessError, TlinkerError
from annotator.protocol import messages
from annotator.protocol.text_view import document_view
from annotator.workspace.database import OutageError
from annotator.workspace.records import ADJUDICATION


def show(number: int, owner: str | None = None) -> None:
    """`owner` says whose log to show, if not the visitor's own."""
    visitor = access()
    try:
        permit = visitor.permit(number, owner)
        if permit.listing.removed:
            raise AccessError("This document has been removed.")
    except AccessError as error:
        st.warning(as_text(str(error)))
        st.button("Back to the documents", on_click=go_to_document, args=(None,))
        return
    st.html("<style>[data-testid='stHeader'] { display: none; }</style>")
    is_merging = permit.owner == ADJUDICATION and permit.status.adjudication is None
    with st.spinner("Merging the annotators' work…") if is_merging else nullcontext():
        permit, review, _ = visitor.review(number, permit.owner)
    components.drawing_library()(key="vis")
    address = {"workspace": visitor.outbox, "document": number, "log": permit.owner}
    key = f"{visitor.outbox}-{number}-{permit.owner}"
    stop = current_stop(number, permit.owner)
    view = (
        document_view(review.document, review.scheme)
        | address
        | {"id": number, "hit": stop and stop.view(review)}
    )
    result = components.screen()(key=f"screen-{key}", data=view, on_command_change=lambda: None)
    _channel(address, f"channel-{key}")
    match result.get("command"):
        case "export":
            export_dialog([number], _message(f"channel-{key}").get("view"), permit.owner)
        case "use-models" | "stop-models" as command:
            _choose_models(number, wanted=command == "use-models")
        case "documents" if stop:
            stop.leave()
            st.rerun()
        case "documents":
            go_to_document(None)
            st.rerun()
        case str(command) if stop and command.startswith("hit "):
            stop.go_to(int(command.removeprefix("hit ")) - 1)
            st.rerun()
        case "next":
            next_owner = ADJUDICATION if permit.owner == ADJUDICATION else None
            go_to_document(visitor.next_unfinished(permit), next_owner)
            st.rerun()


def _choose_models(number: int, *, wanted: bool) -> None:
    """Use the English models on a document that is not English, or stop. The channel's next reply has the result."""
    try:
        note = access().use_english_models(number, wanted=wanted)
    except TlinkerError as error:
        note = discreet(error)
    if note:
        st.toast(as_text(note), duration="long")


def _message(key: str) -> dict[str, Any]:
    return (st.session_state.get(key) or {}).get("message") or {}


def _receive(key: str) -> None:
    # Whoever is signed out gets no receipt, so their edits wait in the browser. The reply tells them why.
    with suppress(TlinkerError):
        st.session_state["outcome"] = messages.receive(access(), _message(key))


@st.fragment
def _channel(address: dict[str, Any], key: str) -> None:
    outcome = st.session_state.pop("outcome", {"receipts": [], "error": None})
    try:
        data = messages.reply(access(), address["document"], address["log"], _message(key)) | outcome
    except OutageError as error:
        # A tab that gets no answer has the whole page run again, which would take the screen away.
        data = {"receipts": outcome["receipts"], "error": str(error), "answers": _message(key).get("id")}
    except TlinkerError as error:
        data = {"receipts": outcome["receipts"], "error": str(error)}
    except Exception as error:  # Streamlit's own report would be hidden behind the screen
        logging.getLogger(__name__).exception("Showing document %s failed", address["document"])
        problem = f"tlinker failed to show this view ({error!r}). What was saved is safe; reload the page."
        data = {"receipts": outcome["receipts"], "error": problem}
    components.channel()(key=key, data=address | data, on_message_change=lambda: _receive(key))
