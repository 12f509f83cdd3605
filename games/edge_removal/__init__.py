"""Two players cut a graph's edges, and score the vertices that they free.

A move removes one edge. Each vertex that loses its last edge scores a point for the mover, and a
player who scored must move again.
"""

from collections.abc import Mapping
from os.path import exists
from typing import Annotated, Literal

from games.edge_removal.edge import Edge
from games.edge_removal.generating import generate
from games.edge_removal.generating import sweep as sweep
from games.edge_removal.states import GraphState, ListState, MatrixState
from games.graphs import Format, Graph, named_graph
from games.graphs.converting import GraphLike, as_graph
from games.graphs.named import NAMES, is_graph_name
from games.graphs.ranges import Member, members
from games.graphs.reading import check_vertex_limit
from statespace import InputError, Source, note

__all__ = ["Edge", "ListState", "MatrixState", "generate", "start"]

LARGEST_MATRIX = 1000  # vertices

PLAYERS = ("Abe", "Bea")
PHRASES = {"en": "{move} is removed by {player}", "nl": "{move} wordt weggenomen door {player}"}
TRANSLATIONS = {
    "nl": {
        "These vertices are isolated, and score for nobody: {names}.": (
            "Deze knopen zijn los, en leveren niets op: {names}."
        ),
        "a forest: the mover takes every vertex": "een bos: wie aan zet is, pakt alle knopen",
        "no edges": "geen takken",
        "{name}: {kind}, {n} vertices, {m} edges.": "{name}: {kind}, {n} knopen, {m} takken.",
        "edge list": "lijst van takken",
        "counted edge list": "lijst van takken met aantallen",
        "adjacency lists": "buurlijsten",
    }
}
EXAMPLES = {
    "solve": ["graph.txt --each-move", "--graph complete:7", "--graph wheel:3..12 --csv"],
    "enumerate": ["--graph complete:4 --count"],
    "dot": ["--graph complete:4 -o k4.png", "graph.txt --max-depth 1 -o first-moves.svg"],
    "play": ["--graph wheel:4", "graph.txt --as Bea"],
    "generate": ["--vertices 8 --edges 12 --seed 1"],
    "compare": ["graph.txt", "--plot times.png", "graph.txt --engines brute-force minimax"],
}


def start(
    file: Annotated[Source | GraphLike | None, "A graph file, or - for standard input."] = None,
    /,
    *,
    graph: Annotated[
        str | GraphLike | None, f"A graph by name: {NAMES}. Join them with +, as in cycle:3+path:2."
    ] = None,
    format: Annotated[Format, "The file's format, if its content leaves a doubt."] = "auto",
    multigraph: Annotated[bool, "Read loops and parallel edges from the file."] = False,
    representation: Annotated[
        Literal["matrix", "list"], "How a state holds its graph. The answers are the same."
    ] = "matrix",
    max_vertices: Annotated[int, "Refuse graphs with more vertices than this."] = 50,
) -> MatrixState | ListState:
    """The first state on a graph: a file, a name, a `Graph`, networkx's, a matrix or some edges.

    >>> print(start([(0, 1), (1, 2), (2, 0)]).apply((0, 1)))
    (0,2) (1,2)
    """
    check_vertex_limit(max_vertices)
    if representation not in ("matrix", "list"):
        raise InputError(f"--representation takes matrix or list, not {representation!r}.")
    if isinstance(graph, str) and not is_graph_name(graph) and exists(graph):
        raise InputError(f"--graph takes a name; to read the file {graph}, leave out the flag.")
    given = [either for either in (file, graph) if either is not None]
    if len(given) != 1:
        raise InputError("give either a graph file or --graph NAME, such as --graph complete:5.")
    if isinstance(graph, str):
        board = named_graph(graph, max_vertices)
    else:
        board = as_graph(*given, max_vertices=max_vertices, format=format, multigraph=multigraph)
    _note_isolated(board)
    if representation == "matrix" and board.order > LARGEST_MATRIX:
        note(f"A matrix has room for {LARGEST_MATRIX:,} vertices, so this graph is held in lists.")
        return ListState.of(board)
    return (MatrixState if representation == "matrix" else ListState).of(board)


def family(options: Mapping[str, object]) -> list[Member]:
    """The graphs in a name with ranges, such as `wheel:3..12`."""
    return members(options, "graph")


def sizes(state: GraphState) -> dict[str, int]:
    return {"vertices": state.board.order, "edges": len(state.remaining().edges)}


def _note_isolated(board: Graph) -> None:
    isolated = [name for name, near in zip(board.names, board.neighbours, strict=True) if not near]
    if isolated:
        note(f"These vertices are isolated, and score for nobody: {', '.join(isolated)}.")
