"""The plain pages outside Streamlit: only these can set a cookie, or be shown to a stranger."""

from functools import cache
from pathlib import Path
from urllib.parse import parse_qs

from jinja2 import Template
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from annotator.access import Access
from annotator.addresses import link_address
from annotator.app.auth.visitors import cookie_name
from annotator.app.session import home, public_address, shared_editor
from annotator.errors import TeamError
from annotator.team import inviting
from annotator.workspace.people import MOST_NAME_CHARACTERS, SIGN_IN_SECONDS, People, Role

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
}


def notice(request: HTTPConnection, status: int, title: str, text: str) -> Response:
    """Streamlit quotes the plain form in a tab that is trying to reconnect."""
    if "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse(f"{title}. {text}", status, _HEADERS)
    return _page("notice", status, title=title, text=text)


def join(request: HTTPConnection, token: str) -> Response:
    """A link can be used again and again, so a chat program that previews it spoils nothing."""
    response = RedirectResponse(home(), 303, _HEADERS)
    if _sign_in(request, token, response):
        return response
    text = "It was revoked, replaced or not copied whole. Ask your lead for a new one; your work is kept."
    return notice(request, 401, "This link does not work", text)


def own_link(request: HTTPConnection, lead: Access, form: bytes | None) -> Response:
    """A lead's first or next link. The same reply signs them in with it, so that they are never locked out."""
    if form is None:
        return _form(lead)
    if person := lead.person:
        token = inviting.new_link(lead, person)
    else:
        name = parse_qs(form.decode(errors="replace")).get("name", [""])[0]
        try:
            person, token = inviting.invite(lead, name, Role.LEAD)
        except TeamError as error:
            return _form(lead, str(error))
    link = link_address(public_address(request.headers), token)
    response = _page("link", name=person.name, link=link)
    _sign_in(request, token, response)
    return response


def _sign_in(request: HTTPConnection, token: str, response: Response) -> bool:
    workspace = shared_editor().workspace
    people, name = People(workspace.database), cookie_name(workspace.id)
    if (cookie := people.sign_in(token)) is None:
        return False
    if earlier := request.cookies.get(name):
        # On a shared computer, the last person's tabs must not go on working as them.
        people.sign_out(earlier)
    forwarded = request.headers.get("x-forwarded-proto", "").partition(",")[0].strip()
    secure = "https" in (request.scope["scheme"], forwarded)
    # "Strict" would withhold it after a click in a mail or chat program.
    response.set_cookie(name, cookie, SIGN_IN_SECONDS, secure=secure, httponly=True, samesite="lax")
    return True


def _form(lead: Access, problem: str = "") -> Response:
    page = "renew" if lead.person else "start"
    response = _page(page, 400 if problem else 200, problem=problem, longest=MOST_NAME_CHARACTERS)
    # With no referrer at all, a browser would not say where the form was sent from.
    response.headers["Referrer-Policy"] = "same-origin"
    return response


def _page(page: str, status: int = 200, **values: object) -> Response:
    return HTMLResponse(_template().render(page=page, home=home(), **values), status, _HEADERS)


@cache
def _template() -> Template:
    source = Path(__file__).parent / "frontend" / "entrance.html"
    template: Template = Template(source.read_text(encoding="utf-8"), autoescape=True)
    return template
