"""The copies on which foreign rules run must behave as the user's own objects do."""

import random
from collections import deque

import attrs
import pytest

from statespace import (
    GameSolver,
    InputError,
    enumerate_states,
    from_moves,
    from_successors,
    solve,
)
from statespace.core.adapters.object_graph import ObjectGraph
from statespace.core.adapters.usage import usage_of


def never(position):
    return False


def count(start, **options):
    return enumerate_states(start, engine="breadth-first", **options).states


class Lamp:
    def __init__(self):
        self.is_on = False


def shuffled(lamps):
    random.shuffle(lamps)
    return lamps


@pytest.mark.parametrize(
    "reorder",
    [
        lambda lamps: list(set(lamps)),
        lambda lamps: [*{*lamps}],
        shuffled,
        lambda lamps: random.sample(lamps, len(lamps)),
    ],
)
def test_moves_that_are_parts_of_the_position_may_come_in_any_order(reorder):
    def switch_on(lamps, lamp):
        lamp.is_on = True

    start = from_moves(
        [Lamp() for _ in range(5)],
        lambda lamps: reorder([lamp for lamp in lamps if not lamp.is_on]),
        switch_on,
        is_goal=lambda lamps: all(lamp.is_on for lamp in lamps),
    )
    assert (count(start), solve(start, engine="breadth-first").cost) == (32, 5)


def test_rules_that_use_a_set_for_something_else_keep_their_order_of_moves():
    moves = lambda row: [[n] for n in (3, 1, 2) if n not in set(row)]  # noqa: E731
    start = from_moves([], moves, list.extend, is_goal=never)
    assert [move.original for move in start.moves()] == [[3], [1], [2]]


@pytest.mark.parametrize("first", [deque(maxlen=2), None])
def test_a_deque_keeps_its_maxlen_beside_one_that_has_none(first):
    def play(queues, item):
        queues[1] = queues[1] or deque(maxlen=2)
        queues[1].append(item)

    start = from_moves([deque(), first], lambda queues: [0, 1], play, is_goal=never)
    assert count(start, max_depth=5) == 1 + 2 + 4


@attrs.define(unsafe_hash=True)
class Runner:
    at: int = attrs.field(converter=int)


def test_an_object_that_checks_its_fields_is_not_taken_for_a_frozen_one():
    def step(runners, which):
        runners[which].at += 1

    moves = lambda runners: [which for which in (0, 1) if runners[which].at < 2]  # noqa: E731
    assert count(from_moves([Runner(0), Runner(0)], moves, step, is_goal=never)) == 9


class Cell:
    def __init__(self, number):
        self.number, self.distances = number, {}

    def __hash__(self):
        return self.number


def test_a_chain_of_neighbours_may_be_longer_than_the_stack_is_deep():
    cells = [Cell(number) for number in range(1000)]
    for cell in cells:
        cell.distances[cells[(cell.number + 1) % len(cells)]] = 1
    onward = lambda cell, *_: [*cell.distances] * (cell.number >= 0)  # noqa: E731
    graph = ObjectGraph(usage_of([onward, onward], cells[0]))
    first = cell = graph.thaw(key := graph.freeze(cells[0]))
    assert graph.freeze(first) == key and first is not cells[0]
    for number in range(1000):
        assert cell.number == number and cell.distances[onward(cell)[0]] == 1
        [cell] = onward(cell)
    assert cell is first


class Ring:
    def __init__(self, at):
        self.at, self.steps = at, (1, -1)


class Node:
    """Its `steps` is a history, but that of its ring lists the moves."""

    def __init__(self, at=0, steps=()):
        self.ring, self.steps = Ring(at), steps

    def moves(self):
        return self.ring.steps

    def after(self, step):
        return Node((self.ring.at + step) % 8, (*self.steps, step))


def test_a_history_is_dropped_in_a_position_that_is_paired_with_its_player():
    start = from_moves(Node(), Node.moves, Node.after, players="ab", has_won=lambda *_: False)
    assert count(start, max_depth=9) == 8


def test_a_condition_may_not_read_a_dropped_field_whose_name_is_in_use_elsewhere():
    start = from_moves(Node(), Node.moves, Node.after, is_goal=never)
    with pytest.raises(InputError, match="the condition reads steps"):
        enumerate_states(start, where=lambda state: len(state.original.steps) > 1)


def test_a_field_that_is_only_deleted_is_kept():
    class Ticket:
        def __init__(self):
            self.stub, self.is_used = None, False

        def use(self, _):
            del self.stub
            self.is_used = True

    moves = lambda ticket: [] if ticket.is_used else ["use"]  # noqa: E731
    assert count(from_moves(Ticket(), moves, Ticket.use, is_goal=never)) == 2


def test_an_equality_without_a_hash_is_not_used_if_it_ignores_nothing():
    @attrs.define
    class Count:
        total: int

    onward = lambda at: [Count((at.total + 1) % 3)]  # noqa: E731
    assert from_successors(Count(2), onward, lambda at: at.total == 1).key == (2,)


class CamelCase:
    def __init__(self):
        self.cells, self.side = [0] * 4, 1

    def possibleMoves(self):
        return [at for at in range(4) if not self.cells[at]]

    def switchPlayer(self):
        self.side = 3 - self.side

    def makeMove(self, at):
        self.cells[at] = self.side
        self.switchPlayer()

    def lose(self):
        return self.cells.count(3 - self.side) == 3

    def isOver(self):
        return self.lose() or all(self.cells)


def test_a_move_that_switches_the_player_in_camel_case_does_so_once():
    assert (count(CamelCase()), solve(CamelCase()).value) == (1 + 4 + 12 + 12 + 6, 0)


class Negated:
    """Its players are 0 and True at first, and then False and True."""

    def __init__(self):
        self.turn, self.pile = 0, 3

    def legal_moves(self):
        return [1]

    def make_move(self, taken):
        self.turn, self.pile = not self.turn, self.pile - taken

    def is_over(self):
        return self.pile == 0

    def winner(self):
        return not self.turn


def test_false_may_name_the_player_who_began_as_0():
    assert solve(Negated()).value == 1


class AlphaZeroNim:
    def getInitBoard(self):
        return [4]

    def getValidMoves(self, board, player):
        return [0, 1, board[0] > 1]

    def getNextState(self, board, player, taken):
        return [board[0] - taken], -player

    def getGameEnded(self, board, player):
        return -1 if board[0] == 0 else 0


def test_a_solver_takes_the_game_that_it_was_made_for_although_that_has_no_initial():
    assert GameSolver(game := AlphaZeroNim()).value(game) == 1


def test_a_position_without_its_player_is_refused():
    takes = lambda piles: [take for take in (1, 2) if take <= piles[0]]  # noqa: E731
    play = lambda piles, take: (piles[0] - take, piles[1])  # noqa: E731
    solver = GameSolver(from_moves((7, 0), takes, play, players="ab", payoff=lambda piles: -1))
    assert solver.value(((6, 0), "a")) == -1
    with pytest.raises(InputError, match="is no state"):
        solver.value((6, 0))


def test_a_change_to_an_original_reaches_no_other_position():
    class Walk:
        def __init__(self, at, grid):
            self.at, self.grid = at, grid

    start = from_successors(
        Walk(0, [[0] * 6 for _ in range(6)]),
        lambda walk: [Walk(walk.at + 1, walk.grid)] if walk.at < 3 else [],
        lambda walk: walk.at == 3 and not walk.grid[0][0],
    )
    start.original.grid[0][0] = "S"
    assert solve(start).cost == 3
