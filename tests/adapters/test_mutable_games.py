"""Games whose moves change them in place, held against their own way of playing."""

from copy import deepcopy
from dataclasses import dataclass
from enum import Enum
from importlib import import_module
from random import Random

import pytest

import statespace
from statespace import GameSolver, InputError, enumerate_states, solve
from statespace.core.model import state_in
from statespace.core.reflection.fingerprint import fingerprint

easyAI = pytest.importorskip("easyAI")


def stock(name, *arguments):
    players = [easyAI.Human_Player(), easyAI.AI_Player(easyAI.Negamax(3))]
    return getattr(import_module(f"easyAI.games.{name}"), name)(players, *arguments)


def value_by_copying(game):
    """The game's own rules, on deep copies, with nothing remembered."""
    if game.is_over():
        points = game.scoring() if hasattr(game, "scoring") else -game.lose()
        return (points > 0) - (points < 0)
    values = []
    for move in game.possible_moves():
        (child := deepcopy(game)).play_move(move)
        values.append(
            value_by_copying(child) * (-1) ** (child.current_player != game.current_player)
        )
    return max(values)


class Pile(easyAI.TwoPlayerGame):
    """Take 1 or 2. Whoever takes the last stone wins."""

    def __init__(self, stones):
        self.stones, self.current_player, self.history, self.count = stones, 1, [], 0

    def possible_moves(self):
        return [take for take in (1, 2) if take <= self.stones]

    def make_move(self, take):
        self.stones -= take
        self.history.append(take)
        self.count += 1
        self.last = take

    def unmake_move(self, take):
        self.stones += self.history.pop()

    def is_over(self):
        return not self.stones

    def scoring(self):
        return -100


class NoRepeats(Pile):
    def possible_moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones and [take] != self.history[-1:]]

    def is_over(self):
        return not self.possible_moves()


class ExtraTurn(Pile):
    def make_move(self, take):
        self.stones -= take
        if take == 2 and self.stones:
            self.switch_player()


class Prepared(Pile):
    """`make_move` uses what `possible_moves` has left."""

    def possible_moves(self):
        self.options = [self.stones - take for take in (1, 2) if take <= self.stones]
        return range(len(self.options))

    def make_move(self, index):
        self.stones = self.options[index]


class Side:
    def __init__(self):
        self.passes = [1]


class Aliased(Pile):
    """`mover` is one of `sides`, and each side may pass once."""

    def __init__(self, stones):
        super().__init__(stones)
        self.sides = [Side(), Side()]
        self.mover = self.sides[0]

    def possible_moves(self):
        return super().possible_moves() + [0] * len(self.mover.passes)

    def make_move(self, take):
        self.stones -= take
        if not take:
            self.mover.passes.pop()
        self.mover = self.sides[self.mover is self.sides[0]]


class Heaps(Pile):
    """A move is a part of the game itself."""

    def __init__(self, stones):
        self.heaps, self.current_player = [[0] * stones, [0], [0]], 1

    def possible_moves(self):
        return [heap for heap in self.heaps if heap]

    def make_move(self, heap):
        heap.pop()

    def is_over(self):
        return not any(self.heaps)


@dataclass
class Token:
    pass


EMPTY = Token()


class Row:
    """Not of easyAI: it passes the turn on itself. Whoever fills the last cell wins."""

    def __init__(self, length):
        self.cells, self.turn, self.winner = [EMPTY] * length, "X", None

    def legal_moves(self):
        return [at for at, cell in enumerate(self.cells) if cell is EMPTY]

    def is_over(self):
        return not self.legal_moves()

    def make(self, at):
        self.cells[at] = 1
        if self.legal_moves():
            self.turn = "O" if self.turn == "X" else "X"
        else:
            self.winner = self.turn


@pytest.mark.parametrize(
    "game",
    [("Nim", None, (1, 2, 2)), ("Hexapawn", (3, 3)), ("Knights", (3, 4)), ("Cram", (2, 3))],
    ids=lambda game: game[0],
)
def test_stock_games_have_the_value_that_copying_gives(game):
    assert solve(stock(*game), engine="minimax").value == value_by_copying(stock(*game))


@pytest.mark.parametrize("name", ["TicTacToe", "Chopsticks", "ThreeMusketeers", "AweleTactical"])
def test_random_play_matches_the_game_itself(name):
    state, random = state_in(game := stock(name)), Random(1)
    for _ in range(30):
        moves = [] if game.is_over() else game.possible_moves()
        assert list(map(str, state.moves())) == list(map(str, moves))
        if moves:
            at = random.randrange(len(moves))
            game.play_move(moves[at])
            state = state.apply(state.moves()[at])
            assert state == state_in(game, like=state)


@pytest.mark.parametrize("kind", [Pile, NoRepeats, ExtraTurn, Prepared, Aliased])
def test_fields_identify_a_position(kind):
    solver = GameSolver(kind(5), engine="minimax")
    assert [solver.value(kind(n)) for n in range(6)] == [
        value_by_copying(kind(n)) for n in range(6)
    ]


def test_what_the_rules_never_read_is_no_part_of_a_position():
    assert enumerate_states(Pile(6)).states == 12  # stones, and the player to move
    assert enumerate_states(stock("TicTacToe"), max_depth=3).layers == (1, 9, 72, 252)


def test_a_game_that_has_been_played_is_the_same_position():
    start = state_in(game := stock("TicTacToe"))
    game.players[0].ask_move = easyAI.Negamax(2)
    (_, move), _ = game.play(nmoves=1, verbose=False)
    assert state_in(game, like=start) == start.apply(move)


