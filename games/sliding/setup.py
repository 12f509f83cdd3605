"""Turn the options of `sliding` into its first state."""

import re
from collections.abc import Mapping
from os import PathLike
from os.path import exists
from textwrap import shorten
from typing import Annotated, get_args

from games.graphs import Format, Graph, named_graph
from games.graphs.converting import GraphLike, as_graph
from games.graphs.ranges import Member, members, parse_size
from games.graphs.reading import check_vertex_limit
from games.sliding.board import Board
from games.sliding.distances import total_distance
from games.sliding.frame import Estimate, Labels, Notation, Playfield, Shape, Tables
from games.sliding.reachability import obstacle
from games.sliding.reading import Written, read_board, square
from statespace import InputError, Source, note

GOALS = ("blank-first", "blank-last", "spiral")
LONGEST_NOTE = 600  # characters of a board


def start(
    file: Annotated[
        Source | str | PathLike[str] | None, "A file with the board, or - for standard input."
    ] = None,
    /,
    *,
    grid: Annotated[str | None, "Rows and columns, as in 3x4."] = None,
    graph: Annotated[
        str | GraphLike | None, "Play on this graph: a file, or a name like wheel:5."
    ] = None,
    start: Annotated[str | None, 'The labels in vertex order, as in "1 2/0 3".'] = None,
    goal: Annotated[
        str | None, "A board, a file, blank-first (the default), blank-last or spiral."
    ] = None,
    tables: Annotated[Tables, "The largest pattern tables to build for a hard board."] = "small",
    notation: Annotated[
        Notation, "Print a route as labels, or as U, D, L, R for the tile or for the blank."
    ] = "labels",
    estimate: Annotated[Estimate, "The lower bound that astar and idastar go by."] = "manhattan",
    format: Annotated[Format, "The format of the --graph file, if in doubt."] = "auto",
    multigraph: Annotated[bool, "Allow loops and parallel edges; they change nothing."] = False,
    max_vertices: Annotated[int, "Refuse boards with more vertices than this."] = 2500,
) -> Board:
    """The board to start from, which is the goal itself unless another is given."""
    check_vertex_limit(max_vertices)
    for flag, given, choices in (
        ("tables", tables, Tables),
        ("notation", notation, Notation),
        ("estimate", estimate, Estimate),
    ):
        if given not in get_args(choices):
            raise InputError(f"--{flag} takes {' or '.join(get_args(choices))}, not {given!r}.")
    if file is not None and start is not None:
        raise InputError("give the board either in a file or with --start, not both.")
    if grid is not None and graph is not None:
        raise InputError("give either --grid or --graph, not both.")
    if isinstance(file, str | PathLike):
        file = Source.read(file)
    sources = {"start": file if start is None else Source(start, "--start")}
    if goal is not None and goal not in GOALS:
        sources["goal"] = _goal_source(str(goal))
    is_grid = isinstance(graph, str) and re.match(r"(?i)grid:[^+]*$", graph)
    size = str(graph).partition(":")[2] if is_grid else grid
    shape, on_graph = None if size is None else _parse_shape(str(size)), graph is not None
    boards = {
        role: (source, read_board(source, on_graph=on_graph, max_vertices=max_vertices, grid=shape))
        for role, source in sources.items()
        if source is not None
    }

    if graph is None:
        shape = shape or _shape_of(list(boards.values()))
        vertices = named_graph(f"grid:{shape[0]}x{shape[1]}", max_vertices)
    else:
        vertices = _connected_graph(graph, max_vertices, format, multigraph)
    for source, written in boards.values():
        _check_fit(source, written, vertices.order, shape)

    target = boards["goal"][1].labels if "goal" in boards else _goal(goal, vertices.order, shape)
    if notation != "labels" and not shape:
        raise InputError(f"--notation {notation} needs a rectangle.")
    if estimate == "linear-conflict" and not shape:
        raise InputError(f"--estimate {estimate} needs a rectangle.")
    frame = Playfield(vertices, target, shape, tables, notation, estimate)
    labels = boards["start"][1].labels if "start" in boards else target
    if file is not None:
        kind = "{}x{} board".format(*shape) if shape else f"board of {len(labels)} labels"
        note(f"{file.name}: {kind}, {_brief(frame.text(labels))}.")
    if boards or goal is not None:
        note(f"The goal is {_brief(frame.text(target))}.")
    if "start" in boards and not shape:
        places = (f"{label} → {name}" for label, name in zip(labels, vertices.names, strict=True))
        note(f"The labels go to the vertices in order: {_brief(', '.join(places))}.")
    if goal is None and labels != target:
        _suggest_blank_last(labels, frame)
    return Board(labels, frame)


