"""Edge removal by edge count, beside the Python peers: `python benchmarks/edges.py [PLOT]`.

Each figure is a whole process on one seeded random graph, with its peak memory. A solver drops out
of a series once it takes too long. With `--named`, time well-known graphs instead.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from random import Random

import rivals
from timing import COMMAND, Usage, print_table, process_usage, sized

from games.graphs import Graph, named_graph

PATIENCE = 2  # seconds; the next size would take many times as long
RIVALS = {"functools.cache": rivals.cached_recursion, "easyAI": rivals.easy_ai}
SERIES = {  # vertices and edges
    "dense": [(9, 14), (9, 17), (10, 20), (11, 23), (11, 26), (12, 29), (12, 32)],
    "sparse": [(10, 14), (12, 17), (14, 20), (18, 26), (22, 32), (26, 38), (30, 44), (34, 50)],
}
SERIES = sized(SERIES, {"dense": [(5, 8)], "sparse": [(6, 7)]})
NAMED = ["complete:9", "complete:10", "hypercube:4", "dodecahedron", "boxes:3x4"]

Series = dict[str, dict[int, Usage]]  # by solver, then by edges


def random_graph(vertices: int, edges: int) -> Graph:
    random, pairs = Random(1), named_graph(f"complete:{vertices}").edges
    while not all((graph := Graph(vertices, random.sample(pairs, edges))).neighbours):
        pass
    return graph


def run(solver: str, vertices: int, edges: int) -> Usage:
    return process_usage([sys.executable, __file__, "--child", solver, str(vertices), str(edges)])


def child(solver: str, vertices: str, edges: str) -> None:
    import statespace
    from games.edge_removal import ListState

    graph = random_graph(int(vertices), int(edges))
    is_ours = solver not in RIVALS
    print(
        statespace.solve(ListState.of(graph), line=False).value
        if is_ours
        else RIVALS[solver](graph)
    )


def measure(sizes: list[tuple[int, int]]) -> Series:
    series: Series = {solver: {} for solver in ("statespace", *RIVALS)}
    for vertices, edges in sizes:
        for solver, usages in series.items():
            if solver not in RIVALS or all(usage.seconds < PATIENCE for usage in usages.values()):
                usages[edges] = run(solver, vertices, edges)
                if usages[edges].output != series["statespace"][edges].output:
                    sys.exit(f"{solver} disagrees on {vertices} vertices and {edges} edges")
    return series


def rows(kind: str, series: Series) -> Iterator[list[object]]:
    for vertices, edges in SERIES[kind]:
        yield [kind, vertices, edges, *(usages.get(edges, "") for usages in series.values())]


def plot(measured: dict[str, Series], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, quantity in zip(figure.subplots(1, 2), ("seconds", "megabytes"), strict=True):
        for (kind, series), style in zip(measured.items(), ("-", "--"), strict=True):
            for at, (solver, usages) in enumerate(series.items()):
                heights = [getattr(usage, quantity) for usage in usages.values()]
                look = f"C{at}{'os^'[at]}{style}"
                axes.semilogy(list(usages), heights, look, label=f"{solver}, {kind}", markersize=4)
        axes.set(xlabel="edges", ylabel=f"{quantity}, whole process")
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=110)


def named_rows(names: list[str]) -> Iterator[list[object]]:
    for name in names:
        command = [COMMAND, "solve", "edge-removal", "--no-line", "--json", "--graph", name]
        process_usage([*command, "--time-limit", "2"], check=False)  # compiles, if need be
        usage = process_usage(command)
        answer = json.loads(usage.output)
        yield [name, len(named_graph(name).edges), answer["value"], f"{answer['visited']:,}", usage]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", nargs="?")
    parser.add_argument("--named", nargs="*", metavar="NAME")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return child(*options.child)
    if options.named is not None:
        return print_table(
            ["Graph", "Edges", "Value", "Visits", "Ours"], named_rows(options.named or NAMED)
        )
    run("statespace", *sized((11, 26), (3, 3)))  # compiles, if need be
    measured = {kind: measure(sizes) for kind, sizes in SERIES.items()}
    table = (row for kind, series in measured.items() for row in rows(kind, series))
    print_table(["Graph", "Vertices", "Edges", "statespace", *RIVALS], table)
    if options.plot:
        plot(measured, options.plot)


if __name__ == "__main__":
    main()
