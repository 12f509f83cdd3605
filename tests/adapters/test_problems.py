"""Problems, games and plain functions that are separate from their states."""

from collections import namedtuple
from contextlib import suppress

import pytest

import statespace
from statespace import (
    GameSolver,
    InputError,
    PuzzleSolver,
    enumerate_states,
    from_successors,
    listening,
    solve,
)
from statespace.core.model import Model, state_in
from statespace.core.reflection.fingerprint import fingerprint

ROADS = {"A": {"B": 1, "C": 5, "D": 9}, "B": {"C": 1}, "C": {"D": 1}, "D": {}}
LEAVES = {"aaa": 3, "aab": 12, "ab": 8, "ba": 2, "bb": 14}


class Problem:
    """The defaults of a textbook's base class."""

    def goal_test(self, state):
        return state == self.goal

    def path_cost(self, so_far, state, action, child):
        """Each step costs 1."""
        return so_far + 1


class Corridor(Problem):
    def __init__(self, walls=(), initial=0):
        self.walls, self.initial, self.goal = set(walls), initial, 6

    def actions(self, at):
        return [step for step in (3, 2, 1) if at + step <= 6 and at + step not in self.walls]

    def result(self, at, step):
        return at + step


class Journey(Problem):
    initial, goal = "A", "D"

    def actions(self, town):
        return ROADS[town]

    def result(self, town, road):
        return road

    def path_cost(self, so_far, town, road, child):
        return so_far + ROADS[town][road]

    def h(self, node):
        return {"A": 3, "B": 2, "C": 1, "D": 0}[node.state]


class Lift:
    def __init__(self, source, target):
        self.source, self.target = source, target


class Towers(Problem):
    """Lists as positions, which `result` changes in place; and moves with no text or `==`."""

    def __init__(self):
        self.initial, self.goal = [[3, 2, 1], [], []], [[], [], [3, 2, 1]]

    def actions(self, pegs):
        pairs = ((a, b) for a in range(3) for b in range(3) if a != b and pegs[a])
        return [Lift(a, b) for a, b in pairs if not pegs[b] or pegs[b][-1] > pegs[a][-1]]

    def result(self, pegs, lift):
        pegs[lift.target].append(pegs[lift.source].pop())
        return pegs


Noughts = namedtuple("Noughts", "to_move board")


class ThreeInARow:
    LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)

    def __init__(self, board=()):
        self.initial = Noughts("XO"[len(board) % 2], dict(board))

    def actions(self, state):
        return [cell for cell in range(9) if cell not in state.board]

    def result(self, state, cell):
        return Noughts("O" if state.to_move == "X" else "X", {**state.board, cell: state.to_move})

    def utility(self, state, player):
        for a, b, c in self.LINES:
            if a in state.board and state.board[a] == state.board.get(b) == state.board.get(c):
                return 1 if state.board[a] == player else -1
        return 0

    def terminal_test(self, state):
        return len(state.board) == 9 or self.utility(state, "X") != 0


class Tree:
    """MIN moves twice in a row on the left, and nobody is to move at a leaf."""

    initial = ""

    def actions(self, path):
        return "ab"

    def result(self, path, move):
        return path + move

    def is_terminal(self, path):
        return path in LEAVES

    def to_move(self, path):
        return None if path in LEAVES else "MIN" if path else "MAX"

    def utility(self, path, player):
        return LEAVES[path] * (1 if player == "MAX" else -1)


def test_a_problem_gives_back_its_own_states_and_actions():
    route = solve(Corridor())
    assert route.moves == (3, 3) and [state.original for state in route.states] == [0, 3, 6]
    assert route.engine == "breadth-first"  # the default `path_cost` is no cost


def test_costs_and_a_heuristic_of_nodes_are_used():
    route = solve(Journey())
    assert (route.cost, route.moves, route.engine) == (3, ("B", "C", "D"), "astar")
    assert Model.of(Journey()).least_cost(state_in(Journey())) == 3


def test_a_heuristic_that_overestimates_is_dropped():
    class Misled(Journey):
        def h(self, node):
            return 50 if node.state == "B" else 0

    with listening((notes := []).append):
        assert solve(Misled()).cost == 3
    assert "The promise estimate is broken" in notes[0]


@pytest.mark.parametrize(
    "total", [lambda c: 2 * c + 1, lambda c: max(c, 1), lambda c: c + (1 if c == 0 else 9), bool]
)
def test_a_cost_that_depends_on_the_path_is_refused(total):
    class Tiring(Journey):
        def path_cost(self, so_far, town, road, child):
            return total(so_far)

    with pytest.raises(InputError, match="path_cost must return its first argument plus"):
        solve(Tiring())


def test_a_problem_of_simpleai_costs_what_its_own_search_finds():
    search = pytest.importorskip("simpleai.search")

    class Drive(search.SearchProblem):
        actions, result = Journey.actions, Journey.result

        def is_goal(self, town):
            return town == "D"

        def cost(self, town, road, child):
            return ROADS[town][road]

        def heuristic(self, town):
            return town != "D"

    assert solve(Drive("A")).cost == search.astar(Drive("A"), graph_search=True).cost == 3


