"""Pattern databases: the best kind by trial, and larger ones once they would repay."""

from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from statespace.compiler.analysis.factored import BLOCKED, Facts
from statespace.core.arrays import ByteArray, RowArray, WordArray
from statespace.core.background import is_background
from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.native.factored.building import DEAD, build, digits_of, offsets_of, resolution_of
from statespace.native.factored.patterns import GROUND, Partition, partitioners
from statespace.native.factored.tokens import Tokens
from statespace.tables import Table, has_table, load_table, save_table

NO_WAY = 1 << 40  # a sum of entries is at least this if one of them is DEAD
TRIAL_BITS, MOST_BITS = 16, 31  # of an index into one table
TRIAL_WORK = 1 << 24  # entries of a table, times the tokens and the operators
WALKERS, STEPS = 64, 200  # that find the states on which the trials are judged
LEAST_GROWTH = 3
LEAST_STORED = 1 << 22  # bytes; smaller tables are built in a moment
BYTES_LOADED_FOR_WORK = 4
SHARE_OF_ROOM = 1 / 3  # building may need a stack besides
VERSION = 1  # of what the entries of a stored table mean; it goes into the table's name


class Lookups(NamedTuple):
    """Pattern databases as kernels take them. 1 in an entry is worth `resolution / shares`."""

    values: ByteArray
    members: RowArray  # of all tables, as in `Digits`
    weights: WordArray
    ends: WordArray  # table `t` has the members from `ends[t]` to `ends[t + 1]`
    is_additive: bool
    resolution: int
    shares: int


