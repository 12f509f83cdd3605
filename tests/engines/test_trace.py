"""The steps that plain engines report, against searches worked out on paper."""

import itertools
from math import inf
from typing import NamedTuple

import pytest

from games import edge_removal, sliding
from statespace import InputError, solve

# The two-ply tree of Russell and Norvig's figure for alpha-beta; leaves are for the first player.
TREE = {"A": "BCD", "B": (3, 12, 8), "C": (2, 4, 6), "D": (14, 5, 2)}


class Node(NamedTuple):
    name: object

    def moves(self):
        return TREE.get(self.name, ())

    def apply(self, move):
        return Node(move)

    def score(self, move):
        return 0, False

    def payoff(self):
        return self.name


def test_alpha_beta_prunes_the_textbook_tree():
    solution = solve(Node("A"), engine="alpha-beta", trace=True)
    steps = {step.state.name: step for step in solution.trace}
    assert [step.state.name for step in solution.trace] == [*"AB", 3, 12, 8, "C", 2, "D", 14, 5, 2]
    assert (solution.value, [step.move for step in solution.line]) == (3, ["B", 3])
    assert (steps["A"].alpha, steps["A"].beta, steps["A"].depth) == (-inf, inf, 0)
    assert (steps["C"].beta, steps["C"].value, steps["C"].cut) == (-3, -2, (4, 6))


@pytest.mark.parametrize("engine", ["brute-force", "alpha-beta", "minimax"])
def test_tracing_changes_nothing_in_a_game(engine):
    start = edge_removal.start(graph="wheel:3")
    plain, traced = (solve(start, engine=engine, trace=trace) for trace in (False, True))
    assert (traced.value, traced.line, traced.visited) == (-4, plain.line, plain.visited)
    assert plain.trace is None
    assert traced.trace[0].state == start


@pytest.mark.parametrize("engine", ["breadth-first", "bidirectional", "astar", "idastar", "auto"])
def test_a_puzzles_trace_runs_from_the_start_to_the_goal(engine):
    start = sliding.start(start="1 4 2/3 5 8/6 0 7")
    route = solve(start, engine=engine, trace=True)
    assert route.moves == solve(start, engine=engine).moves
    assert (route.trace[0].state, route.trace[0].g) == (start, 0)
    assert (route.trace[-1].state.solved(), route.trace[-1].g) == (True, route.cost)


def test_astar_takes_what_was_first_in_its_frontier_or_a_child():
    trace = solve(sliding.start(start="4 1 2/5 8 3/7 0 6"), engine="astar", trace=True).trace
    for step, following in itertools.pairwise(trace):
        children = map(step.state.apply, step.state.moves())
        assert following.state in (*step.waiting, *children)
        assert step.g + step.h <= following.g + following.h


def test_a_long_trace_stops_and_a_compiled_one_is_refused():
    start = edge_removal.start(graph="complete:5")
    assert solve(start, engine="brute-force", trace=True).stopped.reason == "size"
    with pytest.raises(InputError, match="plain engines"):
        solve(start, engine="native", trace=True)
