"""A way to a test's own server that can be cut, or that alters requests as a proxy does."""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    """Passes connections from a free loopback port to the host and port of `url`."""

    def __init__(self, url, rewrite=lambda sent: sent):
        self._server, self._rewrite = (urlsplit(url).hostname, urlsplit(url).port or 5432), rewrite
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._is_down = False
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.close()

    @contextmanager
    def down(self):
        """Each connection that is used meanwhile is dropped."""
        self._is_down = True
        try:
            yield
        finally:
            self._is_down = False

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._pass_on, args=(client,), daemon=True).start()

    def _pass_on(self, client):
        with suppress(OSError), client, socket.create_connection(self._server) as server:
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (received := source.recv(65536)) or self._is_down:
                    return
                if source is client:
                    server.sendall(self._rewrite(received))
                else:
                    client.sendall(received)
