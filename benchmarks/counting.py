"""The cube's corners and peg solitaire: `python benchmarks/counting.py [--twsearch PROGRAM]`.

Each figure is a whole process, with its engine already compiled. twsearch is given the corners as a
puzzle definition, made from the same turns as our rules.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import corners
from timing import COMMAND, Usage, print_table, process_usage, sized

PEG = Path(__file__).parent.parent / "docs" / "examples" / "peg_solitaire.py"
PEG_CLASSES = 23_475_688  # OEIS A112737


def ours(*words: object, wanted: int) -> Usage:
    usage = process_usage([COMMAND, *map(str, words), "--json", *sized([], ["--max-depth=2"])])
    answer = json.loads(usage.output)
    if answer["complete"] and answer["states"] != wanted:
        sys.exit(f"counted {answer['states']} states, not {wanted}")
    return usage


def warm_up(*words: object) -> None:
    limit = sized("--time-limit=3", "--max-depth=0")
    process_usage([COMMAND, *map(str, words), limit], check=False)


def definition() -> str:
    def lines(*rows: object) -> str:
        return "".join(" ".join(map(str, row)) + "\n" for row in rows)  # type: ignore[call-overload]

    text = f"Name corners\n\nSet CORNERS 8 3\n\nSolved\nCORNERS\n{lines(range(1, 9), [0] * 8)}End\n"
    for face, (order, twists) in corners.TURNS.items():
        by_origin = [twists[order.index(corner)] for corner in range(8)]
        text += f"\nMove {face}\nCORNERS\n{lines([at + 1 for at in order], by_origin)}End\n"
    return text


def twsearch(program: str, threads: int) -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "corners.tws")).write_text(definition())
        usage = process_usage([program, "-g", "-t", str(threads), "-M", "2000", str(path)])
    if not re.search(rf"\b{corners.STATES}\b", usage.output):
        sys.exit("twsearch did not count all corners")
    return usage


def rows(peer: str | None) -> Iterator[list[object]]:
    count = "enumerate", corners.__file__, "--count"
    warm_up(*count)
    for threads in sorted({1, os.cpu_count() or 1}):
        usage = ours(*count, "--threads", threads, wanted=corners.STATES)
        theirs = twsearch(peer, threads) if peer else None
        ratio = f"{theirs.seconds / usage.seconds:.1f}x" if theirs else ""
        yield [f"Cube corners, --threads {threads}", usage, theirs or "", ratio]
    count = "enumerate", PEG, "--count", "--up-to-symmetry"
    warm_up(*count)
    yield ["Peg solitaire, up to symmetry", ours(*count, wanted=PEG_CLASSES), "", ""]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--twsearch", metavar="PROGRAM")
    print_table(["Job", "Ours", "twsearch", "Ratio"], rows(parser.parse_args().twsearch))
