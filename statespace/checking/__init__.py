"""Find faults in a game's rules.

`inspection` walks through the game and watches each state behave; `promises` checks the optional
abilities against what the walk found; `packing` checks the packed rules against the State.
`invariant` checks a condition of the user's own on every state.
`symmetry` suggests a `canonical`.
"""

from itertools import chain
from math import inf

from statespace.checking.compiling import compilation_of
from statespace.checking.deriving import derivation_of
from statespace.checking.inspection import FatalFault, Inspection
from statespace.checking.invariant import check_invariant
from statespace.checking.packing import packing_faults
from statespace.checking.promises import promise_faults
from statespace.checking.symmetry import suggest_canonical
from statespace.core.arguments import checking_arguments
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.results import Compilation, Fault, Report
from statespace.solvers.conditions.condition import Condition
from statespace.solvers.plan.translation import NoCompiler, load_numba
from statespace.solvers.promises.equality import auditing_equality

MAX_STATES = 10_000
SECONDS = 2.5  # for looking at them, unless another number of states is asked for


@checking_arguments
@auditing_equality
def check(
    start: object,
    *,
    budget: Budget | None = None,
    max_states: int | None = None,
    compile: bool = False,
    invariant: Condition | None = None,
    engine: str = "auto",
) -> Report:
    """Look for faults in up to `max_states` states. In a test: `assert not check(start).faults`.

    It reports one fault of each kind, with the shortest sequence of moves that it found to show it.
    By default it looks at 10,000 states, or in a slow class at fewer, for a few seconds.
    The report's `unchecked` names what it had to leave out.
    With `compile`, it also compiles and times an ordinary class that has no faults, and says what
    can be derived from a puzzle's rules.

    With an `invariant`, a function of a state, it checks instead that this is true of all reachable
    states, by a breadth-first `engine`. If it is not, the report has a `counterexample`.

    >>> from games import sliding
    >>> check(sliding.start(grid="2x2")).faults
    ()
    >>> check(sliding.start(grid="2x2"), invariant=lambda board: board.labels[3] != 0).faults
    (Fault(kind='invariant', message='the invariant is false', moves=(1, 3)),)
    """
    budget = budget or Budget()
    if invariant is not None:
        return check_invariant(start, invariant, engine, budget, max_states or inf)
    if engine != "auto":
        raise InputError("`engine` is for checking an `invariant`.")
    faults: dict[str, Fault] = {}
    inspection = compilation = derivation = canonical = None
    is_finished = False
    with budget.question(), budget.attempt():
        try:
            inspection = Inspection(start, budget)
            inspection.explore(max_states or MAX_STATES, inf if max_states else SECONDS)
            for fault in chain(packing_faults(inspection), promise_faults(inspection)):
                faults.setdefault(fault.kind, fault)
            is_finished = True
            canonical = None if faults else suggest_canonical(inspection)
            if compile and not (faults or inspection.model.packed):
                compilation = _compilation(inspection)
                derivation = derivation_of(inspection)
        except FatalFault as fatal:  # nothing else can be trusted after this
            faults[fatal.fault.kind] = fatal.fault
    unchecked = inspection.unchecked if inspection else []
    if not is_finished:
        unchecked.append("all that would have come after the check was cut short")
    return Report(
        faults=tuple(faults.values()),
        states=len(inspection.states) if inspection else 0,
        complete=bool(inspection and inspection.complete and not budget.stopped),
        unchecked=tuple(dict.fromkeys(unchecked)),
        compilation=compilation,
        derivation=derivation,
        canonical=canonical,
        **budget.effort("check"),
    )


def _compilation(inspection: Inspection) -> Compilation | None:
    """Where there is no compiler, the class is not to blame."""
    try:
        load_numba(inspection.budget)
    except NoCompiler as problem:
        inspection.unchecked.append(f"whether the class compiles, since {problem}")
        return None
    return compilation_of(inspection)
