"""What a model makes of classes that are nearly right."""

import random
from fractions import Fraction
from typing import NamedTuple

import pytest
from attrs import frozen

from statespace import InputError, build_tablebase, check, listening, solve, state_graph


class Pile(NamedTuple):
    stones: int

    def moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def apply(self, take):
        return type(self)(self.stones - take)

    def score(self, take):
        return 0, False


def pile(stones=10, **members):
    return type("Pile", (Pile,), members)(stones)


@pytest.mark.parametrize("payoff", [-1, -1.0, property(lambda self: -1), lambda self: -1])
def test_a_payoff_counts_in_any_form(payoff):
    assert solve(pile(payoff=payoff)).value == 1


@pytest.mark.parametrize("name", ["pay_off", "Payoff", "get_payoff", "payof", "bound"])
def test_a_near_miss_of_a_name_gets_a_note(name):
    with listening((notes := []).append):
        solve(pile(**{name: lambda self: -1}))
    assert [name in note for note in notes] == [True]


def test_a_malformed_ability_is_refused_only_if_the_answer_depends_on_it():
    with pytest.raises(InputError, match=r"payoff must be a method payoff\(self\)"):
        solve(pile(payoff=lambda self, player: -1))
    assert solve(pile(cost=lambda self: 1, goals=(1, 2), payoff=-1)).value == 1


def test_each_phase_of_a_game_has_its_own_payoff():
    over = pile(0, payoff=-5)
    assert solve(pile(1, apply=lambda self, take: over)).value == 5


def test_a_canonical_that_cannot_be_hashed_is_done_without():
    assert solve(pile(payoff=-1, canonical=lambda self: [self.stones])).value == 1


class Walk(NamedTuple):
    at: int

    def moves(self):
        return [1, 2] if self.at < 4 else []

    def apply(self, step):
        return Climb(self.at + step)

    def solved(self):
        return self.at == 4

    def goals(self):
        return [Climb(4)]

    def reversible(self):
        return False


class Climb(Walk):
    def cost(self, step):
        return step**3


def test_each_phase_of_a_puzzle_has_its_own_costs_and_reversible_may_be_a_method():
    paved = type("Paved", (Walk,), {"cost": lambda self, step: 1})
    route = solve(paved(0))
    assert (route.moves, route.cost) == ((2, 1, 1), 3)
    with pytest.raises(InputError, match="Climb has cost, so Walk needs"):
        solve(Walk(0))


class Outdoors(NamedTuple):
    """Two steps lead indoors, where the goal is. No state of this class is one."""

    steps: int

    def moves(self):
        return ["step"]

    def apply(self, move):
        return Outdoors(1) if self.steps == 0 else Indoors("hall")

    def solved(self):
        return False

    def estimate(self):
        return 2 - self.steps


class Indoors(NamedTuple):
    room: str

    def moves(self):
        return []

    def apply(self, move):
        raise AssertionError

    def solved(self):
        return True


def test_each_phase_of_a_puzzle_says_itself_whether_it_is_a_goal(tmp_path):
    start = Outdoors(0)
    assert build_tablebase(start, tmp_path / "table").longest == 2
    assert solve(start, tablebase=tmp_path / "table").cost == 2
    assert [node.value for node in state_graph(start).nodes] == [2, 1, 0]
    assert not check(start).faults
    with_odds = type("Dicey", (Outdoors,), {"odds": lambda self: [1]})(0)
    assert solve(with_odds).cost == solve(with_odds, engine="value-iteration").cost == 2


@frozen
class Dealt:
    cards: tuple[int, ...]

    def moves(self):
        return range(len(self.cards))

    def apply(self, at):
        return Played(self.cards[:at] + self.cards[at + 1 :])

    def solved(self):
        return not self.cards

    def canonical(self):
        return tuple(sorted(self.cards))


@frozen
class Played:
    cards: tuple[int, ...]

    def moves(self):
        return ["deal"]

    def apply(self, move):
        return Dealt(self.cards)

    def solved(self):
        return False


def test_a_class_is_compiled_without_a_canonical_that_a_phase_lacks(tmp_path):
    with listening((notes := []).append):
        built = build_tablebase(Dealt((2, 1)), tmp_path / "table", engine="native")
    assert (built.states, built.longest, built.symmetric) == (7, 4, False)
    assert any("Played, which has none" in text for text in notes)


@pytest.mark.parametrize("score", [1, (1, True, 0)])
def test_a_score_that_is_no_pair_is_refused_with_the_state(score):
    with pytest.raises(InputError, match=r"score gives .* in the state .*, not \(points"):
        solve(pile(score=lambda self, take: score))


def test_costs_may_be_fractions_and_a_constant_gets_a_note():
    third = type("Third", (Walk,), {"cost": lambda self, step: Fraction(1, 3)})
    assert solve(third(0)).cost == Fraction(7, 3)
    with listening((notes := []).append):
        solve(type("Flat", (Walk,), {"cost": 3})(4))
    assert "Flat.cost is not a method" in notes[0]


@pytest.mark.parametrize(
    "member",
    [
        {"apply": lambda self, take: type(self)(self.stones - take - (random.random() < 0.05))},
        {"score": lambda self, take: (random.randint(0, 1), False)},
        {"moves": lambda self: [1, 2][: random.randint(1, 2)] if self.stones > 1 else []},
    ],
    ids=["apply", "score", "moves"],
)
def test_dice_in_the_rules_are_refused(member):
    random.seed(1)
    with pytest.raises(InputError, match="chance"):
        solve(pile(**member))
