"""The page for each step. No template is ever given a gold marker or an item's id."""

import hashlib
import hmac
import json
import random
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from starlette.responses import HTMLResponse

from annotator.markers.items import with_one_gap
from annotator.markers.pairs import GAP, MARKERS
from annotator.study.design import Design
from annotator.study.participants import Stage
from annotator.study_site.visitors import Visitor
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
    def __init__(self, study: str, *, preview: bool) -> None:
        self._study, self.preview = study, preview

    def seal(self, texts: Sequence[str]) -> str:
        """A form carries this to prove which texts its page showed. Visitors never see the study's whole id."""
        return hmac.new(self._study.encode(), json.dumps(texts).encode(), "sha256").hexdigest()[:32]

    def step(
        self, design: Design, visitor: Visitor, place: Place | None, *, changed: bool = False
    ) -> HTMLResponse:
        """With `changed`, the page says that the visitor's last form was for an older version of it."""
        page = partial(self._page, title=design.title, place=place, changed=changed)
        if place is None:
            if not design.is_open:
                return self.notice(
                    design.title, "This study is closed, and takes no new participants. Thank you."
                )
            seal = self.seal([design.consent_record])
            return page("consent", text=design.consent, contact=design.contact, seal=seal)
        if place.stage is Stage.INSTRUCTIONS:
            markers = random.Random(place.participant).sample(MARKERS, len(MARKERS))
            parts = with_one_gap(design.practice).split(GAP)
            return page("instructions", text=design.instructions, parts=parts, markers=markers)
        if place.stage is Stage.QUESTIONNAIRE:
            return page("questionnaire", questions=design.questions, seal=self.seal(design.asked))
        if turn := place.turn:
            check = (
                f"To show that you are paying attention, put the word “{turn.expected}” in this gap: {GAP}"
            )
            sentence = next((item.text for item in design.items if item.id == turn.item), check)
            return page("item", parts=sentence.split(GAP), markers=turn.markers)
        return page(
            "finished",
            anonymous=not visitor.platform_id,
            code=design.completion_code,
            link=design.completion_url,
            contact=design.contact,
        )

    def withdrawal(self, design: Design, visitor: Visitor, place: Place) -> HTMLResponse:
        return self._page("withdraw", design.title, place, recruited=bool(visitor.platform_id))

    def withdrawn(self, design: Design, visitor: Visitor) -> HTMLResponse:
        return self._page("withdrawn", design.title, recruited=bool(visitor.platform_id))

    def notice(self, title: str, text: str, status: int = 200) -> HTMLResponse:
        page = self._page("notice", title, text=text)
        page.status_code = status
        return page

    def _page(self, name: str, title: str, place: Place | None = None, **values: object) -> HTMLResponse:
        progress = place and {
            field: getattr(place, field) for field in ("participant", "answered", "total", "ticket")
        }
        html = _TEMPLATES.get_template(f"{name}.html").render(
            title=title, place=progress, preview=self.preview, **values
        )
        return HTMLResponse(html, headers=_HEADERS)
