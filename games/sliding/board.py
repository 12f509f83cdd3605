"""The state of a sliding puzzle."""

from collections.abc import Iterable, Iterator
from itertools import permutations
from math import factorial
from random import Random
from typing import TYPE_CHECKING, ClassVar

from games.sliding import reachability
from games.sliding.estimates import ESTIMATES
from games.sliding.labelling import Labelling
from games.sliding.packed import PackedCells, Words, rules_for
from games.sliding.quick import quick_route
from statespace import Budget, Diagram, Rules, Tiles, note, to_svg

if TYPE_CHECKING:
    from games.sliding.pattern_databases.ladder import Rung

BLANK = chr(0)


class Board(Labelling):
    """The label on each vertex. A move is the label that slides."""

    __slots__ = ()

    reversible: ClassVar[bool] = True
    trusted: ClassVar[bool] = True

    def moves(self) -> list[int]:
        cells = self.cells
        return [ord(cells[vertex]) for vertex in self.frame.graph.neighbours[cells.index(BLANK)]]

    def apply(self, label: int, /) -> "Board":
        cells = self.cells
        low, high = sorted((cells.index(BLANK), cells.index(chr(label))))
        swapped = cells[:low], cells[high], cells[low + 1 : high], cells[low], cells[high + 1 :]
        return Board("".join(swapped), self.frame)

    def solved(self) -> bool:
        return self.cells == self.frame.goal_cells

    def goals(self) -> list["Board"]:
        return [self.relabelled(self.frame.goal)]

    def estimate(self) -> int:
        return ESTIMATES[self.frame.estimate](self.labels, self.frame)

    def ladder(self, budget: Budget) -> "Iterator[Rung]":
        from games.sliding.pattern_databases.ladder import ladder

        if self.frame.estimate != "manhattan":
            note(f"Compiled IDA* goes by pattern tables, not by --estimate {self.frame.estimate}.")
        return ladder(self.relabelled(self.frame.goal), budget)

    def quick_route(self) -> Iterator[int] | None:
        return quick_route(self.labels, self.frame) if self.frame.shape else None

    def spell(self, moves: Iterable[int]) -> tuple[str, list[str]] | None:
        """The moves as directions, if the frame asks for that, and what those mean."""
        mover, letters, board = self.frame.notation, [], self
        if mover == "labels" or not self.frame.shape:
            return None
        for label in moves:
            step = board.vertex_of(0) - board.vertex_of(label)
            is_forward = (step > 0) == (mover == "tile")
            letters.append(("UD" if abs(step) == self.frame.shape[1] else "LR")[is_forward])
            board = board.apply(label)
        return f"U, D, L and R say which way the {mover} goes", letters

    def obstacle(self) -> str | None:
        return reachability.obstacle(self.labels, self.frame)

    def reachable(self) -> int:
        return reachability.count_reachable(self.frame)

    def census(self) -> tuple[int, str]:
        return factorial(len(self.cells)), "labellings"

    def everything(self) -> Iterator["Board"]:
        return (Board(labels, self.frame) for labels in permutations(range(len(self.labels))))

    def shuffled(self, random: Random) -> "Board":
        """Any board that can reach the goal, each as likely as the next, but not the goal."""
        while True:
            labels = reachability.random_labels(self.frame, random)
            if labels != self.frame.goal or len(labels) == 1:
                return Board(labels, self.frame)

    def picture(self) -> Tiles | Diagram:
        return self.frame.picture(self.labels)

    def packed(self) -> Rules[PackedCells, Words]:
        return rules_for(self)

    _repr_svg_ = to_svg
