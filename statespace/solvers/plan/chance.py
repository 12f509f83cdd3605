"""The engines for games and puzzles with chance, and those that sample play."""

from collections.abc import Iterator
from random import Random
from typing import Any

from statespace.core.errors import NotCompiled
from statespace.core.model import Model
from statespace.core.rules import AnyRules
from statespace.engines.expectiminimax import Expectiminimax
from statespace.engines.monte_carlo import MonteCarlo, Sampler
from statespace.engines.support.expected_values import StochasticSolver, branches
from statespace.engines.value_iteration import ValueIteration
from statespace.solvers.plan.rows import PLAIN_VISITS, Question, Row, Stage, Task, plain_stage

Engine = StochasticSolver[Any]

STEPS_TO_A_ROLL = 200
PLAIN_SAMPLES = PLAIN_VISITS // 4  # never a time, or a seed would not fix the result


def rules_with_odds(task: Task) -> AnyRules:
    """Packed rules that leave the odds out would have a player choose what chance does."""
    rules = task.rules()
    if task.model.odds and not rules.odds:
        raise NotCompiled("odds, which only the State has")
    return rules


def _native_iteration(task: Task) -> Engine:
    from statespace.native.value_iteration import NativeValueIteration

    return NativeValueIteration(task.model, rules_with_odds(task), task.budget, task.up_to_symmetry)


def _native_monte_carlo(task: Task) -> Sampler[Any]:
    from statespace.native.monte_carlo import NativeMonteCarlo

    return NativeMonteCarlo(task.model, rules_with_odds(task), task.budget)


EXPECTIMINIMAX = Row[Engine]("expectiminimax", lambda task: Expectiminimax(task.model, task.budget))
ITERATION = Row[Engine](
    "value-iteration", lambda task: ValueIteration(task.model, task.budget, task.up_to_symmetry)
)
NATIVE_ITERATION = Row("native-value-iteration", _native_iteration)
MONTE_CARLO = Row[Sampler[Any]]("mcts", lambda task: MonteCarlo(task.model, task.budget))
NATIVE_MONTE_CARLO = Row("native-mcts", _native_monte_carlo)


def _has_float_odds(model: Model[Any]) -> bool:
    """Judged by the first roll on a random walk."""
    state, random = model.start, Random(0)
    for _ in range(STEPS_TO_A_ROLL):
        if (ways := branches(model, state)) and ways[0].odds:
            return isinstance(ways[0].odds, float)
        state = random.choice(ways).child if ways else model.start
    return False


def _order(task: Task) -> Iterator[Stage[Engine]]:
    """Compiled code has only floats, so a game with exact odds stays in Python."""
    yield (
        plain_stage(EXPECTIMINIMAX, task) if _has_float_odds(task.model) else Stage(EXPECTIMINIMAX)
    )
    yield Stage(NATIVE_ITERATION)


EXPECTATIONS = Question(
    lambda _: [EXPECTIMINIMAX, ITERATION, NATIVE_ITERATION],
    _order,
    lambda _: [Stage(NATIVE_ITERATION)],
    lambda _: EXPECTIMINIMAX,
    "a search with odds",
)
"""What can the mover expect?"""

CYCLIC_EXPECTATIONS = Question(
    lambda _: [ITERATION, NATIVE_ITERATION],
    lambda task: [plain_stage(ITERATION, task), Stage(NATIVE_ITERATION)],
    lambda _: [Stage(NATIVE_ITERATION)],
    lambda _: ITERATION,
)
"""The same, once a state is known to return."""

SAMPLES = Question(
    lambda _: [MONTE_CARLO, NATIVE_MONTE_CARLO],
    lambda _: [Stage(MONTE_CARLO, PLAIN_SAMPLES), Stage(NATIVE_MONTE_CARLO)],
    lambda _: [Stage(NATIVE_MONTE_CARLO)],
    lambda _: MONTE_CARLO,
)
"""Which move does best in random play?"""

SAMPLERS = {"mcts": "auto", "native-mcts": "native-mcts"}  # `mcts` is compiled if it can be
