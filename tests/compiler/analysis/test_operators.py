"""The derived operators and goals are the puzzle's own, in every state."""

from random import Random

import pytest
from token_puzzles import PUZZLES, Pancakes, Towers

from statespace import Budget
from statespace.compiler.analysis.derivation import derive
from statespace.core.model import Model


def derived(start, **how):
    return derive(Model.of(start), Budget(), **how)


def assert_agrees_at(state, puzzle):
    model, encode = Model.of(state), puzzle.codec.encode
    values = encode(state)
    assert puzzle.codec.decode(values) == state
    theirs = {(encode(state.apply(move)), model.price(state, move)) for move in state.moves()}
    ours = {(operator.applied(values), operator.cost) for operator in puzzle.operators}
    assert theirs == {(child, cost) for child, cost in ours if child is not None}
    is_goal = any(all(map(frozenset.__contains__, goal, values)) for goal in puzzle.goals)
    assert is_goal == bool(state.solved())


def reached_from(start, most=400):
    """The nearest states, and then those of a long walk if there are more."""
    states, seen, random = [start], {start}, Random(1)
    for state in states:
        children = [state.apply(move) for move in state.moves()]
        if len(states) > most:
            break
        states += [child for child in children if not (child in seen or seen.add(child))]
    for _ in range(most * (len(states) > most)):
        moves = list(states[-1].moves())
        states.append(states[-1].apply(random.choice(moves)) if moves else start)
    return states


@pytest.mark.parametrize("name", PUZZLES)
def test_every_style_of_state_yields_its_operators(name):
    puzzle = derived(start := PUZZLES[name](False))
    assert not puzzle.assumes
    for state in reached_from(start, 150):
        assert_agrees_at(state, puzzle)


def test_sorted_singles_out_the_goal_of_sixty_pancakes():
    puzzle = derived(Pancakes(tuple(Random(0).sample(range(1, 61), 60))))
    [goal] = puzzle.goals
    assert puzzle.codec.decode(tuple(value for [value] in goal)) == Pancakes(tuple(range(1, 61)))
    assert len(puzzle.operators) == 59


def test_discs_that_no_sample_moves_can_move():
    puzzle = derived(Towers((tuple(range(9, 0, -1)), (), ())))
    assert_agrees_at(Towers(((9,), (), tuple(range(8, 0, -1)))), puzzle)
    assert_agrees_at(Towers(((9,), tuple(range(8, 0, -1)), ())), puzzle)


@pytest.mark.parametrize(
    ("name", "tokens"),
    [("nibbles", [1] * 6), ("corners", [1] * 4), ("knights", [2, 2, 4]), ("rings", [2, 2, 3])],
)
def test_tokens_are_those_that_a_person_would_see(name, tokens):
    assert sorted(orbit.tokens for orbit in derived(PUZZLES[name](False)).orbits) == tokens


def test_another_start_is_covered_only_if_it_has_the_same_tokens():
    encode = derived(Pancakes((2, 1, 3, 4))).codec.encode
    assert encode(Pancakes((4, 3, 1, 2))) is not None
    for sizes in (1, 1, 3, 4), (1, 2, 3, 5), (1, 2, 3), (True, 2, 3, 4), [1, 2, 3, 4]:
        assert encode(Pancakes(sizes)) is None