class PatternDatabases:
    """The tables of one partition. No estimate from them exceeds the cost of a route."""

    def __init__(self, tokens: Tokens, partition: Partition, values: ByteArray, work: int) -> None:
        self.partition, self.work = partition, work
        self.offsets = offsets_of(tokens, partition)
        self.digits = digits_of(tokens, partition.patterns, self.offsets)
        values.flags.writeable = False  # like a stored table, so that one kernel serves both
        ends = np.cumsum([0, *(len({*pattern} - {GROUND}) for pattern in partition.patterns)])
        self.lookups = Lookups(
            values,
            *self.digits,
            ends,
            partition.is_additive,
            resolution_of(tokens),
            len(partition.payers[0]),
        )

    def estimate(self, states: Facts) -> WordArray:
        """For each row of tokens, in the tokens' unit of cost; or NO_WAY, if it has no route."""
        values, members, weights, ends, is_additive, resolution, shares = self.lookups
        total, is_dead = np.zeros(len(states), np.int64), np.zeros(len(states), np.bool_)
        for first, end in pairwise(ends):
            tokens, rows = members[first:end].T
            entries = values[weights[rows + states[:, tokens]].sum(axis=1)]
            total = total + entries if is_additive else np.maximum(total, entries)
            is_dead |= entries == DEAD
        total = -(-total * resolution // shares)
        total[is_dead] = NO_WAY
        return total

    @cached_property
    def highest(self) -> int:
        """No estimate is higher, unless it is NO_WAY."""
        values, *_, is_additive, resolution, shares = self.lookups
        tables = (values[first:end] for first, end in pairwise(self.offsets))
        most = [int(np.max(table, where=table != DEAD, initial=0)) for table in tables]
        return -(-(sum(most) if is_additive else max(most, default=0)) * resolution // shares)


class GrowingDatabases:
    """`best` is the largest set of tables so far. Work is counted in operators followed."""

    def __init__(self, tokens: Tokens, budget: Budget) -> None:
        self._tokens, self._budget = tokens, budget
        self.credit = 0.0  # the work that searches have spent with these tables
        limit = min(1 << TRIAL_BITS, TRIAL_WORK // (len(tokens.places) * len(tokens.costs)))
        ways = {partitioner(limit): partitioner for partitioner in partitioners(tokens)}
        trials = (PatternDatabases(tokens, way, *build(tokens, way, budget)) for way in ways)
        samples = _samples(tokens)
        self.best = max(trials, key=lambda trial: int(trial.estimate(samples).sum()))
        self._partitioner = ways[self.best.partition]

    @property
    def next_price(self) -> float:
        """The least work for which `grow` would do anything."""
        return min(map(self._price, self._affordable()), default=inf)

    def grow(self, forecast: float = 0) -> bool:
        """Take the largest tables that the credit and the work to come pay for, if any."""
        work = self.credit + forecast
        paid = [partition for partition in self._affordable() if self._price(partition) <= work]
        if not paid:
            return False
        self.credit = 0  # even if time runs out, or the easy rest of a batch would try again
        try:
            self.best = self._loaded(paid[-1]) or self._built(paid[-1])
        except Stopped as stop:
            if stop.reason != "memory":
                raise
            del self._partitions[self._partitions.index(paid[-1]) :]
            return False
        return True

    @cached_property
    def _partitions(self) -> list[Partition]:
        partitions = [self.best.partition]
        for bits in range(TRIAL_BITS, MOST_BITS + 1):
            partition = self._partitioner(1 << bits)
            if self._size(partition) >= LEAST_GROWTH * max(1, self._size(partitions[-1])):
                partitions.append(partition)
        return partitions

    def _affordable(self) -> list[Partition]:
        least, most = self._size(self.best.partition), SHARE_OF_ROOM * self._budget.room()
        return [
            partition for partition in self._partitions if least < self._size(partition) <= most
        ]

    def _size(self, partition: Partition) -> int:
        return offsets_of(self._tokens, partition)[-1]

    def _price(self, partition: Partition) -> float:
        size = self._size(partition)
        if size >= LEAST_STORED and has_table(self._name(partition)):
            return size / BYTES_LOADED_FOR_WORK
        return size * max(1, self.best.work / self._size(self.best.partition))

    def _loaded(self, partition: Partition) -> PatternDatabases | None:
        table = load_table(self._name(partition))
        if not table or len(table.values) != self._size(partition):
            return None
        values = np.frombuffer(table.values, np.uint8)
        return PatternDatabases(self._tokens, partition, values, table.details)

    def _built(self, partition: Partition) -> PatternDatabases:
        values, work = build(self._tokens, partition, self._budget)
        if len(values) >= LEAST_STORED and not is_background():
            sizes = "-".join(str(len({*pattern} - {GROUND})) for pattern in partition.patterns)
            puzzle = f"{len(self._tokens.places)} tokens and {len(self._tokens.costs)} operators"
            description = f"{sizes} pattern tables for a puzzle of {puzzle}"
            save_table(self._name(partition), description, Table(values.data, work))
        return PatternDatabases(self._tokens, partition, values, work)

    def _name(self, partition: Partition) -> str:
        return f"derived-{sha256(self._digest + repr(partition).encode()).hexdigest()[:32]}"

    @cached_property
    def _digest(self) -> bytes:
        """Of all else that the entries depend on."""
        tokens = self._tokens
        arrays = tokens.step, tokens.back, tokens.costs, tokens.in_goal, tokens.variable_of
        contents = [(array.shape, sha256(array.tobytes()).digest()) for array in arrays]
        return sha256(
            repr((VERSION, resolution_of(tokens), tokens.places, contents)).encode()
        ).digest()


def _samples(tokens: Tokens) -> Facts:
    """The start, and the ends of random walks from it."""
    random, start = np.random.default_rng(0), tokens.start
    states, allows = np.tile(start, (WALKERS, 1)), np.ascontiguousarray(tokens.step.T != BLOCKED)
    for _ in range(STEPS):
        legal = np.logical_and.reduce(allows[states], axis=1)
        chosen = np.argmax(legal * random.random(legal.shape), axis=1)
        states = np.where(legal.any(axis=1)[:, None], tokens.step[chosen[:, None], states], states)
    return np.vstack([start, states])
