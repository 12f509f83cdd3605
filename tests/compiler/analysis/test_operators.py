"""The derived operators and goals are the puzzle's own, in every state."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import pytest
from token_puzzles import PUZZLES, Pancakes, Towers, neighbours

from statespace import Budget
from statespace.compiler.analysis.derivation import derive
from statespace.compiler.analysis.factored import NotDerived
from statespace.core.model import Model


def derived(start, **how):
    return derive(Model.of(start), Budget(), **how)


def assert_agrees_at(state, puzzle):
    model, encode = Model.of(state), puzzle.codec.encode
    values = encode(state)
    assert puzzle.codec.decode(values) == state
    theirs = {(encode(state.apply(move)), model.price(state, move)) for move in state.moves()}
    ours = {(operator.applied(values), operator.cost) for operator in puzzle.operators}
    assert theirs == {(child, cost) for child, cost in ours if child is not None}
    is_goal = any(all(map(frozenset.__contains__, goal, values)) for goal in puzzle.goals)
    assert is_goal == bool(state.solved())


def reached_from(start, most=400):
    """The nearest states, and then those of a long walk if there are more."""
    states, seen, random = [start], {start}, Random(1)
    for state in states:
        children = [state.apply(move) for move in state.moves()]
        if len(states) > most:
            break
        states += [child for child in children if not (child in seen or seen.add(child))]
    for _ in range(most * (len(states) > most)):
        moves = list(states[-1].moves())
        states.append(states[-1].apply(random.choice(moves)) if moves else start)
    return states


@pytest.mark.parametrize("name", PUZZLES)
def test_every_style_of_state_yields_its_operators(name):
    puzzle = derived(start := PUZZLES[name](False))
    assert not puzzle.assumes
    for state in reached_from(start, 40):
        assert_agrees_at(state, puzzle)


def test_sorted_singles_out_the_goal_of_sixty_pancakes():
    puzzle = derived(Pancakes(tuple(Random(0).sample(range(1, 61), 60))))
    [goal] = puzzle.goals
    assert puzzle.codec.decode(tuple(value for [value] in goal)) == Pancakes(tuple(range(1, 61)))
    assert len(puzzle.operators) == 59


def test_discs_that_no_sample_moves_can_move():
    puzzle = derived(Towers((tuple(range(9, 0, -1)), (), ())))
    assert_agrees_at(Towers(((9,), (), tuple(range(8, 0, -1)))), puzzle)
    assert_agrees_at(Towers(((9,), tuple(range(8, 0, -1)), ())), puzzle)


@pytest.mark.parametrize(
    ("name", "tokens"),
    [("nibbles", [1] * 6), ("corners", [1] * 4), ("knights", [2, 2, 4]), ("rings", [2, 2, 3])],
)
def test_tokens_are_those_that_a_person_would_see(name, tokens):
    assert sorted(orbit.tokens for orbit in derived(PUZZLES[name](False)).orbits) == tokens


def test_another_start_is_covered_only_if_it_has_the_same_tokens():
    encode = derived(Pancakes((2, 1, 3, 4))).codec.encode
    assert encode(Pancakes((4, 3, 1, 2))) is not None
    for sizes in (1, 1, 3, 4), (1, 2, 3, 5), (1, 2, 3), (True, 2, 3, 4), [1, 2, 3, 4]:
        assert encode(Pancakes(sizes)) is None


class Counted(NamedTuple):
    sizes: tuple
    flips: int

    def moves(self):
        return 2, 3

    def apply(self, count):
        return Counted(self.sizes[:count][::-1] + self.sizes[count:], self.flips + 1)

    def solved(self):
        return self.sizes == (1, 2, 3)


class Talkative(Pancakes):
    def apply(self, count):
        print(end="")
        return super().apply(count)


class Fragile(Pancakes):
    """One stack in 40,320 raises, and no walk meets it."""

    def moves(self):
        if self.sizes == (8, 3, 5, 1, 7, 2, 6, 4):
            raise ValueError
        return super().moves()


class Peculiar(Pancakes):
    """In one stack of 40,320, a flip is of one pancake more."""

    def apply(self, count):
        return super().apply(count + (self.sizes == (8, 3, 5, 1, 7, 2, 6, 4)))


class Obscure(Pancakes):
    def solved(self):
        return sorted(self.sizes, key=lambda size: size * 7 % 11) == list(self.sizes)


class Listed(Obscure):
    def goals(self):
        return [Listed(tuple(sorted(self.sizes, key=lambda size: size * 7 % 11)))]


EIGHT = tuple(range(1, 9))


@pytest.mark.parametrize(
    ("start", "rule", "lines", "advice"),
    [
        (Talkative(EIGHT), Talkative.apply, 1, "a call of print"),
        (Fragile(EIGHT), Fragile.moves, 2, r"ValueError for the state .*\(8, 3, 5, 1, 7, 2, 6, 4"),
        (Obscure(EIGHT), Obscure.solved, 0, r"list the solved states in goals\(\)"),
    ],
)
def test_a_refusal_names_the_line(start, rule, lines, advice, monkeypatch):
    monkeypatch.setattr("statespace.compiler.analysis.derivation.MOST_WORK", 60_000)
    line = rule.__code__.co_firstlineno + lines
    with pytest.raises(NotDerived, match=f"^test_operators.py, line {line}: .*{advice}"):
        derived(start)


class Wandering(Pancakes):
    """Its loop never ends for a stack that its flips, all even permutations, cannot reach."""

    def moves(self):
        if self.sizes == (2, 1, 3, 4, 5, 6, 7, 8):
            for _ in iter(int, 1):
                pass
        return 4, 5, 8


def test_a_loop_that_never_ends_in_a_state_out_of_reach_does_not_hang_the_proof():
    with pytest.raises(NotDerived, match="does not soon end for the state"):
        derived(Wandering(EIGHT))


class Entries(NamedTuple):
    pairs: tuple

    def moves(self):
        tokens = dict(self.pairs)
        return [(a, b) for a in tokens for b in ((a + 1) % 5, (a + 2) % 5) if b not in tokens]

    def apply(self, move):
        tokens = dict(self.pairs)
        tokens[move[1]] = tokens.pop(move[0])
        return Entries(tuple(sorted(tokens.items())))

    def solved(self):
        return self.pairs == tuple(enumerate("abcd"))


class Text(NamedTuple):
    """A move names a letter, which only `translate` looks for."""

    text: str

    def moves(self):
        cells = "".join(self.text.split("/"))
        return [cells[at] for at in neighbours(cells.index("."), 3, 6)]

    def apply(self, letter):
        return Text(self.text.translate(str.maketrans(letter + ".", "." + letter)))

    def solved(self):
        return self.text == "abc/de."


class EitherWay(Pancakes):
    def solved(self):
        return self.sizes in {EIGHT, EIGHT[::-1]} or self in SPARE_GOALS


SPARE_GOALS = frozenset({EitherWay((2, 1, *EIGHT[2:]))})


@dataclass(frozen=True)
class Disc:
    size: int
    peg: str


class NamedDiscs(NamedTuple):
    discs: tuple

    def top(self, peg):
        return min((d for d in self.discs if d.peg == peg), key=lambda d: d.size, default=None)

    def moves(self):
        pairs = [(self.top(a), self.top(b), b) for a, b in ("ab", "bc", "ca")]
        return [(x.size, peg) for x, y, peg in pairs if x and (not y or x.size < y.size)]

    def apply(self, move):
        return NamedDiscs(tuple(Disc(*move) if d.size == move[0] else d for d in self.discs))

    def solved(self):
        return all(disc.peg == "c" for disc in self.discs)


@pytest.mark.parametrize(
    "start",
    [
        Entries(tuple(enumerate("badc"))),
        Text("abc/d.e"),
        EitherWay(EIGHT),
        NamedDiscs(tuple(Disc(size, "a") for size in range(7))),
    ],
    ids=lambda start: type(start).__name__,
)
def test_rarer_styles_yield_their_operators_too(start):
    puzzle = derived(start)
    for state in reached_from(start, 40):
        assert_agrees_at(state, puzzle)


@dataclass(frozen=True)
class Noted:
    sizes: tuple
    depth: int = field(default=0, compare=False)
    moves, solved = Counted.moves, Counted.solved

    def apply(self, count):
        return Noted(self.sizes[:count][::-1] + self.sizes[count:], self.depth + 1)


def test_a_field_that_the_rules_read_and_equality_ignores_is_named():
    with pytest.raises(NotDerived, match=r"Noted.__eq__, which ignores depth"):
        derived(Noted((2, 1, 3)))


def test_a_counter_is_named():
    with pytest.raises(NotDerived, match="the field flips, which counts the moves"):
        derived(Counted((2, 1, 3), 0))


def test_goals_are_taken_on_trust_only_if_solved_cannot_be_read(monkeypatch):
    monkeypatch.setattr("statespace.compiler.analysis.derivation.MOST_WORK", 60_000)
    puzzle = derived(start := Listed(EIGHT))
    assert puzzle.assumes == ("goals",)
    assert_agrees_at(start.goals()[0], puzzle)


def test_a_case_that_no_sample_shows_is_found():
    puzzle = derived(Peculiar(EIGHT))
    assert_agrees_at(Peculiar((8, 3, 5, 1, 7, 2, 6, 4)), puzzle)
    assert_agrees_at(Peculiar((8, 3, 5, 1, 7, 2, 4, 6)), puzzle)
