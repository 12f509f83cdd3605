"""Graphviz's DOT, parsed by Graphviz. Vertices are named by their ids."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO
from unicodedata import normalize

from games.formats.builder import MAX_ARCS, Arc, GraphBuilder, Listing
from games.formats.cells import shown
from games.formats.library import complaints
from statespace import Source

MAX_DEPTH = 100
COMMENT = r"(?>/\*(?s:.*?)(?:\*/|\Z)|(?://|#)[^\n]*)"
GAP = rf"(?:\s|{COMMENT})*+"
QUOTED = r'(?:"(?:\\(?s:.)|[^"\\])*+"?|<(?:[^<>]|<[^<>]*>)*+>?)'
ID = rf"(?>{QUOTED}(?:{GAP}\+{GAP}{QUOTED})*|-?(?:[\w.]|[^\x00-\x7f])+)"
OPENING = re.compile(
    rf"(?:^|(?<=\*/))[ \t]*+(?:strict\s+)?(?:di)?graph\b{GAP}{ID}?{GAP}\{{", re.I | re.MULTILINE
)
TOKEN = (  # compiled only if a DOT file is read
    rf"(?i){COMMENT}|\[(?:{QUOTED}|{COMMENT}|[^]])*+]?|{ID}{GAP}={GAP}{ID}|(?:node|edge|graph)\b(?!\.)"
    rf"|(?P<open>(?:subgraph\b{GAP}(?P<title>{ID})?{GAP})?\{{)|(?P<close>\}})|(?P<link>-[->])"
    rf"|(?P<comma>,)|(?P<name>{ID})(?:{GAP}:{GAP}{ID})*"
)


def read(builder: GraphBuilder) -> Listing:
    from tempfile import TemporaryFile

    source = builder.source
    try:
        import pygraphviz
    except ImportError:
        cause = "reading DOT needs pygraphviz, which is not installed; GraphML and GML do not"
        raise source.error(cause) from None
    text = normalize("NFC", "\n".join(line for _, line in source.lines())).replace("\xa0", " ")
    found = re.finditer(rf"/\*(?s:.*?)(?:\*/|\Z)|({OPENING.pattern})", text, OPENING.flags)
    if not (opening := next((match for match in found if match[1]), None)):
        raise source.error("expected a DOT graph, as in 'graph { a -- b }'")
    start, end = opening.start(), _end(builder, text, opening.end())
    # The text is decoded already, and pygraphviz would decode it again.
    body = re.sub(r'\bcharset(?="?\s*=)', "unused", text[start:end])
    with TemporaryFile() as log, complaints(builder, "DOT"):
        graph = None
        with _errors_to(log), suppress(ValueError):
            graph = pygraphviz.AGraph(string=body)
        log.seek(0)
        if (complaint := log.readline().decode(errors="replace")) or graph is None:
            place = re.search(r" in line (\d+)", complaint)
            line = _line_at(source, text, start) + int(place[1]) - 1 if place else None
            cause = re.sub(r"^\w+: (<.*>: )?| in line .*|\s+$", "", complaint)[:100]
            cause = cause.replace("memory exhausted", "the statement is too long for Graphviz")
            raise source.error(f"not valid DOT: {cause or 'syntax error'}", line)
        arcs = [Arc(str(u), str(v)) for u, v in graph.edges()]
        names = list(map(str, graph.nodes()))
    if rest := re.compile(rf"(?:[\s;`\x1a]|{COMMENT})*+(.+)").match(text, end):
        cause = f"expected one DOT graph, but {shown(rest[1])} comes after it"
        raise source.error(cause, _line_at(source, text, rest.start(1)))
    return builder.from_arcs("DOT", arcs, names)


def _line_at(source: Source, text: str, place: int) -> int:
    return source.first_line + text.count("\n", 0, place)


def _end(builder: GraphBuilder, text: str, start: int) -> int:
    """Where the graph closes. Its size is checked on the way, before Graphviz can build it.

    A link joins all the vertices on its left to all those on its right, so a short file can hold
    millions of edges: `{a b c} -- {d e f}` has nine.
    """
    titled: defaultdict[str, set[str]] = defaultdict(set)  # a subgraph may be opened again
    stack: list[tuple[set[str], int]] = []
    names, edges, left, right, previous = set[str](), 0, 0, 0, None
    for token in re.compile(TOKEN).finditer(text, start):
        kind = token.lastgroup
        if kind in ("name", "open") and previous != "comma":
            left, right = right if previous == "link" else 0, 0
        if kind == "name":
            if (name := token["name"].strip('"')).startswith("%"):
                raise builder.source.error(f"Graphviz cannot keep the DOT name {shown(name)}")
            names.add(name)
            edges, right = edges + left, right + 1
        elif kind == "open":
            stack.append((names, left))
            names = titled[token["title"].strip('"')] if token["title"] else set()
        elif kind == "close" and stack:
            right, (outer, left) = len(names), stack.pop()
            outer |= names
            names, edges = outer, edges + left * right
        elif kind == "close":
            builder.check_order(len(names))
            return token.end()
        builder.check_size(edges, limit=MAX_ARCS)
        builder.check_order(len(names) if len(names) > MAX_ARCS else 0)
        if len(stack) > MAX_DEPTH:
            raise builder.source.error(f"DOT subgraphs are nested more than {MAX_DEPTH} deep")
        previous = kind or previous
    return len(text)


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
