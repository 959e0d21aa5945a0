"""The site has one address, which shows whichever step a visitor has reached, and takes that step's form."""

import logging
import secrets
from collections.abc import Mapping
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from annotator.errors import StudyError, TlinkerError
from annotator.study.design import Design
from annotator.study_site.pages import STATIC, Pages
from annotator.study_site.visitors import Visitor, Visitors, address_for
from annotator.workspace.attendance import Attendance, Place

_MOST_FORM_BYTES = 64_000
_MOST_ANSWER_CHARACTERS = 500
_ASSETS = {"study.css": "text/css", "study.js": "text/javascript"}
_NO_COOKIE = (
    "Your browser did not keep the cookie that remembers your place. "
    "Allow cookies for this site, or open the link in another browser, and start again."
)
_NOT_THEIRS = (
    "Nothing was changed, because this browser no longer remembers the participant for whom that page was opened. "
    "To withdraw, ask the researcher to remove participant {}."
)
_NOT_SAVED = (
    "That could not be saved just now. Your earlier answers are safe. Reload this page in a moment to go on."
)


def study_site(attendance: Attendance, *, preview: bool = False) -> Starlette:
    """Every address in its pages is relative, so a proxy can put it under any path."""
    site = _Site(attendance, Pages(attendance.study, preview=preview))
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
        fields = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
        try:
            return await run_in_threadpool(
                self._respond, request, dict(fields) if request.method == "POST" else None
            )
        except StudyError:
            return self.pages.notice("The study has ended", "All its answers have been deleted.", 410)
        except TlinkerError as error:
            # The cause names the workspace's folder, which is no business of a participant's.
            logging.getLogger(__name__).error("%s", error)
            return self.pages.notice("Please wait", _NOT_SAVED, 503)

    def _respond(self, request: Request, form: Mapping[str, str] | None) -> Response:
        design = self.attendance.design()
        visitor = self.visitors.identify(request, design.id_parameter)
        if self.pages.preview and not visitor.platform_id:
            # Each opening of a preview is a new participant's, so it starts at the first page.
            return RedirectResponse(address_for(f"preview-{secrets.token_hex(4)}"), 303)
        place = self.attendance.place(visitor.key)
        if form is None:
            page = self.pages.step(design, visitor, place)
            self.visitors.remember(visitor, request, page)
            return page
        if (whose := form.get("whose")) and not (place and place.participant == whose):
            if self.attendance.holds(whose):
                return self.pages.notice(design.title, _NOT_THEIRS.format(whose), 409)
            return self.pages.withdrawn(design, visitor)
        if visitor.is_new:
            return self.pages.notice(design.title, _NO_COOKIE, 400)
        return self._take_step(design, visitor, place, form)

    def _take_step(
        self, design: Design, visitor: Visitor, place: Place | None, form: Mapping[str, str]
    ) -> Response:
        """A form that is repeated or incomplete does nothing, and the visitor is shown where they are."""
        # Reloading the page that follows a form must not send the form again.
        onward: Response = RedirectResponse(address_for(visitor.platform_id), 303)
        match form.get("step"):
            case "consent" if place is None:
                if form.get("seal") != self.pages.seal([design.consent_record]):
                    return self.pages.step(design, visitor, place, changed=True)
                self.attendance.consent(visitor.key, visitor.platform_id, design)
            case "practice":
                self.attendance.finish_practice(visitor.key)
            case "questionnaire" if form.get("native") in ("yes", "no"):
                self.attendance.describe(visitor.key, form["native"] == "yes", self._answers(design, form))
            case "answer" if place:
                ticket, time = form.get("ticket", ""), form.get("milliseconds", "")
                # Before the first answer, a ticket is out of date only if the items have been changed.
                if not place.answered and ticket != place.ticket:
                    return self.pages.step(design, visitor, place, changed=True)
                milliseconds = int(time) if time.isdecimal() and len(time) < 12 else None
                self.attendance.answer(visitor.key, ticket, form.get("marker", ""), milliseconds)
            case "leave" if place:
                return self.pages.withdrawal(design, visitor, place)
            case "withdraw" if place:
                self.attendance.withdraw(visitor.key)
                onward = self.pages.withdrawn(design, visitor)
                self.visitors.forget(visitor, onward)
            case "another":
                self.visitors.forget(visitor, onward)
        return onward

    def _answers(self, design: Design, form: Mapping[str, str]) -> dict[str, str]:
        """Each answer is kept under its question as the page worded it, which the page's seal vouches for."""
        asked = [name.removeprefix("about ") for name in form if name.startswith("about ")]
        if form.get("seal") != self.pages.seal(asked):
            asked = design.asked
        return {text: form.get(f"about {text}", "").strip()[:_MOST_ANSWER_CHARACTERS] for text in asked}
