"""Check a game's promises against the true values of its states."""

from collections.abc import Callable, Collection, Hashable
from typing import Generic

from statespace.core.model import Model
from statespace.core.promises import BrokenPromise, false_bounds
from statespace.core.protocols import G
from statespace.core.rules import plain_data
from statespace.core.values import worth


class ValueAudit(Generic[G]):
    """Raises `BrokenPromise` for any of `names` that is seen to be false.

    `value` must give a state's value from the rules alone.
    """

    def __init__(self, model: Model[G], names: Collection[str], value: Callable[[G], int]) -> None:
        self._model, self._names, self._value = model, names, value
        self._rules = model.packed(model.start) if model.packed else None
        self._data = self._rules and plain_data(self._rules.data)
        self._first_with: dict[tuple[str, Hashable], G] = {}

    def check_state(self, state: G) -> None:
        names, model, rules, data = self._names, self._model, self._rules, self._data
        if "bounds" in names:
            self._check_bounds(state, *model.limits(state))
        if "canonical" in names:
            self._check_merger(state, "canonical", model.identity(up_to_symmetry=True)(state))
        if not (rules and rules.pack):
            return
        if "bounds" in names and rules.bounds:
            self._check_bounds(state, *rules.bounds(data, rules.pack(state)))
        if "key" in names and rules.key:
            self._check_merger(state, "key", rules.key(data, rules.pack(state)))
        if "shortcuts" in names:
            self._check_shortcuts(state)

    def _check_bounds(self, state: G, lower: int, upper: int) -> None:
        if not lower <= (value := self._value(state)) <= upper:
            raise false_bounds(state, lower, upper, value)

    def _check_merger(self, state: G, name: str, key: Hashable) -> None:
        other = self._first_with.setdefault((name, key), state)
        if (one := self._value(state)) != (two := self._value(other)):
            evidence = f"it merges the state {state}, of value {one}, with {other}, of value {two}"
            raise BrokenPromise(name, evidence)

    def _check_shortcuts(self, state: G) -> None:
        rules, data = self._rules, self._data
        assert rules and rules.shortcuts and rules.score and rules.pack and rules.unpack
        words, moves = rules.pack(state), [0] * rules.max_moves
        count = rules.shortcuts(data, words, moves)
        values = [
            worth(
                *rules.score(data, words, move),
                self._value(rules.unpack(rules.apply(data, words, move))),
            )
            for move in moves[:count]
        ]
        best = max(values) if values else self._model.final_value(state)
        if best != (value := self._value(state)):
            evidence = f"they get {best} in the state {state}, whose value is {value}"
            raise BrokenPromise("shortcuts", evidence)
