"""The pages that sign someone in with a personal link, and that make a lead's own link."""

from urllib.parse import parse_qs

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from annotator.access import Access
from annotator.addresses import link_address
from annotator.app.entrance import HEADERS, notice, plain_page
from annotator.app.session import public_address
from annotator.app.visitors import cookie_name, home, shared_workspace
from annotator.errors import TeamError
from annotator.team import inviting
from annotator.workspace.people import MOST_NAME_CHARACTERS, SIGN_IN_SECONDS, Role


def join(request: HTTPConnection, token: str) -> Response:
    """A link can be used again and again, so a chat program that previews it spoils nothing."""
    response = RedirectResponse(home(), 303, HEADERS)
    if _sign_in(request, token, response):
        return response
    text = "It was revoked, replaced or not copied whole. Ask your lead for a new one; your work is kept."
    return notice(request, 401, "This link does not work", text)


def own_link(request: HTTPConnection, lead: Access, form: bytes | None) -> Response:
    """Make a lead's first or next link. The same reply signs them in, so that they are never locked out."""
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
    response = plain_page("link", name=person.name, link=link)
    _sign_in(request, token, response)
    return response


def _sign_in(request: HTTPConnection, token: str, response: Response) -> bool:
    name = cookie_name()
    if (cookie := inviting.sign_in(shared_workspace(), token, request.cookies.get(name))) is None:
        return False
    forwarded = request.headers.get("x-forwarded-proto", "").partition(",")[0].strip()
    secure = "https" in (request.scope["scheme"], forwarded)
    # "Strict" would withhold it after a click in a mail or chat program.
    response.set_cookie(name, cookie, SIGN_IN_SECONDS, secure=secure, httponly=True, samesite="lax")
    return True


def _form(lead: Access, problem: str = "") -> Response:
    page = "renew" if lead.person else "start"
    response = plain_page(page, 400 if problem else 200, problem=problem, longest=MOST_NAME_CHARACTERS)
    # With no referrer at all, a browser would not say where the form was sent from.
    response.headers["Referrer-Policy"] = "same-origin"
    return response
