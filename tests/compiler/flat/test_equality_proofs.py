"""A layout is chosen only if it is proved to keep apart just the states that `==` does."""

import copy

import numpy as np
import pytest

from statespace.compiler.lowering.equality import Unpackable
from statespace.compiler.lowering.inference import infer
from statespace.compiler.lowering.parts import Contents, Misfit, all_parts


class Tray:
    """It has no `__eq__`."""

    def __init__(self, coins):
        self.coins = coins


class Game:
    def __init__(self):
        self.rows, self.turn, self.last = [[".", "."], [".", "."]], 0, None

    def __hash__(self):
        return 0

    def __repr__(self):
        return f"{self.turn}:" + "/".join("".join(row) for row in self.rows)

    def moves(self):
        return range(4)

    def apply(self, at):
        child = copy.deepcopy(self)
        child.rows[at // 2][at % 2] = "xo."[self.turn]
        child.turn, child.last = (self.turn + 1) % 3, at
        return child


class WithTray(Game):
    def __init__(self):
        self.tray, self.board = Tray([0, 0, 0, 0]), np.zeros(4, np.int8)

    def apply(self, at):
        child = copy.deepcopy(self)
        child.tray.coins[at] = (child.tray.coins[at] + 1) % 3
        child.board[at // 2] ^= 1
        return child


def layout_with(equality, base=Game):
    cls = type("State", (base,), {"__eq__": equality, "__hash__": base.__hash__})
    states = [cls()]
    for at in range(150):
        states.append(states[-1].apply((at * at // 7 + at // 3) % 4))
    return infer(states, [], None), states


def by_loops(a, b):
    for r in range(2):
        for c in range(2):
            if a.rows[r][c] != b.rows[r][c]:
                return False
    return a.turn == b.turn


def by_trays(a, b):
    return a.tray.coins == b.tray.coins and np.array_equal(a.board, b.board)


@pytest.mark.parametrize(
    ("equality", "base"),
    [
        (by_loops, Game),
        (lambda a, b: repr(a) == repr(b), Game),
        (lambda a, b: str(a.rows) == str(b.rows) and not a.turn - b.turn, Game),
        (lambda a, b: (a.rows[0], a.rows[1], a.turn) == (b.rows[0], b.rows[1], b.turn), Game),
        (lambda a, b: hash(repr(a)) == hash(repr(b)) and by_loops(a, b), Game),
        (lambda a, b: a is b or (hash(a) == hash(b) and by_loops(a, b)), Game),
        (lambda a, b: hash(a.turn) * 31 ^ 1 == hash(b.turn) * 31 ^ 1 and by_loops(a, b), Game),
        (by_trays, WithTray),
    ],
)
def test_an_equality_that_comes_down_to_the_fields_is_proved(equality, base):
    layout, states = layout_with(equality, base)
    for a in states[:30]:
        assert [layout.pack(a) == layout.pack(b) for b in states] == [a == b for b in states]


@pytest.mark.parametrize(
    ("equality", "base"),
    [
        (lambda a, b: a.rows[0] == b.rows[0] and a.turn == b.turn, Game),
        (lambda a, b: sorted(a.rows[0]) == sorted(b.rows[0]) and a.rows[1] == b.rows[1], Game),
        (lambda a, b: hash(repr(a)) == hash(repr(b)), Game),
        (lambda a, b: by_loops(a, b) or a.rows == b.rows == [["o", "o"], ["o", "o"]], Game),
        (
            lambda a, b: a.tray.coins[:3] == b.tray.coins[:3] and (a.board == b.board).all(),
            WithTray,
        ),
        (lambda a, b: a.tray == b.tray and np.array_equal(a.board, b.board), WithTray),
    ],
)
def test_any_other_is_refused_with_its_line(equality, base):
    with pytest.raises(Unpackable, match=r"proofs.py, line \d+: State.__eq__, which|Tray; give"):
        layout_with(equality, base)


def test_a_layout_covers_no_state_beyond_its_proof():
    layout, states = layout_with(lambda a, b: a.rows == b.rows and a.turn % 4 == b.turn % 4)
    states[0].turn = 4
    with pytest.raises(Misfit):
        layout.pack(states[0])


def test_an_inner_object_without_equality_is_packed_by_its_contents():
    layout, states = layout_with(by_trays, WithTray)
    assert [part.cls for part in all_parts(layout.state) if isinstance(part, Contents)] == [Tray]
    assert layout.unpack(layout.pack(states[9])).tray.coins == states[9].tray.coins
