"""Check compiled rules against the Python that they came from.

Unless the rules are checked, words wrap around and indices may be out of range, and no answer would
show it. One function, `observe`, asks every rule about a state; it is run both ways.
"""

from collections.abc import Collection, Iterator
from itertools import repeat
from random import Random
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve, fields_dict
from more_itertools import batched

from statespace.compiler import hooks
from statespace.compiler.checked.guards import kernel_data
from statespace.compiler.kernels import check_width, compiled
from statespace.core.arrays import FloatArray, WordArray
from statespace.core.budget import Budget
from statespace.core.index_audit import IndexAudit
from statespace.core.promises import BrokenPromise
from statespace.core.random_walk import random_walks, to_child
from statespace.core.record import Words
from statespace.core.rules import AnyRules, plain_data, text_of

LONGEST_WALK = 250
ASKED = "solved payoff estimate bounds fleeting key canonical index state_at"


class Room(NamedTuple):
    """Where `observe` writes what it learns of each move."""

    moves: WordArray
    children: WordArray
    terms: FloatArray  # points, again, cost and rank
    odds: FloatArray


Facts = dict[str, Any]  # what each rule says of a state: a user's rule may return anything


def observe(data: object, state: Words, room: Room) -> tuple[int, int, tuple[object, ...]]:
    """The number of moves and of odds, and the answers of the rules in `ASKED`."""
    count = hooks.children(data, state, room.moves, room.children, 0)
    for at in range(count):
        points, again = hooks.score(data, state, room.moves[at])
        room.terms[4 * at], room.terms[4 * at + 1] = points, 1 if again else 0
        room.terms[4 * at + 2] = hooks.cost(data, state, room.moves[at])
        room.terms[4 * at + 3] = hooks.rank(data, state, room.moves[at])
    number = hooks.index(data, state)
    answers = (
        bool(hooks.solved(data, state)),
        0 if count else hooks.payoff(data, state),
        hooks.estimate(data, state, hooks.UNBOUNDED),
        hooks.bounds(data, state),
        bool(hooks.fleeting(data, state)),
        hooks.key(data, state),
        hooks.canonical(data, state),
        number,
        hooks.state_at(data, number),
    )
    return count, hooks.odds(data, state, room.odds) if count else 0, answers


class Comparison:
    """Compares those of the rules that some kernels use. The others need not even compile."""

    def __init__(self, rules: AnyRules, used: Collection[str], budget: Budget) -> None:
        check_width(rules)
        if "shortcuts" in used and rules.shortcuts:
            rules = evolve(rules, moves=rules.shortcuts)
        unused = hooks.NAMES - {*used, "moves", "apply", "children"}
        if "index" not in used:
            unused |= {"state_at"}
        left_out: dict[str, Any] = dict.fromkeys(unused & fields_dict(type(rules)).keys())
        self.rules = rules = evolve(rules, **left_out)
        self._data, self._plain_data = kernel_data(rules), plain_data(rules.data)
        most, width = max(1, rules.max_moves), len(rules.start)
        sizes = most, most * width, 4 * most, most
        self._room = Room._make(map(np.zeros, sizes, (np.int64, np.int64, float, float)))
        self._compiled = compiled(observe, (self._data, rules.start, self._room), budget, rules)
        self._interpreted = FunctionType(observe.__code__, {"hooks": _bound_hooks(rules)})
        self._onward: list[Words] = []  # from the state last examined
        self._indices = IndexAudit(rules)

    def walk(self, random: Random) -> Iterator[Words]:
        """Go ever further from the start, and begin again. Yield each state to be examined."""
        starts = repeat(self.rules.start)
        return random_walks(starts, LONGEST_WALK, lambda _: self._onward, to_child, random)

    def examine(self, words: Words) -> str | None:
        """How compiled code differs at a state, if it does. A wrong index is a `BrokenPromise`."""
        self._onward = []
        room = Room._make([0] * len(array) for array in self._room)
        wanted = self._facts(self._interpreted(self._plain_data, words, room), room)
        got = self._run(words)
        for rule, answer in wanted.items():
            if not _is_same(answer, got[rule]):
                if rule == "apply":
                    pairs = zip(answer, got[rule], strict=True)
                    answer, got[rule] = next(pair for pair in pairs if pair[0] != pair[1])
                advice = "a word has 64 bits, so a wrap may be missing"
                return f"{rule} gives {got[rule]} compiled, but {answer} in Python; {advice}"
        self._onward = [] if wanted["solved"] else wanted["apply"]
        if fault := self._indices.fault(words, wanted["apply"]):
            evidence = f"in the state {text_of(self.rules, words)}, {fault}"
            raise BrokenPromise("index", evidence, *["state_at"] if self.rules.state_at else [])
        return None

    def _run(self, words: Words) -> Facts:
        observed = self._compiled(self._data, words, self._room)
        return self._facts(observed, Room._make(array.tolist() for array in self._room))

    def _facts(self, observed: tuple[int, int, tuple[object, ...]], room: Room) -> Facts:
        (count, chances, answers), width = observed, len(self.rules.start)
        terms = list(batched(map(float, room.terms[: 4 * count]), 4))
        return {
            "moves": room.moves[:count],
            "apply": list(batched(room.children[: count * width], width)),
            "score": [row[:2] for row in terms],
            "cost": [row[2] for row in terms],
            "rank": [row[3] for row in terms],
            "odds": list(map(float, room.odds[:chances])),
            **dict(zip(ASKED.split(), answers, strict=True)),
        }


def _is_same(one: object, other: object) -> bool:
    """Compiled code turns a pair of an int and a float into floats, and a list into a tuple."""
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return one == other or (len(one) == len(other) and all(map(_is_same, one, other)))
    return one == other or (isinstance(other, float) and np.isclose(float(one), other, 1e-12, 0))  # type: ignore[arg-type, return-value]


def _bound_hooks(rules: AnyRules) -> SimpleNamespace:
    """The hooks as Python runs them: the game's own, and defaults that call the game's own."""
    scope = dict(vars(hooks))
    for name in hooks.NAMES:
        scope[name] = rules.rule(name) or FunctionType(scope[name].__code__, scope)
    return SimpleNamespace(**scope)
