"""Brute force on a matrix and on lists: `python benchmarks/brute.py [--peer PROGRAM]`.

Each figure is a whole process on one thread, on a seeded graph of 11 edges. A peer is run as
`PROGRAM matrix` or `PROGRAM list`, reads n and the adjacency matrix, and prints the value.
The target is at least 0.7 times the speed of a first program in C++.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

from timing import COMMAND, print_table, process_usage, sized, timed

from games import edge_removal

EDGES, VERTICES = sized((11, [6, 14]), (5, [4]))


def rows(path: Path, peer: str | None) -> Iterator[list[object]]:
    for vertices, form in product(VERTICES, ["matrix", "list"]):
        path.write_text(text := edge_removal.generate(Random(1), vertices=vertices, edges=EDGES))
        solve = [COMMAND, "solve", "edge-removal", "--engine", "native-brute-force", "--json"]
        solve += ["--representation", form, "--no-line"]
        process_usage([*solve, "--graph", "cycle:3"])
        ours = process_usage([*solve, str(path)])
        row: list[object] = [vertices, form, f"{ours.seconds:.1f}"]
        if peer:
            run = partial(subprocess.check_output, [peer, form], input=text, text=True)
            value, seconds = timed(run)
            assert int(value) == json.loads(ours.output)["value"], "the values differ"
            row += [f"{seconds:.1f}", f"{seconds / ours.seconds:.2f}x"]
        yield row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="another program to race")
    peer = parser.parse_args().peer
    heads = ["Vertices", "Form", "Seconds", *["The peer's", "Our speed"] * bool(peer)]
    with tempfile.TemporaryDirectory() as folder:
        print_table(heads, rows(Path(folder, "graph.txt"), peer))
