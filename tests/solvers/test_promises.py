"""A promise that is false must never make an answer wrong, and a result names those it rests on."""

from math import inf
from random import Random
from typing import NamedTuple

import networkx
import pytest
from attrs import evolve
from duels import packed, random_duel, random_maze
from mazes import Duel, Maze

from games import sliding
from statespace import (
    Budget,
    GameSolver,
    InputError,
    PuzzleSolver,
    Rules,
    Stopped,
    enumerate_states,
    listening,
    solve,
)
from statespace.solvers.promises import keeping


@pytest.fixture
def notes():
    heard = []
    with listening(lambda text: "promise" in text and heard.append(text)):
        yield heard


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """Let the visits alone end a confirming search, whatever the load on the machine."""
    monkeypatch.setattr(keeping, "MOST_SECONDS", 60)


@pytest.fixture
def unconfirmable(monkeypatch):
    """Treat every game as too large for a search without promises."""
    monkeypatch.setattr(keeping, "MOST_VISITS", 0)


def lying_maze(seed, promise):
    """A maze in which one promise is random, and the true cost from each spot."""
    random, maze = Random(seed), random_maze(seed, 9, [1, 2, 7])
    spots = range(len(maze.links))
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from(spots)
    graph.add_weighted_edges_from((to, at, cost) for at in spots for to, cost in maze.links[at])
    guesses = [random.choice([0, 0, 1, 3, 9, inf]) for _ in spots]
    some = set(random.sample(spots, 3))

    def listing(keep):
        return lambda self: [evolve(self, at=at) for at in spots if keep(self, at)]

    honest = {
        "goals": listing(lambda self, at: at in maze.exits),
        "predecessors": listing(lambda self, at: any(to == self.at for to, _ in maze.links[at])),
    }
    members = {
        "estimate": {"estimate": lambda self: guesses[self.at]},
        "obstacle": {"obstacle": lambda self: "it looks hard" if self.at in some else None},
        "goals": honest | {"goals": listing(lambda self, at: at in some)},
        "predecessors": honest | {"predecessors": listing(lambda self, at: at not in some)},
        "reversible": {"goals": honest["goals"], "reversible": True},
    }
    start = type("Liar", (Maze,), members[promise])(maze.links, exits=maze.exits)
    return start, networkx.multi_source_dijkstra_path_length(graph, maze.exits)


@pytest.mark.parametrize(
    ("promise", "engine"),
    [
        *(("estimate", engine) for engine in ("auto", "idastar")),
        *((promise, "auto") for promise in ("obstacle", "goals", "predecessors")),
        ("reversible", "bidirectional"),
    ],
)
def test_a_small_puzzle_is_right_whatever_it_promises(promise, engine, notes):
    for seed in range(40):
        maze, costs = lying_maze(seed, promise)
        solver = PuzzleSolver(maze, engine=engine)
        for at in range(len(maze.links)):
            route = solver.solve(evolve(maze, at=at))
            assert (route.cost, route.assumes) == (costs.get(at), ()), (seed, at)
    assert len(notes) > 10
    assert all(f"promise {promise} is broken" in note and "spot" in note for note in notes)


def test_routes_that_an_estimate_hides_are_counted(notes):
    class Fork(Maze):
        def estimate(self):
            return 9 * (self.at == 2)

    fork = Fork([[(1, 1), (2, 1)], [(3, 1)], [(3, 1)], []], exits={3})
    route = solve(fork, count_routes=True)
    assert (route.routes, route.assumes) == (2, ())
    assert "estimate" in notes[0]


class Number(NamedTuple):
    """Add 1, subtract 1 or double, to reach 96 in 7 moves."""

    n: int

    def moves(self):
        return [m for m in (self.n + 1, self.n - 1, 2 * self.n) if 1 <= m <= 200]

    def apply(self, m):
        return type(self)(m)

    def solved(self):
        return self.n == 96

    def __str__(self):
        return str(self.n)


