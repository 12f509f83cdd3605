"""`ss tablebase`: decide every position, and store the result."""

from pathlib import Path
from typing import Annotated

from cli.parsing.flags import Json, NoSymmetry
from cli.parsing.options import Flag
from cli.printing.output import counted, say, say_json, table
from cli.printing.terminal import remark, status_of
from cli.running.job import Job
from statespace import InputError, note
from statespace.core.files import is_stream
from statespace.core.messages.wording import cost_text
from statespace.core.results import Tabulation
from statespace.solvers.tablebase import build_tablebase

MOST_ROWS = 400


def run(
    job: Job,
    output: Annotated[Path | None, "The file to write.", Flag("FILE", "-o")] = None,
    no_symmetry: NoSymmetry = False,
    json: Json = False,
) -> int:
    if output is None:
        raise InputError("name the file to write, with -o FILE.")
    position = job.position()
    is_game = position.model.two_players
    result = build_tablebase(
        position.state, output, up_to_symmetry=not no_symmetry, engine=job.engine, budget=job.budget
    )
    if json:
        answer = _answer(result, is_game)
        say_json(dict.fromkeys(answer) if result.stopped else answer, result)
    elif not result.stopped:
        say(_text(result, is_game, "Cost" if position.model.cost else "Moves"))
        for sentence in job.game.assumption(result.assumes):
            say(sentence)
    status = status_of(result.stopped)
    if result.stopped:
        has_checkpoint = output.with_name(f"{output.name}.unfinished").exists()
        advice = " Run the same command again to go on from here." * has_checkpoint
        remark(f"No file was written.{advice}")
    elif not is_stream(output):
        note(f"Wrote {output}: {output.stat().st_size:,} bytes.")
    return status


def _answer(result: Tabulation, is_game: bool) -> dict[str, object]:
    answer: dict[str, object] = {"states": result.states, "symmetric": result.symmetric}
    if is_game:
        answer |= {"won": result.won, "drawn": result.undecided, "lost": result.lost}
        rows = [tally._asdict() for tally in result.tallies]
    else:
        answer |= {"unsolvable": result.undecided}
        rows = [{"distance": distance, "states": won} for distance, won, _ in result.tallies]
    farthest = list(map(str, result.farthest))
    return answer | {"longest": result.longest, "distances": rows, "farthest": farthest}


def _text(result: Tabulation, is_game: bool, measure: str) -> str:
    states = counted(result.states, "state") + " up to symmetry" * result.symmetric
    if is_game:
        counts = f"{result.won:,} won, {result.undecided:,} drawn and {result.lost:,} lost"
        if result.tallies and result.longest is None:  # a game of chance
            counts = f"{result.won:,} good, {result.undecided:,} even and {result.lost:,} bad"
        text, heads = [f"{states}: {counts}, for the player to move."], ["Moves", "Won", "Lost"]
    else:
        share = f"{result.won:,} of them" if result.undecided else "all of them"
        text, heads = [f"{states}. A goal can be reached from {share}."], [measure, "States"]
    if result.longest is None:
        return text[0]
    rows = [list(map(_figure, tally[: len(heads)])) for tally in result.tallies]
    if len(rows) > MOST_ROWS:
        rows[MOST_ROWS // 2 : -MOST_ROWS // 2] = [["..."] * len(heads)]
    longest = counted(int(result.longest), "move")
    if heads[0] == "Cost":
        longest = f"a cost of {_figure(result.longest)}"
    count = sum(result.tallies[-1][1:])
    some = f"{len(result.farthest)} of the {count:,}" if count > len(result.farthest) else "The"
    text += [table(rows, heads, ">" * len(heads)), f"{some} longest, with {longest} to go:"]
    positions = list(map(str, result.farthest))
    return "\n\n".join([*text, ("\n\n" if "\n" in positions[0] else "\n").join(positions)])


def _figure(number: float | None) -> str:
    return cost_text(number) if isinstance(number, float) else f"{number:,}"
