"""The shape of a set of tables. It depends on the graph and the blank's home, not on labels."""

import hashlib
from functools import cached_property
from itertools import accumulate
from math import perm

from attrs import frozen

from games.graphs import Graph
from games.sliding.frame import Playfield, Shape

SMALL_ENTRIES, LARGE_ENTRIES = 1 << 24, 1 << 28  # the most in one pattern's plain table
COMPACT_ORDER, COMPACT_TILES = 16, 8  # four bits a cell, in half a word

Symmetry = tuple[int, ...]


@frozen
class Scheme:
    """Tables for patterns of up to `most` tiles.

    A *plain* index reads the cells of a pattern's tiles as the digits of a number, the first tile
    lowest. Where that would be too large, a *compact* one ranks them among the arrangements.
    """

    graph: Graph
    shape: Shape | None
    blank: int
    most: int

    @cached_property
    def sizes(self) -> list[int]:
        full, rest = divmod(self.graph.order - 1, self.most)
        return [self.most] * full + [rest] * (rest > 0)

    @property
    def compact(self) -> bool:
        return bool(self.graph.order**self.most > LARGE_ENTRIES)

    @property
    def base(self) -> int:
        return COMPACT_ORDER if self.compact else self.graph.order

    @cached_property
    def offsets(self) -> list[int]:
        """Where each pattern's table begins, and at last the total size."""
        order = self.graph.order
        entries = (perm(order, size) if self.compact else order**size for size in self.sizes)
        return [0, *accumulate(entries)]

    def weights(self, size: int) -> list[int]:
        """What each tile's digit is worth in the compact index of a pattern of this size."""
        return [perm(self.graph.order, at) * (at < size) for at in range(COMPACT_TILES)]

    @property
    def name(self) -> str:
        digest = hashlib.sha256(repr((self.graph.order, self.graph.edges)).encode()).hexdigest()
        return f"sliding-{digest[:20]}-blank{self.blank}-most{self.most}"

    def __str__(self) -> str:
        board = "{}x{}".format(*self.shape) if self.shape else f"{self.graph.order}-vertex"
        sizes = "-".join(map(str, self.sizes))
        return f"{sizes} pattern tables for the {board} board with the blank on {self.blank}"


def schemes(frame: Playfield) -> tuple[Scheme, list[Scheme]]:
    """The small scheme for a frame, and the larger ones, largest first."""
    order, blank = frame.graph.order, views(frame)[0][frame.goal.index(0)]

    def most_within(entries: int) -> int:
        return max(size for size in range(1, max(2, order)) if order**size <= entries)

    small, large = most_within(SMALL_ENTRIES), most_within(LARGE_ENTRIES)
    if order <= COMPACT_ORDER and order > COMPACT_TILES:
        large = max(large, COMPACT_TILES)
    found = [Scheme(frame.graph, frame.shape, blank, most) for most in range(large, small - 1, -1)]
    return found[-1], found[:-1]


def views(frame: Playfield) -> list[Symmetry]:
    """The symmetries of a rectangle that take the blank's home as near to cell 0 as it can get.

    Seen through any of them, a board can be looked up in the same tables, and is as far from home.
    """
    if not frame.shape:
        return [tuple(range(frame.graph.order))]
    rows, columns = frame.shape
    grid = [[row * columns + column for column in range(columns)] for row in range(rows)]
    grids = [grid, [list(line) for line in zip(*grid, strict=True)]] if rows == columns else [grid]
    flips = [(down, across) for down in (1, -1) for across in (1, -1)]
    found = [
        tuple(c for line in g[::down] for c in line[::across])
        for g in grids
        for down, across in flips
    ]
    home = frame.goal.index(0)
    least = min(symmetry[home] for symmetry in found)
    return [symmetry for symmetry in found if symmetry[home] == least]
