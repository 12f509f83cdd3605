"""Fill the tablebase of a game or puzzle of chance. `prospects` describes its columns."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from statespace.core.results import Tabulation, Tally
from statespace.core.values import TOLERANCE
from statespace.engines.interval_iteration import FLOOR
from statespace.engines.value_iteration import Iteration, ValueIteration
from statespace.solvers.plan.chance import rules_with_odds
from statespace.solvers.plan.rows import Question, Task
from statespace.solvers.tablebase.checkpoints import Checkpoint
from statespace.solvers.tablebase.plan import Builder, Built, digest_shelf, packed_table, tables


def chance_tables(draft: Checkpoint) -> Question[Builder]:
    return tables(draft, ValueIteration.name, _plain, _native)


def chance_census(built: Built, two_players: bool) -> partial[Tabulation]:
    """A state counts as won if the mover can expect to come out ahead. None has a distance."""
    values = built.values
    won = int(np.sum(values > (TOLERANCE if two_players else FLOOR)))
    lost = int(np.sum(values < -TOLERANCE)) if two_players else 0
    undecided, tallies = len(values) - won - lost, (Tally(None, won, lost),)
    return partial(Tabulation, states=len(values), undecided=undecided, tallies=tallies)


def _plain(task: Task) -> Built:
    engine = ValueIteration(task.model, task.budget, task.up_to_symmetry)
    engine.solved_number(task.model.start)
    columns = _columns(engine)
    shelf = digest_shelf(engine.numbers, columns, task.budget)
    facts = {"keys": "digest", "symmetric": task.up_to_symmetry}
    return Built(facts, shelf, *_summary(columns), engine.states.__getitem__, None)


def _native(task: Task, draft: Checkpoint) -> Built:
    from statespace.native.retrograde.shelving import shelve
    from statespace.native.value_iteration import NativeValueIteration

    rules = rules_with_odds(task)
    engine = NativeValueIteration(task.model, rules, task.budget, task.up_to_symmetry)
    explorer, program = engine.explorer, engine.program
    with draft.keeping(explorer.columns, program) as save_if_due:
        explorer.explore(save_if_due)
    engine.solved_number(task.model.start)
    columns = _columns(engine)
    shelf = shelve(explorer.keys, program.key_like, columns, task.budget)
    return packed_table(program, explorer.states, shelf, *_summary(columns))


def _columns(engine: Iteration[Any]) -> dict[str, NDArray[Any]]:
    values, links = engine.values, np.asarray(engine.graph.links, np.uint32)
    secured = np.asarray(values.secured, float)
    return {
        "lower": secured[::2].copy(),
        "upper": -secured[1::2],
        "decisive": np.asarray(values.decisive, np.uint8),
        "numbers": np.arange(len(values.chosen), dtype=np.uint32),
        "best": np.append(links, np.uint32(0))[values.chosen],  # an end chooses one past the last
    }


def _summary(columns: dict[str, NDArray[Any]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The values and the distances of a `Built`: finite ones, and none."""
    return np.maximum(columns["lower"], FLOOR), np.zeros_like(columns["decisive"])
