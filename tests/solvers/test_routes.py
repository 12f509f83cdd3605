"""Cheapest routes in random directed graphs, against networkx."""

from fractions import Fraction
from math import inf
from random import Random
from typing import NamedTuple

import networkx
import pytest
from attrs import evolve
from mazes import Maze

from statespace import Budget, InputError, PuzzleSolver, Rules, check, solve, state_graph


def random_maze(seed, reversible=False):
    """A maze with every ability, and the true cost from each spot that can reach an exit."""
    random = Random(seed)
    spots = range(random.randint(2, 10))
    pairs = [(at, random.choice(spots)) for at in spots for _ in range(random.randint(0, 3))]
    pairs += [pair[::-1] for pair in pairs if reversible]
    steps = [(*pair, random.choice([0, 0, 0.5, 1, 2, 7])) for pair in pairs]
    exits = set(random.choices(spots[1:], k=random.randint(1, 3)))

    graph = networkx.MultiDiGraph()
    graph.add_nodes_from(spots)
    graph.add_weighted_edges_from(steps)
    costs = networkx.multi_source_dijkstra_path_length(graph.reverse(), exits)
    # Never too high, but inconsistent, and sometimes negative.
    guesses = [costs.get(at, inf) - random.choice([0, 0, 1, 5]) for at in spots]
    sources = [list(graph.predecessors(at)) for at in spots]

    class Informed(Maze):
        def estimate(self):
            return guesses[self.at]

        def goals(self):
            return [evolve(self, at=at) for at in exits]

        def predecessors(self):
            return [evolve(self, at=at) for at in sources[self.at]]

    if reversible:
        Informed.reversible, Informed.predecessors = True, None
    links = [[(to, cost) for source, to, cost in steps if source == at] for at in spots]
    return Informed(links, exits=exits), costs


@pytest.mark.parametrize("reversible", [False, True])
@pytest.mark.parametrize("engine", ["auto", "bidirectional", "astar", "idastar"])
def test_routes_are_legal_and_cheapest(engine, reversible):
    for seed in range(60):
        maze, costs = random_maze(seed, reversible)
        solver = PuzzleSolver(maze, engine=engine)
        for at in range(len(maze.links)):
            start = evolve(maze, at=at)
            route = solver.solve(start)
            assert (route.solvable, route.cost) == (at in costs, costs.get(at)), (seed, at)
            if route.solvable:
                steps = list(zip(route.states, route.moves, strict=False))
                assert route.states == (start, *(state.apply(move) for state, move in steps))
                assert route.cost == sum(state.cost(move) for state, move in steps)
                assert [state.solved() for state in route.states] == [False] * len(steps) + [True]


def test_a_drawn_route_reaches_a_goal_and_check_has_no_complaint():
    for seed in range(150):
        maze, costs = random_maze(seed, reversible=seed % 2)
        graph = state_graph(maze)
        assert all(node.value == costs.get(node.state.at) for node in graph.nodes)
        assert graph.nodes[graph.line[-1]].goal == (0 in costs), seed
        assert not check(maze).faults


@pytest.mark.parametrize(
    ("engine", "cost", "cause"),
    [("auto", -1, "0 or more"), ("breadth-first", 1, "astar")],
)
def test_an_engine_refuses_what_it_would_get_wrong(engine, cost, cause):
    with pytest.raises(InputError, match=cause):
        solve(Maze([[(1, cost)], []], exits={1}), engine=engine)


class Roads(NamedTuple):
    targets: list  # three for each spot
    costs: list
    guesses: list


def road_moves(roads, state, out):
    for at in range(3):
        out[at] = 3 * state[0] + at
    return 3


def test_native_idastar_weighs_costs_and_goes_deep_on_any_number_of_threads():
    random = Random(1)
    for size in [*range(2, 30), 400]:
        targets = [min(size, at // 3 + random.randint(1, 3)) for at in range(3 * size + 3)]
        costs = [random.randint(1, 9) for _ in targets]
        left = [0] * (size + 1)
        for spot in reversed(range(size)):
            left[spot] = min(costs[m] + left[targets[m]] for m in range(3 * spot, 3 * spot + 3))
        rules = Rules(
            data=Roads(targets, costs, [max(0, cost - random.randint(0, 2)) for cost in left]),
            start=(0,),
            max_moves=3,
            moves=road_moves,
            apply=lambda roads, state, move: (roads.targets[move],),
            cost=lambda roads, state, move: roads.costs[move],
            estimate=lambda roads, state, limit: roads.guesses[state[0]],
            solved=lambda roads, state: state[0] == len(roads.guesses) - 1,
        )
        route = solve(rules, engine="native-idastar", budget=Budget(threads=1 + size % 3))
        assert (route.engine, route.cost) == ("native-idastar", left[0])


def test_costs_may_be_fractions():
    class Stairs(NamedTuple):
        left: int

        def moves(self):
            return [2, 3] if self.left else []

        def apply(self, speed):
            return Stairs(self.left - 1)

        def cost(self, speed):
            return Fraction(1, speed)

        def solved(self):
            return not self.left

    route = solve(Stairs(2), count_routes=True)
    assert (route.cost, route.routes) == (Fraction(2, 3), 1)
