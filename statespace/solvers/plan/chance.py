"""The engines for games and puzzles with chance, and those that sample play."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, repeat
from typing import Any

from statespace.core.errors import NotCompiled
from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.protocols import S
from statespace.core.random_walk import random_walks, to_child
from statespace.core.rules import AnyRules
from statespace.engines.expectiminimax import Expectiminimax
from statespace.engines.monte_carlo import MonteCarlo, Sampler
from statespace.engines.support.expected_values import StochasticSolver, branches
from statespace.engines.value_iteration import ValueIteration
from statespace.solvers.plan.rows import (
    PLAIN_VISITS,
    EngineRow,
    Question,
    Stage,
    Task,
    plain_stage,
    promised_by_model,
    promised_by_rules,
)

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


EXPECTIMINIMAX = EngineRow[Engine](
    "expectiminimax", lambda task: Expectiminimax(task.model, task.budget)
)
ITERATION = EngineRow[Engine](
    "value-iteration", lambda task: ValueIteration(task.model, task.budget, task.up_to_symmetry)
)
NATIVE_ITERATION = EngineRow("native-value-iteration", _native_iteration, is_native=True)
MONTE_CARLO = EngineRow[Sampler[Any]](
    "mcts", lambda task: MonteCarlo(task.model, task.budget), assumes=promised_by_model("bounds")
)
NATIVE_MONTE_CARLO = EngineRow(
    "native-mcts", _native_monte_carlo, assumes=promised_by_rules("bounds"), is_native=True
)


def _has_float_odds(model: Model[S]) -> bool:
    """Judged by the first roll on a random walk. This only chooses between engines."""
    walks = random_walks(repeat(model.start), STEPS_TO_A_ROLL, partial(_children, model), to_child)
    rolls = (odds_of(model, state) for state in islice(walks, STEPS_TO_A_ROLL))
    return isinstance(next(filter(None, rolls), [None])[0], float)


def _children(model: Model[S], state: S) -> list[S]:
    return [way.child for way in branches(model, state)]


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
