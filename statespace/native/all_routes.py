"""Which states lie on some shortest route: search forwards, and work back from the goals."""

from collections.abc import Callable
from typing import Any

from statespace.compiler.program import Program
from statespace.core.arrays import RowArray
from statespace.core.budget import Budget
from statespace.core.rules import AnyRules
from statespace.native.breadth_first.rounds import LayerExpander
from statespace.native.route_count import prune
from statespace.native.shortest_path_dag import holds, work_back
from statespace.native.support.shape import words_in
from statespace.native.support.thread_pool import share_out


def on_shortest_routes(
    rules: AnyRules, budget: Budget, length: int
) -> Callable[[Any, float], bool]:
    """A test of whether a state is the one after so many moves of a route of this least length.

    The estimate must never be too high, or routes are lost.
    """
    program = Program(rules, budget)
    dag = work_back(program, _layers_within(program, length))

    def is_on_route(state: Any, moves: float) -> bool:
        if not 1 <= moves <= length:
            return False
        is_packable = moves == length or program.origin.fits(state)  # else it was never reached
        return is_packable and holds(program, dag[int(moves) - 1], state)

    return is_on_route


def _layers_within(program: Program, length: int) -> list[list[RowArray]]:
    """Those between the start and the goals, without states that their estimate rules out."""
    expander, constants = LayerExpander(program), (program.data, program.like)
    kernel = program.compile(prune, *constants, expander.start[0], 0)
    layers = [expander.start]

    def work(at: int, thread: int) -> None:
        with program.replaying(words_in(rows := layer[at])):
            layer[at] = rows[: kernel(*constants, rows, length - depth)].copy()

    for depth in range(1, length):
        program.budget.report(f"Listing routes, at move {depth} of {length}")
        layer = expander.after(layers[-1])
        share_out(work, range(len(layer)), program.budget)
        layers.append(list(filter(len, layer)))
    return layers[1:]
