"""Sprague-Grundy theory: solve a sum of impartial games part by part.

The Grundy value of a position is the least number that is not the Grundy value of a child. The
mover loses exactly if it is 0, and that of a sum is the exclusive or of those of its parts.

Taking that least number would need every child. So, as Lemoine and Viennot do, the search asks
whether a part has the value n. That is so if the mover loses the *couple* of the part and a Nim
heap of n, and one winning move is enough to refute it.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import reduce
from operator import attrgetter, xor
from typing import Generic, Protocol, TypeVar

from more_itertools import ilen

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import G, is_state
from statespace.engines.support.recursion import Call, trampoline

S_contra = TypeVar("S_contra", contravariant=True)

GROWTH = 1.3  # a guess at how much longer a part takes for each move that it has
MOST_MOVES = 1000  # beyond which that guess would overflow


class GrundySolver(Protocol[S_contra]):
    """An engine for single parts. It remembers what it has proved."""

    def has_value(self, part: S_contra, value: int) -> bool: ...

    def value(self, part: S_contra) -> int: ...


class _Part(Generic[G]):
    """All the parts that have one canonical form."""

    __slots__ = ("effort", "excluded", "options", "state", "value")

    def __init__(self, state: G, moves: int) -> None:
        self.state, self.effort = state, GROWTH ** min(moves, MOST_MOVES)
        self.value = None if moves else 0
        self.excluded = 0  # a bit for each number that is not its value
        self.options: list[list[_Part[G]]] | None = None  # the parts of each unsolved child

    @property
    def least(self) -> int:
        """The least number that may still be its value."""
        return (~self.excluded & self.excluded + 1).bit_length() - 1


class SpragueGrundy(Generic[G]):
    """Without `parts`, each state is its own only part. `watch` sees each state that is split."""

    def __init__(
        self, model: Model[G], budget: Budget, watch: Callable[[G], object] = lambda _: None
    ) -> None:
        self._model, self._budget, self._watch = model, budget, watch
        self._identity = model.identity(up_to_symmetry=False)
        self._key = model.identity(up_to_symmetry=model.can_use_symmetry())
        self._by_state: dict[Hashable, _Part[G]] = {}  # which spares most calls of `canonical`
        self._by_key: dict[Hashable, _Part[G]] = {}
        self._path: set[tuple[_Part[G], int]] = set()

    def has_value(self, part: G, value: int) -> bool:
        self._path.clear()
        return trampoline(self._has_value(self._part(part), value))

    def value(self, part: G) -> int:
        found = self._part(part)
        while found.value is None:
            self.has_value(part, found.least)
        return found.value

    def _has_value(self, part: _Part[G], value: int) -> Call[bool]:
        """Whether the mover loses the couple: no move in the part wins, and none in the heap."""
        if part.value is not None or part.excluded >> value & 1:
            return part.value == value
        self._budget.tick()
        if (part, value) in self._path:
            raise cycle_error(part.state)
        self._path.add((part, value))
        for option in self._unsolved_options(part):
            if part.excluded >> value & 1 or (yield self._sums_to(option, value)):
                part.excluded |= 1 << value
                break
        else:  # no move in the part wins the couple, but taking from the heap may
            while part.value is None and part.least < value:
                yield self._has_value(part, part.least)
            if part.value is None and not part.excluded >> value & 1:
                part.value, part.options = value, []
        self._path.remove((part, value))
        return part.value == value

    def _sums_to(self, parts: list[_Part[G]], value: int) -> Call[bool]:
        """Work out the value of all parts but the largest, and ask whether that has the rest."""
        largest = next((part for part in reversed(parts) if part.value is None), None)
        for part in parts:
            if part is not largest:
                while part.value is None:
                    yield self._has_value(part, part.least)
                value ^= part.value
        return (yield self._has_value(largest, value)) if largest else value == 0

    def _unsolved_options(self, part: _Part[G]) -> list[list[_Part[G]]]:
        """The easiest first. A child that has been solved only excludes its own value."""
        if part.options is None:
            part.options = list(map(self._split, options_of(self._model, part.state)))
        unsolved: list[tuple[float, int, list[_Part[G]]]] = []
        for option in part.options:
            if effort := sum(each.effort for each in option if each.value is None):
                unsolved.append((effort, len(unsolved), option))
            else:
                part.excluded |= 1 << reduce(xor, (each.value or 0 for each in option), 0)
        part.options = [option for *_, option in sorted(unsolved)]
        return part.options

    def _split(self, state: G) -> list[_Part[G]]:
        """The parts, smallest first. Two that are alike cancel out."""
        self._budget.tick(0)
        self._watch(state)
        odd: list[_Part[G]] = []
        for part in map(self._part, parts_of(self._model, state)):
            if part in odd:
                odd.remove(part)
            else:
                odd.append(part)
        return sorted(odd, key=attrgetter("effort"))

    def _part(self, state: G) -> _Part[G]:
        if not (part := self._by_state.get(own_key := self._identity(state))):
            if not (part := self._by_key.get(key := self._key(state))):
                part = self._by_key[key] = _Part(state, count_moves(self._model, state))
            self._by_state[own_key] = part
        return part


def parts_of(model: Model[G], state: G) -> list[G]:
    if not (split := model.like(state).parts):
        return [state]
    given = split(state)
    if is_state(given) or not isinstance(given, Iterable):
        raise BrokenPromise("parts", f"it gives {given!r} in the state {state}, not some states")
    for part in (parts := list(given)):
        if not is_state(part):
            raise BrokenPromise("parts", f"{part!r}, a part of the state {state}, is no state")
    if not parts:
        count_moves(model, state)  # which tests the payoff, if the game is over
    return parts


def options_of(model: Model[G], state: G) -> list[G]:
    """The children of a state, in a game where the turn always passes and no move scores."""
    children = []
    for move in state.moves():
        points, again = model.outcome(state, move)
        if points or again:
            fault = "scores points" if points else "gives another turn"
            raise BrokenPromise("parts", f"the move {move} {fault} in the state {state}")
        children.append(state.apply(move))
    return children


def count_moves(model: Model[G], state: G) -> int:
    """The number of moves. A player who has none must lose, or the theory does not apply."""
    if not (count := ilen(state.moves())) and (payoff := model.final_value(state)) != -1:
        raise BrokenPromise("parts", f"the payoff is {payoff}, not -1, in the state {state}")
    return count


def cycle_error(state: object) -> BrokenPromise:
    return BrokenPromise("parts", f"play can return to the state {state}")