def test_the_count_of_moves_runs_if_the_rules_read_it():
    class Hurried(Pile):
        def is_over(self):
            return self.nmove > 3

    assert len(solve(Hurried(50)).line) == 3


def test_a_move_may_be_a_part_of_the_game():
    assert [solve(Heaps(n)).value for n in (1, 2)] == [1, -1]
    assert list(map(str, state_in(Heaps(2)).moves())) == ["[0, 0]", "[0]", "[0] #2"]


def test_a_table_that_changes_late_is_not_taken_for_a_constant():
    class Trap(Pile):
        def __init__(self):
            super().__init__(300)
            self.most = [2] * 30

        def possible_moves(self):
            return range(1, min(self.most[0], self.stones) + 1)

        def make_move(self, take):
            self.stones -= take
            if self.stones == 3:
                self.most[0] = 3

    state = state_in(Trap())
    for _ in range(148):
        state = state.apply(2)
    assert state.apply(1).moves() == [1, 2, 3] and state.moves() == state.apply(2).moves() == [1, 2]


def test_a_winner_is_compared_with_the_turn_and_globals_keep_their_identity():
    assert [solve(Row(length)).value for length in (1, 2, 3, 4)] == [1, -1, 1, -1]


def test_the_original_is_a_whole_copy_and_the_users_game_is_untouched():
    game = stock("TicTacToe")
    copy = state_in(game).apply(5).original
    assert type(copy) is type(game) and (copy.board[4], copy.current_player) == (1, 2)
    assert copy.get_move() in copy.possible_moves() and game.board == [0] * 9
    assert str(state_in(copy)) == ". . .\n. O .\n. . ."


def test_a_puzzle_that_changes_in_place():
    class Lamps:
        def __init__(self):
            self.lit = {0, 3}

        def moves(self):
            return [[at, at + 1] for at in range(3)]

        def make_move(self, pair):
            self.lit ^= set(pair)

        def is_solved(self):
            return not self.lit

    assert [move.original for move in solve(Lamps()).moves] == [[0, 1], [1, 2], [2, 3]]


def test_the_rules_identify_a_tablebase(tmp_path):
    assert None is not fingerprint(state_in(Pile(4))) != fingerprint(state_in(ExtraTurn(4)))
    statespace.build_tablebase(Pile(6), path := tmp_path / "pile.tb")
    assert solve(Pile(6), tablebase=path).engine == "tablebase"
    assert statespace.Tablebase(path, Pile(6)).look_up(Pile(3)).value == -1


def forget(self, length):
    self.winner = None


class Stale(Row):
    def __init__(self, length):
        super().__init__(length)
        self.get_winner = None


def closure_over_itself(self, stones):
    Pile.__init__(self, stones)
    self.left = lambda: self.stones


@pytest.mark.parametrize(
    ("base", "members", "cause"),
    [
        (Pile, {"lose": lambda self: False}, "gives -100 at an end that is neither lost nor won"),
        (Pile, {"is_over": lambda self: False}, "is not over"),
        (Pile, {"__init__": closure_over_itself, "is_over": lambda s: not s.left()}, "a closure"),
        (Row, {"cells": [EMPTY] * 3, "turn": 0, "__init__": forget}, "more than its fields"),
        (Stale, {}, "get_winner is a field that make never sets"),
        (Row, {"make": lambda self, at: self.cells.pop(at), "get_winner": lambda s: 0}, "never ch"),
        (Row, {"make": lambda self, at, player: None}, "make must take one argument, the move"),
        (Row, {"winner": property(lambda self: 7, lambda *_: None)}, "names 7 as the winner"),
    ],
)
def test_what_cannot_be_solved_exactly_is_refused(base, members, cause):
    with pytest.raises(InputError, match=cause):
        solve(type("Odd", (base,), members)(3))


def test_a_mutable_game_compiles():
    solution = solve(Pile(30), engine="native")
    assert (solution.value, solution.engine) == (-1, "native-minimax")


Seat = Enum("Seat", "LEFT RIGHT")


class LoggedNim(easyAI.TwoPlayerGame):
    def __init__(self, names, log):
        self.heaps, self.current_player, self.names, self.log = [2, 3, 4], 1, names, log

    def possible_moves(self):
        return [(at, n) for at, size in enumerate(self.heaps) for n in range(1, size + 1)]

    def make_move(self, move):
        self.heaps[move[0]] -= move[1]
        self.log[self.names[self.current_player - 1]] += (move,)

    def is_over(self):
        return not any(self.heaps)

    def scoring(self):
        return -100


@pytest.mark.parametrize("engine", ["breadth-first", "native"])
@pytest.mark.parametrize(
    ("names", "log"),
    [((1, 2), {1: [], 2: []}), ((0, 1), [[], []]), ((*Seat,), dict.fromkeys(Seat, ()))],
)
def test_a_log_for_each_player_is_no_part_of_a_position(names, log, engine):
    positions = set(frontier := [((2, 3, 4), 1)])
    for heaps, player in frontier:
        for at, size in enumerate(heaps):
            fresh = {((*heaps[:at], n, *heaps[at + 1 :]), 3 - player) for n in range(size)}
            frontier += fresh - positions
            positions |= fresh
    assert sum(enumerate_states(LoggedNim(names, log), engine=engine).layers) == len(positions)
