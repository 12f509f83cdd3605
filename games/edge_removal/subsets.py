"""The value of every subset of a core's edges, a byte each, from the empty set upwards.

The table has a *row* for each subset of the high edges, and a column for each subset of the low
ones. A row needs only rows with one high edge fewer, so rows of equal size can go together, in
*tiles*. Cuts of high edges are tried along each row. Then the tile is turned on its side, and cuts
of low edges are tried across the rows. So every inner loop is long, and runs on vector registers.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.edge_removal.captures import Core
from statespace import Budget
from statespace.bits import lowest
from statespace.native import Bounds, Oracle, compiled, share_out

Array = NDArray[np.signedinteger]

LOW_EDGES = 10
LANES = 256  # rows in a tile
PITCH = LANES + 64  # between the lines of a turned tile; a power of two would thrash the cache
ROWS_AT_A_TIME = 16 * LANES  # between looks at the budget
WORST = -127


class Plan(NamedTuple):
    low: int
    ground: int  # the vertex at a loop's other end, which is never freed
    ends: Array
    incident: Array  # for each vertex, the bits of its edges
    bare: Array  # for each vertex and column, whether it has no low edge


def relax(best: Array, rest: Array, frees_u: Array, frees_v: Array) -> None:
    """Try one cut in many graphs at once. The casts keep the arithmetic in bytes."""
    for at in range(len(best)):
        points = np.int8(frees_u[at] + frees_v[at])
        value = np.int8(points + rest[at]) if points else np.int8(-rest[at])
        best[at] = max(best[at], value)


def freed(plan: Plan, edges: int, edge: int, end: int) -> int:
    """An end of `edge`, if no other of these edges holds it; else the ground."""
    vertex: int = plan.ends[2 * edge + end]
    return vertex if edges & plan.incident[vertex] == 1 << edge else plan.ground


def cut_high_edges(plan: Plan, table: Array, row: int) -> None:
    best, edges = table[row], row << plan.low
    best[:] = WORST
    left = edges
    while left:
        edge = lowest(left)
        u, v = freed(plan, edges, edge, 0), freed(plan, edges, edge, 1)
        relax(best, table[row ^ 1 << edge - plan.low], plan.bare[u], plan.bare[v])
        left &= left - 1
    if row == 0:
        best[0] = 0  # the game is over


def cut_low_edges(plan: Plan, turned: Array, bare: Array) -> None:
    for column in range(1 << plan.low):
        left = column
        while left:
            edge = lowest(left)
            u, v = freed(plan, column, edge, 0), freed(plan, column, edge, 1)
            relax(turned[column][:LANES], turned[column ^ 1 << edge], bare[u], bare[v])
            left &= left - 1


def fill(plan: Plan, table: Array, rows: Array, turned: Array, bare: Array) -> None:
    """Work out these rows, which have equally many edges. The last two are scratch space."""
    for first in range(0, len(rows), LANES):
        tile = rows[first : first + LANES]
        for lane in range(len(tile)):
            cut_high_edges(plan, table, tile[lane])
            for vertex in range(plan.ground):
                bare[vertex, lane] = tile[lane] << plan.low & plan.incident[vertex] == 0
            values = table[tile[lane]]
            for column in range(len(values)):
                turned[column, lane] = values[column]
        cut_low_edges(plan, turned, bare)
        for lane in range(len(tile)):
            values = table[tile[lane]]
            for column in range(len(values)):
                values[column] = turned[column, lane]


class Sweep(Oracle[Core]):
    """Values for the cores within the first, in 2**edges bytes.

    A probe fills just the rows that it needs, and one that is stopped keeps what it has filled.
    """

    name = "native-sweep"

    def __init__(self, core: Core, budget: Budget) -> None:
        self._core, self._budget, self._plan = core, budget, (plan := _plan(core))
        budget.reserve(1 << len(core))
        self._table = np.empty((1 << len(core) - plan.low, 1 << plan.low), np.int8)
        self._is_filled = np.zeros(len(self._table), bool)
        shapes = (1 << plan.low, PITCH), (plan.ground + 1, LANES)
        self._scratches = [
            [np.zeros(shape, np.int8) for shape in shapes] for _ in range(budget.threads)
        ]
        self._kernel = compiled(fill, (plan, self._table, plan.ends, *self._scratches[0]), budget)

    def probe(self, state: Core, target: int) -> Bounds:
        row, _ = self._place_of(state)
        if not self._is_filled[row]:
            self._fill_up_to(row)
        return self.known(state)

    def known(self, state: Core) -> Bounds:
        row, column = self._place_of(state)
        if not self._is_filled[row]:
            return Bounds()
        value = int(self._table[row, column])
        return Bounds(value, value)

    def _fill_up_to(self, top: int) -> None:
        budget, needed = self._budget, _subsets_of(top)
        needed = needed[~self._is_filled[needed]]
        sizes = np.bitwise_count(needed)
        for size in range(int(sizes.min()), top.bit_count() + 1):
            budget.report("Sweeping all subsets", float(np.mean(sizes < size)))
            rows = needed[sizes == size]
            batches = np.split(rows, range(ROWS_AT_A_TIME, len(rows), ROWS_AT_A_TIME))
            share_out(self._fill, batches, budget, visits=lambda rows: len(rows) << self._plan.low)
        budget.report("Searching")

    def _fill(self, rows: Array, thread: int) -> None:
        self._kernel(self._plan, self._table, rows, *self._scratches[thread])
        self._is_filled[rows] = True

    def _place_of(self, state: Core) -> tuple[int, int]:
        """The row and the column of a core."""
        left, subset = Counter(state), 0
        for bit, edge in enumerate(self._core):
            if left[edge]:
                left[edge] -= 1
                subset |= 1 << bit
        if left.total():
            raise ValueError("this state has an edge that the game did not begin with")
        return divmod(subset, 1 << self._plan.low)


def _subsets_of(bits: int) -> Array:
    """The numbers that have no bits but these, in order."""
    subsets = np.zeros(1, np.int64)
    for at in range(bits.bit_length()):
        if bits >> at & 1:
            subsets = np.concatenate([subsets, subsets | 1 << at])
    return subsets


def _plan(core: Core) -> Plan:
    vertices = sorted({vertex for edge in core for vertex in edge})
    ground, low = len(vertices), min(LOW_EDGES, len(core))
    ends = [(vertices.index(u), ground if u == v else vertices.index(v)) for u, v in core]
    incident = np.array(
        [sum(1 << at for at, edge in enumerate(core) if v in edge) for v in vertices] + [0]
    )
    bare = (incident[:, None] & np.arange(1 << low) == 0).astype(np.int8)
    bare[ground] = 0
    return Plan(low, ground, np.array(ends, np.int64).ravel(), incident, bare)
