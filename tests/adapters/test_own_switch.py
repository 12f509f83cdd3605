"""A class may use easyAI's names without its habit of switching players after each move."""

import pytest

from statespace import solve


class Nim:
    """Take one or two. Whoever takes the last one wins."""

    def __init__(self, pile, players):
        self.pile, (self.current_player, self.opponent_index) = pile, players

    def switch_player(self):
        self.current_player, self.opponent_index = self.opponent_index, self.current_player

    def possible_moves(self):
        return [taken for taken in (1, 2) if taken <= self.pile]

    def make_move(self, taken):
        self.pile -= taken
        self.switch_player()

    def is_over(self):
        return not self.pile

    def scoring(self):
        return -1


class WithLoop(Nim):
    """As in easyAI, the loop switches."""

    def make_move(self, taken):
        self.pile -= taken

    def play_move(self, taken):
        self.make_move(taken)
        self.switch_player()


class WithSecondTurn(WithLoop):
    """So a move that switches too gives another turn."""

    def make_move(self, taken):
        self.pile -= taken
        if taken == 2:
            self.switch_player()


def value(pile, goes_again_after):
    signs = {taken: 1 if taken == goes_again_after else -1 for taken in (1, 2) if taken <= pile}
    return max((s * value(pile - t, goes_again_after) for t, s in signs.items()), default=-1)


@pytest.mark.parametrize("players", [(1, 2), (0, 1)])
@pytest.mark.parametrize(("kind", "again"), [(Nim, 0), (WithLoop, 0), (WithSecondTurn, 2)])
def test_the_turn_passes_as_in_the_games_own_play(kind, again, players):
    for pile in 3, 4:
        assert solve(kind(pile, players), engine="alpha-beta").value == value(pile, again)


class WithFlag:
    """Its `switch_player` is no method."""

    def __init__(self):
        self.pile, self.turn, self.switch_player = 4, 1, True

    possible_moves, is_over, scoring = Nim.possible_moves, Nim.is_over, Nim.scoring

    def make_move(self, taken):
        self.pile -= taken
        if self.switch_player:
            self.turn = 3 - self.turn


def test_a_field_may_have_the_name_of_the_switch():
    assert solve(WithFlag(), engine="alpha-beta").value == value(4, 0)
