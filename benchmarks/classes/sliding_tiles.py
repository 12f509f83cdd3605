"""The sliding puzzle, on a flat tuple in which 0 is the gap."""

from typing import NamedTuple


class Board(NamedTuple):
    tiles: tuple[int, ...]
    width: int

    def moves(self):
        row, column = divmod(self.tiles.index(0), self.width)
        last_row = len(self.tiles) // self.width - 1
        fits = {"up": row, "down": row < last_row, "left": column, "right": column < self.width - 1}
        return [way for way in fits if fits[way]]

    def apply(self, way):
        tiles, gap = list(self.tiles), self.tiles.index(0)
        other = gap + {"up": -self.width, "down": self.width, "left": -1, "right": 1}[way]
        tiles[gap], tiles[other] = tiles[other], tiles[gap]
        return self._replace(tiles=tuple(tiles))

    def solved(self):
        return self.tiles == tuple(range(len(self.tiles)))


def start(rows: int = 3, width: int = 4):
    return Board(tuple(range(rows * width)), width)
