"""The states of a tablebase that have some value and distance."""

from collections.abc import Callable, Container, Iterator
from math import inf, isclose
from numbers import Real
from typing import Any

from attrs import frozen

from statespace.core.arrays import AnyArray, RowArray
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.record import Words
from statespace.engines.support.static_hash_index import StaticHashIndex
from statespace.engines.support.tablebase_entries import Fate
from statespace.solvers.layer_count import LayerCount
from statespace.solvers.plan.rows import Task
from statespace.solvers.state_filter import StateFilter
from statespace.solvers.tablebase.file import Facts

Wanted = float | Container[float] | None  # one number, several, or any


@frozen
class FateFilter:
    """A draw and a dead end have no distance, so they pass only if none is asked for."""

    is_puzzle: bool
    value: Wanted
    distance: Wanted

    def __attrs_post_init__(self) -> None:
        given: dict[str, object] = {"value": self.value, "distance": self.distance}
        for name, wanted in given.items():
            if isinstance(wanted, str) or not isinstance(wanted, Real | Container | None):
                raise InputError(f"`{name}` is a number or a range, not {wanted!r}.")

    def passes(self, fate: Fate | None) -> bool:
        if not fate:
            return False
        return self._passes_value(fate.value) and _is_among(fate.distance, self.distance)

    def keys_in(self, index: StaticHashIndex) -> RowArray:
        """Those of the rows that pass."""

        def is_wanted(stored: float) -> bool:
            return self._passes_value(inf if self.is_puzzle and stored < 0 else stored)

        rows = _where(whole_column(index, "values"), is_wanted)
        rows &= _where(
            whole_column(index, "distances"), lambda moves: _is_among(moves, self.distance)
        )
        keys: RowArray = whole_column(index, "keys").reshape(index.rows, -1)[rows]
        return keys

    def has_distance(self, value: float) -> bool:
        return value != (inf if self.is_puzzle else 0)

    def _passes_value(self, value: float) -> bool:
        return _is_among(value, self.value) and (self.distance is None or self.has_distance(value))


def _is_among(number: float, wanted: Wanted) -> bool:
    if wanted is None or not isinstance(wanted, Container):
        return wanted is None or isclose(number, wanted, rel_tol=1e-12)  # a sum of float costs
    if isinstance(wanted, range):  # which would compare a float with each of its numbers
        return float(number).is_integer() and int(number) in wanted
    return number in wanted


def whole_column(index: StaticHashIndex, name: str) -> AnyArray:
    import numpy as np

    kind, content = index.columns[name]
    return np.frombuffer(content[:], f"<{kind}")


def _where(column: AnyArray, is_wanted: Callable[[float], bool]) -> AnyArray:
    import numpy as np

    return np.isin(column, list(filter(is_wanted, np.unique(column).tolist())))


def unpacking(facts: Facts, model: Model[Any]) -> Callable[[Words], Any] | None:
    """The state that has a key. None if keys are digests, or those of `canonical`."""
    if facts["symmetric"] or facts["keys"] == "digest":
        return None
    if model.packed and facts["keys"] == "packed":
        return model.packed(model.start).unpack
    from statespace.compiler.lowering.layout import Layout

    return Layout.restore(facts["layout"], model.start).unpack


def reached_states(
    model: Model[Any], wanted: StateFilter, is_symmetric: bool, budget: Budget
) -> tuple[Iterator[Any], int]:
    """The reachable states that pass the filter, and the number of all reachable states."""
    found: list[Any] = []
    task = Task(model, budget, up_to_symmetry=is_symmetric)
    count = LayerCount(task, "auto", lambda _, state: found.append(state), [wanted])
    with budget.question():
        count.run()
    return iter(found), count.result().states
