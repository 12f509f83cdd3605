"""NumPy arrays in flat form give NumPy's very results, dtypes included."""

import copy
import warnings
from pathlib import Path
from random import Random

import numpy as np
import pytest
from compiler.flat.symbolic import FAILED, flat_results
from compiler.flat.test_flat_form import assert_same_children, compiled
from compiler.flat.test_partial_evaluation import single_expressions

from statespace.compiler.lowering import sampling
from statespace.compiler.lowering.layout import Layout
from statespace.compiler.lowering.parts import Array, Choice, Record, Row, Span
from statespace.core.errors import NotCompiled

TABLE = np.arange(9).reshape(3, 3) * 1000
INDEX = Choice((0, 1, 2))
BOARD = Array("|i1", (3, 3), Row(list, Choice((-1, 0, 1)), 9, 9))
ARGUMENTS = Record(tuple, (BOARD, Array("<i8", (3,), Row(list, Span(0, 2), 3, 3)), INDEX, INDEX))
EXPRESSIONS = Path(__file__).with_name("array_expressions.txt").read_text()


def changed(board, key, value):
    board = board.copy()
    board[key] = value
    return board


def through_a_view(board, r, c):
    board = board.copy()
    flipped, flat = np.fliplr(board), board.reshape(-1)
    flipped[r][c] = 9
    flat[c] += 1
    return board, flipped


def swapped(board, r, c):
    board = np.array(board)
    board[r, 0], board[0, c] = board[0, c], board[r, 0]
    return board


def added_in_place(board, row):
    alias = board = np.copy(board)
    board += row * 100
    return alias


def shifted_onto_itself(row):
    row = row.copy()
    row[1:] = row[:-1]
    return row


def described(value):
    if isinstance(value, np.ndarray | np.generic):
        return type(value), value.dtype, value.shape, value.tolist()
    return (type(value), *map(described, value)) if isinstance(value, tuple | list) else repr(value)


def cases():
    random = Random(0)
    for _ in range(25):
        board = np.array(random.choices((-1, 0, 1), k=9), np.int8).reshape(3, 3)
        yield board, np.array(random.choices(range(3), k=3)), *random.choices(range(3), k=2)


@pytest.mark.parametrize("line", EXPRESSIONS.splitlines(), ids=lambda line: line[:20])
def test_expressions_give_what_numpy_gives(line):
    for text in single_expressions(line):
        function = eval(f"lambda b, v, r, c: {text}")
        results = flat_results(function, ARGUMENTS, list(cases()), is_only_form=True)
        assert results, f"{text} has no flat form"
        for case, got in zip(cases(), results, strict=True):
            try:
                with warnings.catch_warnings(action="ignore"):
                    wanted = described(function(*case))
            except (IndexError, OverflowError):
                wanted = FAILED
            assert (got if got is FAILED else described(got)) == wanted, f"{text} on {case}"


def test_a_change_through_a_reshape_that_may_be_a_copy_is_refused():
    def rule(board, *_):
        board = np.copy(board.T)
        board.ravel()[0] = 5
        return board

    assert flat_results(rule, ARGUMENTS, list(cases())) is None


class Lights:
    def __init__(self, grid):
        self.grid = grid

    def __eq__(self, other):
        return (self.grid == other.grid).all()

    def __hash__(self):
        return hash(self.grid.tobytes())

    def moves(self):
        return [tuple(cell) for cell in np.argwhere(self.grid >= 0)]

    def apply(self, cell):
        child, (r, c) = copy.deepcopy(self), cell
        child.grid[max(r - 1, 0) : r + 2, c] ^= 1
        child.grid[r] = 1 - child.grid[r]
        return child

    def solved(self):
        return not self.grid.any()


def test_a_class_with_an_array_compiles_and_its_layout_can_be_stored():
    start = Lights(np.eye(3, dtype=np.int16))
    rules, _ = compiled(start)
    assert_same_children(rules, sampling.spread(sampling.walks([start]).states, 20))
    assert Layout.restore(rules.origin.layout, start).unpack(rules.start) == start


class Halves(Lights):
    def moves(self):
        return [0, 1, 2]

    def apply(self, at):
        grid = self.grid.copy()
        grid[at] = (grid[at - 1] * 2 + at) % 3 / 2
        grid[2] = self.grid.astype(int).sum() % 2
        return Halves(grid)


def test_a_count_of_flags_can_still_index_a_table_once_it_is_optimised():
    start = Halves(np.array([0, 1, 0.5]))
    assert_same_children(compiled(start)[0], sampling.walks([start]).states[:20])


class Spectral(Lights):
    def solved(self):
        return np.fft.fft(self.grid)[0, 0].real > 0


def test_a_numpy_function_that_is_not_known_is_named_with_its_line():
    with pytest.raises(NotCompiled, match=r"test_arrays.py, line \d+: fft\(\); write it out"):
        compiled(Spectral(np.eye(2, dtype=np.int8)))
