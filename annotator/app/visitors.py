"""Telling a visitor who is at this machine from one who may be anywhere."""

from collections.abc import Mapping

COOKIE = "tlinker"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def is_local(address: str | None, headers: Mapping[str, str]) -> bool:
    """`address` is the one on which the app listens."""
    return address in _LOOPBACK and "x-forwarded-for" not in headers
