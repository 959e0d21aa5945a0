"""The check that every request and every websocket message passes before Streamlit sees it."""

import asyncio
import logging
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from annotator.addresses import is_cross_site
from annotator.app import entrance, loading
from annotator.app.visitors import MESSAGES, OWN_LINK, check_visitor, home, is_at_this_machine
from annotator.errors import AccessError, TlinkerError
from annotator.workspace.database import OutageError

_REFUSED = 1008
_OUTAGE_TRIES = 60
# Streamlit's own scripts and fonts, and the "ok" that a host asks for.
_PUBLIC = ("static/", "_stcore/health")
_JOIN = "join/"
_HOW_TO_SIGN_IN = (
    "Open the personal link that your lead sent you. If you have lost it, ask them for a new one."
)


class Gate:
    """The gate is middleware that lets a request through only if the visitor may use the workspace.

    The database is asked in other threads, so that nobody waits for someone else's check.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._socket(HTTPConnection(scope), receive, send)
        elif scope["type"] == "http":
            await (await _answer(Request(scope, receive)) or self._app)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _socket(self, socket: HTTPConnection, receive: Receive, send: Send) -> None:
        close = {"type": "websocket.close", "code": _REFUSED}
        if is_cross_site(socket.headers) or not await _may_go_on(socket):
            await send(close)
            return
        is_open = True

        async def checked() -> Message:
            # A widget's callback runs before the script, so the script's own check would come too late.
            nonlocal is_open
            message = await receive()
            if message["type"] != "websocket.receive":
                return message
            if verdict := await _may_go_on(socket, _OUTAGE_TRIES):
                return message
            is_open = False
            with suppress(OSError):
                if verdict is not None:
                    await send({"type": "websocket.send", "bytes": _reload()})
                await send(close)
            return {"type": "websocket.disconnect", "code": _REFUSED}

        async def while_open(message: Message) -> None:
            if is_open:
                await send(message)

        await self._app(socket.scope, checked, while_open)


async def _answer(request: Request) -> Response | None:
    """Return None to leave the request to Streamlit."""
    path = request.scope["path"].removeprefix(home())
    if path.startswith(_PUBLIC):
        return None
    try:
        if path in (MESSAGES, OWN_LINK) or path.startswith(_JOIN):
            await asyncio.wrap_future(loading.screens())
            return await _own_page(request, path)
        await run_in_threadpool(_check, request)
        return None
    except AccessError:
        return entrance.notice(request, 401, "You are not signed in", _HOW_TO_SIGN_IN)
    except TlinkerError as error:
        if _is_local(request) and not path.startswith((_JOIN, OWN_LINK)):
            return None
        logging.getLogger(__name__).error("%s", error)
        text = "Try again in a moment. If it goes on, tell whoever runs the server: its log says why."
        return entrance.notice(request, 503, "The workspace cannot be reached", text)


async def _own_page(request: Request, path: str) -> Response:
    """Answer for one of the paths that are not Streamlit's. Call this only once the screens have been loaded."""
    if path == MESSAGES:
        from annotator.app import exchange

        return await exchange.answer(request, local=_is_local(request))
    from annotator.app.session import admitted
    from annotator.app.team import sign_in

    if path.startswith(_JOIN):
        return await run_in_threadpool(sign_in.join, request, path.removeprefix(_JOIN).strip("/. "))
    visitor = await run_in_threadpool(admitted, request.cookies, local=_is_local(request))
    try:
        if is_cross_site(request.headers):
            raise AccessError("It was asked for by another site.")
        visitor.as_lead()
    except AccessError as error:
        return entrance.notice(request, 403, "Nothing was changed", str(error))
    form = await request.body() if request.method == "POST" else None
    return await run_in_threadpool(sign_in.own_link, request, visitor, form)


async def _may_go_on(socket: HTTPConnection, tries: int = 1) -> bool | None:
    """Return None if the workspace cannot say. At this machine, the screens are left to explain that.

    While the database is away, it is asked once a second. A closed socket would cover the screen with a warning.
    """
    try:
        await run_in_threadpool(_check, socket)
    except AccessError:
        return False
    except TlinkerError as error:
        if _is_local(socket):
            return True
        if tries == 1 or not isinstance(error, OutageError):
            return None
        await asyncio.sleep(1)
        return await _may_go_on(socket, tries - 1)
    return True


def _check(request: HTTPConnection) -> None:
    check_visitor(request.cookies, local=_is_local(request))


def _is_local(request: HTTPConnection) -> bool:
    return is_at_this_machine(request.headers, request.client.host if request.client else None)


def _reload() -> bytes:
    """What `st.logout` sends. An empty address is the tab's own, where it now finds the signed-out page."""
    message = ForwardMsg()
    message.auth_redirect.SetInParent()
    return bytes(message.SerializeToString())
