"""A field that `==` ignores may change, but only if the future does not depend on it."""

from dataclasses import dataclass, field

import pytest

from statespace import InputError, enumerate_states, solve


@dataclass(frozen=True)
class Trip:
    at: int = 0
    fuel: int = field(compare=False, default=30)

    def moves(self):
        return [step for step in (5, 1) if self.at + step <= 20]

    def apply(self, step):
        return type(self)(self.at + step, self.fuel - step * step)

    def solved(self):
        return self.at == 20


class Thirsty(Trip):
    def moves(self):
        return [step for step in super().moves() if step * step <= self.fuel]


@pytest.mark.parametrize("search", [solve, enumerate_states])
def test_a_field_that_decides_the_moves_is_named(search):
    with pytest.raises(InputError, match="look at fuel"):
        search(Thirsty())


def test_a_field_that_is_only_a_note_does_no_harm():
    assert solve(Trip()).cost == 4
