"""Puzzles of tokens in many styles. `PUZZLES[name](large)` gives a start, small or large."""

from collections import deque
from dataclasses import dataclass, replace
from enum import Enum
from itertools import pairwise, permutations, product
from typing import NamedTuple

import numpy as np

PUZZLES = {}
WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def puzzle(start):
    PUZZLES[start.__name__] = start
    return start


def neighbours(at, width, size):
    row, column = divmod(at, width)
    for down, right in WAYS.values():
        if 0 <= row + down < size // width and 0 <= column + right < width:
            yield at + down * width + right


class Pancakes(NamedTuple):
    sizes: tuple

    def moves(self):
        return range(2, len(self.sizes) + 1)

    def apply(self, count):
        return type(self)(self.sizes[:count][::-1] + self.sizes[count:])

    def solved(self):
        return list(self.sizes) == sorted(self.sizes)


@puzzle
def pancakes(large):
    return Pancakes((2, 1, *range(3, 21 if large else 6)))


class Ascending(Pancakes):
    def cost(self, count):
        return count

    def solved(self):
        return all(a < b for a, b in pairwise(self.sizes))


@puzzle
def heavy_pancakes(large):
    return Ascending((2, 1, *range(3, 21 if large else 6)))


class Burnt(Pancakes):
    def apply(self, count):
        return Burnt(tuple(-size for size in reversed(self.sizes[:count])) + self.sizes[count:])

    def solved(self):
        return self.sizes == tuple(range(1, len(self.sizes) + 1))


@puzzle
def burnt(large):
    return Burnt((-2, -1, *range(3, 15 if large else 5)))


class Letters(NamedTuple):
    """A sliding puzzle in a string, with letters that repeat."""

    text: str
    goal: str
    width: int

    def moves(self):
        return list(neighbours(self.text.index("_"), self.width, len(self.text)))

    def apply(self, to):
        low, high = sorted((to, self.text.index("_")))
        t = self.text
        return self._replace(text=t[:low] + t[high] + t[low + 1 : high] + t[low] + t[high + 1 :])

    def solved(self):
        return self.text == self.goal


@puzzle
def letters(large):
    if large:
        return Letters("RATEYOURMINDPLA_", "RATEYOURMINDPAL_", 4)
    return Letters("ABCA_D", "DCBAA_", 3)


@dataclass(frozen=True)
class Rings:
    """Two rings of coloured beads that cross, in bytes. They turn one way only."""

    beads: bytes
    rings: tuple

    def moves(self):
        return range(len(self.rings))

    def apply(self, which):
        ring, beads = self.rings[which], bytearray(self.beads)
        for a, b in zip(ring, ring[1:] + ring[:1], strict=True):
            beads[b] = self.beads[a]
        return replace(self, beads=bytes(beads))

    def solved(self):
        return self.beads == bytes(sorted(self.beads))


@puzzle
def rings(large):
    if large:
        return Rings(
            b"rgby" * 5 + b"rg", (tuple(range(12)), (0, *range(12, 15), 4, *range(15, 22)))
        )
    return Rings(b"rgbrgbr", ((0, 1, 2, 3), (2, 4, 5, 6)))


class Nibbles(NamedTuple):
    """A sliding puzzle in one int, with the blank's place beside it."""

    board: int
    blank: int
    width: int
    size: int

    def moves(self):
        return list(neighbours(self.blank, self.width, self.size))

    def apply(self, to):
        tile = self.board >> 4 * to & 15
        board = self.board & ~(15 << 4 * to) | tile << 4 * self.blank
        return self._replace(board=board, blank=to)

    def solved(self):
        return self.board == sum(tile << 4 * tile for tile in range(self.size))


@puzzle
def nibbles(large):
    return Nibbles(0xFEDCBA9876543201, 1, 4, 16) if large else Nibbles(0x543201, 1, 3, 6)


