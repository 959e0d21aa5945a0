"""The correction screen. The browser draws it; this mounts it and passes messages."""

import logging
from typing import Any

import streamlit as st

from annotator.app import components, messages
from annotator.app.export import export_dialog
from annotator.app.session import desk, go_to_document
from annotator.app.text_view import document_view
from annotator.errors import TlinkerError


def show(number: int) -> None:
    workspace = desk().workspace
    listing = workspace.listing(number)
    if listing is None or listing.removed:
        st.warning("This document has been removed." if listing else "This workspace has no such document.")
        st.button("Back to the documents", on_click=go_to_document, args=(None,))
        return
    st.html("<style>[data-testid='stHeader'] { display: none; }</style>")
    review, _ = desk().review(number)
    components.drawing_library()(key="vis")
    view = document_view(review.document) | {"id": number, "workspace": workspace.id}
    result = components.screen()(
        key=f"screen-{workspace.id}-{number}", data=view, on_command_change=lambda: None
    )
    _channel(number)
    match result.get("command"):
        case "export":
            export_dialog([number], _message(_channel_key(number)).get("view"))
        case "documents":
            go_to_document(None)
            st.rerun()
        case "next":
            go_to_document(_next_unfinished(listing.name))
            st.rerun()


def _next_unfinished(name: str) -> int | None:
    waiting = [
        each for each in desk().workspace.listings() if not each.progress.finished and each.name != name
    ]
    return min(waiting, key=lambda each: each.name < name).id if waiting else None


def _channel_key(number: int) -> str:
    return f"channel-{desk().workspace.id}-{number}"


def _message(key: str) -> dict[str, Any]:
    return (st.session_state.get(key) or {}).get("message") or {}


def _receive(key: str) -> None:
    st.session_state["outcome"] = messages.receive(desk(), _message(key))


@st.fragment
def _channel(number: int) -> None:
    address = {"workspace": desk().workspace.id, "document": number}
    key = _channel_key(number)
    outcome = st.session_state.pop("outcome", {"receipts": [], "error": None})
    try:
        data = messages.reply(desk(), number, _message(key)) | outcome
    except TlinkerError as error:
        data = {"receipts": outcome["receipts"], "error": str(error)}
    except Exception as error:  # Streamlit's own report would be hidden behind the screen
        logging.getLogger(__name__).exception("Showing document %s failed", number)
        problem = f"tlinker failed to show this view ({error!r}). What was saved is safe; reload the page."
        data = {"receipts": outcome["receipts"], "error": problem}
    components.channel()(key=key, data=address | data, on_message_change=lambda: _receive(key))
