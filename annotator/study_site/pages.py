"""The page for each step. No template is ever given a gold marker or an item's id."""

import hashlib
import random
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from starlette.responses import HTMLResponse

from annotator.markers.items import with_one_gap
from annotator.markers.pairs import GAP, MARKERS
from annotator.study.design import Design
from annotator.study.participants import Stage
from annotator.workspace.attendance import Place

STATIC = Path(__file__).parent / "static"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
)
_TEMPLATES.filters["markdown"] = lru_cache(16)(lambda text: Markup(_MARKDOWN.render(text)))
# Browsers keep the style and the script, so their addresses change when they do.
_TEMPLATES.globals["version"] = hashlib.sha256(
    b"".join(map(Path.read_bytes, sorted(STATIC.iterdir())))
).hexdigest()[:8]


class Pages:
    def __init__(self, *, preview: bool) -> None:
        self._preview = preview

    def step(self, design: Design, place: Place | None, *, anonymous: bool) -> HTMLResponse:
        if place is None:
            if not design.is_open:
                return self.notice(
                    design.title, "This study is closed, and takes no new participants. Thank you."
                )
            return self._page("consent", design.title, text=design.consent, contact=design.contact)
        if place.stage is Stage.INSTRUCTIONS:
            markers = random.Random(place.participant).sample(MARKERS, len(MARKERS))
            parts = with_one_gap(design.practice).split(GAP)
            return self._page(
                "instructions", design.title, place, text=design.instructions, parts=parts, markers=markers
            )
        if place.stage is Stage.QUESTIONNAIRE:
            return self._page("questionnaire", design.title, place, questions=design.questions)
        if turn := place.turn:
            check = (
                f"To show that you are paying attention, put the word “{turn.expected}” in this gap: {GAP}"
            )
            sentence = next((item.text for item in design.items if item.id == turn.item), check)
            return self._page("item", design.title, place, parts=sentence.split(GAP), markers=turn.markers)
        ending = {"code": design.completion_code, "link": design.completion_url, "contact": design.contact}
        return self._page("finished", design.title, place, anonymous=anonymous, **ending)

    def withdrawal(self, design: Design) -> HTMLResponse:
        return self._page("withdraw", design.title)

    def notice(self, title: str, text: str, status: int = 200) -> HTMLResponse:
        page = self._page("notice", title, text=text)
        page.status_code = status
        return page

    def _page(self, name: str, title: str, place: Place | None = None, **values: object) -> HTMLResponse:
        progress = place and {"answered": place.answered, "total": place.total, "ticket": place.ticket}
        html = _TEMPLATES.get_template(f"{name}.html").render(
            title=title, place=progress, preview=self._preview, **values
        )
        return HTMLResponse(html, headers=_HEADERS)
