"""The compiled exploration, against the same rules run as Python."""

import pytest

from statespace import Budget, Rules
from statespace.compiler.program import Program
from statespace.native.exploring import Explorer

SIDE = 120


def moves(side, state, out):
    count = 0 if (state[0] * state[1]) % 17 == 16 else 4
    for move in range(count):
        out[move] = move
    return count


def apply(side, state, move):
    step = 1 if move & 1 else side - 1
    return (
        ((state[0] + step) % side, state[1]) if move & 2 else (state[0], (state[1] + step) % side)
    )


def score(side, state, move):
    return 1000 * (state[0] * state[1] == side * side // 4), move & 1 == 1


TORUS = Rules(
    data=SIDE,
    start=(0, 0),
    max_moves=4,
    moves=moves,
    apply=apply,
    score=score,
    payoff=lambda side, state: -3 * (state[0] + state[1]),
    canonical=lambda side, state: (min(state) * side + max(state),),
)


@pytest.mark.parametrize(("up_to_symmetry", "threads"), [(False, 1), (False, 3), (True, 3)])
def test_every_state_is_numbered_once_with_its_moves_in_order(up_to_symmetry, threads):
    explorer = Explorer(Program(TORUS, Budget(threads=threads), up_to_symmetry))
    graph, kind = explorer.explore(), type(TORUS.state())
    assert len(graph.payoffs) == len(explorer) > SIDE * SIDE // 3
    for number, words in enumerate(explorer.states.reshape(-1, 2).tolist()):
        state = kind(tuple(words))
        assert explorer.number(state.words) == number
        mine = slice(*graph.starts[number : number + 2])
        children = [explorer.number(state.apply(move).words) for move in state.moves()]
        assert (graph.links[mine] >> 1).tolist() == children
        scores = zip(graph.points[mine].tolist(), (graph.links[mine] & 1).tolist(), strict=True)
        assert list(scores) == [state.score(move) for move in state.moves()]
        assert graph.payoffs[number] == (0 if children else state.payoff())
    assert explorer.number((SIDE, SIDE)) is None
    assert (explorer.number((0, 1)) == explorer.number((1, 0))) == up_to_symmetry
