"""`ss check`: look for faults in a game's rules."""

from typing import Annotated

from attrs import evolve

import statespace
from cli.parsing.flags import Json
from cli.parsing.options import Flag
from cli.printing.output import counted, say, say_json
from cli.printing.terminal import FAULT_FOUND, status_of
from cli.running.job import Job
from statespace.checking import MAX_STATES
from statespace.core.results import Compilation

UNUSED = ["engine"]


def run(
    job: Job,
    max_states: Annotated[int, "Look at about this many states.", Flag(least=1)] = MAX_STATES,
    no_compile: Annotated[bool, "Do not compile and time the class."] = False,
    ir: Annotated[bool, "Show the compiled rules, in the compiler's IR."] = False,
    json: Json = False,
) -> int:
    job.refuse_engine("check")
    report = statespace.check(
        job.position().state, budget=job.budget, max_states=max_states, compile=not no_compile
    )
    if report.compilation and not ir:
        report = evolve(report, compilation=report.compilation._replace(ir=None))
    if json:
        faults = [
            {"kind": kind, "message": message, "moves": list(map(str, moves))}
            for kind, message, moves in report.faults
        ]
        answer = {"faults": faults, "states": report.states, "complete": report.complete}
        compilation = report.compilation and report.compilation._asdict()
        say_json(answer | {"unchecked": report.unchecked, "compilation": compilation}, report)
    elif report.faults:
        say("\n".join([f"{counted(len(report.faults), 'fault')}:", *map(str, report.faults)]))
    elif report.complete:
        say(f"No faults in all {counted(report.states, 'state')}.")
    else:
        say(f"No faults in {counted(report.states, 'state')}, which is not all of them.")
    for phrase in () if json else report.unchecked:
        say(f"Not checked: {phrase}.")
    if report.compilation and not json:
        say(
            "\n\n".join(
                filter(None, [_compilation_text(report.compilation), report.compilation.ir])
            )
        )
    return FAULT_FOUND if report.faults else status_of(report.stopped)


def _compilation_text(compilation: Compilation) -> str:
    words, rate, speedup, obstacle, _ = compilation
    if not (words and rate and speedup):
        return f"The class does not compile, in {obstacle}. Searches stay in Python."
    return (
        f"The class compiles, to {counted(words, 'word')} a state. On one core it expands "
        f"{float(f'{rate:.2g}'):,.0f} states a second, {speedup:.0f} times as fast as Python."
    )
