"""Check a large tablebase by building it again with the compiled engine, and comparing all rows.

That is far quicker than going through the rows in Python.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from statespace.core.arrays import AnyArray
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled, Stopped
from statespace.core.model import Model
from statespace.core.promises import BrokenPromise
from statespace.engines.support.static_hash_index import StaticHashIndex
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.translation import load_numba
from statespace.solvers.tablebase.agreement import Disagreement
from statespace.solvers.tablebase.chance import chance_tables
from statespace.solvers.tablebase.checkpoints import Checkpoint, GrowingColumns
from statespace.solvers.tablebase.expected_values import SLACK
from statespace.solvers.tablebase.file import Facts
from statespace.solvers.tablebase.plan import retrograde_tables
from statespace.solvers.tablebase.selecting import whole_column


def agreeing_rows(
    model: Model[Any], facts: Facts, stored: StaticHashIndex, budget: Budget
) -> bytes | None:
    """A bit for each row that can be reached from the model's start. Raises `Disagreement`.

    None if no table with the same kind of keys can be built here.
    """
    task = Task(model, budget, up_to_symmetry=facts["symmetric"])
    tables = chance_tables if model.odds else retrograde_tables
    [stage] = tables(_SizeLimit(model.start, stored.rows)).native_order(task)
    try:
        load_numba(budget)
        task.adopt(facts.get("layout"))
        built = task.translation.retrying(lambda: stage.row.build(task)())
        budget.reserve(8 * (4 * stored.width + 4) * 2 * stored.rows)  # for sorting the keys of both
    except (NotCompiled, BrokenPromise, Stopped) as problem:
        if isinstance(problem, Stopped) and problem.reason != "memory":
            raise
        return None
    fresh = built.hash_index
    if fresh.width != stored.width or any(facts.get(k) != v for k, v in built.facts.items()):
        return None
    _, ours, theirs = np.intersect1d(_keys(stored), _keys(fresh), True, return_indices=True)
    if len(ours) < fresh.rows:
        raise _too_large(model.start)

    def both(name: str) -> tuple[AnyArray, AnyArray]:
        return whole_column(stored, name)[ours], whole_column(fresh, name)[theirs]

    if model.odds:
        agrees = np.isclose(*both("lower"), SLACK, SLACK) & np.equal(*both("decisive"))
    else:
        values, due = both("values")
        is_open = values == 0 if model.two_players else values < 0  # it has no distance to prove
        agrees = (
            (values == due) & np.equal(*both("moves")) & (np.equal(*both("distances")) | is_open)
        )
    if not agrees.all():
        cause = f"{np.count_nonzero(~agrees):,} of the rows that follow do not agree with the rules"
        raise Disagreement(model.start, cause)
    marks = np.zeros(stored.rows, bool)
    marks[ours] = True
    return np.packbits(marks, bitorder="little").tobytes()


class _SizeLimit(Checkpoint):
    """Saves nothing, but ends an exploration that has outgrown the table: it may have no end."""

    def __init__(self, start: object, rows: int) -> None:
        self._start, self._rows = start, rows

    def layout(self) -> None:
        return None

    @contextmanager
    def keeping(self, columns: GrowingColumns, program: object) -> Iterator[Callable[[], None]]:
        def check_size() -> None:
            if columns["payoffs"].size > self._rows:
                raise _too_large(self._start)

        yield check_size


def _too_large(start: object) -> Disagreement:
    return Disagreement(start, "some line of play leads to a position that it lacks")


def _keys(index: StaticHashIndex) -> AnyArray:
    """One element for each row, however many words its key has."""
    words = whole_column(index, "keys")
    return words if index.width == 1 else words.view(f"V{8 * index.width}")