class OneWay(Number):
    reversible = True

    def goals(self):
        return [OneWay(96)]


class TooHigh(Number):
    def estimate(self):
        return abs(96 - self.n)


class Guided(Number):
    def estimate(self):
        return 2 * (self.n < 10)

    def quick_route(self):
        return range(self.n + 1, 97)


@pytest.mark.usefixtures("unconfirmable")
@pytest.mark.parametrize(
    ("start", "evidence"),
    [
        (OneWay(1), "reversible is broken: no move takes back the one from"),
        (TooHigh(1), "estimate is broken: it is"),
    ],
)
def test_what_a_large_search_sees_is_enough(start, evidence, notes):
    route = solve(start)
    assert (route.length, route.assumes) == (7, ())
    assert len(notes) == 1 and evidence in notes[0]


@pytest.mark.usefixtures("unconfirmable")
def test_an_unconfirmed_answer_names_only_what_its_engine_used(notes):
    assert solve(Guided(1)).assumes == solve(Guided(1), quick=True).assumes == ("estimate",)
    assert solve(Guided(1), engine="breadth-first").assumes == ()
    solver = PuzzleSolver(Guided(1))
    later = solver.solve(solver.solve(Guided(1)).states[1])
    assert (later.engine, later.assumes, solver.assumes) == ("memory", ("estimate",), ("estimate",))
    assert not notes


def test_confirming_changes_neither_the_visits_nor_the_trace():
    trusted = type("Trusted", (Guided,), {"trusted": True})(1)
    confirmed, believed = solve(Guided(1), trace=True), solve(trusted, trace=True)
    assert (confirmed.assumes, believed.assumes) == ((), ("estimate",))
    assert (confirmed.visited, confirmed.trace) == (believed.visited, believed.trace)


def test_a_built_in_game_names_its_promises():
    assert solve(sliding.start(start="2 1/3 0")).assumes in {("obstacle",), ("goals", "reversible")}


def test_a_lower_bound_goes_with_the_estimate_that_gave_it(notes):
    class Hasty(TooHigh):
        quick_route = Guided.quick_route

    route = solve(Hasty(1), quick=True)
    assert (route.length, route.optimal, route.lower) == (95, False, 0)
    assert "estimate" in notes[0]


def acyclic_duel(seed):
    duel = random_duel(seed)
    return evolve(duel, links=[[m for m in row if m[0] > at] for at, row in enumerate(duel.links)])


def lying_duel(seed, promise, make=random_duel):
    random, duel = Random(seed), make(seed)
    bounds = [sorted(random.choices(range(-4, 5), k=2)) for _ in duel.links]
    forms = [random.randrange(len(duel.links)) for _ in duel.links]
    members = {"bounds": lambda self: bounds[self.at], "canonical": lambda self: forms[self.at]}
    return type("Liar", (Duel,), {promise: members[promise]})(
        duel.links, payoffs=duel.payoffs
    ), duel


@pytest.mark.parametrize(
    ("promise", "engine"),
    [("bounds", "auto"), ("canonical", "auto"), ("canonical", "retrograde")],
)
def test_a_small_game_is_right_whatever_it_promises(promise, engine, notes):
    for seed in range(80):
        liar, honest = lying_duel(seed, promise)
        due = solve(honest, engine="retrograde", each_move=True)
        found = solve(liar, engine=engine, each_move=True)
        assert (found.value, found.move_values) == (due.value, due.move_values), seed
        assert found.assumes == () and found.distance in (None, due.distance), seed
        solver = GameSolver(liar, engine=engine)
        assert due.move_values[solver.best(liar)] == due.value, seed
    assert len(notes) > 10
    assert all(f"promise {promise} is broken" in note and "spot" in note for note in notes)


def test_monte_carlo_search_proves_nothing_from_wrong_bounds():
    for seed in range(40):
        liar, honest = lying_duel(seed, "bounds", acyclic_duel)
        found, value = solve(liar, engine="mcts", simulations=30), solve(honest).value
        assert found.lower is None or found.lower <= value, seed
        assert found.upper is None or found.upper >= value, seed


