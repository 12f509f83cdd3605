"""Both forms of the transposition table against a dict, through growth."""

from random import Random

import pytest

from statespace import Budget
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.words import mix
from statespace.native import compiled
from statespace.native.minimax import transposition_table
from statespace.native.minimax.compact_table import LEAST_BYTES
from statespace.native.minimax.transposition_table import empty_table


def entries(largest):
    random = Random(largest)
    for _ in range(400):
        value = random.randint(-largest, largest)
        bounds = random.choice([(value, UNBOUNDED), (-UNBOUNDED, value), (value, value)])
        yield (random.getrandbits(64) - (1 << 63),), bounds


def run(kernel, *arguments):
    return compiled(kernel, arguments, Budget())(*arguments)


@pytest.mark.parametrize(
    ("largest", "was_compact", "is_compact"),
    [
        *((largest, False, False) for largest in (62, (1 << 27) + 1, 1 << 52)),
        (62, False, True),
        (62, True, True),
    ],
)
def test_a_table_keeps_exact_keys_and_values_as_it_grows(largest, was_compact, is_compact):
    old = empty_table(LEAST_BYTES * 9 // 7, (0,), was_compact)
    new = empty_table(LEAST_BYTES * 19 // 7, (0,), is_compact)
    record = compiled(transposition_table.record, (old, (0,), 0, 0, 0, 0), Budget())
    look_up = compiled(transposition_table.look_up, (old, (0,), 0), Budget())
    for key, bounds in entries(largest):
        record(old, key, mix(key), *bounds, 3)
    run(transposition_table.rehash, old, 0, len(old.words), new)
    for key, bounds in entries(largest):
        assert look_up(new, key, mix(key)) == bounds
        for bit in range(63 if is_compact else 0):  # no hash that differs in a bit is taken for it
            assert look_up(new, key, mix(key) ^ 1 << bit) == (-UNBOUNDED, UNBOUNDED)