def test_lists_and_bare_objects_serve_as_positions_and_moves():
    route = solve(towers := Towers())
    assert route.length == 7 and enumerate_states(towers).states == 27
    assert str(route.moves[0]) == "Lift(source=0, target=2)" and route.moves[0].original.target == 2
    assert route.states[-1].original == towers.goal and towers.initial == Towers().initial
    assert not statespace.check(towers).faults


def test_positions_that_the_problem_owns_keep_their_identity():
    class Town:
        pass

    class Map(Problem):
        def __init__(self):
            self.initial, between, self.goal = Town(), Town(), Town()
            self.roads = {self.initial: [between], between: [self.initial, self.goal]}

        def actions(self, town):
            return range(len(self.roads.get(town, ())))

        def result(self, town, road):
            return self.roads[town][road]

    route = solve(problem := Map())
    assert route.moves == (0, 1) and route.states[-1].original is problem.goal
    assert enumerate_states(problem).states == 3


def test_two_levels_never_share_an_answer(tmp_path):
    solver = PuzzleSolver(level := Corridor())
    assert [solver.value(each) for each in (level, Corridor({3}), 4, Corridor())] == [2, 3, 1, 2]
    level.walls.add(3)
    assert solver.value(level) == 3
    level.goal_test = lambda at: at == 2
    assert solver.value(level) == 1
    prints = [fingerprint(state_in(each)) for each in (Corridor(), Corridor(), Corridor({3}))]
    assert None not in prints and prints[0] == prints[1] != prints[2]
    statespace.build_tablebase(Corridor(), path := tmp_path / "corridor.tb")
    assert statespace.Tablebase(path, Corridor()).look_up(4).distance == 1
    with pytest.raises(InputError, match="other rules"):
        solve(Corridor({3}), tablebase=path)
    with suppress(InputError):
        assert PuzzleSolver(Corridor(), tablebase=path).value(Corridor({3})) == 3


def test_positions_with_a_dict_are_equal_in_any_order():
    assert enumerate_states(ThreeInARow(), max_depth=3).layers == (1, 9, 72, 252)
    solver = GameSolver(game := ThreeInARow({0: "X", 1: "O"}))
    assert solver.value(game) == 1 and solver.value(game.result(game.initial, 4)) == -1


def test_the_turn_need_not_alternate():
    assert solve(Tree()).value == 3 and GameSolver(Tree()).value("aa") == -3


def test_one_point_shared_is_a_win_or_a_loss():
    class Shared(Tree):
        def utility(self, path, player):
            return int((LEAVES[path] > 5) == (player == "MAX"))

    assert solve(Shared()).value == -1


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"utility": lambda self, path, player: LEAVES[path]}, "not a zero-sum game"),
        ({"to_move": lambda self, path: len(path)}, "gives the turn to 2"),
        ({"chances": lambda self, path: [1, 2]}, "has chances"),
        ({"actions": lambda self, path: "ab"[: 2 * (path != "b")]}, "no moves in the state b"),
    ],
)
def test_a_game_that_has_no_exact_value_is_refused(members, cause):
    with pytest.raises(InputError, match=cause):
        solve(type("Odd", (Tree,), members)())


def test_plain_functions_with_and_without_names_for_the_moves():
    def swaps(row):
        return [[*row[:at], row[at + 1], row[at], *row[at + 2 :]] for at in range(len(row) - 1)]

    route = solve(from_successors([3, 1, 2], swaps, lambda row: row == sorted(row)))
    assert [move.original for move in route.moves] == [[1, 3, 2], [1, 2, 3]]
    steps = from_successors(
        1, lambda n: {"add": n + 1, "double": 2 * n}, (8).__eq__, cost=lambda a, b: (b - a) ** 2
    )
    assert solve(steps).cost == 7


def test_an_object_that_fits_no_form_is_told_what_it_lacks():
    class Half:
        initial, actions, result = 0, Corridor.actions, Corridor.result

    with pytest.raises(
        InputError, match=r"search problem, but lacks goal_test\(state\) or is_goal"
    ):
        solve(Half())
    with pytest.raises(InputError, match=r"needs moves\(\) and apply\(move\)"):
        solve(object())


def test_wrapped_moves_can_be_typed(ss, tmp_path):
    (game := tmp_path / "towers.py").write_text(
        f"import runpy\ndef start(): return runpy.run_path({__file__!r})['Towers']()\n"
    )
    status, out, _ = ss(f"solve {game} --after 'Lift(source=0, target=2)' --json")
    assert not status and '"length": 6' in out and '["Lift(source=0, target=1)", ' in out


@pytest.mark.parametrize("make", [Journey, Towers], ids=["costs", "lists"])
def test_a_problem_compiles(make):
    route = solve(make(), engine="native")
    assert route.engine.startswith("native") and route.cost == solve(make()).cost
