"""Tablebases: their answers against search, and their refusals."""

from typing import NamedTuple

import pytest
from attrs import evolve
from duels import large_duel, mirrored, packed, random_duel, random_maze
from mazes import Duel, Maze

from statespace import Budget, GameSolver, InputError, PuzzleSolver, Rules, listening, solve
from statespace.core.errors import Stopped
from statespace.native.exploring import explorer
from statespace.solvers.tablebase import Tablebase, build_tablebase, checkpoints, file

ENGINES = ["retrograde", "native-retrograde"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.tb"


def at(start, number):
    return type(start)((number,))


@pytest.mark.parametrize("symmetry", [False, True])
@pytest.mark.parametrize("engine", ENGINES)
def test_a_game_is_answered_as_by_retrograde_analysis(engine, symmetry, path):
    for seed in range(15):
        duel = mirrored(random_duel(seed, largest=40))
        start = packed(duel).state()
        built = build_tablebase(start, path, engine=engine, up_to_symmetry=symmetry)
        table, plain = Tablebase(path, start), GameSolver(duel, engine="retrograde")
        solver, values = GameSolver(start, tablebase=table), {}
        for number in filter(lambda n: table.look_up(at(start, n)), range(len(duel.links))):
            found = solver.solve(at(start, number), each_move=True)
            due = plain.solve(evolve(duel, at=number), each_move=True)
            effort = {"visited": 0, "seconds": found.seconds, "assumes": found.assumes}
            assert found == evolve(due, engine="tablebase", **effort)
            values[number // 2 if symmetry else number] = due.value
        signs = [sum(value > 0 for value in values.values()), list(values.values()).count(0)]
        assert [built.states, built.won, built.undecided] == [len(values), *signs]
        assert (built.engine, built.symmetric, len(table)) == (engine, symmetry, len(values))
        assert all(solver.distance(state) == built.longest for state in built.farthest)


@pytest.mark.parametrize("costs", [[1], [0, 1, 5, 300]])
@pytest.mark.parametrize("engine", ENGINES)
def test_a_puzzle_is_answered_as_by_astar(engine, costs, path):
    verdicts = set()
    for seed in range(12):
        maze = mirrored(random_maze(seed, 60, costs))
        start = packed(maze).state()
        build_tablebase(start, path, engine=engine, up_to_symmetry=seed % 2 == 0)
        solver = PuzzleSolver(start, tablebase=path)
        for number in range(0, 120, 3):
            found, due = solver.solve(at(start, number)), solve(evolve(maze, at=number))
            assert (found.solvable, found.cost) == (due.solvable, due.cost), (seed, number)
            verdicts.add((found.engine == "tablebase", found.solvable))
    assert len(verdicts) == 4  # stored and searched, solvable and not


def test_costs_may_be_fractions(path):
    maze = random_maze(1, 200, [0.1, 0.25, 1.7])
    build_tablebase(maze, path, engine="retrograde")
    found = solve(maze, tablebase=path)
    assert found.engine == "tablebase" and found.cost == pytest.approx(solve(maze).cost)


def test_costs_that_differ_only_by_rounding_share_a_tally(path):
    maze = Maze([[(1, 0.1), (2, 0.3)], [(3, 0.2)], [(3, 0.3)], []], exits={3})
    built = build_tablebase(maze, path, engine="retrograde")
    assert built.tallies == ((0, 1, 0), (0.2, 1, 0), (0.3, 2, 0)) and len(built.farthest) == 2


@pytest.mark.parametrize("engine", ENGINES)
def test_a_canonical_that_ignores_the_goal_is_not_trusted(engine, path):
    maze = mirrored(random_maze(0, 4, [1]))
    maze = evolve(maze, links=[[(2, 1), (3, 1)], [], [], []], exits={3})
    assert not build_tablebase(packed(maze), path, engine=engine).symmetric
    assert solve(packed(maze), tablebase=path).moves == (1,)


def test_a_position_that_it_lacks_is_searched(path):
    duel = Duel([[(1, 0, False)], [], [(0, 0, False)]], payoffs=[0, -1, 0])
    build_tablebase(duel, path, engine="retrograde")
    solution = solve(evolve(duel, at=2), tablebase=path, fastest=True)
    assert (solution.value, solution.distance, solution.engine) == (-1, 2, "minimax")


@pytest.mark.parametrize("is_large", [False, True])
def test_no_damage_gives_a_wrong_answer(is_large, path, monkeypatch):
    monkeypatch.setattr(file, "CHECKED_AT_ONCE", 0 if is_large else 1 << 20)
    duel = random_duel(5)
    build_tablebase(duel, path, engine="retrograde")
    whole = path.read_bytes()
    flips = [whole[:n] + bytes([whole[n] ^ 4]) + whole[n + 1 :] for n in range(len(whole))]
    cuts = [whole[:n] for n in range(0, len(whole), 7)]
    for number, content in enumerate([*flips, *cuts, whole + b"\n"]):
        (copy := path.with_name(f"{number}.tb")).write_bytes(content)
        with pytest.raises(InputError, match=r"\.tb is (damaged|not a tablebase|a tablebase of)"):
            solve(duel, tablebase=copy)


def test_other_rules_are_refused_with_the_cause(path):
    duel = Duel([[(1, 0, False), (2, 0, False)], [(2, 0, False)], []], payoffs=[0, 0, -1])
    build_tablebase(duel, path, engine="retrograde")
    others = {
        "does not follow": evolve(duel, payoffs=[0, 0, 1]),
        "number of moves": evolve(duel, links=[[(2, 0, False)], [], []]),
        "position that it lacks": evolve(duel, links=[[(3, 0, False), (2, 0, False)], [], [], []]),
        "holds a game, and this is a puzzle": random_maze(0, 5, [1]),
        "packed data differs": packed(duel),
    }
    for cause, other in others.items():
        with pytest.raises(InputError, match=f"built from other rules: .*{cause}"):
            Tablebase(path, other)


def test_a_table_is_not_asked_about_the_same_words_under_other_data(path):
    one, other = (packed(random_maze(seed, 30, [1])).state() for seed in (1, 2))
    build_tablebase(one, path, engine="retrograde")
    solver = PuzzleSolver(one, tablebase=path)
    assert [solver.solve(state).engine == "tablebase" for state in (one, other)] == [True, False]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("mishap", ["none", "stop", "damage", "other rules"])
def test_a_build_goes_on_from_where_it_was_killed(mishap, path, monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 1e9 if mishap == "stop" else 0)
    monkeypatch.setattr(explorer, "STATES_PER_PART", 200)
    start = packed(mirrored(large_duel(0, 6000, 3)))
    due = build_tablebase(start, path.with_name("whole.tb"), engine="native")

    class Doomed(Budget):
        def tick(self, visits=1):
            super().tick(visits)
            if self.visited > 3000:
                raise Stopped("time", "enough") if mishap == "stop" else Killed

    with pytest.raises(Killed):
        rules = packed(mirrored(large_duel(1, 6000, 3))) if mishap == "other rules" else start
        if build_tablebase(rules, path, engine="native", budget=Doomed(threads=2)).stopped:
            raise Killed
    assert not path.exists()
    links = path.with_name("game.tb.unfinished") / "links-uint32.column"
    links.write_bytes(b"x" * (mishap == "damage") + links.read_bytes() + b"half a save")

    with listening((notes := []).append):
        built = build_tablebase(start, path)
    assert (built.states, built.tallies) == (due.states, due.tallies)
    resumes = mishap in ("none", "stop")
    assert built.visited < due.visited - 3000 if resumes else built.visited == due.visited
    assert ("Resuming" if resumes else "starts afresh") in notes[0]
    assert sorted(file.name for file in path.parent.iterdir()) == ["game.tb", "whole.tb"]


def pile(stones, most):
    """An option that is in neither the state nor the source."""

    class Pile(NamedTuple):
        stones: int

        def moves(self):
            return list(range(1, min(most, self.stones) + 1))

        def apply(self, take):
            return Pile(self.stones - take)

        def score(self, take):
            return 0, False

        def payoff(self):
            return -1

    return Pile(stones)


def test_other_rules_are_refused_even_if_the_table_lacks_their_start(path):
    build_tablebase(pile(10, most=3), path, engine="retrograde")
    wanted = {"tablebase": path, "each_move": True, "line": False}
    assert solve(pile(11, most=3), **wanted).move_values == {1: -1, 2: -1, 3: 1}
    with pytest.raises(InputError, match="other rules"):
        solve(pile(11, most=2), **wanted)


def test_an_open_table_is_held_against_the_rules_of_another_class(path):
    build_tablebase(pile(10, most=3), path, engine="retrograde")
    table = Tablebase(path, pile(10, most=3))
    assert solve(pile(9, most=3), tablebase=table).engine == "tablebase"
    with pytest.raises(InputError, match="other rules"):
        solve(pile(9, most=2), tablebase=table, line=False)


@pytest.mark.parametrize("solver", [GameSolver, PuzzleSolver])
def test_a_search_for_what_the_table_lacks_is_noted_once(solver, path):
    goal = {"solved": lambda data, s: s[0] == 0}
    points = {"score": lambda data, s, move: (1, False)}

    def moves(data, state, out):
        out[0] = 1
        return int(state[0] > 0)

    rules = Rules(start=(3,), max_moves=1, moves=moves, apply=lambda data, s, move: (s[0] - 1,))
    start = evolve(rules, **points if solver is GameSolver else goal).state()
    build_tablebase(start, path)
    notes, asked = [], solver(start, tablebase=path)
    with listening(notes.append):
        assert asked.solve(at(start, 2)).engine == "tablebase" and not notes
        assert "tablebase" not in {asked.solve(at(start, number)).engine for number in (5, 6)}
    assert notes == [f"{path} lacks this position; what it lacks is searched."]
