"""Race statespace against plain Python, easyAI and networkx: `python benchmarks/peers.py`.

Our searches run on the native engines, compiled and loaded beforehand. Every answer is compared.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import rivals
from timing import COMMAND, print_table, process_seconds, sized, timed

import statespace
from games import edge_removal, sliding
from games.graphs import Graph, named_graph

EXAMPLE = Path(__file__).parent.parent / "docs" / "examples" / "graph.txt"
SOLVERS = {"functools.cache": rivals.cached_recursion, "easyAI": rivals.easy_ai}
SEARCHES = {"dict and deque": rivals.dict_and_deque, "networkx": rivals.networkx_search}


def our_value(name: str) -> int | None:
    return statespace.solve(edge_removal.start(graph=name), engine="native", line=False).value


def our_count(name: str) -> int:
    return statespace.enumerate_states(sliding.start(graph=name), engine="native").states


def race(
    name: str, ours: Callable[[str], object], others: dict[str, Callable[[Graph], int]]
) -> Iterator[list[str]]:
    ours(name)
    wanted, our_seconds = timed(partial(ours, name), runs=5)
    for rival, search in others.items():
        answer, seconds = timed(partial(search, named_graph(name)))
        if answer != wanted:
            sys.exit(f"{rival} gives {answer} on {name}, and statespace {wanted}")
        yield [name, rival, f"{seconds:.2f}", f"{our_seconds:.3f}", f"{seconds / our_seconds:.0f}x"]


def rows() -> Iterator[list[str]]:
    yield from race(sized("complete:7", "complete:4"), our_value, SOLVERS)
    for grid in sized(["grid:3x3", "grid:2x5"], ["grid:2x3"]):
        yield from race(grid, our_count, SEARCHES)


def main() -> None:
    print_table(["Graph", "Rival", "Its seconds", "Ours", "Ratio"], rows())
    ours = process_seconds([COMMAND, "solve", "edge-removal", str(EXAMPLE)], runs=15)
    floor = process_seconds([sys.executable, "-c", "import typer, attrs"], runs=15)
    print(f"A small job, whole process: {ours:.2f} s, {ours / floor:.1f} times importing typer.")


if __name__ == "__main__":
    main()
