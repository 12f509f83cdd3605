"""A* on tokens, for puzzles with so many transpositions that a search must keep its states.

The operators and the tables become packed rules for the ordinary compiled A*. A state's words hold
the value of each variable, so states that differ only by look-alike tokens are one.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from statespace.bits import lowest, put, scratch, wrap
from statespace.compiler.analysis.factored import BLOCKED
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.words import unsigned
from statespace.core.arrays import RowArray, WordArray
from statespace.core.budget import Budget
from statespace.core.protocols import Move, Puzzle
from statespace.core.record import Buffer, Words
from statespace.core.rules import Rules
from statespace.engines.support.routes import RouteSearch
from statespace.native.astar import cheapest_route
from statespace.native.factored.building import DEAD
from statespace.native.factored.databases import NO_WAY, GrowingDatabases, Lookups
from statespace.native.factored.parity import ParityInvariant
from statespace.native.factored.tokens import Flags, Tokens, as_words

WORK_IN_A_VISIT = 50  # the building that takes as long
WORD_BITS = 63


class TokenData(NamedTuple):
    fields: RowArray  # of each variable: its word, its shift, its mask and its first fact
    changed: RowArray  # for each operator, the variables that it changes, and then -1
    kept: RowArray  # for each operator, the bits of each word that it does not change
    after: RowArray  # `after[operator, fact]` is the word of the next fact, and its bits there
    legal: RowArray
    costs: WordArray
    in_goal: Flags
    first_token: WordArray  # of each fact's orbit
    renumbered: WordArray  # each fact, as the tokens number it
    tables: Lookups
    unit: int


def fact_of(data: TokenData, state: Words, variable: int) -> int:
    fields, at = data.fields, unsigned(variable)
    word = state[fields[at, 0] if len(state) > 1 else 0]
    return int(fields[at, 3] + (word >> fields[at, 1] & fields[at, 2]))


def moves(data: TokenData, state: Words, out: Buffer) -> int:
    count = 0
    for word in range(data.legal.shape[1]):
        operators = -1
        for variable in range(len(data.fields)):
            operators &= data.legal[unsigned(fact_of(data, state, variable)), word]
        while operators:
            out[count] = 64 * word + lowest(operators)
            count, operators = count + 1, wrap(operators & operators - 1)
    return count


def apply(data: TokenData, state: Words, move: int) -> Words:
    child = state
    for word in range(len(state)):
        child = put(child, word, state[word] & data.kept[move, word])
    at = 0
    while data.changed[move, at] >= 0:
        fact, at = fact_of(data, state, data.changed[move, at]), at + 1
        word = data.after[move, fact, 0]
        child = put(child, word, child[word] | data.after[move, fact, 1])
    return child


def cost(data: TokenData, state: Words, move: int) -> int:
    return int(data.costs[move])


def solved(data: TokenData, state: Words) -> bool:
    for goal in range(len(data.in_goal)):
        variable = 0
        while variable < len(data.fields) and data.in_goal[goal, fact_of(data, state, variable)]:
            variable += 1
        if variable == len(data.fields):
            return True
    return False


@cache
def estimator(most_tokens: int) -> Callable[[TokenData, Words, int], int]:
    def estimate(data: TokenData, state: Words, limit: int) -> int:
        places, seen, tables = scratch(most_tokens), scratch(most_tokens), data.tables
        for variable in range(len(data.fields)):
            fact = unsigned(fact_of(data, state, variable))
            first = data.first_token[fact]
            places[first + seen[first]] = data.renumbered[fact]
            seen[first] += 1
        total = 0
        for table in range(len(tables.ends) - 1):
            index = 0
            for at in range(tables.ends[table], tables.ends[table + 1]):
                token, row = tables.members[unsigned(at), 0], tables.members[unsigned(at), 1]
                index += tables.weights[unsigned(row + places[token])]
            if tables.values[index] == DEAD:
                return UNBOUNDED
            entry = tables.values[index] * tables.resolution
            total = total + entry if tables.is_additive else max(total, entry)
        return -(-total // tables.shares) * data.unit

    return estimate


class TokenAStar:
    """Finds cheapest routes from any state of one puzzle. It starts anew with each larger table."""

    def __init__(self, tokens: Tokens, budget: Budget) -> None:
        self._tokens, self._budget = tokens, budget
        self._parity = ParityInvariant(tokens)
        self._databases = GrowingDatabases(tokens, budget)
        self._data = _data_of(tokens, self._databases.best.lookups)

    def estimate(self, start: Puzzle[Move], visits: float) -> int:
        """A lower bound, from the tables that so many visits of a search pay for."""
        self._databases.grow(WORK_IN_A_VISIT * visits)
        state = self._tokens.of_state(start)[None]
        return int(self._databases.best.estimate(state)[0]) * self._tokens.unit

    def route(self, start: Puzzle[Move]) -> RouteSearch[Puzzle[Move]]:
        budget, databases = self._budget, self._databases
        state = self._tokens.of_state(start)
        while (
            not self._parity.rules_out(state) and databases.best.estimate(state[None])[0] < NO_WAY
        ):
            search, price = cheapest_route(self._rules(start), budget), databases.next_price
            while databases.credit < price:
                visited = budget.visited
                try:
                    lower = next(search)
                except StopIteration as end:
                    return end.value and self._tokens.path_from(start, end.value[1:])
                finally:
                    databases.credit += WORK_IN_A_VISIT * (budget.visited - visited)
                yield lower
            search.close()
            databases.grow()
        return None

    def _rules(self, start: Puzzle[Move]) -> Rules[TokenData, Words]:
        data, puzzle = self._data._replace(tables=self._databases.best.lookups), self._tokens.puzzle
        words = np.zeros(data.fields[-1, 0] + 1, np.int64)
        values = np.array(puzzle.codec.encode(start))
        np.add.at(words, data.fields[:, 0], values << data.fields[:, 1])

        def tokens_of(state: Words) -> WordArray:
            return data.renumbered[[fact_of(data, state, v) for v in range(len(data.fields))]]

        return Rules(
            data=data,
            start=tuple(words.tolist()),
            max_moves=len(data.costs),
            moves=moves,
            apply=apply,
            cost=cost,
            solved=solved,
            estimate=estimator(max(16, 1 << (len(data.fields) - 1).bit_length())),
            checked=False,
            unpack=tokens_of,
        )


def _data_of(tokens: Tokens, tables: Lookups) -> TokenData:
    puzzle, fields, word, shift = tokens.puzzle, [], 0, 0
    for size, first in zip(puzzle.sizes, puzzle.first_fact, strict=True):
        bits = (size - 1).bit_length()
        word, shift = (word, shift) if shift + bits <= WORD_BITS else (word + 1, 0)
        fields.append((word, shift, (1 << bits) - 1, first))
        shift += bits
    words, shifts, _, firsts = np.array(fields, np.int64)[puzzle.variable_of].T
    packed = np.column_stack([words, np.arange(len(words)) - firsts << shifts])
    changed = np.full((len(puzzle.step), len(fields) + 1), -1, np.int64)
    kept = np.full((len(puzzle.step), word + 1), -1, np.int64)
    for operator, images in enumerate(puzzle.step):
        moved = (images != BLOCKED) & (images != np.arange(len(images)))
        for at, variable in enumerate(np.unique(puzzle.variable_of[moved])):
            word, shift, mask, _ = fields[variable]
            changed[operator, at] = variable
            kept[operator, word] &= ~(mask << shift)
    renumbered = tokens.renumbered[:-1].astype(np.int64)
    starts = np.array([places.start for places in tokens.places])
    orbit_start = starts[np.searchsorted(starts, renumbered, "right") - 1]
    return TokenData(
        fields=np.array(fields, np.int64),
        changed=changed,
        kept=kept,
        after=packed[puzzle.step],
        legal=as_words(puzzle.step.T != BLOCKED),
        costs=tokens.costs * tokens.unit,
        in_goal=puzzle.in_goal,
        first_token=np.searchsorted(starts, orbit_start),
        renumbered=renumbered,
        tables=tables,
        unit=tokens.unit,
    )
