from itertools import islice, pairwise, repeat
from random import Random
from typing import NamedTuple

from statespace.core.random_walk import random_walks


class Path(NamedTuple):
    turns: str = ""

    def moves(self):
        return "lr" if len(self.turns) < 5 else ""

    def apply(self, turn):
        return Path(self.turns + turn)


def sample(length, **options):
    return list(islice(random_walks(repeat(Path()), length, **options), 600))


def test_a_walk_follows_the_rules_and_begins_again_at_a_dead_end():
    for state, following in pairwise(sample(100)):
        assert following in ([*map(state.apply, state.moves())] or [Path()])


def test_a_walk_keeps_to_its_length_and_takes_every_turn():
    assert {state.turns for state in sample(3)} == {"", "l", "r", "ll", "lr", "rl", "rr"}


def test_the_seed_fixes_the_walks():
    assert sample(100) == sample(100) != sample(100, random=Random(1))
