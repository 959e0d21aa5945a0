"""Where a request comes from: this machine or anywhere, the app's own page or another site's."""

import re
from collections.abc import Mapping
from pathlib import Path

from annotator.addresses import host_of, is_loopback

_FORWARDING = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
_FOLDERS = re.compile(r"""(?<![^\s("'“])(?:[A-Za-z]:\\|/)(?:[^\s/\\]+[/\\])+""")


def cookie_name(workspace: str) -> str:
    """A host's ports share their cookies, so each workspace has a name of its own."""
    return f"tlinker-team-{workspace[:12]}"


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


def without_paths(message: str, workspace: Path) -> str:
    """Cut the server's paths down to their last names.

    >>> without_paths("/srv/our work/rounds/1: gone, like /home/ada/a.tml and news/b.tml", Path("/srv/our work"))
    'workspace/rounds/1: gone, like a.tml and news/b.tml'
    """
    return _FOLDERS.sub("", message.replace(str(workspace), "workspace"))
