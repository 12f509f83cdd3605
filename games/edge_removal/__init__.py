"""Two players cut a graph's edges, and score the vertices that they free.

A move removes one edge. Each vertex that loses its last edge scores a point for the mover, and a
player who scored must move again.
"""

from os.path import exists
from typing import Annotated, Literal

from games.edge_removal.edge import Edge
from games.edge_removal.generating import generate
from games.edge_removal.generating import sweep as sweep
from games.edge_removal.states import ListState, MatrixState
from games.graphs import Format, Graph, named_graph, read_graph
from games.graphs.named import NAMES, is_graph_name
from games.graphs.reading import check_vertex_limit
from statespace import InputError, Source, note

__all__ = ["Edge", "ListState", "MatrixState", "generate", "start"]

PLAYERS = ("Abe", "Bea")
PHRASES = {"en": "{move} is removed by {player}", "nl": "{move} wordt weggenomen door {player}"}
EXAMPLES = {
    "solve": ["graph.txt --each-move", "--graph complete:7", "--graph boxes:3x3 --no-line"],
    "enumerate": ["--graph complete:4 --count"],
    "dot": ["--graph complete:4 -o k4.png", "graph.txt --max-depth 1 -o first-moves.svg"],
    "play": ["--graph wheel:4", "graph.txt --as Bea"],
    "generate": ["--vertices 8 --edges 12 --seed 1"],
    "compare": ["graph.txt", "--seconds 30 --plot times.png"],
}


def start(
    file: Annotated[Source | None, "A graph file, or - for standard input."] = None,
    /,
    *,
    graph: Annotated[str | None, f"A graph by name: {NAMES}."] = None,
    format: Annotated[Format, "The file's format, if its content leaves a doubt."] = "auto",
    multigraph: Annotated[bool, "Read loops and parallel edges from the file."] = False,
    representation: Annotated[
        Literal["matrix", "list"], "How a state holds its graph. The answers are the same."
    ] = "matrix",
    max_vertices: Annotated[int, "Refuse graphs with more vertices than this."] = 50,
) -> MatrixState | ListState:
    """The first state of a game on a graph from a file, or on a named one."""
    check_vertex_limit(max_vertices)
    if representation not in ("matrix", "list"):
        raise InputError(f"--representation takes matrix or list, not {representation!r}.")
    if graph is not None and not is_graph_name(graph) and exists(graph):
        raise InputError(f"--graph takes a name; to read the file {graph}, leave out the flag.")
    if file is not None and graph is None:
        board = read_graph(file, max_vertices=max_vertices, format=format, multigraph=multigraph)
    elif graph is not None and file is None:
        board = named_graph(graph, max_vertices)
    else:
        raise InputError("give either a graph file or --graph NAME, such as --graph complete:5.")
    _note_isolated(board)
    return (MatrixState if representation == "matrix" else ListState).of(board)


def _note_isolated(board: Graph) -> None:
    isolated = [name for name, near in zip(board.names, board.neighbours, strict=True) if not near]
    if isolated:
        note(f"Isolated vertices score for nobody: {', '.join(isolated)}.")
