"""The plain pages outside Streamlit: only these can set a cookie, or be shown to a stranger."""

from pathlib import Path

from jinja2 import Template
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from annotator.app.visitors import home

_SOURCE = Path(__file__).parent / "frontend" / "entrance.html"
_TEMPLATE = Template(_SOURCE.read_text(encoding="utf-8"), autoescape=True)
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
}


def notice(request: HTTPConnection, status: int, title: str, text: str) -> Response:
    """Streamlit quotes the plain form in a tab that is trying to reconnect."""
    if "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse(f"{title}. {text}", status, HEADERS)
    return plain_page("notice", status, title=title, text=text)


def plain_page(page: str, status: int = 200, **values: object) -> Response:
    return HTMLResponse(_TEMPLATE.render(page=page, home=home(), **values), status, HEADERS)
