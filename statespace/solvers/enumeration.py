"""Count or list every reachable state, or those that pass some tests."""

from collections.abc import Callable
from os import PathLike

from attrs import evolve

from statespace.core.arguments import checking_arguments
from statespace.core.budget import Budget
from statespace.core.equality.reliance import Reliance
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.protocols import S
from statespace.core.results import Enumeration
from statespace.core.rules import AnyRules
from statespace.solvers.conditions.condition import Condition
from statespace.solvers.conditions.puzzle import ConditionPuzzle
from statespace.solvers.layer_count import LayerCount, Visitor
from statespace.solvers.plan.layers import CLUSTER, DISK, LAYERS, SORTED
from statespace.solvers.plan.rows import Task
from statespace.solvers.promises.equality import VisitOnce
from statespace.solvers.puzzle.dead_ends import find_dead_ends
from statespace.solvers.retracing import retracing
from statespace.solvers.state_filter import StateFilter
from statespace.solvers.tablebase import Stored, opened
from statespace.solvers.tablebase.selecting import Wanted


@checking_arguments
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
    where: Condition | None = None,
    dead_ends: bool = False,
    tablebase: Stored = None,
    value: Wanted = None,
    distance: Wanted = None,
) -> Enumeration:
    """Count the states at each distance from `start`.

    `visit` is called with the distance and the state, once for each state, nearest first. A
    search that is known to be endless, and has no limit of depth or time, raises `Stopped`.

    `workdir` keeps the layers in that folder, and resumes from what is there. `cluster` is the
    address of a Dask scheduler, or "local". Both need rules that compile.

    The other keywords pick states: those for which the function `where` is true, the `dead_ends`
    that reach no goal, and those with this `value` and `distance` in a `tablebase`. The result's
    `matches` counts the states that pass all of them, and only those are visited.

    >>> from games import sliding
    >>> enumerate_states(sliding.start(grid="2x2")).layers
    (1, 2, 2, 2, 2, 2, 1)
    >>> enumerate_states(sliding.start(grid="2x2"), where=lambda s: s.labels[0] == 0).matches
    3
    """
    model, budget = Model.of(start), budget or Budget()
    is_picking = where is not None or dead_ends or tablebase is not None
    task = Task(
        model, budget, max_depth, up_to_symmetry, workdir, cluster, bool(visit or is_picking)
    )
    if tablebase is None and (value is not None or distance is not None):
        raise InputError("`value` and `distance` need a `tablebase`.")
    if is_picking:
        _check_picking(task, where is not None, dead_ends)
    engine = _engine_for(task, engine)
    reliance = Reliance()
    visit = once = visit and VisitOnce(visit, reliance)

    def attempt() -> Enumeration:
        count = LayerCount(task, engine, visit)
        count.refuse_if_endless()
        if not is_picking:
            return count.attempted()
        with budget.attempt():
            filters, assumes = [], set[str]()
            if table := opened(tablebase, model, "auto", budget)[0]:
                filters, assumes = [table.filter(model, value, distance)], {*table.assumes}
            if dead_ends:
                dead, promises = find_dead_ends(task, engine)
                filters, assumes = [dead, *filters], assumes | promises
            result = _picked(task, engine, visit, where, filters)
            return evolve(result, assumes=(*result.assumes, *assumes))
        return count.result()  # which has no layers, since it is not known which states pass

    with retracing(model.start), budget.question():
        result = reliance.answer(attempt, once.restart if once else lambda: None)
        if once:
            once.flush()
    return evolve(result, assumes=(*result.assumes, *reliance.assumes))


def _picked(
    task: Task,
    engine: str,
    visit: Visitor | None,
    test: Condition | None,
    filters: list[StateFilter],
) -> Enumeration:
    if not test:
        return LayerCount(task, engine, visit, filters).attempted()
    puzzle = ConditionPuzzle(task.model, test, heeds_odds=False)  # so that `states` is the same
    own = puzzle.task(task.budget, max_depth=task.max_depth)
    LAYERS.check(own, engine)
    filters = [StateFilter(own.model.is_goal), *map(_of_tested, filters)]
    visit_own = visit and (lambda depth, tested: visit(depth, tested.state))
    result = LayerCount(own, engine, visit_own, filters).attempted()
    farthest = tuple(tested.state for tested in result.farthest)
    return evolve(result, farthest=farthest, assumes=(*result.assumes, *puzzle.assumes(own)))


def _of_tested(of_game: StateFilter) -> StateFilter:
    return StateFilter(lambda tested: of_game.holds(tested.state))


def _check_picking(task: Task, has_condition: bool, dead_ends: bool) -> None:
    model = task.model
    if task.workdir is not None or task.cluster is not None:
        raise InputError("states can be picked only in memory, without `workdir` or `cluster`.")
    if task.up_to_symmetry and (has_condition or dead_ends):
        option = "`where`" if has_condition else "`dead_ends`"
        cause = "it may hold for a state, and not for its mirror image"
        raise InputError(f"{option} does not go with `up_to_symmetry`: {cause}.")
    if dead_ends and (model.two_players or model.odds or not model.solved):
        raise InputError("`dead_ends` is for puzzles that have solved(), and no chance.")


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
