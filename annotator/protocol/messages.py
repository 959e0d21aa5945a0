"""The correction screen's side of the conversation with a browser tab.

A tab sends its whole outbox, and sends it again until each request has a receipt. A receipt means "on disk".
"""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from annotator.access import Access
from annotator.algebra.algebras import ALGEBRAS
from annotator.drawing.filters import Filters
from annotator.editing.edits import Action, Edit
from annotator.editing.requests import OVERTAKEN, Request
from annotator.editing.spans import HAS_LINKS
from annotator.errors import AccessError, TlinkerError
from annotator.proposals.registry import model_cautions
from annotator.protocol.link_view import Json
from annotator.protocol.review_view import review_view
from annotator.protocol.span_view import span_links, text_news
from annotator.protocol.team_view import team_view
from annotator.timeml.links import Pair
from annotator.timeml.markables import Kind

_TEXT_FIELDS = (
    "source",
    "relation",
    "target",
    "key",
    "proposed",
    "model",
    "tab",
    "span",
    "quote",
    "comment",
    "person",
)


def receive(access: Access, message: Mapping[str, Any]) -> Json:
    """Carry out a message, and return the receipts for as much of it as is now saved."""
    receipts: list[Json] = []
    # A tab that was left open reconnects to whatever is next served on its port.
    if message.get("workspace") != access.outbox:
        return {"receipts": receipts, "error": None}
    try:
        for (number, owner), records in groupby(
            message.get("requests", []), key=lambda record: (record.get("document"), record.get("log"))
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
                receipts += _submit(access, int(number), owner, requests)
        _change_settings(access, message.get("settings") or {})
    except TlinkerError as error:
        return {"receipts": receipts, "error": str(error)}
    return {"receipts": receipts, "error": None}


def _submit(access: Access, number: int, owner: str | None, requests: list[Request]) -> list[Json]:
    try:
        return [_receipt(edit) for edit in access.submit(number, owner, requests)]
    except AccessError as error:
        # Left in the outbox, these would hold up every later edit.
        return [{"id": request.id, "refused": f"That was not saved. {error}"} for request in requests]


def reply(access: Access, number: int, owner: str, message: Mapping[str, Any]) -> Json:
    """The document as it now stands, seen as the message asks."""
    permit, review, run = access.review(number, owner)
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
        key=str(view["key"]) if focus and view.get("key") else None,
    )
    shown |= text_news(review.document, message.get("held") or {})
    return shown | {
        "span": span_links(review, view.get("span")),
        "team": team_view(access, permit, review),
        "answers": message.get("id"),
        "model": review.settings.model,
        "models": list(dict.fromkeys([*access.selectable_models(), review.settings.model, ""])),
        "modelCautions": model_cautions(),
        "estimating": run.pending,
        "modelProblem": run.problem,
    }


def _change_settings(access: Access, wanted: Mapping[str, Any]) -> None:
    if wanted.get("algebra") in ALGEBRAS:
        access.as_lead().workspace.change_settings(algebra=wanted["algebra"])
    if "model" in wanted and wanted["model"] in ("", *access.selectable_models()):
        access.as_lead().workspace.change_settings(model=wanted["model"])
    if "model" in wanted or wanted.get("retry"):
        access.retry_model()


def _request(record: Mapping[str, Any]) -> Request:
    int(record["document"])
    start, end = map(int, record.get("extent") or (0, 0))
    texts: dict[str, Any] = {name: str(record[name]) for name in _TEXT_FIELDS if record.get(name) is not None}
    if about := record.get("about"):
        texts["source"], texts["target"] = map(str, about)
    confidence, seen, number = (record.get(name) for name in ("confidence", "seen", "count"))
    return Request(
        str(record["id"]),
        Action(record["action"]),
        confidence=None if confidence is None else float(confidence) / 100,
        seen=None if seen is None else int(seen),
        count=None if number is None else int(number),
        keys=tuple(map(str, record.get("keys") or ())),
        kind=Kind(record.get("kind", Kind.EVENT)),
        choice=int(record.get("choice", 0)),
        extent=(start, end),
        attributes={str(name): str(value) for name, value in dict(record.get("attributes") or {}).items()},
        **texts,
    )


def _receipt(edit: Edit) -> Json:
    return {
        "id": edit.id,
        "pair": edit.pair,
        "changed": len(edit.changes),
        "spans": [change.key for change in edit.spans],
        "hasLinks": edit.note == HAS_LINKS,
        "refused": edit.note,
        "overtaken": edit.note == OVERTAKEN,
    }
