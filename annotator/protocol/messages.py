"""The correction screen's side of the conversation with a browser tab.

A tab sends its whole outbox, and sends it again until each request has a receipt. A receipt means "on disk".
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from pydantic import TypeAdapter, ValidationError

from annotator.access import Access
from annotator.algebra.algebras import ALGEBRAS
from annotator.correction.requests import REQUEST_TYPES, Request
from annotator.correction.review import Review
from annotator.drawing.filters import Filters
from annotator.editing.edits import Action, Edit, Refusal
from annotator.errors import AccessError, TlinkerError
from annotator.proposals.registry import model_cautions
from annotator.protocol.link_view import Json, span_links
from annotator.protocol.review_view import review_view
from annotator.protocol.scheme_view import scheme_news
from annotator.protocol.team_view import team_view
from annotator.protocol.text_view import text_news
from annotator.timeml.links import Pair
from annotator.timeml.wording import some_of


@dataclass(frozen=True, slots=True)
class _Envelope:
    """These are the fields that every request has, whatever its action."""

    id: str
    action: Action
    document: int
    log: str | None = None
    """The owner of the log. Without it, the request is for the visitor's own."""


_ENVELOPE = TypeAdapter(_Envelope)
_VALIDATORS = {action: TypeAdapter(request_type) for action, request_type in REQUEST_TYPES.items()}


def receive(access: Access, message: Mapping[str, Any]) -> Json:
    """Carry out a message, and return the receipts for as much of it as is now saved."""
    receipts: list[Json] = []
    # A tab that was left open reconnects to whatever is next served on its port.
    if message.get("workspace") != access.outbox:
        return {"receipts": receipts, "error": None}
    readable = []
    for record in message.get("requests", []):
        try:
            readable.append(_read(record))
        except (ValidationError, KeyError):
            record_id = record.get("id") if isinstance(record, dict) else None
            note = "The browser sent an edit that cannot be read."
            receipts.append({"id": record_id, "code": Refusal.UNREADABLE, "refused": note})
    try:
        for (number, owner), batch in groupby(readable, key=itemgetter(0)):
            receipts += _submit(access, number, owner, [request for _, request in batch])
        _change_settings(access, message.get("settings") or {})
    except TlinkerError as error:
        return {"receipts": receipts, "error": str(error)}
    return {"receipts": receipts, "error": None}


def _read(record: object) -> tuple[tuple[int, str | None], Request]:
    """Find a request's log and check its fields. The tab keeps fields of its own in it, which are ignored."""
    envelope = _ENVELOPE.validate_python(record)
    return (envelope.document, envelope.log), _VALIDATORS[envelope.action].validate_python(record)


def _submit(access: Access, number: int, owner: str | None, requests: list[Request]) -> list[Json]:
    try:
        return [_receipt(edit) for edit in access.submit(number, owner, requests)]
    except AccessError as error:
        # Left in the outbox, these would hold up every later edit.
        note = f"That was not saved. {error}"
        return [{"id": request.id, "code": Refusal.FORBIDDEN, "refused": note} for request in requests]


def reply(access: Access, number: int, owner: str, message: Mapping[str, Any]) -> Json:
    """Describe the draft as it now stands, in the view that the message asks for."""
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
    held = message.get("held") or {}
    shown |= text_news(review.document, held) | scheme_news(review.document, review.scheme, held)
    return shown | {
        "span": span_links(review, view.get("span")),
        "team": team_view(access, permit, review),
        "answers": message.get("id"),
        "model": review.settings.model,
        "models": list(dict.fromkeys([*access.selectable_models(), review.settings.model, ""])),
        "predictions": _predictions(review),
        "modelCautions": model_cautions(),
        "estimating": run.pending,
        "modelProblem": run.problem,
    }


def _predictions(review: Review) -> Json | None:
    names = review.predicted_by
    return {"model": some_of(names, 2), "unfit": review.unfit_predictions} if names else None


def _change_settings(access: Access, wanted: Mapping[str, Any]) -> None:
    if wanted.get("algebra") in ALGEBRAS:
        access.as_lead().change_settings(algebra=wanted["algebra"])
    if "model" in wanted and wanted["model"] in ("", *access.selectable_models()):
        access.as_lead().change_settings(model=wanted["model"])
    if isinstance(wanted.get("mix"), bool):
        access.as_lead().change_settings(mix_predictions=wanted["mix"])
    if "model" in wanted or wanted.get("retry"):
        access.retry_model()


def _receipt(edit: Edit) -> Json:
    return {
        "id": edit.id,
        "pair": edit.pair,
        "changed": len(edit.changes) + len(edit.others),
        "spans": [change.key for change in edit.spans],
        "code": edit.refusal,
        "refused": edit.note,
    }
