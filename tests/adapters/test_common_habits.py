"""Ways of writing a game that are common in public code. Each keeps its answers, and compiles."""

import logging
import queue
import random
from collections import OrderedDict, defaultdict
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np
import pytest

from statespace import InputError, check, enumerate_states, from_moves, from_successors, solve
from statespace.compiler.lowering import compiling, sampling, trial
from statespace.compiler.lowering.lowered import Lowered
from statespace.core.adapters.object_graph import FrozenObject
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled
from statespace.core.model import Model


class Hole:
    def __init__(self, number):
        self.number, self.has_peg, self.edges = number, number != 2, []


class Edge:
    def __init__(self, end, step):
        self.end, self.step = end, step


class Ring:
    """Peg solitaire on holes that know their neighbours."""

    def __init__(self, size=8):
        self.holes, self.active = [Hole(number) for number in range(size)], None
        for hole in self.holes:
            hole.edges = [Edge(self.holes[(hole.number + step) % size], step) for step in (-1, 1)]

    def jumps(self):
        found = [
            (hole.number, near.end.number, far.end.number)
            for hole in self.holes
            for near in hole.edges
            for far in near.end.edges
            if far.step == near.step and hole.has_peg and near.end.has_peg and not far.end.has_peg
            if hole is not self.active
        ]
        random.shuffle(found)
        return found

    def jump(self, numbers):
        logging.debug("jump %s", numbers)
        for number in numbers:
            self.holes[number].has_peg = not self.holes[number].has_peg
        self.active = self.holes[numbers[-1]]
        if self.is_won():
            print("You win!")

    def is_won(self):
        return sum(hole.has_peg for hole in self.holes) == 1


def ring():
    return from_moves(Ring(), Ring.jumps, Ring.jump, is_goal=Ring.is_won)


class Late:
    """Its fields take other shapes only after more moves than the first samples make."""

    def __init__(self):
        self.at, self.line, self.marks = 0, None, []
        self.counts, self.order, self.board = defaultdict(int), OrderedDict(), np.zeros(2, int)

    def step(self, size):
        self.at += size
        self.counts[self.at // 100] = self.order[self.at // 100] = 1
        if self.at > 150:
            self.line, self.marks, self.board = [1, 2], [[self.at]], self.board * 0.5
            self.winner = "X"

    def is_won(self):
        is_marked = self.line and self.marks[0][0] > 160 and self.winner == "X"
        return bool(is_marked and len(self.counts) == len(self.order) and not self.board.any())


def late():
    moves = lambda game: [1, 2] if game.at < 170 else []  # noqa: E731
    return from_moves(Late(), moves, Late.step, is_goal=Late.is_won)


def ends_of(start):
    return sampling.walks([start]).states


def require_same_children(start, states):
    model = Model.of(start)
    lowered = Lowered.of(model, Budget(threads=1))
    for state in states:
        wanted = trial.interpreted(model, lowered._settings.layout, "children", state)
        assert trial.compiled(lowered.data, "children", lowered.pack(state))[1] == wanted
    return lowered


@pytest.fixture(autouse=True)
def little_sampling(monkeypatch):
    monkeypatch.setattr(compiling, "FOREIGN_STEPS", 100)
    monkeypatch.setattr(sampling, "MOST_STEPS", 300)


def test_linked_cells_with_shuffled_moves_have_the_states_of_a_plain_search():
    seen, waiting = set(), [Ring()]
    for game in waiting:
        key = *(hole.has_peg for hole in game.holes), game.active and game.active.number
        if key not in seen:
            seen.add(key)
            for numbers in game.jumps():
                waiting.append(child := deepcopy(game))
                child.jump(numbers)
    assert enumerate_states(start := ring()).states == len(seen)
    assert not check(start).faults


def test_linked_cells_that_shuffle_and_print_compile_into_one_word():
    lowered = require_same_children(start := ring(), set(ends_of(start)))
    assert len(lowered.pack(start)) == 1


def test_fields_that_change_shape_late_are_stored_in_the_form_that_compiles():
    route = solve(late(), engine="breadth-first")
    assert route.cost == 81
    assert not any(isinstance(state.key, FrozenObject) for state in route.states)
    assert route.states[-1].original.winner == "X"


@pytest.mark.parametrize(
    ("first", "successors"),
    [
        (1, lambda n: [(n + 1, 5), (2 * n, 1)]),
        ("a", lambda town: {"a": [("b", 5)]}.get(town, [])),
        ((0, 0), lambda at: [("down", (at[0] + 1, at[1]))]),
        ((0, 0), lambda at: iter([((at[0] + 1, at[1]), "down", 1)])),
    ],
)
def test_successors_that_come_with_a_cost_or_a_move_are_not_taken_for_positions(first, successors):
    with pytest.raises(InputError, match="holds more than the next position"):
        from_successors(first, successors, lambda position: False)


def test_a_position_may_hold_something_like_the_first():
    onward = lambda at: [("start", 1)] if at == "start" else [("start", at[1] + 1)]  # noqa: E731
    assert solve(from_successors("start", onward, lambda at: at == ("start", 3))).cost == 3


@dataclass(frozen=True)
class Node:
    at: int
    depth: int = field(default=0, compare=False)
    parent: object = field(default=None, compare=False, repr=False)

    def moves(self):
        waiting = queue.PriorityQueue()
        for step in 2, 1:
            waiting.put(step)
        return [waiting.get() for _ in range(waiting.qsize() * (self.at < 9))]

    def apply(self, step):
        return type(self)(self.at + step, self.depth + 1, self)

    def solved(self):
        return self.at == 9


class Tiring(Node):
    def solved(self):
        return self.at == 9 and self.depth < 7


def test_a_state_may_pass_on_its_depth_but_no_answer_may_read_it():
    require_same_children(Node(0), set(ends_of(Node(0))))
    with pytest.raises(NotCompiled, match=r"test_common_habits.py, line \d+: reading depth.*; "):
        require_same_children(Tiring(0), [])


def test_a_refusal_of_a_whole_class_has_a_line_and_a_way_round():
    def widen(row, _):
        row[:] = [(cell * 31 + at) % 2**40 for at, cell in enumerate(row)]

    start = from_moves([1] * 100, lambda row: [0], widen, is_goal=lambda row: False)
    with pytest.raises(NotCompiled, match=r"test_common_habits.py, line \d+: .*32 words; use"):
        Lowered.of(Model.of(start), Budget(threads=1))


def test_a_field_that_reaches_the_goal_test_through_vars_is_kept():
    class Count:
        def __init__(self, total=0):
            vars(self).update(total=total, shown=total // 3)

    start = from_successors(Count(), lambda at: [Count(at.total + 1)], lambda at: at.shown == 2)
    assert solve(start).cost == 6