class Decimal(NamedTuple):
    """A sliding puzzle in decimal digits. A move names a tile, and costs its number."""

    digits: int
    size: int

    def tiles(self):
        return [self.digits // 10**at % 10 for at in range(self.size)]

    def moves(self):
        tiles = self.tiles()
        return [tiles[at] for at in neighbours(tiles.index(0), 3, self.size)]

    def apply(self, tile):
        tiles = self.tiles()
        moved = tile * 10 ** tiles.index(0) - tile * 10 ** tiles.index(tile)
        return self._replace(digits=self.digits + moved)

    def cost(self, tile):
        return tile

    def solved(self):
        return self.tiles() == list(range(self.size))


@puzzle
def decimal(large):
    return Decimal(876543201, 9) if large else Decimal(543201, 6)


class Numbered(NamedTuple):
    """A sliding puzzle whose moves name tiles."""

    tiles: tuple
    width: int

    def moves(self):
        blank = self.tiles.index(None)
        return [self.tiles[at] for at in neighbours(blank, self.width, len(self.tiles))]

    def apply(self, tile):
        tiles = (None if t == tile else tile if t is None else t for t in self.tiles)
        return self._replace(tiles=tuple(tiles))

    def solved(self):
        return self.tiles == (*range(1, len(self.tiles)), None)


@puzzle
def numbered(large):
    return Numbered((*range(1, 15), None, 15), 4) if large else Numbered((1, 2, 3, 4, None, 5), 3)


class SwappedBits(NamedTuple):
    """A ring of nibbles. A move swaps two by exclusive or, or turns the ring."""

    ring: int
    size: int

    def moves(self):
        return "swap", "left", "right"

    def apply(self, move):
        ring, bits = self.ring, 4 * self.size
        if move == "swap":
            differ = (ring ^ ring >> 8) & 15
            return self._replace(ring=ring ^ differ ^ differ << 8)
        by = 4 if move == "left" else bits - 4
        return self._replace(ring=(ring << by | ring >> bits - by) & (1 << bits) - 1)

    def solved(self):
        return all(self.ring >> 4 * at & 15 == at for at in range(self.size))


@puzzle
def swapped_bits(large):
    return SwappedBits(0xCBA9876543012, 13) if large else SwappedBits(0x43012, 5)


class Graph:
    """Tokens on a graph, in a dict that has no key for an empty vertex."""

    def __init__(self, tokens, edges, goal):
        self.tokens, self.edges, self.goal = tokens, edges, goal

    def __eq__(self, other):
        return self.tokens == other.tokens

    def __hash__(self):
        return hash(frozenset(self.tokens.items()))

    def __repr__(self):
        return str(self.tokens)

    def moves(self):
        ways = [*self.edges, *((b, a) for a, b in self.edges)]
        return [(a, b) for a, b in ways if a in self.tokens and b not in self.tokens]

    def apply(self, move):
        tokens = dict(self.tokens)
        tokens[move[1]] = tokens.pop(move[0])
        return Graph(tokens, self.edges, self.goal)

    def solved(self):
        return self.tokens == dict(self.goal)


@puzzle
def graph(large):
    names = "abcdefghijklmn" if large else "abcdef"
    edges = (*pairwise(names), (names[0], names[-1]), (names[0], names[3]))
    tokens = {name: name.upper() for name in names[:-2]}
    return Graph(tokens, edges, tuple(zip(names[2:], tokens.values(), strict=True)))


@dataclass(frozen=True)
class Torus:
    """A dict from cells to tiles. Rows and columns go round."""

    tiles: dict
    rows: int
    columns: int

    def __hash__(self):
        return hash(tuple(self.tiles.values()))

    def moves(self):
        lines = [("row", r) for r in range(self.rows)] + [("col", c) for c in range(self.columns)]
        return [(*line, by) for line in lines for by in (1, -1)]

    def apply(self, move):
        kind, line, by = move
        tiles = {}
        for r, c in self.tiles:
            if kind == "row" and r == line:
                tiles[r, c] = self.tiles[r, (c - by) % self.columns]
            elif kind == "col" and c == line:
                tiles[r, c] = self.tiles[(r - by) % self.rows, c]
            else:
                tiles[r, c] = self.tiles[r, c]
        return replace(self, tiles=tiles)

    def solved(self):
        return all(tile == r * self.columns + c for (r, c), tile in self.tiles.items())


@puzzle
def torus(large):
    rows, columns = (4, 4) if large else (2, 3)
    tiles = {cell: at for at, cell in enumerate(product(range(rows), range(columns)))}
    return Torus(tiles, rows, columns).apply(("row", 0, 1))


class Knights(NamedTuple):
    """Two sets of squares. The knights must change places."""

    white: frozenset
    black: frozenset
    rows: int

    def moves(self):
        taken = self.white | self.black
        for r, c in sorted(taken):
            for down, right in product((-2, -1, 1, 2), repeat=2):
                to = r + down, c + right
                is_inside = 0 <= to[0] < self.rows and 0 <= to[1] < 3
                if abs(down) != abs(right) and is_inside and to not in taken:
                    yield (r, c), to

    def apply(self, move):
        a, b = move
        if a in self.white:
            return self._replace(white=self.white - {a} | {b})
        return self._replace(black=self.black - {a} | {b})

    def solved(self):
        return all(r == 0 for r, _ in self.black) and all(r == self.rows - 1 for r, _ in self.white)


@puzzle
def knights(large):
    rows, columns = (6, (0, 1, 2)) if large else (3, (0, 2))
    return Knights(*(frozenset((r, c) for c in columns) for r in (0, rows - 1)), rows)


class Frogs(NamedTuple):
    """Toads and frogs on two bitboards. Nobody goes back."""

    toads: int
    frogs: int
    size: int

    def moves(self):
        empty = ~(self.toads | self.frogs)
        for at, by in product(range(self.size), (1, 2)):
            if self.toads >> at & 1 and at + by < self.size and empty >> at + by & 1:
                yield at, at + by
            if self.frogs >> at & 1 and at - by >= 0 and empty >> at - by & 1:
                yield at, at - by

    def apply(self, move):
        both = 1 << move[0] | 1 << move[1]
        if self.toads >> move[0] & 1:
            return self._replace(toads=self.toads ^ both)
        return self._replace(frogs=self.frogs ^ both)

    def solved(self):
        return self.frogs == (1 << self.frogs.bit_count()) - 1 and self.toads >> self.size - 1 == 1


@puzzle
def frogs(large):
    each, size = (7, 17) if large else (3, 10)
    return Frogs((1 << each) - 1, (1 << each) - 1 << size - each, size)


@dataclass(frozen=True)
class Grid:
    """Rows of tiles. A block of four turns, and the goal fixes only the first row."""

    rows: tuple

    def moves(self):
        return list(product(range(len(self.rows) - 1), range(len(self.rows[0]) - 1), (True, False)))

    def apply(self, move):
        r, c, clockwise = move
        g = [list(row) for row in self.rows]
        for _ in range(1 if clockwise else 3):
            g[r][c], g[r][c + 1], g[r + 1][c + 1], g[r + 1][c] = (
                g[r + 1][c],
                g[r][c],
                g[r][c + 1],
                g[r + 1][c + 1],
            )
        return Grid(tuple(map(tuple, g)))

    def solved(self):
        return self.rows[0] == tuple(range(len(self.rows[0])))


@puzzle
def grid(large):
    rows, columns = (4, 4) if large else (2, 3)
    return Grid(tuple(tuple(range(r * columns, (r + 1) * columns)) for r in range(rows))[::-1])


class NestedTiles(NamedTuple):
    """A sliding puzzle in rows, which knows the row and the column of its blank."""

    rows: tuple
    row: int
    column: int

    def moves(self):
        for name, (down, right) in WAYS.items():
            if 0 <= self.row + down < len(self.rows) and 0 <= self.column + right < len(
                self.rows[0]
            ):
                yield name

    def apply(self, name):
        row, column = self.row + WAYS[name][0], self.column + WAYS[name][1]
        rows = [list(each) for each in self.rows]
        rows[self.row][self.column], rows[row][column] = rows[row][column], 0
        return NestedTiles(tuple(map(tuple, rows)), row, column)

    def solved(self):
        flat = [tile for row in self.rows for tile in row]
        return flat == sorted(flat)


@puzzle
def nested_tiles(large):
    rows, columns = (4, 4) if large else (2, 3)
    board = tuple(tuple(range(r * columns, (r + 1) * columns)) for r in range(rows))
    return NestedTiles(board, 0, 0).apply("down").apply("right")


class Colour(Enum):
    RED, GREEN, BLUE = range(3)


class Piece(NamedTuple):
    colour: Colour
    is_up: bool


class Coins(NamedTuple):
    """Coins with two sides on a ring. The goal asks for their sides, and for one colour."""

    coins: tuple

    def moves(self):
        return "turn", "flip"

    def apply(self, move):
        coins = deque(self.coins)
        if move == "turn":
            coins.rotate(1)
        else:
            for coin in [coins.popleft() for _ in range(3)]:
                coins.appendleft(coin._replace(is_up=not coin.is_up))
        return Coins(tuple(coins))

    def solved(self):
        return all(coin.is_up for coin in self.coins) and self.coins[0].colour is Colour.BLUE


@puzzle
def coins(large):
    return Coins(tuple(Piece(Colour(at % 3), at > 2) for at in range(14 if large else 4)))


class Corners(NamedTuple):
    """Two rows that travel together: which corner is where, and how it is twisted."""

    corners: tuple
    twists: tuple
    turns: tuple

    def moves(self):
        return range(len(self.turns))

    def apply(self, move):
        sources, added = self.turns[move]
        twists = tuple(
            (self.twists[at] + more) % 3 for at, more in zip(sources, added, strict=True)
        )
        return self._replace(corners=tuple(self.corners[at] for at in sources), twists=twists)

    def solved(self):
        return self.corners == tuple(sorted(self.corners)) and not any(self.twists)


@puzzle
def corners(large):
    turns = (
        ((3, 0, 1, 2, 4, 5, 6), (0, 0, 0, 0, 0, 0, 0)),
        ((4, 1, 2, 0, 6, 5, 3), (2, 0, 0, 1, 1, 0, 2)),
        ((1, 5, 2, 3, 0, 4, 6), (1, 2, 0, 0, 2, 1, 0)),
    )
    turns = turns if large else (((1, 2, 0, 3), (0, 0, 0, 0)), ((0, 2, 3, 1), (0, 1, 2, 0)))
    size = len(turns[0][0])
    return Corners(tuple(range(size)), (0,) * size, turns).apply(1).apply(0)


class Discs(NamedTuple):
    """The towers of Hanoi, as the peg of each disc in two bits."""

    pegs: int
    discs: int

    def top(self, peg):
        return next((d for d in range(self.discs) if self.pegs >> 2 * d & 3 == peg), self.discs)

    def moves(self):
        return [(a, b) for a, b in permutations(range(4), 2) if self.top(a) < self.top(b)]

    def apply(self, move):
        return self._replace(pegs=self.pegs ^ (move[0] ^ move[1]) << 2 * self.top(move[0]))

    def solved(self):
        return self.pegs == 4**self.discs - 1


@puzzle
def discs(large):
    return Discs(0, 12 if large else 5)


class Towers(NamedTuple):
    """The towers of Hanoi, as stacks."""

    pegs: tuple

    def moves(self):
        pegs = self.pegs
        pairs = permutations(range(len(pegs)), 2)
        return [(a, b) for a, b in pairs if pegs[a] and (not pegs[b] or pegs[a][-1] < pegs[b][-1])]

    def apply(self, move):
        a, b = move
        pegs = list(self.pegs)
        pegs[a], pegs[b] = pegs[a][:-1], pegs[b] + pegs[a][-1:]
        return type(self)(tuple(pegs))

    def solved(self):
        return not any(self.pegs[:-1])


@puzzle
def towers(large):
    return Towers((tuple(range(12 if large else 4, 0, -1)), (), (), ()))


class Tubes(Towers):
    """Balls in tubes that hold three each."""

    def moves(self):
        pairs = permutations(range(len(self.pegs)), 2)
        return [(a, b) for a, b in pairs if self.pegs[a] and len(self.pegs[b]) < 3]

    def solved(self):
        return all(len(set(tube)) <= 1 and len(tube) in (0, 3) for tube in self.pegs)


@puzzle
def tubes(large):
    return Tubes(
        (tuple("rgb"), tuple("gbr"), tuple("brg"), ())
        if large
        else (tuple("rgr"), tuple("grg"), ())
    )


class Cars(NamedTuple):
    """Cars that slide along their lanes. The first must reach the far end."""

    places: tuple
    lanes: tuple  # for each car: whether it goes across, its lane, and its length

    def cells(self, car, place):
        across, lane, length = self.lanes[car]
        return {(lane, place + at) if across else (place + at, lane) for at in range(length)}

    def moves(self):
        taken = set()
        for car, place in enumerate(self.places):
            taken |= self.cells(car, place)
        for car, place in enumerate(self.places):
            across, lane, length = self.lanes[car]
            for by, edge in (-1, place - 1), (1, place + length):
                if 0 <= edge < 6 and ((lane, edge) if across else (edge, lane)) not in taken:
                    yield car, by

    def apply(self, move):
        places = list(self.places)
        places[move[0]] += move[1]
        return self._replace(places=tuple(places))

    def solved(self):
        return self.places[0] == 4


@puzzle
def cars(large):
    lanes = ((True, 2, 2), (False, 3, 3), (True, 4, 3), (False, 0, 3))
    more = ((True, 0, 2), (False, 5, 3), (True, 5, 2), (False, 1, 2))
    return Cars((1, 1, 2, 1, 0, 0, 4, 4), lanes + more) if large else Cars((1, 1, 2, 1), lanes)


class Crates(NamedTuple):
    """A porter who pushes crates, and cannot pull them."""

    porter: tuple
    crates: frozenset
    floor: frozenset

    def moves(self):
        r, c = self.porter
        for name, (down, right) in WAYS.items():
            to, beyond = (r + down, c + right), (r + 2 * down, c + 2 * right)
            can_push = beyond in self.floor and beyond not in self.crates
            if to in self.floor and (to not in self.crates or can_push):
                yield name

    def apply(self, name):
        (r, c), (down, right) = self.porter, WAYS[name]
        to, crates = (r + down, c + right), self.crates
        if to in crates:
            crates = crates - {to} | {(r + 2 * down, c + 2 * right)}
        return Crates(to, crates, self.floor)

    def solved(self):
        return all(r == 0 for r, _ in self.crates)


@puzzle
def crates(large):
    size = 5 if large else 4
    floor = frozenset(product(range(size), repeat=2)) - {(size - 1, 0)}
    return Crates((0, 0), frozenset({(1, 1), (2, 2), (1, 3)} if large else {(1, 1), (2, 2)}), floor)


class Lights(NamedTuple):
    lit: int
    width: int

    def moves(self):
        return range(self.width**2)

    def apply(self, at):
        switched = sum(1 << each for each in (at, *neighbours(at, self.width, self.width**2)))
        return self._replace(lit=self.lit ^ switched)

    def solved(self):
        return not self.lit


@puzzle
def lights(large):
    return Lights(0b101000111, 5 if large else 3)


class Positions(NamedTuple):
    """A sliding puzzle, as the place of each tile. Tile 0 is the blank."""

    places: tuple
    width: int

    def moves(self):
        return list(neighbours(self.places[0], self.width, len(self.places)))

    def apply(self, to):
        places = list(self.places)
        tile = places.index(to)
        places[0], places[tile] = to, places[0]
        return self._replace(places=tuple(places))

    def solved(self):
        return self.places == tuple(range(len(self.places)))


@puzzle
def positions(large):
    return Positions((1, 0, *range(2, 16 if large else 6)), 4 if large else 3)


class Matrix:
    """An array whose rows and columns go round. Any rows will do, as long as each is plain."""

    def __init__(self, cells):
        self.cells = cells

    def __eq__(self, other):
        return np.array_equal(self.cells, other.cells)

    def __hash__(self):
        return hash(self.cells.tobytes())

    def __repr__(self):
        return str(self.cells.tolist())

    def moves(self):
        return [(axis, line) for axis, size in enumerate(self.cells.shape) for line in range(size)]

    def apply(self, move):
        cells = self.cells.copy()
        view = cells.T if move[0] else cells
        view[move[1]] = np.roll(view[move[1]], 1)
        return Matrix(cells)

    def solved(self):
        return all(len(set(row)) == 1 for row in self.cells.tolist())


@puzzle
def matrix(large):
    return Matrix(np.arange(16).reshape(4, 4) % 4 if large else np.arange(6).reshape(2, 3) % 2)
