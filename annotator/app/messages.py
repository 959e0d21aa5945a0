"""The correction screen's side of the conversation with a browser tab.

A tab sends its whole outbox, and sends it again until each request has a receipt. A receipt means "on disk".
"""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from annotator.algebra.algebras import ALGEBRAS
from annotator.app.filters import Filters
from annotator.app.review_view import Json, review_view
from annotator.app.span_view import span_links, text_news
from annotator.editing.edits import Action, Edit
from annotator.editing.requests import OVERTAKEN, Request
from annotator.editing.spans import HAS_LINKS
from annotator.errors import TlinkerError
from annotator.proposals.catalogue import model_cautions
from annotator.timeml.links import Pair
from annotator.timeml.markables import Kind
from annotator.workflows.correcting import Desk
from annotator.workflows.rounds.overview import selectable_models

_TEXT_FIELDS = ("source", "relation", "target", "key", "proposed", "model", "tab", "span", "quote")


def receive(desk: Desk, message: Mapping[str, Any]) -> Json:
    """Carry out a message, and return the receipts for as much of it as is now saved."""
    receipts: list[Json] = []
    # A tab that was left open reconnects to whatever is next served on its port.
    if message.get("workspace") != desk.workspace.id:
        return {"receipts": receipts, "error": None}
    try:
        _change_settings(desk, message.get("settings") or {})
        for number, records in groupby(
            message.get("requests", []), key=lambda record: record.get("document")
        ):
            requests = []
            for record in records:
                try:
                    requests.append(_request(record))
                except (KeyError, TypeError, ValueError):
                    receipts.append(
                        {"id": record.get("id"), "refused": "The browser sent an edit that cannot be read."}
                    )
            if requests:
                receipts += map(_receipt, desk.submit(int(number), requests))
    except TlinkerError as error:
        return {"receipts": receipts, "error": str(error)}
    return {"receipts": receipts, "error": None}


def reply(desk: Desk, number: int, message: Mapping[str, Any]) -> Json:
    """The document as it now stands, seen as the message asks."""
    review, estimation = desk.review(number)
    view = message.get("view") or {}
    focus: Pair | None = None
    match view.get("focus"):
        case [str(source), str(target)] if (
            source != target and {source, target} <= review.document.mentions.keys()
        ):
            focus = source, target
    panel = view.get("panel", "near")
    shown = review_view(
        review,
        focus,
        panel=panel,
        search=str(view.get("search", "")),
        completing=view.get("mode") == "complete",
        filters=Filters.from_view(view, panel),
    )
    shown |= text_news(review.document, message.get("held") or {})
    return shown | {
        "span": span_links(review, view.get("span")),
        "answers": message.get("id"),
        "model": review.settings.model,
        "models": list(dict.fromkeys([*selectable_models(desk.workspace), review.settings.model, ""])),
        "modelCautions": model_cautions(),
        "estimating": estimation.pending,
        "modelProblem": estimation.problem,
    }


def _change_settings(desk: Desk, wanted: Mapping[str, Any]) -> None:
    if wanted.get("algebra") in ALGEBRAS:
        desk.workspace.change_settings(algebra=wanted["algebra"])
    if "model" in wanted:
        if wanted["model"] in ("", *selectable_models(desk.workspace)):
            desk.workspace.change_settings(model=wanted["model"])
        desk.estimates.forget_failures()


def _request(record: Mapping[str, Any]) -> Request:
    int(record["document"])
    start, end = map(int, record.get("extent") or (0, 0))
    texts: dict[str, Any] = {name: str(record[name]) for name in _TEXT_FIELDS if record.get(name) is not None}
    confidence, seen = record.get("confidence"), record.get("seen")
    return Request(
        str(record["id"]),
        Action(record["action"]),
        confidence=None if confidence is None else float(confidence) / 100,
        seen=None if seen is None else int(seen),
        keys=tuple(map(str, record.get("keys") or ())),
        kind=Kind(record.get("kind", Kind.EVENT)),
        extent=(start, end),
        attributes={str(name): str(value) for name, value in dict(record.get("attributes") or {}).items()},
        **texts,
    )


def _receipt(edit: Edit) -> Json:
    return {
        "id": edit.id,
        "pair": edit.pair,
        "changed": len(edit.changes),
        "spans": [each.key for each in edit.spans],
        "hasLinks": edit.note == HAS_LINKS,
        "refused": edit.note,
        "overtaken": edit.note == OVERTAKEN,
    }
