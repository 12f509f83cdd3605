"""Race special-purpose solvers: `python benchmarks/solvers.py four|kalah [--peer NAME=COMMAND]`.

Every figure is a whole process, after a run that fills the cache of compiled code.

For Connect Four, a peer reads positions from its input, each a line of the columns played, and
prints a line for each that ends in its score. `--positions` takes files of such lines; without it,
they are seeded random games. For Kalah, a peer is simply run, and should solve six pits of four.
"""

import argparse
import json
import shlex
import sys
import tempfile
from pathlib import Path
from random import Random

from timing import COMMAND, print_table, process_usage, sized

from statespace import Budget, GameSolver

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "docs" / "examples"
ENGINE = sized("native", "minimax")
CAPTURE = " and ring[facing]:"  # what the example's rule asks beyond Irving's
sys.path.append(str(EXAMPLES))
import connect_four  # noqa: E402


def after(columns):
    state = connect_four.start().state()
    for column in columns:
        state = state.apply(int(column))
    return state


def random_positions(count, plies, random):
    """Positions in which nobody has won, or can at once."""
    while count:
        line = ""
        while len(line) < plies and (moves := after(line).moves()):
            line += str(random.choice(moves))
        state = after(line)
        if state.moves() and not any(state.apply(move).payoff() for move in state.moves()):
            count -= 1
            yield line


def answer(threads):
    """Act as a peer does."""
    solver = GameSolver(after(""), engine=ENGINE, budget=Budget(threads=threads))
    for line in sys.stdin.read().splitlines():
        print(line, solver.value(after(line)))


def race_four(name, lines, entrants):
    row, verdicts = [f"{name}, {len(lines)} positions"], set()
    with tempfile.NamedTemporaryFile("w") as file:
        print(*lines, sep="\n", file=file, flush=True)
        for command in entrants.values():
            usage = process_usage(["sh", "-c", f"exec {command} < {shlex.quote(file.name)}"])
            scores = [int(line.split()[-1]) for line in usage.output.splitlines()]
            verdicts.add(tuple((score > 0) - (score < 0) for score in scores))
            row.append(usage)
    if len(verdicts) > 1:
        sys.exit(f"the solvers disagree on {name}")
    return row


def four(options, peers):
    ours = {
        f"statespace, {threads} thread{'s' * (threads > 1)}": shlex.join(
            [sys.executable, __file__, "answer", "--threads", str(threads)]
        )
        for threads in options.threads
    }
    race_four("warming up", list(random_positions(*sized((20, 8), (1, 26)), Random(0))), ours)
    sets = {
        path.name: [line.split()[0] for line in path.read_text().splitlines()][: options.most]
        for path in options.positions
    } or {"Random": list(random_positions(*sized((options.most or 200, 10), (2, 26)), Random(1)))}
    rows = (race_four(name, lines, ours | peers) for name, lines in sets.items())
    print_table(["Connect Four", *ours, *peers], rows)


def kalah(options, peers):
    """Both of ours play by Irving's rule, in which a capture needs no seeds opposite."""
    source = (EXAMPLES / "kalah.py").read_text()
    assert CAPTURE in source
    with tempfile.TemporaryDirectory() as folder:
        (plain := Path(folder, "kalah.py")).write_text(source.replace(CAPTURE, ":"))
        games = {"packed": [str(HERE / "packed_kalah.py")], "class": [str(plain), "--pits", "6"]}
        rows = [
            row for name, game in games.items() for row in our_kalah(name, game, options.threads)
        ]
    for name, peer in peers.items():
        usage = process_usage(shlex.split(peer))
        rows.append([name, usage, "", usage.output.splitlines()[-1]])
    print_table(["Kalah(6,4)", "Whole process", "Visits", "Value, or last line"], rows)


def our_kalah(name, game, thread_counts):
    command = [COMMAND, "solve", *game, "--no-line", "--json", "--engine", ENGINE]
    command += ["--seeds", sized("4", "1")]
    process_usage([*command, "--time-limit", "2"], check=False)
    for threads in thread_counts:
        usage = process_usage([*command, "--threads", str(threads)])
        answer = json.loads(usage.output)
        yield [f"{name}, --threads {threads}", usage, f"{answer['visited']:,}", answer["value"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", choices=["four", "kalah", "answer"])
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--positions", type=Path, nargs="+", default=[])
    parser.add_argument("--most", type=int, help="positions from each file")
    parser.add_argument("--threads", type=int, nargs="+", default=[1])
    options = parser.parse_args()
    if options.race == "answer":
        return answer(*options.threads)
    peers = dict(peer.split("=", 1) for peer in options.peer)
    (four if options.race == "four" else kalah)(options, peers)


if __name__ == "__main__":
    main()
