"""The arrays that interval iteration and almost-sure reachability work on."""

from typing import NamedTuple

from statespace.engines.strongly_connected_components import Components
from statespace.engines.support.graph import Cells, SparseGraph

MOVER, OTHER = 0, 1  # sides
FLOOR = -(2.0**62)  # a first bound; it is only proved once all bounds of its component have risen


class Intervals(NamedTuple):
    """A game with chance, and what is known of its values. `interval_iteration` explains them."""

    graph: SparseGraph
    components: Components
    endless: float  # the worth of playing for ever: 0 in a game, and minus infinity in a puzzle
    bounds: Cells[float]  # two for each state
    chosen: Cells[int]  # for each state, which of its edges last raised its mover's bound
    decisive: Cells[int]  # 1 where the chosen edges are sure to end in a plain win or loss
    optimistic: Cells[float]  # like `bounds`; room for `inflate`
    marks: Cells[int]  # room for `mark_almost_sure`
    registers: Cells[int]


def alternating(components: Components, begin: int, end: int, place: int, lap: int) -> int:
    """The state for a place in a component. Odd laps run backwards, so changes spread both ways."""
    return components.order[begin + end - 1 - place if lap & 1 else place]
