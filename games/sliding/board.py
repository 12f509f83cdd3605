"""The state of a sliding puzzle."""

from collections.abc import Iterable, Iterator
from itertools import permutations
from math import factorial
from random import Random
from typing import Any, ClassVar

from games.sliding import reachability
from games.sliding.distances import total_distance
from games.sliding.frame import Labelling
from games.sliding.packed import rules_for
from games.sliding.quick import quick_route
from statespace import Budget, Diagram, Rules, Tiles, to_svg


class Board(Labelling):
    """The label on each vertex. A move is the label that slides."""

    __slots__ = ()

    reversible: ClassVar[bool] = True

    def moves(self) -> list[int]:
        labels = self.labels
        return [labels[vertex] for vertex in self.frame.graph.neighbours[labels.index(0)]]

    def apply(self, label: int, /) -> "Board":
        labels = list(self.labels)
        blank, vertex = labels.index(0), labels.index(label)
        labels[blank], labels[vertex] = label, 0
        return Board(tuple(labels), self.frame)

    def solved(self) -> bool:
        return self.labels == self.frame.goal

    def goals(self) -> list["Board"]:
        return [Board(self.frame.goal, self.frame)]

    def estimate(self) -> int:
        return total_distance(self.labels, self.frame)

    def ladder(self, budget: Budget) -> Iterator[tuple[Rules[Any, Any], float]]:
        from games.sliding.patterns.ladder import ladder

        return ladder(self.goals()[0], budget)

    def quick_route(self) -> list[int] | None:
        return quick_route(self.labels, self.frame) if self.frame.shape else None

    def spell(self, moves: Iterable[int]) -> tuple[str, list[str]] | None:
        """The moves as directions, if the frame asks for that, and what those mean."""
        mover, letters, board = self.frame.notation, [], self
        if mover == "labels" or not self.frame.shape:
            return None
        for label in moves:
            step = board.labels.index(0) - board.labels.index(label)
            is_forward = (step > 0) == (mover == "tile")
            letters.append(("UD" if abs(step) == self.frame.shape[1] else "LR")[is_forward])
            board = board.apply(label)
        return f"U, D, L and R say which way the {mover} goes", letters

    def obstacle(self) -> str | None:
        return reachability.obstacle(self.labels, self.frame)

    def reachable(self) -> int:
        return reachability.count_reachable(self.frame)

    def census(self) -> tuple[int, str]:
        return factorial(len(self.labels)), "labellings"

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

    def packed(self) -> Rules[Any, Any]:
        return rules_for(self)

    _repr_svg_ = to_svg

    def __str__(self) -> str:
        return self.frame.text(self.labels)
