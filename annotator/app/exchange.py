"""The address to which the correction screen posts its messages. No Streamlit script runs for them."""

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from annotator.addresses import is_cross_site
from annotator.app.session import admitted, without_paths
from annotator.errors import AccessError, TlinkerError
from annotator.protocol import messages
from annotator.protocol.link_view import Json
from annotator.workspace.location import workspace_folder


class _Message(BaseModel):
    """These fields say whose message it is. `protocol.messages` reads the others."""

    model_config = ConfigDict(extra="allow", strict=True)
    workspace: str
    document: int
    log: str


async def answer(request: Request, *, local: bool) -> Response:
    """Carry out a tab's message, and describe its document.

    Raises:
        AccessError: the visitor is not signed in.
        TlinkerError: the workspace cannot say whether they are.
    """
    # Another site's page can post a form, but a browser asks our leave before it lets that page post JSON.
    is_json = request.headers.get("content-type", "").partition(";")[0] == "application/json"
    if request.method != "POST" or not is_json or is_cross_site(request.headers):
        return PlainTextResponse("Only tlinker's own correction screen can use this address.", 403)
    return await run_in_threadpool(_answer, request, await request.body(), local)


def _answer(request: Request, body: bytes, local: bool) -> Response:
    try:
        visitor = admitted(request.cookies, local=local)
    except TlinkerError as error:
        if isinstance(error, AccessError) or not local:
            raise
        return _response({"receipts": [], "error": str(error)}, local)
    try:
        message = _Message.model_validate_json(body).model_dump()
    except ValidationError:
        return PlainTextResponse("This message cannot be read.", 400)
    return _response(messages.exchange(visitor, message), local)


def _response(reply: Json, local: bool) -> Response:
    for name in ("error", "notice"):
        if reply.get(name) and not local:
            reply[name] = without_paths(reply[name], workspace_folder())
    return JSONResponse(reply, headers={"Cache-Control": "no-store"})
