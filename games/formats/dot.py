"""Graphviz's DOT, parsed by Graphviz. Vertices are named by their ids."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from games.formats.builder import MAX_ARCS, Arc, Builder, Listing

OPENING = re.compile(
    r'(?:^|(?<=\}))[ \t]*(?:strict\s+)?(?:di)?graph\b\s*+(?:"[^"\n]*"|\w++)?\s*\{',
    re.MULTILINE | re.IGNORECASE,
)


def fits(text: str) -> bool:
    return OPENING.search(text[:10_000]) is not None


def read(builder: Builder) -> Listing:
    from tempfile import TemporaryFile

    import pygraphviz

    source = builder.source
    builder.check_size(source.text.count("--") + source.text.count("->"), limit=MAX_ARCS)
    openings = list(OPENING.finditer(source.text))
    if len(openings) != 1:
        raise source.error(f"expected one DOT graph, found {len(openings)}")
    titles, text = source.text[: openings[0].start()], source.text[openings[0].start() :]
    with TemporaryFile() as complaints, warnings.catch_warnings(action="ignore"):
        try:
            with _errors_to(complaints):
                graph = pygraphviz.AGraph(string=text)
        except ValueError:
            complaints.seek(0)
            place = re.search(rb"in line (\d+)", complaints.read())
            line = titles.count("\n") + source.first_line + int(place[1]) - 1 if place else None
            raise source.error("not valid DOT", line) from None
    builder.check_order(graph.number_of_nodes())
    builder.check_size(graph.number_of_edges(), limit=MAX_ARCS)
    arcs = [Arc(str(u), str(v)) for u, v in graph.edges()]
    return builder.from_arcs("DOT", arcs, map(str, graph.nodes()))


@contextmanager
def _errors_to(file: IO[bytes]) -> Iterator[None]:
    """Graphviz writes its complaints straight to the process's standard error."""
    saved = os.dup(2)
    os.dup2(file.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
