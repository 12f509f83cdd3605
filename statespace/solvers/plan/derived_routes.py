"""The engines for puzzles that work on derived operators, and when `auto` gives them a turn."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING, Any, NoReturn
from weakref import WeakKeyDictionary

from statespace.core.errors import Declined
from statespace.core.rules import NO_LIMIT
from statespace.engines.support.routes import RouteSearch
from statespace.solvers.plan.rows import EngineRow, Stage, Task
from statespace.solvers.plan.translation import load_numba

if TYPE_CHECKING:
    from statespace.compiler.analysis.factored import FactoredPuzzle
    from statespace.native.factored.tokens import Tokens

Search = RouteSearch[Any]
Engine = Callable[[Task, float], Search]

FEW_STATES = 5_000_000  # the other engines get through these in moments
# For the usual engine, to solve a puzzle that is small after all, or to set a bound to beat.
BLIND_TRIAL, GUIDED_TRIAL = 1_000_000, 200_000
TREE_VISITS_FOR_ONE = 200  # of the derived IDA*, in the time of one visit of A*
VISITS_FOR_A_STATE = 8  # after so many, the start is likely to be unsolvable
MOST_STEPS = 1 << 24  # operators times facts
MOST_FACTS = (1 << 16) - 1

# How the trial has ended, for the rest of a batch. Each solver has a puzzle object of its own.
_tables_win: "WeakKeyDictionary[FactoredPuzzle, bool]" = WeakKeyDictionary()


def _has_no_operators(task: Task) -> str | None:
    if not (puzzle := task.factored()):
        return "needs rules that yield operators; `check` says why these do not"
    facts = sum(puzzle.sizes)
    is_usable = 0 < facts <= MOST_FACTS and 0 < facts * len(puzzle.operators) <= MOST_STEPS
    return None if is_usable else "cannot hold the operators of these rules"


def _is_unfit_for_idastar(task: Task) -> str | None:
    from statespace.native.factored.kernel import MOST_OPERATORS

    if len(costs := _tokens_of(task).costs) > MOST_OPERATORS:
        return f"takes up to {MOST_OPERATORS} operators; use native-derived-astar"
    return None if costs.all() else "takes no free moves; use native-derived-astar"


def _puzzle_of(task: Task) -> "FactoredPuzzle":
    puzzle = task.factored()
    assert puzzle
    return puzzle


def _tokens_of(task: Task) -> "Tokens":
    load_numba(task.budget)
    return _tokens_in(_puzzle_of(task))


@lru_cache(maxsize=1)
def _tokens_in(puzzle: "FactoredPuzzle") -> "Tokens":
    from statespace.native.factored.tokens import Tokens

    return Tokens(puzzle)


@lru_cache(maxsize=1)
def _is_like_a_tree(tokens: "Tokens") -> bool:
    """Whether IDA* would repeat little work. One-way moves hide transpositions until late."""
    from statespace.native.factored.building import DEAREST
    from statespace.native.factored.pruning import has_many_transpositions

    goes_back = tokens.is_reversible or not tokens.has_preconditions
    return goes_back and tokens.costs.max() <= DEAREST and not has_many_transpositions(tokens)


def _racing(search: Search, task: Task, lower: float, visits: float) -> Search:
    """Give up if so many visits prove less than the puzzle's own estimate has done."""
    model, last_visit, proved = task.model, task.budget.visited + visits, 0.0
    lower = max(lower, model.least_cost(model.start)) if model.estimate else 0
    while proved >= lower or task.budget.visited < last_visit:
        try:
            proved = max(proved, next(search))
        except StopIteration as end:
            _tables_win[_puzzle_of(task)] = True
            path: list[Any] | None = end.value
            return path
        yield proved
    _decline(task)


def _decline(task: Task) -> NoReturn:
    _tables_win[_puzzle_of(task)] = False
    raise Declined


def _idastar(task: Task) -> Engine:
    from statespace.native.factored.idastar import TokenIdaStar

    engine, visits = TokenIdaStar(_tokens_of(task), task.budget), TREE_VISITS_FOR_ONE * GUIDED_TRIAL

    def search(task: Task, lower: float) -> Search:
        route = engine.route(task.model.start)
        return route if task.translation.is_required else _racing(route, task, lower, visits)

    return search


def _astar(task: Task) -> Engine:
    from statespace.native.factored.astar import TokenAStar

    engine = TokenAStar(_tokens_of(task), task.budget)

    def search(task: Task, lower: float) -> Search:
        route = engine.route(start := task.model.start)
        if task.translation.is_required:
            return route
        # A search without an estimate is much quicker for each state, so weak tables do not repay.
        is_undecided = not (task.model.estimate or _puzzle_of(task) in _tables_win)
        if is_undecided and engine.estimate(start, BLIND_TRIAL) <= lower:
            _decline(task)
        return _racing(route, task, lower, 2 * GUIDED_TRIAL)

    return search


def _assumes(task: Task) -> tuple[str, ...]:
    return puzzle.assumes if (puzzle := task.factored()) else ()


DERIVED_IDASTAR = EngineRow(
    "native-derived-idastar",
    _idastar,
    (_has_no_operators, _is_unfit_for_idastar),
    assumes=_assumes,
    is_native=True,
    built_from=_puzzle_of,
)
DERIVED_ASTAR = EngineRow(
    "native-derived-astar",
    _astar,
    (_has_no_operators,),
    assumes=_assumes,
    is_native=True,
    built_from=_puzzle_of,
)


def derived_stages(
    task: Task, usual: EngineRow[Engine], from_both_ends: EngineRow[Engine]
) -> Iterator[Stage[Engine]]:
    """The stages that come before the `usual` engine gets all the time that it wants."""
    model = task.model
    if DERIVED_ASTAR.refusal(task) or (tokens := _tokens_of(task)).most_states <= FEW_STATES:
        return
    is_tree = not DERIVED_IDASTAR.refusal(task) and _is_like_a_tree(tokens)
    if not (is_tree or tokens.is_reversible or model.cost or model.estimate):
        return
    puzzle = _puzzle_of(task)
    is_race = bool(model.estimate) or not is_tree
    # Preconditions may leave few states. A race needs a whole trial from the same start.
    if puzzle not in _tables_win and (is_race or tokens.has_preconditions):
        visits = GUIDED_TRIAL if model.estimate else BLIND_TRIAL
        yield Stage(usual, visits, "trial", visits * is_race, next_needs_less_memory=True)
    if _tables_win.get(puzzle, True):
        most = float(min(VISITS_FOR_A_STATE * tokens.most_states, NO_LIMIT)) if is_tree else inf
        row = DERIVED_IDASTAR if is_tree else DERIVED_ASTAR
        yield Stage(row, most, puzzle, most, next_needs_less_memory=True)
    if tokens.is_reversible and not model.estimate and usual.name != from_both_ends.name:
        yield Stage(from_both_ends, next_needs_less_memory=True)
