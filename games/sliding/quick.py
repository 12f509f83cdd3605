"""A route at once on any rectangle, the way that people do it: a row or a column at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from games.sliding.frame import Labels, Playfield

T = TypeVar("T")

HELD_BACK = 1000  # moves, which later ones may yet undo


def quick_route(labels: Labels, frame: Playfield) -> Iterator[int]:
    """The labels to slide, for a board that can reach its goal. It is seldom the shortest way."""
    route: list[int] = []
    for label in _slides(labels, frame):
        if route and route[-1] == label:  # to slide a tile twice is to do nothing
            route.pop()
        else:
            route.append(label)
        if len(route) == 2 * HELD_BACK:
            yield from route[:HELD_BACK]
            del route[:HELD_BACK]
    yield from route


def _slides(labels: Labels, frame: Playfield) -> Iterator[int]:
    assert frame.shape
    rows, columns = frame.shape
    # Aim for the goal with its blank walked to the last cell, and undo that walk at the end.
    aim, board = _WorkingBoard(frame.goal, frame, columns), _WorkingBoard(labels, frame, columns)
    aim.bring_blank({rows * columns - 1})
    grid = [[row * columns + column for column in range(columns)] for row in range(rows)]
    while min(len(grid), len(grid[0])) > 1 and max(len(grid), len(grid[0])) > 2:
        if len(grid) < len(grid[0]):
            grid = [list(line) for line in zip(*grid, strict=True)]
        board.finish_line(grid, aim.labels)
        del grid[0]
        yield from board.slid
        board.slid.clear()
    if min(len(grid), len(grid[0])) > 1:
        board.arrange([cell for line in grid for cell in line], [*grid[0], grid[1][0]], aim.labels)
    board.bring_blank({rows * columns - 1})
    yield from board.slid + aim.slid[::-1]


class _WorkingBoard:
    """A board that is being worked on, with the cells that are finished and the moves so far."""

    def __init__(self, labels: Labels, frame: Playfield, width: int) -> None:
        self.labels, self.slid = list(labels), list[int]()
        self._cells = {label: cell for cell, label in enumerate(labels)}
        self._near, self._finished = frame.graph.neighbours, set[int]()
        self._width = width

    def finish_line(self, grid: list[list[int]], goal: Sequence[int]) -> None:
        """Fill the first line of what is left, which is at least three lines deep."""
        *plain, last = grid[0]
        for cell in plain:
            self._bring_tile(goal[cell], {cell})
            self._finished.add(cell)
        # The last tile cannot get in without moving its neighbour, so search a corner for both.
        corner = [cell for line in grid[:3] for cell in line[-2:]]
        self._bring_tile(goal[last], set(corner))
        self.bring_blank(set(corner), self._cells[goal[last]])
        self.arrange(corner, [plain[-1], last], goal)
        self._finished.add(last)

    def bring_blank(self, targets: set[int], avoided: int | None = None) -> None:
        for cell in self._way(self._cells[0], targets, avoided):
            self._slide(cell)

    def arrange(self, window: list[int], wanted: list[int], goal: Sequence[int]) -> None:
        """Give the `wanted` cells their tiles, by moves within a window that holds those."""

        def steps(cells: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
            blank, *tiles = cells
            for cell in self._near[blank]:
                if cell in window:
                    yield cell, *(blank if tile == cell else tile for tile in tiles)

        start = self._cells[0], *(self._cells[goal[cell]] for cell in wanted)
        for blank, *_ in _shortest(start, steps, lambda cells: list(cells[1:]) == wanted):
            self._slide(blank)

    def _bring_tile(self, label: int, targets: set[int]) -> None:
        for cell in self._way(self._cells[label], targets):
            self.bring_blank({cell}, self._cells[label])
            self._slide(self._cells[label])

    def _way(self, start: int, targets: set[int], avoided: int | None = None) -> list[int]:
        def steps(cell: int) -> list[int]:
            return [c for c in self._near[cell] if c != avoided and c not in self._finished]

        return self._greedy_way(start, targets, steps) or _shortest(
            start, steps, targets.__contains__
        )

    def _greedy_way(
        self, cell: int, targets: set[int], steps: Callable[[int], list[int]]
    ) -> list[int] | None:
        """A way that gets nearer with each step, unless that runs into a dead end.

        It keeps close to the diagonal, along which a tile takes three moves a step and not five.
        """
        width, way = self._width, []
        row, column = divmod(max(targets), width)

        def distance(cell: int) -> int:
            return (cell // width - row) ** 2 + (cell % width - column) ** 2

        while cell not in targets:
            nearest = min(steps(cell), key=distance, default=cell)
            if distance(nearest) >= distance(cell):
                return None
            way.append(cell := nearest)
        return way

    def _slide(self, cell: int) -> None:
        blank, label = self._cells[0], self.labels[cell]
        self.labels[blank], self.labels[cell] = label, 0
        self._cells[0], self._cells[label] = cell, blank
        self.slid.append(label)


def _shortest(start: T, steps: Callable[[T], Iterable[T]], is_end: Callable[[T], bool]) -> list[T]:
    """The nodes after `start` on a shortest way to an end."""
    ways: dict[T, list[T]] = {start: []}
    queue = [start]
    for node in queue:
        if is_end(node):
            return ways[node]
        for other in steps(node):
            if other not in ways:
                ways[other] = [*ways[node], other]
                queue.append(other)
    raise ValueError("this board cannot reach its goal")
