"""`ss play --web`: the page of `ss dot`, with a solver behind it."""

import sys
import webbrowser
from contextlib import suppress

from cli.printing.output import say
from cli.running.job import Job
from cli.verbs.dot import title_of
from cli.verbs.play.web.backend import PageBackend
from cli.verbs.play.web.server import PageServer
from statespace.core.messages.wording import Wording
from statespace.core.position import Position
from statespace.export.page.document import document


def serve(
    job: Job, start: Position, people: set[int], words: Wording, seed: int | None, port: int | None
) -> int:
    """Serve until Ctrl-C. `people` holds the seats that the computer does not take."""
    backend = PageBackend(job, start, words, seed)
    with PageServer(backend, port or 0) as server, suppress(KeyboardInterrupt):
        server.page = document(
            backend.boards,
            backend.pack(0),
            title_of(job),
            words,
            server=server.token,
            restart=f"--port {server.port}" + f" --seed {seed}" * (seed is not None),
            judged=True,
            computer=min({0, 1} - people, default=None) if start.model.two_players else None,
            about=words.translate(" ".join(job.game.summary.split())),
        )
        say(f"Play at {server.address} and press Ctrl-C here to stop.")
        sys.stdout.flush()
        if sys.stdout.isatty():
            webbrowser.open(server.address)
        server.serve_forever()
    return 0
