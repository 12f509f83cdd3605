"""The dots, lines and boxes of an empty board.

Dots are named like squares in a spreadsheet, and a line after its two dots:

      a   b   c
    1 +---+   +      a1-b1 and a1-a2 are drawn
      |
    2 +   +   +
"""

from functools import cached_property
from itertools import product
from string import ascii_lowercase

from attrs import frozen

from games.graphs.graph import Pair

MOST_BOXES = len(ascii_lowercase) - 1  # along a side

Dot = tuple[int, int]  # a row and a column; a box is known by the dot at its top left


class Line(str):
    """A move, such as `a1-b1`."""

    __slots__ = ()

    @classmethod
    def between(cls, one: Dot, other: Dot) -> "Line":
        return cls("-".join(f"{ascii_lowercase[c]}{r + 1}" for r, c in sorted([one, other])))

    @property
    def aliases(self) -> tuple[str, ...]:
        """A line may be typed from either end, and without its dash."""
        one, other = self.split("-")
        return f"{other}-{one}", one + other, other + one


@frozen
class Grid:
    """`rows` and `columns` count boxes. A set of lines is a number with a bit for each."""

    rows: int
    columns: int

    @cached_property
    def dots(self) -> list[Dot]:
        return list(product(range(self.rows + 1), range(self.columns + 1)))

    @cached_property
    def ends(self) -> list[tuple[Dot, Dot]]:
        """The two dots of each line, in reading order."""
        pairs = (((r, c), end) for r, c in self.dots for end in ((r, c + 1), (r + 1, c)))
        return [(dot, (r, c)) for dot, (r, c) in pairs if r <= self.rows and c <= self.columns]

    @cached_property
    def lines(self) -> list[Line]:
        return [Line.between(*ends) for ends in self.ends]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The bit of each line, under any of its names."""
        return {name: at for at, line in enumerate(self.lines) for name in (line, *line.aliases)}

    def bit(self, one: Dot, other: Dot) -> int:
        return 1 << self.numbers[Line.between(one, other)]

    @cached_property
    def sides(self) -> list[int]:
        """The four lines of each box, in reading order."""
        sides = [0] * (self.rows * self.columns)
        for line, boxes in enumerate(self.strings):
            for box in boxes:
                sides[box] |= 1 << line
        return sides

    @cached_property
    def strings(self) -> list[Pair]:
        """Each line as an edge of edge removal: between its two boxes, or a loop on the border."""
        strings = []
        for (r, c), (other_r, _) in self.ends:
            beside = (r - 1, c) if r == other_r else (r, c - 1), (r, c)
            boxes = [y * self.columns + x for y, x in beside if self._has_box(y, x)]
            strings.append((boxes[0], boxes[-1]))
        return strings

    @cached_property
    def symmetries(self) -> list[list[int]]:
        """For each way to turn or mirror the board, the set that holds just each line's image."""

        def image(dot: Dot, down: bool, across: bool, turned: bool) -> Dot:
            r, c = (
                self.rows - dot[0] if down else dot[0],
                self.columns - dot[1] if across else dot[1],
            )
            return (c, r) if turned else (r, c)

        ways = product((False, True), (False, True), {False, self.rows == self.columns})
        return [[self.bit(image(a, *way), image(b, *way)) for a, b in self.ends] for way in ways]

    def _has_box(self, row: int, column: int) -> bool:
        return 0 <= row < self.rows and 0 <= column < self.columns
