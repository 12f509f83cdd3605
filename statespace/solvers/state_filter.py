"""Pick states out of the layers of a search, in compiled code where that is possible."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from statespace.core.arrays import WordArray
from statespace.core.messages.language import Message
from statespace.core.notes import warn
from statespace.core.rules import AnyRules
from statespace.solvers.plan.rows import Task

if TYPE_CHECKING:
    from statespace.native.support.listing import States
    from statespace.native.support.state_set import RowFilter

LOOKED_UP_IN_PYTHON = "States are looked up in Python, since they were stored in another form."


class StateFilter(NamedTuple):
    """`keys` gives those of all states that pass, or None if these rules make other keys.

    Without `keys`, the states that pass are the goals of the search's own puzzle.
    """

    holds: Callable[[Any], object]
    keys: Callable[[AnyRules], WordArray | None] | None = None
    is_symmetric: bool = False  # whether the keys are those of `canonical`


class LayerFilter:
    """A state must pass all the filters. Only the first one is compiled."""

    def __init__(self, filters: Sequence[StateFilter]) -> None:
        self._filters = filters
        self._compiled: RowFilter | None = None
        self._compiled_for: AnyRules | None = None

    def matches(self, task: Task, layer: Iterable[Any]) -> Iterable[Any]:
        """It has a `len` if it can be counted without unpacking its states."""
        filters = self._filters
        if not isinstance(layer, list) and (kept := self._by_kernel(task, layer)) is not None:  # type: ignore[arg-type]
            layer, filters = kept, filters[1:]
        return _in_python(task, layer, filters) if filters else layer

    def _by_kernel(self, task: Task, layer: "States") -> "States | None":
        if layer.rules is not self._compiled_for:
            self._compiled, self._compiled_for = _compile(task, self._filters[0]), layer.rules
        if not self._compiled:
            return None
        kept = [part for rows in layer.read() for part in self._compiled.members_among(rows)]
        return type(layer)(layer.rules, sum(map(len, kept)), kept.__iter__)


def _in_python(task: Task, states: Iterable[Any], filters: Sequence[StateFilter]) -> Iterator[Any]:
    for state in states:
        task.budget.tick(0)
        if all(each.holds(state) for each in filters):
            yield state


def _compile(task: Task, first: StateFilter) -> "RowFilter | None":
    from statespace.compiler.program import Program
    from statespace.native.support.state_set import RowFilter, all_goals, with_keys

    rules = task.rules()
    if not first.keys:
        return RowFilter(Program(rules, task.budget), all_goals()) if rules.solved else None
    if (first.is_symmetric and not rules.canonical) or (keys := first.keys(rules)) is None:
        warn(Message.of(LOOKED_UP_IN_PYTHON))
        return None
    program = Program(rules, task.budget, first.is_symmetric)
    return RowFilter(program, with_keys(program, keys))
