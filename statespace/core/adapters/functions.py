"""A puzzle that is given as plain functions."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

from statespace.core.adapters.adapted import Foreign
from statespace.core.adapters.problem import puzzle_state
from statespace.core.errors import InputError

T = TypeVar("T")


def from_successors(
    first: T,
    successors: Callable[[T], Iterable[T] | Mapping[Hashable, T]],
    is_goal: Callable[[T], object],
    *,
    cost: Callable[[T, T], float] | None = None,
    estimate: Callable[[T], float] | None = None,
) -> Any:
    """The first state of a puzzle. `successors` gives the next positions, which then serve as the
    moves, or a dict from each move to its position. `cost` takes a position and the next one.

    >>> from statespace import solve
    >>> solve(from_successors(1, lambda n: {"add": n + 1, "double": 2 * n}, lambda n: n == 6)).moves
    ('add', 'add', 'double')
    """
    example = successors(first)
    named = type(example) if _is_other_table(example) else dict
    are_named = isinstance(example, named)

    def actions(position: T) -> Foreign:
        found = successors(position)
        if isinstance(found, named) != are_named and found:
            raise InputError("successors must give a dict for every position, or for none.")
        return list(found)

    def result(position: T, action: Foreign) -> Foreign:
        found: Foreign = successors(position) if are_named else None
        return found[action] if are_named else action

    def step_cost(position: T, action: Foreign, child: T) -> float:
        return cost(position, child) if cost else 1

    if not all(map(callable, (is_goal, cost or len, estimate or len))):
        raise InputError("is_goal, cost and estimate must be functions of a position.")
    return puzzle_state(actions, first, actions, result, is_goal, cost and step_cost, estimate)


def _is_other_table(found: object) -> bool:
    """A view of a graph's neighbours is a mapping too, but it holds their edges' attributes."""
    if isinstance(found, dict) or not isinstance(found, Mapping):
        return False
    return not all(isinstance(value, Mapping) for value in found.values())
