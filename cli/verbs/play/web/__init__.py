"""`ss play --web`: the page of `ss dot`, with a solver behind it."""

import sys
import webbrowser
from contextlib import suppress

from attrs import evolve

from cli.printing.output import say
from cli.running.job import Job
from cli.verbs.dot import look_of
from cli.verbs.play.web.server import Server
from cli.verbs.play.web.table import Table
from statespace.core.position import Position
from statespace.export.look import Language
from statespace.export.page.document import page


def serve(job: Job, position: Position, people: set[int], lang: Language, seed: int | None) -> int:
    """Serve until Ctrl-C. `people` holds the seats that the computer does not take."""
    table = Table(job, position)
    look = evolve(look_of(job, position, lang), blank=True)
    computer = min({0, 1} - people, default=None) if position.model.two_players else None
    dice = None if seed is None else seed % 2**32
    text = page(position.model, look, table.pack(0), live=True, computer=computer, seed=dice)
    with Server(text, table) as server, suppress(KeyboardInterrupt):
        say(f"Play at {server.address} and press Ctrl-C here to stop.")
        sys.stdout.flush()
        if sys.stdout.isatty():
            webbrowser.open(server.address)
        server.serve_forever()
    return 0
