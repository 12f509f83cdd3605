"""The plain engine's tablebase tells states apart by fields of any built-in type."""

from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

import pytest

from statespace import Tablebase, build_tablebase
from statespace.solvers.tablebase.digests import digest


class Countdown(NamedTuple):
    left: object
    step: object

    def moves(self):
        return ["step"] if self.left else []

    def apply(self, move):
        return self._replace(left=self.left - self.step)

    def solved(self):
        return not self.left


@pytest.mark.parametrize("step", [1j, 1 - 2j, Decimal("0.1"), timedelta(hours=1)], ids=repr)
def test_states_that_differ_only_in_such_a_field_have_their_own_rows(step, tmp_path):
    start = Countdown(4 * step, step)
    assert build_tablebase(start, tmp_path / "a.tb", engine="retrograde").states == 5
    table = Tablebase(tmp_path / "a.tb", start)
    assert [table.look_up(Countdown(n * step, step)).value for n in range(5)] == [*range(5)]
    assert table.look_up(Countdown(5 * step, step)) is None


def test_equal_numbers_have_one_digest():
    assert digest(complex(-0.0, 1), []) == digest(1j, [])
    assert digest(2 + 0j, []) == digest(Decimal("2.0"), []) == digest(2, [])
