"""A web server for one person on this machine.

It listens on loopback, and answers only its own page. All that it takes from a request is the name
of a question and a few numbers.
"""

import json
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from secrets import token_hex
from socketserver import ThreadingTCPServer

from cli.printing.failure import way_to_failure
from cli.printing.terminal import remark
from cli.verbs.play.web.backend import PageBackend
from statespace import InputError
from statespace.core.reflection.blame import blame
from statespace.solvers.retracing import retracing

REQUEST = re.compile(
    r"/(?P<token>\w+)/(?P<question>moves|solve|value|roll-[0-9]{1,6})/(?P<board>[0-9]{1,9})"
)
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PageServer(ThreadingTCPServer):
    """With port 0 the system picks a free one. `HTTPServer` would look up the host's name.

    Each run numbers its boards anew, so a request carries the `token` of the run that it is for.
    """

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there, it would allow a port that is in use

    def __init__(self, backend: PageBackend, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), PageHandler)
        except (OSError, OverflowError) as problem:
            cause = getattr(problem, "strerror", None) or "there is no such port"
            raise InputError(f"cannot listen on --port {port}: {cause.lower()}.") from None
        self.backend, self.page, self.token = backend, "", token_hex(8)
        self.port = self.server_address[1]
        self.address = f"http://127.0.0.1:{self.port}/"
        # Any other name that leads here belongs to someone else's site.
        self.hosts = {f"{name}:{self.port}" for name in ("127.0.0.1", "localhost")}


class PageHandler(BaseHTTPRequestHandler):
    server: PageServer

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        host = self.headers["Host"]
        if host in self.server.hosts and self.headers["Origin"] in (None, f"http://{host}"):
            return True
        self._reply(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        return False

    def do_GET(self) -> None:
        if self.path == "/":
            self._reply(HTTPStatus.OK, self.server.page, "text/html")
        else:
            self._reply(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        backend = self.server.backend
        questions: dict[str, Callable[..., object]] = {
            "moves": backend.moves,
            "solve": backend.solve,
            "value": backend.value,
            "roll": backend.roll,
        }
        match = REQUEST.fullmatch(self.path)
        if match and match["token"] != self.server.token:
            return self._reply(HTTPStatus.GONE, "This page is from an earlier run.")
        if not match or int(match["board"]) >= len(backend.boards):
            return self._reply(HTTPStatus.NOT_FOUND, "There is no such question or board.")
        question, _, rolls = match["question"].partition("-")
        numbers = map(int, filter(None, (match["board"], rolls)))
        try:
            with retracing(None):
                answer = json.dumps(questions[question](*numbers), allow_nan=False)
        except Exception as problem:  # a fault in the rules need not end the game
            cause = f"{type(problem).__name__}: {problem}"
            remark(f"Error: {cause}")
            if (state := blame(problem).state) is not None:
                remark(way_to_failure(problem, backend.boards.positions[0].state, state))
            return self._reply(HTTPStatus.INTERNAL_SERVER_ERROR, cause)
        return self._reply(HTTPStatus.OK, answer, "application/json")

    def log_message(self, format: str, *arguments: object) -> None:
        """Requests are of no interest to a player."""

    def _reply(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        body = text.encode(errors="replace")
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        with suppress(ConnectionError):  # the page may have been closed meanwhile
            self.send_response(status)
            for name, value in (HEADERS | own).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
