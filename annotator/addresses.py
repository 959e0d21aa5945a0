"""The app's addresses, and the links that people are given."""

from ipaddress import ip_address
from urllib.parse import urlsplit

URL_VARIABLE = "TLINKER_URL"
EVERY_INTERFACE = (None, "", "0.0.0.0", "::")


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
