"""Games as plain functions, in a library's convention, or with a search tree's bookkeeping."""

from functools import cache

import numpy as np
import pytest

from statespace import InputError, enumerate_states, from_moves, from_successors, solve
from statespace.compiler.lowering import sampling, trial
from statespace.compiler.lowering.lowered import Lowered
from statespace.core.budget import Budget
from statespace.core.model import Model


def takes(pile):
    return [take for take in (1, 2) if take <= pile]


@cache
def nim_value(pile):
    return max((-nim_value(pile - take) for take in takes(pile)), default=-1)


class Pile:
    def __init__(self, size, mover=1):
        self.size, self.mover = size, mover


class Classic(Pile):
    legal_moves = property(lambda self: takes(self.size))
    turn = property(lambda self: self.mover)
    is_win = property(lambda self: not self.size)
    is_draw = property(lambda self: False)

    def move(self, take):
        return type(self)(self.size - take, -self.mover)

    def evaluate(self, player):
        return -self.is_win * player * self.mover


class ForMcts(Pile):
    def getPossibleActions(self):
        return takes(self.size)

    def takeAction(self, take):
        return ForMcts(self.size - take, -self.mover)

    def isTerminal(self):
        return not self.size

    def getReward(self):
        return -self.mover

    def getCurrentPlayer(self):
        return self.mover


class ForUct:
    def __init__(self, size):
        self.size, self.playerJustMoved = size, 2

    def GetMoves(self):
        return takes(self.size)

    def DoMove(self, take):
        self.size, self.playerJustMoved = self.size - take, 3 - self.playerJustMoved

    def GetResult(self, player):
        return float(player == self.playerJustMoved)


class ForAlphaZero(Pile):
    def getInitBoard(self):
        return np.array([self.size])

    def getValidMoves(self, board, player):
        return np.array([0, board[0] >= 1, board[0] >= 2])

    def getNextState(self, board, player, action):
        return board - action, -player

    def getGameEnded(self, board, player):
        return 0 if board[0] else -1


class WithResult(Pile):
    next_to_move = property(lambda self: self.mover)
    game_result = property(lambda self: None if self.size else -self.mover)

    def get_legal_actions(self):
        return takes(self.size)

    def move(self, take):
        return WithResult(self.size - take, -self.mover)

    def is_game_over(self):
        return not self.size


def take_in_place(pile, take, player):
    pile.size, pile.mover = pile.size - take, player
    return [take]


def moves_of(pile):
    return takes(pile.size)


FORMS = [
    *(Classic, ForMcts, ForUct, ForAlphaZero, WithResult),
    lambda n: from_moves(n, takes, int.__sub__, payoff=lambda pile: -1),
    lambda n: from_moves(
        Pile(n, None),
        moves_of,
        take_in_place,
        players="ab",
        has_won=lambda pile, player: not pile.size and pile.mover == player,
    ),
    lambda n: from_moves(
        WithResult(n),
        moves_of,
        WithResult.move,
        turn=WithResult.next_to_move,
        winner=WithResult.game_result,
    ),
]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_value_for_the_player_to_move(form):
    assert [solve(form(n)).value for n in (4, 5, 6)] == [nim_value(n) for n in (4, 5, 6)]


def test_a_player_may_move_twice():
    def play(pile, take):
        return Pile(pile.size - take, pile.mover if take == 2 else -pile.mover)

    @cache
    def value(size):
        return max(((2 * t - 3) * value(size - t) for t in takes(size)), default=-1)

    for size in range(2, 8):
        start = from_moves(Pile(size), moves_of, play, turn=lambda p: p.mover, payoff=lambda p: -1)
        assert solve(start).value == value(size)


class Misere(Classic):
    def evaluate(self, player):
        return -super().evaluate(player)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Misere(4), "favours the player who has not moved"),
        (lambda: from_moves(4, takes, int.__sub__), "just one of is_goal"),
        (lambda: from_moves(4, takes, int.__sub__, winner=abs), "needs turn or players"),
        (lambda: from_moves(4, takes, lambda n, t: None, payoff=abs), "play gives None"),
        (lambda: from_moves(Pile(4), moves_of, lambda p, t: (p, t), payoff=id), "changes nothing"),
        (lambda: from_moves(Pile(4), moves_of, take_in_place, payoff=id), "given turn or players"),
        (
            lambda: from_moves(
                4, takes, int.__sub__, players="ab", winner=lambda n: None if n else "A"
            ),
            "names 'A' as the winner",
        ),
    ],
)
def test_what_is_unclear_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        solve(make())


def test_a_problem_in_berkeleys_style_has_costs():
    class Stairs:
        def getStartState(self):
            return 0

        def isGoalState(self, step):
            return step == 7

        def getSuccessors(self, step):
            return [(step + 1, "walk", 2), (step + 3, "jump", 5)] * (step < 7)

    assert solve(Stairs()).cost == 12


class Node:
    made = 0

    def __init__(self, tiles, parent=None, path=""):
        self.tiles, self.parent, self.path = tiles, parent, path
        self.depth = parent.depth + 1 if parent else 0
        Node.made += 1

    def __lt__(self, other):
        return self.depth < other.depth

    def is_goal(self):
        return self.tiles == sorted(self.tiles)

    def swapped(self, at):
        tiles = self.tiles[:]
        tiles[at], tiles[at + 1] = tiles[at + 1], tiles[at]
        return type(self)(tiles, self, self.path + str(at))

    def successors(self):
        for at in range(len(self.tiles)):
            try:
                yield self.swapped(at)
            except IndexError:
                continue


def test_a_nodes_bookkeeping_is_no_part_of_its_position():
    assert enumerate_states(Node([3, 2, 1, 0]), max_depth=8).states == 24
    assert solve(Node([3, 2, 1, 0])).cost == 6


def test_a_depth_that_limits_the_moves_is_part_of_the_position():
    start = from_successors(
        Node([2, 1, 0]), lambda n: list(n.successors()) if n.depth < 2 else [], Node.is_goal
    )
    assert enumerate_states(start).states == 1 + 2 + 3


class Player:
    def __init__(self):
        self.score = np.int32(0)


class Table:
    """The player to move is one of the players, and a move is a list."""

    def __init__(self):
        self.players, self.cups = [Player(), Player()], np.array([2, 1, 3], np.int8)
        self.mover = self.players[0]

    def choices(self):
        return [[int(at), 1] for at in np.flatnonzero(self.cups)]

    def take(self, move):
        at = move.pop(0)
        while self.cups[at] > move[0] or self.cups[at] == 1:
            self.cups[at] -= 1
            self.mover.score += at
        self.mover = self.players[self.mover is self.players[0]]

    def lead(self):
        return int(2 * self.mover.score - sum(player.score for player in self.players))


def table():
    return from_moves(Table(), Table.choices, Table.take, payoff=Table.lead)


def test_an_object_in_two_fields_stays_one():
    assert solve(table()).value == 6 - 1


@pytest.mark.parametrize("make", [lambda: Node([3, 2, 1, 0]), table])
def test_compiled_rules_give_the_same_children(make):
    model = Model.of(make())
    lowered = Lowered.of(model, Budget(threads=1))
    layout = lowered._settings.layout
    for state in set(sampling.walks([model.start], short=True).states):
        wanted = trial.interpreted(model, layout, "children", state)
        assert trial.compiled(lowered.data, "children", lowered.pack(state))[1] == wanted
