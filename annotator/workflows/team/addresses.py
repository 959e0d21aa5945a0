"""The addresses that people are given."""

URL_VARIABLE = "TLINKER_URL"
_EVERY_INTERFACE = (None, "", "0.0.0.0", "::")


def own_address(host: str | None, port: int, *, secure: bool = False) -> str:
    """Where a browser on this machine finds an app that listens on `host`."""
    name = "localhost" if host in _EVERY_INTERFACE else f"[{host}]" if ":" in str(host) else host
    return f"{'https' if secure else 'http'}://{name}:{port}"


def link_address(app: str, token: str) -> str:
    """`app` is the address at which people reach the app."""
    return f"{app.rstrip('/')}/join/{token}"
