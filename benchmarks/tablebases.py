"""Solve whole games, and check the known figures: `python benchmarks/tablebases.py [ROW ...]`.

Each figure is a whole process, with its engines already compiled. Without names, every row runs
but dobutsu, which needs 16 GB of memory and as much disk. `--gamesman COMMAND` also times that
command beside connect-four; it should make GamesmanClassic solve its 5x4 Connect Four afresh.
"""

import json
import shlex
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from random import Random
from typing import Annotated, NamedTuple

import typer
from timing import COMMAND, Usage, print_table, process_usage, sized

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "docs" / "examples"
SCRAMBLES = 1000


class Job(NamedTuple):
    game: Path
    options: str
    known: Mapping[str, object]
    then: Mapping[str, object] = {}  # what `solve` must say from the table
    small: str = ""  # options that make a run short, and yet compile all that it needs


def counts(won: int, drawn: int, lost: int) -> dict[str, int]:
    return {"states": won + drawn + lost, "won": won, "drawn": drawn, "lost": lost}


JOBS = {
    "rook": Job(HERE / "endings/rook.py", "", {"longest": 32}, {"distance": 31}),
    "cube": Job(EXAMPLES / "pocket_cube.py", "", {"states": 3_674_160, "longest": 11}),
    "connect-four": Job(
        EXAMPLES / "connect_four.py",
        "--columns 5 --rows 4 --no-symmetry",
        counts(1_390_516, 1_303_636, 1_251_559),
    ),
    "morris": Job(
        HERE / "endings/morris.py",
        "",
        counts(13_802_798, 2_563_861, 8_253_512),
        {"value": 0},
        "--time-limit 1",
    ),
    "peg": Job(
        EXAMPLES / "peg_solitaire.py",
        "--count-routes",
        {"routes": 40_861_647_040_079_968},
        small="--time-limit 2",
    ),
    # The counts are Tanaka's (2009). His 78 plies end with the capture of the lion.
    "dobutsu": Job(
        EXAMPLES / "dobutsu.py",
        "",
        counts(196_773_087, 2_682_700, 47_347_380),
        {"winner": "Gote", "distance": 77},
        "--time-limit 1",
    ),
}
TINY_JOB = Job(EXAMPLES / "tic_tac_toe.py", "--no-symmetry", {"states": 5_478}, {"value": 0})
JOBS = sized(JOBS, {"tic-tac-toe": TINY_JOB})


def ss(*words: object, known: Mapping[str, object]) -> Usage:
    usage = process_usage([COMMAND, *map(str, words), "--json"], check=bool(known))
    for answer in map(json.loads, usage.output.splitlines()):
        if (found := {key: answer[key] for key in known}) != known:
            sys.exit(f"{words[1]} gives {found}, not {known}")
    return usage


def rows(name: str, folder: Path, gamesman: str | None) -> Iterator[list[object]]:
    game, options, known, then, small = JOBS[name]
    table = folder / "whole.tb"

    def run(output: Path, more: str, known: Mapping[str, object]) -> Usage:
        verb = ["solve", game] if name == "peg" else ["tablebase", game, "-o", output]
        return ss(*verb, *options.split(), *more.split(), known=known)

    run(folder / "warm.tb", small and f"{small} --engine native", {})
    usage = run(table, "", known)
    size = f"{table.stat().st_size / 2**20:,.1f} MB" if table.exists() else ""
    yield [name, usage, size]
    stored = {"engine": "tablebase"}
    if then:
        yield [
            f"{name}: the best line",
            ss("solve", game, "--tablebase", table, known=stored | dict(then)),
            "",
        ]
    if name == "cube":
        random, turns = Random(0), [face + way for face in "URF" for way in ("", "2", "'")]
        lines = [" ".join(random.choices(turns, k=25)) for _ in range(SCRAMBLES)]
        (batch := folder / "scrambles.txt").write_text("\n".join(lines))
        answered = ss("solve", game, "--tablebase", table, "--batch", batch, known=stored)
        yield [f"cube: {SCRAMBLES:,} scrambles", answered, ""]
    if name == "connect-four" and gamesman:
        rival = process_usage(shlex.split(gamesman))
        yield [f"GamesmanClassic, {rival.seconds / usage.seconds:.2f} times as long", rival, ""]


def all_rows(names: list[str], gamesman: str | None) -> Iterator[list[object]]:
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            yield from rows(name, Path(folder), gamesman)


def main(
    names: Annotated[list[str] | None, typer.Argument(help=", ".join(JOBS))] = None,
    gamesman: str | None = None,
) -> None:
    if unknown := set(names or ()) - set(JOBS):
        sys.exit(f"no row is named {min(unknown)}; the rows are {', '.join(JOBS)}")
    names = names or [name for name in JOBS if name != "dobutsu"]
    print_table(["Job", "Whole process", "File"], all_rows(names, gamesman))


if __name__ == "__main__":
    typer.run(main)
