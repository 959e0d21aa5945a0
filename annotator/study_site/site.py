"""The site has one address, which shows whichever step a visitor has reached, and takes that step's form."""

import logging
from collections.abc import Mapping
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from annotator.errors import TlinkerError
from annotator.study.design import NATIVE_LANGUAGE, Design
from annotator.study_site.pages import STATIC, Pages
from annotator.study_site.visitors import Visitor, Visitors
from annotator.workspace.attendance import Attendance

_MOST_FORM_BYTES = 64_000
_MOST_ANSWER_CHARACTERS = 500
_ASSETS = {"study.css": "text/css", "study.js": "text/javascript"}
_NO_COOKIE = (
    "Your browser did not keep the cookie that remembers your place. "
    "Allow cookies for this site, or open the link in another browser, and start again."
)
_NOT_TAKING_PART = "This browser is not taking part. If you have just withdrawn, your data has been deleted."
_NOT_SAVED = (
    "That could not be saved just now. Your earlier answers are safe. Reload this page in a moment to go on."
)


def study_site(attendance: Attendance, *, preview: bool = False) -> Starlette:
    """Every address in its pages is relative, so a proxy can put it under any path."""
    site = _Site(attendance, Pages(preview=preview))
    assets = [
        Route(
            f"/{name}",
            Response((STATIC / name).read_bytes(), 200, {"Cache-Control": "max-age=86400"}, kind),
            methods=["GET"],
        )
        for name, kind in _ASSETS.items()
    ]
    return Starlette(routes=[Route("/", site.handle, methods=["GET", "POST"]), *assets])


class _Site:
    def __init__(self, attendance: Attendance, pages: Pages) -> None:
        self.attendance, self.pages = attendance, pages
        self.visitors = Visitors(attendance.study)

    async def handle(self, request: Request) -> Response:
        body = b""
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > _MOST_FORM_BYTES:
                    return self.pages.notice(
                        "Too long", "Those answers are too long. Go back and shorten them.", 413
                    )
        except ClientDisconnect:
            return Response(status_code=400)
        form = dict(parse_qsl(body.decode(errors="replace"))) if request.method == "POST" else None
        try:
            return await run_in_threadpool(self._respond, request, form)
        except TlinkerError as error:
            # The cause names the workspace's folder, which is no business of a participant's.
            logging.getLogger(__name__).error("%s", error)
            return self.pages.notice("Please wait", _NOT_SAVED, 503)

    def _respond(self, request: Request, form: Mapping[str, str] | None) -> Response:
        design = self.attendance.design()
        visitor = self.visitors.identify(request, design.id_parameter)
        if form is None:
            place = self.attendance.place(visitor.key)
            page = self.pages.step(design, place, anonymous=not visitor.platform_id)
            self.visitors.remember(visitor, request, page)
            return page
        if visitor.is_new:
            cause = _NOT_TAKING_PART if form.get("step") == "withdraw" else _NO_COOKIE
            return self.pages.notice(design.title, cause, 400)
        # Reloading the page that follows a form must not send the form again.
        onward: Response = RedirectResponse(f"./?{request.url.query}".removesuffix("?"), 303)
        match form.get("step"):
            case "leave":
                return self.pages.withdrawal(design)
            case "withdraw":
                self.attendance.withdraw(visitor.key)
                onward = self.pages.notice(
                    design.title, "You have withdrawn, and your data has been deleted."
                )
                self.visitors.forget(onward)
            case "another":
                self.visitors.forget(onward)
            case _:
                self._take_step(design, visitor, form)
        return onward

    def _take_step(self, design: Design, visitor: Visitor, form: Mapping[str, str]) -> None:
        """A form that is stale, repeated or incomplete does nothing, and the visitor is shown where they are."""
        match form.get("step"):
            case "consent":
                self.attendance.consent(visitor.key, visitor.platform_id)
            case "practice":
                self.attendance.finish_practice(visitor.key)
            case "questionnaire" if form.get("native") in ("yes", "no"):
                asked = [NATIVE_LANGUAGE, *(each.text for each in design.questions)]
                answers = {
                    text: form.get(f"about {text}", "").strip()[:_MOST_ANSWER_CHARACTERS] for text in asked
                }
                self.attendance.describe(visitor.key, form["native"] == "yes", answers)
            case "answer":
                time = form.get("milliseconds", "")
                milliseconds = int(time) if time.isdecimal() and len(time) < 12 else None
                self.attendance.answer(
                    visitor.key, form.get("ticket", ""), form.get("marker", ""), milliseconds
                )
