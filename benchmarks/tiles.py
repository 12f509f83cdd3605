"""The 15-puzzle, beside `slidingpuzzle` and simpleai: `python benchmarks/tiles.py`.

Each figure is a whole process, with its tables already built. All solvers get the same seeded
boards, and must agree on the length. A rival drops out once it takes too long.
With `--boards FILE` (one a line, for the goal with the blank first), time only us, on those.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from timing import COMMAND, Usage, print_table, process_usage, sized

from games import sliding
from games.sliding import Board

PATIENCE = 3  # seconds; the next board would take many times as long
SCRAMBLES = sized([20, 30, 40, 50, 60], [6])
BATCH, BATCH_GRID = sized((100, "4x4"), (2, "3x3"))
GOAL = sliding.start(grid="4x4", goal="blank-last")  # the only goal that `slidingpuzzle` has


def scrambled(moves: int) -> Board:
    """A board after a random walk that never takes a move straight back."""
    random, board, last = Random(1), GOAL, None
    for _ in range(moves):
        board = board.apply(last := random.choice([m for m in board.moves() if m != last]))
    return board


def with_slidingpuzzle(board: Board) -> int:
    """Its default: A* with linear conflicts."""
    import slidingpuzzle

    return len(slidingpuzzle.search(slidingpuzzle.board_from_iter(4, 4, board.labels)).solution)


def with_simpleai(start: Board) -> int:
    """A* with the Manhattan distance, on our own states."""
    from simpleai.search import SearchProblem, astar

    class Problem(SearchProblem):
        actions = staticmethod(Board.moves)
        result = staticmethod(Board.apply)
        is_goal = staticmethod(Board.solved)
        heuristic = staticmethod(Board.estimate)

    return astar(Problem(start), graph_search=True).depth


RIVALS = sized({"slidingpuzzle": with_slidingpuzzle}, {}) | {"simpleai": with_simpleai}


def ours(*arguments: str) -> tuple[list[int], Usage]:
    usage = process_usage([COMMAND, "solve", "sliding", "--json", "--no-line", *arguments])
    return [json.loads(line)["length"] for line in usage.output.splitlines()], usage


def race() -> Iterator[list[object]]:
    racing = set(RIVALS)
    for moves in SCRAMBLES:
        board = str(scrambled(moves))
        (length,), usage = ours("--goal", "blank-last", "--start", board)
        row: list[object] = [length, usage]
        for rival in RIVALS:
            if rival not in racing:
                row.append("")
                continue
            row.append(usage := process_usage([sys.executable, __file__, "--child", rival, board]))
            if int(usage.output) != length:
                sys.exit(f"{rival} disagrees on {board}")
            if usage.seconds > PATIENCE:
                racing.remove(rival)
        yield row


def batch(path: str, tables: str) -> None:
    ours("--batch", path, "--tables", tables)  # builds them, if need be
    lengths, usage = ours("--batch", path, "--tables", tables)
    print(f"{len(lengths)} boards, {sum(lengths):,} moves in all: {usage}.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", metavar="FILE")
    parser.add_argument("--tables", default="small")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        rival, board = options.child
        return print(RIVALS[rival](sliding.start(start=board, goal="blank-last")))
    if options.boards:
        return batch(options.boards, options.tables)
    with tempfile.TemporaryDirectory() as folder:
        goal, random, path = sliding.start(grid=BATCH_GRID), Random(1), Path(folder, "boards.txt")
        path.write_text("".join(f"{goal.shuffled(random)}\n" for _ in range(BATCH)))
        batch(str(path), options.tables)
    print_table(["Moves", "statespace", *RIVALS], race())


if __name__ == "__main__":
    main()
