"""Random boards that can be solved, in a wanted number of moves if need be."""

from functools import lru_cache
from random import Random
from typing import Annotated

from games.graphs import Format
from games.sliding.board import Board
from games.sliding.setup import start
from statespace import Budget, InputError, PuzzleSolver, enumerate_states

MOST_LISTED = 200_000  # boards; the 3x3 puzzle has fewer
SECONDS = 60  # for finding a board of a wanted length


def generate(
    random: Random,
    /,
    *,
    grid: Annotated[str | None, "Rows and columns, as in 3x4."] = None,
    graph: Annotated[str | None, "A graph file, or a name like wheel:5."] = None,
    goal: Annotated[str | None, "The goal that the board must be able to reach."] = None,
    length: Annotated[int | None, "The number of moves in its shortest route."] = None,
    format: Annotated[Format, "The format of the --graph file, if in doubt."] = "auto",
    multigraph: Annotated[bool, "Allow loops and parallel edges; they change nothing."] = False,
    max_vertices: Annotated[int, "Refuse boards with more vertices than this."] = 2500,
) -> str:
    """A random board that can reach the goal, one row a line."""
    solved = start(
        grid=grid,
        graph=graph,
        goal=goal,
        format=format,
        multigraph=multigraph,
        max_vertices=max_vertices,
    )
    if length is None:
        board = solved.shuffled(random)
    elif length < 0:
        raise InputError(f"--length takes a whole number from 0 up, not {length}.")
    elif solved.reachable() <= MOST_LISTED:
        board = random.choice(_all_at(solved, length))
    else:
        board = _one_at(solved, length, random)
    return str(board).replace("/", "\n")


@lru_cache(maxsize=1)
def _all_at(goal: Board, length: int) -> list[Board]:
    boards = []

    def keep(distance: int, board: Board) -> None:
        if distance == length:
            boards.append(board)

    found = enumerate_states(goal, max_depth=length, visit=keep, engine="breadth-first")
    if found.stopped:
        raise found.stopped
    if not boards:
        most = len(found.layers) - 1
        raise InputError(f"no board of this puzzle needs {length} moves; the most is {most}.")
    return boards


def _one_at(goal: Board, length: int, random: Random) -> Board:
    """Wander until the goal is far enough away, then take a shortest route back part of the way."""
    budget = Budget(seconds=SECONDS)
    solver, board, last, missing = PuzzleSolver(goal, budget=budget), goal, None, length
    with budget.question():
        while missing > 0:
            for _ in range(missing):
                budget.tick()
                moves = board.moves()
                last = random.choice([move for move in moves if move != last] or moves)
                board = board.apply(last)
            route = solver.solve(board)
            if route.stopped:
                raise route.stopped
            assert route.states
            missing = length + 1 - len(route.states)
            if missing <= 0:
                board = route.states[-length - 1]
    return board
