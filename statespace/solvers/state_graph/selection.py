"""Choose the states and moves that belong in a graph, and judge them."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from attrs import evolve, frozen

from statespace.core.errors import InputError
from statespace.core.identity import identity
from statespace.core.notes import note
from statespace.core.protocols import Move, S
from statespace.core.results import Route, Solution
from statespace.core.trace import Visit
from statespace.engines.support.exact_values import verify_symmetry
from statespace.solvers.game import GameSolver
from statespace.solvers.plan.rows import Task
from statespace.solvers.promises import Promises
from statespace.solvers.puzzle import PuzzleSolver
from statespace.solvers.state_graph.proof import Proof
from statespace.solvers.state_graph.records import Exploration, Part
from statespace.solvers.state_graph.routes import with_routes, with_true_costs
from statespace.solvers.state_graph.subgraph import Subgraph
from statespace.solvers.state_graph.values import with_values
from statespace.solvers.tablebase import Stored


@frozen
class GraphOptions:
    """The arguments of `state_graph` that say what to explore."""

    engine: str
    max_states: int
    prune: bool
    components: bool
    only: Part | None
    trace: bool
    tablebase: Stored


def explore(task: Task, options: GraphOptions) -> Exploration[Any]:
    """Raises `Stopped` at a limit, since half a drawing would mislead."""
    if refusal := _refusal(task, options):
        raise InputError(refusal)
    # A line and a search pass through the states themselves, and not through their mirror images.
    if options.trace or options.only == "line":
        task = evolve(task, up_to_symmetry=False)
    promises = Promises(task)
    with task.budget.question():
        return promises.keeping(lambda _: _explore(promises, options))


def _explore(promises: Promises, options: GraphOptions) -> Exploration[Any]:
    task = promises.task
    model, budget, start = task.model, task.budget, task.model.start
    merged = task.up_to_symmetry and model.canonical is not None
    assumes = {"canonical"} if merged else set()
    is_sound = merged and promises.confirm(lambda unaided: verify_symmetry(model, unaided.budget))
    if is_sound and not options.components:  # which lie beyond what was solved
        assumes.clear()
    kind = GameSolver if model.two_players else PuzzleSolver
    solver: GameSolver[Any] | PuzzleSolver[Any] | None = None
    if model.two_players or model.odds or options.tablebase or options.only:
        engine = "auto" if options.trace else options.engine
        solver = kind(start, engine=engine, budget=budget, tablebase=options.tablebase)

    visits: tuple[Visit[Any], ...] = ()
    follows = None
    if options.trace:
        tracer = kind(start, engine=options.engine, budget=budget, trace=True)
        visits, follows = _searched(tracer.solve(start))
        assumes.update(tracer.assumes)
    elif solver and options.only == "line":
        follows = _along(start, _moves_of(solver.solve(start)))
    elif isinstance(solver, GameSolver) and options.only:
        follows = Proof(task, solver, options.max_states, options.prune).holds
    subgraph = Subgraph[Any](task, options.max_states, options.prune, follows)
    others = model.everything(start) if options.components and model.everything else ()
    subgraph.explore(chain([start], others))

    graph = Exploration(
        tuple(subgraph.nodes),
        tuple(subgraph.arrows()),
        line=(),
        two_players=model.two_players,
        merged=merged,
        only=options.only,
        trace=_placed(visits, [node.state for node in subgraph.nodes]),
        model=model,
    )
    if isinstance(solver, GameSolver):
        graph = with_values(graph, solver, budget)
    elif solver and not options.only:
        graph = with_true_costs(graph, solver)
    else:
        graph = with_routes(graph, subgraph.explorer.graph, budget)
    assumes.update(graph.assumes, solver.assumes if solver else ())
    return evolve(graph, line=_best_line(graph), assumes=tuple(sorted(assumes)))


def _refusal(task: Task, options: GraphOptions) -> str | None:
    model, only = task.model, options.only
    if only not in (None, "line", "proof"):
        return f"`only` takes line or proof, not {only!r}."
    if bool(only) + options.trace + options.components > 1:
        return "choose one of `only`, `trace` and `components`."
    if only == "proof" and not model.two_players:
        return "a proof is for games with two players; in a puzzle, draw only the line."
    if model.odds and (only or options.trace or options.prune):
        return "with chance, every outcome counts, so `only`, `trace` and `prune` do not apply."
    if options.trace and (options.prune or task.max_depth is not None):
        return "a search is drawn whole, so `trace` goes with neither `prune` nor `max_depth`."
    if options.engine != "auto" and not (model.two_players or model.odds or only or options.trace):
        return "a puzzle's drawing has no choice of engine, unless it shows a search or a line."
    if options.components and not model.everything:
        return "this game cannot list the states that are out of reach."
    if options.components and task.max_depth is not None:
        return "components are drawn whole, so they cannot be cut off at a depth."
    if options.prune and not model.obvious:
        return "this game knows no states whose value is obvious."
    return None


def _searched(
    answer: Solution | Route[S],
) -> tuple[tuple[Visit[S], ...], Callable[[S, Move], bool]]:
    """The steps of a search, and which moves belong in its graph: those of the states searched."""
    if answer.stopped:
        raise answer.stopped
    if not answer.trace:
        reason = f": {answer.reason}" if isinstance(answer, Route) and answer.reason else ""
        raise InputError(f"there is no search to draw, since the answer needs none{reason}.")
    states = [visit.state for visit in answer.trace]
    if isinstance(answer, Route) and answer.states:
        # Both end with the goal. Two searches may meet in a state that neither expands.
        states[-1:] = answer.states[:-1]
    searched = set(map(identity, states))
    return answer.trace, lambda state, move: identity(state) in searched


def _placed(visits: tuple[Visit[S], ...], states: list[S]) -> tuple[tuple[int, Visit[S]], ...]:
    """A search from the goal may come to states that no move in the graph leads to."""
    numbers = {identity(state): number for number, state in enumerate(states)}
    found = ((numbers.get(identity(visit.state)), visit) for visit in visits)
    placed = tuple((number, visit) for number, visit in found if number is not None)
    if missing := len(visits) - len(placed):
        note(f"The drawing leaves out {missing:,} of the steps, which it cannot join to the start.")
    return placed


def _moves_of(answer: Solution | Route[S]) -> Iterable[Move]:
    if answer.stopped:
        raise answer.stopped
    if isinstance(answer, Solution):
        return [step.move for step in answer.line or ()]
    if answer.moves is None:
        raise InputError(f"there is no route to draw: {answer.reason}.")
    return answer.moves


def _along(state: S, moves: Iterable[Move]) -> Callable[[S, Move], bool]:
    chosen = set()
    for move in moves:
        chosen.add(identity((state, move)))
        state = state.apply(move)
    return lambda state, move: identity((state, move)) in chosen


def _best_line(graph: Exploration[S]) -> tuple[int, ...]:
    """Each state's first best move. In a puzzle, free moves must not make the route longer."""
    left = [node.distance or 0 for node in graph.nodes]
    counts = not (graph.two_players or graph.model.odds)
    following = {
        arrow.source: arrow.target
        for arrow in reversed(graph.arrows)
        if arrow.best and (not counts or left[arrow.target] < left[arrow.source])
    }
    line = [0]
    while (number := following.get(line[-1], 0)) not in line:
        line.append(number)
    return tuple(line)
