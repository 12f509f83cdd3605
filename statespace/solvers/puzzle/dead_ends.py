"""The states of a puzzle from which no goal can be reached: work back from the goals."""

from collections.abc import Callable

from statespace.core.arrays import WordArray
from statespace.core.rules import AnyRules
from statespace.engines.dijkstra import costs_to_goals
from statespace.engines.support.explorer import GraphExplorer
from statespace.engines.support.tablebase_entries import NO_ROUTE
from statespace.solvers.plan.rows import (
    EngineRow,
    Task,
    plain_then_native,
    promised_by_rules,
)
from statespace.solvers.plan.runner import Runner
from statespace.solvers.state_filter import StateFilter

Engine = Callable[[Task], StateFilter]


def _in_python(task: Task) -> StateFilter:
    explorer = GraphExplorer(task.model, task.budget)
    graph = explorer.explore(task.model.start)
    fates = costs_to_goals(graph._replace(points=[1] * len(graph.links)), task.budget)
    dead = {key for key, number in explorer.numbers.items() if fates[number] == NO_ROUTE}
    key_of, states = explorer.key, explorer.states

    def keys(rules: AnyRules) -> WordArray | None:
        import numpy as np

        assert rules.pack
        words = [rules.pack(state) for state in states if key_of(state) in dead]
        return np.array(words, np.int64).ravel()

    return StateFilter(lambda state: key_of(state) in dead, keys)


def _compiled(task: Task) -> StateFilter:
    from statespace.compiler.program import Program
    from statespace.native.retrograde import RetrogradeAnalysis

    own = task.rules()
    states, costs, _, index = RetrogradeAnalysis(Program(own, task.budget)).finish()
    dead = states.reshape(len(costs), -1)[costs < 0].ravel()

    def is_dead(state: object) -> bool:
        assert own.pack
        row = index.find(own.pack(state))
        assert row is not None
        return index.cell("values", row) < 0

    return StateFilter(is_dead, lambda rules: dead if _packs_alike(rules, own) else None)


def _packs_alike(one: AnyRules, other: AnyRules) -> bool:
    return one.start == other.start and one.origin.layout == other.origin.layout


PLAIN = EngineRow[Engine]("retrograde", lambda _: _in_python)
NATIVE = EngineRow[Engine](
    "native-retrograde", lambda _: _compiled, assumes=promised_by_rules(), is_native=True
)
DEAD_ENDS = plain_then_native(PLAIN, NATIVE)


def find_dead_ends(task: Task, engine: str) -> tuple[StateFilter, set[str]]:
    """A filter for the reachable states, and the promises on which it rests.

    `engine` is the one asked for to count the layers. This is plain or compiled as that is.
    """
    runner = Runner[Engine](engine)
    found = runner.run(task, DEAD_ENDS.stages_like(task, engine), lambda find: find(task))
    return found, DEAD_ENDS.assumes(task, runner.name)
