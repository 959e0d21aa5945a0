"""Web addresses: where the app is served, the links that people get, and where a request comes from."""

from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

URL_VARIABLE = "TLINKER_URL"
EVERY_INTERFACE = (None, "", "0.0.0.0", "::")
_FORWARDING = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def own_address(host: str | None, port: int, *, secure: bool = False) -> str:
    """Where a browser on this machine finds an app that listens on `host`."""
    name = "localhost" if host in EVERY_INTERFACE else f"[{host}]" if ":" in str(host) else host
    return f"{'https' if secure else 'http'}://{name}:{port}"


def link_address(app: str, token: str) -> str:
    """`app` is the address at which people reach the app."""
    return f"{app.rstrip('/')}/join/{token}"


def is_local(address: str | None, headers: Mapping[str, str], peer: str | None = None) -> bool:
    """Say whether a request comes from this machine. The app listens on `address`; None is every interface.

    A proxy on this machine connects from loopback too. Its headers give it away, or the name that the browser used.
    """
    named = [f"//{headers.get('host', '')}", *([headers["origin"]] if "origin" in headers else [])]
    return (
        is_loopback(address)
        and (peer is None or is_loopback(peer))
        and not any(name in headers for name in _FORWARDING)
        and all(is_loopback(host_of(url)) for url in named)
    )


def is_cross_site(headers: Mapping[str, str]) -> bool:
    """Another port counts as another site, although the browser sends it our cookie."""
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
