"""Serves one playground to this computer's browser, and to nobody else.

It has one address, which holds a secret. A GET gives the page, and a POST is a request for the
session of the tab that sent it. No request names a file, and none is read or written.
"""

import json
import secrets
import sys
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from threading import Lock, Thread
from typing import Any

from gdviz import limits
from gdviz.backends.browser import compact_json
from gdviz.errors import GdvizError
from gdviz.web.playground.session import Message, Session

_LOOPBACK = "127.0.0.1"
_MOST_TABS = 16
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class _Tab:
    session: Session
    cancelled: int = 0
    """The number of the last request that it no longer wants."""


class PlaygroundServer(ThreadingHTTPServer):
    # On Windows, this would let another program take over the port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, page: str, make_session: Callable[[], Session], port: int) -> None:
        self.page = page.encode(errors="replace")
        self.secret_path = f"/{secrets.token_urlsafe(24)}/"
        self._make_session, self._tabs = make_session, dict[str, _Tab]()
        self._working = Lock()
        """Fonts and caches are shared, so one request is worked on at a time."""
        self.is_closed = False
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            raise GdvizError(
                f"Cannot serve on port {port}: {error.strerror}. Try another --port, or leave "
                "it out for a free one."
            ) from None

    def server_bind(self) -> None:
        # HTTPServer's own would look the address up by name.
        TCPServer.server_bind(self)
        self.server_port = self.server_address[1]

    def server_close(self) -> None:
        self.is_closed = True
        # A thread that is still in compiled code when Python exits would abort the process.
        with self._working:
            super().server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    @property
    def address(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_port}{self.secret_path}"

    def serve_until_interrupted(self, *, browser: bool) -> None:
        with suppress(KeyboardInterrupt):
            print(self.address, flush=True)
            if browser:
                # A browser in the terminal would not return until it had been served.
                Thread(target=webbrowser.open, args=[self.address], daemon=True).start()
            self.serve_forever()

    def answer(self, request: Message) -> Message:
        name, number = str(request["tab"]), int(request["id"])
        if request["kind"] in ("ping", "cancel"):
            if request["kind"] == "cancel" and (tab := self._tabs.get(name)):
                tab.cancelled = number
            return {}
        with self._working:
            if self.is_closed:
                raise ConnectionAbortedError
            # The tab that has been idle longest goes. Its address will bring it back.
            own = self._tabs.pop(name) if name in self._tabs else _Tab(self._make_session())
            self._tabs[name] = own
            if len(self._tabs) > _MOST_TABS:
                del self._tabs[next(iter(self._tabs))]
            return own.session.answer(request, lambda: self.is_closed or number <= own.cancelled)


class _Handler(BaseHTTPRequestHandler):
    server: PlaygroundServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        if self._is_allowed():
            self._send(self.server.page, "text/html")

    def do_POST(self) -> None:
        if not self._is_allowed():
            return
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal():
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
        elif float(length) > limits.REQUEST_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            self._answer(self.rfile.read(int(length)))

    def _answer(self, request: bytes) -> None:
        try:
            answer = self.server.answer(json.loads(request))
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
            self.send_error(HTTPStatus.BAD_REQUEST, explain=repr(error)[:200])
        else:
            self._send(compact_json(answer).encode(errors="replace"), "application/json")

    def _is_allowed(self) -> bool:
        """A foreign Host is a name rebound to this computer; a foreign Origin, another site."""
        server, host = self.server, self.headers.get("Host", "")
        if server.is_closed:
            self.close_connection = True
            return False
        # A browser leaves out port 80.
        hosts = [f"{e}:{server.server_port}".removesuffix(":80") for e in (_LOOPBACK, "localhost")]
        is_own = host in hosts and self.headers.get("Origin") in (None, f"http://{host}")
        path = self.path.partition("?")[0].encode()
        if is_own and secrets.compare_digest(path, server.secret_path.encode()):
            return True
        self.send_error(HTTPStatus.FORBIDDEN, explain="Open the whole address that gdviz printed")
        return False

    def _send(self, content: bytes, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(content))}
        for header in (_HEADERS | own).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        """The path holds the secret."""
