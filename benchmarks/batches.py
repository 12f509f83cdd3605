"""All 11,117 connected graphs on 8 vertices (OEIS A001349) in one batch. The target is a minute."""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
from more_itertools import powerset
from timing import COMMAND, hold_to_target, print_table, process_usage, sized

from games.graphs import Graph
from games.graphs.canonical import canonical_form

VERTICES, COUNT = sized((8, 11_117), (5, 21))
TARGET = 60


def connected_graphs() -> list[bytes]:
    """Each has a vertex that it stays connected without, so grow the next smaller by one."""
    found, last = {}, VERTICES - 1
    for small in (g for g in nx.graph_atlas_g() if len(g) == last and nx.is_connected(g)):
        for near in filter(None, powerset(range(last))):
            edges = [*small.edges, *((vertex, last) for vertex in near)]
            found.setdefault(canonical_form(Graph(VERTICES, edges)), edges)
    return [nx.to_graph6_bytes(nx.Graph(edges), header=False) for edges in found.values()]


def main(file: Path) -> None:
    if not file.exists():
        file.write_bytes(b"".join(connected_graphs()))
    solve = [COMMAND, "solve", "edge-removal", "--no-line", "--csv"]
    process_usage(
        [*solve, "--graph", sized("wheel:9", "wheel:3")]
    )  # fills the cache of compiled code
    usage = process_usage([*solve, "--batch", str(file)])
    engines = Counter("native" in row for row in usage.output.splitlines()[1:])
    print_table(["Graphs", "Compiled", "Took"], [(engines.total(), engines[True], usage)])
    assert engines.total() == COUNT
    hold_to_target(usage.seconds <= TARGET)


if __name__ == "__main__":  # a file name keeps the graphs for the next run
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(folder, "graphs.g6"))
