"""The correction screen. This mounts it, and the browser draws it from what `exchange` replies."""

import json
from contextlib import nullcontext

import streamlit as st

from annotator.app import components
from annotator.app.corpus.walks import current_stop
from annotator.app.export import export_dialog
from annotator.app.session import access, as_text, go_to_document
from annotator.app.visitors import MESSAGES, home
from annotator.errors import AccessError
from annotator.protocol.text_view import document_view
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
    stop = current_stop(number, permit.owner)
    view = document_view(review.document, review.scheme) | {
        "address": home() + MESSAGES,
        "workspace": visitor.outbox,
        "id": number,
        "log": permit.owner,
        "hit": stop and stop.view(review),
    }
    key = f"screen-{visitor.outbox}-{number}-{permit.owner}"
    # Given anything but bytes, Streamlit imports pandas to look for tables in it, which delays the first question.
    data = json.dumps(view).encode()
    asked = components.screen()(key=key, data=data, on_command_change=lambda: None).get("command") or {}
    match asked.get("name"):
        case "export":
            export_dialog([number], asked.get("view"), permit.owner)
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
