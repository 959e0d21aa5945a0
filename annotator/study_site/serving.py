"""Running the site: for participants, or as a preview that keeps nothing."""

import secrets
import socket
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

import uvicorn
from starlette.applications import Starlette

from annotator.errors import TlinkerError
from annotator.study.design import Design
from annotator.study_site.site import study_site
from annotator.workspace.attendance import Attendance
from annotator.workspace.database import Database
from annotator.workspace.studies import Studies


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise TlinkerError(
            f"Cannot listen on {host}, port {port} ({error.strerror}). Stop what is using it, or give another --port."
        ) from error
    # Without this, a page's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(site: Starlette, listener: socket.socket) -> None:
    """There is no access log, because it would hold participants' addresses."""
    config = uvicorn.Config(
        site, access_log=False, log_config=None, server_header=False, ws="none", lifespan="off"
    )
    uvicorn.Server(config).run([listener])


class Previews:
    """Serves copies of studies on this machine, from a database that is deleted when the process ends."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="tlinker-preview-", ignore_cleanup_errors=True)
        self._database = Database(Path(self._folder.name))
        self._root = Starlette()
        self._paths: dict[Design, str] = {}
        self._lock = threading.Lock()
        self._port = 0

    def site(self, design: Design) -> Starlette:
        study = Studies(self._database).add(secrets.token_hex(8), replace(design, is_open=True))
        return study_site(Attendance(self._database, study.id), preview=True)

    def address(self, design: Design) -> str:
        with self._lock:
            if not self._port:
                listener = listen("127.0.0.1", 0)
                self._port = listener.getsockname()[1]
                threading.Thread(target=serve, args=(self._root, listener), daemon=True).start()
            if design not in self._paths:
                self._paths[design] = f"/{secrets.token_hex(8)}"
                self._root.mount(self._paths[design], self.site(design))
        return f"http://127.0.0.1:{self._port}{self._paths[design]}/"
