"""The state graph as users get it: an exploration that can draw and save itself."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import asdict, evolve, frozen

from statespace.core.arguments import checking_arguments
from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import S
from statespace.core.rules import AnyRules
from statespace.export.look import Look
from statespace.solvers.plan.rows import Task
from statespace.solvers.promises.equality import auditing_equality
from statespace.solvers.retracing import retracing
from statespace.solvers.state_graph.records import Exploration, Part
from statespace.solvers.tablebase import Stored

if TYPE_CHECKING:
    import networkx

MAX_STATES = 2000


@frozen(repr=False)
class StateGraph(Exploration[S]):
    """The states and moves that `state_graph` found, and the forms that they can be written in."""

    @checking_arguments
    def to_dot(self, look: Look | None = None) -> str:
        """The graph in Graphviz's DOT language."""
        from statespace.export.drawing.dot import to_dot

        return to_dot(self, look or Look())

    @checking_arguments
    def to_svg(self, look: Look | None = None) -> str:
        """The drawing, with a picture of each state."""
        from statespace.export.drawing.scene import scene_of
        from statespace.export.svg import svg_of_scene

        return svg_of_scene(scene_of(self, look or Look(), Budget()))

    def to_networkx(self) -> "networkx.MultiDiGraph[int]":
        """A graph on the states' numbers, with the fields of nodes and arrows as attributes."""
        import networkx

        graph: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
        for number, node in enumerate(self.nodes):
            graph.add_node(number, **asdict(node, recurse=False))
        for arrow in self.arrows:
            fields = asdict(arrow, recurse=False)
            graph.add_edge(fields.pop("source"), fields.pop("target"), **fields)
        return graph

    def __repr__(self) -> str:
        return f"<StateGraph: {len(self.nodes):,} states, {len(self.arrows):,} arrows>"

    def _repr_svg_(self) -> str:
        return self.to_svg()

    @checking_arguments
    def save(
        self,
        path: str | PathLike[str],
        *,
        players: tuple[str, str] | None = None,
        budget: Budget | None = None,
        look: Look | None = None,
    ) -> None:
        """Write a `.dot`, `.svg`, `.png`, `.pdf` or `.html` file."""
        from statespace.export.saving import save

        look = look or Look()
        save(self, Path(path), evolve(look, players=players or look.players), budget or Budget())


@checking_arguments
@auditing_equality
def state_graph(
    start: S | AnyRules,
    *,
    engine: str = "auto",
    budget: Budget | None = None,
    max_depth: int | None = None,
    max_states: int = MAX_STATES,
    up_to_symmetry: bool = True,
    prune: bool = False,
    components: bool = False,
    only: Part | None = None,
    trace: bool = False,
    tablebase: Stored = None,
) -> StateGraph[S]:
    """Explore from `start`. Raises `Stopped` at a limit, since half a drawing would mislead.

    `prune` leaves states whose value is obvious unexpanded. `components` adds the states that
    cannot be reached. `only` keeps a best "line", or the "proof" of a game's value, and `trace`
    keeps what a plain `engine` searches; these work in spaces too large to draw whole. A
    `tablebase` gives the values.

    >>> from games import sliding
    >>> len(state_graph(sliding.start(grid="2x2")).nodes)
    12
    """
    from statespace.solvers.state_graph.selection import GraphOptions, explore

    wishes = GraphOptions(engine, max_states, prune, components, only, trace, tablebase)
    task = Task(Model.of(start), budget or Budget(), max_depth, up_to_symmetry)
    with retracing(task.model.start):
        return StateGraph(**asdict(explore(task, wishes), recurse=False))