def family(options: Mapping[str, object]) -> list[Member]:
    """The boards in a --graph or a --grid with ranges, such as `2x2..4`."""
    return members(options, "graph") or members(options, "grid")


def sizes(board: Board) -> dict[str, int]:
    return {"vertices": board.frame.graph.order, "edges": len(board.frame.graph.edges)}


def _brief(text: str) -> str:
    return shorten(text, LONGEST_NOTE, placeholder=" ...")


def _goal_source(text: str) -> Source:
    if text == "-" or exists(text):
        return Source.read(text)
    if re.search("[A-Za-z]{2}", text):
        kinds = f"a board, a file or one of {', '.join(GOALS)}"
        raise InputError(f"--goal takes {kinds}; there is no file {text!r}.")
    return Source(text, "--goal")


def _suggest_blank_last(labels: Labels, frame: Playfield) -> None:
    """Most boards in the world are meant for the goal that is not our default."""
    other = Playfield(frame.graph, _goal("blank-last", len(labels), frame.shape), frame.shape)
    if obstacle(labels, other):
        return
    if obstacle(labels, frame):
        note("This board can reach only the goal with the blank last: try --goal blank-last.")
    elif 5 * total_distance(labels, other) < 4 * total_distance(labels, frame):
        note("This board looks nearer to the goal with the blank last: try --goal blank-last.")


def _parse_shape(text: str) -> Shape:
    if not (shape := parse_size(text)):
        raise InputError(f"--grid takes rows and columns, as in 3x4, not {text!r}.")
    return shape


def _shape_of(boards: list[tuple[Source, Written]]) -> Shape:
    if not boards:
        raise InputError('give a board, as in --start "1 2/0 3", or --grid RxC, or --graph.')
    source, first = boards[0]
    shapes = [written.shape for _, written in boards] + [square(len(first.labels))]
    if shape := next(filter(None, shapes), None):
        return shape
    raise source.error(f"{len(first.labels)} labels on one line fit no square; give --grid RxC")


def _connected_graph(
    given: GraphLike, max_vertices: int, format: Format, multigraph: bool
) -> Graph:
    text = given if isinstance(given, str | PathLike) else "the graph"
    if isinstance(given, str) and ":" in given and not exists(given):
        graph = named_graph(given, max_vertices)
    else:
        graph = as_graph(given, max_vertices=max_vertices, format=format, multigraph=multigraph)
    parts = graph.components()
    if not parts:
        raise InputError(f"{text}: the graph has no vertices.")
    if len(parts) > 1:
        u, v = (graph.names[part[0]] for part in parts[:2])
        raise InputError(f"{text}: the graph must be connected, but no path joins {u} and {v}.")
    if not multigraph and any(u == v for u, v in graph.edges):
        raise InputError(f"{text}: a tile cannot slide along a loop; --multigraph ignores loops.")
    return Graph(graph.order, {(u, v) for u, v in graph.edges if u != v}, graph.names)


def _check_fit(source: Source, written: Written, order: int, shape: Shape | None) -> None:
    if len(written.labels) != order:
        raise source.error(f"expected {order} labels, found {len(written.labels)}")
    if shape and written.shape and written.shape != shape:
        found, wanted = ("{}x{}".format(*size) for size in (written.shape, shape))
        raise source.error(f"the rows form a {found} board, but the grid is {wanted}")


def _goal(name: str | None, order: int, shape: Shape | None) -> Labels:
    if name == "spiral":
        if not shape:
            raise InputError("--goal spiral needs a rectangle.")
        return _spiral(*shape)
    return (*range(1, order), 0) if name == "blank-last" else tuple(range(order))


def _spiral(rows: int, columns: int) -> Labels:
    """Clockwise from the top left, with the blank last."""
    cells = [tuple(range(row * columns, (row + 1) * columns)) for row in range(rows)]
    walk: list[int] = []
    while cells:  # peel off the top row, then turn the rest anticlockwise
        walk += cells[0]
        cells = list(zip(*cells[1:], strict=True))[::-1]
    label_at = {cell: label % len(walk) for label, cell in enumerate(walk, 1)}
    return tuple(label_at[cell] for cell in range(len(walk)))
