"""What never changes in a sliding puzzle."""

from functools import cached_property
from typing import Literal

from attrs import frozen
from more_itertools import sliced

from games.graphs import Graph
from games.graphs.layout import layout
from statespace import Diagram, Tiles

Labels = tuple[int, ...]
Shape = tuple[int, int]  # rows and columns
Tables = Literal["small", "large"]
Notation = Literal["labels", "tile", "blank"]
Estimate = Literal["none", "misplaced", "manhattan", "linear-conflict"]


@frozen(cache_hash=True)
class Playfield:
    """A puzzle's graph, its goal, its shape if it is a rectangle, and how to solve and tell it."""

    graph: Graph
    goal: Labels
    shape: Shape | None = None
    tables: Tables = "small"
    notation: Notation = "labels"
    estimate: Estimate = "manhattan"

    @cached_property
    def homes(self) -> dict[int, int]:
        """The vertex that each label has in the goal."""
        return {label: vertex for vertex, label in enumerate(self.goal)}

    @cached_property
    def goal_cells(self) -> str:
        """The goal as a `Labelling` holds it."""
        return "".join(map(chr, self.goal))

    def text(self, labels: Labels) -> str:
        """Labels as `--start` takes them, with `/` between rows."""
        rows = sliced(labels, self.shape[1] if self.shape else len(labels))
        return "/".join(" ".join(map(str, row)) for row in rows)

    def picture(self, labels: Labels) -> Tiles | Diagram:
        """Tiles on a rectangle, or labels on the graph. The blank is left empty."""
        shown = [label or None for label in labels]
        if self.shape:
            return Tiles(sliced(shown, self.shape[1]))
        return Diagram(layout(self.graph), self.graph.edges, shown, faint=[labels.index(0)])
