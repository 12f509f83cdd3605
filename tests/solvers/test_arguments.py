"""A slip in a call or a flag is refused, never ignored."""

import pytest
from attrs import evolve

from games import edge_removal, sliding
from statespace import (
    Budget,
    GameSolver,
    InputError,
    PuzzleSolver,
    Rules,
    Source,
    Tiles,
    enumerate_states,
    solve,
    state_graph,
    to_svg,
)

BOARD, GRAPH = sliding.start(grid="2x2"), edge_removal.start(graph="cycle:3")


def take(most, state, out):
    for at in range(min(most[0], state[0])):
        out[at] = at + 1
    return min(most[0], state[0])


PILE = Rules(
    data=(3,),
    start=(10,),
    max_moves=4,
    moves=take,
    apply=lambda most, state, move: (state[0] - move,),
    score=lambda most, state, move: (0, False),
    payoff=lambda most, state: -1,
)


def test_rules_stand_for_their_start():
    solver = GameSolver(PILE)
    assert (solver.value(PILE.state()), solver.best(PILE), solver.move_value(PILE, 1)) == (1, 2, -1)
    assert to_svg(PILE) == to_svg(PILE.state())
    rules = sliding.start(start="1 0/2 3").packed()
    assert PuzzleSolver(rules).value(rules) == 1


def test_packed_states_are_equal_only_within_one_game():
    assert PILE.state().apply(1) == evolve(PILE, start=(9,)).state()
    assert PILE.state() != evolve(PILE, data=(4,)).state()
    assert PILE.state() != evolve(PILE, payoff=None).state()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: GameSolver(BOARD), "PuzzleSolver"),
        (lambda: PuzzleSolver(GRAPH), "solved"),
        (lambda: Budget(memory="700"), "a size such as 512M"),
        (lambda: Budget(seconds="5"), "seconds must be a number from 0 up, not '5'"),
        (
            lambda: GameSolver(GRAPH, budget=5),
            r"budget must be a Budget, such as Budget\(seconds=5\)",
        ),
        (lambda: state_graph(BOARD, budget=Budget), "not the class Budget"),
        (lambda: state_graph(BOARD, prune="no"), "prune must be True or False"),
        (lambda: state_graph(BOARD).save(5), "path must be a path"),
        (lambda: solve(type(BOARD)), r"Board is a class; give a state, as in Board\(\.\.\.\)"),
        (lambda: solve(sliding.start), "start is a function"),
        (lambda: solve(sliding), "games.sliding is a module"),
        (lambda: GameSolver(GRAPH).value("path:3"), "'path:3' is no state"),
        (lambda: to_svg(type(BOARD)), "Board is a class"),
        (lambda: Tiles([1, 2, 3]), "each of the rows must be a sequence"),
        (lambda: Source.read(0), "path must be a path"),
        (lambda: sliding.start(grid=(3, 3)), "as in 3x4"),
        (lambda: Budget(threads=-1), "threads"),
        (lambda: enumerate_states(BOARD, max_depth=-1), "max_depth"),
        (lambda: state_graph(BOARD, max_depth=-1), "max_depth"),
        (lambda: evolve(PILE, index=lambda most, state: state[0]), "index_count"),
        (lambda: edge_removal.start(graph="cycle:3", representation="Matrix"), "matrix or list"),
        (lambda: edge_removal.start(graph=__file__), "leave out the flag"),
        (lambda: sliding.start(grid="2x2", tables="huge"), "small or large"),
    ],
)
def test_a_bad_argument_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_memory_may_be_given_with_its_unit():
    assert [Budget(memory=size).memory >> 20 for size in ("3G", "1.5 GiB", "700mb")] == [
        3072,
        1536,
        700,
    ]


@pytest.mark.parametrize(
    "verb", ["solve", "enumerate", "enumerate --components", "dot", "play", "check"]
)
def test_no_verb_ignores_a_bad_engine(ss, verb):
    verb, *flags = verb.split()
    run = ss(f"{verb} sliding --grid 2x2 --engine bogus", *flags)
    assert (run.status, "engine" in run.err) == (2, True)


def test_a_search_that_is_too_large_to_start_still_prints_json(ss):
    run = ss("enumerate sliding --grid 4x4 --count --json")
    assert (run.status, run.json["stopped"], run.json["complete"]) == (3, "size", False)
