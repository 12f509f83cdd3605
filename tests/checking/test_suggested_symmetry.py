"""The `canonical` that `check` suggests is pasted into the class, and must count the orbits."""

from dataclasses import dataclass
from typing import NamedTuple

import pytest

from statespace import check, enumerate_states, solve

CELLS = [(r, c) for r in range(3) for c in range(3)]
SLOPES = [(0, 1), (1, 0), (1, 1), (1, -1)]


def marking(write, read, slopes=SLOPES, has_gravity=False, most=3):
    """Two in a row wins. `write` stores a mapping from cells to 1 or 2, and `read` gets it back."""

    @dataclass(frozen=True)
    class Marks:
        board: object
        turn: int

        def moves(self):
            marks = read(self.board)
            if any(marks.get((r + y, c + x)) == marks[r, c] for r, c in marks for y, x in slopes):
                return []
            free = [cell for cell in CELLS if cell not in marks] * (len(marks) < most)
            return [(r, c) for r, c in free if not (has_gravity and (r - 1, c) in free)]

        def apply(self, cell):
            return Marks(write(read(self.board) | {cell: self.turn}), 3 - self.turn)

        def score(self, cell):
            return 0, False

        def payoff(self):
            return -1

    return Marks(write({}), 1)


def flat(marks):
    return tuple(marks.get(cell) for cell in CELLS)


def from_flat(board):
    return {
        cell: int(mark) for cell, mark in zip(CELLS, board, strict=True) if mark not in (None, ".")
    }


def rows(marks):
    return tuple("".join(str(marks.get((r, c), ".")) for c in range(3)) for r in range(3))


def each_player(write_one, has):
    def write(marks):
        return tuple(write_one([cell for cell in marks if marks[cell] == who]) for who in (1, 2))

    def read(board):
        return {cell: who for who in (1, 2) for cell in CELLS if has(board[who - 1], *cell)}

    return write, read


def bitboards(stride):
    return each_player(
        lambda cells: sum(1 << stride * r + c for r, c in cells),
        lambda bits, r, c: bits >> stride * r + c & 1,
    )


FORMS = {
    "flat, with None": (flat, from_flat),
    "nested": (
        lambda marks: tuple(tuple(marks.get((r, c), 0) for c in range(3)) for r in range(3)),
        lambda board: {(r, c): board[r][c] for r, c in CELLS if board[r][c]},
    ),
    "string": (lambda marks: "".join(rows(marks)), from_flat),
    "lines": (lambda marks: "/".join(rows(marks)), lambda text: from_flat(text.replace("/", ""))),
    "strings": (rows, lambda board: from_flat("".join(board))),
    "sets of cells": each_player(frozenset, lambda cells, r, c: (r, c) in cells),
    "cells from 1": each_player(
        lambda cells: tuple(sorted((r + 1, c + 1) for r, c in cells)),
        lambda cells, r, c: (r + 1, c + 1) in cells,
    ),
    "sets of numbers": each_player(
        lambda cells: frozenset(3 * r + c for r, c in cells), lambda held, r, c: 3 * r + c in held
    ),
    "bitboards": bitboards(3),
    "bitboards with a spare bit": bitboards(4),
}


def paste(start):
    source = check(start).canonical
    exec(source, members := {})
    type(start).canonical = members["canonical"]
    return source


def orbits(start):
    return enumerate_states(start, up_to_symmetry=True, engine="breadth-first").layers


@pytest.mark.parametrize("form", FORMS)
def test_all_eight_symmetries_of_a_square_are_found(form):
    value = solve(start := marking(*FORMS[form])).value
    paste(start)
    assert orbits(start) == (1, 3, 12, 38)  # as in tic-tac-toe
    assert solve(start).value == value and check(start).canonical is None


def test_only_the_symmetries_that_keep_the_rules_are_offered():
    start = marking(flat, from_flat, slopes=[(0, 1), (1, 0), (1, 1)], most=4)
    assert "4 views" in paste(start) and not check(start).faults
    assert (
        check(marking(flat, from_flat, slopes=[(0, 1), (1, 1)], has_gravity=True, most=4)).canonical
        is None
    )


def test_columns_of_any_height_can_be_mirrored():
    def write(marks):
        return tuple(tuple(marks[r, c] for r in range(3) if (r, c) in marks) for c in range(3))

    def read(board):
        return {(r, c): mark for c, column in enumerate(board) for r, mark in enumerate(column)}

    paste(start := marking(write, read, has_gravity=True))
    assert orbits(start)[:3] == (1, 2, 5) and not check(start).faults


@pytest.mark.parametrize(("goal", "views"), [((0, 0), 2), ((2, 2), 8), ((0, 1), None)])
def test_a_symmetry_must_keep_the_goal(goal, views):
    class Walker(NamedTuple):
        at: tuple[int, int]

        def moves(self):
            r, c = self.at
            steps = (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)
            return [cell for cell in steps if 0 <= min(cell) <= max(cell) < 5]

        def apply(self, cell):
            return Walker(cell)

        def solved(self):
            return self.at == goal

    source = check(Walker((2, 2))).canonical
    assert f"{views} views" in source if views else source is None


def test_the_text_refuses_a_larger_board():
    paste(start := marking(flat, from_flat))
    with pytest.raises(AssertionError):
        type(start)((None,) * 16, 1).canonical()
