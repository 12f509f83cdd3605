"""Fields that are put side by side do not spill into each other."""

import pytest

from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.interpreter import Interpreter


@pytest.mark.parametrize("is_neighbour_first", [False, True])
def test_a_wide_field_less_a_constant_goes_into_a_narrow_place(is_neighbour_first):
    ir = Builder()
    state = ir.input(2**20 - 1)
    fields = [(0, ir.op("sub", ir.field(state, 0, 4), 8)), (3, ir.field(state, 8, 2))]
    number = ir.assemble(fields[::-1] if is_neighbour_first else fields)
    cases = [(wide, neighbour) for wide in range(8, 16) for neighbour in range(4)]
    samples = Interpreter({state: [wide | neighbour << 8 for wide, neighbour in cases]})
    assert list(samples[number]) == [wide - 8 | neighbour << 3 for wide, neighbour in cases]
