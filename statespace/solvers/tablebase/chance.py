"""Fill the tablebase of a game or puzzle of chance. `expected_values` describes its columns."""

from functools import partial
from math import inf

import numpy as np

from statespace.core.arrays import AnyArray, IntArray
from statespace.core.promises import goal_may_be_hidden
from statespace.core.protocols import S
from statespace.core.results import Tabulation, Tally
from statespace.core.values import TOLERANCE
from statespace.engines.support.graph import size
from statespace.engines.support.intervals import FLOOR
from statespace.engines.value_iteration import ValueIteration, ValueIterationBase
from statespace.solvers.plan.chance import rules_with_odds
from statespace.solvers.plan.rows import Question, Task
from statespace.solvers.tablebase.checkpoints import Checkpoint
from statespace.solvers.tablebase.plan import (
    Builder,
    Built,
    Columns,
    digest_table,
    packed_table,
    tables,
)


def chance_tables(checkpoint: Checkpoint) -> Question[Builder]:
    return tables(checkpoint, ValueIteration.name, _plain, _native)


def chance_census(built: Built, two_players: bool) -> partial[Tabulation]:
    """A state counts as won if the mover can expect to come out ahead. None has a distance."""
    values = built.values
    won = int(np.sum(values > (TOLERANCE if two_players else FLOOR)))
    lost = int(np.sum(values < -TOLERANCE)) if two_players else 0
    undecided, tallies = len(values) - won - lost, (Tally(None, won, lost),)
    return partial(Tabulation, states=len(values), undecided=undecided, tallies=tallies)


def _plain(task: Task) -> Built:
    engine = ValueIteration(task.model, task.budget, task.up_to_symmetry)
    columns = _columns(engine, task)
    return digest_table(engine.explorer, columns, *_summary(columns), task)


def _native(task: Task, checkpoint: Checkpoint) -> Built:
    from statespace.native.retrograde.hash_index import build_index
    from statespace.native.value_iteration import NativeValueIteration

    rules = rules_with_odds(task)
    engine = NativeValueIteration(task.model, rules, task.budget, task.up_to_symmetry)
    explorer, program = engine.explorer, engine.program
    with checkpoint.keeping(explorer.columns, program) as save_if_due:
        explorer.explore(save_if_due)
    columns = _columns(engine, task)
    index = build_index(explorer.keys, program.key_like, columns, task.budget)
    return packed_table(program, explorer.states, index, *_summary(columns))


def _columns(engine: ValueIterationBase[S], task: Task) -> Columns:
    """Solve the game, and lay out the result as the file has it."""
    is_hopeless = engine.expected_value(task.model.start).upper == -inf
    if task.up_to_symmetry and is_hopeless:
        raise goal_may_be_hidden()
    game = engine.iteration.game
    bounds, count = np.asarray(game.bounds, float), size(game.graph)
    links = np.append(np.asarray(game.graph.links, np.uint32), np.uint32(0))
    best = np.asarray(game.graph.starts)[:-1] + np.asarray(game.chosen)  # any, where play ends
    return {
        "lower": bounds[::2].copy(),
        "upper": -bounds[1::2],
        "decisive": np.asarray(game.decisive, np.uint8),
        "numbers": np.arange(count, dtype=np.uint32),
        "best": links[best] ^ np.uint32(1),
    }


def _summary(columns: Columns) -> tuple[AnyArray, IntArray]:
    """The values and the distances of a `Built`: finite ones, and none."""
    return np.maximum(columns["lower"], FLOOR), np.zeros_like(columns["decisive"])
