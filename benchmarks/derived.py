"""Race derived estimates against twsearch: `python benchmarks/derived.py [--twsearch PROGRAM]`.

Ten cubes of 14 turns and ten random Top-Spin rings of 16, each batch in one process, and ours
through one `PuzzleSolver`. Both get the same threads and memory, and build their tables on the
clock. Our machine code is compiled beforehand, as twsearch's is. All lengths must agree.
"""

import argparse
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from corners import TURNS as CORNER_TURNS
from timing import IS_TINY, hold_to_target, print_table, process_usage, sized, timed

from statespace import Budget, PuzzleSolver

CLASSES = Path(__file__).parent / "classes"
STARTS, TURNS, RING = sized((10, 14, 16), (2, 2, 6))

# As for the corners: where each place's edge comes from, and whether it is flipped on the way.
EDGE_TURNS = {
    "U": ((3, 0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11), ()),
    "R": ((8, 1, 2, 3, 11, 5, 6, 7, 4, 9, 10, 0), ()),
    "F": ((0, 9, 2, 3, 4, 8, 6, 7, 1, 5, 10, 11), (1, 5, 8, 9)),
    "D": ((0, 1, 2, 3, 5, 6, 7, 4, 8, 9, 10, 11), ()),
    "L": ((0, 1, 10, 3, 4, 5, 9, 7, 8, 2, 6, 11), ()),
    "B": ((0, 1, 2, 11, 4, 5, 6, 10, 8, 9, 3, 7), (3, 7, 10, 11)),
}


class Batch(NamedTuple):
    starts: list[str]  # for the class's `start`
    definition: str  # of the puzzle, for twsearch
    scrambles: list[str]  # that lead to the same starts there


def pieces(name: str, *rows: Sequence[int]) -> str:
    return "\n".join([name, *(" ".join(map(str, row)) for row in rows), ""])


def cubes() -> Batch:
    random, scrambles = Random(1), []
    for _ in range(STARTS):
        faces = [random.choice("UDLRFB")]
        while len(faces) < TURNS:  # never two turns about one axis in a row
            axis = next(pair for pair in ("UD", "LR", "FB") if faces[-1] in pair)
            faces.append(random.choice([face for face in "UDLRFB" if face not in axis]))
        scrambles.append(" ".join(face + random.choice(["", "2", "'"]) for face in faces))
    text = "Name Cube\nSet EDGE 12 2\nSet CORNER 8 3\nStartState\n"
    text += pieces("EDGE", range(12), [0] * 12) + pieces("CORNER", range(8), [0] * 8) + "End\n"
    for face, (order, flipped) in EDGE_TURNS.items():
        edges = pieces("EDGE", order, [int(place in flipped) for place in range(12)])
        text += f"MoveTransformation {face}\n{edges}{pieces('CORNER', *CORNER_TURNS[face])}End\n"
    return Batch(scrambles, text, scrambles)


def rings() -> Batch:
    start, random = runpy.run_path(str(CLASSES / "topspin.py"))["start"], Random(1)
    solved, names = start(" ".join(map(str, range(1, RING + 1)))), "ABCDEFGHIJKLMNOP"
    text = f"Name Ring\nSet TOKEN {RING} 1\nStartState\n{pieces('TOKEN', range(RING))}End\n"
    for move in solved.moves():
        order = [token - 1 for token in solved.apply(move).tokens]
        text += f"MoveTransformation {names[move]}\n{pieces('TOKEN', order)}End\n"
    batch = Batch([], text, [])
    for _ in range(STARTS):
        ring, moves = solved, random.choices(range(RING), k=1000)
        for move in moves:
            ring = ring.apply(move)
        batch.starts.append(" ".join(map(str, ring.tokens)))
        batch.scrambles.append(" ".join(names[move] for move in moves))
    return batch


BATCHES: dict[str, Callable[[], Batch]] = {"rubik": cubes, "topspin": rings}


def solve_batch(options: argparse.Namespace) -> None:
    start = runpy.run_path(str(options.classes / f"{options.solve}.py"))["start"]
    states = list(map(start, BATCHES[options.solve]().starts[: options.starts]))
    budget = Budget(threads=options.threads, memory=options.megabytes << 20)
    print(*map(PuzzleSolver(states[0], budget=budget).value, states))


def with_twsearch(batch: Batch, options: argparse.Namespace, folder: Path) -> str:
    (definition := folder / "puzzle.tws").write_text(batch.definition)
    limits = "-t", str(options.threads), "-M", str(options.megabytes)
    command = [options.twsearch, *limits, "--nowrite", "-s", str(definition)]
    scrambles = "\n".join([*batch.scrambles[: options.starts], ""])
    done = subprocess.run(command, input=scrambles, capture_output=True, text=True, check=True)
    return " ".join(re.findall(r"Found 1 solution max depth (\d+)", done.stdout))


def rows(options: argparse.Namespace, folder: Path, ratios: list[float]) -> Iterator[list[object]]:
    for name, make_batch in BATCHES.items():
        command = [sys.executable, __file__, *sys.argv[1:], "--solve", name]
        if not IS_TINY:
            process_usage([*command, "--starts", "1"])  # to compile
        shutil.rmtree(folder / "tables", ignore_errors=True)
        ours = process_usage(command)
        if not options.twsearch:
            yield [name, ours.output, ours, "not given"]
            continue
        batch = make_batch()
        lengths, seconds = timed(lambda: with_twsearch(batch, options, folder))  # noqa: B023
        if lengths != ours.output:
            sys.exit(f"twsearch gives {lengths} on {name}, and statespace {ours.output}")
        ratios.append(ours.seconds / seconds)
        yield [name, lengths, ours, f"{seconds:.1f} s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--twsearch", help="the path of its C++ program")
    parser.add_argument("--classes", type=Path, default=CLASSES, help="has rubik.py and topspin.py")
    parser.add_argument("--threads", type=int, default=Budget().threads)
    parser.add_argument("--megabytes", type=int, default=2048)
    parser.add_argument("--starts", type=int, default=STARTS, help="solve only the first few")
    parser.add_argument("--solve", choices=BATCHES, help=argparse.SUPPRESS)
    if (options := parser.parse_args()).solve:
        return solve_batch(options)
    ratios: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STATESPACE_CACHE"] = folder
        heads = ["Puzzle", "Lengths", "statespace", "twsearch"]
        print_table(heads, rows(options, Path(folder), ratios))
    return hold_to_target(max(ratios, default=0) <= 1)


if __name__ == "__main__":
    main()
