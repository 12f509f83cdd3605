"""A puzzle in factored form: state variables with finite domains, operators and goals.

A *fact* is a variable with one of its values, so a state is one fact for each variable. An
operator turns each fact into another, or is blocked by it, whatever the other facts are. So each
fact of a state can be followed by itself, as a *token*: a tile, a pancake, a cubie, a disc.
Leaving tokens out gives an abstraction, in which no route is longer than it really is.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, Protocol

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

BLOCKED = -1

Values = tuple[int, ...]  # one for each variable, from 0 up
Box = tuple[frozenset[int], ...]  # the states in which each variable has one of these values
Facts = NDArray[np.int32]


class NotDerived(Exception):
    """Why a class yields no operators: the line, the cause, and what would help."""


@frozen
class Operator:
    """The value `x` of variable `v` goes to variable `targets[v]`, as the value `maps[v][x]`.

    The precondition is that no value is mapped to `BLOCKED`. `targets` is a permutation and each
    map is one to one, so an operator can be followed backwards, even if no move undoes it.
    """

    cost: int  # 0 or more
    targets: tuple[int, ...]
    maps: tuple[tuple[int, ...], ...]

    def applied(self, values: Values) -> Values | None:
        child = [BLOCKED] * len(values)
        for target, table, value in zip(self.targets, self.maps, values, strict=True):
            child[target] = table[value]
        return None if BLOCKED in child else tuple(child)


class Orbit(NamedTuple):
    """The facts that one token can be, in order. `tokens` of them hold in every state.

    Several tokens in one orbit look alike. Several facts of one variable are orientations.
    """

    facts: tuple[int, ...]
    tokens: int


class StateCodec(Protocol):
    def encode(self, state: Any) -> Values | None:
        """None for a state that the proof does not cover, such as one with other tokens."""

    def decode(self, values: Values) -> Any:
        """The state with these values; or None if the proof does not cover them."""


@frozen(eq=False, slots=False)
class FactoredPuzzle:
    """For each state that `encode` accepts, the operators give just the children that the moves
    do, at their costs, and `encode` accepts those too. It is solved just if it is in a goal."""

    sizes: tuple[int, ...]  # how many values each variable has
    operators: tuple[Operator, ...]
    goals: tuple[Box, ...]
    start: Values
    codec: StateCodec
    assumes: tuple[str, ...] = ()  # "goals", if they are the class's own word and not proved

    @cached_property
    def first_fact(self) -> Facts:
        """Variable `v` with the value `x` is fact number `first_fact[v] + x`."""
        return np.array([0, *accumulate(self.sizes)][:-1], np.int32)

    @cached_property
    def variable_of(self) -> Facts:
        return np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)

    @cached_property
    def step(self) -> Facts:
        """`step[operator, fact]` is what the fact becomes, or `BLOCKED`."""
        step = np.empty((len(self.operators), sum(self.sizes)), np.int32)
        for row, operator in zip(step, self.operators, strict=True):
            values = np.concatenate(operator.maps)
            firsts = self.first_fact[list(operator.targets)][self.variable_of]
            row[:] = np.where(values == BLOCKED, BLOCKED, firsts + values)
        return step

    @cached_property
    def back(self) -> Facts:
        """`back[operator, fact]` is what the fact was before, or `BLOCKED`."""
        back = np.full_like(self.step, BLOCKED)
        operators, facts = np.nonzero(self.step != BLOCKED)
        back[operators, self.step[operators, facts]] = facts
        return back

    @cached_property
    def in_goal(self) -> NDArray[np.bool_]:
        """`in_goal[goal, fact]` says whether that goal allows the fact."""
        allowed = np.zeros((len(self.goals), sum(self.sizes)), np.bool_)
        for row, goal in zip(allowed, self.goals, strict=True):
            for first, values in zip(self.first_fact, goal, strict=True):
                row[[first + value for value in values]] = True
        return allowed

    @cached_property
    def orbits(self) -> tuple[Orbit, ...]:
        """Each fact is in one orbit."""
        labels = orbit_labels(self.step)
        tokens = np.bincount(labels[self.first_fact + self.start], minlength=len(labels))
        return tuple(
            Orbit(tuple(np.flatnonzero(labels == label).tolist()), int(tokens[label]))
            for label in np.unique(labels)
        )

    def facts_of(self, state: Any) -> Facts | None:
        """A state of the user's as a fact for each variable, if the proof covers it."""
        values = self.codec.encode(state)
        return None if values is None else self.first_fact + np.array(values, np.int32)

    def values_of(self, facts: Iterable[int]) -> Values:
        """The facts may come in any order."""
        return tuple((np.sort(np.fromiter(facts, np.int32)) - self.first_fact).tolist())


def orbit_labels(step: Facts) -> Facts:
    """For each fact, the least one that operators join it to, forwards or backwards."""
    labels = np.arange(step.shape[1], dtype=np.int32)
    operators, facts = np.nonzero((step != BLOCKED) & (step != labels))
    images = step[operators, facts]
    while (labels[facts] != labels[images]).any():
        np.minimum.at(labels, facts, labels[images])
        np.minimum.at(labels, images, labels[facts])
        labels = labels[labels]
    return labels
