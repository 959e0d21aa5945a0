"""Where a request comes from: this machine or anywhere, the app's own page or another site's."""

from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

_FORWARDING = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


def cookie_name(workspace: str) -> str:
    """A host's ports share their cookies, so each workspace has a name of its own."""
    return f"tlinker-team-{workspace[:12]}"


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_local(address: str | None, headers: Mapping[str, str], peer: str | None = None) -> bool:
    """`address` is the one on which the app listens, and None is every interface.

    A proxy on this machine connects from loopback too. Its headers give it away, or the name that the browser used.
    """
    named = [f"//{headers.get('host', '')}", *([headers["origin"]] if "origin" in headers else [])]
    return (
        is_loopback(address)
        and (peer is None or is_loopback(peer))
        and not any(name in headers for name in _FORWARDING)
        and all(is_loopback(host_of(each)) for each in named)
    )


def is_cross_site(headers: Mapping[str, str]) -> bool:
    """Another port counts as another site, although the browser sends it our cookie."""
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
