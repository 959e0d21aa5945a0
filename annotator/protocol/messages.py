"""The correction screen's side of the conversation with a browser tab.

A tab sends its whole outbox, and sends it again until each request has a receipt. A receipt means "on disk".
"""

import logging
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
from annotator.editing.edits import Action, Edit, Refusal
from annotator.editing.recomputing import recomputed_values
from annotator.errors import AccessError, TlinkerError
from annotator.proposals.registry import model_cautions
from annotator.protocol.language_view import language_view
from annotator.protocol.link_view import Json, span_links
from annotator.protocol.review_view import review_view
from annotator.protocol.scheme_view import scheme_news
from annotator.protocol.team_view import team_view
from annotator.protocol.text_view import phrase_news, text_news
from annotator.protocol.timeline_view import timeline_view
from annotator.timeml.filters import Filters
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


_RECOMPUTING = (
    Action.ADD_SPAN,
    Action.MOVE_SPAN,
    Action.CHANGE_SPAN,
    Action.DELETE_SPAN,
    Action.SET_DATE,
    Action.SET_ANCHORING,
)
DENSE_LINKS = 2000
"""Among more links than this, weighing a conflict is slow, so an edit's receipt does not wait for that."""
_ENVELOPE = TypeAdapter(_Envelope)
_VALIDATORS = {action: TypeAdapter(request_type) for action, request_type in REQUEST_TYPES.items()}
_ELSEWHERE = (
    "This tab was opened by someone else, or on another workspace. Its edits are kept in this browser, "
    "and will be saved when that person opens that workspace here again."
)


def exchange(access: Access, message: Mapping[str, Any]) -> Json:
    """Carry out a message and describe its document. If the description fails, the receipts still go back."""
    # A tab that was left open reaches whatever is next served on its port, with the browser's latest sign-in.
    if message["workspace"] != access.outbox:
        return {"receipts": [], "error": _ELSEWHERE}
    outcome: Json = {"receipts": []}
    try:
        outcome = receive(access, message)
        return reply(access, message["document"], message["log"], message) | outcome
    except TlinkerError as error:
        return outcome | {"error": str(error), "closed": isinstance(error, AccessError)}
    except Exception as error:  # the person must be told, whatever the fault
        logging.getLogger(__name__).exception("Showing document %s failed", message["document"])
        problem = f"tlinker failed to show this view ({error!r}). What was saved is safe; reload the page."
        return outcome | {"error": problem}


def receive(access: Access, message: Mapping[str, Any]) -> Json:
    """Carry out a message, and return the receipts for as much of it as is now saved."""
    receipts: list[Json] = []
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
    return {"receipts": receipts, "error": None} | _choose_models(access, message)


def _choose_models(access: Access, message: Mapping[str, Any]) -> Json:
    """Use the English models on a document that is not English, or stop, if the message asks for that.

    A failure is only a notice, because the tab would repeat the message after an error.
    """
    wanted = (message.get("settings") or {}).get("anyLanguage")
    if not isinstance(wanted, bool):
        return {}
    try:
        return {"notice": access.use_english_models(message["document"], wanted=wanted)}
    except TlinkerError as error:
        return {"notice": str(error)}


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
        hurried=bool(message.get("requests") and review.graph.conflicts)
        and len(review.graph.claims) > DENSE_LINKS,
    )
    held = message.get("held") or {}
    shown |= text_news(review.document, held) | scheme_news(review.document, review.scheme, held)
    about = shown["focus"] and (shown["focus"]["source"], shown["focus"]["target"])
    return shown | {
        "timeline": timeline_view(review, about, view, held.get("chronology"))
        if panel == "timeline"
        else None,
        "phrases": phrase_news(review.phrases, held) | {"pending": run.phrases is None},
        "span": span_links(review, view.get("span")),
        "team": team_view(access, permit, review),
        "model": review.settings.model,
        "models": list(dict.fromkeys([*access.selectable_models(), review.settings.model, ""])),
        "predictions": _predictions(review),
        "language": language_view(access, permit, review),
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
    recomputed = recomputed_values(edit.spans) if edit.action in _RECOMPUTING else []
    return ({"recomputed": recomputed} if recomputed else {}) | {
        "id": edit.id,
        "pair": edit.pair,
        "changed": len(edit.changes) + len(edit.others),
        "spans": [change.key for change in edit.spans],
        "code": edit.refusal,
        "refused": edit.note,
    }
