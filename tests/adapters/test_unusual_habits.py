"""Foreign games with habits that an adapter could misread. Each is solved rightly, or refused."""

from copy import copy
from dataclasses import dataclass, field
from types import MappingProxyType

import pytest

from statespace import InputError, from_moves, from_successors, solve


@dataclass(frozen=True)
class Card:
    rank: int
    suit: str = field(compare=False)


DECK = {(rank, suit): Card(rank, suit) for rank in range(4) for suit in "sh"}


@pytest.mark.parametrize("card", [Card, lambda *key: DECK[key]])
def test_a_field_that_the_equality_of_a_part_ignores_still_counts(card):
    class Climb:
        def __init__(self):
            self.top = card(0, "s")

        def legal_moves(self):
            return "sh" * (self.top.rank < 3)

        def make_move(self, suit):
            self.top = card(self.top.rank + 1, suit)

        def is_solved(self):
            return (self.top.rank, self.top.suit) == (3, "h")

    assert solve(Climb()).cost == 3


def first_by_loop(queue):
    for name in queue:
        return name


@pytest.mark.parametrize("first", [lambda queue: next(iter(queue)), first_by_loop])
def test_a_dict_that_serves_as_a_queue_keeps_its_order(first):
    class Rota:
        def __init__(self):
            self.queue = dict.fromkeys("abc", 1)

        def legal_moves(self):
            return ["next"]

        def make_move(self, _):
            name = first(self.queue)
            self.queue[name] = self.queue.pop(name)

        def is_solved(self):
            return first(self.queue) == "c"

    def successors(queue):
        name = first(queue)
        return [{other: 1 for other in queue if other != name} | {name: 1}]

    assert solve(Rota()).cost == 2
    assert solve(from_successors(Rota().queue, successors, lambda q: first(q) == "c")).cost == 2


class Count:
    def __init__(self, goal=5):
        self.at, self.goal, self.boost = 0, goal, 0

    def legal_moves(self):
        return [1, 2] * (self.at < self.goal)

    def make_move(self, step):
        self.at += step + self.boost

    def is_solved(self):
        return self.at == self.goal


def test_a_snapshot_for_unmaking_is_not_the_next_position():
    class Undoable(Count):
        def make_move(self, step):
            old = copy(self)
            self.at += step
            return old

    assert solve(Undoable()).cost == 3


def test_a_field_that_only_a_template_reads_counts():
    class Shown(Count):
        last = 0

        def make_move(self, step):
            self.last = step

        def is_solved(self):
            return "{.last}".format(self) == "2"  # noqa: UP032

    assert solve(Shown()).cost == 1


def test_a_rare_change_by_listing_the_moves_is_not_lost():
    class Boosted(Count):
        def legal_moves(self):
            if self.at == 300:
                self.boost = 49
            return super().legal_moves()

    with pytest.raises(InputError, match="legal_moves changes a field in some positions"):
        solve(Boosted(400))


class Pile:
    stones = 4

    def legal_moves(self):
        return [1]

    def is_over(self):
        return not self.stones


def test_true_is_not_player_one():
    class HasWinner(Pile):
        turn = 1

        def make_move(self, take):
            self.stones, self.turn = self.stones - take, 3 - self.turn

        def winner(self):
            return not self.stones

    with pytest.raises(InputError, match="names True as the winner"):
        solve(HasWinner())


class Sides(Pile):
    def __init__(self, again_at):
        self.player, self.again_at = 0, again_at

    def make_move(self, take):
        self.stones -= take
        self.player ^= self.stones != self.again_at

    def lose(self):
        return self.player in (0, 1)


def test_players_are_not_taken_to_alternate_if_a_field_says_otherwise():
    assert solve(Sides(again_at=None)).value == -1
    with pytest.raises(InputError, match="player shows that a player may move twice"):
        solve(Sides(again_at=2))


def test_the_turn_is_not_passed_on_if_a_move_may_have_asked_to_keep_it():
    class Again(Pile):
        turn = 0

        def make_move(self, take):
            self.stones -= take
            return self.stones == 2

        def switch_player(self):
            self.turn = 1 - self.turn

        def lose(self):
            return True

    with pytest.raises(InputError, match="returns True for only some moves"):
        solve(Again())

    class AllButTheLast(Again):
        def make_move(self, take):
            self.stones -= take
            return self.stones > 0

    with pytest.raises(InputError, match="returns True for only some moves"):
        solve(AllButTheLast())


def test_any_mapping_names_the_moves():
    steps = from_successors(1, lambda n: MappingProxyType({1: n + 1, 2: n + 2}), lambda n: n == 7)
    assert solve(steps).moves == (2, 2, 2)


def test_a_table_that_only_the_text_reads_is_still_there():
    class Pile:
        def __init__(self, n):
            self.n, self.names = n, {0: "none", 1: "one"}

        def __str__(self):
            return self.names[self.n]

    first = from_moves(
        Pile(1), lambda p: [1] * p.n, lambda p, k: Pile(p.n - k), payoff=lambda p: -1
    )
    assert str(first.apply(1)) == "none"


def test_what_is_written_through_an_alias_is_not_lost():
    class House:
        def __init__(self):
            self.rooms, self.at = [{"lit": False}, {"lit": False}], 0
            self.room = self.rooms[0]

        def light(self, move):
            self.room["lit"], self.at = True, 1 - self.at
            self.room = self.rooms[self.at]

    def is_lit(house):
        return all(room["lit"] for room in house.rooms)

    assert solve(from_moves(House(), lambda _: ["light"], House.light, is_goal=is_lit)).cost == 2
