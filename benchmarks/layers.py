"""What a state costs in each place: `python benchmarks/layers.py [OPTION ...]`.

The options go to `ss enumerate sliding`, and are by default `--grid 3x4`.

Each figure is a whole process, with its engine already compiled. Traffic is read from the machine's
own counters, so nothing else should be running.
"""

import json
import sys
import tempfile
from collections.abc import Iterator

import psutil
from timing import COMMAND, IS_TINY, Usage, print_table, process_usage, sized

PLACES = {
    "In memory": "",
    "In memory, sorted": "--engine native-layers",
    "On disk, in 512 MB": "--memory 512M --workdir {folder}",
    "Local cluster": "--cluster local",
}
WARM_UP = ["--max-depth", "24"]


def traffic() -> tuple[int, int]:
    """The bytes that we and our ended children have written to files, and all bytes sent."""
    return psutil.Process().io_counters().write_bytes, psutil.net_io_counters().bytes_sent


def count(puzzle: list[str], options: str, *more: str) -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        where = [word.format(folder=folder) for word in options.split()]
        command = [COMMAND, "enumerate", "sliding", *puzzle, "--count", "--json"]
        return process_usage([*command, *where, *more])


def rows(puzzle: list[str]) -> Iterator[list[object]]:
    wanted = None
    for place, options in [*PLACES.items()][sized(slice(None), slice(1, 3))]:
        if not IS_TINY:
            count(puzzle, options, *WARM_UP)
        before = traffic()
        usage = count(puzzle, options)
        layers = json.loads(usage.output)["layers"]
        if layers != (wanted := wanted or layers):
            sys.exit(f"{place} disagrees")
        moved = [(new - old) / sum(layers) for new, old in zip(traffic(), before, strict=True)]
        nanoseconds = 1e9 * usage.seconds / sum(layers)
        yield [place, usage, f"{nanoseconds:.0f}", *(f"{size:.0f}" for size in moved)]


if __name__ == "__main__":
    heads = ["Place", "Whole process", "ns a state", "Bytes written a state", "Bytes sent a state"]
    print_table(heads, rows(sys.argv[1:] or ["--grid", sized("3x4", "2x3")]))
