"""Games in which a state can return, against value iteration on random graphs."""

import networkx
import pytest
from attrs import evolve
from duels import random_duel
from mazes import Duel, packed_duel

from statespace import Budget, GameSolver, InputError, check, solve, state_graph


def worth(link, values):
    target, points, again = link
    return points + (values[target] if again else -values[target])


def horizons(duel, spots, values):
    """The values if play among `spots` is called a draw after 0, 1, 2, ... moves."""
    tables = [values | {at: 0 if duel.links[at] else duel.payoffs[at] for at in spots}]
    while len(tables) < 2 or tables[-1] != tables[-2]:
        rest = tables[-1]
        options = {at: [worth(link, rest) for link in duel.links[at]] for at in spots}
        tables.append(rest | {at: max(options[at], default=rest[at]) for at in spots})
    return tables


def true_values(duel):
    """One component at a time, or a player would stall to score just before the horizon."""
    graph = networkx.DiGraph({at: [link[0] for link in row] for at, row in enumerate(duel.links)})
    components, values = networkx.condensation(graph), {}
    for component in networkx.topological_sort(components.reverse()):
        values = horizons(duel, components.nodes[component]["members"], values)[-1]
    return values


def assert_best_line(duel, solution, values):
    at, passed = duel.at, set()
    for step in solution.line:
        assert values[at] == worth(duel.links[at][step.move], values)
        passed.add(at)
        at = duel.links[at][step.move][0]
    assert solution.endless == (at in passed) == bool(duel.links[at])
    assert not (solution.endless and values[at])


@pytest.mark.parametrize(
    ("engine", "threads"), [("retrograde", 1), ("minimax", 1), ("native", 1), ("native", 3)]
)
def test_values_and_lines_match_value_iteration(engine, threads):
    engines = set()
    for seed in range(60 if engine == "native" else 400):
        duel = random_duel(seed)
        values = true_values(duel)
        start = packed_duel(duel) if engine == "native" else duel
        solution = solve(start, engine=engine, each_move=True, budget=Budget(threads=threads))
        assert solution.value == values[0], seed
        assert list(solution.move_values.values()) == [worth(m, values) for m in duel.links[0]]
        assert_best_line(duel, solution, values)
        engines.add(solution.engine)
    assert ("native-retrograde" if engine == "native" else "retrograde") in engines
    assert len(engines) == (1 if engine == "retrograde" else 2)


def test_the_winner_hurries_and_the_loser_delays():
    """The distance is the nearest horizon at which the value shows, if nobody gives up a point."""
    longest = 0
    for seed in range(400):
        duel = random_duel(seed, with_points=False)
        values, solver = true_values(duel), GameSolver(duel, engine="retrograde")
        sound = [
            [link for link in row if worth(link, values) == values[at]]
            for at, row in enumerate(duel.links)
        ]
        tables = horizons(evolve(duel, links=sound), values.keys(), {})
        for at, value in values.items():
            if value:
                distance = [table[at] for table in tables].index(value)
                assert len(solver.solve(evolve(duel, at=at)).line) == distance, (seed, at)
                longest = max(longest, distance)
    assert longest > 5


def test_a_drawing_has_the_same_values_and_check_has_no_complaint():
    for seed in range(40):
        duel = random_duel(seed)
        values = true_values(duel)
        assert all(node.value == values[node.state.at] for node in state_graph(duel).nodes)
        assert not check(duel).faults


@pytest.mark.parametrize("engine", ["auto", "retrograde", "native"])
def test_a_cycle_that_scores_is_refused_with_its_moves(engine):
    links = [[(1, 0, False)], [(3, 0, False), (2, 1, False)], [(1, 0, False)], []]
    duel = Duel(links, payoffs=[0, 0, 0, 9])
    with pytest.raises(InputError, match=r"cycle scores points.*1, the moves 1, 0 lead back"):
        solve(packed_duel(duel) if engine == "native" else duel, engine=engine)


@pytest.mark.parametrize("engine", ["minimax", "native"])
def test_a_ring_longer_than_any_stack_is_a_draw(engine):
    duel = Duel([[((at + 1) % 3000, 0, False)] for at in range(3000)], payoffs=[0] * 3000)
    solution = solve(packed_duel(duel) if engine == "native" else duel, engine=engine)
    assert (solution.value, solution.endless, len(solution.line)) == (0, True, 3000)
