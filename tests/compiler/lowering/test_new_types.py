"""`NewType` and `cast` also compile in rules that have no flat form."""

from typing import NamedTuple, NewType, cast

from compiler.flat.test_flat_form import assert_same_children, compiled

Step = NewType("Step", int)


class Climb(NamedTuple):
    height: int

    def moves(self):
        try:
            return [Step(step) for step in (1, 2, 6 // self.height)]
        except ZeroDivisionError:
            return [Step(1)]

    def apply(self, step):
        return Climb(cast(int, self.height + step) % 7)

    def solved(self):
        return self.height == 6


def test_a_new_type_gives_its_argument():
    rules, listing = compiled(Climb(0))
    assert "children(state):" not in listing
    assert_same_children(rules, map(Climb, range(7)))
