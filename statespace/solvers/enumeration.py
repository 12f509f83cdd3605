"""Count or list every reachable state."""

from collections.abc import Callable
from contextlib import closing
from itertools import islice
from os import PathLike

from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.model import Model
from statespace.core.notes import note, number_text
from statespace.core.protocols import S
from statespace.core.results import Enumeration
from statespace.core.rules import AnyRules
from statespace.solvers.plan.layers import CLUSTER, DISK, LAYERS, SORTED, Engine
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner

MOST_LISTED, MOST_COUNTED = 10**10, 10**12  # past these, a search would take many days
MOST_FARTHEST = 20


def enumerate_states(
    start: S | AnyRules,
    *,
    engine: str = "auto",
    budget: Budget | None = None,
    max_depth: int | None = None,
    up_to_symmetry: bool = False,
    visit: Callable[[int, S], object] | None = None,
    workdir: str | PathLike[str] | None = None,
    cluster: str | None = None,
) -> Enumeration:
    """Count the states at each distance from `start`.

    `visit` is called with the distance and the state, once for each state, nearest first. A
    search that is known to be endless, and has no limit of depth or time, raises `Stopped`.

    `workdir` keeps the layers in that folder, and resumes from what is there. `cluster` is the
    address of a Dask scheduler, or "local". Both need rules that compile.

    >>> from games import sliding
    >>> enumerate_states(sliding.start(grid="2x2")).layers
    (1, 2, 2, 2, 2, 2, 1)
    """
    model, budget = Model.of(start), budget or Budget()
    task = Task(model, budget, max_depth, up_to_symmetry, workdir, cluster)
    engine = _engine_for(task, engine)
    expected = None if up_to_symmetry or max_depth is not None else model.size
    if budget.seconds is None and (expected or 0) > (MOST_LISTED if visit else MOST_COUNTED):
        cause = f"going through {number_text(expected or 0)} states would never end"
        raise Stopped("size", f"{cause}; see the nearest with `max_depth`")

    sizes: list[int] = []

    def follow(found: Engine) -> tuple[S, ...] | None:
        """Return some of the last layer. An engine that takes over starts again from the first."""
        if found.resumed_from:
            unlisted = " Earlier states are not listed again." if visit else ""
            note(f"Resuming from depth {found.resumed_from - 1}.{unlisted}")
        total = sum(sizes)
        with closing(found):
            for depth, layer in enumerate(found.layers()):
                if depth == len(sizes):
                    with budget.untried():
                        for state in layer if visit else ():
                            budget.tick(0)
                            visit(depth, state)  # type: ignore[misc]
                    sizes.append(len(layer))
                    total += len(layer)
                    budget.report(f"Depth {depth}, {total:,} states", expected and total / expected)
                if depth == max_depth:
                    return None
            return tuple(sorted(islice(layer, MOST_FARTHEST), key=str))

    runner, farthest = Runner[Engine](engine), None
    with budget.question(), budget.attempt():
        farthest = runner.run(task, LAYERS.stages(task, engine), follow)
    assumes = LAYERS.assumes(task, runner.name) if runner.engine else set()
    assumes |= {"canonical"} if up_to_symmetry else set()
    return Enumeration(
        layers=tuple(sizes),
        complete=farthest is not None,
        farthest=farthest or (),
        resumed_from=runner.engine.resumed_from if runner.engine else None,
        assumes=assumes,
        **budget.effort(runner.name),
    )


def _engine_for(task: Task, engine: str) -> str:
    """A folder or a cluster settles which compiled engine it is."""
    if task.up_to_symmetry and not task.model.canonical:
        raise InputError("this game does not say which states are the same up to symmetry.")
    if task.workdir is not None and task.cluster is not None:
        raise InputError("a search runs either on disk or on a cluster, not both.")
    if task.workdir == "":
        raise InputError("the folder for the layers has no name.")
    if engine in ("auto", "native", SORTED.name) and (task.workdir or task.cluster is not None):
        engine = DISK.name if task.workdir else CLUSTER.name
    LAYERS.check(task, engine)
    return engine
