"""`ss check`: look for faults in a game's rules."""

from typing import Annotated

import statespace
from cli.job import Job
from cli.options import Flag
from cli.output import Json, say, say_json
from cli.terminal import FAULT_FOUND, status_of
from cli.wording import counted
from statespace.checking import MAX_STATES

UNUSED = ["engine"]


def run(
    job: Job,
    max_states: Annotated[int, "Look at about this many states.", Flag(least=1)] = MAX_STATES,
    json: Json = False,
) -> int:
    job.refuse_engine("check")
    report = statespace.check(job.position().state, budget=job.budget, max_states=max_states)
    if json:
        faults = [
            {"kind": kind, "message": message, "moves": list(map(str, moves))}
            for kind, message, moves in report.faults
        ]
        say_json({"faults": faults, "states": report.states, "complete": report.complete}, report)
    elif report.faults:
        say("\n".join([f"{counted(len(report.faults), 'fault')}:", *map(str, report.faults)]))
    elif report.complete:
        say(f"No faults in all {counted(report.states, 'state')}.")
    else:
        say(f"No faults in {counted(report.states, 'state')}, which is not all of them.")
    return FAULT_FOUND if report.faults else status_of(report.stopped)
