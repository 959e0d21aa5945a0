"""Telling who a request is from, without its address."""

import re
import secrets
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import Response

_KEPT_SECONDS = 180 * 86_400
# Braces, brackets and per cent signs mean that a platform's placeholder was never filled in.
_PLATFORM_ID = re.compile(r"[^{}\[\]%\x00-\x1f]{1,128}")
_BY_ID, _BY_CHANCE = "id.", "secret."
_OWN_PARAMETER = "participant"


@dataclass(frozen=True, slots=True)
class Visitor:
    key: str
    platform_id: str = ""
    is_new: bool = False
    """Whether the key has only just been made up, and so is not in their browser yet."""


class Visitors:
    """A recruiting platform's id in the address says who someone is, on any device. Otherwise a cookie does.

    An id never goes into the cookie, since the next person at that browser would be taken for its owner.
    """

    def __init__(self, study: str) -> None:
        self._cookie = f"tlinker-{study[:12]}"

    def identify(self, request: Request, id_parameter: str) -> Visitor:
        given = {name.lower(): value.strip() for name, value in request.query_params.items()}
        for platform_id in (given.get(id_parameter.lower(), ""), given.get(_OWN_PARAMETER, "")):
            if _PLATFORM_ID.fullmatch(platform_id):
                return Visitor(_BY_ID + quote(platform_id, safe=""), platform_id)
        if (held := request.cookies.get(self._cookie, "")).startswith(_BY_CHANCE):
            return Visitor(held)
        return Visitor(_BY_CHANCE + secrets.token_urlsafe(24), is_new=True)

    def remember(self, visitor: Visitor, request: Request, response: Response) -> None:
        if not visitor.platform_id:
            secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
            response.set_cookie(
                self._cookie, visitor.key, _KEPT_SECONDS, secure=secure, httponly=True, samesite="lax"
            )

    def forget(self, visitor: Visitor, response: Response) -> None:
        if not visitor.platform_id:
            response.delete_cookie(self._cookie)


def address_for(platform_id: str) -> str:
    """The site's relative address for this id, or for none. It holds if the study's id parameter is changed."""
    return f"./?{urlencode({_OWN_PARAMETER: platform_id})}" if platform_id else "./"
