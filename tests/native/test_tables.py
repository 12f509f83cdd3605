"""Both kinds of transposition table against a dict, through growth."""

from random import Random

import pytest

from statespace import Budget
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.words import mix
from statespace.native import compact_table, compiled, table


def entries(largest):
    random = Random(largest)
    for _ in range(400):
        value = random.randint(-largest, largest)
        bounds = random.choice([(value, UNBOUNDED), (-UNBOUNDED, value), (value, value)])
        yield (random.getrandbits(64) - (1 << 63),), bounds


@pytest.mark.parametrize("largest", [62, (1 << 27) + 1, 1 << 52])
def test_the_general_table_keeps_any_value(largest):
    old, new = table.allocate(1 << 20, (0,)), table.allocate(3 << 20, (0,))
    record = compiled(table.record, (old, (0,), 0, 0, 0, 0), Budget())
    look_up = compiled(table.look_up, (old, (0,), 0), Budget())
    for key, bounds in entries(largest):
        record(old, key, mix(key), *bounds, 3)
    arguments = old, 0, len(old), new, (0,), False
    compiled(table.rehash, arguments, Budget())(*arguments)
    assert all(look_up(new, key, mix(key)) == bounds for key, bounds in entries(largest))


def test_the_compact_table_keeps_exact_keys_as_it_grows():
    old, new = (table.allocate(compact_table.LEAST_BYTES * n // 7, (0,)) for n in (9, 19))
    record = compiled(compact_table.record, (old, 0, 0, 0, 0), Budget())
    look_up = compiled(compact_table.look_up, (old, 0), Budget())
    for key, bounds in entries(62):
        record(old, mix(key), *bounds, 3)
    compiled(compact_table.rehash, (old, 0, 0, new), Budget())(old, 0, len(old), new)
    for key, bounds in entries(62):
        assert look_up(new, mix(key)) == bounds
        for bit in range(63):  # no hash that differs in one bit is taken for it
            assert look_up(new, mix(key) ^ 1 << bit) == (-UNBOUNDED, UNBOUNDED)
