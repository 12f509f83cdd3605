"""A web server for one person on this machine.

It listens on loopback, and answers only its own page. All that it takes from a request is one of
three words and the number of a board that it has handed out.
"""

import json
import re
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cli.printing.terminal import remark
from cli.verbs.play.web.table import Table

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server(ThreadingHTTPServer):
    """The system picks a free port."""

    def __init__(self, page: str, table: Table) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.page, self.table = page, table
        self.address = f"http://127.0.0.1:{self.server_port}/"
        # Any other name that leads here belongs to someone else's site.
        self.hosts = {f"{name}:{self.server_port}" for name in ("127.0.0.1", "localhost")}


class Handler(BaseHTTPRequestHandler):
    server: Server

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
        table = self.server.table
        questions = {"moves": table.moves, "solve": table.solve, "glance": table.glance}
        match = re.fullmatch(r"/(\w+)/([0-9]{1,9})", self.path)
        if not (match and match[1] in questions and int(match[2]) < len(table)):
            return self._reply(HTTPStatus.NOT_FOUND, "There is no such question or board.")
        try:
            answer = json.dumps(questions[match[1]](int(match[2])))
        except Exception as problem:  # a fault in the rules need not end the sitting
            cause = f"{type(problem).__name__}: {problem}"
            remark(f"Error: {cause}")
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
