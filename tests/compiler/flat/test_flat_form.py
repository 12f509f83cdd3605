"""Whole classes in flat form: the same children as in Python, and a way out where that fails."""

import functools
import re
import runpy
from typing import NamedTuple

import pytest
from compiler.flat.flat_only import flat_children
from helpers import ROOT

from statespace import Budget
from statespace.compiler.lowering import lower, sampling
from statespace.core.model import Model
from statespace.core.rules import children_of


def compiled(start):
    rules = lower(Model.of(start), Budget(threads=1))
    return rules, rules.origin.listing()


def assert_same_children(rules, states):
    for state in states:
        words = rules.pack(state)
        children = children_of(rules, rules.data, words)
        assert sorted(children) == sorted(rules.pack(state.apply(move)) for move in state.moves())
        assert [rules.apply(rules.data, words, at) for at in range(len(children))] == children
        rules.origin.compare([words])


@pytest.mark.parametrize(
    "name", ["hanoi", "kalah", "pancakes", "peg_solitaire", "pocket_cube", "tic_tac_toe"]
)
def test_an_example_is_flat_and_agrees_with_python(name):
    start = runpy.run_path(str(ROOT / "docs" / "examples" / f"{name}.py"))["start"]()
    rules, listing = compiled(start)
    assert "children(state):" in listing
    assert "a fault in statespace" not in listing
    assert_same_children(rules, sampling.spread(sampling.walks([start]).states, 40))


def region_size(cells, first):
    waiting, seen = [first], {first}
    while waiting:
        cell = waiting.pop()
        for near in cell - 1, cell + 1:
            if near in cells and near not in seen:
                seen.add(near)
                waiting.append(near)
    return len(seen)


class Runs(NamedTuple):
    """Fill cells, until the run from cell 0 is four long."""

    cells: frozenset = frozenset()

    def moves(self):
        return [c for c in range(20) if c not in self.cells] * (region_size(self.cells, 0) < 4)

    def apply(self, cell):
        return Runs(self.cells | {cell})


def test_a_flood_fill_is_left_to_the_general_form():
    rules, listing = compiled(Runs())
    assert re.search(r"children\(state\):.*call \[\d+\] is region_size", listing, re.DOTALL)
    assert_same_children(rules, sampling.spread(sampling.walks([Runs()]).states, 40))


class Rare(NamedTuple):
    """One state in a thousand takes a path that has no flat form."""

    number: int = 0

    def moves(self):
        return [1, 7]

    def apply(self, step):
        try:
            return Rare((self.number + step + 1 // (self.number - 777) * 0) % 1000)
        except ZeroDivisionError:
            return Rare(5)


def test_a_state_that_fails_in_the_flat_form_goes_to_the_general_one():
    rules, listing = compiled(Rare())
    assert "fail if" in listing
    assert_same_children(rules, map(Rare, [776, 777, 778]))


class RareMove(NamedTuple):
    """It has enough moves for a loop. One state, which no sample is, also has a list as a move."""

    number: int = 0

    def moves(self):
        moves = [None, *(step for step in range(2, 120, 2) if (self.number + step) % 64 < 2)]
        if self.number == 77:
            moves.append([5])
        return moves

    def apply(self, move):
        step = move[0] if isinstance(move, list) else int(move or 0)
        return RareMove((self.number + step) % 128)


def test_a_move_that_is_no_constant_is_not_taken_for_none():
    _, children = flat_children(RareMove())
    for state in RareMove(16), RareMove(77):
        assert children(state) == list(map(state.apply, state.moves()))


class FirstOfSet(NamedTuple):
    cells: frozenset = frozenset(range(0, 64, 8))

    def moves(self):
        return sorted(self.cells)

    def apply(self, cell):
        return FirstOfSet(self.cells - {cell})

    def solved(self):
        return len(self.cells) == 1

    def estimate(self):
        last = 0
        for cell in self.cells:
            last = cell
        return last * 0


def test_a_loop_over_a_set_whose_order_may_matter_is_not_flat():
    _, listing = compiled(FirstOfSet())
    assert re.search(r"General form for estimate: .*line \d+: a loop over a set", listing)


def test_check_shows_the_ir_on_request(ss):
    game = ROOT / "docs" / "examples" / "jugs.py"
    assert "children(state):\n  %0 = " in ss("check", game, "--ir").out
    assert "children(state)" not in ss("check", game).out


STEP = [3]


@functools.cache
def cached_step():
    return STEP[0]


class Stepping(NamedTuple):
    number: int = 0

    def moves(self):
        return [1]

    def apply(self, move):
        return Stepping((self.number + (cached_step() if self.number == 777 else move)) % 1000)


def test_a_stale_result_in_a_cache_does_not_get_into_the_code():
    cached_step()
    STEP[0] = 5
    rules, _ = compiled(Stepping())
    assert children_of(rules, rules.data, rules.pack(Stepping(777))) == [rules.pack(Stepping(782))]