class Pile(NamedTuple):
    stones: int

    def moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def apply(self, take):
        return Pile(self.stones - take)

    def score(self, take):
        return take, False

    def bounds(self):
        return 0, 1


@pytest.mark.usefixtures("unconfirmable")
def test_a_value_outside_the_bounds_is_seen_by_the_search_itself(notes):
    solution = solve(Pile(30))
    assert (solution.value, solution.assumes) == (solve(Pile(30), engine="retrograde").value, ())
    assert "bounds" in notes[0]


def test_a_promise_of_a_later_phase_is_checked_too(notes):
    class Opening(Duel):
        def apply(self, move):
            return Ending(self.links, super().apply(move).at, payoffs=self.payoffs)

    class Ending(Duel):
        def bounds(self):
            return 5, 5

    class Gate(Maze):
        def apply(self, move):
            return Yard(self.links, super().apply(move).at, exits=self.exits)

    class Yard(Maze):
        def estimate(self):
            return 9 * (self.at == 1)

    assert solve(Opening([[(1, 0, False)], []], payoffs=[0, 1]), line=False).value == -1
    assert solve(Gate([[(1, 1), (2, 5)], [(2, 1)], []], exits={2})).cost == 2
    assert "bounds" in notes[0] and "estimate" in notes[1]


def exits_of(tables):
    return [(at,) for at, is_exit in enumerate(tables.ends) if is_exit]


def test_compiled_search_from_both_ends_survives_one_way_moves_with_costs(notes):
    for seed in range(25):
        maze = random_maze(seed, 9, [2, 3, 7])
        rules = evolve(packed(maze), reversible=True, goals=exits_of)
        route = solve(rules, engine="native-bidirectional")
        assert (route.cost, route.assumes) == (solve(maze).cost, ()), seed
    assert notes and all("promise reversible is broken" in note for note in notes)


def only_first(tables, state, out):
    out[0] = 0
    return min(1, tables.counts[state[0]])


@pytest.mark.parametrize(
    "lie",
    [{"key": lambda tables, state: (state[0] % 3,)}, {"shortcuts": only_first}],
    ids=["key", "shortcuts"],
)
def test_packed_rules_are_held_to_their_promises(lie, notes):
    for seed in range(12):
        duel = acyclic_duel(seed)
        found = solve(
            evolve(packed(duel), **lie), engine="native-minimax", budget=Budget(threads=1)
        )
        assert (found.value, found.assumes) == (solve(duel).value, ()), seed
    assert notes and all(f"promise {next(iter(lie))} is broken" in note for note in notes)


def ring_moves(size, state, out):
    out[0] = 1
    return 1


def test_layers_are_not_forgotten_for_moves_that_cannot_be_taken_back(notes):
    ring = Rules(
        start=(0,),
        max_moves=1,
        moves=ring_moves,
        apply=lambda data, state, move: ((state[0] + move) % 5,),
        reversible=True,
    )
    count = enumerate_states(ring, engine="native-layers", max_depth=20)
    assert (count.layers, count.complete, count.assumes) == ((1,) * 5, True, ())
    assert "reversible is broken" in notes[0]


def test_a_wrong_size_neither_forbids_a_count_nor_goes_unnoticed(notes):
    for size in 7, 10**15:
        start = type("Sized", (Number,), {"reachable": lambda self, size=size: size})(1)
        assert enumerate_states(start).states == 200
        assert f"reachable is broken: it is {size:,}" in notes.pop()
    with pytest.raises(Stopped, match="never end"):
        enumerate_states(sliding.start(grid="5x5"))


def test_states_are_not_counted_up_to_a_false_symmetry():
    start = type("Rounded", (Number,), {"canonical": lambda self: self.n // 3})(1)
    with pytest.raises(InputError, match="loses the state"):
        enumerate_states(start, up_to_symmetry=True)
