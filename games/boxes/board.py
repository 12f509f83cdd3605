"""The state of a game of Dots-and-Boxes."""

from collections.abc import Iterator, Mapping
from string import ascii_lowercase
from typing import TYPE_CHECKING, ClassVar

from attrs import Factory, evolve, field, frozen

from games.boxes.grid import Grid, Line
from games.edge_removal.edge import HasEdges
from games.edge_removal.packed import Incidence, Words, rules_on
from games.graphs.graph import Pair
from statespace import Budget, Diagram, Piece, Rules, to_svg

if TYPE_CHECKING:
    from statespace.native import Oracle

INITIALS = "AB"
TAKEN = "×"  # in a box whose owner is not known


@frozen(repr=False)
class Board:
    """The lines that are still to be drawn.

    Who took which box, and who is to move, change nothing about the best play from here on. They
    are no part of the state, and only its text and its picture show them.
    """

    trusted: ClassVar[bool] = True

    grid: Grid
    undrawn: int
    owners: Mapping[int, str] = field(default=Factory(dict), eq=False)
    mover: int = field(default=0, eq=False)

    def moves(self) -> list[Line]:
        return [self.grid.lines[line] for line in self._left()]

    def apply(self, line: str, /) -> "Board":
        taken = self._closed_by(line)
        owners = {**self.owners, **dict.fromkeys(taken, INITIALS[self.mover])}
        undrawn = self.undrawn ^ 1 << self.grid.numbers[line]
        return Board(self.grid, undrawn, owners, self.mover if taken else 1 - self.mover)

    def score(self, line: str, /) -> tuple[int, bool]:
        points = len(self._closed_by(line))
        return points, points > 0

    def bounds(self) -> tuple[int, int]:
        left = sum(bool(sides & self.undrawn) for sides in self.grid.sides)
        return -left, left

    def canonical(self) -> int:
        left = self._left()
        return min(sum(images[line] for line in left) for images in self.grid.symmetries)

    def reachable(self) -> int:
        return 1 << self.undrawn.bit_count()

    def edges(self) -> Iterator[Pair]:
        """The same position in edge removal, where a box is a vertex."""
        return iter(sorted(self.grid.strings[line] for line in self._left()))

    def packed(self) -> Rules[Incidence, Words]:
        lines = self._left()

        def bits_of(board: Board) -> list[int]:
            return [lines.index(line) for line in board._left()]

        def board_of(bits: list[int]) -> Board:
            return evolve(self, undrawn=sum(1 << lines[bit] for bit in bits))

        return rules_on([self.grid.strings[line] for line in lines], self, bits_of, board_of)

    def oracle(self, budget: Budget) -> "Oracle[HasEdges]":
        from games.edge_removal.engine import fastest

        return fastest(self, budget)

    def picture(self) -> Diagram:
        grid = self.grid
        drawn = (ends for line, ends in enumerate(grid.ends) if not self.undrawn >> line & 1)
        taken = (box for box, sides in enumerate(grid.sides) if not sides & self.undrawn)

        def mark(box: int) -> Piece:
            initial = self._mark(box)
            if initial not in INITIALS:
                return Piece(initial, colour="#cbd2d9", width=1)
            return Piece(initial, INITIALS.index(initial), width=1)

        return Diagram(
            places=[(c, r) for r, c in grid.dots],
            edges=[(grid.dots.index(one), grid.dots.index(other)) for one, other in drawn],
            captions=[
                *(((c, -0.5), ascii_lowercase[c]) for c in range(grid.columns + 1)),
                *(((-0.5, r), str(r + 1)) for r in range(grid.rows + 1)),
                *(
                    ((box % grid.columns + 0.5, box // grid.columns + 0.5), mark(box))
                    for box in taken
                ),
            ],
        )

    _repr_svg_ = to_svg

    def drawing(self) -> list[str]:
        """The board as people type it."""
        grid, rows = self.grid, []

        def ink(text: str, r: int, c: int, down: int, across: int) -> str:
            is_undrawn = self.undrawn & grid.bit((r, c), (r + down, c + across))
            return " " * len(text) if is_undrawn else text

        for r in range(grid.rows + 1):
            rows.append("".join(f"+{ink('---', r, c, 0, 1)}" for c in range(grid.columns)) + "+")
            if r < grid.rows:
                marks = [*map(self._mark, range(r * grid.columns, (r + 1) * grid.columns)), " "]
                rows.append("".join(f"{ink('|', r, c, 1, 0)} {m} " for c, m in enumerate(marks)))
        return [row.rstrip() for row in rows]

    def __str__(self) -> str:
        """The drawing, with the names of its columns and rows."""
        width = len(str(self.grid.rows + 1))
        rows = [" " * width + " " + "   ".join(ascii_lowercase[: self.grid.columns + 1])]
        for at, row in enumerate(self.drawing()):
            rows.append(f"{'' if at % 2 else at // 2 + 1:>{width}} {row}".rstrip())
        return "\n".join(rows)

    __repr__ = __str__

    def _left(self) -> list[int]:
        return [line for line in range(len(self.grid.lines)) if self.undrawn >> line & 1]

    def _closed_by(self, line: str) -> set[int]:
        number = self.grid.numbers.get(line)
        if number is None or not self.undrawn >> number & 1:
            raise ValueError(f"{line} is no line that can be drawn")
        beside = self.grid.strings[number]
        return {box for box in beside if self.grid.sides[box] & self.undrawn == 1 << number}

    def _mark(self, box: int) -> str:
        return " " if self.grid.sides[box] & self.undrawn else self.owners.get(box, TAKEN)
