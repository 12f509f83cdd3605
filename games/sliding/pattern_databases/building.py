"""Fill pattern tables, by breadth-first search from the goal.

Moves of other tiles are free, so the blank roams the whole *region* that the pattern's tiles leave
open to it. For each placement, two masks of cells say where the blank has been. A cell in both is
done; one in a single mask waits for its turn, which comes at even or at odd depths.
"""

from math import perm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.sliding.distances import distances_from
from games.sliding.pattern_databases.partition import Patterns
from games.sliding.pattern_databases.rules import compact_index
from games.sliding.pattern_databases.scheme import Scheme
from statespace import Budget
from statespace.bits import lowest, scratch, wrap
from statespace.native import compiled, run_together

Array = NDArray[np.integer]

SLICE = 1 << 19  # placements between looks at the budget
MOST_TILES = 16


class Pattern(NamedTuple):
    order: int
    size: int
    compact: bool
    near: Array  # for each cell, the mask of its neighbours
    weights: Array


def place(pattern: Pattern, index: int, cells: list[int]) -> tuple[int, int]:
    """Fill `cells` from an index. Return their mask, and them as digits of four bits."""
    taken = digits = 0
    unused = -0x123456789ABCDF0  # the cells 0 to 15, as digits
    for tile in range(pattern.size):
        base = pattern.order - tile if pattern.compact else pattern.order
        rest = int(np.int64(np.uint32(index) // np.uint32(base)))  # a short division is quicker
        index, cell = rest, index - base * rest
        if pattern.compact:
            below = (1 << 4 * cell) - 1
            cell, unused = unused >> 4 * cell & 15, unused & below | unused >> 4 & ~below
        cells[tile] = cell
        taken, digits = taken | 1 << cell, digits | cell << 4 * tile
    return taken, digits


def flood(pattern: Pattern, seeds: int, taken: int) -> int:
    """The cells that the blank can reach from `seeds`."""
    region = waiting = seeds
    while waiting:
        fresh = pattern.near[lowest(waiting)] & ~taken & ~region
        region, waiting = region | fresh, wrap(waiting & waiting - 1) | fresh
    return region


def advance(
    pattern: Pattern, masks: Array, table: Array, depth: int, first: int, end: int
) -> tuple[int, int]:
    """Expand the placements in a range whose turn it is. Count them, and those that are new."""
    now, later = depth & 1, ~depth & 1
    cells = scratch(MOST_TILES)
    expanded = new = 0
    for index in range(first, end):
        mine, others = np.int64(masks[index, now]), np.int64(masks[index, later])
        if not mine & ~others:
            continue
        expanded += 1
        if not mine & others:
            table[index] = min(depth, 255)
            new += 1
        taken, digits = place(pattern, index, cells)
        region = flood(pattern, int(mine & ~others), taken)
        masks[index, now], masks[index, later] = mine | region, others | region
        for tile in range(pattern.size):
            cell = cells[tile]
            targets = pattern.near[cell] & region
            while targets:
                step = lowest(targets) - cell
                child = index + step * pattern.weights[tile]
                if pattern.compact:
                    child = compact_index(digits + (step << 4 * tile), pattern.weights, 0)
                masks[child, later] |= 1 << cell & ~np.int64(masks[child, now])
                targets = wrap(targets & targets - 1)
    return expanded, new


def memory_needed(scheme: Scheme, threads: int) -> int:
    """The bytes that building takes at its peak."""
    largest = np.diff(scheme.offsets)[:threads].sum()
    return int(scheme.offsets[-1] + 2 * _mask_type(scheme).itemsize * largest)


def build(scheme: Scheme, patterns: Patterns, budget: Budget) -> Array:
    """All of a scheme's tables, end to end. Each thread takes a pattern at a time."""
    budget.reserve(memory_needed(scheme, 1))
    threads = max(
        t
        for t in range(1, budget.threads + 1)
        if t == 1 or memory_needed(scheme, t) < budget.room()
    )
    tables = np.zeros(scheme.offsets[-1], np.uint8)
    no_masks = np.zeros((0, 2), _mask_type(scheme))
    kernel = compiled(advance, (_pattern(scheme, 1), no_masks, tables, 0, 0, 0), budget)
    waiting, halt, filled = iter(enumerate(patterns)), [0], [0] * len(patterns)

    def fill(number: int, homes: list[int]) -> None:
        pattern = _pattern(scheme, len(homes))
        table = tables[scheme.offsets[number] : scheme.offsets[number + 1]]
        masks = np.zeros((len(table), 2), no_masks.dtype)
        masks[_goal_index(scheme, pattern, homes), 0] = 1 << scheme.blank
        depth, expanded = 0, 1
        while expanded:
            expanded = 0
            for first in range(0, len(table), SLICE):
                if halt[0]:
                    return
                counts = kernel(pattern, masks, table, depth, first, min(first + SLICE, len(table)))
                expanded, filled[number] = expanded + counts[0], filled[number] + counts[1]
            depth += 1

    def work() -> None:
        for number, homes in waiting:
            fill(number, homes)

    def poll() -> None:
        total = sum(perm(scheme.graph.order, size) for size in scheme.sizes)
        budget.report("Building pattern tables", sum(filled) / total)
        budget.tick(0)

    run_together([work] * threads, halt, poll)
    return tables


def distance_tables(scheme: Scheme, patterns: Patterns) -> Array:
    """Plain tables that only add up each tile's distance. They are weak, but take no time."""
    tables = []
    for homes in patterns:
        table = np.zeros(1, np.uint8)
        for home in homes:
            steps = np.minimum(distances_from(scheme.graph, home), 255 // len(homes))
            table = np.add.outer(steps.astype(np.uint8), table).ravel()
        tables.append(table)
    return np.concatenate(tables)


def _mask_type(scheme: Scheme) -> np.dtype[np.integer]:
    order = scheme.graph.order
    return np.dtype(np.uint16 if order <= 16 else np.uint32 if order <= 32 else np.int64)


def _pattern(scheme: Scheme, size: int) -> Pattern:
    order = scheme.graph.order
    near = [sum(1 << cell for cell in set(cells)) for cells in scheme.graph.neighbours]
    weights = scheme.weights(size) if scheme.compact else [order**tile for tile in range(size)]
    return Pattern(order, size, scheme.compact, np.array(near), np.array(weights))


def _goal_index(scheme: Scheme, pattern: Pattern, homes: list[int]) -> int:
    digits = sum(home * scheme.base**tile for tile, home in enumerate(homes))
    return compact_index(digits, pattern.weights.tolist(), 0) if scheme.compact else int(digits)
