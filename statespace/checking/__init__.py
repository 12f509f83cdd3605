"""Find faults in a game's rules.

`survey` walks through the game and watches each state behave; `promises` holds the optional
abilities against what the walk found; `packing` holds the packed rules against the State.
"""

from typing import Any

from statespace.checking.chance import odds_faults
from statespace.checking.compiling import compilation_of
from statespace.checking.packing import packing_faults
from statespace.checking.promises import promise_faults
from statespace.checking.survey import Broken, Survey
from statespace.core.budget import Budget
from statespace.core.model import state_in
from statespace.core.results import Fault, Report

MAX_STATES = 10_000


def check(
    start: Any, *, budget: Budget | None = None, max_states: int = MAX_STATES, compile: bool = False
) -> Report:
    """Look for faults in up to `max_states` states. In a test: `assert not check(start).faults`.

    It reports one fault of each kind, with the shortest sequence of moves that it found to show it.
    With `compile`, it also compiles and times an ordinary class that has no faults.

    >>> from games import sliding
    >>> check(sliding.start(grid="2x2")).faults
    ()
    """
    budget = budget or Budget()
    survey = Survey(state_in(start), budget)
    faults: dict[str, Fault] = {}
    compilation = None
    with budget.question(), budget.attempt():
        try:
            survey.explore(max_states)
            faults = {fault.kind: fault for fault in odds_faults(survey)}
            for inspection in () if faults else (packing_faults, promise_faults):
                for fault in inspection(survey):
                    faults.setdefault(fault.kind, fault)
            if compile and not (faults or survey.model.packed):
                compilation = compilation_of(survey)
        except Broken as broken:  # nothing else can be trusted after this
            faults[broken.fault.kind] = broken.fault
    return Report(
        faults=tuple(faults.values()),
        states=len(survey.states),
        complete=survey.complete and not budget.stopped,
        compilation=compilation,
        **budget.effort("check"),
    )
